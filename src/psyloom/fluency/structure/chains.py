"""Moves between clusters as a Markov chain."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.stats import rankdata

from psyloom.doors import option
from psyloom.errors import SettingError
from psyloom.fluency.clusters import Matrix
from psyloom.fluency.options import Options
from psyloom.fluency.scope import correlation
from psyloom.psychometrics.kernels.journeys import solve_chain


class Chain(NamedTuple):
    states: NDArray[np.intp]  # the clusters that were visited, from 0
    transitions: Matrix  # from row to column
    steady_state: Matrix
    passage_times: Matrix  # mean first passage times, 0 on the diagonal


def markov_chain(
    moves: ArrayLike, visited: ArrayLike | None = None, *, teleportation: float = Options.teleportation
) -> Chain:
    """A chain with its steady state and passage times. From a state that nobody left, any move is as likely.

    Parameters
    ----------
    moves
        Their counts, from the row's state to the column's.
    visited
        Whether each state was visited. The others are left out.
    teleportation
        The share of moves that are random.

    Examples
    --------
    >>> from psyloom import fluency
    >>> fluency.markov_chain([[1, 3], [3, 1]]).steady_state.round(6).tolist()
    [0.5, 0.5]
    """
    if not 0 <= teleportation <= 1:
        raise SettingError(f"{option('teleportation')} must be from 0 to 1, but it is {teleportation}.")
    counts = np.asarray(moves, dtype=float)
    states = np.arange(len(counts)) if visited is None else np.flatnonzero(visited)
    return Chain(states, *solve_chain(np.ascontiguousarray(counts[states][:, states]), float(teleportation)))


def _on_common_states(first: Chain, second: Chain) -> dict[str, tuple[Matrix, Matrix]]:
    """Both chains' steady states and passage times, as vectors over the states that both visited."""
    _, a, b = np.intersect1d(first.states, second.states, assume_unique=True, return_indices=True)
    return {
        "steady_state": (first.steady_state[a], second.steady_state[b]),
        "passage_times": (first.passage_times[a][:, a].ravel(), second.passage_times[b][:, b].ravel()),
    }


def compare_chains(first: Chain, second: Chain) -> list[dict[str, float | str]]:
    """The paper's five comparisons. `frobenius` is the first matrix's norm minus the second's.

    Parameters
    ----------
    first, second
        From `markov_chain`.

    Examples
    --------
    >>> from psyloom import fluency
    >>> chain = fluency.markov_chain([[1, 3], [2, 1]])
    >>> fluency.compare_chains(chain, chain)[0]["euclidean"]
    0.0
    """
    rows: list[dict[str, float | str]] = []
    for descriptor, (a, b) in _on_common_states(first, second).items():
        common = len(np.intersect1d(first.states, second.states))
        row = dict.fromkeys(["pearson", "spearman", "covariance", "euclidean", "frobenius"], np.nan)
        if common > 1:
            row["pearson"] = correlation(a, b)
            row["spearman"] = correlation(rankdata(a.round(10)), rankdata(b.round(10)))
            row["covariance"] = np.cov(a, b)[0, 1]
            row["euclidean"] = float(np.linalg.norm(a - b))
            if descriptor == "passage_times":
                row["frobenius"] = float(np.linalg.norm(a) - np.linalg.norm(b))
        rows.append({"descriptor": descriptor, "common_states": common, **row})
    return rows
