"""A few samples of the claims benchmark, with fewer draws than the defaults."""

from dataclasses import replace
from functools import partial

import pytest
from claims.questionnaire import TRIALS
from claims.trial import measure


@pytest.mark.parametrize("trial", TRIALS, ids=lambda trial: trial.name)
def test_claims_are_mostly_true_and_truths_mostly_found(trial):
    quick = partial(trial.analyse, bootstrap=0, group_permutations=199, permutations=999)
    samples = 4 if "ording" in trial.name or "roups" in trial.name else 8
    table = measure(replace(trial, analyse=quick), samples)
    assert table.loc[~table["is_true"], "made"].le(1).all(), table
    assert table.loc[table["is_true"], "made"].ge(0.75 * samples).all(), table
