"""The report's comparisons read like tests of measurement invariance, so each says that it is none."""

from psyloom.doors import command, option
from psyloom.report.comparisons import Caveat


def not_invariance(role: str, tested: str = "mean scores") -> Caveat:
    """`role` is "group" or "occasion", which are the options' names too."""
    return Caveat(
        "This comparison is no test of measurement invariance.",
        f"This is no test of measurement invariance. It compares {tested}, but not the items' thresholds or "
        f"intercepts, so it cannot show that a score means the same across the {role}s. {command('confirm')} "
        f"with the same {option(role)} tests that.",
    )
