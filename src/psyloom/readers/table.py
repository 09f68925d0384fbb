"""A file's contents, before anything is decided about them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd

from psyloom.errors import DataError


@dataclass(frozen=True)
class Declared:
    """What a file or a codebook says about one column."""

    wording: str = ""
    value_labels: Mapping[float, str] = field(default_factory=dict)
    missing: tuple[tuple[float, float], ...] = ()  # inclusive ranges of codes

    def overridden_by(self, other: "Declared") -> "Declared":
        return Declared(
            other.wording or self.wording,
            other.value_labels or self.value_labels,
            self.missing + other.missing,
        )


@dataclass(frozen=True)
class Table:
    frame: pd.DataFrame = field(repr=False)  # names may repeat; the index holds the rows' numbers in the file
    declared: tuple[Declared, ...] = field(repr=False)  # one for each column
    source: str
    notes: tuple[str, ...] = ()

    @classmethod
    def from_frame(cls, frame: pd.DataFrame, source: str = "the data frame") -> "Table":
        names = [" ".join(str(name).split()) for name in frame.columns]
        return cls(frame.set_axis(names, axis=1), (Declared(),) * len(names), source)


def empty_file_error(source: str) -> DataError:
    return DataError(f"{source} is empty. Check that the export finished, and that this is the right file.")
