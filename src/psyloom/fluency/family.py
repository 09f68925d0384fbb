"""All tests of a run are one family: if nothing differs, any is significant in at most 5% of studies.

The 5% is shared out beforehand, and Holm's method runs within each share. Equal weights would let a hundred
secondary tests bury the task's own score.
"""

from collections.abc import Sequence

import pandas as pd

from psyloom.fluency.scope import Scope
from psyloom.prose import counted
from psyloom.stats import holm

COUNTS, OTHER_MEASURES, STRUCTURES = "word counts", "other measures", "trees and chains"
SHARES = {COUNTS: 0.5, OTHER_MEASURES: 0.25, STRUCTURES: 0.25}
SMIRNOV = "ks"
STRUCTURE_TEST = ["category", "space", "group_a", "group_b", "adjusted_for"]  # its statistics count as one

HOW = (
    "Half of the 5% went to the word counts, a quarter to the other measures and a quarter to trees and "
    "chains, with Holm's method within each share"
)


def adjust(tests: pd.DataFrame, kinds: pd.Series, apart: Sequence[pd.Series] = ()) -> pd.DataFrame:
    """With p_adjusted, and in adjusted_over what went into it. Each space repeats the study, apart."""
    family = tests["p"].groupby([tests["space"], kinds, *apart])
    over = [
        f"{counted(size, 'test')} of {kind}, at {SHARES[kind]:.0%} of alpha"
        for size, kind in zip(family.transform("count"), kinds, strict=True)
    ]
    return tests.assign(
        p_adjusted=(family.transform(holm) / kinds.map(SHARES)).clip(upper=1), adjusted_over=over
    )


def all_tests(scope: Scope) -> str:
    """What the p-values of this space were adjusted over, in every category."""
    count = 0
    for name in ("comparisons", "changes", "permutation_tests"):
        if (tests := scope.tables.get(name)) is not None:
            tests = tests[(tests["space"] == scope.space) & (tests["test"] != SMIRNOV) & tests["p"].notna()]
            count += len(tests.drop_duplicates(STRUCTURE_TEST) if name == "permutation_tests" else tests)
    has_others = scope.tables["people"]["space"].nunique() > 1
    return f"the report's {counted(count, 'test')}" + f" in {scope.space}" * has_others


def adjusted_over(scope: Scope, *, has_intervals: bool = True) -> str:
    """The sentence that ends a finding."""
    return (
        f"The p-values{', but not the 95% intervals,' * has_intervals} are adjusted over {all_tests(scope)}."
    )


def table_note(scope: Scope) -> str:
    return f"Adjusted p-values cover {all_tests(scope)}. {HOW}."
