"""The responses: how they are read, and what the report says of them."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from psyloom.doors import option, renamed
from psyloom.errors import DataError, SettingError
from psyloom.options.declaration import several
from psyloom.prose import listed, percent
from psyloom.psychometrics.sample.correlation import MOST_TABULATED_CATEGORIES
from psyloom.psychometrics.sample.screening import fewest_people
from psyloom.questionnaire.options import SurveyOptions
from psyloom.questionnaire.presentation import DETAIL, ITEM, SAMPLE
from psyloom.readers import Survey, read_survey
from psyloom.readers.survey.answers import spelt_reason
from psyloom.report.columns import rows_view
from psyloom.report.component import Chapter, Component, Tables
from psyloom.report.document import Column, Section, number, view
from psyloom.report.references import Citations, software

_GAPS = {
    "pairwise": "were deleted pairwise",
    "listwise": "the models were fitted to complete rows, while other statistics used every answer",
    "full information": "the models used every answer that was given, while other statistics were pairwise",
}

Given = TypeVar("Given", bound=SurveyOptions)


def read_sample(options: Given) -> tuple[Survey, Given]:
    """The survey, and options that say how it was read, even if that was before this run."""
    given = options.responses
    reading = options.pick("sheet", "missing", "group", "columns", "id", "scale", "order")
    reading |= options.pick("no_id", "occasion", "structure_occasion", "covariates", "outcome", "where")
    reading |= options.pick("groups", "group_name", "quotes", "keep_words", "hide_words")
    if not isinstance(given, Survey):
        if isinstance(given, str | PathLike):
            options.progress(f"Reading {Path(given).name}", 0, 0)
        with renamed(id_column="id"):
            survey = read_survey(
                given, options.items, id_column=reading.pop("id"), people=options.people, **reading
            )
        return survey, replace(options, **survey.arguments)
    # The survey's own values pass, since `repeat` gives them again.
    refused = [name for name in ("items", "people") if getattr(options, name) is not None]
    for name, value in reading.items():
        if _entries(value) not in (
            _entries(getattr(SurveyOptions, name)),
            _entries(given.arguments.get(name)),
        ):
            refused.append(name)
    if refused:
        raise SettingError(
            f"A Survey has been read already, so {listed(map(option, refused), most=12)} cannot change it. "
            "Pass the file or the data frame instead, or make the choice in read_survey."
        )
    return given, replace(options, **{**given.arguments, **given.files})


def check_people(survey: Survey) -> None:
    """A diary may have many rows, and still too few people for a structure."""
    people, items = survey.responses.shape
    if people < len(survey.every_row) and people < (fewest := fewest_people(items)):
        raise DataError(
            "The structure is fitted on one row for each person, since one person's rows are not "
            f"independent. {survey.source} gives {people:,} such rows by {survey.study.columns['person']}, "
            f"and {items} items need at least {fewest}. If that column does not mark people, name the right "
            f"one with {option('id')}, or add {option('no_id', True)}."
        )


def _entries(value: Any) -> set[str]:
    return {str(entry).lower() for entry in several(value)}


def sample_facts(survey: Survey, further: Mapping[str, str]) -> dict[str, str]:
    """For "What was read"."""
    items, missing = survey.items, survey.n_missing
    scales = items[["lowest", "highest"]].drop_duplicates().itertuples(index=False)
    return {
        "Respondents": f"{len(survey.responses):,}",
        **survey.study.facts,
        "Items": f"{len(items)}, from {items.index[0]} to {items.index[-1]}",
        "Answers": listed((f"{low:.3g} to {high:.3g}" for low, high in scales), most=3),
        "Missing answers": f"{missing:,} ({percent(missing / survey.responses.size)})" if missing else "none",
        **further,
        "Columns left out": f"{len(survey.excluded):,}, with the reasons under “The data in detail”"
        if len(survey.excluded)
        else "none",
    }


def sample_component(survey: Survey, options: SurveyOptions, gaps: str = "pairwise") -> Component:
    """`gaps` says how missing answers were handled."""
    tables = {
        "excluded_columns": survey.excluded,
        "recoded_cells": survey.recoded,
        "rows": survey.study.account(),
    }
    return Component(
        tables,
        partial(_describe, survey, options.structure_occasion, options.seed, _GAPS[gaps]),
        survey.notes,
        survey.counts,
    )


def _describe(
    survey: Survey, occasion: str | None, seed: int, handling: str, tables: Tables, cite: Citations
) -> list[Chapter]:
    people, items = survey.responses.shape
    gaps = "No answers were missing"
    if missing := survey.n_missing / survey.responses.size:
        gaps = f"Of the answers, {percent(missing)} were missing, and {handling}"
    ends = survey.items[["lowest", "highest"]].drop_duplicates()
    coded = (
        ", coded from {:g} to {:g}".format(*ends.iloc[0])
        if len(ends) == 1 and survey.responses.nunique().max() <= MOST_TABULATED_CATEGORIES
        else ""
    )
    methods = f"We analysed the answers of {people:,} respondents to {items} items{coded}. {gaps}."
    if len(survey.every_row) > people:
        which = (
            "each person's first row"
            if occasion is None
            else f"one row for each person, from the occasion {occasion}"
        )
        methods = (
            f"{survey.study.methods()} The structure and the reliability were estimated on {which}: the "
            f"answers of {people:,} respondents to {items} items{coded}. {gaps}. Scores were then computed "
            "for every row with enough answers."
        ).strip()
    methods += f" {software(seed)}"

    why = Column("reason", "Why", spelt_reason)
    excluded = [number("position", "Position"), Column("column", "Column"), why]
    recoded = [ITEM, Column("value", "Value"), Column("becomes", "Became"), number("cells", "Cells"), why]
    views = [
        rows_view(tables["rows"]),
        view("Columns that were left out", "excluded_columns", survey.excluded, excluded),
        view("Cells that were recoded", "recoded_cells", survey.recoded, recoded, folded=True),
    ]
    section = Section("The data in detail", tables=views, folded=True)
    return [Chapter(methods=[methods], place=SAMPLE), Chapter(sections=[section], place=DETAIL + 9)]
