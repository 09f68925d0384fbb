"""Read the study from a file's rows, in one pass."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import chain, combinations, compress
from types import MappingProxyType
from typing import Any

import numpy as np
import pandas as pd

from psyloom.doors import option
from psyloom.errors import DataError, SettingError
from psyloom.notes import Note
from psyloom.privacy import DEFAULT_PRIVACY, Privacy, shown_conditions
from psyloom.prose import counted, listed, shortened
from psyloom.readers.cells import folded, is_blank
from psyloom.readers.columns import find_column, reference, select_columns
from psyloom.readers.headers import name_words
from psyloom.readers.study.asking import question_about, warning_about
from psyloom.readers.study.design import Content, Design
from psyloom.readers.study.groups import read_groups
from psyloom.readers.study.identities import Roles, find_roles, identify
from psyloom.readers.study.joining import joined
from psyloom.readers.study.names import Hint, hint_of
from psyloom.readers.study.occasions import in_order_of_time
from psyloom.readers.study.resemblance import bags_of, components_of
from psyloom.readers.study.sample import FEW_ROWS, Column, hints_of, holds_dates, share_in_sets
from psyloom.readers.study.study import Study
from psyloom.readers.study.traits import read_covariate, read_outcome, shown_labels
from psyloom.readers.tables.labels import NA, spelt_labels
from psyloom.readers.tables.records import Records, read_records, split_condition, where_note
from psyloom.readers.tables.table import Table

NOT_CHOSEN = "not chosen with --where"

EVIDENCE_ROWS, _EVIDENCE_TEXTS, _EVIDENCE_CHARACTERS = 200_000, 20_000, 1_000

Places = dict[str, list[int]]  # by the keyword of the option that names them


def read_study(
    blocks: Iterable[Records],
    design: Design,
    content: Content,
    privacy: Privacy = DEFAULT_PRIVACY,
    further: Mapping[str, Sequence[str]] = MappingProxyType({}),
) -> Study:
    """`blocks` are all the rows of one input. `further` gives, by keyword, other columns that are wanted."""
    set_aside: Counter[str] = Counter()
    pieces = _pieces(blocks, set_aside)
    first = next(pieces)
    people = None if design.people is None else read_records(design.people)
    own = {name.casefold() for name in first.names}
    added = [at for at, name in enumerate(people.names) if name.casefold() not in own] if people else []
    names = [*first.names, *(people.names[at] for at in added if people)]
    named = _named_places(design, further, names, len(first.names))
    wanted = sorted({place for places in named.values() for place in places})
    in_file = [place for place in wanted if place < len(first.names)]

    roles, top = _look_at(first, pieces, named, in_file, design, content)
    needed = sorted({*in_file, *roles.places})
    cells = pd.concat([top[needed], *(_written(piece, needed) for piece in pieces)])
    who, notes = identify(cells, names, roles, design)
    for place in {*in_file} - roles.places:
        if cells[place].eq(NA).any() and first.has_na_beside(place):
            cells[place] = cells[place].mask(cells[place] == NA)
    declared = list(first.table.declared)
    if people is not None:
        declared += [people.table.declared[at] for at in added]
        beside = {place: added[place - len(first.names)] for place in wanted if place not in in_file}
        cells, about_people = _with_people(
            cells, people, beside, roles, names, first, _meeting_own(cells, first, named, design)
        )
        notes += [*people.notes, *about_people]

    def records_of(places: Sequence[int], rows: Any = slice(None)) -> Records:
        frame = cells.loc[rows, list(places)].set_axis([names[place] for place in places], axis=1)
        frame = frame.set_axis(frame.index + first.table.rows_above)
        table = Table(
            frame, tuple(declared[at] for at in places), first.source, rows_above=first.table.rows_above
        )
        return Records(table, ())

    chosen = np.ones(len(cells), dtype=bool)
    if design.where:
        places = list(dict.fromkeys(named["where"]))
        chosen = records_of(places).meeting(design.where, [places.index(place) for place in named["where"]])
        notes.insert(0, where_note(int(chosen.sum()), len(chosen), design.where, privacy))
        set_aside[NOT_CHOSEN] += who["row"].nunique() - who.loc[chosen, "row"].nunique()
        who = who[chosen].reset_index(drop=True)
    notes = [
        *_about_people(who, roles, design, first, content.unit),
        *notes,
    ]

    columns = {"id": roles.id, "person": next(iter(roles.person), [])}
    if roles.occasion is not None:
        who["occasion"], about = _occasions(records_of([roles.occasion], chosen), who, design, privacy)
        columns["occasion"], notes = [roles.occasion], notes + about
    if named["group"]:
        who["group"], about = read_groups(records_of(named["group"], chosen), who, design, privacy)
        columns["group"], notes = named["group"], notes + about
    covariates, outcomes = pd.DataFrame(index=who.index), pd.DataFrame(index=who.index)
    for keyword, traits, read in (
        ("covariates", covariates, read_covariate),
        ("outcome", outcomes, read_outcome),
    ):
        for place in named[keyword]:
            traits[names[place]], about = read(records_of([place], chosen), 0, who, design.missing, privacy)
            notes += about
    parts = dict.fromkeys(named["covariates"], "a covariate") | dict.fromkeys(named["outcome"], "an outcome")
    parts |= {place: f"the {role}" for role in ("group", "occasion") for place in columns.get(role, ())}
    parts |= dict.fromkeys(chain(roles.id, *roles.person), "the ID")
    shown = {role: ", ".join(names[place] for place in places) for role, places in columns.items() if places}
    if design.group_name:
        shown["group"] = design.group_name
    return Study(
        table=who,
        covariates=covariates,
        outcomes=outcomes,
        further={keyword: records_of(named[keyword], chosen) for keyword in further},
        chosen=chosen,
        set_aside=dict(+set_aside),
        columns=shown if who["row"].is_unique else {"person": "row"} | shown,
        reserved={place: part for place, part in parts.items() if place < len(first.names)},
        notes=tuple(dict.fromkeys(notes)),  # a column may have two parts
        masked={
            "where": shown_conditions(design.where, privacy),
            "groups": tuple(privacy.mask(entry).text for entry in design.groups),
            "missing": tuple(
                privacy.mask(code).text if isinstance(code, str) else code for code in design.missing
            ),
        },
        unit=content.unit,
    )


def roles_in(records: Records, content: Content) -> Roles:
    """What the rows show with no option given, for a reader that must know before it can shape them."""
    top, named = records.take(slice(EVIDENCE_ROWS)), _named_places(Design(), {}, [], 0)
    return _look_at(top, iter(()), named, [], Design(), content)[0]


def _pieces(blocks: Iterable[Records], set_aside: Counter[str]) -> Iterator[Records]:
    """None is empty, and none is larger than the evidence."""
    for block in blocks:
        set_aside.update(block.table.set_aside)
        for start in range(0, len(block), EVIDENCE_ROWS):
            yield block.take(slice(start, start + EVIDENCE_ROWS))


def _named_places(
    design: Design, further: Mapping[str, Sequence[str]], names: list[str], n_own: int
) -> Places:
    """Past the first `n_own`, the `names` are those of the table of people."""
    if design.no_id and design.by:
        raise SettingError(
            f"{option('by')} names people, and {option('no_id', True)} says that there are none. Leave one "
            "out."
        )
    if not design.group and (design.groups or design.group_name):
        idle = option("groups" if design.groups else "group_name")
        raise SettingError(f"{idle} needs a column of groups. Name it with {option('group')}.")
    named: Places = {"id": select_columns(design.id, names[:n_own], "id").places if design.id else []}
    for keyword, among in (("by", names[:n_own]), ("occasion", names[:n_own]), ("group", names)):
        named[keyword] = [find_column(name, among, keyword) for name in [getattr(design, keyword)] if name]
    named["where"] = [find_column(split_condition(one)[0], names, "where") for one in design.where]
    for keyword, wanted in {"covariates": design.covariates, "outcome": design.outcome, **further}.items():
        places = (place for one in wanted for place in select_columns(one, names, keyword).places)
        named[keyword] = list(dict.fromkeys(places))
    apart = [("group", "occasion"), *[("group", "covariates")] * design.compares_groups]
    for first, second in (*apart, *combinations(("occasion", "covariates", "outcome"), 2)):
        if both := set(named[first]) & set(named[second]):
            raise SettingError(
                f"{option(first)} and {option(second)} both name {names[min(both)]}. Leave it out of one."
            )
    return named


def _written(records: Records, places: Iterable[int]) -> pd.DataFrame:
    return pd.DataFrame({place: records.written(place) for place in places}, range(len(records))).set_axis(
        records.numbering
    )


def _look_at(
    first: Records,
    pieces: Iterator[Records],
    named: Places,
    in_file: list[int],
    design: Design,
    content: Content,
) -> tuple[Roles, pd.DataFrame]:
    """The roles, and the rows that were taken from `pieces` to find them."""
    names, declared = first.names, first.table.declared
    hints = {place: hint_of(names[place], declared[place].wording) for place in in_file}
    hints |= hints_of(first, content.places)
    # A group may be a site, in which IDs start again.
    hints |= {place: Hint.CLUSTER for place in named["group"] if hints.get(place) == Hint.NONE}
    hints |= {place: Hint.ID for place in content.whose if hints.get(place) not in (Hint.PERSON, Hint.NAME)}
    hints |= dict.fromkeys([*content.when, *named["occasion"]], Hint.TIME)
    frames, texts, count = [], [], 0
    for piece in chain([first], pieces):
        frames.append(_written(piece, hints))
        if content.ratings is None and hints and count < _EVIDENCE_TEXTS:
            top = piece.take(slice(_EVIDENCE_TEXTS - count))
            said = zip(*(top.texts(place) for place in content.places), strict=True)
            texts += [" ".join(row)[:_EVIDENCE_CHARACTERS] for row in said]
        if (count := count + len(piece)) >= EVIDENCE_ROWS:
            break
    cells = pd.concat(frames)
    # Neither the rows that the user left out are evidence, nor the further waves of a row that was stacked.
    is_seen = _meeting_own(cells, first, named, design)
    is_seen = is_seen if is_seen.any() else ~is_seen
    is_seen[is_seen] = ~cells.index[is_seen].duplicated()
    if (
        not cells.index.is_unique
    ):  # what changes from wave to wave, as each wave's own numbering does, is no ID
        changes = (cells.groupby(level=0).nunique() > 1).mean() > FEW_ROWS
        hints = {place: hint for place, hint in hints.items() if place in in_file or not changes[place]}
    columns = {
        place: Column(
            place,
            names[place],
            hint,
            cells[place][is_seen].reset_index(drop=True),
            folded(f"{name_words(names[place][:200])} {declared[place].wording[:200]}"),
            bool(declared[place].value_labels),
        )
        for place, hint in sorted(hints.items())
    }

    @cache
    def features() -> Any:
        if content.ratings is None:
            return bags_of(list(compress(texts, is_seen)))
        return components_of(content.ratings[:count][is_seen])

    return find_roles(columns, named, design, content, features), cells


def _meeting_own(cells: pd.DataFrame, first: Records, named: Places, design: Design) -> np.ndarray:
    """Which rows meet the conditions on the file's own columns. There may be none among the first rows."""
    own = {
        one: place
        for one, place in zip(design.where, named["where"], strict=True)
        if place < len(first.names)
    }
    places = list(dict.fromkeys(own.values()))
    table = Table(cells[places], tuple(first.table.declared[place] for place in places), first.source)
    with suppress(SettingError):
        return Records(table, ()).meeting(list(own), [places.index(place) for place in own.values()])
    return np.zeros(len(cells), dtype=bool)


def _with_people(
    cells: pd.DataFrame,
    people: Records,
    beside: Mapping[int, int],
    roles: Roles,
    names: list[str],
    first: Records,
    is_wanted: np.ndarray,
) -> tuple[pd.DataFrame, list[Note]]:
    """`beside` gives each wanted column's place in the table of people."""
    if not beside:
        text = f"No option names a column that only {people.source} has, so that file was not used."
        return cells, [Note("people_unused", text, "warning")]
    keys = [places for places in (*roles.person, roles.id) if places]
    if roles.doubt is not None:
        keys.append([roles.doubt.column.place])
    if not keys:
        raise DataError(
            f"{option('people')} is joined by an ID, and none was found in {first.source}. Name it with "
            f"{option('id')}."
        )
    theirs = {name.casefold() for name in people.names}
    places = max(keys, key=lambda places: all(names[place].casefold() in theirs for place in places))
    ids = cells[places].set_axis([names[place] for place in places], axis=1)
    occasions = None if roles.occasion is None else cells[roles.occasion].rename(names[roles.occasion])
    added, notes = joined(people, list(beside.values()), ids, occasions, is_wanted, first.source)
    for place, at in beside.items():
        cells[place] = added[at].mask((added[at] == NA) & people.has_na_beside(at)).array
    return cells, notes


def _about_people(who: pd.DataFrame, roles: Roles, design: Design, first: Records, unit: str) -> list[Note]:
    def spelt(column: Column) -> str:
        is_plain = len(column.name) <= 60 and first.names.count(column.name) == 1
        return column.name if is_plain else reference(column.place, first.names)

    if (doubt := roles.doubt) is not None:
        share = share_in_sets(doubt.column.codes)
        if share >= FEW_ROWS and design.id is None:
            raise question_about(doubt, first.source, spelt)
        return [warning_about(doubt, spelt)] if share >= FEW_ROWS or (share and doubt.objection) else []
    n_people = who["person"].nunique()
    if not roles.person or n_people == who["row"].nunique():
        return []
    name = listed(shortened(first.names[place], 40) for place in roles.person[0])
    text = (
        f"{unit.capitalize()}s that share their {name} are one person's, so the {counted(len(who), unit)} "
        f"are from {counted(n_people, 'person', 'people')}. Tests and intervals count each person once."
    )
    if roles.is_found:
        text += f" If every {unit} is another person, add {option('no_id', True)}."
    return [Note("people_found" if roles.is_found else "people_repeat", text)]


def _occasions(
    records: Records, who: pd.DataFrame, design: Design, privacy: Privacy
) -> tuple[pd.Series, list[Note]]:
    """A day may be 0, 88 or -7, so no code is a gap here."""
    cells, declared = records.written(0), records.table.declared[0]
    labels = cells.map(spelt_labels(cells.value_counts(), declared)).astype("str")
    labels = labels.mask(cells.isin([cell for cell in cells.dropna().unique() if is_blank(cell)]))
    occasions = in_order_of_time(labels, who["person"].to_numpy(), declared.value_labels)
    # The names of occasions are the researcher's, so a rare one tells nothing of a person.
    shown, notes = shown_labels(occasions, who["typist"], replace(privacy, quotes=True), "occasion")
    name, order = shortened(records.names[0], 40), shown.cat.categories
    if holds_dates(labels) and not holds_dates(occasions.astype("str")):
        notes.append(Note("occasions_by_date", f"The occasions are numbered in the order of {name}."))
    elif design.occasion is None:
        text = (
            f"The occasions are those of {name}, in the order "
            f"{listed((shortened(one, 30) for one in order), most=6)}. {option('occasion')} names another "
            "column."
        )
        notes.append(Note("occasions_found", text))
    return shown, notes
