"""The user's own names for factors and communities. Those given one name are merged."""

from dataclasses import dataclass, field

import pandas as pd

from psyloom.doors import option
from psyloom.errors import DataError
from psyloom.prose import listed
from psyloom.readers.cells import folded, to_numbers
from psyloom.readers.names import read_named_rows
from psyloom.readers.tables.files import FilePath

_KINDS = ("factor", "community")
_MEMBERS_SHOWN = 6


@dataclass(frozen=True)
class Renaming:
    rows: pd.DataFrame = field(
        default_factory=lambda: pd.DataFrame(columns=["kind", "number", "name", "members"])
    )
    source: str | None = None

    def apply(self, kind: str, membership: pd.Series) -> tuple[pd.Series, pd.Series]:
        """The merged membership, in which each merger keeps its lowest number, and the names by number."""
        rows = self.rows[self.rows["kind"] == kind].sort_values("number")
        for row in rows.itertuples():
            members = membership.index[(membership == row.number).fillna(False)]
            if members.empty:
                raise DataError(
                    f"{self.source} names {kind} {row.number}, but this run has only "
                    f"{listed(sorted(membership.dropna().unique()), most=30) or 'none'}. Start from its "
                    "tables/names.csv."
                )
            if {*map(folded, row.members.split(";"))} - {"", *map(folded, members)}:
                raise DataError(
                    f"In {self.source}, {kind} {row.number} ({row.name}) has other members than in this "
                    f"run, so the file comes from other data or settings. Run without {option('names')}, and "
                    "start from the new tables/names.csv."
                )
        kept = rows.groupby(rows["name"].astype("str").str.casefold())["number"].transform("min")
        merged = membership.replace(dict(zip(rows["number"], kept, strict=True)))
        return merged, rows[rows["number"] == kept].set_index("number")["name"].astype("str")


def unmerged_groups(before: pd.Series, after: pd.Series) -> list[int]:
    """The groups that took in no other, and so keep what was estimated for them."""
    sizes = before.value_counts()
    return [group for group, size in after.value_counts().items() if size == sizes[group]]


def read_names(names: FilePath | pd.DataFrame | None) -> Renaming:
    """A table with the columns kind, number and name, as `tables/names.csv` has them."""
    if names is None:
        return Renaming()
    cells, source = read_named_rows(names, ["kind", "number", "name"], ["members"])
    rows = cells.assign(
        kind=cells["kind"].map(folded), number=to_numbers(cells["number"].astype("str").str.lstrip("FCfc"))
    )
    is_wrong = ~rows["kind"].isin(_KINDS) | (rows["number"] % 1 != 0) | rows.duplicated(["kind", "number"])
    if is_wrong.any():
        raise DataError(
            f"Row {is_wrong.idxmax()} of {source} must have the kind factor or community, and a whole number "
            "that no other row of that kind has."
        )
    return Renaming(rows.astype({"number": int}), source)


def names_table(kind: str, membership: pd.Series, suggested: pd.Series, renaming: Renaming) -> pd.DataFrame:
    """The rows to edit. They describe the groups before any merging, since the file is applied to those."""
    given = renaming.rows[renaming.rows["kind"] == kind].set_index("number")["name"]
    rows = [
        (kind, number, given.get(number), suggested.get(number), tuple(members[:_MEMBERS_SHOWN]))
        for number, members in membership.groupby(membership).groups.items()
    ]
    return pd.DataFrame(rows, columns=["kind", "number", "name", "shown_as", "members"])
