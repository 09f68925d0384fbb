"""Exploratory graph analysis: correlations, a sparse network, and its dimensions."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple, get_args

import igraph
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from psyloom.arrays import Floats, Integers, strongest_pairs
from psyloom.doors import option
from psyloom.errors import DataError, SettingError, check_at_least, check_choice
from psyloom.notes import Note
from psyloom.parallel import seeded_igraph
from psyloom.prose import coefficient, counted, listed, percent
from psyloom.psychometrics.choices import Correlation, Model
from psyloom.psychometrics.kernels.ebic import (
    FALLBACK_GAMMAS,
    FOR_RESAMPLES,
    SMALLEST_PENALTY,
    THOROUGH,
    Caution,
    LassoFit,
    select_network,
)
from psyloom.psychometrics.network.tmfg import FEWEST_TMFG_ITEMS, tmfg
from psyloom.psychometrics.sample.correlation import Correlator
from psyloom.psychometrics.sample.matrices import nearest_correlations, needs_repair
from psyloom.psychometrics.sample.screening import screen
from psyloom.readers import Survey

# With fewer joint answers than this share of the rows, the row count would overstate the evidence.
_PAIRWISE_N_BELOW = 0.9

UNASSIGNED = 0


class NetworkFit(NamedTuple):
    correlations: Floats  # after repair
    repaired: bool
    weights: Floats
    lasso: LassoFit | None


@dataclass(frozen=True)
class NetworkEstimator:
    """The steps of one analysis with its settings fixed, so that resamples repeat them exactly."""

    correlator: Correlator
    completeness: Floats  # by person: the share of the pairs of items that they answered
    model: Model
    gamma: float | None
    smallest_penalty: float

    @property
    def people(self) -> int:
        return len(self.completeness)

    def sample_size(self, rows: Integers) -> float:
        """The number of rows, or the mean pairwise n if that is much less."""
        pairwise_n = float(self.completeness[rows].sum())
        return pairwise_n if pairwise_n < _PAIRWISE_N_BELOW * len(rows) else len(rows)

    def from_correlations(
        self, correlations: Floats, n: float, caution: Caution = FOR_RESAMPLES
    ) -> NetworkFit:
        repaired = needs_repair(correlations)
        if repaired:
            correlations = nearest_correlations(correlations)
        if self.model == "tmfg":
            return NetworkFit(correlations, repaired, tmfg(correlations), None)
        lasso = select_network(correlations, n, self.gamma, self.smallest_penalty, caution)
        return NetworkFit(correlations, repaired, lasso.weights, lasso)

    def from_rows(self, rows: Integers) -> NetworkFit:
        return self.from_correlations(self.correlator.estimate(rows).matrix, self.sample_size(rows))


@dataclass(frozen=True)
class EGA:
    """The factors of a set of items, and the network that they were found in.

    Attributes
    ----------
    factors
        Each item's factor, numbered from 1. It is missing for an item that stands alone.
    network
        The partial correlations, item by item. With TMFG they are correlations.
    correlations
        The correlations, after any repair.
    correlation
        The kind of correlation used: "polychoric", "pearson", "spearman" or "mixed".
    n
        The sample size in the EBIC: the number of rows, or the mean pairwise n if that is much less.
    model
        "glasso" or "tmfg".
    lasso
        The chosen `penalty`, its `grid_position`, `gamma`, `ebic`, and the `violation` of the optimality
        conditions. None with TMFG.
    unidimensional
        Whether the check for one dimension decided the factors.
    repaired
        Whether the correlations were replaced by the nearest positive definite matrix.
    notes
        What was changed or left out on the way, and what may mislead.
    estimator
        The responses and settings, from which bootstraps and permutation tests refit the network.

    Examples
    --------
    >>> from psyloom.psychometrics import ega
    >>> from psyloom.questionnaire import simulate
    >>> responses, items = simulate(300)
    >>> fit = ega(responses)
    >>> list(fit.edges.columns)
    ['item_a', 'item_b', 'weight']
    >>> figure = fit.plot()
    """

    factors: pd.Series = field(repr=False)
    network: pd.DataFrame = field(repr=False)
    correlations: pd.DataFrame = field(repr=False)
    correlation: str
    n: float
    model: Model
    lasso: LassoFit | None = field(repr=False)
    unidimensional: bool
    repaired: bool
    notes: tuple[Note, ...]
    estimator: NetworkEstimator = field(repr=False, compare=False)

    @property
    def n_factors(self) -> int:
        return int(self.factors.nunique())

    @property
    def edges(self) -> pd.DataFrame:
        """One row per edge, strongest first."""
        weights = self.network.to_numpy()
        return strongest_pairs(self.network.index, weights, weights != 0, "weight")

    def plot(self, ax: Axes | None = None) -> Figure:
        """Draw the network, laid out by its edges and coloured by factor.

        Parameters
        ----------
        ax
            The axes to draw on. By default the plot gets a figure of its own.
        """
        from psyloom.psychometrics.network.figures import draw_item_network

        return draw_item_network(self.edges, self.factors, self.model, ax=ax)


def ega(
    responses: pd.DataFrame | Survey,
    *,
    correlation: Correlation = "auto",
    model: Model = "glasso",
    gamma: float | None = None,
    smallest_penalty: float = SMALLEST_PENALTY,
) -> EGA:
    """Find the items' factors by exploratory graph analysis (Golino and Epskamp, 2017).

    The defaults are EGAnet's.

    Parameters
    ----------
    responses
        One row for each person and one numeric column for each item, or a `Survey`.
    correlation
        "auto", "pearson", "spearman" or "polychoric", as in `correlate`.
    model
        "glasso" for the graphical lasso, or "tmfg" for the triangulated maximally filtered graph.
    gamma
        The EBIC's hyperparameter. Higher values give sparser networks. By default it is .5, and falls back to
        .25 and 0 while an item has no edge.
    smallest_penalty
        The smallest lasso penalty to try, as a share of the largest. 0.01 gives qgraph's network.

    Examples
    --------
    >>> from psyloom.psychometrics import ega
    >>> from psyloom.questionnaire import simulate
    >>> responses, items = simulate(300)
    >>> fit = ega(responses)
    >>> fit.n_factors
    4
    """
    check_choice("model", model, get_args(Model))
    if not 0 < smallest_penalty < 1:
        raise SettingError(
            f"{option('smallest_penalty')} must lie between 0 and 1, but it is {smallest_penalty}."
        )
    if gamma is not None:
        check_at_least("gamma", gamma, 0)
    checked = screen(responses)
    items, rows = checked.items, len(checked.values)
    if model == "tmfg" and len(items) < FEWEST_TMFG_ITEMS:
        raise DataError(
            f"A TMFG network needs at least {FEWEST_TMFG_ITEMS} items. Use {option('model', 'glasso')}."
        )
    answered = (~np.isnan(checked.values)).sum(axis=1)
    completeness = answered * (answered - 1) / (len(items) * (len(items) - 1))
    estimator = NetworkEstimator(
        Correlator(checked, correlation), completeness, model, gamma, smallest_penalty
    )
    n = estimator.sample_size(np.arange(rows))
    estimate = estimator.correlator.estimate()
    network = estimator.from_correlations(estimate.matrix, n, THOROUGH)
    dimensions, unidimensional = find_dimensions(network.correlations, network.weights)

    notes = []
    if n != rows and model == "glasso":
        text = (
            f"The average pair of items was answered by {n:,.0f} people, {percent(n / rows)} of the {rows:,} "
            "rows. The EBIC uses that mean pairwise n, since the number of rows would overstate the evidence "
            "for each edge."
        )
        notes.append(Note("pairwise_n", text))
    if len(estimate.corrected_pairs):
        notes.append(_sparse_tables_note(items, estimate.corrected_pairs))
    if network.repaired:
        notes.append(_repair_note(items, estimate.matrix, network.correlations))
    notes += _network_notes(items, network, dimensions, fell_back=gamma is None)

    factors = pd.Series(dimensions, index=items.rename("item"), name="factor", dtype="Int64")
    return EGA(
        factors=factors.mask(factors == UNASSIGNED),
        network=pd.DataFrame(network.weights, index=items, columns=items),
        correlations=pd.DataFrame(network.correlations, index=items, columns=items),
        correlation=estimator.correlator.kind,
        n=n,
        model=model,
        lasso=network.lasso,
        unidimensional=unidimensional,
        repaired=network.repaired,
        notes=tuple(notes),
        estimator=estimator,
    )


def _sparse_tables_note(items: pd.Index, corrected: Integers) -> Note:
    pairs = [f"{items[first]} with {items[second]}" for first, second in corrected]
    return Note(
        "sparse_tables",
        f"For {counted(len(pairs), 'pair')} of items ({listed(pairs, most=5)}) the table of answers is so "
        "sparse that the polychoric correlation would be exactly 1 or −1. Half a count was spread over the "
        "empty cells of each.",
        "warning",
    )


def _repair_note(items: pd.Index, before: Floats, after: Floats) -> Note:
    change = np.abs(after - before)
    first, second = np.unravel_index(change.argmax(), change.shape)
    return Note(
        "matrix_repaired",
        "The correlation matrix was not positive definite, as happens with rarely chosen answers, missing "
        "data, or an item that is a sum of others. It was repaired: the nearest valid matrix (Higham, 2002) "
        f"took its place. The largest change was {coefficient(change.max(), 3)}, between {items[first]} "
        f"and {items[second]}. Pearson correlations ({option('correlation', 'pearson')}) seldom need this.",
        "warning",
    )


def _network_notes(
    items: pd.Index, network: NetworkFit, dimensions: Integers, *, fell_back: bool
) -> list[Note]:
    if not network.weights.any():
        text = (
            "The network is empty: no two items are related strongly enough, at this sample size, to earn "
            "an edge. So there are no factors. The items may measure different things, or there may be "
            "too few respondents."
        )
        return [Note("empty_network", text, "warning")]
    notes = []
    if network.lasso is None:
        text = (
            "A TMFG network keeps the same number of edges however weak they are, so it shows factors even "
            "in noise. Judge them by their stability and reliability."
        )
        notes.append(Note("tmfg_keeps_weak_edges", text, "warning"))
    if fell_back and network.lasso and network.lasso.gamma != FALLBACK_GAMMAS[0]:
        text = (
            "With the usual EBIC gamma of .5 at least one item had no edge, so the network was selected "
            f"with gamma = {network.lasso.gamma:g}, as EGAnet does."
        )
        notes.append(Note("gamma_lowered", text))
    if len(alone := items[dimensions == UNASSIGNED]):
        text = (
            f"{listed(alone)} {'stands' if len(alone) == 1 else 'stand'} alone in the network, tied to no "
            "group of items, and so in no factor."
        )
        notes.append(Note("unassigned_items", text))
    if len(unconnected := items[~network.weights.any(axis=0) & (dimensions != UNASSIGNED)]):
        text = (
            f"The network has no edge for {listed(unconnected)}. The check for one dimension puts every "
            "item in the one factor all the same, but such items may not belong there."
        )
        notes.append(Note("unconnected_items", text, "warning"))
    return notes


def _walktrap(weights: Floats) -> Integers:
    graph, sizes = weighted_graph(weights)
    return np.array(graph.community_walktrap(sizes.tolist(), steps=4).as_clustering().membership)


def find_dimensions(
    correlations: Floats, weights: Floats, detect: Callable[[Floats], Integers] = _walktrap
) -> tuple[Integers, bool]:
    """Each item's dimension by `detect`, and whether the check for one dimension decided it instead.

    Dimensions are numbered from 1 by their first item. An item on its own is UNASSIGNED.
    """
    # An empty network says that nothing is reliably related, which no grouping of noise may overrule.
    if not weights.any():
        return np.full(len(weights), UNASSIGNED), False
    if (overall := _louvain(correlations)).max() == 1:
        return overall, True
    return numbered(detect(weights)), False


def weighted_graph(weights: Floats) -> tuple[igraph.Graph, Floats]:
    """The graph of the edges that are not zero, and the size of each."""
    first, second = np.nonzero(np.triu(weights, 1))
    graph = igraph.Graph(len(weights), list(zip(first.tolist(), second.tolist(), strict=True)))
    return graph, np.abs(weights[first, second])


def _louvain(correlations: Floats) -> Integers:
    strength = np.abs(correlations)
    # Louvain's outcome depends on the order of the items. This order does not depend on the columns'.
    order = np.argsort(strength.sum(axis=0), kind="stable")
    graph, first, second = _complete_graph(len(order))
    weights = strength[order[first], order[second]].tolist()
    with seeded_igraph(0):
        found = graph.community_multilevel(weights).membership
    return numbered(np.array(found)[np.argsort(order)])


@lru_cache(maxsize=2)
def _complete_graph(size: int) -> tuple[igraph.Graph, Integers, Integers]:
    graph = igraph.Graph.Full(size)
    first, second = np.array(graph.get_edgelist()).T
    return graph, first, second


def numbered(communities: Integers) -> Integers:
    """From 1 by their first member. A community of one is UNASSIGNED."""
    shared = communities[np.bincount(communities)[communities] > 1].tolist()
    numbers = {community: number for number, community in enumerate(dict.fromkeys(shared), 1)}
    return np.array([numbers.get(community, UNASSIGNED) for community in communities.tolist()])
