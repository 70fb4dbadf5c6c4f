"""Owning an object of the C library, so that nothing can reach it once it is destroyed."""

import ctypes
import threading
import weakref
from collections.abc import Callable

from carom._library import call
from carom.errors import InputError


class Handle:
    """`with handle as pointer:` lends the pointer to one thread at a time, and keeps it alive meanwhile."""

    def __init__(self, noun: str, destroy: Callable[[ctypes.c_void_p], None]) -> None:
        self.slot = ctypes.c_void_p()
        """Where the C function that makes the object puts it. It is owned from then on, whatever is raised."""
        self._noun = noun
        self._lock = threading.RLock()
        self._loans = 0
        self._destroy = weakref.finalize(self, destroy, self.slot)
        # A daemon thread may still be using the object when the interpreter exits.
        self._destroy.atexit = False

    def create(self, function: Callable[..., int], *arguments: object) -> "Handle":
        call(function, *arguments, self.slot)
        return self

    def __enter__(self) -> ctypes.c_void_p:
        self._lock.acquire()
        if not self._destroy.alive:
            self._lock.release()
            raise InputError(f"the {self._noun} is closed; make a new one")
        self._loans += 1
        return self.slot

    def __exit__(self, *_: object) -> None:
        self._loans -= 1
        self._lock.release()

    def close(self) -> None:
        with self._lock:
            if self._loans > 0:
                raise InputError(f"the {self._noun} is in use; close it once its call has returned")
            self._destroy()
