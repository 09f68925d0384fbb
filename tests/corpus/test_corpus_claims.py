"""A quick, seeded part of benchmarks/claims/corpus.py."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from claims.corpus import TRIALS
from claims.trial import ANY_FALSE, measure

from psyloom.corpus import classify
from psyloom.corpus.classification.chance import chance_p


def trial(start):
    return next(one for one in TRIALS if one.name.startswith(start))


def quickly(start):
    return replace(trial(start), analyse=partial(classify, method="tfidf-linear", compare=False))


def test_random_labels_are_not_learnt_and_true_ones_are():
    assert measure(quickly("Classify: random"), 15).at[ANY_FALSE, "made"] == 0
    assert measure(quickly("Classify: 120"), 3).at["better than chance", "made"] == 3


def test_predictions_of_random_labels_are_at_chance():
    assert measure(trial("Predict: diarists"), 15).at[ANY_FALSE, "made"] <= 1


def test_random_groups_have_the_same_emotions():
    assert measure(trial("Network: diarists"), 2).at["groups differ", "made"] == 0


def test_themes_are_claimed_only_where_they_were_planted():
    assert measure(trial("Themes: texts without"), 2).at["themes", "made"] == 0
    found = measure(trial("Themes: 5 topics"), 1, reseeded=1).loc["5 themes"]
    assert (found["made"], found["agreed"]) == (1, 1)


@pytest.mark.parametrize("texts_each", [1, 8])
def test_the_test_against_chance_keeps_its_level(texts_each):
    generator, people = np.random.default_rng(0), np.repeat(np.arange(40), texts_each)
    actual = (people < 12).astype(int)
    p = np.array([chance_p(actual, generator.integers(2, size=40)[people], people) for _ in range(400)])
    assert 0.02 < (p < 0.05).mean() < 0.08
