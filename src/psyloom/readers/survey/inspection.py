"""Show what a survey file holds, before any analysis."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from psyloom.errors import DataError
from psyloom.notes import Note
from psyloom.privacy import DEFAULT_PRIVACY, shown_conditions
from psyloom.readers.columns import reference
from psyloom.readers.items.files import ItemSource
from psyloom.readers.study.design import Design
from psyloom.readers.survey.contents import Contents, wording_of
from psyloom.readers.survey.given import Given
from psyloom.readers.survey.reading import build_survey, exclusions_table
from psyloom.readers.survey.survey import Survey
from psyloom.readers.tables.files import FilePath


@dataclass(frozen=True)
class Inspection:
    """What a survey file holds, before any analysis.

    Attributes
    ----------
    source
        The input's name, as messages give it.
    rows
        The number of data rows.
    blocks
        For each block of items: the value of `columns` that chooses it, its numbers of items and people,
        its scale and its first item.
    items
        An item table to edit and pass back.
    excluded
        For each column that would be left out: its name, its position and the reason.
    survey
        What would be analysed, or None while there is a `question`.
    question
        What has to be settled before an analysis can run, or None.
    notes
        What was skipped, changed or assumed in reading.
    settings
        The options that the file was read with.
    inputs
        The files that were read.

    Examples
    --------
    >>> from psyloom.questionnaire import simulate
    >>> from psyloom.readers import inspect_survey
    >>> responses, items = simulate(100)
    >>> found = inspect_survey(responses, items)
    >>> found.rows, found.question
    (100, None)
    """

    source: str
    rows: int
    blocks: pd.DataFrame = field(repr=False)
    items: pd.DataFrame = field(repr=False)
    excluded: pd.DataFrame = field(repr=False)
    survey: Survey | None = field(repr=False)
    question: str | None
    notes: tuple[Note, ...]
    settings: dict[str, Any] = field(repr=False)
    inputs: tuple[Path, ...] = field(repr=False)

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """The tables, by the names under which they are saved."""
        tables = {"items": self.items, "blocks": self.blocks, "excluded_columns": self.excluded}
        if self.survey:
            tables |= {"recoded_cells": self.survey.recoded, "rows": self.survey.study.account()}
        return tables

    @property
    def summary(self) -> dict[str, Any]:
        """The counts of rows and blocks, and of what would be analysed."""
        return (self.survey.counts if self.survey else {}) | {
            "n_rows": self.rows,
            "n_blocks": len(self.blocks),
        }


def inspect_survey(
    responses: FilePath | pd.DataFrame,
    items: ItemSource | None = None,
    *,
    columns: str | Sequence[str] | None = None,
    sheet: str | None = None,
    missing: Sequence[str | float] = (),
    scale: tuple[float, float] | None = None,
    order: Sequence[str] = (),
    id: str | None = None,
    no_id: bool = False,
    occasion: str | None = None,
    group: str | None = None,
    where: Sequence[str] = (),
    people: FilePath | pd.DataFrame | None = None,
) -> Inspection:
    """Show what a survey file holds, and how `read_survey` would read it.

    A choice that the file leaves open is reported as the result's `question`, and not raised.

    Parameters
    ----------
    responses
        A file or a data frame, with a row for each person and a column for each item.
    items
        The wording, if the responses lack it: an item table, a codebook, or a mapping from columns to text.
    columns
        The items, as names, patterns such as "Q*" or a range such as "Q1:Q9". By default they are
        recognised.
    sheet
        The sheet to read, if the file is a workbook.
    missing
        Further codes or labels that mean no answer.
    scale
        The lowest and the highest valid answer.
    order
        Worded answers from low to high, with an entry such as "Never < Sometimes < Often" for each scale.
    id, no_id, occasion, group, where, people
        As in `psyloom.questionnaire.analyse`.

    Examples
    --------
    >>> from psyloom.questionnaire import simulate
    >>> from psyloom.readers import inspect_survey
    >>> responses, items = simulate(100)
    >>> inspect_survey(responses, items).summary["n_items"]
    24
    """
    design = Design(id, no_id, None, occasion, group, (), where, people, missing)
    given = Given(responses, items, columns, sheet, scale, order, design, None)
    contents = given.contents
    blocks, source, rows = contents.describe_blocks(), contents.table.source, len(contents.table.frame)
    try:
        survey = build_survey(given)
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
            given.settings | {"where": shown_conditions(design.where, DEFAULT_PRIVACY)},
            given.inputs,
        )
    table = survey.items[["text", "subscale", "reverse", "lowest", "highest"]].assign(
        answers=survey.responses.count()
    )
    if survey.items["domain"].notna().any():
        table["domain"] = survey.items["domain"]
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
