"""Semantic loadings: how much each community of words overlaps with the words of each factor."""

from dataclasses import dataclass, field
from numbers import Integral
from typing import get_args

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray
from scipy.stats import hypergeom, wilcoxon

from psyloom.arrays import Floats
from psyloom.errors import DataError, check_at_least, check_choice
from psyloom.language import WordNetwork
from psyloom.parallel import DEFAULT_SEED
from psyloom.questionnaire.options import Options, Test
from psyloom.questionnaire.words.figures import draw_loadings
from psyloom.stats import ALPHA, benjamini_hochberg
from psyloom.stats.significance import discrete_fdr

Sets = NDArray[np.float32]  # one row per set, with a 1 for each member

_PAPER_PERMUTATIONS = 1_000
_RANGE = 0.05, 0.95

_COLUMNS = ["community", "factor", "loading", "expected", "p", "p_adjusted", "significant", "shared_words"]
_COLUMNS += ["items", "expected_items", "low", "high", "holds"]


@dataclass(frozen=True)
class SemanticLoadings:
    """What `semantic_loadings` gives.

    Attributes
    ----------
    table
        For each community and factor: the loading, what chance gives, its p-values and the shared words.
        `items` counts the factor's items that use the community, and `expected_items` is what chance gives.
        `low` and `high` span the loadings of 90% of the near-best partitions of the words, and `holds` is
        the share of those partitions in which p is below .05.
    test
        The test that was used.
    permutations
        How many were drawn for what chance gives.
    untestable_reason
        Why no test is possible, or None if one is.

    Examples
    --------
    >>> from psyloom import questionnaire
    >>> loadings = questionnaire.review_wording(questionnaire.simulate()[1], encoder=False).loadings
    >>> loadings.test, loadings.untestable_reason
    ('permutation', None)
    >>> figure = loadings.plot()
    """

    table: pd.DataFrame = field(repr=False)
    test: Test
    permutations: int
    untestable_reason: str | None

    @property
    def obstacle(self) -> str | None:
        """The same as `untestable_reason`."""
        return self.untestable_reason

    @property
    def significant(self) -> pd.DataFrame:
        """The loadings that beat chance after adjustment, the largest first."""
        above = self.table[self.table["significant"].fillna(False).astype(bool)]
        return above.sort_values("loading", ascending=False, kind="stable")

    def plot(self, ax: Axes | None = None) -> Figure:
        """Draw the heat map, with some of each community's words under its label.

        Parameters
        ----------
        ax
            The axes to draw on. By default the plot gets a figure of its own.
        """
        if self.table.empty:
            raise DataError(f"There are no semantic loadings to draw: {self.untestable_reason}.")
        by_size = self.table.sort_values("loading", ascending=False, kind="stable").groupby("community")
        rows = {
            community: (_label("C", community), ", ".join(words.explode().dropna().unique()[:4]))
            for community, words in by_size["shared_words"]
        }
        headings = {factor: _label("F", factor) for factor in self.table["factor"]}
        return draw_loadings({"": self.table}, rows, headings, ax)


def _label(prefix: str, group: object) -> str:
    return f"{prefix}{group}" if isinstance(group, Integral) else str(group)


def semantic_loadings(
    network: WordNetwork,
    communities: pd.Series,
    factors: pd.Series,
    *,
    near_best: pd.DataFrame | None = None,
    test: Test = "permutation",
    permutations: int = Options.permutations,
    seed: int = DEFAULT_SEED,
) -> SemanticLoadings:
    """The Jaccard index between the word stems of each community and those of each factor's items.

    Parameters
    ----------
    network
        The network of the items' words, from `language.word_network`.
    communities
        Each word's community, by word.
    factors
        Each item's factor, by item.
    near_best
        Other partitions of the words, as `language.word_communities` gives them.
    test
        "permutation" asks whether more of a factor's items use the community than when whole items are
        assigned to the factors at random. It is exact, since it counts every assignment. The paper's
        "signed-rank" test finds overlap with random factors too, and is here only for replication.
    permutations
        How many assignments are drawn for the loading that chance gives.
    seed
        The same seed gives the same table.

    Examples
    --------
    >>> from psyloom import language, questionnaire
    >>> items = questionnaire.simulate()[1].set_index("item")
    >>> network = language.word_network(items["text"])
    >>> communities = language.word_communities(network).membership
    >>> loadings = questionnaire.semantic_loadings(network, communities, items["subscale"], permutations=999)
    >>> list(loadings.table)[:5]
    ['community', 'factor', 'loading', 'expected', 'p']
    """
    check_choice("test", test, get_args(Test))
    check_at_least("permutations", permutations, 1)
    # Sorting makes the permutations independent of the order of the columns.
    factors = factors.dropna().rename(index=str)
    factors = factors[factors.index.isin(network.mentions["item"])].sort_index()
    communities = communities.dropna()
    if factors.empty or communities.empty:
        lack = "no item with wording is in a factor" if factors.empty else "no two words are linked"
        return SemanticLoadings(pd.DataFrame(columns=_COLUMNS), test, 0, lack)

    cells = _Cells(network, factors, communities.index)
    community_codes, community_labels = pd.factorize(communities, sort=True)
    own, rng = (
        _sets(community_codes, np.arange(len(communities)), len(communities)),
        np.random.default_rng(seed),
    )
    observed = cells.loadings(own)
    if test == "permutation":
        expected, (p, adjusted, reason) = cells.by_chance(own, permutations, rng), cells.test(own)
    else:
        permutations = _PAPER_PERMUTATIONS
        chance = np.array([cells.loadings(rng.permutation(own, axis=1)) for _ in range(permutations)])
        expected, (p, reason) = chance.mean(axis=0), _signed_rank_test(observed, chance)
        adjusted = benjamini_hochberg(p)

    items, users = cells.users(own)
    columns = {"loading": observed, "expected": expected, "p": p, "p_adjusted": adjusted, "items": items}
    columns["expected_items"] = users * cells.sizes / len(factors)
    if near_best is not None and near_best.shape[1]:
        others = [_matched(own, one) for one in near_best.reindex(communities.index).T.to_numpy()]
        low, high = np.quantile([cells.loadings(one) for one in others], _RANGE, axis=0)
        columns |= {"low": np.minimum(low, observed), "high": np.maximum(high, observed)}
        if test == "permutation" and not reason:
            columns["holds"] = np.mean([cells.p(one) < ALPHA for one in others], axis=0)
    table = pd.MultiIndex.from_product([community_labels, cells.labels], names=_COLUMNS[:2]).to_frame(
        index=False
    )
    table = table.assign(**{name: values.ravel() for name, values in columns.items()})
    table["significant"] = (
        (table["p_adjusted"] < ALPHA).astype("boolean").mask(table["p"].isna() | bool(reason))
    )
    is_used = cells.factor_stems @ cells.word_stems.T
    table["shared_words"] = [
        tuple(communities.index[own[community] * is_used[factor] > 0])
        for community, factor in np.ndindex(observed.shape)
    ]
    return SemanticLoadings(table.reindex(columns=_COLUMNS), test, permutations, reason)


class _Cells:
    """The factors, set against any communities of `words`. Results are communities by factors."""

    def __init__(self, network: WordNetwork, factors: pd.Series, words: pd.Index) -> None:
        stem_of = network.words["stem"]
        stems, mentions = (
            pd.Index(stem_of.unique()),
            network.mentions[network.mentions["item"].isin(factors.index)],
        )
        codes, self.labels = pd.factorize(factors, sort=True)
        mentioned = stems.get_indexer(mentions["word"].map(stem_of))
        self.item_stems = _sets(factors.index.get_indexer(mentions["item"]), mentioned, len(stems))
        self.word_stems = _sets(np.arange(len(words)), stems.get_indexer(stem_of[words]), len(stems))
        self.members, self.sizes = _sets(codes, np.arange(len(codes)), len(codes)), np.bincount(codes)
        self.factor_stems = np.minimum(self.members @ self.item_stems, 1)
        # "I" would make every item a user of its community.
        is_telling = (network.words.loc[words, "word_class"] != "PRON").to_numpy()
        self.word_items = self.word_stems @ self.item_stems.T * is_telling[:, None]

    def loadings(self, communities: Sets, factor_stems: Sets | None = None) -> Floats:
        """Jaccard's index. `factor_stems` may have those of many assignments."""
        own, factors = (
            np.minimum(communities @ self.word_stems, 1),
            self.factor_stems if factor_stems is None else factor_stems,
        )
        shared = (own @ factors.mT).astype(float)
        return shared / (own.sum(axis=-1)[:, None] + factors.sum(axis=-1)[..., None, :] - shared)

    def by_chance(self, communities: Sets, permutations: int, rng: np.random.Generator) -> Floats:
        total, items = np.zeros((len(communities), len(self.sizes))), self.members.shape[1]
        step = max(2_000_000 // self.factor_stems.size, 1)
        for done in range(0, permutations, step):
            orders = rng.permuted(np.tile(np.arange(items), (min(step, permutations - done), 1)), axis=1)
            used = self.members[:, orders].swapaxes(0, 1).reshape(-1, items) @ self.item_stems
            total += self.loadings(
                communities, np.minimum(used, 1).reshape(len(orders), *self.factor_stems.shape)
            ).sum(axis=0)
        return total / permutations

    def users(self, communities: Sets) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """How many items use each community: in each factor, and in all."""
        counts = (np.minimum(communities @ self.word_items, 1) @ self.members.T).astype(np.int64)
        return counts, counts.sum(axis=1, keepdims=True)

    def p(self, communities: Sets) -> Floats:
        counts, users = self.users(communities)
        return self._chances(users)[1][(*np.indices(counts.shape), counts)]

    def test(self, communities: Sets) -> tuple[Floats, Floats, str | None]:
        """The p-values, the adjusted ones, and why no test is possible, if none is."""
        p, (masses, tails) = self.p(communities), self._chances(self.users(communities)[1])
        if len(self.sizes) == 1:
            return p * np.nan, p * np.nan, "with one factor there is no other way to assign the items"
        best = np.where(masses > 0, tails, 1).min(axis=-1)
        reason = "the items can be assigned in too few distinct ways for any adjusted p to fall below .05"
        is_possible = discrete_fdr(best, tails, masses).min() < ALPHA - 1e-9
        return p, discrete_fdr(p, tails, masses), None if is_possible else reason

    def _chances(self, users: NDArray[np.int64]) -> tuple[Floats, Floats]:
        """Of each count in each cell, and of at least that count."""
        counts = np.arange(min(users.max(), self.sizes.max()) + 1)
        masses = np.exp(hypergeom.logpmf(counts, self.sizes.sum(), users[..., None], self.sizes[:, None]))
        return masses, masses[..., ::-1].cumsum(axis=-1)[..., ::-1].round(14).clip(1e-14, 1)


def _matched(communities: Sets, partition: Floats) -> Sets:
    """For each community, the parts of another partition that lie mostly in it, or else the most alike."""
    parts = (partition == np.unique(partition)[:, None]).astype(np.float32)
    shared, sizes = communities @ parts.T, parts.sum(axis=1)
    alike = shared / (communities.sum(axis=1, keepdims=True) + sizes - shared)
    is_match = 2 * shared > sizes
    is_match[np.arange(len(communities)), alike.argmax(axis=1)] = True
    return is_match @ parts


def _sets(owners: NDArray[np.intp], members: NDArray[np.intp], universe: int) -> Sets:
    sets = np.zeros((owners.max() + 1, universe), dtype=np.float32)
    sets[owners, members] = 1
    return sets


def _signed_rank_test(observed: Floats, chance: Floats) -> tuple[Floats, str | None]:
    if observed.shape[1] == 1 or len(observed) == 1:
        return observed * np.nan, f"there is only one {'factor' if observed.shape[1] == 1 else 'community'}"
    p = np.ones(observed.shape)
    for cell in np.ndindex(observed.shape):
        differences = observed[cell] - chance[:, *cell]
        if differences.any():
            p[cell] = wilcoxon(differences, alternative="greater", method="asymptotic").pvalue
    return p, None
