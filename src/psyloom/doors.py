"""A message names an option as the user knows it: by its flag, its keyword or its control's label."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any, NamedTuple

Door = Callable[[str, Any], str]
"""Spells an option's name, and its value unless that is None."""


def _python(name: str, value: Any) -> str:
    return f"`{name}={'' if value is None else repr(value)}`"


class _Way(NamedTuple):
    door: Door
    titles: Mapping[str, str] | None = None  # of the analyses, by command, in the page


_WAY: ContextVar[_Way] = ContextVar("way", default=_Way(_python))  # noqa: B039 - it is never changed


def option(name: str, value: Any = None) -> str:
    """Call it as the message is made, and not at import. `name` and `value` are as in Python.

    Tables are the same through every door, so their cells never use it.
    """
    return _WAY.get().door(name, value)


def command(name: str) -> str:
    """An analysis, such as "corpus themes"."""
    titles = _WAY.get().titles
    return f"`psyloom {name}`" if titles is None else f"“{titles.get(name, name)}”"


def is_in_page() -> bool:
    """Its users may have no terminal, so no advice may need one."""
    return _WAY.get().titles is not None


@contextmanager
def through(door: Door, titles: Mapping[str, str] | None = None) -> Iterator[None]:
    token = _WAY.set(_Way(door, titles))
    try:
        yield
    finally:
        _WAY.reset(token)


def renamed(**names: str) -> AbstractContextManager[None]:
    """Around a step whose parameter has another name than the caller's option: `renamed(model="network")`."""
    door, titles = _WAY.get()
    return through(partial(_renaming, door, names), titles)


def with_this_door(task: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """For a task that another thread or process will run."""
    return partial(_run_through, _WAY.get(), task)


def _renaming(door: Door, names: Mapping[str, str], name: str, value: Any) -> str:
    return door(names.get(name, name), value)


def _run_through(way: _Way, task: Callable[[Any], Any], item: Any) -> Any:
    with through(*way):
        return task(item)
