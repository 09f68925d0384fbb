import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.cluster.hierarchy import cut_tree, linkage
from scipy.spatial.distance import cdist, pdist
from scipy.stats import spearmanr

from psyloom import fluency
from psyloom.stats import adjusted_rand

SCHEME = {"dog": ["pet", "canine"], "cat": ["pet", "feline"], "lion": ["feline"], "ant": ["insect"]}
WORDS = [f"w{number:02}" for number in range(40)]
REGION = np.arange(40) // 8
VECTORS = pd.DataFrame(3 * np.eye(12)[REGION] + np.random.default_rng(0).normal(0.3, 0.2, (40, 12)), WORDS)


def test_standard_scores_by_hand():
    lists = [["dog", "zzz", "cat", "lion", "ant", "dog", "zzz"], ["zzz"], []]
    scores = fluency.score_lists(lists, SCHEME, SCHEME)
    assert scores.iloc[0].to_dict() == {
        "n_responses": 7, "n_words": 5, "perseverations": 2, "n_correct": 4, "intrusions": 2,
        "switches_static": 3, "switch_rate_static": 3 / 7, "cluster_size_static": 5 / 4,
        "switches_fluid": 2, "switch_rate_fluid": 2 / 7, "cluster_size_fluid": 5 / 3,
    }  # fmt: skip
    assert scores.loc[1, "switches_fluid":].fillna(-1).tolist() == [0, 0, -1]
    assert scores.loc[2, "switches_static":].isna().all()
    assert fluency.score_lists(lists)[["intrusions", "switches_fluid"]].isna().all(axis=None)


def test_switches_by_hand():
    similarities = [0.2, 0.8, 0.3, 0.32, 0.9, 0.88, 0.1]
    assert fluency.similarity_drop(similarities).tolist() == [2, 0, 0, 1, 0, 0, 0, 2]
    assert fluency.delta_similarity(similarities).tolist() == [2, 1, 0, 1, 1, 0, 0, 1]


@pytest.mark.parametrize("metric", ["cosine", "euclidean"])
@given(st.lists(st.sampled_from([*WORDS, "unknown"]), min_size=2, max_size=15))
def test_paths_equal_their_definitions(metric, words):
    row = fluency.measure_paths([words], VECTORS, VECTORS, metric=metric).iloc[0]
    points = VECTORS.loc[[word for word in dict.fromkeys(words) if word in WORDS]].to_numpy()
    assert row["n_no_vector"] == ("unknown" in words)
    if len(points) < 2:
        assert row["max_jump":"cluster_size_delta"].isna().all()
        assert "fewer than 2" in row["reason"]
        return
    jumps, pairs = cdist(points, points, metric).diagonal(1), pdist(points, metric)
    inside = cdist(VECTORS, [points.mean(axis=0)], metric) <= pairs.max() / 2 + 1e-9
    wanted = [jumps.max(), pdist(points).max(), pdist(points, "cosine").max(), inside.sum()]
    assert_allclose(
        row["max_jump":"farness_pairs"].astype(float), [*wanted, jumps.sum(), jumps.mean(), pairs.mean()]
    )


@pytest.fixture(scope="module")
def clusters():
    return fluency.find_clusters([WORDS], VECTORS, clusterings=1)


def test_the_elbow_finds_planted_regions(clusters):
    assert adjusted_rand(clusters.words["cluster"], pd.Series(REGION, WORDS)) == 1
    potential = fluency.explorative_potential([["w00", "w01", "w39", "unknown"], []], clusters)
    assert_allclose(potential, [[2, 16], [np.nan, np.nan]])


def test_gamma_is_the_rank_correlation_of_the_last_cut_that_keeps_a_pair_together():
    points = np.random.default_rng(1).normal(size=(10, 3))
    trees = linkage(points, "single"), linkage(points, "complete")
    together = [pdist(cut_tree(tree), lambda a, b: (a == b).sum()) for tree in trees]
    assert_allclose(fluency.bakers_gamma(*trees), spearmanr(*together).statistic)
    null = fluency.gamma_null(trees[0], trees[0], shuffles=199)
    assert (null["gamma"], null["p"]) == (1, 1 / 200)
    assert abs(null["null_mean"]) < 0.05


def test_an_unvisited_cluster_is_twice_as_far():
    tree = fluency.build_tree(np.array([[0.0], [1], [3], [100]]), np.array([True, True, True, False]))
    assert tree[:, 2].tolist() == [1, 3, 6]


@given(st.lists(st.integers(0, 9), min_size=16, max_size=16))
def test_a_chain_solves_its_equations(counts):
    counts = np.reshape(counts, (4, 4))
    _, moves, steady, passage = fluency.markov_chain(counts)
    assert_allclose([steady @ moves, moves.sum(axis=1)], [steady, np.ones(4)])
    assert_allclose(1 + moves @ passage, passage + np.diag(1 / steady))
    assert_allclose(moves[0], 0.85 * counts[0] / counts[0].sum() + 0.15 / 4 if counts[0].any() else 0.25)


def test_chains_are_compared_on_common_states():
    rng = np.random.default_rng(2)
    a = fluency.markov_chain(rng.integers(9, size=(5, 5)), [1, 1, 1, 1, 0])
    b = fluency.markov_chain(rng.integers(9, size=(5, 5)), [0, 1, 1, 1, 1])
    x, y = a.passage_times[1:, 1:].ravel(), b.passage_times[:3, :3].ravel()
    wanted = [np.corrcoef(x, y)[0, 1], spearmanr(x, y).statistic, np.cov(x, y)[0, 1], np.linalg.norm(x - y)]
    assert_allclose(
        list(fluency.compare_chains(a, b)[1].values())[1:],
        [3, *wanted, np.linalg.norm(x) - np.linalg.norm(y)],
    )


def test_permuting_within_bands_sees_through_word_count(clusters):
    """Everyone walks the same route, and the second group mostly gets further along it."""
    lengths = np.concatenate([np.arange(8, 30), np.arange(19, 41)])
    journeys = fluency.Journeys(
        [WORDS[:length] for length in lengths], [f"{n:02}" for n in range(44)], clusters
    )
    first = np.arange(44) < 22
    raw, adjusted = (
        journeys.test(first, ~first, covariates, permutations=99).set_index("test")["p"]
        for covariates in (None, lengths[:, None] * 1.0)
    )
    assert raw.min() <= 0.02
    assert adjusted.min() > 0.05
