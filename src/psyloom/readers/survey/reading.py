"""From a survey file as it comes to clean responses and the wording of their items."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from psyloom.doors import option, renamed
from psyloom.errors import DataError
from psyloom.notes import Note
from psyloom.privacy import DEFAULT_PRIVACY, HIDDEN, Privacy, Words
from psyloom.prose import counted, listed, shortened
from psyloom.readers.cells import to_numbers
from psyloom.readers.headers import is_sentence
from psyloom.readers.items.files import ItemSource
from psyloom.readers.study.design import Design
from psyloom.readers.survey.answers import (
    DECLARED_MISSING,
    NAMED_MISSING,
    OUTSIDE_SCALE,
    Answers,
    spelt_reason,
)
from psyloom.readers.survey.choosing import choose_items
from psyloom.readers.survey.contents import Contents, wording_of
from psyloom.readers.survey.direction import is_descending, worded_steps
from psyloom.readers.survey.given import Given
from psyloom.readers.survey.recoding import changed_cells, recode
from psyloom.readers.survey.respondents import one_row_each, study_of
from psyloom.readers.survey.survey import Survey, stamped
from psyloom.readers.tables.files import FilePath

NO_ANSWERS = "answered no item"

_LONGEST_NAME = 24


def read_survey(
    responses: FilePath | pd.DataFrame,
    items: ItemSource | None = None,
    *,
    columns: str | Sequence[str] | None = None,
    sheet: str | None = None,
    missing: Sequence[str | float] = (),
    scale: tuple[float, float] | None = None,
    order: Sequence[str] = (),
    id_column: str | None = None,
    no_id: bool = False,
    occasion: str | None = None,
    structure_occasion: str | None = None,
    group: str | None = None,
    groups: Sequence[str] = (),
    group_name: str | None = None,
    covariates: Sequence[str] = (),
    outcome: Sequence[str] = (),
    where: Sequence[str] = (),
    people: FilePath | pd.DataFrame | None = None,
    keep_words: Words = (),
    hide_words: Words = (),
    quotes: bool = False,
) -> Survey:
    """Find the items in a file or data frame, and turn their answers into codes.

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
    id_column, occasion
        The columns that mark people and their occasions. By default they are recognised.
    no_id
        Whether every row is another person, whatever the columns suggest.
    structure_occasion
        The occasion whose rows stand for the people in `responses`. By default, each person's first.
    group, covariates
        The column that puts people into groups, and those that comparisons adjust for.
    groups, group_name
        The groups to compare, each as VALUE or VALUE=LABEL, and a short name for their column.
    outcome
        The columns to relate the scores to. They are never items.
    where
        Conditions such as "site=north", which choose the rows.
    people
        A second table, joined by the ID, in which the group and other columns may be.
    keep_words, hide_words
        Words that are always shown, and never shown, in the labels of groups and in stray answers.
    quotes
        Whether a label that only one or two people gave may be shown.

    Examples
    --------
    >>> from psyloom.questionnaire import simulate
    >>> from psyloom.readers import read_survey
    >>> responses, items = simulate(100)
    >>> read_survey(responses, items).responses.shape
    (100, 24)
    """
    design = Design(
        id_column,
        no_id,
        None,
        occasion,
        group,
        covariates,
        where,
        people,
        missing,
        outcome,
        groups,
        group_name,
    )
    given = Given(responses, items, columns, sheet, scale, order, design, structure_occasion)
    with renamed(id="id_column"):
        return build_survey(given, Privacy.of(keep_words, hide_words, quotes))


def build_survey(given: Given, privacy: Privacy = DEFAULT_PRIVACY) -> Survey:
    contents = given.contents
    study = study_of(contents, given.wanted, given.design, privacy)
    if not study.chosen.all():  # the rows that are left out have no say on the items and their codes
        contents = given.looked_over(study.chosen)
    index = contents.table.frame.index
    index = index if given.index is None else given.index[index - 1]
    reserved = {contents.columns[place]: part for place, part in study.reserved.items()}
    choice = choose_items(contents, given.wanted)
    chosen = [column for column in choice.columns if column not in reserved]
    texts = wording_of(chosen)
    names = _with_short_names(_item_names(chosen, texts), contents)
    ends, recoding_notes = recode(names, given.scale, index)
    recoded = pd.DataFrame(changed_cells(names), columns=["item", "value", "becomes", "cells", "reason"])
    stray = recoded.loc[recoded["becomes"] == "missing", "value"].unique()
    recoded["value"] = recoded["value"].replace({value: _shown(value, privacy) for value in stray})
    notes = [*contents.table.notes, *study.notes, *choice.notes, *recoding_notes, *_missing_notes(recoded)]

    values = np.empty((len(index), len(chosen)), order="F")
    for place, column in enumerate(chosen):
        values[:, place] = column.by_row()
    answered = (~np.isnan(values)).sum(axis=1)
    every_row = pd.DataFrame(values, index, list(names.values()), copy=False)
    if dropped := int((answered == 0).sum()):
        rows = counted(dropped, "respondent" if study.n_people == len(index) else "row")
        notes.append(
            Note(
                "empty_respondents",
                f"{rows} answered no item and {'was' if dropped == 1 else 'were'} left out.",
            )
        )
        every_row, study = every_row[answered > 0], study.without(answered == 0, NO_ANSWERS)
    is_first, about_rows = one_row_each(
        study, 2 * answered[answered > 0] < len(chosen), given.structure_occasion
    )
    responses = every_row if is_first.all() else every_row[is_first]
    who = study.table[is_first].set_axis(responses.index)
    notes += [*about_rows, *_repeated_wording_note(names, texts)]

    masked = {**study.masked, "missing": [_shown(code, privacy) for code in given.missing]}
    survey = Survey(
        responses=responses,
        every_row=every_row,
        is_fitted=is_first,
        study=study,
        items=_item_table(contents, names, texts, ends),
        excluded=exclusions_table(choice.left_out | reserved),
        recoded=recoded,
        ids=who["id"],
        groups=who["group"].astype("str").rename(shortened(study.columns["group"], 60))
        if "group" in who
        else None,
        source=contents.table.source,
        settings=given.settings | masked | privacy.settings,
        notes=tuple(notes),
        inputs=given.inputs,
        answers={name: _labelled_codes(column) for column, name in names.items()},
        arguments=given.arguments
        | {"keep_words": privacy.keep, "hide_words": privacy.hide, "quotes": privacy.quotes},
    )
    if len(files := stamped(given.files)) == len(given.files):  # a pipe cannot be read again
        survey._files.update(files)
    return survey


def _repeated_wording_note(names: Mapping[Answers, str], texts: list[str]) -> list[Note]:
    repeated = [
        name for name, text in zip(names.values(), texts, strict=True) if text and texts.count(text) > 1
    ]
    text = (
        f"{listed(repeated)} have the same wording as another item. If their labels were cut short, as Stata "
        f"does at 80 characters, give the whole wording with {option('items')}."
    )
    return [Note("repeated_wording", text, "warning")] if repeated else []


def _item_table(
    contents: Contents,
    names: Mapping[Answers, str],
    texts: list[str],
    ends: Mapping[Answers, tuple[float, float]],
) -> pd.DataFrame:
    entries = [contents.entries.get(column) for column in names]
    return pd.DataFrame(
        {
            "column": [column.name for column in names],
            "text": pd.array([text or None for text in texts], dtype="str"),
            "subscale": pd.array([entry and entry.subscale for entry in entries], dtype="str"),
            "domain": pd.array([entry and entry.domain for entry in entries], dtype="str"),
            "reverse": pd.array([entry and entry.reverse for entry in entries], dtype="boolean"),
            "lowest": [ends[column][0] for column in names],
            "highest": [ends[column][1] for column in names],
            "lowest_label": _end_labels(names, ends, 0),
            "highest_label": _end_labels(names, ends, 1),
            "descending": pd.array([is_descending(column.meanings) for column in names], dtype="boolean"),
        },
        index=pd.Index(list(names.values()), name="item"),
    )


def _end_labels(
    names: Mapping[Answers, str], ends: Mapping[Answers, tuple[float, float]], end: int
) -> pd.api.extensions.ExtensionArray:
    return pd.array([worded_steps(column.meanings).get(ends[column][end]) for column in names], dtype="str")


def exclusions_table(reasons: Mapping[Answers, str]) -> pd.DataFrame:
    rows = [(shortened(column.name, 80), column.position, why) for column, why in reasons.items()]
    return pd.DataFrame(sorted(rows, key=lambda row: row[1]), columns=["column", "position", "reason"])


def _item_names(columns: list[Answers], texts: list[str]) -> dict[Answers, str]:
    """A header that is a whole question, or that is not unique, gives way to the column's position."""
    uses = Counter(column.name for column in columns)
    wordings = Counter(zip((column.name for column in columns), texts, strict=True))
    for (name, _), count in wordings.items():
        if count > 1:
            positions = listed(
                (f"col{column.position}" for column in columns if column.name == name), last="or"
            )
            raise DataError(
                f"The item {shortened(name, 60)} is duplicated: {count} columns have that name. Remove or "
                f"rename the copy, or choose one with {option('columns')}, where they are {positions}."
            )
    too_long = any(is_sentence(column.name) and len(column.name) > _LONGEST_NAME for column in columns)
    too_long |= any(column.name == f"col{column.position}" for column in columns)
    return {
        column: f"col{column.position}"
        if uses[column.name] > 1 or (too_long and (" " in column.name or is_sentence(column.name)))
        else column.name
        for column in columns
    }


def _labelled_codes(column: Answers) -> dict[float, str]:
    """A worded answer is its own label."""
    worded = to_numbers(column.values).isna().to_numpy()
    labels = dict(zip(column.numbers[worded], column.values[worded], strict=True)) | column.meanings
    return {code: str(labels.get(code, "")) for code in column.tally()}


def _with_short_names(names: Mapping[Answers, str], contents: Contents) -> dict[Answers, str]:
    short = {
        column: (entry.short_name if (entry := contents.entries.get(column)) else "") or name
        for column, name in names.items()
    }
    if len(set(short.values())) < len(short):
        twice = Counter(short.values()).most_common(1)[0][0]
        raise DataError(
            f"The items {listed(names[column] for column in short if short[column] == twice)} would all be "
            f"called {twice}. Give each its own short name."
        )
    return short


def _shown(value: str, privacy: Privacy) -> str:
    """Someone may type a name or a phone number where a rating belongs."""
    is_long_number = re.fullmatch(r"(?!9+$)\d{5,}|[\d.]+e\+\d+", value)
    return HIDDEN if is_long_number or privacy.mask(value).text != value else value


def _missing_notes(recoded: pd.DataFrame) -> list[Note]:
    notes = []
    for reason, rows in recoded[recoded["becomes"] == "missing"].groupby("reason", sort=False):
        cells = int(rows["cells"].sum())
        text = (
            f"{counted(cells, 'cell')} in {listed(rows['item'].unique(), most=3)} became missing: "
            f"{listed((shortened(value, 40) for value in rows['value'].unique()), most=5)} "
            f"({spelt_reason(reason)})."
        )
        notes.append(
            Note(
                "cells_made_missing",
                text,
                "info" if reason in (NAMED_MISSING, OUTSIDE_SCALE, DECLARED_MISSING) else "warning",
            )
        )
    return notes
