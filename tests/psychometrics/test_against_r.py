"""Agreement with R on the project's own simulated data. tests/reference/make_reference.R made the numbers."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from planted import lined_up, matched_columns

from psyloom import psychometrics

FOLDER = Path(__file__).parents[1] / "reference"
R = json.loads((FOLDER / "simulated.json").read_text())
EVERYTHING = pd.read_csv(FOLDER / "simulated.csv")
ITEMS = EVERYTHING.iloc[:, :18]


@pytest.fixture(scope="module")
def fit():
    return psychometrics.ega(ITEMS)


@pytest.mark.parametrize(
    ("method", "key"), [("auto", "mixed"), ("pearson", "pearson"), ("spearman", "spearman")]
)
def test_correlations(method, key):
    assert_allclose(psychometrics.correlate(EVERYTHING, method=method), R[key], atol=1e-5)


def test_network_and_factors(fit):
    assert_allclose(fit.network, R["network"], atol=1e-4)  # R's solver stops at 1e-4
    assert fit.factors.tolist() == R["factors"]
    assert psychometrics.tefi(fit.correlations, fit.factors) == pytest.approx(R["tefi"], abs=1e-4)


def test_tmfg():
    fit = psychometrics.ega(ITEMS, model="tmfg")
    assert_allclose(fit.network + np.eye(18), R["tmfg"], atol=1e-5)
    assert fit.factors.tolist() == R["tmfg_factors"]


def test_follow_ups(fit):
    loadings = psychometrics.network_loadings(fit.network, fit.factors)
    assert_allclose(loadings, lined_up(loadings, R["network_loadings"]), atol=2e-4)
    assert_allclose(psychometrics.redundant_items(fit.network).overlap, R["overlap"], atol=1e-4)
    assert_allclose(
        psychometrics.centrality(fit.network, fit.factors).iloc[:, :4], R["centrality"], atol=2e-4
    )


@pytest.mark.parametrize("rotation", ["geomin", "oblimin", "varimax", "promax"])
def test_rotated_loadings(rotation):
    pattern = psychometrics.efa(ITEMS.dropna(), n_factors=3, rotation=rotation).pattern
    assert_allclose(pattern, lined_up(pattern, R[rotation]), atol=1e-4)


def test_fit_and_standard_errors():
    model = psychometrics.efa(ITEMS.dropna(), n_factors=3)
    order, _ = matched_columns(model.pattern.to_numpy(), np.array(R["geomin"]))
    assert_allclose(
        model.loadings["se"].to_numpy().reshape(18, 3), np.array(R["geomin_se"])[:, order], rtol=0.05
    )
    for name, value in R["fit"].items():
        assert model.fit[name.replace("chisq", "chi_square")] == pytest.approx(value, abs=1e-4)
    assert model.adequacy.kmo == pytest.approx(R["kmo"])
    assert model.adequacy.bartlett_chi_square == pytest.approx(R["bartlett"])


def test_principal_axes():
    model = psychometrics.efa(ITEMS.dropna(), n_factors=3, extraction="paf")
    assert_allclose(model.items["communality"], R["paf_communality"], atol=1e-6)


def test_alpha_with_missing_answers():
    assert psychometrics.reliability(ITEMS.iloc[:, :6], reverse=["S3"]).alpha == pytest.approx(R["alpha"])
