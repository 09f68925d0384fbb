"""A quick run of the trials in benchmarks/claims/distress.py."""

import pytest
from claims.distress import TRIALS
from claims.trial import measure

QUICK = {
    "Words of 60 people": 10,
    "Well people": 2,
    "Calibration to chance": 10,
    "Calibration to real": 10,
    "A clinic": 4,
    "One text in 30": 3,
    "Training on a chance label": 2,
}


@pytest.mark.parametrize(("name", "samples"), QUICK.items())
def test_false_claims_are_rare_and_true_ones_are_made(name, samples):
    (trial,) = (trial for trial in TRIALS if trial.name.startswith(name))
    table = measure(trial, samples)
    assert (table.loc[~table["is_true"], "made"] <= samples // 10).all(), table
    assert (table.loc[table["is_true"], "made"] >= 0.7 * samples).all(), table
