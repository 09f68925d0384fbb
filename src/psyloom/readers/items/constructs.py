"""Read the user's own definitions of constructs and of their facets."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from psyloom import limits
from psyloom.errors import DataError
from psyloom.prose import listed, shortened
from psyloom.readers.cells import folded, is_blank
from psyloom.readers.items.files import NO, YES, cells_at, find_column
from psyloom.readers.tables.files import FilePath, read_table, read_text
from psyloom.readers.tables.formats import file_format

ConstructSource: TypeAlias = FilePath | pd.DataFrame | Mapping[str, str]

# In order of preference, folded.
_HEADERS = {
    "construct": "construct|domain|scale|factor|dimension|subscale|name|konstrukt|constructo|costrutto",
    "facet": "facet|facets|subscale|aspect|facette|faceta",
    "definition": "definition|definitions|description|text|meaning|beschreibung|definicion|definizione",
    "rival": "rival|is rival|rivals|orbiting|discriminant",
}
_MARKED = r"(?i)\s*[(\[]rival[)\]]|^rival\b(?: construct)?\W+"
_LINE = re.compile(r"(?:\d+[.)])?\W*([^:\t]{1,80}?)\s*(?::|\t|\s[-–—=]\s)\s*(.+)")
_FORM = "Give a table with the columns construct and definition, and optionally facet and rival"
_MOST_DEFINITIONS = 1_000


def read_constructs(constructs: ConstructSource) -> pd.DataFrame:
    """Read definitions, as a row for each with its `construct`, `facet`, `definition` and `rival`.

    Parameters
    ----------
    constructs
        A table with those columns, of which `facet` and `rival` are optional. Or a mapping from names to
        definitions, or a text file with lines such as "Worry: Repeated thoughts about what may go wrong".

    Examples
    --------
    >>> from psyloom.readers import read_constructs
    >>> read_constructs({"Worry": "Repeated thoughts about what may go wrong."})["construct"].tolist()
    ['Worry']
    """
    source = "the table of constructs"
    if isinstance(constructs, Mapping):
        frame = pd.DataFrame(list(constructs.items()), columns=["construct", "definition"])
    elif isinstance(constructs, pd.DataFrame):
        frame = constructs
    else:
        frame, source = _from_file(Path(constructs)), Path(constructs).name
    table = _columns(frame, source)
    table = table[table.notna().any(axis=1)].reset_index(drop=True)
    if not 0 < len(table) <= _MOST_DEFINITIONS:
        raise DataError(
            f"There are {len(table):,} definitions in {source}. It needs from 1 to {_MOST_DEFINITIONS:,}."
        )
    table["rival"] = table["rival"].mask(table["construct"].str.contains(_MARKED), "yes")
    table["construct"] = table["construct"].str.replace(_MARKED, "", regex=True)
    # A spreadsheet names a construct once, above its facets.
    names = table["construct"].fillna(table["construct"].ffill().where(table["facet"].notna()))
    if names.isna().any():
        nameless = table[names.isna()].stack().dropna().iloc[0]
        raise DataError(
            f"In {source}, the row with {shortened(nameless, 40)!r} names no construct. Fill it in."
        )
    table["construct"] = names.groupby(names.map(folded)).transform("first")
    is_heading = table["definition"].isna() & table["facet"].isna() & names.duplicated(keep=False)
    table["rival"] = _rivals(table, source)
    table = table[~is_heading].reset_index(drop=True)
    called = table["facet"].fillna(table["construct"])
    if len(undefined := called[table["definition"].isna()]):
        raise DataError(
            f"In {source}, there is no definition of {listed(undefined)}. Write a sentence for each."
        )
    if len(
        twice := called[
            table.assign(facet=table["facet"].fillna("").map(folded)).duplicated(["construct", "facet"])
        ]
    ):
        raise DataError(
            f"In {source}, {listed(twice.unique())} is defined twice. Join the definitions, or name a facet "
            "for each."
        )
    for name, text in zip(called, table["definition"], strict=True):
        limits.check_text(name, text)
    return table


def _from_file(path: Path) -> pd.DataFrame:
    if file_format(path) == "text":
        lines = [line.strip() for line in read_text(path).splitlines() if line.strip()]
        cells = {folded(cell) for line in lines[:50] for cell in re.split(r"[,;\t|]", line)}
        has_header = all(cells & set(_HEADERS[name].split("|")) for name in ("construct", "definition"))
        if not has_header and path.suffix.lower() not in (".csv", ".tsv"):
            if odd := [line for line in lines if not _LINE.fullmatch(line)]:
                raise DataError(
                    f"In {path.name}, {shortened(odd[0], 40)!r} is not of the form 'Name: definition'. "
                    f"{_FORM}, or one such line for each."
                )
            return pd.DataFrame(
                [_LINE.findall(line)[0] for line in lines], columns=["construct", "definition"]
            )
    return read_table(path).frame


def _columns(frame: pd.DataFrame, source: str) -> pd.DataFrame:
    places = {name: find_column(frame, headers) for name, headers in _HEADERS.items()}
    places["facet"] = find_column(frame, _HEADERS["facet"], besides=places["construct"])
    if places["construct"] is None:  # facets alone are constructs of their own
        places["construct"], places["facet"] = places["facet"], None
    if places["construct"] is None or places["definition"] is None:
        found = listed(shortened(str(name), 30) for name in frame.columns) or "none"
        raise DataError(f"The columns of {source} are {found}. {_FORM}.")

    def cells(place: int | None) -> list[str | None]:
        return [None if is_blank(cell) else cell for cell in cells_at(frame, place)]

    table = pd.DataFrame({name: cells(place) for name, place in places.items()}, dtype="str")
    for place in set(range(frame.shape[1])).difference(places.values()):  # such as a column of types
        says_so = [cell is not None and folded(cell) in ("rival", "rival construct") for cell in cells(place)]
        table["rival"] = table["rival"].mask(says_so, "yes")
    return table


def _rivals(table: pd.DataFrame, source: str) -> pd.Series:
    marks = table["rival"].fillna("no").map(folded)
    is_rival = marks.str.fullmatch(f"{YES.pattern}|rival")
    if len(odd := table[~is_rival & ~marks.str.fullmatch(NO.pattern)]):
        raise DataError(
            f"In {source}, the rival column has {shortened(odd['rival'].iloc[0], 30)!r} for "
            f"{odd['construct'].iloc[0]}. Use yes for a construct that the scale should not measure, and no "
            "or nothing for the others."
        )
    if (is_rival := is_rival.groupby(table["construct"]).transform("any")).all():
        raise DataError(f"Every construct in {source} is a rival. Also define what the scale should measure.")
    return is_rival
