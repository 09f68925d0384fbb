"""Compare the groups."""

from functools import partial

import pandas as pd

from psyloom.doors import renamed
from psyloom.psychometrics import EGA, GroupComparison, compare_groups
from psyloom.questionnaire.groups.fits import Group, GroupFits, Groups, numbered_alike, summarise
from psyloom.questionnaire.groups.network_tests import NetworkTests
from psyloom.questionnaire.groups.report import describe
from psyloom.questionnaire.options import Options
from psyloom.questionnaire.presentation import absent
from psyloom.questionnaire.reuse import Draws
from psyloom.questionnaire.scales.scoring import Factors
from psyloom.questionnaire.words.analysis import loadings_on
from psyloom.questionnaire.words.communities import Words
from psyloom.readers import Survey
from psyloom.report.component import Component, Tables


def analyse_groups(
    survey: Survey,
    fitted: GroupFits,
    whole: EGA,
    factors: Factors,
    words: Words | None,
    families: int,
    draws: Draws,
    options: Options,
) -> tuple[Groups | None, Component]:
    (fits, notes), membership = fitted, factors.membership
    if (labels := survey.groups) is None or not fits:
        return absent(*notes)
    by_label: dict[str, Group] = {}
    for (label, fit), own in zip(fits.items(), numbered_alike(fits.values(), membership), strict=True):
        people = fit.estimator.people
        by_label[label] = Group(
            people, fit, own, loadings_on(own, words, options) if words and len(factors.scales) else None
        )
    kept, run = labels.where(labels.isin(list(fits))), options.pick("seed", "jobs", "progress")
    count, reverse = options.group_permutations, factors.reverse
    draw = partial(compare_groups, whole, kept, membership, reverse=reverse, permutations=count, **run)
    with renamed(permutations="group_permutations"):
        comparison = draws.of(GroupComparison, whole, draw, count, kept, membership, sorted(reverse))
    summary = summarise(fits, membership, "group")
    groups = Groups(str(labels.name), by_label, summary, comparison, (*notes, *comparison.notes))
    chapters = partial(describe, groups, whole, factors, words, survey.n_missing > 0, families)
    sizes = {label: group.people for label, group in by_label.items()}
    return groups, Component(_tables(groups), chapters, groups.notes, {"groups": sizes})


def _tables(groups: Groups) -> Tables:
    each = groups.by_label.items()
    parts = {
        "group_factors": {label: group.factors.reset_index() for label, group in each},
        "group_edges": {label: group.ega.edges for label, group in each},
        "group_semantic_loadings": {label: group.loadings.table for label, group in each if group.loadings},
    }
    return {
        "groups": groups.summary,
        **{name: pd.concat(one, names=["group"]).reset_index("group") for name, one in parts.items() if one},
        **NetworkTests(groups.comparison, "group").tables,
    }
