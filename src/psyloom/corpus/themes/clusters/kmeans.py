"""k-means on the posts' vectors, with as many clusters as the evidence supports."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from sklearn import config_context
from sklearn.decomposition import PCA
from sklearn.metrics import silhouette_samples
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from psyloom.arrays import Vectors
from psyloom.corpus.themes.clusters.evidence import (
    Recurrence,
    are_apart,
    are_unlike,
    halving,
    numbered_people,
    too_small,
)
from psyloom.corpus.themes.clusters.figures import draw_map
from psyloom.corpus.themes.clusters.indices import cluster_indices, vote
from psyloom.corpus.themes.clusters.partitions import FEWEST_IN_A_THEME, Points, partitions
from psyloom.corpus.themes.clusters.subjects import LEVEL
from psyloom.corpus.themes.hierarchy import Hierarchy, Labels, closeness
from psyloom.corpus.themes.options import FEWEST_POSTS, ClustersBy
from psyloom.doors import option
from psyloom.downloads import EncoderId
from psyloom.errors import DataError, check_at_least
from psyloom.parallel import ordered_map
from psyloom.progress import Progress, silent
from psyloom.prose import counted

Structure = Literal["clear", "unclear", "none"]

WEAK_SILHOUETTE = 0.25

_MOST_CLUSTERS_TRIED = 12
_FEWEST_HALVINGS, _MOST_HALVINGS = 8, 48
_MEGABYTES_OF_DISTANCES = 128


class Centroids(NamedTuple):
    """All that it takes to give a new post its cluster.

    Attributes
    ----------
    mean
        The mean of the fitted vectors, which is taken from each new one.
    centres
        A row for each cluster, cluster 1 first.
    encoder, language
        The name and revision of the vectors' encoder, where it is known, and the code of the texts' language.
    hierarchy
        Where the clusters are groups of fine themes, those. `assign_posts` then goes by a post's sentences.

    Examples
    --------
    >>> import numpy as np
    >>> from psyloom.corpus.themes import find_clusters
    >>> vectors = np.random.default_rng(0).normal(size=(20, 4)) + np.repeat([[9], [-9]], [12, 8], axis=0)
    >>> find_clusters(vectors, k=2).centroids.assign(np.full((1, 4), -9.0)).tolist()
    [2]
    """

    mean: Vectors
    centres: Vectors
    encoder: EncoderId | None = None
    language: str = "en"
    hierarchy: Hierarchy | None = None

    def assign(self, vectors: Vectors) -> Labels:
        """The nearest cluster, from 1. Each row's answer is the same whatever rows come with it."""
        return closeness(vectors, self.mean, self.centres).argmax(axis=1) + 1


@dataclass(frozen=True)
class Clusters:
    """What `find_clusters` gives.

    Attributes
    ----------
    labels
        Each post's cluster. They count from 1, the largest first.
    centroids
        What `assign_posts` needs for new posts.
    silhouettes, positions
        Each post's silhouette, and its place on the first two principal components.
    structure
        "clear" if the evidence supports these clusters as themes, "none" if the posts show no themes, and
        otherwise "unclear". Under "none" there is one cluster, unless a number was asked for.
    is_borderline
        Whether another seed could change the structure, or the number of clusters.
    agreement
        The mean adjusted Rand index between clusters that were fitted on two halves of the people. With one
        cluster, it is that of the division that was rejected.
    steadiness
        Each cluster's mean Jaccard overlap with its best match in a half.
    small
        The clusters with too few posts or people to be themes. There are none unless a number was asked for.
    p_subjects
        As it was given to `find_clusters`.
    indices, votes
        The indices of each number of clusters, and the number that each index chose.

    Examples
    --------
    >>> import numpy as np
    >>> from psyloom.corpus.themes import find_clusters
    >>> vectors = np.random.default_rng(0).normal(size=(20, 4)) + np.repeat([[9], [-9]], [12, 8], axis=0)
    >>> clusters = find_clusters(vectors, k=2)
    >>> clusters.k, clusters.is_weak
    (2, False)
    >>> figure = clusters.plot()
    """

    labels: Labels
    centroids: Centroids
    silhouettes: Vectors
    positions: Vectors
    structure: Structure
    is_borderline: bool
    agreement: float
    steadiness: Vectors
    small: tuple[int, ...]
    p_subjects: float
    indices: pd.DataFrame
    votes: dict[str, int]

    @property
    def k(self) -> int:
        return len(self.centroids.centres)

    @property
    def silhouette(self) -> float:
        return float(self.silhouettes.mean())

    @property
    def is_weak(self) -> bool:
        return self.silhouette < WEAK_SILHOUETTE

    @property
    def is_unsteady(self) -> bool:
        return self.structure != "clear"

    def plot(self, ax: Axes | None = None) -> Figure:
        """Draw the posts on the first two principal components, on `ax` or on a figure of its own."""
        dots = pd.DataFrame(self.positions, columns=["x", "y"]).assign(cluster=self.labels)
        return draw_map(dots, {cluster: f"T{cluster}" for cluster in self.labels}, ax)


def check_enough_posts(count: int, k: int | None) -> None:
    if count < FEWEST_POSTS:
        raise DataError(
            f"There {'is' if count == 1 else 'are'} only {counted(count, 'different text')}, and "
            f"themes need at least {FEWEST_POSTS}. Check that {option('text')} names the column with the "
            f"texts, and that {option('where')} keeps enough rows."
        )
    if k and k * FEWEST_IN_A_THEME > count:
        raise DataError(
            f"{k} clusters need at least {k * FEWEST_IN_A_THEME} different texts, and there are {count}. Ask "
            f"for {option('k', count // FEWEST_IN_A_THEME)} or fewer."
        )


def find_clusters(
    vectors: Vectors,
    *,
    k: int | None = None,
    clusters_by: ClustersBy = "evidence",
    people: Sequence[int] | None = None,
    p_subjects: float = np.nan,
    seed: int = 0,
    jobs: int = 1,
    progress: Progress = silent,
) -> Clusters:
    """Cluster vectors by k-means, after centring them and scaling them to unit length.

    Parameters
    ----------
    vectors
        A row for each post, such as `read_meanings(texts).vectors`. At least 20 must differ.
    k
        The number of clusters.
    clusters_by
        Without `k`, "evidence" takes the most clusters that are large enough, unlike each other, and found
        again in halves of the people. With "vote", six indices choose.
    people
        A number for each post's writer. Without them, every post stands alone.
    p_subjects
        The p-value of a test that the posts differ in subject. Unless it is below .01, clusters are themes
        only if there are gaps between them. Without it, they are at worst "unclear".
    seed
        It draws the halves. The clusters of a given number do not depend on it.
    jobs
        The number of cores to use. It changes no result.
    progress
        Called with the step, the work done and the total.

    Examples
    --------
    >>> import numpy as np
    >>> from psyloom.corpus.themes import find_clusters
    >>> vectors = np.random.default_rng(0).normal(size=(20, 4)) + np.repeat([[9], [-9]], [12, 8], axis=0)
    >>> np.bincount(find_clusters(vectors, k=2).labels).tolist()
    [0, 12, 8]
    """
    check_at_least("k", 2 if k is None else k, 2)
    check_at_least("seed", seed, 0)
    distinct = len(np.unique(vectors.round(5), axis=0))
    check_enough_posts(distinct, k)
    # What all posts share (the prompt, the forum's manner) tells no theme from another.
    mean = vectors.mean(axis=0)
    points = normalize(vectors - mean).astype(np.float32)
    writers = numbered_people(range(len(points)) if people is None else people)
    tried = range(2, min(_MOST_CLUSTERS_TRIED, distinct // FEWEST_IN_A_THEME) + 2)
    has_subjects = p_subjects < LEVEL
    # On one thread, sums are rounded alike on any number of cores.
    with (
        threadpool_limits(limits=1),
        config_context(working_memory=_MEGABYTES_OF_DISTANCES, skip_parameter_validation=True),
    ):
        fits = partitions(points, sorted({*tried, k or 2}))
        divisions = {count: fit.labels_ for count, fit in fits.items()}
        indices = cluster_indices(points, {count: divisions[count] for count in tried}, seed)
        large = [count for count in sorted({*tried[:-1], k or 2}) if not too_small(divisions[count], writers)]
        apart = [count for count in divisions if are_apart(points, divisions[count])]
        last = [
            count for count in apart if count + 1 not in apart or too_small(divisions[count + 1], writers)
        ]
        unlike = [
            count for count in large if are_unlike(vectors, divisions[count], has_last_gap=count in last)
        ]
        # A number that the user asked for may be one of finer themes, which resemble each other.
        judged = unlike if not k and clusters_by == "evidence" else large
        # Any large sample can be cut in the same two again. Without gaps, a coarse cut shows no number.
        overlapping = [count for count in judged if has_subjects and count >= max(unlike, default=0)]
        possible = [count for count in judged if count in overlapping or count in apart]
        halved = {count: divisions[count] for count in sorted({*tried[:-1], k or 2})}
        deciding = [count for count in possible if count == (k or count)]
        recurrence = _recurrence(points, writers, halved, deciding, seed, jobs, progress)
        indices["agreement"] = [recurrence[count].agreement for count in indices.index]
        voted, votes = vote(indices)
        supported = [count for count in possible if recurrence[count].reaches()]
        asked = k or (voted if clusters_by == "vote" else None)
        chosen = asked or max(supported or unlike or [2])
        is_open = supported or (not p_subjects >= LEVEL and (asked or unlike))
        structure: Structure = "clear" if chosen in supported else "unclear" if is_open else "none"
        rivals = [chosen] if asked else [count for count in possible if count >= max(supported, default=0)]

        by_size = np.argsort(-np.bincount(divisions[chosen]), kind="stable")
        centres, steadiness = fits[chosen].cluster_centers_[by_size], recurrence[chosen].steadiness[by_size]
        if structure == "none" and not asked:
            centres, steadiness = points.mean(axis=0, keepdims=True), np.full(1, np.nan)
        centroids = Centroids(mean, centres.astype(float))
        labels = centroids.assign(vectors)
        silhouettes = silhouette_samples(points, labels) if len(centres) > 1 else np.zeros(len(points))
        positions = PCA(2, svd_solver="covariance_eigh").fit_transform(points.astype(float))
    return Clusters(
        labels=labels,
        centroids=centroids,
        silhouettes=silhouettes.astype(float),
        positions=positions,
        structure=structure,
        is_borderline=any(count in possible and recurrence[count].is_borderline for count in rivals),
        agreement=recurrence[chosen].agreement,
        steadiness=steadiness,
        small=tuple(too_small(labels, writers)),
        p_subjects=p_subjects,
        indices=indices,
        votes=votes,
    )


def _recurrence(
    points: Points,
    people: Labels,
    divisions: Mapping[int, Labels],
    deciding: Sequence[int],
    seed: int,
    jobs: int,
    progress: Progress,
) -> dict[int, Recurrence]:
    """The `deciding` numbers of clusters get further halvings while their verdict is in doubt."""
    draws: dict[int, list[Vectors]] = {count: [] for count in divisions}
    generator = np.random.default_rng(seed)
    for _ in range(_MOST_HALVINGS // _FEWEST_HALVINGS):
        task, streams = partial(halving, points, people, divisions), generator.spawn(_FEWEST_HALVINGS)
        for rows in ordered_map(task, streams, jobs=jobs, step="Clustering", progress=progress):
            for count, row in rows.items():
                draws[count].append(row)
        doubtful = (count for count in deciding if Recurrence(np.array(draws[count])).is_borderline)
        if not (divisions := {count: divisions[count] for count in doubtful}):
            break
    return {count: Recurrence(np.array(rows)) for count, rows in draws.items()}
