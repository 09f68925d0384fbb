"""Who answered: the study behind a survey, and the row that stands for each person."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from psyloom.doors import option
from psyloom.errors import DataError, SettingError
from psyloom.notes import Note
from psyloom.privacy import Privacy
from psyloom.prose import counted, listed, shortened
from psyloom.readers.degrees import rank_labels
from psyloom.readers.study.design import Content, Design
from psyloom.readers.study.names import Hint, hint_of
from psyloom.readers.study.reading import EVIDENCE_ROWS, read_study
from psyloom.readers.study.study import Study
from psyloom.readers.survey.answers import Answers
from psyloom.readers.survey.choosing import choose_items
from psyloom.readers.survey.contents import Contents
from psyloom.readers.tables.records import Records

_MOST_ITEMS_COMPARED = 60


def study_of(contents: Contents, wanted: str | list[str] | None, design: Design, privacy: Privacy) -> Study:
    """The items show whose rows are alike. While it is open which they are, every block serves."""
    items = in_blocks = [column for block in contents.blocks for column in block.columns]
    with suppress(DataError):
        items = choose_items(contents, wanted).columns
    # The day of a week's diary looks like one more rating from 1 to 7.
    stated = items if wanted is not None or contents.item_file else []
    places = {column.position - 1 for column in stated}
    places |= {one.position - 1 for one in (*items, *in_blocks) if hint_of(one.name) != Hint.TIME}
    compared = [one for one in items if one.position - 1 in places][:_MOST_ITEMS_COMPARED]
    ratings = np.empty((min(len(contents.table.frame), EVIDENCE_ROWS), len(compared)))
    for at, column in enumerate(compared):
        ratings[:, at] = _roughly(column)[column.cells[:EVIDENCE_ROWS]]
    table = replace(contents.table, declared=tuple(column.declared for column in contents.columns))
    return read_study([Records(table, ())], design, Content(places, ratings), privacy)


def _roughly(column: Answers) -> np.ndarray:
    """A number for each of its values, and then NaN for none. Worded answers have no codes yet."""
    numbers = np.append(column.numbers, np.nan)
    if column.is_mostly_labels():
        levels = rank_labels(tuple(column.labels.values())).levels
        numbers[list(column.labels)] = [levels.get(label, np.nan) for label in column.labels.values()]
    return numbers


def one_row_each(study: Study, is_thin: np.ndarray, occasion: str | None) -> tuple[np.ndarray, list[Note]]:
    """Which rows the structure is fitted on: each person's first, or their first on `occasion`.

    A row that `is_thin`, with few answers, gives way to a later one.
    """
    who = study.table.assign(is_thin=is_thin)
    which = "each person's first"
    if occasion is not None:
        names = list(who["occasion"].cat.categories) if "occasion" in who else []
        named = [name for name in names if name.casefold() == str(occasion).strip().casefold()]
        if not named:
            present = f"The occasions are {listed(shortened(name, 30) for name in names)}."
            raise SettingError(
                f"{option('structure_occasion')} asks for {occasion!r}. "
                + (
                    present
                    if names
                    else f"No occasions were found. Name their column with {option('occasion')}."
                )
            )
        who, which = who[who["occasion"] == named[0]], f"the one of {study.columns['occasion']} {named[0]}"
    elif study.n_people == len(who):
        return np.ones(len(who), dtype=bool), []
    firsts = who.sort_values(list(who.filter(["is_thin", "occasion"])), kind="stable").drop_duplicates(
        "person"
    )
    text = (
        "The structure and the reliability come from one row for each of "
        f"{counted(len(firsts), 'person', 'people')}: {which}. Scores are computed for the other rows too."
    )
    if occasion is None and "occasion" in who:
        text += f" {option('structure_occasion')} chooses another occasion."
    return study.table.index.isin(firsts.index), [Note("one_row_each", text)]
