"""The confirmatory models of an exploratory report: of the declared subscales, or on the held-out half."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import pandas as pd

from psyloom.arrays import Flags
from psyloom.errors import DataError, FitError, PsyloomError
from psyloom.notes import Note
from psyloom.psychometrics import CFA, cfa
from psyloom.psychometrics.sem.syntax import observed_in
from psyloom.questionnaire.confirmatory import models
from psyloom.questionnaire.confirmatory.analysis import model_component, model_reliability
from psyloom.questionnaire.confirmatory.comparison import Comparison, compare_models
from psyloom.questionnaire.confirmatory.findings import Subject
from psyloom.questionnaire.confirmatory.models import Specification, of_scales
from psyloom.questionnaire.confirmatory.scoring import Scorer, from_subscales
from psyloom.questionnaire.descriptives.report import Further
from psyloom.questionnaire.presentation import FACTORS, Rank, absent
from psyloom.questionnaire.scales.records import Scale
from psyloom.questionnaire.scales.scoring import Scoring
from psyloom.report.component import Chapter, Component, Tables
from psyloom.report.references import Citations

_MOST_ORDINAL_UNASKED = 60  # past this, ML describes the scales in a small part of the time


@dataclass(frozen=True)
class Confirmed:
    model: CFA | None  # the one that was tested
    described: Comparison | None  # that of the factors in use
    further: Further | None


def confirm_explored(
    scoring: Scoring, scales: Sequence[Scale], is_estimated: bool, is_held: Flags
) -> tuple[Confirmed, Component]:
    """The factors in use also get a model, to describe their scales. Its fit would confirm nothing."""
    return _confirmed(scoring, scales, is_estimated, is_held)


def _confirmed(
    scoring: Scoring, scales: Sequence[Scale], is_estimated: bool, is_held: Flags
) -> tuple[Confirmed, Component]:
    survey = scoring.survey
    factors = [
        (f"F{scale.key.removeprefix('factor_')}", scale)
        for scale in scales
        if scale.key.startswith("factor_")
    ]
    in_use = of_scales(factors, scoring.pearson)
    declared = (
        from_subscales(Scorer(replace(scoring, words=None)))
        if survey.items["subscale"].notna().any()
        else None
    )
    tested, subject, model, component = (
        declared,
        Subject("the declared {} model", FACTORS + 1.5, Rank.CONFIRMATION, is_brief=True),
        None,
        absent()[1],
    )
    if is_held.any():
        subject = replace(subject, people="in the held-out half")
        if is_estimated and in_use.statements:
            tested, subject = (
                in_use,
                replace(subject, name="the {} model from the explored half", label="From the explored half"),
            )
    if tested and tested.statements:
        try:
            rows = survey.is_fitted & is_held if is_held.any() else survey.is_fitted
            model = cfa(tested.answers(survey)[rows], tested.statements)
            comparison = compare_models(
                model, tested, survey.items["domain"], scoring.options.progress, None if is_held.any() else ()
            )
            if declared and tested is not declared:
                comparison = _with_subscales(comparison, declared)
            component = model_component(comparison, subject, survey.items["text"])
        except (DataError, FitError) as problem:
            component = _not_fitted(subject, tested, problem)
    described = further = None
    with suppress(PsyloomError):  # the table of scales then goes without
        if in_use.statements:
            described = _described(scoring, in_use, None if is_held.any() else model, tested)
            further = model_reliability(described)
    return Confirmed(model, described, further), component


def _with_subscales(comparison: Comparison, declared: Specification) -> Comparison:
    """As a rival, if they hold the same items in another way."""
    own, other = (
        {frozenset(scale.items) for scale in one.scales.values()}
        for one in (comparison.specification, declared)
    )
    with suppress(DataError, FitError):
        if own != other:
            return replace(
                comparison,
                fits={**comparison.fits, models.SUBSCALES: comparison.declared.refit(declared.statements)},
            )
    return comparison


def _described(
    scoring: Scoring, in_use: Specification, earlier: CFA | None, its: Specification | None
) -> Comparison:
    """On everyone. It reuses the statistics of `earlier` if those are of the same items and keys."""
    survey, items = scoring.survey, observed_in(in_use.statements)
    if earlier and its and set(items) == set(observed_in(its.statements)):
        in_use, fit = replace(in_use, flipped=its.flipped), earlier.refit(in_use.statements)
    else:
        estimator = "ml" if len(items) > _MOST_ORDINAL_UNASKED else None
        fit = cfa(in_use.answers(survey)[survey.is_fitted], in_use.statements, estimator=estimator)  # type: ignore[arg-type]
    undeclared = pd.Series(None, survey.items.index, dtype="str")
    return compare_models(
        fit, in_use, undeclared, scoring.options.progress, (models.BIFACTOR, models.SECOND_ORDER)
    )


def _not_fitted(subject: Subject, tested: Specification, problem: PsyloomError) -> Component:
    opening = f"{subject.opening(tested.statements)} could not be fitted."
    note = Note("model_not_fitted", f"{opening} {problem}", "warning")
    if not isinstance(problem, FitError):  # a limit of size says nothing of the model
        return absent(note)[1]
    return Component(
        {}, partial(_chapters, Chapter([note], place=subject.place, rank=subject.rank, results=[opening]))
    )


def _chapters(chapter: Chapter, tables: Tables, cite: Citations) -> list[Chapter]:
    return [chapter]
