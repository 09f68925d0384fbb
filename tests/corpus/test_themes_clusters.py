"""The number of clusters, and the evidence for them."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.cluster.hierarchy import fcluster, ward
from sklearn.metrics import adjusted_rand_score, euclidean_distances, silhouette_score

from psyloom.corpus.themes import find_clusters
from psyloom.corpus.themes.clusters.evidence import Recurrence
from psyloom.corpus.themes.clusters.indices import cluster_indices, vote
from psyloom.corpus.themes.clusters.partitions import _silhouette
from psyloom.errors import DataError


def planted(k, seed, size=12, noise=0.5):
    generator = np.random.default_rng(seed)
    truth = np.repeat(np.arange(k), size + np.arange(k))
    return generator.normal(size=(k, 40))[truth] + generator.normal(0, noise, (len(truth), 40)), truth


def test_indices_agree_with_nbclust():
    """NbClust 3.0.1, with x = outer(1:60, 1:4, function(i, j) sin(i*i*j + j) + 3 * (i %% 3 == j %% 3))
    and NbClust(x, min.nc = 2, max.nc = 5, method = "ward.D2", index = ...). It prints four decimals."""
    i, j = np.arange(1, 61)[:, None], np.arange(1, 5)
    points = np.sin(i * i * j + j) + 3 * (i % 3 == j % 3)
    found = cluster_indices(points, {k: fcluster(ward(points), k, "maxclust") for k in range(2, 7)}, seed=0)
    assert_allclose(found["silhouette"], [0.4676, 0.5637, 0.4482, 0.3300], atol=6e-5)
    assert_allclose(
        found["point_biserial"], [0.6835, 0.8376, 0.7600, 0.6728], atol=3e-4
    )  # R divides by n - 1
    assert_allclose(found["krzanowski_lai"], [0.8398, 25.6474, 3.4939, 0.3416], atol=6e-5)
    # NbClust's spread is a root mean square, and scikit-learn's a mean.
    assert_allclose(found["davies_bouldin"], [0.8518, 0.6615, 1.0953, 1.3733], rtol=0.06)


@settings(max_examples=5)
@given(st.integers(2, 7), st.integers(0, 1_000))
def test_planted_clusters_are_found(k, seed):
    vectors, truth = planted(k, seed)
    found = find_clusters(vectors, seed=seed)
    assert adjusted_rand_score(found.labels, truth) == 1
    assert not found.is_weak
    assert not found.is_unsteady
    assert list(np.bincount(found.labels)[1:]) == sorted(np.bincount(truth), reverse=True)
    assert [found.centroids.assign(vectors[[row]])[0] for row in range(len(truth))] == list(found.labels)


def test_noise_is_called_weak_and_unsteady():
    found = find_clusters(np.random.default_rng(0).normal(size=(60, 40)))
    assert found.is_weak
    assert found.is_unsteady
    assert "agreement" not in found.votes


def test_a_cloud_that_is_always_cut_alike_holds_no_themes():
    vectors = np.random.default_rng(0).normal(size=(400, 40)) * np.r_[3, np.ones(39)]
    found = find_clusters(vectors, p_subjects=0.5)
    assert found.indices.at[2, "agreement"] > 0.7
    assert (found.k, found.structure) == (1, "none")
    voted = find_clusters(vectors, p_subjects=0.5, clusters_by="vote")
    assert (voted.k > 1, voted.structure) == (True, "none")


def test_the_seed_changes_no_cluster():
    vectors = np.random.default_rng(0).normal(size=(80, 40))
    first, *others = (find_clusters(vectors, seed=seed) for seed in range(3))
    assert first.structure == "unclear"
    assert all((first.labels == other.labels).all() for other in others)


def test_a_few_odd_posts_and_one_writers_posts_are_no_theme():
    vectors, truth = planted(4, 0, size=20)
    few = np.flatnonzero(truth < 3).tolist() + np.flatnonzero(truth == 3)[:3].tolist()
    assert find_clusters(vectors[few]).k == 3
    people = np.where(truth == 3, -1, np.arange(len(truth)))
    found = find_clusters(vectors, people=people)
    assert all(len(set(people[found.labels == label])) >= 5 for label in set(found.labels))


def test_wordings_of_one_theme_are_not_themes():
    generator = np.random.default_rng(0)
    wordings = generator.normal(size=(3, 200)).repeat(4, axis=0) + generator.normal(size=(12, 200))
    found = find_clusters(wordings.repeat(10, axis=0) + generator.normal(0, 0.3, (120, 200)))
    assert (found.k, found.structure) == (3, "clear")


def test_a_verdict_near_its_threshold_is_borderline():
    wobble = np.tile([[-0.1, 0], [0.1, 0]], (10, 1))
    verdicts = [Recurrence(wobble + np.array([mean, 0.9])) for mean in (0.6, 0.69, 0.71, 0.8)]
    assert [one.reaches() for one in verdicts] == [False, False, True, True]
    assert [one.is_borderline for one in verdicts] == [False, True, True, False]


def test_the_quick_silhouette_is_scikit_learns():
    vectors, truth = planted(3, 0, noise=2)
    truth[0] = 9  # a cluster of one
    assert _silhouette(euclidean_distances(vectors), truth) == pytest.approx(silhouette_score(vectors, truth))


def test_a_given_k_overrules_the_vote():
    found = find_clusters(planted(3, 0)[0], k=5)
    assert (found.k, found.votes["silhouette"]) == (5, 3)


def test_a_tie_goes_to_the_better_ranked_k():
    indices = pd.DataFrame(
        {
            "silhouette": [3, 1, 2],
            "point_biserial": [3, 1, 2],
            "davies_bouldin": [3, 1, 2],
            "krzanowski_lai": [1, 3, 2],
            "elbow": [1, 2, 3],
            "agreement": [1, 0.5, 0.95],
        },
        index=[2, 3, 4],
    )
    chosen, votes = vote(indices)
    assert list(votes.values()) == [2, 2, 3, 3, 4, 4]
    assert chosen == 4


def test_repeated_rows_are_not_different_texts():
    with pytest.raises(DataError, match="only 3 different"):
        find_clusters(np.tile(np.eye(3), (20, 1)))
