import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from planted import answers, factor_correlations, partition
from scipy.linalg import block_diag

from psyloom.errors import DataError
from psyloom.psychometrics import correlate, ega, keyed_loadings, reliability


@pytest.mark.parametrize("categories", [2, 5, None])
@pytest.mark.parametrize("model", ["glasso", "tmfg"])
def test_planted_factors_are_found(categories, model):
    fit = ega(answers(people=1_000, categories=categories), model=model)
    assert fit.factors.tolist() == [1] * 5 + [2] * 5 + [3] * 5
    assert fit.correlation == ("polychoric" if categories else "pearson")


def test_one_dimension_is_recognised():
    fit = ega(answers(factor_correlations((10,))))
    assert fit.unidimensional
    assert fit.n_factors == 1


@given(st.integers(0, 10_000), st.floats(0.2, 0.8))
def test_reversing_and_reordering_change_no_factor(seed, between):
    responses = answers(factor_correlations((4, 5, 3), 0.6, between), people=150, seed=seed)
    rng = np.random.default_rng(seed)
    responses = responses.mask(rng.random(responses.shape) < 0.03)
    changed = responses.sample(frac=1, random_state=seed).sample(frac=1, axis=1, random_state=seed)
    changed[["Q2", "Q7"]] = 6 - changed[["Q2", "Q7"]]
    first, second = ega(responses), ega(changed)
    assert partition(first.factors) == partition(second.factors)
    assert_allclose(first.network.abs(), second.network.abs().reindex_like(first.network), atol=1e-6)


def test_an_empty_network_is_an_outcome():
    fit = ega(answers(np.eye(8), people=200, seed=3), gamma=0.5)
    assert fit.edges.empty
    assert fit.factors.isna().all()
    assert "network is empty" in fit.notes[0]


def test_a_lone_item_is_in_no_factor():
    fit = ega(answers(block_diag(factor_correlations((5, 5)), 1), people=5_000))
    assert fit.factors.isna().tolist() == [False] * 10 + [True]
    assert any("Q11 stands alone" in note for note in fit.notes)
    assert fit.lasso.gamma == 0


def test_a_matrix_that_is_not_positive_definite_is_repaired_and_said_to_be():
    responses = answers(categories=None)
    fit = ega(responses.assign(total=responses["Q1"] + responses["Q2"] + responses["Q3"]))
    assert fit.repaired
    assert np.linalg.eigvalsh(fit.correlations)[0] > 0
    assert "not positive definite" in fit.notes[0]


@pytest.mark.parametrize(("missing", "uses_rows"), [(0.02, True), (0.2, False)])
def test_ebic_uses_the_pairwise_n_when_much_is_missing(missing, uses_rows):
    responses = answers()
    responses = responses.mask(np.random.default_rng(1).random(responses.shape) < missing)
    joint = responses.notna().astype(int).T @ responses.notna().astype(int)
    fit = ega(responses)
    assert fit.n == (500 if uses_rows else pytest.approx(joint.to_numpy()[np.triu_indices(15, 1)].mean()))
    assert any("mean pairwise n" in note for note in fit.notes) != uses_rows


@pytest.mark.parametrize("method", ["pearson", "spearman"])
@pytest.mark.parametrize("categories", [5, None])
def test_pairwise_correlations_match_pandas(method, categories):
    responses = answers(categories=categories) + 1e6
    responses = responses.mask(np.random.default_rng(1).random(responses.shape) < 0.2)
    assert_allclose(correlate(responses, method=method), responses.corr(method), atol=1e-8)


def two_halves(responses):
    responses.loc[:259, "Q1"] = responses.loc[280:, "Q2"] = np.nan
    return responses


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda frame: frame.assign(Q3=2), "same answer to Q3"),
        (lambda frame: frame.assign(Q3=np.nan), "Nobody answered Q3"),
        (lambda frame: frame.assign(Q3=frame["Q1"]), "Q3 duplicates Q1"),
        (lambda frame: frame.assign(Q3=6 - frame["Q1"]), "Q3 duplicates Q1"),
        (lambda frame: frame.rename(columns={"Q3": "Q1"}), "named Q1"),
        (lambda frame: frame.assign(Q3="often"), "Q3 are not numbers"),
        (lambda frame: frame.assign(Q3=np.inf), "Q3 are infinite"),
        (two_halves, "Q1 and Q2 have 20 joint answers"),
        (lambda frame: frame.corr(), "correlation matrix"),
        (lambda frame: frame.cov(), "covariance matrix"),
        (lambda frame: frame.corr().where(np.tri(15, dtype=bool)), "correlation matrix"),
        (lambda frame: frame.iloc[:, :2], "at least 3 items"),
        (lambda frame: frame.head(12), "only 12 respondents"),
        (lambda frame: pd.DataFrame(np.zeros((2, 1_001))), "limit is 1,000"),
    ],
)
def test_bad_responses_are_refused_by_name(spoil, message):
    with pytest.raises(DataError, match=message):
        ega(spoil(answers().astype(float)))


def test_reliability_recovers_its_population_values():
    responses = answers(factor_correlations((5,)), people=20_000, categories=None)
    responses["Q2"] *= -1
    expected = 25 * 0.49 / (25 * 0.49 + 5 * 0.51)
    assert reliability(responses, reverse=["Q2"]) == pytest.approx((expected, expected), abs=0.005)
    assert np.isnan(reliability(responses[["Q1", "Q3"]]).omega)


def test_the_high_end_is_the_majority_unless_keys_are_declared():
    correlations = (answers(factor_correlations((5,))) * [1, -1, 1, -1, 1]).corr()
    assert (keyed_loadings(correlations) < 0).tolist() == [False, True, False, True, False]
    assert (keyed_loadings(correlations, pd.Series({"Q1": True})) < 0).tolist() == [
        True,
        False,
        True,
        False,
        True,
    ]
