"""What the report says of the groups."""

from functools import partial

import pandas as pd

from psyloom.prose import listed, shortened
from psyloom.psychometrics import EGA
from psyloom.psychometrics.network.figures import draw_group_networks
from psyloom.questionnaire.groups.fits import Groups
from psyloom.questionnaire.groups.network_tests import NetworkTests
from psyloom.questionnaire.presentation import GROUPS, Rank, labels
from psyloom.questionnaire.scales.scoring import Factors
from psyloom.questionnaire.words.communities import Words
from psyloom.questionnaire.words.figures import heat_map
from psyloom.report.component import Chapter, Tables
from psyloom.report.document import FigureView, Section
from psyloom.report.references import Citations


def describe(
    groups: Groups,
    whole: EGA,
    factors: Factors,
    words: Words | None,
    has_gaps: bool,
    families: int,
    tables: Tables,
    cite: Citations,
) -> list[Chapter]:
    tests = NetworkTests(groups.comparison, "group")
    sizes = listed(f"{label} (n = {group.people:,})" for label, group in groups.by_label.items())
    said = partial(tests.finding, "networks", f"By {groups.column}: {sizes}.", families)
    figures = _figures(groups, whole, factors, words, tables)
    section = Section("Groups", [tests.scope.full], figures, tests.views(tables))
    return [
        Chapter(
            [said()],
            [section],
            [_methods(groups, tests, has_gaps, cite)],
            GROUPS,
            Rank.NETWORKS,
            [said(advises=False)],
        )
    ]


def _methods(groups: Groups, tests: NetworkTests, has_gaps: bool, cite: Citations) -> str:
    among = ", among those with about as many missing answers," if has_gaps else ""
    text = (
        f"The groups of {groups.column} were compared by reassigning respondents to groups at random "
        f"{tests.how_often}{among} and refitting each group's network."
    )
    return f"{text} {tests.methods((group.ega for group in groups.by_label.values()), cite)}"


def _figures(
    groups: Groups, whole: EGA, factors: Factors, words: Words | None, tables: Tables
) -> list[FigureView]:
    titles = {label: f"{shortened(groups.column, 20)}: {shortened(label, 24)}" for label in groups.by_label}
    panels = [
        (f"{titles[label]} (n = {group.people:,})", group.ega.edges, group.factors)
        for label, group in groups.by_label.items()
    ]
    caption = (
        "Places come from the whole sample. An item's colour is its factor within the group, and "
        "edges share one scale. A smaller group gets a sparser network even if nothing else differs."
    )
    names = labels("F", factors.scales, 32)
    draw = partial(draw_group_networks, whole.edges, factors.membership, whole.model, panels, titles=names)
    figures = [FigureView("group_networks", "The network in each group", caption, draw)]
    if words and len(loadings := tables.get("group_semantic_loadings", pd.DataFrame())):
        by_group = {titles[label]: table for label, table in loadings.groupby("group", sort=False)}
        caption = "On each group's own EGA factors, headed by the whole-sample factor that they match best."
        maps = heat_map(by_group, words.communities, factors.scales)
        figures.append(
            FigureView("group_semantic_loadings", "Semantic loadings in each group", caption, maps)
        )
    return figures
