"""Calls from C back into Python: collecting output, showing progress, and noticing Ctrl-C."""

import ctypes
import signal
import threading
from collections.abc import Callable
from types import FrameType
from typing import Any

from carom._library import MonitorFunction, WriteFunction, call
from carom._progress import Progress, ProgressBar, choose_progress


class Callbacks:
    """The callbacks of the C calls in one `with` block.

    An exception cannot pass through C, and ctypes would drop it. So it is held here, the monitor asks for a pause, and
    the end of the block raises it. Ctrl-C's handler is wrapped too, since it may run before a callback's `try`.
    """

    def __init__(self, progress: Progress = False) -> None:
        self._show = choose_progress(progress)
        self._raised: BaseException | None = None
        self._functions: list[object] = []
        self._usual_handler: Any = None

    def __enter__(self) -> "Callbacks":
        if threading.current_thread() is threading.main_thread() and callable(usual := signal.getsignal(signal.SIGINT)):
            self._usual_handler = usual
            signal.signal(signal.SIGINT, self._on_interrupt)
        return self

    def __exit__(self, *_: object) -> None:
        if self._usual_handler is not None:
            signal.signal(signal.SIGINT, self._usual_handler)
        # They refer back to this object, and the cycle would keep their buffers until the next collection.
        self._functions.clear()
        if isinstance(self._show, ProgressBar):
            self._show.end()
        if self._raised is not None:
            raise self._raised from None

    def _attempt(self, action: Callable[..., object], *arguments: object) -> bool:
        try:
            action(*arguments)
        except BaseException as exception:
            self._raised = self._raised or exception
            return False
        return True

    def _on_interrupt(self, number: int, frame: FrameType | None) -> None:
        self._attempt(self._usual_handler, number, frame)

    def writer(self, buffer: bytearray) -> tuple[object, None]:
        """A carom_write_fn that appends to `buffer`, and its context."""

        def write(_: object, address: int, length: int) -> bool:
            return self._attempt(lambda: buffer.extend(ctypes.string_at(address, length)))

        self._functions.append(WriteFunction(write))
        return self._functions[-1], None

    def monitor(self) -> tuple[object, None]:
        """A carom_monitor_fn, and its context."""

        def watch(_: object, fraction: float) -> bool:
            if self._show is not None:
                self._attempt(self._show, fraction)
            return self._raised is None

        self._functions.append(MonitorFunction(watch))
        return self._functions[-1], None


def collect(function: Callable[..., int], *arguments: object) -> bytearray:
    """The output of a fallible function whose next arguments are a carom_write_fn and its context."""
    buffer = bytearray()
    with Callbacks() as callbacks:
        call(function, *arguments, *callbacks.writer(buffer))
    return buffer
