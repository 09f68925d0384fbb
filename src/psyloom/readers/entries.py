"""One line of an item table or codebook."""

from collections.abc import Mapping
from dataclasses import dataclass

from psyloom.readers.table import Declared


@dataclass(frozen=True)
class Entry:
    name: str
    declared: Declared
    subscale: str | None = None
    reverse: bool | None = None  # None leaves it to the data
    line: int = 0

    @classmethod
    def of(
        cls,
        name: str,
        text: str,
        subscale: str | None = None,
        reverse: bool | None = None,
        value_labels: Mapping[float, str] | None = None,
    ) -> "Entry":
        return cls(name, Declared(text, value_labels or {}), subscale, reverse)
