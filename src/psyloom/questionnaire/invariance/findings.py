"""What the tests of invariance show, in sentences that a manuscript can take as they are."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from psyloom.notes import Note
from psyloom.prose import coefficient, counted, in_series, interval, listed, p_statement, shortened, signed
from psyloom.psychometrics import Invariance
from psyloom.psychometrics.sem.constraints import Step
from psyloom.psychometrics.sem.partial import SMALL_EFFECT
from psyloom.questionnaire.confirmatory.findings import chi_square, indices
from psyloom.questionnaire.confirmatory.models import Specification
from psyloom.questionnaire.presentation import upper_first
from psyloom.stats.significance import ALPHA

_MEDIUM_EFFECT, _NOTABLE_POINTS = 0.4, 0.1
_MOST_NAMED, _LONGEST_WORDING = 5, 70
_NAMES = {Step.LOADINGS: "metric", Step.INTERCEPTS: "scalar", Step.RESIDUALS: "strict"}
_NO_ITEM = f"no item had a significant difference of {SMALL_EFFECT:.2f} SD or more"


@dataclass(frozen=True)
class Across:
    role: str  # "group" or "occasion"
    column: str
    result: Invariance | None
    notes: tuple[Note, ...]
    problem: str = ""  # why there is no result
    fits_poorly: bool = False  # the model, in everyone

    def called(self, label: str) -> str:
        """A bare code does not read as a group."""
        return f"{self.column} {label}" if re.fullmatch(r"-?[\d.]+|\w", label) else label

    def where(self, label: str) -> str:
        name = self.called(label)
        if self.role == "occasion":
            return f"at {name}" if name != label else f"at “{label}”"
        if name == label:
            return f"in the “{label}” group"
        return f"in {name}" if self.column.casefold() == "group" else f"in the group with {name}"


def _equal(steps: Iterable[Any]) -> str:
    names = (name for step in steps for name in step.step.removeprefix("partial ").split(" + "))
    return listed(names).replace("residuals", "residual variances")


def _change(step: Any) -> str:
    test = chi_square(step.delta_chi_square, step.delta_df, step.p, is_change=True)
    return f"{test}, ΔCFI = {coefficient(step.delta_cfi, 3)}"


def about_invariance(across: Across, texts: pd.Series, families: int) -> Note:
    if not (result := across.result):
        return Note(
            "invariance_untested",
            f"Invariance across {across.column} could not be tested. {across.problem}",
            "warning",
        )
    configural, *steps = result.steps[~result.steps["step"].str.startswith("partial")].itertuples()
    sizes = "; ".join(f"{across.called(label)}, n = {size:,}" for label, size in result.sizes.items())
    whom, doubts = f"across {across.column} ({sizes})", []
    if any(note.code != "categories_merged" for note in result.notes):
        doubts.append(
            "The model with equal intercepts had an improper solution, so these tests are doubtful."
        )
    if across.fits_poorly:
        doubts.append("The model fit poorly, so its tests of invariance are weak evidence.")
    if not configural.holds:
        each = (
            f"{across.where(one.group)}, {indices(result.alone.loc[one.Index])}"
            for one in result.alone.dropna().itertuples()
        )
        text = (
            f"Configural invariance failed {whom}, since the model fit in some {across.role}s and not in "
            f"others: {in_series(each)}. The further steps cannot be interpreted."
        )
        return Note("configural_fails", text, "warning")
    failed = next((step for step in steps if not step.holds), None)
    if result.items["flagged"].any():
        code, text = _about_items(across, result, whom, texts, families)
        text += f" The step of equal {_equal([failed])} failed, {_change(failed)}." if failed else ""
        text += _about_partial(result)
    elif failed and failed.level < Step.RESIDUALS:
        code, text = (
            "invariance_fails",
            f"Invariance failed {whom} at the step of equal {_equal([failed])}, {_change(failed)}, though "
            f"{_NO_ITEM}.",
        )
    else:
        code, text = _about_holding(result, whom, [step for step in steps if step.holds])
        text += (
            f" Equal residual variances were rejected, {_change(failed)}, which does not hinder a "
            "comparison of means."
            if failed
            else ""
        )
    return Note(
        code, " ".join([*doubts, text]), "info" if code == "invariance_holds" and not doubts else "warning"
    )


def _about_holding(result: Invariance, whom: str, steps: list[Any]) -> tuple[str, str]:
    loss = coefficient(max(0, *(-step.delta_cfi for step in steps)), 3)
    evidence = f"the CFI fell by at most {loss} at a step, and {_NO_ITEM}"
    if significant := [step for step in steps if step.p_adjusted < ALPHA]:
        evidence += f", though the test was significant for the {_equal(significant)}"
    text = (
        f"{_NAMES[steps[-1].level].capitalize()} invariance held {whom}, with equal {_equal(steps)}: "
        f"{evidence}."
    )
    if result.detectable > _MEDIUM_EFFECT:
        doubt = (
            "The evidence is weak, since with so few people an item would have to differ by about "
            f"{result.detectable:.2f} SD to be found."
        )
        return "invariance_unclear", f"{doubt} {text}"
    return "invariance_holds", text


def _about_items(
    across: Across, result: Invariance, whom: str, texts: pd.Series, families: int
) -> tuple[str, str]:
    flagged = result.items[result.items["flagged"]].sort_values("effect", ascending=False, kind="stable")
    is_weak = bool(flagged["p_adjusted"].min() * families >= ALPHA)
    count = f"{'one' if len(flagged) == 1 else len(flagged)} of the {counted(len(result.items), 'item')}"
    text = (
        f"There was weak evidence that {count}"
        if is_weak
        else upper_first(count)
        if len(flagged) == 1
        else f"In all, {count}"
    )
    each = in_series(_about_item(across, item, texts) for item in flagged.head(_MOST_NAMED).itertuples())
    text += f" did not work alike {whom}. Among people equal in what the items measure, {each}."
    text += f" {listed(flagged['item'][_MOST_NAMED:])} differed too." * (len(flagged) > _MOST_NAMED)
    return "items_differ" + "_weak" * is_weak, text


def _about_item(across: Across, item: Any, texts: pd.Series) -> str:
    wording = texts.get(item.item)
    name = (
        item.item
        if pd.isna(wording)
        else f"{item.item} (“{shortened(wording, _LONGEST_WORDING).rstrip('.')}”)"
    )
    how = f"was answered {abs(item.points):.2f} points {'higher' if item.points > 0 else 'lower'}"
    if other := {"loadings": "had another loading", "thresholds": "had other thresholds"}.get(
        item.differs_in
    ):
        how = f"{other}, and on average {how}," if abs(item.points) >= _NOTABLE_POINTS else other
    size = f"dMACS = {item.effect:.2f}, adjusted {p_statement(item.p_adjusted)}"
    return f"{name} {how} {across.where(item.group_b)} than {across.where(item.group_a)} ({size})"


def _about_partial(result: Invariance) -> str:
    steps, flagged = result.steps, result.items[result.items["flagged"]]
    partial = list(
        steps[steps["step"].str.startswith("partial") & (steps["level"] <= Step.INTERCEPTS)].itertuples()
    )
    if not flagged["freed"].all() or not partial:
        return (
            " Too few of one factor's items were left to anchor it, so which of them are at fault is "
            "uncertain."
        )
    which = "that item" if len(flagged) == 1 else "those items"
    if failed := next((step for step in partial if not step.holds), None):
        return f" Even with {which} freed, the step of equal {_equal([failed])} failed, {_change(failed)}."
    return (
        f" With {which} freed, partial scalar invariance "
        f"held{' by the size of the change' * (partial[-1].p < ALPHA)}, {_change(partial[-1])}."
    )


def about_means(across: Across, specification: Specification, families: int) -> list[Note]:
    if not (result := across.result):
        return []
    if (means := result.means).empty:
        text = (
            f"The latent means were not compared across {across.column}, since that needs scalar "
            "invariance, in full or in part."
        )
        return [Note("means_not_compared", text, "warning")]
    label, ordered = specification.label, means.sort_values("d", key=abs, ascending=False, kind="stable")
    found, is_partial = ordered[ordered["p_adjusted"] < ALPHA], result.items["freed"].any()
    shown = found.head(_MOST_NAMED) if len(found) else ordered.head(1)
    each = in_series(_difference(across, label(row.factor), row) for row in shown.itertuples())
    text = "The model fit poorly, so its latent means are only a guide. " * across.fits_poorly
    text += f"Under {'partial ' * bool(is_partial)}scalar invariance, "
    if found.empty:
        code = "no_latent_difference"
        text += f"no latent mean differed significantly across {across.column}."
        text += f" In the largest difference, {each}." if len(means) > 1 else f" In the sample, {each}."
    else:
        is_weak = bool(found["p_adjusted"].min() * families >= ALPHA)
        code = "latent_means_differ" + "_weak" * is_weak
        text += f"{'there was weak evidence that ' * is_weak}{each}."
        text += (
            f" In all, {len(found)} of the {len(means)} differences {'was' if len(found) == 1 else 'were'} "
            "significant." * (len(shown) < len(means))
        )
    for factor in shown["factor"].unique():
        text += (
            f" For {label(factor)}, high meant {specification.unnamed_ends[factor]}."
            if factor in specification.unnamed_ends
            else ""
        )
    if abs((bias := means.loc[means["score_bias"].abs().fillna(0).idxmax()])["score_bias"]) >= 0.005:
        text += (
            f" The items that differ move the plain scores of {specification.scales[bias['factor']].label} "
            f"{'up' if bias['score_bias'] > 0 else 'down'} by {abs(bias['score_bias']):.2f} points "
            f"{across.where(bias['group_b'])}, against those {across.where(bias['group_a'])}."
        )
    if result.incomparable:
        text += f" The means of {listed(map(label, result.incomparable))} could not be compared."
    return [Note(code, text)]


def _difference(across: Across, name: str, row: Any) -> str:
    return (
        f"the mean of {name} was {'higher' if row.d > 0 else 'lower'} {across.where(row.group_b)} than "
        f"{across.where(row.group_a)} (d = {interval(row.d, row.low, row.high, signed, named=True)}, "
        f"adjusted {p_statement(row.p_adjusted)})"
    )
