"""Read single cells as people type them."""

import re
import unicodedata

import numpy as np
import pandas as pd

_NOTHING = {"", "na", "n/a", "nan", "null", "nil", ".", "..", "-", "--", "–", "—", "?", "<na>", "missing"}
_SPREADSHEET_ERROR = re.compile(r"#(n/a|nv|null!|div/0!|value!|ref!|num!)")

# A spreadsheet may have put ' before it, or ="…" around it.
_NUMBER = re.compile(r"""(?:'|=")?([-+−–]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d{1,2})?)"?""", re.ASCII)
_AS_PYTHON_WRITES = str.maketrans(",−–", ".--")


def is_blank(cell: object) -> bool:
    """Whether a cell is empty, or holds one of the usual ways to write that it is."""
    text = str(cell).strip().lower()
    return cell is None or text in _NOTHING or bool(_SPREADSHEET_ERROR.fullmatch(text))


def as_text(cell: object) -> str:
    """With single spaces, and 7.0 as 7."""
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    return "" if pd.isna(cell) else " ".join(str(cell).split())


def countable(cells: pd.Series) -> pd.Series:
    """JSON can hold lists, which cannot be counted as they are."""
    if cells.dtype != object:
        return cells
    return cells.map(lambda cell: str(cell) if isinstance(cell, list | dict | np.ndarray) else cell)


def to_numbers(cells: pd.Series) -> pd.Series:
    """NaN for a cell that is no number. A decimal comma and a typographic minus are understood."""
    if pd.api.types.is_numeric_dtype(cells):
        return cells.astype(float)
    codes, distinct = pd.factorize(cells.astype(str))
    numbers = np.array([*map(_number, distinct.tolist()), np.nan])  # a gap has the code -1
    return pd.Series(numbers[codes], cells.index, name=cells.name)


def _number(cell: str) -> float:
    found = _NUMBER.fullmatch(unicodedata.normalize("NFKC", cell).strip())
    return float(found[1].translate(_AS_PYTHON_WRITES)) if found else np.nan


def folded(text: object) -> str:
    """Text without case, accents or punctuation, for comparing labels and names."""
    plain = unicodedata.normalize("NFKD", str(text).casefold())
    plain = re.sub(r"['’]", "", "".join(letter for letter in plain if not unicodedata.combining(letter)))
    return " ".join(re.findall(r"[^\W_]+", plain))
