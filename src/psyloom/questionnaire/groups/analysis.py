"""Compare the groups."""

from functools import partial

import pandas as pd

from psyloom.doors import renamed
from psyloom.psychometrics import EGA, compare_groups
from psyloom.questionnaire.groups.fits import Group, GroupFits, Groups
from psyloom.questionnaire.groups.report import describe
from psyloom.questionnaire.options import Options
from psyloom.questionnaire.presentation import absent
from psyloom.questionnaire.scales.scoring import Factors
from psyloom.questionnaire.words.analysis import loadings_on
from psyloom.questionnaire.words.communities import Words
from psyloom.readers import Survey
from psyloom.report.component import Component, Tables
from psyloom.stats import adjusted_rand, match_labels


def analyse_groups(
    survey: Survey,
    fitted: GroupFits,
    whole: EGA,
    factors: Factors,
    words: Words | None,
    families: int,
    options: Options,
) -> tuple[Groups | None, Component]:
    (fits, notes), membership, rows = fitted, factors.membership, []
    if (labels := survey.groups) is None or not fits:
        return absent(*notes)
    by_label: dict[str, Group] = {}
    for label, fit in fits.items():
        own = _numbered_like(fit.factors, [membership, *(group.factors for group in by_label.values())])
        people = fit.estimator.people
        by_label[label] = Group(
            people, fit, own, loadings_on(own, words, options) if words and len(factors.scales) else None
        )
        rows.append((label, people, fit.n_factors, len(fit.edges), adjusted_rand(own, membership)))
    kept, run = labels.where(labels.isin(list(fits))), options.pick("seed", "jobs", "progress")
    with renamed(permutations="group_permutations"):
        comparison = compare_groups(
            whole, kept, membership, reverse=factors.reverse, permutations=options.group_permutations, **run
        )
    summary = pd.DataFrame(rows, columns=["group", "n", "n_factors", "edges", "agreement"])
    groups = Groups(str(labels.name), by_label, summary, comparison, (*notes, *comparison.notes))
    chapters = partial(describe, groups, whole, factors, words, survey.n_missing > 0, families)
    sizes = {label: group.people for label, group in by_label.items()}
    return groups, Component(_tables(groups), chapters, groups.notes, {"groups": sizes})


def _tables(groups: Groups) -> Tables:
    each, comparison = groups.by_label.items(), groups.comparison
    parts = {
        "group_factors": {label: group.factors.reset_index() for label, group in each},
        "group_edges": {label: group.ega.edges for label, group in each},
        "group_semantic_loadings": {label: group.loadings.table for label, group in each if group.loadings},
    }
    return {
        "groups": groups.summary,
        "group_tests": comparison.tests,
        **{name: pd.concat(one, names=["group"]).reset_index("group") for name, one in parts.items() if one},
        "group_edge_differences": comparison.edges,
        "group_loading_differences": comparison.loadings,
    }


def _numbered_like(factors: pd.Series, earlier: list[pd.Series]) -> pd.Series:
    """Match the whole sample's numbers and the earlier groups', so that a colour means one thing."""
    own = pd.concat([factors] * len(earlier), ignore_index=True)
    target = pd.concat(earlier, ignore_index=True)
    numbers = match_labels(own, target).to_dict()
    unmatched = [factor for factor in factors.dropna().unique() if factor not in numbers]
    first_free = int(target.fillna(0).max()) + 1
    numbers |= {factor: first_free + place for place, factor in enumerate(unmatched)}
    return factors.map(numbers).astype("Int64")
