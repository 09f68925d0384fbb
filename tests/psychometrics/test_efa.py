import numpy as np
import pytest
from numpy.testing import assert_allclose
from planted import answers, factor_correlations, lined_up

from psyloom.errors import DataError, FitError
from psyloom.psychometrics import efa, parallel_analysis
from psyloom.psychometrics.factor import extraction


@pytest.mark.parametrize("method", ["ml", "paf"])
def test_planted_loadings_and_correlations_come_back(method):
    model = efa(answers(factor_correlations((6, 5, 4), between=0.3), 20_000, None), extraction=method)
    assert_allclose(model.pattern, 0.7 * np.eye(3)[[0] * 6 + [1] * 5 + [2] * 4], atol=0.03)
    assert_allclose(model.factor_correlations["correlation"], 0.3, atol=0.03)
    assert_allclose(model.items["communality"], 0.49, atol=0.02)
    assert model.variance["sum_of_squares"].sum() == pytest.approx(model.items["communality"].sum())


def test_polychorics_undo_the_attenuation_of_two_categories():
    responses = answers(people=4_000, categories=2)
    assert efa(responses, correlation="polychoric").pattern.max(axis=1).mean() == pytest.approx(0.7, abs=0.02)
    assert efa(responses).pattern.max(axis=1).mean() < 0.6


@pytest.mark.parametrize("rotation", ["geomin", "oblimin", "varimax", "promax"])
def test_standard_errors_match_the_spread_over_samples(rotation):
    truth = factor_correlations((5, 4), between=0.4)
    truth[0, 5:] = truth[5:, 0] = 0.4
    models = [efa(answers(truth, 3_000, None, seed), n_factors=2, rotation=rotation) for seed in range(150)]
    spread = np.std([lined_up(models[0].pattern, model.pattern) for model in models], axis=0).ravel()
    ratio = models[0].loadings["se"] / spread
    assert ratio.mean() == pytest.approx(1, abs=0.07)
    assert ratio.between(0.78, 1.25).all()


def test_other_estimators_get_their_errors_from_the_bootstrap():
    responses = answers(people=1_000, categories=None)
    assert efa(responses, extraction="paf").loadings["significant"].isna().all()
    resampled = efa(responses, extraction="paf", draws=100)
    assert (resampled.loadings["se"] / efa(responses).loadings["se"]).mean() == pytest.approx(1, abs=0.1)
    assert (resampled.items["stability"] == 1).all()


def test_each_factor_is_signed_to_a_positive_sum():
    model = efa(answers() * np.array([-1, -1, -1, -1, 1] + [1] * 10))
    assert (model.pattern.sum() > 0).all()
    assert model.pattern.loc["Q5"].min() < -0.5
    assert model.factors.iloc[:5].nunique() == 1


def with_gaps(responses, share, seed=0):
    return responses.mask(np.random.default_rng(seed).random(responses.shape) < share)


def test_no_row_needs_to_be_complete():
    responses = with_gaps(answers(factor_correlations((15, 15, 15)), people=400), 0.1)
    assert len(responses.dropna()) < 10
    model = efa(responses)
    assert model.n_factors == 3
    assert model.n == pytest.approx(400 * 0.9**2, abs=5)
    assert f"Its n is their mean, {model.n}" in model.notes[0]
    assert model.pattern.abs().max(axis=1).mean() == pytest.approx(0.67, abs=0.03)


def test_missing_answers_do_not_make_a_true_model_misfit():
    truth = factor_correlations(loading=0.8)
    fits = [
        efa(with_gaps(answers(truth, categories=None, seed=seed), 0.12, seed), n_factors=3).fit
        for seed in range(20)
    ]
    assert np.mean([fit["chi_square"] / fit["df"] for fit in fits]) == pytest.approx(1, abs=0.15)
    assert sum(fit["robust_p"] < 0.05 for fit in fits) <= 4


def test_correlations_that_do_not_fit_together_are_smoothed():
    responses = with_gaps(answers(factor_correlations((10, 10), loading=0.92), people=150), 0.35)
    model = efa(responses, n_factors=2)
    assert "efa_smoothed" in [note.code for note in model.notes]
    assert list(model.fit) == ["srmr"]
    assert model.factors.value_counts().tolist() == [10, 10]


def test_a_heywood_case_is_named():
    model = efa(
        answers(np.array([[1, 0.8, 0.7], [0.8, 1, 0.3], [0.7, 0.3, 1]]), categories=None), n_factors=1
    )
    assert model.items["heywood"].tolist() == [True, False, False]
    assert "all the variance of Q1" in model.notes[0]


def test_parallel_analysis_finds_nothing_in_noise():
    found = [parallel_analysis(answers(np.eye(8), 200, seed=seed)).n_factors for seed in range(30)]
    assert np.count_nonzero(found) <= 4


def test_more_factors_than_the_items_identify():
    with pytest.raises(DataError, match="15 items can identify at most 10 factors, not 11"):
        efa(answers(), n_factors=11)


def test_a_singular_matrix_names_its_items():
    responses = answers()
    with pytest.raises(DataError, match=r"singular .* total, Q[12] and Q[12]"):
        efa(responses.assign(total=responses["Q1"] + responses["Q2"]))


def test_a_fit_that_does_not_converge_says_so(monkeypatch):
    minimize = extraction.minimize
    monkeypatch.setattr(
        extraction,
        "minimize",
        lambda *given, **named: minimize(*given, **named | {"options": {"maxiter": 1}}),
    )
    with pytest.raises(FitError, match=r"did not converge.*`n_factors=`"):
        efa(answers(), n_factors=3)
