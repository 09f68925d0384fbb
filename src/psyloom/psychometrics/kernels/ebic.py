"""Choose the graphical lasso's penalty by the extended BIC, on a logarithmic grid."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from psyloom.arrays import Floats, Integers
from psyloom.doors import option
from psyloom.errors import FitError
from psyloom.psychometrics.kernels.compiling import is_at_hand, kernel
from psyloom.psychometrics.kernels.glasso import log_determinant, solve

Singles = NDArray[np.float32]

GRID_SIZE = 100
SMALLEST_PENALTY = 0.1
"""As a share of the largest correlation. This is EGAnet's; qgraph and bootnet use 0.01."""
FALLBACK_GAMMAS = (0.5, 0.25, 0.0)
TOLERANCE = 1e-8

# A penalty is first solved roughly, and then ever more exactly for as long as it could be the best.
_TOLERANCES = (5e-4, 1e-4, 1e-5, TOLERANCE)
_FIRST_STRIDE = 10
_UNSOLVED = -1


class Caution(NamedTuple):
    """What the search allows for, before it rules a penalty out."""

    doubtful_edge: float  # a rough fit may be wrong about entries that are smaller than so many tolerances
    dip: float  # between two penalties, the edges may fall below the fewer of theirs by so many roots of it


THOROUGH = Caution(10.0, math.inf)
FOR_RESAMPLES = Caution(1.0, 0.25)


class LassoFit(NamedTuple):
    weights: Floats  # partial correlations, with a zero diagonal
    penalty: float
    grid_position: int  # 1 is the smallest penalty
    gamma: float
    ebic: float
    violation: float  # of the optimality conditions


def is_compiled() -> bool:
    return is_at_hand(_search)


def select_network(
    correlations: Floats,
    n: float,
    gamma: float | None = None,
    smallest_penalty: float = SMALLEST_PENALTY,
    caution: Caution = THOROUGH,
) -> LassoFit:
    """Find the penalty of the grid with the lowest EBIC.

    Without a `gamma`, .5 is tried, then .25 and 0 while the chosen network leaves an item unconnected.
    """
    items = len(correlations)
    correlations = np.ascontiguousarray(correlations)
    # The floor keeps the grid positive when nothing correlates at all.
    largest = max(np.abs(correlations - np.eye(items)).max(), 1e-12)
    penalties = largest * smallest_penalty ** np.linspace(1, 0, GRID_SIZE)
    gammas = np.array(FALLBACK_GAMMAS if gamma is None else (gamma,), dtype=float)
    edge_costs = math.log(n) + 4 * gammas * math.log(items)
    precision, tried, position, ebic, violation = _search(
        correlations, penalties, float(n), edge_costs, *caution
    )
    if math.isnan(ebic):
        raise FitError(
            "The graphical lasso did not reach its optimum, which points to items that are almost "
            f"copies or sums of others. Remove such items, or try {option('correlation', 'pearson')}."
        )
    scale = 1 / np.sqrt(precision.diagonal())
    weights = 0.0 - precision * np.outer(scale, scale)
    np.fill_diagonal(weights, 0.0)
    return LassoFit(weights, float(penalties[position]), position + 1, float(gammas[tried]), ebic, violation)


@kernel()
def _search(
    correlations: Floats, penalties: Floats, n: float, edge_costs: Floats, doubtful_edge: float, dip: float
) -> tuple[Floats, int, int, float, float]:
    """Work on whichever penalty could have the lowest EBIC, until that is one which is solved exactly.

    Returns its precision matrix, the place of the edge cost, its position, its EBIC (NaN on failure) and its
    violation.
    """
    items, count = len(correlations), len(penalties)
    levels, violations = np.full(count, _UNSOLVED), np.zeros(count)
    misfits, edges = np.zeros(count), np.zeros(count)  # the least that they can be, by what is known
    covariance, slopes, identity = np.empty((items, items)), np.empty((items, items)), np.eye(items)
    # A solution's covariance and slopes are kept only to start others from, so single precision will do.
    starts, precisions = [np.zeros((2, items, items), np.float32)] * count, [identity] * count
    levels[-1], misfits[-1] = len(_TOLERANCES) - 1, n * items  # the largest penalty leaves no edge
    _store(identity, np.zeros((items, items)), starts[-1])
    starts[0] = np.empty((2, items, items), np.float32)
    _store(correlations, np.zeros((items, items)), starts[0])  # the covariance at a penalty of 0
    tried, below, position, above = 0, 0, 0, count - 1
    while True:
        lower = penalties[below] if levels[below] != _UNSOLVED else 0.0
        share = (penalties[position] - lower) / (penalties[above] - lower) if below < above else 0.0
        _blend(correlations, penalties[position], share, starts[below], starts[above], covariance, slopes)
        levels[position] += 1
        tolerance, precision = _TOLERANCES[levels[position]], np.empty((items, items))
        violation = solve(correlations, penalties[position], tolerance, covariance, slopes, precision)
        doubt = 0.0 if tolerance == TOLERANCE else tolerance
        trace, sure_edges = _summarise(correlations, precision, doubtful_edge * doubt)
        misfit = n * (trace - log_determinant(precision) - doubt * math.sqrt(items))
        if violation < tolerance and not math.isnan(misfit):
            misfits[position], edges[position], violations[position] = misfit, sure_edges, violation
        elif doubt:
            misfits[position] = -np.inf  # nothing is known, so it is next
        else:
            return precision, tried, position, np.nan, violation
        starts[position] = np.empty((2, items, items), np.float32)
        _store(covariance, slopes, starts[position])
        if not doubt:
            precisions[position] = precision
        while True:
            below, above, ebic = _most_promising(levels, misfits, edges, edge_costs[tried], dip)
            position = min((below + above) // 2, 2 * below + _FIRST_STRIDE)  # far jumps are slow to solve
            if levels[position] < len(_TOLERANCES) - 1:
                break
            if tried + 1 == len(edge_costs) or _is_every_item_linked(precisions[position]):
                return precisions[position], tried, position, ebic, violations[position]
            tried += 1


@kernel()
def _most_promising(
    levels: Integers, misfits: Floats, edges: Floats, edge_cost: float, dip: float
) -> tuple[int, int, float]:
    """What could have the lowest EBIC, and that bound: one solved position twice, or the two around a gap.

    Misfit never falls as the penalty grows.
    """
    first, last, lowest, below = 0, 0, misfits[0] + edge_cost * edges[0], 0
    for above in range(1, len(levels)):
        if levels[above] == _UNSOLVED:
            continue
        fewest = min(edges[below], edges[above])
        between = misfits[below] + edge_cost * max(fewest - dip * math.sqrt(fewest + 1), 0.0)
        if above - below > 1 and between < lowest:
            first, last, lowest = below, above, between
        if misfits[above] + edge_cost * edges[above] < lowest:
            first, last, lowest = above, above, misfits[above] + edge_cost * edges[above]
        below = above
    return first, last, lowest


@kernel()
def _blend(
    correlations: Floats,
    penalty: float,
    share: float,
    lower: Singles,
    upper: Singles,
    covariance: Floats,
    slopes: Floats,
) -> None:
    """A mixture of two solutions is positive definite and within its penalty, as a start must be."""
    for i in range(len(correlations)):
        for j in range(len(correlations)):
            gap = (1 - share) * lower[0, i, j] + share * upper[0, i, j] - correlations[i, j]
            covariance[i, j] = correlations[i, j] + max(-penalty, min(penalty, gap))
            slopes[i, j] = (1 - share) * lower[1, i, j] + share * upper[1, i, j]
        covariance[i, i] = 1.0


@kernel()
def _store(covariance: Floats, slopes: Floats, start: Singles) -> None:
    for i in range(len(covariance)):
        for j in range(len(covariance)):
            start[0, i, j], start[1, i, j] = covariance[i, j], slopes[i, j]


@kernel(fastmath={"reassoc"})
def _summarise(correlations: Floats, precision: Floats, doubtful: float) -> tuple[float, int]:
    trace, sure_edges = 0.0, 0
    for i in range(len(precision)):
        trace += precision[i, i]
        for j in range(i):
            trace += 2 * correlations[i, j] * precision[i, j]
            sure_edges += abs(precision[i, j]) > doubtful
    return trace, sure_edges


@kernel()
def _is_every_item_linked(precision: Floats) -> bool:
    for i in range(len(precision)):
        entries = 0
        for j in range(len(precision)):
            entries += precision[i, j] != 0.0
        if entries < 2:
            return False
    return True
