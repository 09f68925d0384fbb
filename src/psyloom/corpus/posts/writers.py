"""Who wrote the posts, as far as counts of support and comparisons need to know."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from psyloom.corpus.options import MOST_GROUPS
from psyloom.doors import option
from psyloom.errors import DataError
from psyloom.notes import Note
from psyloom.parallel.parts import MOST_ROWS_DESCRIBED
from psyloom.prose import counted, listed, shortened
from psyloom.readers.study.study import Study, unused_covariates
from psyloom.report.comparisons import Compared
from psyloom.stats import compare_measures

FEWEST_FOR_SUPPORT = 3  # people. What one or two wrote would otherwise hold no pattern at all.
FEWEST_FOR_AN_INTERVAL = 5


class Support(NamedTuple):
    """What a word, a phrase or a link is counted in."""

    is_by_people: bool  # else by texts, which is the same where nobody wrote two
    notes: list[Note]


def support_of(people: pd.Series) -> Support:
    """`people` are those of the usable texts."""
    if (count := people.nunique()) == len(people):
        return Support(False, [])
    if count >= FEWEST_FOR_AN_INTERVAL:
        return Support(True, [])
    counting = (
        "Counts of support are therefore of texts, and there" if count < FEWEST_FOR_SUPPORT else "There"
    )
    text = (
        f"The texts are from only {counted(count, 'person', 'people')}, so the results describe no one else. "
        f"{counting} are no intervals. To count every text as independent, add {option('no_id', True)}."
    )
    return Support(count >= FEWEST_FOR_SUPPORT, [Note("few_people", text, "warning")])


def check_groups(who: pd.DataFrame, study: Study, among: str = "") -> None:
    """`who` is the study's table, or the part of it that `among` describes."""
    if "group" in who and not 2 <= len(names := who["group"].dropna().unique()) <= MOST_GROUPS:
        held = listed((shortened(name, 20) for name in names), most=5) or "none"
        raise DataError(
            f"{option('group')} needs from 2 to {MOST_GROUPS} groups, and {study.columns['group']}{among} "
            f"has {len(names):,}: {held}. Name another column, or choose or merge groups with "
            f"{option('groups')}."
        )


def has_comparison(study: Study) -> bool:
    """Whether there is anything for `compare_texts` to do or to say."""
    return bool({"group", "occasion"} & set(study.table)) or not study.covariates.columns.empty


def compare_texts(
    measures: pd.DataFrame, study: Study, labels: Mapping[str, str], noun: str, seed: int
) -> tuple[Compared | None, list[Note]]:
    """`measures` has the usable rows of the study's table, under their index there."""
    who, notes = study.table.loc[measures.index].filter(["person", "group", "occasion"]), []
    check_groups(who, study, ", among the usable texts,")
    people = who["person"].unique()
    if len(who.columns) == 1 or len(people) == 1:
        return None, unused_covariates(study, "people to compare by group or occasion")
    if len(people) > MOST_ROWS_DESCRIBED:
        who = who[who["person"].isin(np.random.default_rng(seed).choice(people, MOST_ROWS_DESCRIBED, False))]
        text = f"Groups and occasions were compared among a random {MOST_ROWS_DESCRIBED:,} people."
        notes.append(Note("sampled_people", text))
    if "group" in who:
        who["group"] = who["group"].cat.remove_unused_categories()
    comparison = compare_measures(measures.loc[who.index], who, study.covariates.loc[who.index])
    compared = Compared(comparison, labels, study.columns, noun)
    return compared, [*notes, *compared.notes]
