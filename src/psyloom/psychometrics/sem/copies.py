"""The answers of each group or occasion, with categories that all of them share."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import Any

import numpy as np
import pandas as pd

from psyloom.arrays import Floats
from psyloom.doors import option
from psyloom.errors import DataError
from psyloom.notes import Note
from psyloom.prose import counted, listed
from psyloom.psychometrics.choices import Estimator
from psyloom.psychometrics.sample.screening import FEWEST_ANSWERS
from psyloom.psychometrics.sem.constraints import on_occasion
from psyloom.psychometrics.sem.samples import Samples, choose_estimator, from_answers, usable


@dataclass(frozen=True, eq=False)
class Copies:
    samples: Samples
    sizes: dict[str, int]  # the people, by group or occasion
    categories: dict[str, Floats]  # by ordinal item
    spreads: dict[str, Floats]  # by item, each copy's number of answers and their variance
    notes: list[Note]
    parts: dict[str, pd.DataFrame]

    def apart(self) -> Iterator[Samples]:
        samples = self.samples
        if len(samples.groups) > 1:
            return (replace(samples, groups=(group,), labels=("",)) for group in samples.groups)
        return (
            from_answers({"": part}, self.categories, samples.estimator, is_listwise=samples.is_listwise)
            for part in self.parts.values()
        )


def copies_of(
    answers: pd.DataFrame, by: Any, people: Any, estimator: Estimator | None, listwise: bool
) -> Copies:
    """With `people`, the copies are occasions, and stand side by side in one sample."""
    groups = parts = _parts(answers, by, people, listwise)
    estimator, ordinal = choose_estimator(pd.concat(parts.values()), estimator)
    categories, notes = _shared_categories(parts, ordinal)
    ordinal_columns = categories
    if people is not None:
        waves = [part.rename(columns=partial(on_occasion, copy=at)) for at, part in enumerate(parts.values())]
        groups = {"": pd.concat(waves, axis=1)}
        ordinal_columns = {
            on_occasion(name, at): known for at in range(len(parts)) for name, known in categories.items()
        }
    spreads = np.array([[part.count(), part.var()] for part in parts.values()]).transpose(2, 1, 0)
    return Copies(
        from_answers(groups, ordinal_columns, estimator, is_listwise=listwise),
        {label: len(part) for label, part in parts.items()},
        categories,
        dict(zip(answers.columns, spreads, strict=True)),
        notes,
        parts,
    )


def _parts(answers: pd.DataFrame, by: Any, people: Any, listwise: bool) -> dict[str, pd.DataFrame]:
    labels, who = (
        _by_row(answers, name, given)
        for name, given in (("by", by), ("people", range(len(answers)) if people is None else people))
    )
    parts = {
        str(label): usable(part.set_axis(who[part.index]), listwise)
        for label, part in answers.reset_index(drop=True)[who.notna()].groupby(labels, observed=True)
    }
    if len(parts) < 2:
        raise DataError(
            f"{option('by')} gives {counted(len(parts), 'group or occasion', 'groups or occasions')}, and "
            "invariance needs two."
        )
    for label, part in parts.items():
        if part.index.has_duplicates:
            raise DataError(f"Some people have several rows on the occasion {label}. Keep one row of each.")
    if listwise and people is not None:
        always = reduce(pd.Index.intersection, (part.index for part in parts.values()))
        parts = {label: part.loc[always] for label, part in parts.items()}
    for label, part in parts.items():
        if len(part) < FEWEST_ANSWERS:
            raise DataError(
                f"{label} has {counted(len(part), 'person', 'people')} with "
                f"{'every answer' if listwise else 'answers'}, and each group or occasion needs "
                f"{FEWEST_ANSWERS}. Leave it out, or merge it with another."
            )
    return parts


def _by_row(answers: pd.DataFrame, name: str, given: Any) -> pd.Series:
    if isinstance(given, str) or len(given) != len(answers):
        raise DataError(f"{option(name)} needs a value for each of the {len(answers):,} rows.")
    if isinstance(given, pd.Series) and answers.index.is_unique and answers.index.isin(given.index).all():
        given = given.loc[answers.index]
    return pd.Series(given).reset_index(drop=True)


def _shared_categories(
    parts: Mapping[str, pd.DataFrame], ordinal: list[str]
) -> tuple[dict[str, Floats], list[Note]]:
    """A threshold beside an answer that a group never gave has no estimate there."""
    categories, merged = {}, []
    for item in ordinal:
        chosen = {label: set(part[item].dropna().unique()) for label, part in parts.items()}
        shared = sorted(set.intersection(*chosen.values()))
        if len(shared) < 2:
            label = min(chosen, key=lambda label: len(chosen[label]))
            raise DataError(
                f"The answers to {item} in {label} hardly vary or overlap with the others, so its thresholds "
                "cannot be compared. Leave the item out of the model."
            )
        categories[item] = np.array(shared, dtype=float)
        for answer in sorted(set.union(*chosen.values()).difference(shared)):
            lacking = listed((label for label, own in chosen.items() if answer not in own), last="or")
            joined = shared[min(int(np.searchsorted(shared, answer)), len(shared) - 1)]
            merged.append(f"{answer:g} with {joined:g} for {item} (nobody in {lacking} scored {answer:g})")
    text = f"To compare thresholds, answers were merged throughout: {listed(merged, most=12)}."
    return categories, [Note("categories_merged", text, "warning")] if merged else []
