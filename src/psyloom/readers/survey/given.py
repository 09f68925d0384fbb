"""The files and the options that a user gave for a survey, and what the files hold."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from psyloom.doors import option
from psyloom.errors import SettingError
from psyloom.notes import Note
from psyloom.options.declaration import several
from psyloom.prose import counted, shortened
from psyloom.readers.columns import find_column, select_columns
from psyloom.readers.items.files import ItemSource, read_items
from psyloom.readers.study.design import Design
from psyloom.readers.survey.contents import Contents, look_over
from psyloom.readers.survey.opening import open_responses
from psyloom.readers.survey.shapes.waves import Stacked, stacked_waves
from psyloom.readers.tables.files import FilePath, files_among
from psyloom.readers.tables.table import Table


class Given:
    """`design` and `wanted` name the columns of `contents`, which may be reshaped. `arguments` do not."""

    def __init__(
        self,
        responses: FilePath | pd.DataFrame,
        items: ItemSource | None,
        columns: str | Sequence[str] | None,
        sheet: str | None,
        scale: tuple[float, float] | None,
        order: Sequence[str],
        design: Design,
        structure_occasion: str | None,
    ) -> None:
        _check_scale(scale)
        self.scale, self.structure_occasion = scale, structure_occasion
        self.missing, self.orders = [str(code) for code in design.missing], list(several(order))
        columns = columns if columns is None or isinstance(columns, str) else list(columns)
        named = [part for name in design.columns for part in (name, *name.split(","))]
        ends = [end for part in several(columns) for end in re.split("[,:]", str(part))]
        table = open_responses(
            responses, sheet, named=named, id=design.id and design.id.rpartition(",")[2], items=ends
        )
        table = _noting_positions(table, ends)
        self._items = None if items is None else read_items(items)
        item_names = [entry.name for entry in self._items.entries] if self._items else []
        self._stacked = stacked = stacked_waves(table, columns, item_names, named)
        self.design = design if stacked.occasion is None else _for_stacked(design, stacked)
        self.wanted = stacked.columns if isinstance(stacked.columns, str | None) else list(stacked.columns)
        self.contents = self.looked_over(slice(None))

        self.index = None  # a data frame's own, unless it was reshaped
        if isinstance(responses, pd.DataFrame) and Table.from_frame(responses).frame.columns.equals(
            table.frame.columns
        ):
            self.index = responses.index
        self.arguments: dict[str, Any] = {"sheet": sheet, "missing": self.missing, "order": self.orders}
        self.arguments |= {"columns": columns, "scale": scale, "structure_occasion": structure_occasion}
        self.arguments |= {
            name: getattr(design, name)
            for name in ("id", "no_id", "occasion", "covariates", "outcome", "where")
        }
        self.arguments |= {"group": design.group, "groups": design.groups, "group_name": design.group_name}
        self.settings = {
            "responses": table.source,
            "items": self._items and self._items.source,
        } | self.arguments
        sources = {"responses": responses, "items": items, "people": design.people}
        sources = {name: source for name, source in sources.items() if source is not None}
        self.inputs = files_among(*sources.values())
        are_files = len(self.inputs) == len(sources)
        self.files = dict(zip(sources, map(Path.absolute, self.inputs), strict=True)) if are_files else {}

    def looked_over(self, rows: slice | np.ndarray) -> Contents:
        table = replace(self._stacked.table, frame=self._stacked.table.frame.iloc[rows])
        outcomes = _places_here(self.design.outcome, list(table.frame.columns))
        return look_over(table, self._items, self.missing, self.orders, self._stacked.places, outcomes)


def _places_here(wanted: Sequence[str], names: list[str]) -> set[int]:
    """The other columns may be in the table of people. The study refuses those that are in neither."""
    places: set[int] = set()
    for entry in wanted:
        for part in [entry] if entry in names else entry.split(","):
            with suppress(SettingError):
                places.update(select_columns(part, names).places)
    return places


def _check_scale(scale: tuple[float, float] | None) -> None:
    ends = np.asarray(scale)
    is_pair = ends.shape == (2,) and np.issubdtype(ends.dtype, np.number)
    if scale is not None and not (is_pair and scale[0] < scale[1]):
        raise SettingError(
            f"{option('scale')} needs the lowest answer and then the highest, as in "
            f"{option('scale', (1, 5))}."
        )


def _noting_positions(table: Table, wanted: Sequence[str]) -> Table:
    """Whoever counts columns in a spreadsheet counts the empty ones at its left edge too."""
    names = list(table.frame.columns)
    positions = [name.strip() for name in wanted if re.fullmatch(r"(?i)\s*(?:col)?\d+\s*", name)]
    if not (table.columns_before and positions):
        return table
    first = names[find_column(positions[0], names, "columns")]
    text = (
        f"{table.source} starts with {counted(table.columns_before, 'empty column')}, which positions do "
        f"not count. So {positions[0]} is “{shortened(first, 60)}”."
    )
    return replace(table, notes=(*table.notes, Note("positions_skip_empty_columns", text, "warning")))


def _for_stacked(design: Design, stacked: Stacked) -> Design:
    """Stacking moves columns, and col7 still means the file's seventh."""
    moved = {place + 1: at for at, places in enumerate(stacked.places, 1) for place in places}

    def translated(name: str) -> str:
        return re.sub(
            r"(?i)(?<![^,:])(?:col|^(?=\d+$))(\d+)(?![^,:=])",
            lambda at: f"col{moved.get(int(at[1]), at[1])}",
            name,
        )

    return replace(
        design,
        id=design.id and translated(design.id),
        occasion=translated(design.occasion)
        if design.occasion
        else None
        if design.group == stacked.occasion
        else stacked.occasion,
        group=design.group and translated(design.group),
        covariates=[*map(translated, design.covariates)],
        outcome=[*map(translated, design.outcome)],
        where=[*map(translated, design.where)],
    )
