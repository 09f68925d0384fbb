"""How long functions tell their caller where they are."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with the step's name, the units done and the units in all.

A total of 0 is an announcement, and one of -1 is not known yet.
"""

ESTIMATE = "Estimated time:"  # how the announcement of one begins


def silent(step: str, done: int, total: int) -> None:
    """The default: report nothing."""
