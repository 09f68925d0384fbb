"""Set aside careless and copied rows, count them, and say whether that changes the result."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from psyloom.doors import option
from psyloom.errors import DataError, FitError
from psyloom.notes import Note
from psyloom.prose import coefficient, counted, listed, percent
from psyloom.psychometrics import EGA, keyed_loadings, parallel_analysis, reliability
from psyloom.psychometrics.sample.screening import fewest_people
from psyloom.questionnaire.careless.rows import careless_rows, copied_rows, straight_lines
from psyloom.questionnaire.network.analysis import fit_network
from psyloom.questionnaire.options import Options, SurveyOptions
from psyloom.questionnaire.presentation import SAMPLE, Rank, absent
from psyloom.questionnaire.scales.scoring import Factors
from psyloom.questionnaire.structure.verdict import Structure
from psyloom.readers import Survey
from psyloom.report.component import Chapter, Component, Tables
from psyloom.report.references import Citations
from psyloom.stats import adjusted_rand

CARELESS, COPIED = "one answer throughout", "a copy of an earlier row"

NOTABLE_ALPHA = 0.02
_SAME_GROUPING = 0.9  # an adjusted Rand index


def set_aside(survey: Survey, options: SurveyOptions) -> tuple[Survey, dict[str, int], list[Note]]:
    """The rows to analyse, how many others there were by reason, and notes on those that stay."""
    is_straight = straight_lines(survey.every_row)
    is_careless, is_copy = careless_rows(survey.every_row, is_straight), np.zeros_like(is_straight)
    # One person may well give the same answers on another occasion.
    compared = survey.is_fitted & ~is_straight
    if compared.any():
        is_copy[compared] = copied_rows(survey.every_row[compared])
    counts = {
        reason: int(marks.sum())
        for reason, marks in ((CARELESS, is_careless), (COPIED, is_copy))
        if marks.any()
    }
    notes, rows = [], len(is_straight)
    if honest := int((is_straight & ~is_careless).sum()):
        text = (
            f"{counted(honest, 'row')} ({percent(honest / rows)}) gave the same answer to every item. On "
            "this scale that can be an honest answer, so they were kept."
        )
        notes.append(Note("straight_lining", text))
    if options.keep_careless and counts:
        text = f"As {option('keep_careless', True)} asks, {_rows(counts, rows)} {_were(counts)} kept."
        return survey, {}, [*notes, Note("careless_kept", text, "warning")]
    kept = survey.without(is_careless, CARELESS).without(is_copy[~is_careless], COPIED)
    if counts and len(kept.responses) < fewest_people(len(survey.items)):
        raise DataError(
            f"Without {_rows(counts, rows)}, only {len(kept.responses):,} respondents are left for "
            f"{len(survey.items)} items. If those rows are real answers, add "
            f"{option('keep_careless', True)}."
        )
    return kept, counts, notes


def careless_component(
    read: Survey,
    counts: dict[str, int],
    notes: list[Note],
    explored: pd.DataFrame,
    fit: EGA,
    structure: Structure,
    factors: Factors,
    options: Options,
) -> Component:
    """`fit` and `factors` lack the rows that `counts` counts. With them, `fit` would be of `explored`."""
    return rows_component(
        read, counts, notes, partial(_changes, read.responses, explored, fit, structure, factors, options)
    )


def rows_component(
    read: Survey, counts: dict[str, int], notes: list[Note], compare: Callable[[], tuple[list[str], str]]
) -> Component:
    """`read` has every row. `compare` gives what those set aside would change, or what to say instead."""
    summary = {"n_careless": counts.get(CARELESS, 0), "n_copied": counts.get(COPIED, 0)}
    if not counts:
        return replace(absent(*notes)[1], summary=summary)
    rows, (changes, otherwise) = _rows(counts, len(read.every_row)), compare()
    effect = f"With them, {listed(changes) or otherwise}."
    text = (
        f"{rows.capitalize()} {_were(counts)} set aside. {effect} {option('keep_careless', True)} keeps them."
    )
    note = Note("careless_rows", text, "warning")
    methods = f"Before that, {rows} {_were(counts)} removed."
    results = [f"With the rows that were removed, {listed(changes)}."] if changes else []
    return Component(
        {}, partial(_describe, [note] if changes else [], methods, results), [note, *notes], summary
    )


def _describe(
    findings: list[Note], methods: str, results: list[str], tables: Tables, cite: Citations
) -> list[Chapter]:
    return [
        Chapter(
            findings, methods=[methods], place=SAMPLE + 0.5, rank=Rank.CHANGED_BY_CARELESS, results=results
        )
    ]


def _rows(counts: dict[str, int], rows: int) -> str:
    kinds = {
        CARELESS: "that gave one answer throughout to items that point opposite ways",
        COPIED: "that repeated an earlier row far beyond chance",
    }
    return listed(
        f"{counted(count, 'row')} ({percent(count / rows)}) {kinds[reason]}"
        for reason, count in counts.items()
    )


def _were(counts: dict[str, int]) -> str:
    return "was" if sum(counts.values()) == 1 else "were"


def _changes(
    responses: pd.DataFrame,
    explored: pd.DataFrame,
    fit: EGA,
    structure: Structure,
    factors: Factors,
    options: Options,
) -> tuple[list[str], str]:
    """What `responses`, which has every row, would give otherwise."""
    changes, turned, alphas = [], 0, [(0.0, "")]
    if factors.membership.equals(fit.factors) and fit.n_factors:
        changes += _change_in_ega(explored, fit, options)
    else:
        own, other = structure.parallel, parallel_analysis(explored, **options.pick("seed", "jobs"))
        if other.plausible[0] > own.plausible[1] or other.plausible[1] < own.plausible[0]:
            changes.append(
                f"parallel analysis would give {counted(other.n_factors, 'dimension')} instead of "
                f"{own.n_factors}"
            )
    for factor, items in factors.items.groupby("factor"):
        if len(items) > 1:
            keys, answers = items["reversed"].astype(bool), responses[items.index]
            matrices = answers.corr(), fit.correlations.loc[keys.index, keys.index]
            turned += int(np.not_equal(*(keyed_loadings(matrix, keys) < 0 for matrix in matrices)).sum())
            alpha, before = (
                reliability(answers, reverse=keys.index[keys]).alpha,
                factors.scales.at[factor, "alpha"],
            )
            text = f"the alpha of F{factor} would be {coefficient(alpha)} instead of {coefficient(before)}"
            alphas.append((abs(alpha - before), text))
    if turned:
        changes.append(f"{counted(turned, 'item')} would seem to be keyed the other way")
    changes += [text for size, text in [max(alphas)] if size >= NOTABLE_ALPHA]
    return changes, "the number of dimensions, the keys and alpha are much the same"


def _change_in_ega(responses: pd.DataFrame, fit: EGA, options: Options) -> list[str]:
    try:
        other = fit_network(responses, options)
    except (DataError, FitError):
        return ["no network could be fitted"]
    if other.n_factors != fit.n_factors:
        return [f"EGA would give {counted(other.n_factors, 'factor')} instead of {fit.n_factors}"]
    is_same = adjusted_rand(other.factors, fit.factors) >= _SAME_GROUPING
    return [] if is_same else ["EGA would group the items otherwise"]
