"""Read the model, and then the responses that it needs."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from psyloom import limits
from psyloom.doors import option, renamed
from psyloom.errors import DataError
from psyloom.notes import Note
from psyloom.prose import counted, listed
from psyloom.psychometrics.sem import syntax
from psyloom.psychometrics.sem.syntax import Statement
from psyloom.questionnaire._confirm.earlier import Earlier, no_confirmation, read_earlier, shared_people
from psyloom.questionnaire._confirm.options import Options
from psyloom.questionnaire.confirmatory.files import reversed_in
from psyloom.questionnaire.presentation import SAMPLE
from psyloom.questionnaire.sample import read_sample
from psyloom.readers import Survey
from psyloom.readers.items.files import read_items
from psyloom.readers.tables.decoding import decode
from psyloom.readers.tables.formats import explained
from psyloom.report.component import Chapter, Component, Tables
from psyloom.report.references import Citations

NOT_IN_MODEL = "answered none of the model's items"
_FOUND_THE_MODEL = "explored to find the model"
_OF_A_RUN = (".zip", ".html", ".json")


@dataclass(frozen=True)
class Source:
    """A model from a file has `statements`, and one from an earlier analysis has `earlier`."""

    survey: Survey  # of the model's items
    options: Options
    name: str = ""
    statements: list[Statement] | None = None
    flipped: tuple[str, ...] = ()  # the items that the file says to reverse first
    earlier: Earlier | None = None
    names: pd.Series = field(default_factory=pd.Series)  # the present name of each of its items
    notes: tuple[Note, ...] = ()


def read_source(options: Options) -> Source:
    if options.model is None:
        survey, options = read_sample(options)
        subscales = survey.items["subscale"]
        sizes = subscales.map(subscales.value_counts())
        kept = list(subscales.index[sizes > 1] if subscales.notna().any() else subscales.index)
        if not kept:
            raise DataError(
                "Every subscale has one item, and a factor needs more. Correct the subscales in "
                f"{option('items')}."
            )
        return _of_items(Source(survey, options), kept, "in no subscale of two items or more")
    if isinstance(options.model, str) and syntax.LOADS in options.model:  # in Python, the text itself
        return _from_text(options, options.model, "the model")
    path = Path(options.model)
    if path.is_dir() or path.suffix.lower() in _OF_A_RUN:
        return _from_earlier(options, read_earlier(path))
    with explained(path):
        limits.check_file_size(path.name, path.stat().st_size)
        text = decode(path.read_bytes(), path.name)
    return _from_text(options, text, path.name)


def _read(options: Options, items: list[str], others: list[str]) -> tuple[Survey, Options]:
    """The model says which columns are items, unless the user does."""
    if isinstance(options.responses, Survey):
        return read_sample(options)
    named = {name.casefold() for name in options.covariates}
    entries = () if options.items is None else read_items(options.items).entries
    columns = {entry.short_name: entry.name for entry in entries}
    wider = replace(
        options,
        columns=options.columns or [columns.get(item, item) for item in items],
        covariates=(*options.covariates, *(name for name in others if name.casefold() not in named)),
    )
    with renamed(
        **dict.fromkeys(["columns"] * (not options.columns) + ["covariates"] * (not named), "model")
    ):
        survey, used = read_sample(wider)
    return survey, replace(used, columns=options.columns, covariates=options.covariates)


def _spellings(survey: Survey) -> list[tuple[str, str]]:
    return [(name, item) for item, column in survey.items["column"].items() for name in (column, str(item))]


def _from_text(options: Options, text: str, name: str) -> Source:
    statements = syntax.parse(text)
    items = syntax.observed_in([one for one in statements if one.op == syntax.LOADS])
    survey, options = _read(
        options, items, [name for name in syntax.observed_in(statements) if name not in items]
    )
    known, written = survey.study.covariates, {item.casefold() for item in items}
    statements = syntax.named_as(statements, [*_spellings(survey), *zip(known, known, strict=True)])
    used = syntax.observed_in(statements)
    further, notes = known.copy(), []
    for variable, column in known.items():
        if variable in used and not pd.api.types.is_numeric_dtype(column):
            if len(labels := sorted(column.dropna().unique())) != 2:
                raise DataError(
                    f"The model uses {variable}, which has {counted(len(labels), 'label')}. It needs "
                    "numbers or two labels. Make a column of 0 and 1 for each label but one."
                )
            further[variable] = column.astype("str").map({labels[0]: 0.0, labels[1]: 1.0})
            notes.append(
                Note(
                    "covariate_coded",
                    f"In the model, {variable} was 0 for {labels[0]} and 1 for {labels[1]}.",
                )
            )
    # A model uses the rows that lack a covariate too.
    said = tuple(note for note in survey.notes if options.covariates or note.code != "missing_covariate")
    survey = replace(survey, study=replace(survey.study, covariates=further), notes=said)
    asked = [Statement("", syntax.LOADS, item) for item in reversed_in(text) if item.casefold() in written]
    flipped = tuple(one.rhs for one in syntax.named_as(asked, _spellings(survey)))
    if flipped:
        keys = survey.items["reverse"].fillna(pd.Series(survey.items.index.isin(flipped), survey.items.index))
        survey = replace(survey, items=survey.items.assign(reverse=keys))
    source = Source(survey, options, name, statements, flipped, notes=tuple(notes))
    return _of_items(source, [name for name in used if name in survey.items.index], "not in the model")


def _from_earlier(options: Options, earlier: Earlier) -> Source:
    survey, options = _read(options, list(earlier.items.index), [])
    loadings = [Statement("", syntax.LOADS, column) for column in earlier.items.index]
    names = pd.Series([one.rhs for one in syntax.named_as(loadings, _spellings(survey))], earlier.items.index)
    texts = survey.items["text"].fillna(earlier.items["text"].astype("str").set_axis(names))
    survey = replace(survey, items=survey.items.assign(text=texts))
    return _of_items(
        Source(survey, options, earlier.name, earlier=earlier, names=names),
        list(names),
        "in no factor of the earlier analysis",
    )


def without_predictors(source: Source, survey: Survey) -> Survey:
    """The model's own variables were read as covariates, but nothing else is to be adjusted for them."""
    asked, known = {name.casefold() for name in source.options.covariates}, survey.study.covariates
    own = [
        name
        for name in syntax.observed_in(source.statements or [])
        if name in known and name.casefold() not in asked
    ]
    return replace(survey, study=replace(survey.study, covariates=known.drop(columns=own)))


def source_component(source: Source, further: Sequence[Note]) -> Component:
    """A reader of the manuscript needs its notes too."""
    return Component({}, partial(_describe, source.notes), [*source.notes, *further])


def _describe(notes: Sequence[Note], tables: Tables, cite: Citations) -> list[Chapter]:
    return [Chapter(methods=[" ".join(notes)], place=SAMPLE + 0.7)]


def _of_items(source: Source, items: list[str], why: str) -> Source:
    survey = source.survey
    if (others := survey.items.index.difference(items, sort=False)).empty:
        return source
    parts = {name: getattr(survey, name).drop(columns=others) for name in ("responses", "every_row")}
    survey = replace(survey, items=survey.items.drop(others), **parts)
    note = Note(
        "items_left_out",
        f"{listed(others)} {'was' if len(others) == 1 else 'were'} {why}, and so left out.",
        "warning",
    )
    return replace(
        source,
        survey=survey.without(survey.every_row.isna().all(axis=1).to_numpy(), NOT_IN_MODEL),
        notes=(*source.notes, note),
    )


def independent(source: Source) -> tuple[Source, Note | None]:
    """People who gave the model cannot confirm it. If it came from a half of them, the other half can."""
    earlier, survey = source.earlier, source.survey
    if not earlier or not earlier.is_estimated:
        return source, None
    share, is_known = shared_people(earlier, survey, source.names)
    if np.isnan(share):
        text = (
            f"{earlier.name} holds no scores, so psyloom cannot tell whether the model was found in these "
            "same people. If it was, this is no confirmation."
        )
        return source, Note("no_confirmation_unchecked", text, "warning")
    if "halves" in earlier.saved.tables and 0 < is_known.mean() < 1:
        people = survey.study.table["person"]
        kept = survey.without(people.isin(people[is_known]).to_numpy(), _FOUND_THE_MODEL)
        text = (
            f"The model in {earlier.name} was found in {survey.study.n_people - kept.study.n_people:,} of "
            f"these people, so only the other {kept.study.n_people:,} were used."
        )
        return replace(
            source, survey=kept, notes=(*source.notes, Note("explored_left_out", text, "warning"))
        ), None
    return source, no_confirmation(earlier, share) if share else None
