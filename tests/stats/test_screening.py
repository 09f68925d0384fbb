"""Thousands of rare features against one outcome: sizes by textbook formulas, and errors on null data."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from psyloom.stats import benjamini_hochberg
from psyloom.stats.screening import Untestable, between_people, within_people
from psyloom.stats.significance import fdr_by_family


def residuals(values, design):
    design = np.column_stack([np.ones(len(values)), design])
    return values - design @ np.linalg.lstsq(design, values)[0]


def correlations(features, y):
    return stats.pearsonr(features, y[:, None], axis=0)


@pytest.fixture
def diaries():
    rng = np.random.default_rng(0)
    people = np.repeat(np.arange(80), rng.integers(2, 7, 80))
    design = rng.normal(size=(len(people), 2))
    features = rng.normal(size=(len(people), 30)) + design[:, :1]
    return features, features[:, 0] + design.sum(axis=1) + rng.normal(size=len(people)), design, people


def test_between_people_is_the_partial_correlation_of_their_means(diaries):
    *parts, people = diaries
    x, y, design = (np.array([part[people == one].mean(axis=0) for one in range(80)]) for part in parts)
    found = between_people(*diaries)
    np.testing.assert_allclose(found["effect"], correlations(residuals(x, design), residuals(y, design))[0])
    assert found["p"].idxmin() == 0


def test_within_people_is_the_partial_correlation_given_the_person(diaries):
    x, y, design, people = diaries
    design = np.column_stack([design, np.eye(80)[people]])
    found = within_people(*diaries)
    np.testing.assert_allclose(found["effect"], correlations(residuals(x, design), residuals(y, design))[0])
    assert found["p"].idxmin() == 0


def test_rare_words_and_a_skewed_outcome_keep_the_error_rate_where_t_tests_lose_it():
    rng, people, found = np.random.default_rng(1), np.arange(300), []
    words = 1.0 * (rng.random((300, 400)) < 0.04)
    for _ in range(60):
        y = rng.lognormal(sigma=1.3, size=300)
        both = between_people(words, y, np.empty((300, 0)), people)["p"], correlations(words, y)[1]
        found.append([benjamini_hochberg(np.asarray(p)).min() < 0.05 for p in both])
    ours, t_tests = np.mean(found, axis=0)
    assert ours <= stats.binom.ppf(0.95, 60, 0.05) / 60
    assert t_tests > 0.5


def test_a_word_and_a_mood_that_both_drift_within_people_are_not_related():
    rng, people, found = np.random.default_rng(2), np.repeat(np.arange(40), 20), []
    for _ in range(30):
        walks = rng.normal(size=(40, 20, 101)).cumsum(axis=1).reshape(800, -1)
        p = within_people(walks[:, 1:], walks[:, 0], np.empty((800, 0)), people)["p"]
        found.append(benjamini_hochberg(p.to_numpy()).min() < 0.05)
    assert sum(found) <= 3


@given(st.integers(0, 10_000), st.floats(0.01, 100), st.floats(-100, 100))
def test_units_do_not_matter_and_intervals_agree_with_p(seed, scale, shift):
    rng, people = np.random.default_rng(seed), np.arange(60)
    words, design = 1.0 * (rng.random((60, 25)) < 0.3), rng.normal(size=(60, 1))
    y = words[:, 0] + rng.exponential(size=60)
    found, moved = (between_people(words, one, design, people) for one in (y, scale * y + shift))
    np.testing.assert_allclose(found, moved, rtol=1e-4, atol=1e-8)
    assert ((found["low"] * found["high"] > 0) == (found["p"] < 0.05)).all()
    assert found["effect"].between(found["low"], found["high"]).all()


def test_what_cannot_be_tested_says_why(diaries):
    x, y, design, people = diaries
    assert between_people(x, design[:, 0], design, people) == Untestable("determined")
    assert within_people(x, people * 1.0, design, people) == Untestable("no variation")
    assert between_people(x, y, design, people % 12) == Untestable("too few people")
    assert between_people(x * (np.arange(30) > 0), y, design, people).loc[0].isna().all()


@given(st.lists(st.floats(0, 1), min_size=1, max_size=30))
def test_one_family_is_adjusted_as_by_benjamini_and_hochberg(p):
    np.testing.assert_allclose(
        fdr_by_family(np.array(p), np.zeros(len(p), int)), stats.false_discovery_control(p)
    )


def test_families_are_selected_and_then_tested_at_the_share_selected():
    # Their Simes values are .008, .04 and .9, so at 5% the first alone is selected, and tested at 5% / 3.
    p = np.array([0.004, 0.03, 0.02, 0.9, 0.9])
    adjusted = fdr_by_family(p, np.array([0, 0, 1, 1, 2]))
    np.testing.assert_allclose(adjusted[:3], [0.024, 0.06, 0.06])
