"""A few samples of the claims benchmark."""

import pytest
from claims.fluency import TRIALS
from claims.trial import claims_of


@pytest.mark.parametrize("words", ["40 and 15", "words fewer", "twice as often", "gains"])
def test_what_is_claimed_is_what_was_planted(words):
    (trial,) = (trial for trial in TRIALS if words in trial.name)
    made = claims_of(trial, 0)
    assert not any(made[name] for name in trial.false)
    assert all(made[name] or ("chains" in name and made["borderline"]) for name in trial.true)
