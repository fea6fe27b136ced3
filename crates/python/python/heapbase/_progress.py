"""The line that `progress=True` shows."""

import sys
import time
from datetime import timedelta

_BAR_WIDTH = 20
_REDRAW_SECONDS = 0.2


class Display:
    """One line on standard error, redrawn in place in a terminal or a notebook."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._first: tuple[float, int] | None = None
        self._drawn_at = float("-inf")
        self._width = 0
        self._task: str | None = None

    def __call__(self, solved: int, positions: int, task: str | None = None) -> None:
        now = time.monotonic()
        if task != self._task:
            self._task, self._first = task, None
        # The rate counts from the first report, which leaves out what earlier runs solved.
        started, solved_before = self._first = self._first or (now, solved)
        if solved < positions and now - self._drawn_at < _REDRAW_SECONDS:
            return
        bar = "#" * (_BAR_WIDTH * solved // positions)
        line = f"{self._label} [{bar:-<{_BAR_WIDTH}}] {100 * solved // positions}%"
        line += f", {task}" if task else f" of {positions:,}"
        if solved_before < solved < positions:
            left = (now - started) * (positions - solved) / (solved - solved_before)
            line += f", {timedelta(seconds=round(left))} left"
        self._draw(line)

    def status(self, text: str) -> None:
        """Says how work of unknown length stands."""
        self._task, self._first = None, None
        if time.monotonic() - self._drawn_at >= _REDRAW_SECONDS:
            self._draw(f"{self._label}: {text}")

    def _draw(self, line: str) -> None:
        print(f"\r{line:{self._width}}", end="", file=sys.stderr, flush=True)
        self._drawn_at, self._width = time.monotonic(), len(line)

    def close(self, finished: bool) -> None:
        """Ends the line, if one was drawn."""
        if finished and self._task:
            self(1, 1, self._task)
        if self._width:
            print(file=sys.stderr, flush=True)
