"""Split the people at random, and see whether both halves give the same factors."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from psyloom.arrays import Flags
from psyloom.doors import option
from psyloom.errors import DataError, FitError
from psyloom.notes import Note
from psyloom.prose import coefficient, listed, spanned
from psyloom.psychometrics import efa
from psyloom.psychometrics.sample.screening import fewest_people
from psyloom.questionnaire.options import Options
from psyloom.questionnaire.presentation import FACTORS, SAMPLE, Rank
from psyloom.readers import Survey
from psyloom.readers.study.study import leading_columns
from psyloom.report.columns import share
from psyloom.report.component import Chapter, Component, Tables
from psyloom.report.document import Column, Section, view
from psyloom.report.references import Citations

EXPLORED, HELD_OUT = "explored", "held out"

_FEWEST_IN_A_HALF = 100
_FAIR, _EQUAL = 0.85, 0.95  # Lorenzo-Seva and ten Berge (2006)


def hold_out(survey: Survey, options: Options) -> Flags:
    """Which rows are kept for confirming."""
    if not options.holdout:
        return np.zeros(len(survey.every_row), dtype=bool)
    people, fewest = len(survey.responses), max(_FEWEST_IN_A_HALF, fewest_people(len(survey.items)))
    if people < 2 * fewest:
        raise DataError(
            f"{option('holdout', True)} needs {fewest} people in each half, and there are {people:,} "
            "in all. Leave it out, and confirm the factors on new people."
        )
    return random_half(survey, options.seed)


def random_half(survey: Survey, seed: int) -> Flags:
    """The rows of half of the people. All of a person's rows go together."""
    people = survey.study.table["person"]
    fitted = people[survey.is_fitted].to_numpy()
    return people.isin(np.random.default_rng(seed).permutation(fitted)[: len(fitted) // 2]).to_numpy()


def holdout_component(
    survey: Survey, is_held: Flags, membership: pd.Series, labels: dict[int, str], options: Options
) -> Component:
    halves = [survey.responses[marks[survey.is_fitted]] for marks in (~is_held, is_held)]
    tables = {
        "halves": leading_columns(survey.study.table).assign(half=np.where(is_held, HELD_OUT, EXPLORED))
    }
    notes = []
    if membership.isna().all():
        notes.append(
            Note(
                "nothing_to_confirm",
                "The explored half gave no factors, so there were none to confirm in the other.",
                "warning",
            )
        )
    try:
        if membership.notna().any():
            tables["congruence"] = _congruence(halves, membership.dropna(), options)
    except (DataError, FitError) as problem:
        notes.append(Note("no_congruence", f"The halves' loadings could not be compared. {problem}"))
    summary = {"n_explored": len(halves[0]), "n_held_out": len(halves[1])}
    return Component(tables, partial(_describe, len(halves[0]), len(halves[1]), labels), notes, summary)


def _congruence(halves: list[pd.DataFrame], membership: pd.Series, options: Options) -> pd.DataFrame:
    """Tucker's, of each factor's loadings. Each half is rotated alone, so nothing draws them together."""
    members = pd.get_dummies(membership).astype(float)
    settings: dict[str, Any] = options.pick("extraction", "rotation", "seed") | {
        "correlation": options.efa_correlation
    }
    first, second = (
        efa(half[membership.index], n_factors=members.shape[1], **settings).pattern.to_numpy()
        for half in halves
    )
    first = first[:, linear_sum_assignment(members.to_numpy().T @ first**2, maximize=True)[1]]
    cosines = np.abs((first / np.linalg.norm(first, axis=0)).T @ (second / np.linalg.norm(second, axis=0)))
    return pd.DataFrame(
        {"factor": members.columns, "congruence": cosines[linear_sum_assignment(cosines, maximize=True)]}
    )


def _describe(
    explored: int, held: int, labels: dict[int, str], tables: Tables, cite: Citations
) -> list[Chapter]:
    methods = (
        f"The respondents were split at random. The structure was explored in one half (n = {explored:,}), "
        f"and tested in the other (n = {held:,}). The statistics of the items and of the scores were "
        "computed on both together."
    )
    chapters = [Chapter(methods=[methods], place=SAMPLE + 0.7)]
    if (table := tables.get("congruence")) is None:
        return chapters
    shown = table.assign(label=table["factor"].map(labels))
    low = shown.loc[shown["congruence"].round(2) < _FAIR, "label"]
    text = (
        "Exploratory loadings in the two halves had a congruence of "
        f"{spanned(table['congruence'], opening='')}"
    )
    if len(low):
        finding = Note(
            "factors_not_replicated",
            f"{text}. It was below {coefficient(_FAIR)} for {listed(low)}, whose loadings did not replicate.",
            "warning",
        )
    else:
        alike = "the same" if table["congruence"].min().round(2) >= _EQUAL else "at least fairly similar"
        finding = Note(
            "factors_replicated",
            f"{text}, so the {'factors were' if len(table) > 1 else 'factor was'} {alike} in both.",
        )
    note = (
        f"Tucker's coefficient is fair from {coefficient(_FAIR)}, and from {coefficient(_EQUAL)} two "
        "factors count as equal."
    )
    columns = [Column("label", "Factor"), share("congruence", "Congruence")]
    section = Section(
        "The two halves",
        tables=[
            view(
                "Congruence of the factors in the two halves",
                "congruence",
                shown,
                columns,
                note=note,
                for_manuscript=True,
            )
        ],
    )
    methods = (
        "Each half was also factored alone, and the loadings were compared by Tucker's congruence "
        f"({cite('lorenzoseva2006')})."
    )
    return [*chapters, Chapter([finding], [section], [methods], FACTORS + 1.9, Rank.CONFIRMATION + 0.5)]
