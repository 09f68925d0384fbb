"""docs/agreement.md explains each tolerance."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from planted import lined_up, matched_columns

from psyloom import psychometrics as psy
from psyloom.psychometrics.kernels.ebic import select_network
from psyloom.psychometrics.kernels.glasso import solve
from psyloom.psychometrics.network.boot_ega import item_stability, structural_consistency
from psyloom.psychometrics.network.ega import find_dimensions
from psyloom.psychometrics.network.tmfg import tmfg

either_correlation = pytest.mark.parametrize("kind", ["auto", "pearson"])


@either_correlation
def test_correlations_and_memberships(r, kind):
    fit, memberships = psy.ega(r.responses, correlation=kind), r.table(f"{kind}_memberships")
    difference = (fit.correlations - r.table(f"cor_{kind}")).abs()
    if (r.name, kind) == ("optimism", "auto"):  # EGAnet stops short of the optimum for this sparse pair
        assert difference.at["O4", "O7"] < 5e-4
        difference.loc["O4", "O7"] = difference.loc["O7", "O4"] = 0
    assert difference.max(axis=None) < 1e-4
    assert fit.factors.tolist() == memberships["ega"].tolist()
    assert fit.repaired == ((r.name, kind) == ("depression", "auto"))
    assert (
        psy.ega(r.responses, correlation=kind, model="tmfg").factors.tolist()
        == memberships["ega_tmfg"].tolist()
    )


@either_correlation
def test_networks_from_rs_correlations(r, kind):
    correlations, expected = r.table(f"cor_{kind}").to_numpy(), r.json(f"{kind}_ega")
    n, p = expected["n"], expected["p"]
    fit = select_network(correlations, n)
    assert_allclose(fit.weights, r.table(f"{kind}_glasso_tight"), atol=1e-7)
    assert fit.grid_position == expected["tight"]["lambda_index"]
    assert fit.ebic + p / 2 * (np.log(n) + 2 * np.log(p)) == pytest.approx(
        expected["tight"]["ebic"], abs=0.05
    )
    assert (
        find_dimensions(correlations, fit.weights)[0].tolist()
        == r.table(f"{kind}_memberships")["ega"].tolist()
    )
    assert_allclose(
        select_network(correlations, n, 0.5, 0.01).weights, r.table(f"{kind}_glasso_qgraph"), atol=1e-4
    )
    assert_allclose(tmfg(correlations) + np.eye(p), r.table(f"{kind}_tmfg"), atol=1e-12)


@either_correlation
def test_the_lasso_along_the_path(r, kind):
    correlations = np.ascontiguousarray(r.table(f"cor_{kind}"))
    n, p = len(r.responses), len(correlations)
    for step in r.table(f"{kind}_glasso_path").iloc[:90:11].to_dict("records"):
        precision, start = np.empty((p, p)), 0.95 * correlations + 0.05 * np.eye(p)
        assert solve(correlations, step["lambda"], 1e-9, start, np.zeros((p, p)), precision) < 1e-9
        assert np.count_nonzero(np.triu(precision, 1)) == step["edges_tight"]
        log_likelihood = n / 2 * (np.linalg.slogdet(precision)[1] - (correlations * precision).sum())
        assert log_likelihood == pytest.approx(step["loglik_tight"], abs=0.01)


@either_correlation
def test_follow_ups_from_rs_network(r, kind):
    network, factors, expected = (
        r.table(f"{kind}_glasso"),
        r.table(f"{kind}_memberships")["ega"],
        r.json(f"{kind}_ega"),
    )
    assert psy.tefi(r.table(f"cor_{kind}"), factors) == pytest.approx(
        expected["tefi"]["VN.Entropy.Fit"], rel=1e-6
    )
    for suffix, standardised in (("std", True), ("unstd", False)):
        revised, original = (
            psy.network_loadings(network, factors, formula=f, standardised=standardised)
            for f in ("revised", "original")
        )
        assert_allclose(revised, r.table(f"{kind}_netloads_revised_{suffix}"), atol=1e-12)
        assert_allclose(original, r.table(f"{kind}_netloads_original_{suffix}").abs(), atol=1e-12)
    redundancy = psy.redundant_items(network)
    assert_allclose(redundancy.overlap, r.table(f"{kind}_wto"), atol=1e-12)
    assert set(redundancy.remove) == set(expected["uva"]["remove"])
    assert_allclose(
        psy.centrality(network, factors).iloc[:, :4],
        r.table(f"{kind}_centrality").drop(columns="betweenness"),
        atol=1e-12,
    )


def test_maximum_likelihood_factors(r):
    stems = [path.name.removesuffix("_fit.json") for path in r.folder.glob("efa*_fit.json")]
    assert stems
    for stem in stems:
        is_geomin, size = "geomin" in stem, int(stem[3])
        model = psy.efa(r.responses.dropna(), n_factors=size, rotation="geomin" if is_geomin else "oblimin")
        theirs, fit, upper = (
            r.table(f"{stem}_loadings_std").to_numpy(),
            r.json(f"{stem}_fit"),
            np.triu_indices(size, 1),
        )
        order, signs = matched_columns(model.pattern.to_numpy(), theirs)
        # lavaan lets a Heywood item's uniqueness reach 0, and psyloom stops at .005.
        tolerance = 5e-3 if model.items["heywood"].any() else 1e-4
        assert_allclose(model.pattern, theirs[:, order] * signs, atol=tolerance)
        phi = r.table(f"{stem}_phi").to_numpy()[np.ix_(order, order)] * np.outer(signs, signs)
        assert_allclose(model.factor_correlations["correlation"], phi[upper], atol=2 * tolerance)
        assert_allclose(
            model.items["uniqueness"], r.table(f"{stem}_uniqueness")["uniqueness_std"], atol=2 * tolerance
        )
        assert_allclose(
            model.items["uniqueness_se"], r.table(f"{stem}_uniqueness")["uniqueness_std_se"], rtol=0.01
        )
        for name in ("aic", "bic", "cfi", "tli", "rmsea", "srmr", "df", "rmsea_lower", "rmsea_upper"):
            assert model.fit[name] == pytest.approx(
                fit[name.replace("a_", "a.ci.")], abs=0.05 if name.endswith("ic") else 1e-4
            )
        ratio = (
            model.loadings["se"].to_numpy() / r.table(f"{stem}_loadings_std_se").to_numpy()[:, order].ravel()
        )
        assert np.median(np.abs(ratio - 1)) < 0.02
        if is_geomin:
            assert_allclose(ratio, 1, atol=0.05)


def test_principal_axes(r):
    for path in r.folder.glob("paf_varimax_*_tight.csv"):
        theirs, size = r.table(path.stem), int(path.stem.split("_")[2])
        model = psy.efa(r.responses.dropna(), n_factors=size, extraction="paf", rotation="varimax")
        assert_allclose(model.items["communality"], theirs["communality"], atol=1e-5)
        assert_allclose(
            model.pattern, lined_up(model.pattern, theirs.iloc[:, :size]), atol=4e-3
        )  # R's varimax stops early


def test_adequacy_and_reliability(r):
    complete, expected = r.responses.dropna(), r.json("psych")
    adequacy = psy.sampling_adequacy(psy.correlate(complete, method="pearson"), len(complete))
    assert (adequacy.kmo, adequacy.bartlett_chi_square) == pytest.approx(
        (expected["kmo"]["overall"], expected["bartlett"]["chisq"])
    )
    assert adequacy.kmo_by_item.to_dict() == pytest.approx(expected["kmo"]["items"])
    for scale in expected["reliability"].values():
        answers = complete[scale["items"]]
        reverse = answers.columns[psy.keyed_loadings(answers.corr()) < 0]
        found = psy.reliability(answers, reverse=reverse)
        assert found == pytest.approx((scale["alpha_raw"], scale["omega_total_ml_1factor"]), abs=1e-4)


@pytest.mark.parametrize("kind", ["resampling", "parametric"])
def test_bootstrap_frequencies_agree_within_sampling_error(r, kind):
    expected, draws = r.json(f"auto_boot_{kind}_summary"), 40 if r.name == "spi" else 200
    theirs = pd.Series({row["# of Factors"]: row["Frequency"] for row in expected["dimension_frequency"]})
    ours = psy.bootstrap_ega(r.responses, draws=draws, bootstrap_type=kind).frequencies.set_index(
        "n_factors"
    )["share"]
    assert ours.sub(theirs, fill_value=0).abs().max() < 3 * 0.5 * np.sqrt(1 / draws + 1 / expected["draws"])


@pytest.mark.parametrize("name", ["bfi", "wmt2", "depression"])
def test_stability_from_rs_aligned_draws(reference, name):
    r = reference(name)
    aligned, expected = (
        r.table("auto_boot_parametric_draws_aligned").fillna(0).astype(int),
        r.table("auto_boot_parametric_stability"),
    )
    target = expected["ega"].to_numpy()
    assert_allclose(item_stability(target, aligned.to_numpy(), aligned.columns), expected["item_stability"])
    theirs = list(r.json("auto_boot_parametric_summary")["structural_consistency"].values())
    # EGAnet overlooks an item that a draw leaves unassigned, and psyloom counts it against the factor.
    allowed = (aligned == 0).any(axis=1).mean()
    assert_allclose(
        structural_consistency(target, aligned.to_numpy())["structural_consistency"],
        theirs,
        atol=allowed + 1e-9,
    )


def test_polyserial(reference):
    bfi = reference("bfi")
    expected = bfi.json("mixed_correlations")
    assert_allclose(psy.correlate(bfi.everything[expected["columns"]]), expected["cor_auto"], atol=1e-5)


def test_group_comparison(reference):
    bfi = reference("bfi")
    result = psy.compare_groups(psy.ega(bfi.responses), bfi.everything["gender"], permutations=399)
    networks, loadings = bfi.json("network_compare_gender"), bfi.json("invariance_gender")
    tests = result.tests.iloc[[0, 2, 3]]
    assert tests["statistic"].tolist() == pytest.approx(
        [test["statistic"] for test in networks["global"].values()], abs=1e-4
    )
    assert tests["p"].tolist() == pytest.approx(
        [test["p.value"] for test in networks["global"].values()], abs=0.13
    )
    by_item = result.loadings.set_index("item").loc[loadings["items"]]
    assert_allclose(by_item["difference"], loadings["loading_difference"], atol=1e-4)
    assert_allclose(by_item["p"], loadings["p"], atol=0.13)
    theirs = pd.DataFrame(networks["edge_difference"], networks["items"], networks["items"]).stack()
    assert_allclose(
        result.edges["difference"],
        theirs[pd.MultiIndex.from_frame(result.edges[["item_a", "item_b"]])],
        atol=1e-4,
    )


def test_case_dropping(reference):
    bfi = reference("bfi")
    fit, expected = (
        psy.ega(bfi.responses.dropna(), correlation="pearson", gamma=0.5, smallest_penalty=0.01),
        bfi.json("bootnet_case_dropping"),
    )
    assert_allclose(fit.network, expected["network"], atol=1e-4)
    cs = psy.centrality_stability(fit).cs.rename({"expected_influence": "expectedInfluence"})
    assert cs[list(expected["cs_coefficient"])].to_dict() == pytest.approx(
        expected["cs_coefficient"], abs=0.08
    )  # one level


def test_efa_stability_allows_for_a_rival_rotation(reference):
    """In bfi, geomin has two near-equal minima, which place the agreeableness items differently."""
    stability = psy.efa(reference("bfi").responses, n_factors=5, draws=60).items["stability"]
    assert stability["A2"] < 0.9 < stability["N1"]
