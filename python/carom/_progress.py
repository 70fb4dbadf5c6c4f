"""A line on standard error that shows how far a long call has come."""

import math
import sys
import threading
import time
from collections.abc import Callable

Progress = bool | Callable[[float], object] | None
"""True or False for the bar, None for a bar where someone is watching, or a function of the fraction done."""

_QUIET_SECONDS = 1.0
_REDRAW_SECONDS = 0.2
_BAR_WIDTH = 30


class ProgressBar:
    def __init__(self, quiet_seconds: float) -> None:
        self._start = time.monotonic()
        self._due = self._start + quiet_seconds
        self._width = 0

    def __call__(self, fraction: float) -> None:
        now = time.monotonic()
        if now < self._due:
            return
        self._due = now + _REDRAW_SECONDS
        line = f"{now - self._start:.0f} s"
        if not math.isnan(fraction):
            line = f"[{'#' * int(fraction * _BAR_WIDTH):<{_BAR_WIDTH}}] {fraction:4.0%}  {line}"
        self._width = max(self._width, len(line))
        print(f"\r{line:<{self._width}}", end="", file=sys.stderr, flush=True)

    def end(self) -> None:
        if self._width > 0:
            print(f"\r{'':<{self._width}}\r", end="", file=sys.stderr, flush=True)


def _is_watched() -> bool:
    on_screen = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    return on_screen and threading.current_thread() is threading.main_thread()


def choose_progress(progress: Progress) -> Callable[[float], object] | None:
    if callable(progress):
        return progress
    if progress is None:
        return ProgressBar(_QUIET_SECONDS) if _is_watched() else None
    return ProgressBar(0) if progress else None
