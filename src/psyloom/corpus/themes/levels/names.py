"""The user's own names for themes. Those of one level that get one name are merged."""

from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from psyloom.corpus.themes.model import ThemeModel
from psyloom.doors import option
from psyloom.errors import DataError
from psyloom.notes import Note
from psyloom.prose import listed
from psyloom.readers.names import read_named_rows
from psyloom.readers.tables.files import FilePath


class Renaming(NamedTuple):
    rows: pd.DataFrame
    source: str

    def apply(self, model: ThemeModel) -> ThemeModel:
        """They replace any names that the model has. A key stands for the sentences that a theme held."""
        given = {(row.key, "." in str(row.theme)): str(row.name) for row in self.rows.itertuples()}
        pairs = model.found[["theme", "key"]].itertuples(index=False)
        names = {theme: given.get((key, "." in theme)) for theme, key in pairs}
        return replace(model, names={theme: name for theme, name in names.items() if name})

    def notes(self, model: ThemeModel) -> list[Note]:
        unused = [f"“{name}”" for name in self.rows.loc[~self.rows["key"].isin(model.found["key"]), "name"]]
        text = (
            f"Of your names, this run does not use {listed(dict.fromkeys(unused))}. They belong to themes "
            f"that other data or settings gave. To keep those themes, give their run to {option('model')}."
        )
        return [Note("names_unused", text, "warning")] if unused else []


def read_names(names: FilePath | pd.DataFrame) -> Renaming:
    rows, source = read_named_rows(names, ["theme", "name", "key"])
    rows = rows.assign(theme=rows["theme"].map(str.upper))
    is_wrong = ~rows["theme"].astype("str").str.fullmatch(r"T\d+(\.\d+)?") | rows.duplicated(["theme", "key"])
    if is_wrong.any():
        raise DataError(
            f"Row {is_wrong.idxmax()} of {source} must have the code of a theme, such as T1 or T1.2, that no "
            "other row has."
        )
    return Renaming(rows, source)


def names_table(model: ThemeModel) -> pd.DataFrame:
    """The rows to edit. They describe the themes before any merging, since the file is applied to those."""
    found = model.found
    table = found.assign(name=found["theme"].map(model.names.get).astype("str"), shown_as=found["words"])
    return in_tree_order(table)[["theme", "name", "shown_as", "key"]]


def in_tree_order(table: pd.DataFrame) -> pd.DataFrame:
    """Each broad theme, and then its fine ones."""
    broad = table["parent"].fillna(table["theme"]).str[1:].astype(int)
    return table.loc[broad.sort_values(kind="stable").index].reset_index(drop=True)
