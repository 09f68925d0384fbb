"""End each item's evidence in keep, reword or review."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import pandas as pd

from psyloom.prose import coefficient, percent
from psyloom.psychometrics.network.boot_ega import STABLE
from psyloom.questionnaire.confirmatory.comparison import WEAK_LOADING
from psyloom.questionnaire.scales.basis import Basis
from psyloom.questionnaire.verdicts.report import KEEP, REVIEW, REWORD, describe
from psyloom.report.component import Component

# A language model alone often misplaces an item. So the answers must agree, or the gap must be wide.
_CROSS_LOADING, _WIDE_GAP = 0.1, 0.15
_FIRST = ["verdict", "reason", "factor", "loading", "stability", "redundant_with", "residual"]


class Fault(NamedTuple):
    verdict: str
    code: str
    reason: str


def judge_items(evidence: pd.DataFrame, basis: Basis, people: int) -> tuple[pd.DataFrame, Component]:
    """A fault in the answers calls for a review, and one that lies in the wording for rewording."""
    names, rows = basis.names, []
    for item in evidence.itertuples():
        faults = sorted(_faults(item, names), key=lambda fault: fault.verdict != REVIEW)
        reason = " ".join(fault.reason for fault in faults) or _why_kept(item, names)
        rows.append((faults[0].verdict if faults else KEEP, reason, tuple(fault.code for fault in faults)))
    table = evidence.join(pd.DataFrame(rows, evidence.index, ["verdict", "reason", "faults"]))
    table = table[
        [*_FIRST, *table.columns.drop([*_FIRST, "text", "is_weaker", "is_split_off", "n_fellows"]), "text"]
    ]
    table["factor"] = table["factor"].mask(table["factor"].notna() & basis.is_total)
    summary = {"item_verdicts": {one: int((table["verdict"] == one).sum()) for one in (KEEP, REWORD, REVIEW)}}
    return table, Component(
        {"item_verdicts": table.reset_index()}, partial(describe, people, basis.is_total), summary=summary
    )


def _faults(item: Any, names: dict[int, str]) -> Iterator[Fault]:
    if pd.notna(item.answers_point_to):
        text = (
            f"It is filed under {item.subscale}, but its answers go with {item.answers_point_to} "
            f"({coefficient(item.with_other_subscale)} against {coefficient(item.with_subscale)})."
        )
        yield Fault(REVIEW, "misfiled", text)
    if pd.isna(item.factor):
        yield Fault(REVIEW, "unplaced", "It belongs to no factor." if names else "No factor was supported.")
    elif pd.isna(item.loading) and item.n_fellows:
        yield Fault(
            REVIEW,
            "improper",
            "Its loading has no proper estimate, since its factor's other items have little in common.",
        )
    elif round(item.loading, 2) <= -WEAK_LOADING:
        yield Fault(
            REVIEW, "opposed", f"As it is keyed, it runs against its factor ({coefficient(item.loading)})."
        )
    elif round(item.loading, 2) < WEAK_LOADING:
        yield Fault(REVIEW, "weak", f"It loads only {coefficient(item.loading)} on its factor.")
    if pd.notna(item.factor) and item.is_split_off:
        yield Fault(
            REVIEW,
            "split off",
            "Its factor has fewer than three items, too few to tell a trait from a paraphrase.",
        )
    if pd.notna(item.factor) and item.stability < STABLE:
        yield Fault(
            REVIEW, "unstable", f"It stayed in its factor in only {percent(item.stability)} of the draws."
        )
    if pd.notna(item.invariance_flagged) and item.invariance_flagged:
        text = "People with the same trait answer it differently across groups"
        yield Fault(REVIEW, "biased", f"{text} (dMACS = {coefficient(item.invariance_effect)}).")
    if pd.notna(item.is_weaker) and item.is_weaker:
        residual = f"(residual r = {coefficient(item.residual)})"
        if item.is_paraphrase:
            text = (
                f"It is worded like {item.redundant_with} and correlates with it beyond the factors "
                f"{residual}."
            )
            yield Fault(REWORD, "paraphrase", f"{text} Let it ask something else, or drop one of the two.")
        else:
            yield Fault(REVIEW, "redundant", f"It is redundant with {item.redundant_with} {residual}.")
    if pd.notna(item.wording_points_to) and (
        item.cross_loading >= _CROSS_LOADING or item.meaning_other - item.meaning_own >= _WIDE_GAP
    ):
        text = (
            f"It is worded more like {names[item.wording_points_to]} than like its own factor (mean cosine "
            f"{coefficient(item.meaning_other)} against {coefficient(item.meaning_own)})."
        )
        yield Fault(REWORD, "stray", text)
    if pd.notna(item.nearer_construct) and (item.is_rival or item.construct_gap >= _WIDE_GAP):
        yield Fault(
            REWORD,
            "off construct",
            f"Its wording is nearer to the definition of {item.nearer_construct} than to its own.",
        )


def _why_kept(item: Any, names: dict[int, str]) -> str:
    text = (
        "It is its factor's only item"
        if pd.isna(item.loading)
        else f"It loads {coefficient(item.loading)} on its factor"
    )
    if pd.notna(item.redundant_with):
        return f"{text}. It overlaps with {item.redundant_with}, which is the one to change."
    if pd.notna(item.subscale_is_in):
        return f"{text}, though the rest of {item.subscale} is mostly in {names[item.subscale_is_in]}."
    if pd.notna(item.wording_points_to):
        return f"{text}. Its wording leans to {names[item.wording_points_to]}, but its answers do not."
    if pd.notna(item.nearer_construct):
        return f"{text}. Its wording is a little nearer to the definition of {item.nearer_construct}."
    return f"{text}, and no check speaks against it."
