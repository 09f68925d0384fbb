"""Groups, covariates and outcomes: their values, their gaps, and which of their labels may be shown."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from psyloom.doors import option
from psyloom.errors import DataError, SettingError
from psyloom.notes import Note
from psyloom.privacy import FEWEST_PEOPLE, Privacy, label_notes, stand_ins
from psyloom.prose import counted, listed, shortened
from psyloom.readers.cells import is_blank, to_numbers
from psyloom.readers.degrees import Ranking, rank_labels
from psyloom.readers.tables.labels import in_order
from psyloom.readers.tables.records import Records

PULLED_IN = "outcome_pulled_in"

_TAIL, _REACH, _MOST_CODES = 0.025, 3, 8  # the bulk is the middle 95%, and far is three times its width
_MOST_LEVELS = 48


def hidden_labels(labels: pd.Series, typists: pd.Series, privacy: Privacy, noun: str) -> dict[str, str]:
    """For each label that may not be shown, a stand-in such as "hidden group 1"."""
    people = pd.Series(typists.to_numpy()).groupby(labels.to_numpy()).nunique().clip(upper=FEWEST_PEOPLE)
    return stand_ins(people.to_dict(), str(labels.name), privacy, noun)


def shown_labels(
    labels: pd.Series, typists: pd.Series, privacy: Privacy, noun: str = "group"
) -> tuple[pd.Series, list[Note]]:
    """A column with its stand-ins, and the note on them."""
    hidden = hidden_labels(labels, typists, privacy, noun)
    shown = labels.map(lambda label: hidden.get(label, label)) if hidden else labels
    return shown, label_notes(hidden, str(labels.name))


def read_covariate(
    records: Records, place: int, who: pd.DataFrame, missing: Sequence[object], privacy: Privacy
) -> tuple[pd.Series, list[Note]]:
    """Numbers, or labels if most cells are not numbers."""
    values = labels = records.labels(place, "covariates", missing)
    notes: list[Note] = []
    if to_numbers(labels.dropna()).notna().mean() > 0.5:
        values = _numbers(records, place, labels, "covariates")
    elif 0 < labels.nunique() <= _MOST_LEVELS:
        values, notes = shown_labels(labels, who["typist"], replace(privacy, quotes=True), "label")
    else:
        raise SettingError(
            f"The covariate {labels.name} has {counted(labels.nunique(), 'different label')}. A covariate "
            f"needs numbers, or up to {_MOST_LEVELS} labels."
        )
    notes += about_gaps(records.written(place), values, who, privacy)
    values = for_every_row(values, who["person"])
    if count := who.loc[values.isna(), "person"].nunique():
        text = (
            f"{labels.name} is missing for {count:,} of "
            f"{counted(who['person'].nunique(), 'person', 'people')}. The tests that adjust for it leave "
            "those rows out."
        )
        notes.append(Note("missing_covariate", text, "warning"))
    return values, notes + _about_outliers(values)


def read_outcome(
    records: Records, place: int, who: pd.DataFrame, missing: Sequence[object], privacy: Privacy
) -> tuple[pd.Series, list[Note]]:
    """Numbers, or the ranks of worded answers. Two values give a categorical, with the high one last."""
    labels, cells = records.labels(place, "outcome", missing), records.written(place)
    name, distinct = shortened(str(labels.name), 40), labels.dropna().unique().tolist()
    if len(distinct) < 2:
        raise DataError(
            f"The outcome {name} {'has only one value' if distinct else 'is empty'} in the rows in use, so "
            f"nothing can be related to it. Leave it out of {option('outcome')}."
        )
    ranking = rank_labels(tuple(distinct)) if len(distinct) <= _MOST_LEVELS else Ranking({}, set())
    has_codes = to_numbers(cells[labels.notna()]).notna().mean() > 0.5
    is_worded = to_numbers(pd.Series(distinct, dtype="str")).isna().any()
    notes: list[Note] = []
    if len(distinct) == 2:
        if is_worded and ranking.orders(distinct):  # yes is the high one, whatever its code
            order = sorted(distinct, key=ranking.levels.__getitem__)
        elif has_codes:
            order = to_numbers(cells).groupby(labels).first().sort_values().index.tolist()
        else:
            order = in_order(distinct)
        hidden = hidden_labels(labels, who["typist"], privacy, "label")
        values = labels.astype(pd.CategoricalDtype(order)).cat.rename_categories(hidden)
        notes += label_notes(hidden, name)
    elif has_codes or ranking.orders(distinct):
        if has_codes:
            values = _numbers(records, place, labels, "outcome")
        else:
            ranks = pd.Series(ranking.levels).rank()
            values = labels.map(ranks).astype(float)
        notes += _about_coding(values, labels, ranking.orders(distinct), privacy) if is_worded else []
    else:
        raise SettingError(
            f"The outcome {name} has {counted(len(distinct), 'different label')}, in no order that psyloom "
            f"knows. An outcome needs numbers or two labels. Recode it, or compare its groups with "
            f"{option('group')}."
        )
    notes += about_gaps(cells, values, who, privacy)
    values = for_every_row(values, who["person"])
    if count := who["person"].nunique() - who.loc[values.notna(), "person"].nunique():
        text = f"{name} is missing for {counted(count, 'person', 'people')}, whom its tests leave out."
        notes.append(Note("missing_outcome", text, "warning"))
    values, about_far = _pulled_in(values)
    return values, notes + about_far


def _numbers(records: Records, place: int, labels: pd.Series, keyword: str) -> pd.Series:
    """Of the cells that have one of `labels`. The others are gaps."""
    cells = records.table.frame.iloc[:, [place]].where(labels.notna().to_numpy()[:, None])
    table = replace(records.table, frame=cells, declared=(records.table.declared[place],))
    return replace(records, table=table).numbers(0, keyword)


def _about_coding(values: pd.Series, labels: pd.Series, is_ordered: bool, privacy: Privacy) -> list[Note]:
    """Which end is the high one. Codes may also stand for labels that have no order at all."""
    low, high = (
        f"{values[at]:g} ({shortened(privacy.mask(labels[at]).text, 30)})"
        for at in (values.idxmin(), values.idxmax())
    )
    text = f"The outcome {shortened(str(labels.name), 40)} is analysed as numbers, from {low} to {high}."
    if is_ordered:
        return [Note("outcome_coded", text)]
    text += f" If its labels have no order, compare them with {option('group')} instead."
    return [Note("outcome_coded", text, "warning")]


def _is_far(values: pd.Series) -> pd.Series:
    """Values far beyond the bulk, if they hold most of the variance. One age of 960 decides a regression."""
    if not pd.api.types.is_numeric_dtype(values) or values.nunique() < 10:
        return pd.Series(False, values.index)
    known = np.sort(values.dropna().to_numpy(float))
    tail = math.ceil(_TAIL * len(known))
    low, high = known[tail], known[-1 - tail]
    is_far = (values < low - _REACH * (high - low)) | (values > high + _REACH * (high - low))
    return is_far & bool(high > low and values[~is_far].var() < values.var() / 2)


def _far_ones(values: pd.Series) -> tuple[str, str]:
    """The start of a sentence on them, and the option that makes them missing."""
    far = [int(one) if one.is_integer() else one for one in sorted(set(map(float, values)), key=abs)]
    text = f"In {values.name}, {listed(far, most=4)} lay far from all other values"
    return text, option("missing", far[-_MOST_CODES:])


def _about_outliers(covariate: pd.Series) -> list[Note]:
    if not (is_far := _is_far(covariate)).any():
        return []
    text, remedy = _far_ones(covariate[is_far])
    text += f", which weighs heavily in the adjusted tests. For a slip, add {remedy}."
    return [Note("covariate_outlier", text, "warning")]


def _pulled_in(outcome: pd.Series) -> tuple[pd.Series, list[Note]]:
    if not (is_far := _is_far(outcome)).any():
        return outcome, []
    (text, remedy), others = _far_ones(outcome[is_far]), outcome[~is_far]
    text += (
        ", and would have decided every result. Such values were moved to the nearest of the others, which "
        f"ran from {others.min():g} to {others.max():g}."
    )
    notes = [
        Note(PULLED_IN, text, "warning"),
        Note("outcome_outlier", f"If the far values of {outcome.name} are slips, add {remedy}."),
    ]
    return outcome.clip(others.min(), others.max()), notes


def for_every_row(values: pd.Series, people: pd.Series) -> pd.Series:
    """What was asked only once, as at baseline, holds for all of a person's rows."""
    if not values.isna().any() or people.is_unique:
        return values
    by_person = values.groupby(people)
    return values.fillna(by_person.transform("first").where(by_person.transform("nunique") == 1))


def about_gaps(cells: pd.Series, values: pd.Series, who: pd.DataFrame, privacy: Privacy) -> list[Note]:
    is_again = pd.DataFrame({"row": who["row"], "cell": cells}).duplicated()  # in each stacked wave
    lost = cells[values.isna() & ~is_again].value_counts()
    lost = lost[[not is_blank(value) for value in lost.index]]
    if lost.empty:
        return []
    shown = listed((shortened(privacy.mask(value).text, 30) for value in lost.index), most=5)
    text = f"{counted(int(lost.sum()), 'cell')} in {shortened(str(cells.name), 40)} became missing: {shown}."
    return [Note("cells_made_missing", text, "warning")]
