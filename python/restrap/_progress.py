"""A line of progress for long runs, in a terminal or a notebook."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from typing import Any

from ._core import long_run_notice, time_left_text

Show = Callable[[float], object] | None

_QUIET_SECONDS = 1.0
_WIDTH = 30


class ProgressBar:
    """Shows itself once a second has passed: always, or only where somebody is watching.

    Elsewhere a long run says so once.
    """

    def __init__(self, always: bool) -> None:
        self._always = always
        self._start = time.monotonic()
        self._line = ""
        self._has_spoken = False

    def __call__(self, share_done: float) -> None:
        elapsed = time.monotonic() - self._start
        if elapsed < _QUIET_SECONDS or sys.stderr is None:
            return
        if not (self._always or "ipykernel" in sys.modules or sys.stderr.isatty()):
            if not self._has_spoken and (notice := long_run_notice(elapsed, share_done)):
                print(notice, file=sys.stderr, flush=True)
                self._has_spoken = True
            return
        left = f", {time_left_text(elapsed, share_done)} left" if 0 < share_done < 1 else ""
        self.write(f"[{'#' * int(share_done * _WIDTH):{_WIDTH}}] {int(share_done * 100)}%{left}")

    def write(self, line: str) -> None:
        if line != self._line:
            end = "" if line else "\r"
            print("\r" + line.ljust(len(self._line)), end=end, file=sys.stderr, flush=True)
            self._line = line


def shown_by(progress: Any) -> Show:
    """What the option `progress` asks for."""
    if progress is False:
        return None
    return progress if callable(progress) else ProgressBar(always=progress is True)


def clear(show: Show) -> None:
    if isinstance(show, ProgressBar):
        show.write("")
