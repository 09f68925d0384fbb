"""Describe a file's columns, for the controls that choose among them."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

from psyloom.app.preview import Column
from psyloom.prose import shortened
from psyloom.readers import Records
from psyloom.readers.columns import reference
from psyloom.readers.items.wording import plain_text
from psyloom.readers.study.names import Hint, hint_of
from psyloom.readers.tables.collections import is_json
from psyloom.readers.tables.files import read_text
from psyloom.readers.tables.formats import file_format

_MOST_LEVELS = 20
_SAMPLE_ROWS = 2_000
_LONGEST_KEY, _LONGEST_NAME = 60, 500


def describe_columns(records: Records) -> list[Column]:
    names = records.names
    uses = Counter(name.casefold() for name in names)
    columns = []
    for place, name in enumerate(names):
        is_plain = 0 < len(name) <= _LONGEST_NAME and "=" not in name and uses[name.casefold()] == 1
        key = name if is_plain else reference(place, names)
        wording = plain_text(records.table.declared[place].wording)
        label = shortened(" – ".join(dict.fromkeys(filter(None, (key, name, wording)))), 70)
        sample = [str(cell) for cell in records.table.frame.iloc[:_SAMPLE_ROWS, place].dropna().tolist()]
        has_levels = len(set(sample)) <= _MOST_LEVELS and all(cell.isprintable() for cell in sample)
        levels = _levels(records, place) if has_levels else ()
        prose = sum(len(cell) for cell in sample if " " in cell and not cell[0].isdecimal())
        columns.append(Column(key, name, label, levels, prose, hint_of(name) == Hint.ID))
    return columns


def joined_columns(people: Records, own: list[Column]) -> list[Column]:
    """Those that a table of people adds. Only a name can stand for one."""
    known = {column.key.casefold() for column in own}
    return [
        replace(column, label=f"{column.label} (table of people)", prose=0, is_joined=True)
        for name, column in zip(people.names, describe_columns(people), strict=True)
        if column.key == name and name.casefold() not in known
    ]


def whole_lines(path: Path, columns: list[Column]) -> list[Column]:
    """A lone name on the first line is a title, or heads one column of texts whose commas split nothing.

    Only the user knows, so this is offered beside the columns.
    """
    if file_format(path) != "text" or is_json(path):
        return []
    first = read_text(path).lstrip().partition("\n")[0].strip().strip('"')
    is_lone = len(first) <= _LONGEST_KEY and not re.search(r"[,;|\t\r]", first)
    if not is_lone or first in (column.key for column in columns):
        return []
    return [Column(first, first, f"{first} (each whole line is one text)", (), 0, is_doubtful=True)]


def _levels(records: Records, place: int) -> tuple[str, ...]:
    frame = records.table.frame.iloc[:, [place]]
    distinct = frame[~frame.iloc[:, 0].astype(object).map(repr).duplicated()]
    if len(distinct) > _MOST_LEVELS + 1:  # one may be the empty cell
        return ()
    table = replace(records.table, frame=distinct, declared=(records.table.declared[place],))
    labels = replace(records, table=table).labels(0, "group").dropna().unique()
    if any(re.fullmatch(r"-?\d*[.,]\d+", label) for label in labels):  # a measure
        return ()
    return tuple(
        sorted(labels, key=lambda label: (label.zfill(9) if label.isdecimal() else label).casefold())
    )
