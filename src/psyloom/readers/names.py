"""A result's tables/names.csv, after the user has typed names into it."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from psyloom.errors import DataError
from psyloom.prose import listed
from psyloom.readers.cells import folded, is_blank
from psyloom.readers.tables.files import FilePath, read_table


def read_named_rows(
    names: FilePath | pd.DataFrame, needed: Sequence[str], optional: Sequence[str] = ()
) -> tuple[pd.DataFrame, str]:
    """The rows that have a `name`, with every cell as text, and what a message calls the table."""
    source = "the table of names" if isinstance(names, pd.DataFrame) else Path(names).name
    frame = names if isinstance(names, pd.DataFrame) else read_table(names).frame
    frame = frame.rename(columns=lambda header: folded(header).replace(" ", "_"))
    if not set(needed) <= set(frame.columns) or frame.columns.has_duplicates:
        raise DataError(
            f"{source} needs the columns {listed(needed)}, once each. Start from tables/names.csv."
        )
    cells = frame.reindex(columns=[*needed, *optional]).astype(object).map(_text)
    return cells[cells["name"] != ""], source


def _text(cell: object) -> str:
    if isinstance(cell, tuple):
        return "; ".join(cell).removeprefix("'")
    return "" if is_blank(cell) else " ".join(str(cell).split()).removeprefix("'")
