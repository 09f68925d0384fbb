"""Each row's group, as the user chose and labelled the groups."""

from collections.abc import Sequence

import pandas as pd

from psyloom.doors import option
from psyloom.errors import SettingError
from psyloom.notes import Note
from psyloom.privacy import Privacy
from psyloom.prose import counted, listed, shortened
from psyloom.readers.study.design import Design
from psyloom.readers.study.traits import about_gaps, for_every_row, shown_labels
from psyloom.readers.tables.labels import NA, in_order
from psyloom.readers.tables.records import Records


def read_groups(
    records: Records, who: pd.DataFrame, design: Design, privacy: Privacy
) -> tuple[pd.Series, list[Note]]:
    """`records` have the one column."""
    written, given = records.written(0), records.labels(0, "group", design.missing)
    values, gaps = for_every_row(given, who["person"]), about_gaps(written, given, who, privacy)
    chosen, unknown = chosen_groups(design.groups, written, given)
    if unknown:
        present = listed(shortened(privacy.mask(value).text, 30) for value in values.dropna().unique())
        raise SettingError(
            f"{option('groups')} names {listed(map(repr, unknown))}, which no row in use has. "
            f"{shortened(str(given.name), 40)} holds {present or 'no values'}."
        )
    labelled = values.map(lambda value: chosen.get(value) or None).astype("str")
    is_left_out = values.notna() & ~values.isin(list(chosen)) & bool(chosen)
    # A label is the researcher's own word, so no rule hides it.
    shown, notes = shown_labels(values.mask(is_left_out | labelled.notna()), who["typist"], privacy)
    shown = shown.astype("str").fillna(labelled)
    if shown.eq(NA).any():
        text = f"In {given.name}, NA is a group. If it means no answer, add {option('missing', [NA])}."
        notes.append(Note("na_is_a_group", text, "warning"))
    if count := who.loc[is_left_out, "person"].nunique():
        text = (
            f"{counted(count, 'person is', 'people are')} in a group that you chose not to compare. "
            "They count in everything but the results by group."
        )
        notes.append(Note("groups_left_out", text))
    first = shown.groupby(values).first()
    order = first[list(chosen)].unique().tolist() if chosen else in_order(shown.dropna().unique().tolist())
    return shown.astype(pd.CategoricalDtype(order)), notes + gaps


def chosen_groups(
    entries: Sequence[str], written: pd.Series, values: pd.Series
) -> tuple[dict[str, str], list[str]]:
    """The label, or "", of each value that `entries` name as VALUE=LABEL, and the entries that name none.

    A value may be given by its code, and may itself hold a =, as "<=25" does.
    """
    pairs = pd.DataFrame({"code": written, "value": values}).dropna().drop_duplicates() if entries else None
    known = (
        {}
        if pairs is None
        else {
            str(spelling).casefold(): value
            for part in ("code", "value")
            for spelling, value in zip(pairs[part], pairs["value"], strict=True)
        }
    )
    chosen, unknown = {}, []
    for entry in map(str, entries):
        ends = [len(entry), *(at for at in reversed(range(len(entry))) if entry[at] == "=")]
        if (end := next((at for at in ends if entry[:at].strip().casefold() in known), None)) is None:
            unknown.append(entry)
        else:
            chosen[known[entry[:end].strip().casefold()]] = " ".join(entry[end + 1 :].split())
    return chosen, unknown
