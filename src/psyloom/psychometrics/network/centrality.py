"""How central each item is, by qgraph's definitions, and whether that order survives dropping people."""

from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from psyloom.arrays import Flags, Floats
from psyloom.errors import FitError, check_at_least
from psyloom.parallel import DEFAULT_SEED, seeded_map
from psyloom.progress import Progress, silent
from psyloom.psychometrics.network.ega import EGA, weighted_graph
from psyloom.psychometrics.sample.screening import key_signs

MEASURES = ("strength", "expected_influence", "closeness", "betweenness", "bridge_strength")
DROPPED_SHARES = np.linspace(0.05, 0.75, 10)
"""bootnet's levels."""
FEWEST_CASE_DROPS = 10 * len(DROPPED_SHARES)
"""The CS coefficient rests on a 95% share at each level, so it needs some draws at each."""

_SIMILAR, _CERTAINTY = 0.7, 0.95


@dataclass(frozen=True)
class CentralityStability:
    """How well the items' centrality holds as people are dropped.

    Attributes
    ----------
    cs
        For each measure, the CS coefficient: the largest share of people that can be dropped.
    levels
        For each `measure` and share `dropped`: the `draws`, their `mean_correlation` with the whole sample,
        and the share that correlate above .7 (`share_similar`).
    draws
        The number of subsamples.
    failed
        How many of them could not be fitted.

    Examples
    --------
    >>> from psyloom.psychometrics import centrality_stability, ega
    >>> from psyloom.questionnaire import simulate
    >>> responses, items = simulate(300)
    >>> stability = centrality_stability(ega(responses), draws=100)
    >>> figure = stability.plot()
    """

    cs: pd.Series
    levels: pd.DataFrame = field(repr=False)
    draws: int
    failed: int

    def plot(self, ax: Axes | None = None) -> Figure:
        """Draw each measure's mean correlation with the whole sample's, by the share of people dropped.

        Parameters
        ----------
        ax
            The axes to draw on. By default the plot gets a figure of its own.
        """
        from psyloom.psychometrics.network.figures import draw_case_dropping

        return draw_case_dropping(self.levels, ax)


def centrality(network: pd.DataFrame, factors: pd.Series, *, reverse: Collection[str] = ()) -> pd.DataFrame:
    """Give each item's strength, expected influence, closeness, betweenness and bridge strength.

    An edge's length is 1 / |weight|, and betweenness counts each pair once. Closeness is empty if the network
    falls into pieces, and bridge strength if there is one factor.

    Parameters
    ----------
    network
        The edge weights, item by item, such as `EGA.network`.
    factors
        Each item's factor. It is missing for an item in none.
    reverse
        The reverse-keyed items. Expected influence is that of the items after reversing them.

    Examples
    --------
    >>> from psyloom.psychometrics import centrality, ega
    >>> from psyloom.questionnaire import simulate
    >>> responses, items = simulate(300)
    >>> fit = ega(responses)
    >>> strongest = centrality(fit.network, fit.factors)["strength"].nlargest(3)
    """
    signs = key_signs(network.index, reverse)
    values = _centralities(
        network.to_numpy() * np.outer(signs, signs), _crosses_factors(factors.reindex(network.index))
    )
    return pd.DataFrame(values, index=network.index.rename("item"), columns=list(MEASURES))


def centrality_stability(
    fit: EGA,
    factors: pd.Series | None = None,
    *,
    reverse: Collection[str] = (),
    draws: int = 500,
    seed: int = DEFAULT_SEED,
    jobs: int = 1,
    progress: Progress = silent,
) -> CentralityStability:
    """The case-dropping bootstrap and its CS coefficient (Epskamp, Borsboom and Fried, 2018).

    As in bootnet, CS is the largest share dropped at which more than 95% of subsamples correlate above .7
    with the whole sample. A subsample that cannot be fitted counts as dissimilar.

    Parameters
    ----------
    fit
        The result of `ega`.
    factors
        The factors for bridge strength. By default they are the fit's.
    reverse
        The reverse-keyed items. Expected influence is that of the items after reversing them.
    draws
        The number of subsamples, at least 100.
    seed
        The seed of the random draws.
    jobs
        The number of cores to use. It changes no result.
    progress
        Called with the name of the step, the count done and the total.

    Examples
    --------
    >>> from psyloom.psychometrics import centrality_stability, ega
    >>> from psyloom.questionnaire import simulate
    >>> responses, items = simulate(300)
    >>> cs = centrality_stability(ega(responses), draws=100).cs["strength"]
    """
    check_at_least("draws", draws, FEWEST_CASE_DROPS)
    estimator = fit.estimator
    crosses = _crosses_factors((fit.factors if factors is None else factors).reindex(fit.network.index))
    signs = key_signs(fit.network.index, reverse)
    flip = np.outer(signs, signs)
    whole = _centralities(fit.network.to_numpy() * flip, crosses)

    def draw(rng: np.random.Generator) -> tuple[float, bool, Floats]:
        dropped = rng.choice(DROPPED_SHARES)
        rows = rng.permutation(estimator.people)[: round(estimator.people * (1 - dropped))]
        try:
            weights = estimator.from_rows(rows).weights
        except FitError:
            return dropped, True, np.full(len(MEASURES), np.nan)
        return dropped, False, _correlate(whole, _centralities(weights * flip, crosses))

    outcomes = seeded_map(draw, draws, seed=seed, jobs=jobs, step="Dropping cases", progress=progress)
    dropped, failed, correlations = zip(*outcomes, strict=True)
    by_draw = pd.DataFrame(correlations, columns=list(MEASURES), index=pd.Index(dropped, name="dropped"))
    similar = (by_draw > _SIMILAR).groupby("dropped").mean()
    holds = similar > _CERTAINTY
    is_defined = ~np.isnan(_correlate(whole, whole))
    levels = pd.DataFrame(
        {"mean_correlation": by_draw.groupby("dropped").mean().unstack(), "share_similar": similar.unstack()}
    ).reset_index(names=["measure", "dropped"])
    levels.insert(2, "draws", levels["dropped"].map(by_draw.index.value_counts()))
    cs = holds.mul(holds.index, axis=0).max().where(is_defined).rename("cs").rename_axis("measure")
    return CentralityStability(cs, levels[levels["measure"].map(cs).notna()], draws, sum(failed))


def _crosses_factors(factors: pd.Series) -> Flags | None:
    """An item in no factor is outside everyone's factor."""
    codes = pd.factorize(factors)[0]
    return (codes[:, None] != codes) | (codes < 0) if factors.nunique() > 1 else None


def _centralities(weights: Floats, crosses: Flags | None) -> Floats:
    size, undefined = np.abs(weights), np.full(len(weights), np.nan)
    graph, sizes = weighted_graph(weights)
    lengths = (1 / sizes).tolist() or None
    closeness = graph.closeness(weights=lengths, normalized=False) if graph.is_connected() else undefined
    betweenness = graph.betweenness(weights=lengths)
    bridge_strength = undefined if crosses is None else (size * crosses).sum(axis=0)
    return np.column_stack([size.sum(axis=0), weights.sum(axis=0), closeness, betweenness, bridge_strength])


def _correlate(first: Floats, second: Floats) -> Floats:
    """Column by column. NaN where one is undefined or constant."""
    first, second = first - first.mean(axis=0), second - second.mean(axis=0)
    with np.errstate(invalid="ignore", divide="ignore"):
        return (first * second).sum(axis=0) / np.sqrt((first**2).sum(axis=0) * (second**2).sum(axis=0))
