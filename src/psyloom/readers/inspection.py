"""Show what a survey file holds, before any analysis."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from psyloom.errors import DataError
from psyloom.readers.contents import Contents, look_over, wording_of
from psyloom.readers.files import FilePath
from psyloom.readers.item_files import ItemSource
from psyloom.readers.selection import reference
from psyloom.readers.survey import Survey, build_survey, exclusions_table


@dataclass(frozen=True)
class Inspection:
    source: str
    rows: int
    blocks: pd.DataFrame = field(
        repr=False
    )  # columns (the value for --columns), items, people, scale, first_item
    items: pd.DataFrame = field(repr=False)  # an item table to edit and pass back
    excluded: pd.DataFrame = field(repr=False)
    survey: Survey | None = field(repr=False)
    question: str | None  # what the user has to settle before an analysis can run
    notes: tuple[str, ...]
    settings: dict[str, Any] = field(repr=False)
    inputs: tuple[Path, ...] = field(repr=False)

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        tables = {"items": self.items, "blocks": self.blocks, "excluded_columns": self.excluded}
        return tables | ({"recoded_cells": self.survey.recoded} if self.survey else {})

    @property
    def summary(self) -> dict[str, Any]:
        return {"n_rows": self.rows, "n_blocks": len(self.blocks)} | (
            self.survey.counts if self.survey else {}
        )


def inspect_survey(
    responses: FilePath | pd.DataFrame,
    items: ItemSource | None = None,
    *,
    columns: str | Sequence[str] | None = None,
    sheet: str | None = None,
    missing: Sequence[str | float] = (),
    scale: tuple[float, float] | None = None,
    order: Sequence[str] = (),
) -> Inspection:
    """As `read_survey`, but a choice that the file leaves open is reported instead of raised."""
    contents = look_over(responses, items, sheet, missing, order)
    blocks, source, rows = contents.describe_blocks(), contents.table.source, len(contents.table.frame)
    try:
        survey = build_survey(contents, columns=columns, scale=scale)
    except DataError as question:
        table = _all_items(contents, blocks["columns"])
        excluded = exclusions_table(
            {
                column: str(contents.roles.get(column, "in no block of items"))
                for column in contents.columns
                if column not in contents.in_blocks
            }
        )
        notes = contents.table.notes
        return Inspection(
            source,
            rows,
            blocks,
            table,
            excluded,
            None,
            str(question),
            notes,
            contents.settings,
            contents.inputs,
        )
    table = survey.items[["text", "subscale", "reverse", "lowest", "highest"]].assign(
        answers=survey.responses.count()
    )
    table["reverse"] = table["reverse"].map({True: "yes", False: "no"})
    return Inspection(
        source,
        rows,
        blocks,
        table.reset_index(),
        survey.excluded,
        survey,
        None,
        survey.notes,
        survey.settings,
        survey.inputs,
    )


def _all_items(contents: Contents, options: pd.Series) -> pd.DataFrame:
    rows = [
        (reference(column.position - 1, contents.names), text, None, None, option)
        for block, option in zip(contents.blocks, options, strict=True)
        for column, text in zip(block.columns, wording_of(block.columns), strict=True)
    ]
    return pd.DataFrame(rows, columns=["item", "text", "subscale", "reverse", "block"])
