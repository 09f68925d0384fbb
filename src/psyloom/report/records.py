"""The files that programs read: tables and results.json."""

import codecs
import hashlib
import json
import math
import re
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, is_dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from psyloom.notes import Note
from psyloom.version import __version__

Table: TypeAlias = pd.DataFrame | Iterable[pd.DataFrame]  # it may come in parts

RESULTS, RESULTS_FORMAT = "results.json", 2

_DIGITS = "%.10g"
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_NUMBER = re.compile(r"[-+](?:\d+(?:[.,]\d+)?|\.\d+)(?:[eE][-+]?\d+)?", re.ASCII)


class Settings(dict[str, Any]):
    """Both `settings["seed"]` and `settings.seed` give a setting."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(name)
        return self[name]


def write_tables(folder: Path, tables: Mapping[str, Table]) -> dict[str, Any]:
    """Returns what results.json says of each."""
    written = {}
    for name, table in tables.items():
        text_columns = write_table(path := folder / f"{name}.csv", table)
        written[name] = {"sha256": file_checksum(path), "text_columns": text_columns}
    return written


def write_table(path: Path, table: Table) -> list[int]:
    """CSV that Excel opens with the right accents, and in which no text runs as a formula.

    Returns the places of its columns of text, which a CSV file cannot tell.
    """
    path.parent.mkdir(exist_ok=True)
    is_ascii, text_columns = True, set()
    with path.open("wb") as stream:
        for part, text in _as_csv_parts(table):
            is_ascii &= text.isascii()
            text_columns |= {place for place, (_, cells) in enumerate(part.items()) if _holds_text(cells)}
            stream.write(text.encode(errors="replace"))
    # Excel needs the byte-order mark for anything beyond ASCII. Other programs are happier without it.
    if not is_ascii:
        bare = path.rename(path.with_suffix(".bare"))
        with bare.open("rb") as source, path.open("wb") as target:
            target.write(codecs.BOM_UTF8)
            shutil.copyfileobj(source, target)
        bare.unlink()
    return sorted(text_columns)


def checksum_of(table: Table) -> str:
    """Of the file that `write_table` would write."""
    is_ascii, bare, marked = True, hashlib.sha256(), hashlib.sha256(codecs.BOM_UTF8)
    for _, text in _as_csv_parts(table):
        is_ascii &= text.isascii()
        for digest in (bare, marked):
            digest.update(text.encode(errors="replace"))
    return (bare if is_ascii else marked).hexdigest()


def file_checksum(file: Any) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def read_table(file: Any, text_columns: Sequence[int] | None) -> pd.DataFrame:
    """Undoes `write_table`. With None, every column is text. Only an empty cell is missing, and not NA."""
    types = "str" if text_columns is None else dict.fromkeys(text_columns, "str")
    with file.open("rb") as stream:
        if not stream.read(2).strip():  # a table with no columns
            return pd.DataFrame()
        stream.seek(0)
        table = pd.read_csv(
            stream,
            dtype=types,
            keep_default_na=False,
            na_values=[""],
            skip_blank_lines=False,
            low_memory=False,
        )
    guard = f"^'([{re.escape(''.join(_FORMULA_STARTS))}])"
    for name in table.select_dtypes("str"):
        table[name] = table[name].str.replace(guard, r"\1", regex=True)
    return table.rename(columns=lambda name: re.sub(guard, r"\1", name))


def _holds_text(cells: pd.Series) -> bool:
    if pd.api.types.is_numeric_dtype(cells):
        return False
    return any(isinstance(cell, str | tuple) and cell != "" for cell in cells)


def _as_csv_parts(table: Table) -> Iterator[tuple[pd.DataFrame, str]]:
    for number, part in enumerate([table] if isinstance(table, pd.DataFrame) else table):
        safe = part.rename(columns=_as_text)
        for position, dtype in enumerate(part.dtypes):
            if not pd.api.types.is_numeric_dtype(dtype):
                safe.isetitem(position, part.iloc[:, position].astype(object).map(_as_text))
            elif dtype == np.float64:
                safe.isetitem(position, pd.Series(_as_digits(part.iloc[:, position]), part.index, object))
        yield part, safe.to_csv(index=False, header=not number, float_format=_DIGITS, lineterminator="\n")


def _as_digits(numbers: pd.Series) -> np.ndarray:
    """Each distinct number is written once, which is far quicker where they repeat, as rates do."""
    codes, distinct = pd.factorize(numbers.to_numpy().view(np.int64))  # by their bits, so -0 stays apart
    written = ["" if math.isnan(value) else _DIGITS % value for value in distinct.view(float).tolist()]
    return np.array(written, dtype=object)[codes]


def _as_text(cell: Any) -> Any:
    if isinstance(cell, tuple):
        cell = "; ".join(map(str, cell))
    is_formula = isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if is_formula else cell


def write_results(
    folder: Path,
    command: str,
    settings: Mapping[str, Any],
    notes: Sequence[Note],
    summary: Mapping[str, Any],
    tables: Mapping[str, Any],
    findings: Sequence[Note] = (),
    repeat: Mapping[str, Any] | None = None,
) -> None:
    said = {"findings": findings, "notes": notes}
    results = {
        "format": RESULTS_FORMAT,
        "version": __version__,
        "command": command,
        "settings": settings,
        **said,
        "summary": summary,
        "codes": {key: [{"code": one.code, "level": one.level} for one in said[key]] for key in said},
        "tables": tables,
        "repeat": repeat,
    }
    (folder / RESULTS).write_text(
        json.dumps(_plain(results), indent=2, ensure_ascii=False, allow_nan=False) + "\n",
        "utf-8",
        "surrogateescape",
    )


def _plain(value: Any) -> Any:
    """JSON has no NaN, and knows none of NumPy's types."""
    if is_dataclass(type(value)):
        value = asdict(value)
    if isinstance(value, Mapping):
        return {str(key): _plain(entry) for key, entry in value.items()}
    if isinstance(value, list | tuple | pd.Index | np.ndarray):
        return [_plain(entry) for entry in value]
    if isinstance(value, np.generic):
        value = value.item()
    return None if value is pd.NA or (isinstance(value, float) and not math.isfinite(value)) else value
