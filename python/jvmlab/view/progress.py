"""A count that shows that a long recording or exploration is alive, in a notebook or at a terminal."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from typing import Any

_QUIET_SECONDS = 0.5


class Progress:
    """Gives a function to call with the count so far. A quick job shows nothing, and none leaves a mark."""

    def __init__(self, unit: str) -> None:
        self._unit = unit
        self._started = time.monotonic()
        self._display: Any = None
        self._written = 0

    def __enter__(self) -> Callable[[int], None]:
        return self._report

    def __exit__(self, *_: object) -> None:
        if self._display is not None:
            self._display.update({"text/plain": "", "text/html": ""}, raw=True)
        if self._written:
            print("\r" + " " * self._written, end="\r", file=sys.stderr, flush=True)

    def _report(self, count: int) -> None:
        seconds = time.monotonic() - self._started
        if seconds < _QUIET_SECONDS:
            return
        line = f"jvmlab: {count:,} {self._unit} in {seconds:.0f} s"
        if self._display is not None:
            self._display.update({"text/plain": line}, raw=True)
        elif _in_notebook():
            self._display = sys.modules["IPython.display"].display({"text/plain": line}, raw=True, display_id=True)
        elif sys.stderr is not None and sys.stderr.isatty():
            print("\r" + line, end="", file=sys.stderr, flush=True)
            self._written = len(line)


def _in_notebook() -> bool:
    """Whether a Jupyter kernel runs this code. Importing IPython to ask would slow down every other use."""
    return "IPython" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel")
