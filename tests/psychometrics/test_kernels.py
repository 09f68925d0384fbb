"""The compiled kernels against slow, plain computations of the same things."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from planted import answers, factor_correlations
from scipy.integrate import quad
from scipy.optimize import minimize_scalar
from scipy.special import ndtr, ndtri

from psyloom.psychometrics import correlate
from psyloom.psychometrics.kernels import ebic, glasso
from psyloom.psychometrics.kernels.crosstabs import PackedAnswers
from psyloom.psychometrics.kernels.polychoric import _decay as decay
from psyloom.psychometrics.kernels.polychoric import polychoric
from psyloom.psychometrics.sample.matrices import nearest_correlations

seeds = st.integers(0, 10_000)


@given(seeds, st.integers(1, 300), st.integers(2, 30))
def test_tables_count_the_chosen_rows(seed, people, items):
    rng = np.random.default_rng(seed)
    sizes = rng.integers(2, 8, items)
    values = np.where(
        rng.random((people, items)) < rng.choice([0, 0.1], items),
        np.nan,
        rng.integers(sizes, size=(people, items)),
    )
    rows = rng.integers(people, size=rng.integers(1, 400))
    tables = PackedAnswers(list(values.T), [np.arange(size, dtype=float) for size in sizes]).tabulate(rows)
    edges = np.arange(sizes.max() + 1) - 0.5
    for table, first, second in zip(tables, *np.triu_indices(items, 1), strict=True):
        assert_array_equal(
            table, np.histogram2d(values[rows, first], values[rows, second], [edges, edges])[0]
        )


def test_the_vectorised_exponential_is_exact_enough():
    x = np.concatenate([[0, 1e-17], np.geomspace(1e-6, 699, 5_000)])
    assert_allclose([decay(value) for value in x], np.exp(-x), rtol=1e-15)
    assert 0 <= decay(1e9) < 1e-300


def slow_polychoric(table):
    cuts = [np.clip(ndtri(np.r_[0, table.sum(axis).cumsum()] / table.sum()), -9, 9) for axis in (1, 0)]

    def cell(a, b, rho):
        def inner(x):
            low, high = (cuts[1][b : b + 2] - rho * x) / np.sqrt(1 - rho**2)
            return np.exp(-x * x / 2) * (ndtr(high) - ndtr(low))

        return max(quad(inner, *cuts[0][a : a + 2], epsabs=1e-13)[0], 1e-300)

    def misfit(rho):
        return -sum(count * np.log(cell(*at, rho)) for at, count in np.ndenumerate(table) if count)

    return minimize_scalar(misfit, bounds=(-0.999, 0.999), options={"xatol": 1e-8}).x


@pytest.mark.parametrize("rho", [-0.97, -0.5, 0.0, 0.3, 0.8, 0.98])
@pytest.mark.parametrize("categories", [2, 4])
def test_polychoric_is_the_maximum_of_the_likelihood(rho, categories):
    pair = answers(np.array([[1, rho], [rho, 1]]), people=3_000, categories=categories)
    estimate = correlate(pair).iloc[0, 1]
    assert estimate == pytest.approx(
        slow_polychoric(pd.crosstab(pair["Q1"], pair["Q2"]).to_numpy()), abs=2e-6
    )
    assert estimate == pytest.approx(rho, abs=0.06)


@given(st.lists(st.sampled_from([0, 0, 0, 1, 2, 7, 50, 3_000]), min_size=16, max_size=16))
def test_sparse_tables_give_a_correlation_that_flips_with_the_scale(counts):
    table = np.array(counts, dtype=np.int32).reshape(4, 4)
    estimates, _ = polychoric(np.ascontiguousarray([table, table.T, table[::-1]]))
    is_defined = min(np.count_nonzero(table.sum(axis)) for axis in (0, 1)) > 1
    assert np.isfinite(estimates).all() == is_defined
    assert not (np.abs(estimates) >= 1).any()
    assert_allclose(estimates, estimates[0] * np.array([1, 1, -1]), atol=1e-3)


def test_two_rare_symptoms_that_never_meet_are_not_perfectly_opposed():
    (estimate,), (corrected,) = polychoric(np.array([[[480, 10], [10, 0]]], dtype=np.int32))
    assert corrected
    assert abs(estimate) < 0.3


@given(seeds, st.integers(3, 25), st.floats(0.0, 0.9))
def test_the_lasso_meets_its_optimality_conditions(seed, items, noise):
    rng = np.random.default_rng(seed)
    loadings = rng.normal(size=(items, 2))
    matrix = np.corrcoef(
        (rng.normal(size=(40, 2)) @ loadings.T + (0.05 + noise) * rng.normal(size=(40, items))).T
    )
    matrix = nearest_correlations(
        np.clip(matrix + noise * np.sin(matrix * 40) * (1 - np.eye(items)) / 4, -1, 1)
    )
    fit = ebic.select_network(matrix, 200)
    # The fitted covariance has a unit diagonal, which fixes the scale of the precision matrix.
    covariance = np.linalg.inv(np.eye(items) - fit.weights)
    covariance /= np.sqrt(np.outer(covariance.diagonal(), covariance.diagonal()))
    gap, has_edge = covariance - matrix, fit.weights != 0
    assert_allclose(gap[has_edge], -fit.penalty * np.sign(fit.weights[has_edge]), atol=1e-6)
    assert np.abs(gap).max() <= fit.penalty + 1e-6
    assert fit.violation < ebic.TOLERANCE


@given(seeds, st.integers(20, 40))
def test_the_lasso_converges_where_items_are_almost_copies(seed, items):
    rng = np.random.default_rng(seed)
    matrix = np.corrcoef((rng.normal(size=(60, 1)) + 0.15 * rng.normal(size=(60, items))).T)
    assert ebic.select_network(matrix, 60, smallest_penalty=0.01).violation < ebic.TOLERANCE


@given(seeds, st.sampled_from([40, 100, 400]))
def test_stopping_early_picks_what_the_whole_path_would(seed, people):
    matrix = answers(factor_correlations((4, 4, 4)), people, None, seed).corr().to_numpy()
    largest, scores = np.abs(matrix - np.eye(12)).max(), []
    for penalty in largest * np.logspace(-1, 0, 100):
        precision = np.empty((12, 12))
        glasso.solve(
            np.ascontiguousarray(matrix), penalty, 1e-10, matrix.copy(), np.zeros((12, 12)), precision
        )
        edges = np.count_nonzero(np.abs(np.triu(precision, 1)) > 1e-12)
        misfit = people * (np.sum(matrix * precision) - np.linalg.slogdet(precision)[1])
        scores.append(misfit + edges * (np.log(people) + 2 * np.log(12)))
    for caution in (ebic.THOROUGH, ebic.FOR_RESAMPLES):
        fit = ebic.select_network(matrix, people, gamma=0.5, caution=caution)
        assert fit.grid_position == np.argmin(scores) + 1
        assert fit.ebic == pytest.approx(min(scores))
