"""Stopping early saves permutations, and changes no verdict."""

import numpy as np
import pandas as pd
import pytest
from planted import answers, factor_correlations

from psyloom.progress import silent
from psyloom.psychometrics import compare_groups, ega
from psyloom.psychometrics.network import permuting
from psyloom.psychometrics.network.permuting import Permuter, Trial
from psyloom.questionnaire.groups.network_tests import NetworkTests
from psyloom.stats import ALPHA, benjamini_hochberg, permutation_p


def p_values(observed, seed, jobs=1):
    trials = [Trial(np.array([z]), lambda rng: rng.normal(size=1), np.asarray) for z in observed]
    Permuter(499, seed, jobs, silent, [])(trials, "Permuting")
    p = np.array([permutation_p(trial.observed, np.array(trial.null))[0] for trial in trials])
    return p, np.array([len(trial.null) for trial in trials])


def never_settled(monkeypatch):
    monkeypatch.setattr(permuting, "is_plainly_above", lambda *_: False)


@pytest.mark.parametrize("seed", range(8))
def test_the_same_trials_are_significant_as_without_stopping(seed, monkeypatch):
    observed = np.random.default_rng(seed).normal(size=10) + np.repeat([3, 0], [3, 7])
    p, counts = p_values(observed, seed)
    never_settled(monkeypatch)
    whole, _ = p_values(observed, seed)
    is_found = benjamini_hochberg(p) < ALPHA
    assert is_found.tolist() == (benjamini_hochberg(whole) < ALPHA).tolist()
    assert (p[counts == 499] == whole[counts == 499]).all()
    assert (counts[is_found] == 499).all()
    assert np.median(counts[~is_found]) < 200


def test_the_stopping_does_not_depend_on_the_jobs():
    observed = [0.0, 1.2, 1.5, 1.8, 3.0]
    np.testing.assert_array_equal(p_values(observed, 0), p_values(observed, 0, jobs=3))


def three_groups(last):
    parts = [
        answers(factor_correlations(sizes), 200, None, seed)
        for seed, sizes in enumerate([(4, 4), (4, 4), last])
    ]
    return ega(pd.concat(parts, ignore_index=True)), pd.Series(np.repeat(list("abc"), 200))


def test_pairs_of_like_groups_are_described_but_not_tested():
    comparison = compare_groups(*three_groups((4, 4)))
    overall, pairs = (comparison.tests[comparison.tests["overall"] == flag] for flag in (True, False))
    assert overall["p_adjusted"].min() > ALPHA
    assert overall["permutations"].max() < 999
    assert (len(pairs), pairs["permutations"].max(), pairs["statistic"].count()) == (15, 0, 15)
    for table in (pairs, comparison.edges, comparison.loadings):
        assert table[["p", "p_adjusted"]].isna().all(axis=None)
    assert comparison.edges["difference"].abs().is_monotonic_decreasing


def test_only_the_pairs_that_differ_take_every_permutation():
    tests = compare_groups(*three_groups((2, 6)), permutations=399).tests
    pairs = tests[~tests["overall"]].groupby(["group_a", "group_b"])
    assert (pairs["permutations"].max() == 399).tolist() == [False, True, True]
    assert (pairs["p_adjusted"].min() < ALPHA).tolist() == [False, True, True]


def said(fit, groups, factors=None):
    tests = NetworkTests(compare_groups(fit, groups, factors, permutations=399), "group")
    return tests.finding("networks", "By site.", 1), tests.methods([fit], lambda key: key)


def test_the_finding_names_the_pairs_that_differ():
    finding, methods = said(*three_groups((2, 6)))
    assert "The difference is clear in 2 of the 3 pairs: a against c and b against c." in finding
    assert "Two overall tests" in methods
    assert "times the number of pairs" in methods


def test_the_methods_describe_only_the_tests_that_were_made():
    fit, groups = three_groups((4, 4))
    _, methods = said(fit, groups, fit.factors.mask(fit.factors.notna()))
    assert methods.startswith("An overall test came first")
    assert "pairs of groups were not tested" in methods
    assert [key for key in ("holm1979", "benjamini1995", "westfall1993") if key in methods] == []
