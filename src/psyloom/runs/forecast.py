"""No long wait is silent: say how long the rest will take, and what would shorten it."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from psyloom.progress import ESTIMATE, Progress, silent
from psyloom.prose import counted

LONG_WAIT = 20.0  # seconds, as are the next two
_WATCHED = 3.0  # before a step's pace is trusted
_TRIAL = 0.1  # spent on timing one kind of work
_OVERRUN = 1.5  # of the time that was promised, before a new estimate is given

_ACTIVE: ContextVar["Forecast | None"] = ContextVar("forecast", default=None)


class _Mark(NamedTuple):
    step: str
    done: int
    at: float


class Forecast:
    """A `Progress` that passes everything on, and adds an estimate wherever a step proves long."""

    def __init__(self, progress: Progress, advice: str, clock: Callable[[], float] = time.monotonic) -> None:
        self._progress, self._advice, self._clock = progress, advice, clock
        self._first: _Mark | None = (
            None  # the step's first finished work, so that its start-up does not count
        )
        self._overdue = -1.0  # the time up to which an estimate holds
        self._afterwards: tuple[str, Callable[[], float]] | None = None

    def __call__(self, step: str, done: int, total: int) -> None:
        self._progress(step, done, total)
        first, now = self._first, self._clock()
        if total <= 0:
            return
        if first is None or first.step != step or done < first.done:
            self._first = _Mark(step, done, now) if done else None
        elif now - first.at >= _WATCHED and done > first.done:
            left = (now - first.at) * (total - done) / (done - first.done)
            if self._afterwards and self._afterwards[0] == step:
                later, self._afterwards = self._afterwards[1], None
                self.promise(left + later())
            elif left >= LONG_WAIT and now + left > self._overdue:
                self._say(f"{duration(left)} more for this step ({step})", left)

    def promise(self, seconds: float, most: float = 0, when: str = "") -> None:
        """Of the rest of the run, which takes up to `most` seconds `when` something turns out so."""
        if (most := max(most, seconds)) >= LONG_WAIT:
            longer = f", and up to {duration(most)} {when}" * (most > _OVERRUN * seconds)
            self._say(f"{duration(seconds if longer else most)} for the rest of the run{longer}", most)

    def after(self, step: str, seconds: Callable[[], float]) -> None:
        """If `step` lasts long enough to be timed, `seconds` is asked how long the later steps will take."""
        self._afterwards = step, seconds

    def _say(self, estimate: str, seconds: float) -> None:
        self._overdue = self._clock() + _OVERRUN * seconds
        text = f"{ESTIMATE} about {estimate}. {self._advice}".strip()
        if self._progress is silent:
            logging.getLogger("psyloom").warning(text)
        else:
            self._progress(text, 0, 0)


@contextmanager
def forecasting(progress: Progress, advice: str) -> Iterator[Forecast]:
    token = _ACTIVE.set(own := Forecast(progress, advice))
    try:
        yield own
    finally:
        _ACTIVE.reset(token)


def forecast() -> Forecast:
    """That of the analysis that is running."""
    return _ACTIVE.get() or Forecast(silent, "")


def seconds_for(work: Callable[[], object]) -> float:
    """The mean of up to five calls. Slow work is done once."""
    start, calls = time.perf_counter(), 0
    while not calls or (calls < 5 and time.perf_counter() - start < _TRIAL):
        work()
        calls += 1
    return (time.perf_counter() - start) / calls


def duration(seconds: float) -> str:
    """No more exact than an estimate is."""
    if seconds < 100:
        return counted(max(round(seconds / 10), 1) * 10, "second")
    if (minutes := seconds / 60) < 100:
        return counted(round(minutes) if minutes < 20 else round(minutes / 5) * 5, "minute")
    return counted(round(minutes / 60), "hour")
