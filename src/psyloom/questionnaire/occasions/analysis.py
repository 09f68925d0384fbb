"""Compare the networks of the occasions."""

from functools import partial

import pandas as pd

from psyloom.doors import renamed
from psyloom.errors import DataError, FitError
from psyloom.notes import Note
from psyloom.psychometrics import EGA, OccasionComparison, compare_occasions
from psyloom.psychometrics.network.occasions import occasion_networks
from psyloom.questionnaire.groups.fits import numbered_alike, summarise
from psyloom.questionnaire.groups.network_tests import NetworkTests
from psyloom.questionnaire.occasions.report import describe
from psyloom.questionnaire.options import Options
from psyloom.questionnaire.presentation import absent
from psyloom.questionnaire.reuse import Draws
from psyloom.questionnaire.scales.scoring import Factors
from psyloom.readers import Survey
from psyloom.report.component import Component

# The test runs unasked, so it must end within minutes. This allows 141 items twice, or 53 items eight times.
MOST_EDGES = 10_000

Paired = tuple[OccasionComparison | None, list[Note]]


def pair_occasions(survey: Survey, whole: EGA, factors: Factors, draws: Draws, options: Options) -> Paired:
    """It comes before the comparison of scores, whose findings count the kinds of test that were made."""
    who = survey.study.table
    if "occasion" not in who or who["occasion"].nunique() < 2:
        return None, []
    run = options.pick("seed", "jobs", "progress")
    run.update(permutations=options.group_permutations, most_edges=MOST_EDGES)
    rows, membership, reverse = survey.every_row, factors.membership, factors.reverse
    try:
        with renamed(permutations="group_permutations"):
            comparison = draws.of(
                OccasionComparison,
                whole,
                partial(compare_occasions, whole, rows, who, membership, reverse=reverse, **run),
                *(options.group_permutations, rows, who[["person", "occasion"]], membership, sorted(reverse)),
                networks=partial(occasion_networks, whole, rows, who),
            )
    except (DataError, FitError) as reason:  # nobody asked for this test, so it must not end the run
        text = f"The occasions' networks were not compared. {reason}"
        return None, [Note("occasion_networks_not_compared", text)]
    own = (
        note.prefixed(f"Occasion {label}: ")
        for label, fit in comparison.networks.items()
        for note in fit.notes
    )
    # What the whole sample's network has said already is not repeated for each occasion.
    said = {note.code for note in whole.notes}
    return comparison, [*comparison.notes, *(note for note in own if note.code not in said)]


def analyse_occasions(
    survey: Survey, paired: Paired, whole: EGA, factors: Factors, families: int
) -> tuple[OccasionComparison | None, Component]:
    comparison, notes = paired
    if comparison is None:
        return absent(*notes)
    fits, tests = comparison.networks, NetworkTests(comparison, "occasion")
    numbered = dict(zip(fits, numbered_alike(fits.values(), factors.membership), strict=True))
    parts = {
        "occasion_factors": {label: own.reset_index() for label, own in numbered.items()},
        "occasion_edges": {label: fit.edges for label, fit in fits.items()},
    }
    tables = {
        "occasions": summarise(fits, factors.membership, "occasion"),
        **{name: pd.concat(one, names=["occasion"]).reset_index("occasion") for name, one in parts.items()},
        **tests.tables,
    }
    chapters = partial(describe, comparison, numbered, survey.study, whole, factors, families)
    return comparison, Component(tables, chapters, notes)
