"""Semantic loadings: how much each community of words overlaps with the words of each factor."""

import math
from dataclasses import dataclass, field
from typing import Literal, get_args

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.stats import wilcoxon

from psyloom.errors import check_at_least, check_choice
from psyloom.language import WordNetwork
from psyloom.parallel import DEFAULT_SEED
from psyloom.stats import ALPHA, benjamini_hochberg, permutation_p

Test = Literal["permutation", "signed-rank"]
Sets = NDArray[np.float32]  # one row per set, with a 1 for each member

DEALINGS = 9_999
PAPER_SHUFFLES = 1_000

_COLUMNS = ["community", "factor", "loading", "expected", "p", "p_adjusted", "significant", "shared_words"]


@dataclass(frozen=True)
class SemanticLoadings:
    table: pd.DataFrame = field(repr=False)  # one row per community and factor
    test: Test
    permutations: int
    obstacle: str | None  # why no test is possible, if none is

    @property
    def significant(self) -> pd.DataFrame:
        """The loadings that beat chance after adjustment, the largest first."""
        return self.table[self.table["significant"].fillna(False).astype(bool)].sort_values(
            "loading", ascending=False, kind="stable"
        )


def semantic_loadings(
    network: WordNetwork,
    communities: pd.Series,
    factors: pd.Series,
    *,
    test: Test = "permutation",
    permutations: int = DEALINGS,
    seed: int = DEFAULT_SEED,
) -> SemanticLoadings:
    """The Jaccard index between the stems of each community (given by word) and each factor (given by item).

    The default test deals whole items to the factors at random, keeping the factors' sizes. The paper's
    `signed-rank` test finds overlap with random factors too, and is here only for replication.
    """
    check_choice("test", test, get_args(Test))
    check_at_least("permutations", permutations, 1)
    # Sorting makes the dealings independent of the order of the columns.
    factors = factors.dropna().rename(index=str)
    factors = factors[factors.index.isin(network.mentions["item"])].sort_index()
    communities = communities.dropna()
    if factors.empty or communities.empty:
        lack = "no item with wording is in a factor" if factors.empty else "no two words are linked"
        return SemanticLoadings(pd.DataFrame(columns=_COLUMNS), test, 0, lack)

    stem_of = network.words["stem"]
    stems = pd.Index(stem_of.unique())
    factor_codes, factor_labels = pd.factorize(factors, sort=True)
    community_codes, community_labels = pd.factorize(communities, sort=True)
    mentions = network.mentions[network.mentions["item"].isin(factors.index)]
    item_stems = _sets(
        factors.index.get_indexer(mentions["item"]),
        stems.get_indexer(mentions["word"].map(stem_of)),
        len(stems),
    )
    word_stems = stems.get_indexer(stem_of[communities.index])
    community_stems = _sets(community_codes, word_stems, len(stems))

    def stems_of_factors(dealings: NDArray[np.intp]) -> Sets:
        hands = (dealings[:, None, :] == np.arange(len(factor_labels))[:, None]).astype(np.float32)
        return np.minimum(hands.reshape(-1, len(factors)) @ item_stems, 1).reshape(
            len(dealings), -1, len(stems)
        )

    factor_stems = stems_of_factors(factor_codes[None])[0]
    observed, rng = _jaccard(community_stems, factor_stems), np.random.default_rng(seed)
    if test == "permutation":
        dealings = rng.permuted(np.tile(factor_codes, (permutations, 1)), axis=1)
        batches = np.array_split(dealings, max(1, permutations * factor_stems.size // 2_000_000))
        chance = np.concatenate(
            [_jaccard(community_stems, stems_of_factors(batch)) for batch in batches if len(batch)]
        )
        p, obstacle = _dealing_test(observed, chance, np.bincount(factor_codes))
    else:
        shuffles = (
            _sets(rng.permutation(community_codes), word_stems, len(stems)) for _ in range(PAPER_SHUFFLES)
        )
        chance = np.array([_jaccard(shuffled, factor_stems) for shuffled in shuffles])
        p, obstacle = _signed_rank_test(observed, chance)

    shared = [
        tuple(communities.index[(community_codes == community) & (factor_stems[factor, word_stems] > 0)])
        for community, factor in np.ndindex(observed.shape)
    ]
    table = pd.MultiIndex.from_product([community_labels, factor_labels], names=_COLUMNS[:2]).to_frame(
        index=False
    )
    table = table.assign(loading=observed.ravel(), expected=chance.mean(axis=0).ravel(), p=p.ravel())
    table["p_adjusted"] = benjamini_hochberg(table["p"])
    table["significant"] = (
        (table["p_adjusted"] < ALPHA).astype("boolean").mask(table["p"].isna() | bool(obstacle))
    )
    return SemanticLoadings(table.assign(shared_words=shared), test, len(chance), obstacle)


def _sets(owners: NDArray[np.intp], members: NDArray[np.intp], universe: int) -> Sets:
    sets = np.zeros((owners.max() + 1, universe), dtype=np.float32)
    sets[owners, members] = 1
    return sets


def _jaccard(communities: Sets, factors: Sets) -> NDArray[np.float64]:
    """Communities by factors, for each of any number of dealings."""
    shared = (communities @ factors.mT).astype(float)
    return shared / (communities.sum(axis=-1)[:, None] + factors.sum(axis=-1)[..., None, :] - shared)


def _dealing_test(
    observed: NDArray[np.float64], chance: NDArray[np.float64], sizes: NDArray[np.intp]
) -> tuple[NDArray[np.float64], str | None]:
    if len(sizes) == 1:
        return observed * np.nan, "with one factor there is no other way to deal the items"
    hands = np.array([min(math.comb(int(sizes.sum()), int(size)), 10**9) for size in sizes])
    p = np.where(1 / hands < ALPHA, permutation_p(observed, chance), np.nan)
    if np.isnan(p).all():
        return (
            p,
            f"there are at most {hands.max()} ways to deal a factor its items, too few for any p to fall "
            "below .05",
        )
    # What each cell's p would be if the true factors were the most extreme dealing.
    best = np.where(np.isnan(p), np.nan, permutation_p(np.maximum(chance.max(axis=0), observed), chance))
    if np.nanmin(benjamini_hochberg(best)) >= ALPHA:
        return p, "the items can be dealt in too few telling ways for any adjusted p to fall below .05"
    return p, None


def _signed_rank_test(
    observed: NDArray[np.float64], chance: NDArray[np.float64]
) -> tuple[NDArray[np.float64], str | None]:
    if observed.shape[1] == 1 or len(observed) == 1:
        return observed * np.nan, f"there is only one {'factor' if observed.shape[1] == 1 else 'community'}"
    p = np.ones(observed.shape)
    for cell in np.ndindex(observed.shape):
        differences = observed[cell] - chance[:, *cell]
        if differences.any():
            p[cell] = wilcoxon(differences, alternative="greater", method="asymptotic").pvalue
    return p, None
