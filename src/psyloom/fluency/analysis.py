"""From a file of word lists to every score, test and table."""

import pandas as pd

from psyloom.doors import option
from psyloom.errors import SettingError
from psyloom.fluency.account import account_for
from psyloom.fluency.catalogue import MEASURES
from psyloom.fluency.cleaning.analysis import clean
from psyloom.fluency.cleaning.categorising import assign_categories, choose_language, with_own_lists
from psyloom.fluency.family import shares_in
from psyloom.fluency.foraging.analysis import forage
from psyloom.fluency.measures.analysis import measure
from psyloom.fluency.measures.associations import outcomes_of
from psyloom.fluency.networks.analysis import build_networks
from psyloom.fluency.options import MOST_GROUPS, MOST_PATHS, Options
from psyloom.fluency.outcomes import report as outcomes_report
from psyloom.fluency.report import report
from psyloom.fluency.result import FluencyResult
from psyloom.fluency.scope import N_LISTS, NO_VECTOR, OWN_WORDS, OWNER, groups_in
from psyloom.fluency.spaces import Placed, load_spaces, place
from psyloom.fluency.structure.analysis import compare_structures
from psyloom.fluency.timing.analysis import time_lists
from psyloom.notes import Note
from psyloom.options.declaration import several
from psyloom.privacy import HIDDEN, Privacy, holds_identities
from psyloom.prose import listed
from psyloom.readers.lists.categories import read_corrections, read_members, read_scheme
from psyloom.readers.lists.reading import FluencyLists, read_lists
from psyloom.readers.study.study import unused_covariates
from psyloom.report.comparisons import Compared
from psyloom.report.component import Component, merged
from psyloom.runs import analysis
from psyloom.stats.comparisons import Comparison

__all__ = ["analyse", "read_corrections", "read_lists", "read_members", "read_scheme"]

_RESERVED = {*OWNER, *MEASURES, "space", "reason", "n_responses", NO_VECTOR, N_LISTS, OWN_WORDS, "letters"}


@analysis(Options, report)
def analyse(options: Options) -> FluencyResult:
    """Clean and score fluency lists, measure them in each of `vectors`, and compare groups and occasions.

    Examples
    --------
    >>> from psyloom import fluency
    >>> result = fluency.analyse(fluency.simulate(30), group="group", vectors="none")
    >>> result.summary["groups"]
    {'brief': 10, 'control': 10, 'scattered': 10}
    """
    privacy = Privacy.of(options.keep_words, options.hide_words, options.quotes)
    roles = options.pick("layout", "sheet", "words", "category_column", "list_column", "position", "time")
    design = options.pick("id", "no_id", "occasion", "covariates", "where", "people", "missing")
    design |= options.pick("group", "groups", "group_name")
    read = read_lists(options.data, **roles, **design, outcome=options.outcome, privacy=privacy)
    notes = [*read.notes, *_check_people(read, options)]
    corrections = None if options.corrections is None else read_corrections(options.corrections)
    language = choose_language(read, options.language, must_know=not options.vectors)
    assigned = assign_categories(read, options.category, language)
    members, schemes = map(read_members, several(options.members)), map(read_scheme, several(options.scheme))
    categories = with_own_lists(read, assigned, [*members], [*schemes])
    spaces, about_spaces = load_spaces(categories.values(), language, options)
    covariates = list(read.covariates)
    hides_ids = bool(options.paths) and holds_identities(
        read.columns.get("id", ""), read.lists["id"].unique()
    )

    cleaned, cleaning = clean(read, assigned.lists, categories, corrections, privacy, options)
    placings = [place(lists, space, options) for lists in cleaned for space in spaces]
    placings = placings or [Placed(lists) for lists in cleaned]
    networks = build_networks(cleaned, covariates, options)
    timing = time_lists(placings[:: max(len(spaces), 1)], read, options)
    foraging = forage(placings, language, options)
    scores, shares = (
        [networks.scores, timing.scores, foraging.scores],
        shares_in(networks.component.tables),
    )
    outcomes = outcomes_of(read.lists, read.outcomes)
    measures = measure(placings, scores, read.study, outcomes, shares, hides_ids, options)
    structures = compare_structures(placings, measures.tables, covariates, shares, options)
    components = (
        cleaning,
        measures,
        Component({}, outcomes_report.describe),
        networks.component,
        timing.component,
        foraging.component,
        structures,
        account_for(read, measures.tables["people"]),
    )

    notes += assigned.notes + about_spaces + [note for placed in placings for note in placed.notes]
    return FluencyResult(
        options=options,
        source=read.source,
        notes=(*notes, *(note for component in components for note in component.notes)),
        found={
            **read.study.found,
            "layout": read.layout,
            "columns": read.columns,
            "language": language,
            "categories": list(categories),
            "covariates": covariates,
            "vectors": [space.name for space in spaces],
            **merged(space.encoder.settings for space in spaces if space.encoder),
        },
        masked={**read.study.masked, **({"paths": (HIDDEN,) * len(options.paths)} if hides_ids else {})},
        components=components,
        study=read.study,
        categories=categories,
        withholdings={lists.category.name: lists.withholding for lists in cleaned},
    )


def _check_people(read: FluencyLists, options: Options) -> list[Note]:
    """Refuse what cannot work before any model is loaded."""
    groups, lists, group = groups_in(read.lists), read.lists, options.group
    if len(groups) > MOST_GROUPS:
        raise SettingError(
            f"{option('group', group)} has {len(groups):,} different values, and at most {MOST_GROUPS} "
            "groups can be compared. Name a column of groups. A number such as age belongs in "
            f"{option('covariates')}."
        )
    if taken := [name for name in read.covariates if name in _RESERVED]:
        raise SettingError(
            f"The covariate {taken[0]} has the name of a column in people.csv. Leave it out, or rename that "
            "column."
        )
    if absent := [person for person in options.paths if person not in set(lists["id"])]:
        raise SettingError(
            f"{option('paths')} asks for {listed(absent)}, but the IDs are {listed(lists['id'].unique())}."
        )
    if len(options.paths) > MOST_PATHS:
        raise SettingError(
            f"{option('paths')} names {len(options.paths)} people, and the map has room for {MOST_PATHS}."
        )
    who = read.study.table.filter(["person", "group", "occasion"])
    cells = who.groupby(list(who), dropna=False).size().to_frame()
    notes = Compared(Comparison(pd.DataFrame(), pd.DataFrame(), cells), {}, read.study.columns).notes
    if len(who.columns) == 1 and not options.outcome:
        notes += unused_covariates(read.study, "groups, occasions or outcomes")
    return notes
