"""The regions of a space: k-means clusters of the words that were said."""

import warnings
from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, ward
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits

from psyloom.doors import option
from psyloom.errors import DataError, SettingError, check_at_least
from psyloom.fluency.options import MOST_CLUSTERS, Options

Matrix = NDArray[np.float64]
FEWEST_WORDS = 6

_MOST_TRIED = 40
_SPREAD = 1 / 3  # of k, on either side of the elbow
_MOST_WORDS_FITTED = 1_500  # the commonest; the rest join the nearest cluster


@dataclass(frozen=True, repr=False)
class Clusters:
    """Numbered from 1, by how often their words were said."""

    words: pd.DataFrame  # by word: cluster, count (of lists)
    table: pd.DataFrame  # by cluster: name, n_words, count
    elbow: pd.DataFrame  # k, inertia, chosen
    points: Matrix  # the words' vectors at length 1
    runs: NDArray[np.intp]  # clusterings by words, numbered from 0: these clusters, and then others as good


def find_clusters(
    lists: Sequence[Sequence[str]],
    vectors: pd.DataFrame,
    *,
    k: int | None = None,
    clusterings: int = Options.clusterings,
    seed: int = 0,
    shown: Set[str] | None = None,
) -> Clusters:
    """Cluster the words that were said, by k-means.

    The elbow is the k whose inertia lies furthest below the straight line from the first to the last. The
    clusters that are shown start from Ward's, so they need no seed. Word vectors fall into no sharp clusters,
    so scores and tests are averaged over further runs, from random starts and with k around the elbow.

    Parameters
    ----------
    lists
        Each list's cleaned words, in the order in which they were said.
    vectors
        From `embed`.
    k
        The number of clusters. By default, the elbow.
    clusterings
        The number of runs in all. With 1 there are only the clusters that are shown.
    seed
        For the starts of the further runs.
    shown
        If given, only these words name a cluster.

    Examples
    --------
    >>> from psyloom import fluency
    >>> import numpy as np, pandas as pd
    >>> words = ["cat", "dog", "cow", "pig", "hen", "owl"]
    >>> vectors = pd.DataFrame(np.random.default_rng(0).normal(size=(6, 4)), words)
    >>> len(fluency.find_clusters([words], vectors, k=2).table)
    2
    """
    counts = pd.Series(Counter(chain.from_iterable(map(set, lists))), dtype=int)
    counts = counts.reindex(vectors.index).dropna().astype(int)
    points = vectors.loc[counts.index].to_numpy(dtype=float)
    points = points / np.linalg.norm(points, axis=-1, keepdims=True)
    fitted = points[np.argsort(-counts.to_numpy(), kind="stable")[:_MOST_WORDS_FITTED]]
    different = len(np.unique(fitted, axis=0))
    if different < FEWEST_WORDS:
        raise DataError(
            f"Clusters need {FEWEST_WORDS} different words with a vector, and there are {different}."
        )
    if k is not None and not 2 <= k <= min(different, MOST_CLUSTERS):
        raise SettingError(f"{option('k')} must be from 2 to {min(different, MOST_CLUSTERS)}, but it is {k}.")

    check_at_least("clusterings", clusterings, 1)
    tried = np.arange(1, max(min(_MOST_TRIED, different // 2), k or 0) + 1)
    with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        fits = [
            KMeans(len(starts), init=starts).fit(fitted)
            for starts in (
                pd.DataFrame(fitted).groupby(cut).mean().to_numpy() for cut in _cuts(fitted, tried)
            )
        ]
        inertia = np.array([fit.inertia_ for fit in fits])
        below_line = np.linspace(inertia[0], inertia[-1], len(tried)) - inertia
        chosen = k or max(int(tried[below_line.argmax()]), 2)
        labels = fits[chosen - 1].predict(points)
        spread = 0 if k else _SPREAD
        sizes = (chosen * np.linspace(1 - spread, 1 + spread, clusterings - 1)).round().clip(2, different)
        states = np.random.SeedSequence(seed).generate_state(len(sizes)).tolist()
        others = [
            KMeans(int(size), random_state=state).fit(fitted).predict(points)
            for size, state in zip(sizes, states, strict=True)
        ]
    order = counts.groupby(labels).sum().sort_values(ascending=False, kind="stable").index
    words = pd.DataFrame({"cluster": order.get_indexer(labels) + 1, "count": counts}).rename_axis("word")
    grouped = words.sort_values("count", ascending=False, kind="stable").reset_index().groupby("cluster")

    def name(found: pd.Series) -> str:
        allowed = found if shown is None else found[found.isin(shown)]
        return ", ".join(allowed.head(3)) or "(words not shown)"

    table = grouped.agg(name=("word", name), n_words=("word", "size"), count=("count", "sum"))
    elbow = pd.DataFrame({"k": tried, "inertia": inertia, "chosen": tried == chosen})
    runs = [words["cluster"].to_numpy() - 1, *(np.unique(run, return_inverse=True)[1] for run in others)]
    return Clusters(words, table, elbow, points, np.array(runs))


def _cuts(points: Matrix, sizes: NDArray[np.intp]) -> list[NDArray[np.intp]]:
    tree = ward(points)
    return [fcluster(tree, size, "maxclust") for size in sizes]


def explorative_potential(lists: Sequence[Sequence[str]], clusters: Clusters) -> pd.DataFrame:
    """For each list, the clusters that it visits, and the words that those hold, as means over the runs.

    Parameters
    ----------
    lists
        Each list's cleaned words, in the order in which they were said.
    clusters
        From `find_clusters`.

    Examples
    --------
    >>> from psyloom import fluency
    >>> import numpy as np, pandas as pd
    >>> words = ["cat", "dog", "cow", "pig", "hen", "owl"]
    >>> vectors = pd.DataFrame(np.random.default_rng(0).normal(size=(6, 4)), words)
    >>> clusters = fluency.find_clusters([words], vectors, k=2)
    >>> fluency.explorative_potential([words], clusters)["clusters_visited"].tolist()
    [2.0]
    """
    place = {word: row for row, word in enumerate(clusters.words.index)}
    said = sparse.lil_array((len(lists), len(place)))
    for row, words in enumerate(lists):
        said[row, [place[word] for word in words if word in place]] = 1
    said, totals = said.tocsr(), np.zeros((len(lists), 2))
    for run in clusters.runs:
        is_visited = said @ np.eye(run.max() + 1)[run] > 0
        totals += np.column_stack([is_visited.sum(axis=1), is_visited @ np.bincount(run)])
    means = np.where(totals > 0, totals / len(clusters.runs), np.nan)
    return pd.DataFrame(means, columns=["clusters_visited", "potential_words"])
