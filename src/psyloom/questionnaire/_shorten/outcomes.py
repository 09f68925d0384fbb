"""The outcomes: weighed in the choosing half, and set against both forms in the held-out half."""

from collections.abc import Mapping
from functools import partial

import numpy as np
import pandas as pd
from scipy.stats import zscore

from psyloom.doors import option
from psyloom.errors import DataError
from psyloom.notes import Note
from psyloom.prose import coefficient, interval, listed
from psyloom.psychometrics.sample.influence import margin
from psyloom.psychometrics.sample.screening import FEWEST_ANSWERS
from psyloom.questionnaire._shorten.quality import UNKNOWN, Items, Judge, with_ends
from psyloom.questionnaire.presentation import GROUPS, Rank, absent
from psyloom.readers import Survey
from psyloom.readers.study.study import unused_covariates
from psyloom.report.columns import with_intervals
from psyloom.report.component import Chapter, Component, Tables
from psyloom.report.document import Column, Section, number, view
from psyloom.report.references import Citations
from psyloom.stats.comparisons import design_of
from psyloom.stats.regression import Estimate, basis_of, beyond, is_determined, partial_correlation

_MOST_NAMED, _FEW_PEOPLE = 3, 100
_NEARLY_ALL = 0.985  # a correlation that the reliability of two measures does not allow
_MEASURES = ("r", "r_full", "difference")


def with_items(choosing: Survey) -> pd.DataFrame:
    """Each item's correlation with what the covariates leave of each outcome."""
    answers, found = choosing.responses, pd.DataFrame(index=choosing.items.index)
    for name in choosing.study.outcomes:
        is_whole, values, basis = _usable(choosing, name)
        if basis is None or is_determined(values, basis):
            problem = f"only {is_whole.sum():,} have a value" if basis is None else "it does not vary"
            adjusted = " once the covariates are allowed for" * (not choosing.study.covariates.columns.empty)
            raise DataError(
                f"The outcome {name} cannot be weighed: among the {len(answers):,} people who choose the "
                f"items, {problem}{adjusted}. It must be in the row that holds a person's answers. Leave it "
                f"out of {option('outcome')}."
            )
        with np.errstate(invalid="ignore", divide="ignore"):  # an item may not vary among these people
            found[name] = answers[is_whole].reset_index(drop=True).corrwith(pd.Series(beyond(values, basis)))
    return found.fillna(0.0)


def _usable(
    people: Survey, name: str, *scores: pd.Series
) -> tuple[np.ndarray, np.ndarray, np.ndarray | None]:
    """Who lacks nothing, their outcome, and a basis of their covariates unless they are too few."""
    cells = people.study.outcomes.loc[people.is_fitted, name]
    if isinstance(cells.dtype, pd.CategoricalDtype):
        cells = cells.cat.codes.where(cells.notna())
    values, design = cells.to_numpy(dtype=float), design_of(people.study.covariates[people.is_fitted])
    is_whole = np.asarray(np.isfinite(np.column_stack([values, design, *scores])).all(axis=1))
    is_enough = is_whole.sum() >= FEWEST_ANSWERS + design.shape[1]
    return is_whole, values[is_whole], basis_of(design[is_whole]) if is_enough else None


def outcome_component(judge: Judge, form: Items) -> Component:
    study, rows = judge.people.study, []
    if study.outcomes.columns.empty:
        return absent(
            *unused_covariates(study, f"outcomes to adjust for them, which {option('outcome')} names")
        )[1]
    for factor, items in form.items():
        scores = judge.scores(items), judge.scores(judge.subscales.full[factor].items)
        for name in study.outcomes:
            is_whole, values, basis = _usable(judge.people, name, *scores)
            estimates = _compared(values, *(one.to_numpy()[is_whole] for one in scores), basis=basis)
            row = {"outcome": name, "factor": factor, "n": len(values)}
            for measure, estimate in zip(_MEASURES, estimates, strict=True):
                row |= with_ends(measure, estimate)
            rows.append(row)
    table = pd.DataFrame(rows).assign(adjusted_for=", ".join(study.covariates))
    names = {
        name: f"{name} (“{cells.cat.categories[1]}” against “{cells.cat.categories[0]}”)"
        if isinstance(cells.dtype, pd.CategoricalDtype)
        else name
        for name, cells in study.outcomes.items()
    }
    subscales = judge.subscales
    describe = partial(_describe, names, subscales.labels, subscales.headings, list(study.covariates))
    return Component({"short_form_outcomes": table}, describe)


def _compared(values: np.ndarray, *scores: np.ndarray, basis: np.ndarray | None) -> list[Estimate]:
    """Both forms' correlations, and their difference. The same people give both, so their errors cancel."""
    if basis is None or any(is_determined(one, basis) for one in (values, *scores)):
        return [UNKNOWN] * len(_MEASURES)
    short, full = found = [partial_correlation(values, one, basis) for one in scores]
    y, *xs = (zscore(beyond(one, basis)) for one in (values, *scores))
    first, second = (x * y - r.value / 2 * (x**2 + y**2) for x, r in zip(xs, found, strict=True))
    gap, reach = short.value - full.value, margin((first - second) / (len(y) - basis.shape[1]))
    return [short, full, Estimate(gap, gap - reach, gap + reach)]


def _describe(
    names: Mapping[str, str],
    labels: Mapping[str, str],
    headings: Mapping[str, str],
    covariates: list[str],
    tables: Tables,
    cite: Citations,
) -> list[Chapter]:
    table = tables["short_form_outcomes"]
    adjusted = f", adjusted for {listed(covariates)}" * bool(covariates)
    shown = table.assign(outcome=table["outcome"].map(names), factor=table["factor"].map(headings))
    shown = shown.assign(
        **{one: with_intervals(table, one, f"{one}_low", f"{one}_high") for one in _MEASURES}
    )
    columns = [Column("outcome", "Outcome"), Column("factor", "Scale"), number("n", "n")]
    columns += map(number, _MEASURES, ("Short form", "Full form", "Difference"), [str] * 3)
    note = f"Correlations in the held-out half{adjusted}. Each 95% interval holds for its own row alone."
    views = [
        view(
            "Both forms and the outcomes",
            "short_form_outcomes",
            shown,
            columns,
            note=note,
            for_manuscript=True,
        )
    ]
    methods = (
        "In the held-out half, the scores of both forms were correlated with "
        f"{listed(names.values())}{adjusted}. The interval of their difference came from each person's "
        "influence on the two correlations."
    )
    finding = _finding(table, names, labels, adjusted)
    return [Chapter([finding], [Section("Outcomes", tables=views)], [methods], GROUPS - 2, Rank.SCORES)]


def _finding(table: pd.DataFrame, names: Mapping[str, str], labels: Mapping[str, str], adjusted: str) -> Note:
    known, doubts = table.dropna(subset="r"), []
    if lacking := [name for name in names if name not in set(known["outcome"])]:
        doubts.append(
            f"The held-out half had too few people, or too little variation, to check {listed(lacking)}."
        )
    if len(made := known.loc[known["r_full"].abs() >= _NEARLY_ALL, "outcome"].unique()):
        doubts.append(
            f"A full scale gave {listed(made)} almost exactly. An outcome that was computed from these items "
            "is no evidence of validity."
        )
    if known["n"].min() < _FEW_PEOPLE:
        doubts.append(f"With as few as {known['n'].min()} held-out people, the correlations are imprecise.")
    sentences = []
    strongest = known.loc[known["r_full"].abs().groupby(known["outcome"], sort=False).idxmax()]
    for row in strongest.head(_MOST_NAMED).itertuples():
        which = ", the subscale most related to it," * (len(labels) > 1)
        sentences.append(
            f"In the held-out half{adjusted}, {names[row.outcome]} correlated with "
            f"{labels[row.factor]}{which} at r = {interval(row.r, row.r_low, row.r_high, named=True)}, in "
            f"the short form, and at {coefficient(row.r_full)} in the full form (difference "
            f"{interval(row.difference, row.difference_low, row.difference_high, named=True)})."
        )
    if len(known) > len(sentences):
        sentences.append(
            f"Over all {len(known)} correlations, the largest difference between the forms was "
            f"{coefficient(known['difference'].abs().max())}."
        )
    return Note("short_form_outcomes", " ".join([*doubts, *sentences]), "warning" if doubts else "info")
