"""Read what `items` names: an item table, a REDCap data dictionary or a plain codebook."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from psyloom import limits
from psyloom.errors import DataError
from psyloom.notes import Note
from psyloom.prose import listed, shortened
from psyloom.readers.cells import folded, is_blank
from psyloom.readers.headers import name_words
from psyloom.readers.items.codebooks import Codebook, entry_in_cells, parse_codebook
from psyloom.readers.items.entries import Entry
from psyloom.readers.items.pages import read_page
from psyloom.readers.scales import twice_labelled
from psyloom.readers.tables.delimited import parse_grid
from psyloom.readers.tables.files import FilePath, read_table, read_text
from psyloom.readers.tables.formats import file_format
from psyloom.readers.tables.layout import table_from_grid
from psyloom.readers.tables.table import Declared
from psyloom.readers.tables.workbooks import read_sheets

ItemSource: TypeAlias = FilePath | pd.DataFrame | pd.Series | Mapping[str, str]

# In order of preference, folded.
_NAME_HEADERS = (
    "item|variable field name|variable|variable name|var|name|column|column name|id|item id|item name"
    "|var name|item code|code|field|item number|number|no|nr|variabile|codice|codigo|spalte|columna|colonna"
)
_TEXT_HEADERS = (
    "text|wording|item text|item wording|field label|question text|question|statement|label|itemtext"
    "|variable label|description|content|wortlaut|frage|texto|pregunta|enunciado|testo|domanda"
)
_SUBSCALE_HEADERS = (
    "subscale|sub scale|scale|factor|dimension|domain|construct|facet|subskala|skala|subescala|escala"
    "|sottoscala|scala"
)
_REVERSE_HEADERS = "reverse|reversed|reverse keyed|reverse scored|reverse coded|rev|keying|keyed|key"
_REVERSE_HEADERS += "|invertiert|umgepolt|polung|inverso|invertido|invertito"
_SHORT_HEADERS = "short name|short label|abbreviation"
_VALUES_HEADERS = "values|value labels|coding|codes|response options|werte|valores|valori"
_MISSING_HEADERS = "missing|missing values|missing codes|fehlende werte|valores perdidos|valori mancanti"
YES = re.compile("1|1 0|t|true|y|yes|x|r|reversed?|j|ja|wahr|si|vero|verdadero")
NO = re.compile("0|0 0|f|false|n|no|nein|falsch|falso")
_REDCAP_RATINGS = {"radio", "dropdown", "yesno", "truefalse", "slider"}


class NoNamesError(DataError):
    def __init__(self, source: str, lines: list[str]) -> None:
        self.lines = lines
        super().__init__(
            f"{source} holds no wording that is tied to a column. Start each line with the column's name, "
            'as in "Q1. I feel calm", or give a table with the columns item and text.'
        )


@dataclass(frozen=True)
class ItemFile:
    entries: tuple[Entry, ...]
    source: str
    is_exact: bool  # an item table lists the items and nothing else, unlike a codebook
    codebook: Codebook | None = field(default=None, repr=False)
    notes: tuple[Note, ...] = ()


def read_items(items: ItemSource) -> ItemFile:
    """`items` is a file, a data frame like an item table, or a mapping from column name to wording."""
    if isinstance(items, pd.DataFrame):
        has_names = not isinstance(items.index, pd.RangeIndex) and find_column(items, _NAME_HEADERS) is None
        return _from_frame(items.rename_axis("item").reset_index() if has_names else items, "the item table")
    if isinstance(items, pd.Series | Mapping):
        return _from_frame(pd.DataFrame(list(items.items()), columns=["item", "text"]), "the item table")
    path = Path(items)
    if is_page(path):
        return _from_page(read_page(read_text(path)), path.name)
    if file_format(path) == "Excel":
        grids = sorted(read_sheets(path).values(), key=lambda grid: not has_header(grid))
        return _from_grid(grids[0] if grids else pd.DataFrame(), path.name)
    if file_format(path) != "text":
        return _from_labelled_file(path)
    text = read_text(path)
    is_csv = any(suffix.lower() in (".csv", ".tsv") for suffix in path.suffixes[-2:])
    first_lines = pd.Series(text[:20_000].splitlines()[:15], dtype=object).str.split(r"[,;\t|]", expand=True)
    if is_csv or has_header(first_lines):
        return _from_grid(parse_grid(text, path.name), path.name)
    return _from_codebook(text, path.name)


def is_page(path: Path) -> bool:
    return path.suffix.lower() in (".html", ".htm", ".xhtml")


def _from_page(parts: list[str | pd.DataFrame], source: str) -> ItemFile:
    """A table with subscales, keys or codes is an item table. Any other gives lines of a codebook."""
    further = "|".join((_SUBSCALE_HEADERS, _REVERSE_HEADERS, _VALUES_HEADERS, _MISSING_HEADERS))
    passages, tables = [], []
    for part in parts:
        if isinstance(part, str):
            passages.append(part)
            continue
        if len(part) > 1 and has_header(part.iloc[:1]):
            frame = part.iloc[1:].set_axis(part.iloc[0].fillna(""), axis=1)
            name_at, text_at = find_column(frame, _NAME_HEADERS), find_column(frame, _TEXT_HEADERS)
            if find_column(frame, further) is not None:
                tables.append(_from_frame(frame, source))
            part = frame if name_at is None or text_at is None else frame.iloc[:, [name_at, text_at]]
        passages.append(_as_lines(part))
    if tables:
        entries = tuple(entry for table in tables for entry in table.entries)
        notes = tuple(note for table in tables for note in table.notes)
        return ItemFile(entries, source, is_exact=False, notes=notes)
    return _from_codebook("\n".join(passages), source)


def has_header(grid: pd.DataFrame) -> bool:
    names, texts = set(_NAME_HEADERS.split("|")), set(_TEXT_HEADERS.split("|"))
    others = set(f"{_SUBSCALE_HEADERS}|{_REVERSE_HEADERS}".split("|"))
    rows = ({folded(cell) for cell in row} for row in grid.iloc[:50].astype(object).to_numpy())
    return any(
        len(row & (names | texts | others)) > 1 or (grid.shape[1] == 1 and row & texts) for row in rows
    )


def _from_grid(grid: pd.DataFrame, source: str) -> ItemFile:
    if has_header(grid) or grid.empty:
        return _from_frame(table_from_grid(grid, source).frame, source)
    return _from_codebook(_as_lines(grid), source)


def _as_lines(grid: pd.DataFrame) -> str:
    """With no header that we know, the first cell is the name and the row's own sentence the wording."""
    rows = grid.astype(object).to_numpy()
    cells = [[str(cell) for cell in row if not pd.isna(cell)] for row in rows]
    repeats = Counter(cell for row in cells for cell in row)

    def wording(row: list[str]) -> str:
        return max(row[1:], key=lambda cell: (" " in cell, -repeats[cell], len(cell)))

    lines = [f"{row[0]}\t{wording(row)}" if len(row) > 1 else "".join(row) for row in cells]
    return "\n".join(" ".join(line.splitlines()) for line in lines)


def _from_codebook(text: str, source: str) -> ItemFile:
    codebook = parse_codebook(text)
    if not codebook.entries:
        raise NoNamesError(source, [line.strip() for line in text.splitlines() if line.strip()])
    return ItemFile(codebook.entries, source, is_exact=False, codebook=codebook)


def _from_labelled_file(path: Path) -> ItemFile:
    table = read_table(path)
    if not any(about.wording for about in table.declared):
        return _from_frame(table.frame, path.name)
    entries = (Entry(name, about) for name, about in zip(table.frame.columns, table.declared, strict=True))
    return ItemFile(tuple(entries), path.name, is_exact=False)


def find_column(frame: pd.DataFrame, headers: str, besides: int | None = None) -> int | None:
    names = [folded(name) for name in frame.columns]
    places = (place for header in headers.split("|") for place, name in enumerate(names) if name == header)
    return next((place for place in places if place != besides), None)


def cells_at(frame: pd.DataFrame, place: int | None) -> list[str]:
    """A column as tidy text. Its cells are empty where there is no such column."""
    column = [None] * len(frame) if place is None else frame.iloc[:, place].astype(object)
    return ["" if pd.isna(cell) else " ".join(str(cell).split()) for cell in column]


def _from_frame(frame: pd.DataFrame, source: str) -> ItemFile:
    cells = partial(cells_at, frame)
    name_at, text_at = find_column(frame, _NAME_HEADERS), find_column(frame, _TEXT_HEADERS)
    if text_at is None and name_at is not None:  # whatever its header, wording is many different sentences
        sentences = [
            len({cell for cell in cells(at) if " " in cell}) * (at != name_at) for at in range(frame.shape[1])
        ]
        text_at = sentences.index(max(sentences)) if max(sentences) > len(frame) / 2 else None
    if text_at is None and sum(" " in cell for cell in cells(name_at)) > len(frame) / 2:
        name_at, text_at = (
            find_column(frame, _NAME_HEADERS, besides=name_at),
            name_at,
        )  # "item" holds the wording
    if (name_at is None and text_at is None) or frame.empty:
        raise DataError(
            f"{source} needs a row for each item, and the columns item (its column's name in the responses) "
            f"and text. It has {len(frame)} rows and the columns "
            f"{listed(shortened(str(name), 30) for name in frame.columns)}."
        )
    names = cells(name_at) if name_at is not None else [str(number) for number in range(1, len(frame) + 1)]
    texts = [text.removeprefix("'") if text[1:2] in ("=", "+", "-", "@") else text for text in cells(text_at)]
    for name, text in zip(names, texts, strict=True):
        limits.check_text(name, text)
    if (type_at := find_column(frame, "field type")) is not None:
        choices = cells(
            find_column(frame, "choices calculations or slider labels|select choices or calculations")
        )
        rows = zip(names, texts, cells(type_at), choices, strict=True)
        entries = [
            _redcap_entry(name, text, labels) for name, text, kind, labels in rows if kind in _REDCAP_RATINGS
        ]
        return ItemFile(tuple(entries), source, is_exact=False)

    subscale_at, domain_at = _levels(frame)
    subscales, notes = _subscales(names, cells(subscale_at), source)
    domains, _ = _subscales(names, cells(domain_at), source)
    keys = _reverse_keys(names, cells(find_column(frame, _REVERSE_HEADERS)), source)
    coding = cells(find_column(frame, _VALUES_HEADERS)), cells(find_column(frame, _MISSING_HEADERS))
    shorts = [name.removeprefix("'") for name in cells(find_column(frame, _SHORT_HEADERS))]
    rows_with_content = zip(names, texts, subscales, domains, keys, shorts, *coding, strict=True)
    entries = [
        replace(
            entry_in_cells(name, text, values, missing),
            subscale=subscale,
            domain=domain,
            reverse=key,
            short_name=short,
        )
        for name, text, subscale, domain, key, short, values, missing in rows_with_content
        if name or text
    ]
    return ItemFile(tuple(entries), source, is_exact=True, notes=notes)


def _levels(frame: pd.DataFrame) -> tuple[int | None, int | None]:
    """The columns of the subscales and of the domains. Whatever their headers, the one nests in the other."""
    first = find_column(frame, _SUBSCALE_HEADERS)
    second = find_column(frame, _SUBSCALE_HEADERS, besides=first)
    if first is None or second is None:
        return first, None
    labels = frame.iloc[:, [first, second]].set_axis([first, second], axis=1).astype(object)
    labels = labels.map(lambda cell: None if pd.isna(cell) else _spelling_key(str(cell)) or None)
    for narrow, broad in ((first, second), (second, first)):
        is_nested = labels.groupby(narrow)[broad].nunique().le(1).all()
        if is_nested and 0 < labels[broad].nunique() < labels[narrow].nunique():
            return narrow, broad
    return first, None


def _redcap_entry(name: str, text: str, choices: str) -> Entry:
    pairs = (re.fullmatch(r"\s*(-?\d+)\s*,\s*(.*?)\s*", choice) for choice in choices.split("|"))
    labels = [(float(pair[1]), pair[2]) for pair in pairs if pair]
    return Entry(name, Declared(text, dict(labels)), twice_labelled=twice_labelled(labels))


def _subscales(
    items: Sequence[str], cells: Sequence[str], source: str
) -> tuple[list[str | None], tuple[Note, ...]]:
    """'Stress' and 'stress' are one subscale. NA is one too, unless it is how R wrote an empty cell."""
    marked = [item for item, cell in zip(items, cells, strict=True) if cell == "NA"]
    others = {cell for cell in cells if not is_blank(cell)}
    # R would have written the empty cells as NA too.
    is_sure = "" in cells or "PA" in others or all("na" in name_words(item).split() for item in marked)
    is_name = is_sure or (
        len(marked) > 2 and bool(others) and all(re.fullmatch("[A-Z]{2}", o) for o in others)
    )
    spellings: dict[str, str] = {}
    subscales = [
        spellings.setdefault(_spelling_key(cell), cell)
        if cell in others or (cell == "NA" and is_name)
        else None
        for cell in cells
    ]
    if is_sure or len(marked) < 2 or not others:
        return subscales, ()
    reading = (
        "the name of a subscale. If it means none, empty those cells"
        if is_name
        else "no subscale. If it is the name of one, spell it out"
    )
    return subscales, (Note("subscale_na", f"In {source}, NA for {listed(marked)} was read as {reading}."),)


def _spelling_key(name: str) -> str:
    """Signs matter: "Affect+" is not "Affect-"."""
    return folded(name) + "".join(re.findall(r"[+-]$", name))


def _reverse_keys(names: Sequence[str], cells: Sequence[str], source: str) -> list[bool | None]:
    """Where only the reversed items are marked, an empty cell means "not reversed". Otherwise, "find out"."""
    if {"-", "-1", "-1.0"} & set(cells) and set(cells) <= {"+", "-", "1", "+1", "-1", "1.0", "-1.0"}:
        return [cell.startswith("-") for cell in cells] if len(set(cells)) > 1 else [None] * len(cells)
    keys: list[bool | None] = []
    for name, cell in zip(names, cells, strict=True):
        is_yes, is_no = bool(YES.fullmatch(folded(cell))), bool(NO.fullmatch(folded(cell)))
        # Beside a -1, a 1 means "not reversed". Mixed with other marks, that is not for guessing.
        if not is_blank(cell) and (cell.startswith("-") or not (is_yes or is_no)):
            raise DataError(
                f"In {source}, the reverse column has {shortened(cell, 30)!r} for {name}. "
                "Use yes or 1 for a reverse-keyed item, and no or 0 for the others."
            )
        keys.append(None if is_blank(cell) else is_yes)
    return [bool(key) for key in keys] if True in keys and False not in keys else keys
