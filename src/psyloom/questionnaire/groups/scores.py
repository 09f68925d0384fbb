"""Compare the scales' scores by group and occasion."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from psyloom.doors import option
from psyloom.errors import DataError
from psyloom.notes import Note
from psyloom.prose import counted
from psyloom.psychometrics.sample.screening import FEWEST_ANSWERS
from psyloom.questionnaire.groups.invariance import not_invariance
from psyloom.questionnaire.options import MOST_GROUPS
from psyloom.questionnaire.presentation import GROUPS, Rank, absent, short_label
from psyloom.questionnaire.scales.records import Scale, distinct, narrow, scores_of
from psyloom.readers import Study
from psyloom.readers.study.study import unused_covariates
from psyloom.report.comparisons import Compared
from psyloom.report.component import Component
from psyloom.stats import compare_measures


def groups_to_compare(study: Study) -> pd.DataFrame:
    """The study's table. Of many groups, it keeps the labels of the large ones."""
    if "group" not in (who := study.table):
        return who
    sizes, name = who.groupby("group")["person"].nunique(), study.columns["group"]
    kept = sizes.index if len(sizes) <= MOST_GROUPS else sizes.index[sizes >= FEWEST_ANSWERS]
    if not 2 <= len(kept) <= MOST_GROUPS:
        large = f", and {len(kept):,} of them have at least {FEWEST_ANSWERS} people" * (
            len(sizes) > MOST_GROUPS
        )
        raise DataError(
            f"{option('group', name)} gives {counted(len(sizes), 'group')}{large}. A comparison needs two, "
            f"and the limit is {MOST_GROUPS}, since every pair is compared. Choose or merge some with "
            f"{option('groups')}, or name another column."
        )
    return who.assign(group=who["group"].cat.set_categories(list(kept)))


def compare_scores(
    study: Study, who: pd.DataFrame, scales: Sequence[Scale], network_families: int
) -> tuple[int, Component]:
    """Also gives the number of kinds of test that the report makes of groups, occasions and outcomes."""
    has_outcomes = bool(scales) and not study.outcomes.columns.empty
    if not scales or not {"group", "occasion"} & set(who):
        notes = [] if has_outcomes else unused_covariates(study, "scores to compare by group or occasion")
        return max(network_families + has_outcomes, 1), absent(*notes)[1]
    scales = sorted(distinct(scales), key=narrow(scales).__contains__)  # the broad ones first
    names = {scale.key: short_label(scale.label, 32) for scale in scales}
    comparison = compare_measures(scores_of(scales), who, study.covariates)
    compared = Compared(
        comparison,
        names,
        study.columns,
        other_families=network_families + has_outcomes,
        caveat=not_invariance,
    )
    component = compared.component(GROUPS - 1, key="score", rank=Rank.SCORES)
    if "group" not in who or not (is_small := who["group"].isna() & study.table["group"].notna()).any():
        return compared.families, component
    text = (
        f"{study.columns['group']} has more than {MOST_GROUPS} groups, so only those of at least "
        f"{FEWEST_ANSWERS} people were compared. That leaves out rows of "
        f"{counted(who.loc[who['group'].isna(), 'person'].nunique(), 'person', 'people')}, in "
        f"{counted(study.table.loc[is_small, 'group'].nunique(), 'smaller group')} or in none."
    )
    others = (note for note in component.notes if note.code != "no_group")
    return compared.families, replace(
        component, notes=[Note("small_groups_left_out", text, "warning"), *others]
    )
