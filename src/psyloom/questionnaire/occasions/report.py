"""What the report says of the occasions' networks."""

from collections.abc import Mapping
from functools import partial

import pandas as pd

from psyloom.prose import listed, shortened
from psyloom.psychometrics import EGA, OccasionComparison
from psyloom.psychometrics.network.figures import draw_group_networks
from psyloom.questionnaire.groups.network_tests import NetworkTests
from psyloom.questionnaire.presentation import GROUPS, Rank, labels
from psyloom.questionnaire.scales.scoring import Factors
from psyloom.readers import Study
from psyloom.report.component import Chapter, Tables
from psyloom.report.document import FigureView, Section
from psyloom.report.references import Citations


def describe(
    comparison: OccasionComparison,
    numbered: Mapping[str, pd.Series],
    study: Study,
    whole: EGA,
    factors: Factors,
    families: int,
    tables: Tables,
    cite: Citations,
) -> list[Chapter]:
    tests, column = NetworkTests(comparison, "occasion"), shortened(study.columns["occasion"], 40)
    people, fits = comparison.tests["n"].iloc[0], comparison.networks
    whose = f"the same {people:,} people" if len(fits) == 2 else f"{people:,} people who came at least twice"
    whose += f" (of {study.n_people:,})" * int(people < study.n_people)
    pooled = ", over all groups" * ("group" in study.columns)
    opening = f"By {column}{pooled}: {listed(shortened(label, 30) for label in fits)}, in {whose}."
    said = partial(tests.finding, "occasion_networks", opening, families)

    panels = [
        (f"{shortened(column, 20)}: {shortened(label, 24)} (n = {fit.estimator.people:,})", fit.edges, own)
        for (label, fit), own in zip(fits.items(), numbered.values(), strict=True)
    ]
    caption = (
        "Of the answers that were compared. Places come from the report's main network. An item's colour is "
        "its factor on that occasion, and edges share one scale. Fewer people give a sparser network even if "
        "nothing else differs."
    )
    names = labels("F", factors.scales, 32)
    draw = partial(draw_group_networks, whole.edges, factors.membership, whole.model, panels, titles=names)
    figure = FigureView("occasion_networks", "The network on each occasion", caption, draw)
    section = Section("Networks by occasion", [tests.scope.full], [figure], tests.views(tables))
    methods = (
        f"{_methods(comparison, column, 'group' in study.columns, cite)} {tests.methods(fits.values(), cite)}"
    )
    rank = Rank.NETWORKS - 0.5 * ("differ" in said().code)  # a change must not give way to like groups
    return [Chapter([said()], [section], [methods], GROUPS + 1, rank, [said(advises=False)])]


def _methods(comparison: OccasionComparison, column: str, has_groups: bool, cite: Citations) -> str:
    pairs = comparison.tests[["occasion_a", "occasion_b"]].dropna().drop_duplicates()
    text = (
        f"The networks of the occasions of {column} were compared by a paired permutation test "
        f"({cite('vanborkulo2023')}), on the answers that people gave on both occasions of a pair. Each "
        "person's two rows were swapped or left at random, "
        f"{NetworkTests(comparison, 'occasion').how_often}, and both networks were refitted."
    )
    if len(pairs) > 1:
        named = listed(f"{a} with {b}" for a, b in pairs.itertuples(index=False))
        text += (
            f" We compared {named}. In one permutation a person was swapped in all of these pairs or in "
            "none, and the overall statistics were means over the pairs, weighted by their sizes."
        )
    if has_groups:
        text += " The groups were pooled, and whether their networks changed differently was not tested."
    return text
