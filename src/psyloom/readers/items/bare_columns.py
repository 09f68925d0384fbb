"""Read items from columns that a spreadsheet copied or saved with no header."""

from itertools import zip_longest

import pandas as pd

from psyloom.errors import DataError
from psyloom.notes import Note
from psyloom.prose import listed, shortened
from psyloom.readers.cells import folded
from psyloom.readers.items.files import NO, YES, has_header
from psyloom.readers.tables.quoting import split

_TYPED = "\x1f"
_NUMBERED = r"\S*\d\S*"


def read_bare_columns(lines: list[str]) -> tuple[pd.DataFrame, list[Note]] | None:
    """An item table, or None where the lines are sentences, a codebook, or a table with a known header."""
    cells = _cells(lines)
    if cells is None or has_header(cells):
        return None
    first = cells.ne("").sum(axis=1).gt(1).argmax()  # lines of one cell above it are titles
    if _is_codebook(cells.iloc[first:]):
        return None
    first += _has_unknown_header(cells.iloc[first:])
    above = listed(shortened(" ".join(row).strip(), 40) for row in cells.iloc[:first].to_numpy())
    note = Note("item_lines_skipped", f"Read as a heading, and not as an item: {above}.", "warning")
    return _with_header(cells.iloc[first:]), [note] if first else []


def _cells(lines: list[str]) -> pd.DataFrame | None:
    # A quoted cell may span lines, but a stray quotation mark must not swallow the items below it.
    has_stray_quote = "".join(lines).count('"') % 2
    for separator in "\t;,":
        # A comma or semicolon that a person types has a space after it, and separates nothing.
        typed = _TYPED if separator == "\t" else f"{separator} "
        marked = [line.replace(typed, _TYPED) + "\n" for line in lines]
        parts = [[line] for line in marked] if has_stray_quote else [marked]
        rows = [row for part in parts for row in split(part, separator)]
        rows = [[" ".join(cell.replace(_TYPED, typed).split()).strip('"') for cell in row] for row in rows]
        rows = [row for row in rows if any(row)]
        if 2 * sum(len(row) > 1 for row in rows) > len(rows):
            return pd.DataFrame(zip_longest(*rows, fillvalue="")).T
    return None


def _is_codebook(cells: pd.DataFrame) -> bool:
    """Between its numbered items it has prose, or other variables, such as age."""
    is_filled, numbered = cells.ne(""), cells[0].str.fullmatch(_NUMBERED).mean()
    has_others = is_filled.sum(axis=1).max() == 2 and numbered < 1
    has_prose = not is_filled[_wording_column(cells)].all()
    return bool((numbered > 0 and has_prose) or (numbered > 0.5 and has_others))


def _has_unknown_header(cells: pd.DataFrame) -> bool:
    """The first row alone has no number in the column of the items' names."""
    is_numbered = cells.apply(lambda column: column.str.fullmatch(_NUMBERED) & column.is_unique)
    return bool(len(cells) > 1 and (is_numbered.iloc[1:].all() & ~is_numbered.iloc[0]).any())


def _wording_column(cells: pd.DataFrame) -> int:
    return cells[cells.ne("").sum(axis=1).gt(1)].map(len).sum().idxmax()


def _with_header(cells: pd.DataFrame) -> pd.DataFrame:
    """The wording is the longest column. Beside it, names all differ, and subscales come again."""
    text = _wording_column(cells)
    columns = {"text": cells[text]}
    for place, column in cells.drop(columns=text).items():
        given = column[column != ""]
        if given.empty:
            continue
        is_key = all(YES.fullmatch(cell) or NO.fullmatch(cell) for cell in map(folded, given))
        is_name = given.is_unique and len(given) == len(column)
        role = "reverse" if is_key else "item" if is_name else "subscale"
        if columns.setdefault(role, column) is not column:
            raise DataError(
                f"Column {place + 1} of the items could be read in several ways. Add a first line that names "
                "the columns: item, text, subscale and reverse, as far as you have them."
            )
    return pd.DataFrame(columns)
