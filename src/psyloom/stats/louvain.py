"""One run of Louvain's method depends on luck, so keep the best of several."""

from functools import partial
from typing import NamedTuple

import igraph
import numpy as np
from numpy.typing import NDArray

from psyloom.parallel import seeded_igraph


class Louvain(NamedTuple):
    labels: NDArray[np.intp]  # of the best run, by vertex; 1 is the largest community
    modularity: float
    partitions: NDArray[np.intp]  # a row for each run, numbered from 0 as igraph does
    best: int  # its row
    agreement: NDArray[np.float64]  # by run: its adjusted Rand index with the best
    modularities: NDArray[np.float64]  # by run


def best_louvain(graph: igraph.Graph, *, runs: int, seed: int) -> Louvain:
    """The run with the highest modularity. Links count by their attribute "weight", if they have one."""
    weights = "weight" if graph.ecount() and graph.is_weighted() else None
    with seeded_igraph(seed):
        found = [graph.community_multilevel(weights) for _ in range(runs)]
    # Equal modularities are common. Settling them by the partition keeps the seed from choosing.
    best = max(range(runs), key=lambda run: (round(found[run].modularity, 12), found[run].membership))
    chosen = found[best]
    rand = partial(igraph.compare_communities, chosen, method="adjusted_rand")
    agreement = [1.0 if run.membership == chosen.membership else rand(run) for run in found]
    ranks = np.argsort(np.argsort([-size for size in chosen.sizes()], kind="stable"))
    partitions = np.array([run.membership for run in found])
    modularities = np.array([run.modularity for run in found])
    return Louvain(
        ranks[partitions[best]] + 1, chosen.modularity, partitions, best, np.array(agreement), modularities
    )
