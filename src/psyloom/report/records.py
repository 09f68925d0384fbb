"""Write tables and results.json."""

import json
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from psyloom.version import __version__

RESULTS_FORMAT = 1

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write_table(path: Path, table: pd.DataFrame) -> None:
    """CSV that Excel opens with the right accents, and in which no text runs as a formula."""
    safe = table.rename(columns=_as_text)
    for position, dtype in enumerate(table.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            safe.isetitem(position, table.iloc[:, position].astype(object).map(_as_text))
    text = safe.to_csv(index=False, float_format="%.10g", lineterminator="\n")
    path.parent.mkdir(exist_ok=True)
    # Excel needs the byte-order mark for anything beyond ASCII. Other programs are happier without it.
    path.write_bytes(text.encode("ascii" if text.isascii() else "utf-8-sig"))


def _as_text(cell: Any) -> Any:
    if isinstance(cell, tuple):
        cell = "; ".join(map(str, cell))
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell


def write_results(
    path: Path, settings: Mapping[str, Any], notes: Sequence[str], summary: Mapping[str, Any]
) -> None:
    results = {
        "format": RESULTS_FORMAT,
        "version": __version__,
        "settings": settings,
        "notes": notes,
        "summary": summary,
    }
    path.write_text(
        json.dumps(_plain(results), indent=2, ensure_ascii=False, allow_nan=False) + "\n", "utf-8"
    )


def _plain(value: Any) -> Any:
    """JSON has no NaN, and knows none of NumPy's types."""
    if isinstance(value, Mapping):
        return {str(key): _plain(entry) for key, entry in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(entry) for entry in value]
    if isinstance(value, np.generic):
        value = value.item()
    return None if value is pd.NA or (isinstance(value, float) and not math.isfinite(value)) else value
