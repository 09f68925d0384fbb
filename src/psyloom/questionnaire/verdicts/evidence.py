"""Gather what each feature found about each item."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np
import pandas as pd

from psyloom.errors import PsyloomError
from psyloom.progress import Progress
from psyloom.psychometrics.factor.multiple_group import CommonFactors
from psyloom.questionnaire.confirmatory.comparison import Comparison
from psyloom.questionnaire.invariance.analysis import analyse_invariance
from psyloom.questionnaire.scales.basis import Basis
from psyloom.questionnaire.verdicts.strays import FEWEST_ITEMS, fit_of_meaning, misfiled_items, parted_items
from psyloom.questionnaire.words.meanings import Meanings
from psyloom.readers import Survey
from psyloom.report.component import Tables

MOST_ITEMS_FOR_INVARIANCE = 60


def biased_items(
    survey: Survey, who: pd.DataFrame, model: Comparison | None, progress: Progress
) -> pd.DataFrame | None:
    """By item: its `effect` across the groups, and whether it is `flagged`. None without a test.

    Occasions are left to `confirm`, since their one model of all repeated items takes far longer.
    """
    if model is None or "group" not in who or len(survey.items) > MOST_ITEMS_FOR_INVARIANCE:
        return None
    with suppress(PsyloomError):
        groups = who.drop(columns="occasion", errors="ignore")
        (test,) = analyse_invariance(survey, groups, model.specification, model.declared, progress)
        if test.result:
            return test.result.items.set_index("item")[["effect", "flagged"]]
    return None


def gather(
    survey: Survey,
    pearson: pd.DataFrame,
    basis: Basis,
    stability: pd.Series,
    common: CommonFactors,
    meanings: Meanings | None,
    biased: pd.DataFrame | None,
    tables: Tables,
) -> pd.DataFrame:
    """By item. `tables` are the other features', and a column is empty where its feature did not run."""
    membership, items = basis.membership, survey.items.index
    table = survey.items[["subscale", "text"]].assign(factor=membership, stability=stability)
    table["subscale_is_in"] = parted_items(membership, table["subscale"])
    table["loading"] = [
        common.structure.at[item, factor] if factor in common.structure else np.nan
        for item, factor in membership.fillna(0).items()
    ]
    misfiled = misfiled_items(pearson, survey.items["subscale"], survey.responses.count())
    table = table.join(
        misfiled.set_axis(["answers_point_to", "with_subscale", "with_other_subscale"], axis=1)
    )

    meaning = pd.DataFrame({"own": np.nan, "other": np.nan, "nearest": pd.NA, "points": False}, items)
    if meanings and len(meanings.vectors):
        clearly_nearer = meanings.words.thresholds.clearly_nearer if meanings.words.encoder else None
        meaning = fit_of_meaning(meanings.vectors, membership, clearly_nearer)
    table["meaning_own"], table["meaning_other"] = meaning["own"], meaning["other"]
    table["wording_points_to"] = meaning["nearest"].where(meaning["points"]).astype("Int64")
    # How much more it goes with that factor than its own factor accounts for.
    table["cross_loading"] = pd.Series(
        {
            item: abs(common.structure.at[item, other])
            - abs(table.at[item, "loading"] * common.correlations.at[membership[item], other])
            for item, other in table["wording_points_to"].dropna().items()
        },
        dtype=float,
    )
    sizes = [column.map(column.value_counts()) for column in (membership, table["subscale"])]
    table["n_fellows"] = sizes[0].fillna(1) - 1
    table["is_split_off"] = (sizes[0] < FEWEST_ITEMS) & ~(sizes[1] < FEWEST_ITEMS).fillna(False)

    pairs = pd.DataFrame(
        _weaker(_dependent_pairs(tables), table["loading"], tables),
        columns=["item", "redundant_with", "residual", "is_paraphrase", "is_weaker"],
    )
    table = table.join(
        pairs.sort_values("is_weaker", ascending=False, kind="stable")
        .drop_duplicates("item")
        .set_index("item")
    )
    table[["invariance_effect", "invariance_flagged"]] = np.nan if biased is None else biased.reindex(items)
    if "construct_strays" in tables:
        nearer = tables["construct_strays"].set_index("item")
        table["nearer_construct"], table["is_rival"] = nearer["nearer_to"], nearer["is_rival"]
        table["construct_gap"] = nearer["other_loading"] - nearer["loading"]
    else:
        table[["nearer_construct", "is_rival", "construct_gap"]] = np.nan
    flags = ["is_split_off", "is_paraphrase", "is_weaker", "invariance_flagged", "is_rival"]
    return table.astype(dict.fromkeys(flags, "boolean")).rename_axis("item")


def _dependent_pairs(tables: Tables) -> list[tuple[str, str, float, bool]]:
    """The largest residual first, with whether the wording explains it."""
    found: dict[frozenset[str], tuple[str, str, float, bool]] = {}
    for name, flag in (("wording_residuals", "paraphrase"), ("redundant_pairs", "redundant")):
        for pair in tables[name].query(flag).itertuples() if name in tables else ():
            line = pair.item_a, pair.item_b, pair.residual, flag == "paraphrase"
            found.setdefault(frozenset(line[:2]), line)
    return sorted(found.values(), key=lambda line: (-abs(line[2]), line[:2]))


def _weaker(
    pairs: list[tuple[str, str, float, bool]], loadings: pd.Series, tables: Tables
) -> Iterator[tuple[str, str, float, bool, bool]]:
    """Each item with its partner, and whether it is the one to change.

    That is the one that the table of redundant pairs removes, or else the one that loads less.
    """
    changed = (
        set(tables["redundant_pairs"]["remove"].explode().dropna()) if "redundant_pairs" in tables else set()
    )
    for first, second, residual, is_paraphrase in pairs:
        if not changed & {first, second}:
            changed.add(min(sorted((first, second), reverse=True), key=loadings.fillna(0).get))
        yield first, second, residual, is_paraphrase, first in changed
        yield second, first, residual, is_paraphrase, second in changed
