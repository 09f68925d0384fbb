"""A few samples of the claims benchmark on wording, with fewer draws than the defaults."""

from dataclasses import replace
from functools import partial

import pytest
from claims.meanings import AT_THE_LIMIT, TRIALS
from claims.trial import measure


@pytest.mark.parametrize("trial", TRIALS, ids=lambda trial: trial.name)
def test_claims_are_mostly_true_and_truths_mostly_found(trial):
    table = measure(replace(trial, analyse=partial(trial.analyse, bootstrap=0, permutations=999)), 3)
    assert table.loc[~table["is_true"], "made"].le(1).all(), table
    least = 1 if trial is AT_THE_LIMIT else 2
    assert table.loc[table["is_true"], "made"].ge(least).all(), table
