"""The short form's tables, as people read them."""

from collections.abc import Mapping
from functools import partial

import pandas as pd

from psyloom.prose import coefficient
from psyloom.questionnaire.presentation import ITEM, TEXT, WORDED_PAIR, with_texts
from psyloom.report.columns import flag, share, with_intervals
from psyloom.report.component import Tables
from psyloom.report.document import Column, TableView, number, view

_SCALE = Column("factor", "Scale")
_EVERY_ITEM = 1_000

three_digits = partial(coefficient, digits=3)  # a correlation with the full form is often above .995


def quality_view(title: str, source: str, table: pd.DataFrame, headings: Mapping[str, str]) -> TableView:
    def cells(name: str, digits: int = 2) -> pd.Series:
        return with_intervals(table, name, f"{name}_low", f"{name}_high", partial(coefficient, digits=digits))

    shown = table.assign(
        factor=table["factor"].map(headings),
        items=table["n_items"].astype("str") + " of " + table["n_items_full"].astype("str"),
        alpha=cells("alpha"),
        omega=cells("omega"),
        r_with_full=cells("r_with_full", 3),
    )
    columns = [
        Column("group", "Group"),
        _SCALE,
        number("items", "Items", str),
        number("n", "n"),
        number("omega", "ω", str),
        share("omega_full", "Full ω"),
        number("alpha", "α", str),
        share("alpha_full", "Full α"),
        number("r_with_full", "r with full", str),
        share("r_corrected", "Corrected r"),
        share("breadth", "Breadth"),
    ]
    note = (
        "The coefficients are from held-out people, with 95% intervals, and n counts those with both scores. "
        "The two forms share items, which inflates r. The corrected r is without the error that they share."
    )
    note += " For two items, ω is the Spearman–Brown coefficient." * bool((table["n_items"] == 2).any())
    return view(title, source, shown, columns, note=note, for_manuscript=True)


def kept_view(table: pd.DataFrame, headings: Mapping[str, str]) -> TableView:
    shown = _by_scale(table[table["kept"]], headings)
    columns = [_SCALE, ITEM, TEXT, flag("reversed", "Reversed"), share("loading", "Loading")]
    note = "A loading is on the common factor of the full scale, in the half that chose the items."
    return view(
        "The items of the short form",
        "short_form",
        shown,
        columns,
        most=_EVERY_ITEM,
        note=note,
        for_manuscript=True,
    )


def reason_views(tables: Tables, headings: Mapping[str, str]) -> list[TableView]:
    items, pairs = tables["short_form"], tables["overlapping_pairs"]
    columns = [_SCALE, ITEM, TEXT, flag("kept", "Kept"), Column("reason", "Why")]
    note = "Each reason describes the best exchange of one item, in the half that chose the items."
    reasons = view(
        "Why each item stayed or went",
        "short_form",
        _by_scale(items, headings),
        columns,
        most=_EVERY_ITEM,
        note=note,
    )
    columns = [
        *WORDED_PAIR,
        share("residual", "Residual r"),
        share("similarity", "Cosine"),
        flag("both_kept", "Both kept"),
    ]
    note = "The answers to these items have more in common than their scale's factor explains."
    pairs = with_texts(pairs, items.set_index("item")["text"])
    return [reasons, view("Items that overlap", "overlapping_pairs", pairs, columns, note=note, folded=True)]


def ends_view(scales: pd.DataFrame) -> TableView:
    columns = [Column("name", "Scale"), Column("score", "Column"), Column("high_means", "A high score means")]
    return view(
        "What a high score means", "scales", scales, [*columns, Column("reversed", "Reversed")], folded=True
    )


def _by_scale(table: pd.DataFrame, headings: Mapping[str, str]) -> pd.DataFrame:
    places = table["factor"].map({name: place for place, name in enumerate(headings)})
    return table.assign(factor=table["factor"].map(headings)).loc[places.sort_values(kind="stable").index]
