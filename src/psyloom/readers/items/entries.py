"""One line of an item table or codebook."""

from dataclasses import dataclass

from psyloom.readers.tables.table import Declared


@dataclass(frozen=True)
class Entry:
    name: str
    declared: Declared
    subscale: str | None = None
    reverse: bool | None = None  # None leaves it to the data
    line: int = 0
    domain: str | None = None  # the broader scale that its subscale belongs to
    short_name: str = ""  # what the results call it
    twice_labelled: tuple[float, ...] = ()  # codes that were given two different labels
