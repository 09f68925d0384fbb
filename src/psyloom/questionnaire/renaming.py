"""The user's own names for factors and communities. Those given one name are merged."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from psyloom.errors import DataError
from psyloom.notes import Note
from psyloom.prose import listed
from psyloom.questionnaire.members import LEAST_OVERLAP, joined, overlap
from psyloom.readers.cells import folded, to_numbers
from psyloom.readers.names import read_named_rows
from psyloom.readers.tables.files import FilePath

_KINDS = ("factor", "community")
_NEEDED, _OPTIONAL = ["kind", "number", "name"], ["members", "all_members"]
_MEMBERS_SHOWN = 6


@dataclass(frozen=True)
class Renaming:
    rows: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=[*_NEEDED, *_OPTIONAL]))
    source: str | None = None
    headers: Mapping[str, str] = field(default_factory=dict)  # by item, since col19 may be col20 next time

    def apply(self, kind: str, membership: pd.Series) -> tuple[pd.Series, pd.Series]:
        """The merged membership, in which each merger keeps its lowest number, and the names by number."""
        names = self.names(kind, membership)
        kept = names.index.to_series().groupby(names.str.casefold()).transform("min")
        return membership.replace(kept.to_dict()), names[names.index == kept]

    def names(self, kind: str, membership: pd.Series) -> pd.Series:
        """By this run's numbers. A name goes to the group with its members, whatever number that has now."""
        groups, found = self.members(kind, membership), []
        for row in self.rows[self.rows["kind"] == kind].itertuples():
            if row.all_members:
                found += [(overlap(row.all_members, own), number, row.name) for number, own in groups.items()]
            elif row.members:  # only the first few
                own = membership.index[(membership == row.number).fillna(False)]
                is_same = {*map(folded, row.members.split(";"))} <= {"", *map(folded, own)}
                found.append((float(is_same), row.number, row.name))
            elif row.number in groups:
                found.append((1.0, row.number, row.name))
            else:
                raise DataError(
                    f"{self.source} names {kind} {row.number}, but this run has only "
                    f"{listed(groups, most=30) or 'none'}. Start from its tables/names.csv."
                )
        best = {number: name for share, number, name in sorted(found) if share >= LEAST_OVERLAP}
        return pd.Series(best, index=pd.Index(sorted(best), dtype=int), dtype="str")

    def members(self, kind: str, membership: pd.Series) -> dict[int, str]:
        headers = self.headers if kind == "factor" else {}
        groups = membership.groupby(membership).groups.items()
        return {number: joined(headers.get(one, one) for one in own) for number, own in groups}

    def notes(self, table: pd.DataFrame, kinds: Sequence[str] = _KINDS) -> list[Note]:
        """`table` is this run's names.csv, and `kinds` are those that the analysis has."""
        rows = self.rows[self.rows["kind"].isin(kinds)]
        used = set(zip(table["kind"], table["name"], strict=True))
        unused = [f"“{row.name}”" for row in rows.itertuples() if (row.kind, row.name) not in used]
        text = (
            f"Of your names, this run does not use {listed(dict.fromkeys(unused))}. A name is used only for "
            "a factor or a community with mostly the same members as the one that you gave it to."
        )
        return [Note("names_unused", text, "warning")] if unused else []


def unmerged_groups(before: pd.Series, after: pd.Series) -> list[int]:
    """The groups that took in no other, and so keep what was estimated for them."""
    sizes = before.value_counts()
    return [group for group, size in after.value_counts().items() if size == sizes[group]]


def read_names(names: FilePath | pd.DataFrame | None, headers: pd.Series | None = None) -> Renaming:
    """A table with the columns kind, number and name, as `tables/names.csv` has them."""
    known = {} if headers is None else headers.to_dict()
    if names is None:
        return Renaming(headers=known)
    cells, source = read_named_rows(names, _NEEDED, _OPTIONAL)
    rows = cells.assign(
        kind=cells["kind"].map(folded), number=to_numbers(cells["number"].astype("str").str.lstrip("FCfc"))
    )
    is_wrong = ~rows["kind"].isin(_KINDS) | (rows["number"] % 1 != 0)
    is_wrong |= rows.duplicated(["kind", "number", *_OPTIONAL])
    if is_wrong.any():
        raise DataError(
            f"Row {is_wrong.idxmax()} of {source} must have the kind factor or community, and a whole number "
            "that no other row of that kind has."
        )
    return Renaming(rows.astype({"number": int}), source, known)


def names_table(kind: str, membership: pd.Series, suggested: pd.Series, renaming: Renaming) -> pd.DataFrame:
    """The rows to edit. They describe the groups before any merging, since the file is applied to those."""
    given, every = renaming.names(kind, membership), renaming.members(kind, membership)
    rows = [
        (
            kind,
            number,
            given.get(number),
            suggested.get(number),
            tuple(members[:_MEMBERS_SHOWN]),
            every[number],
        )
        for number, members in membership.groupby(membership).groups.items()
    ]
    return pd.DataFrame(rows, columns=[*_NEEDED, "shown_as", *_OPTIONAL])
