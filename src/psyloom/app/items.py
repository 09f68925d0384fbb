"""The items that a user can tick and edit, and the item table that those edits amount to."""

from collections import Counter
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import pandas as pd

from psyloom.app.choices import Order
from psyloom.app.forms import Typed
from psyloom.app.preview import Item, ItemBlock
from psyloom.errors import DataError, PsyloomError, SettingError
from psyloom.prose import counted, shortened
from psyloom.readers import read_wording
from psyloom.readers.columns import find_column, reference
from psyloom.readers.study.design import Design
from psyloom.readers.survey.answers import Answers
from psyloom.readers.survey.choosing import choose_items
from psyloom.readers.survey.contents import Contents, wording_of
from psyloom.readers.survey.given import Given

_KEYS = {True: "yes", False: "no", None: ""}


def survey_contents(order: Order) -> Contents:
    """The file with the user's own wording file, before any tick or edit."""
    missing, orders = (tuple(order.value(name) or ()) for name in ("missing", "order"))
    design = Design(id=order.value("id"), occasion=order.value("occasion"), missing=missing)
    files = order.files["data"][0].path, order.path("items"), order.value("sheet"), orders
    try:
        return _look_over(*files, design)
    except SettingError:  # the columns were chosen from another file
        return _look_over(*files, Design(missing=missing))


@lru_cache(maxsize=1)
def _look_over(
    data: Path, items: Path | None, sheet: str | None, order: tuple[str, ...], design: Design
) -> Contents:
    return Given(data, items, None, sheet, None, order, design, None).contents


def item_blocks(order: Order) -> list[ItemBlock]:
    return _survey_blocks(order) if order.form.about.layout == "survey" else _draft_blocks(order)


def chosen_items(order: Order) -> tuple[list[str] | None, pd.DataFrame | None]:
    """The value for `columns`, and an item table to write. Either is None if the user left it alone."""
    edits, is_survey = order.edits.items, order.form.about.layout == "survey"
    if "columns" not in order.form.fields or not (edits or order.choices.ticks or _given_columns(order)):
        return None, None
    every = sorted(
        (item for block in item_blocks(order) for item in block.items), key=lambda item: item.position
    )
    items = [item for item in every if item.is_ticked]
    keys, is_as_found = [item.key for item in items], all(item.is_ticked == item.is_found for item in every)
    if not any(item.name in edits for item in items) and (is_survey or is_as_found):
        return None if is_as_found else keys, None
    parts = ["text", "subscale", "reverse"]
    rows = [{"item": item.key} | item.found | edits.get(item.name, {}) for item in items]
    table = pd.DataFrame(rows, columns=["item", *parts, *["short_name"] * is_survey])
    if is_survey and order.path("items"):
        named = [order.value("group"), *(order.value("covariates") or ()), *(order.value("outcome") or ())]
        table = _with_coding(table, survey_contents(order), named)
    return keys if is_survey else None, table


def _given_columns(order: Order) -> Typed | None:
    """Those of a run on the command line that was reopened."""
    return order.choices.values.get("columns")


def _names(headers: list[str]) -> list[str]:
    """The second of two that are alike gets a number."""
    seen, names = Counter[str](), []
    for header in headers:
        seen[header] += 1
        names.append(header if seen[header] == 1 else f"{header} ({seen[header]})")
    return names


def _with_coding(table: pd.DataFrame, contents: Contents, named: list[str | None]) -> pd.DataFrame:
    """The table replaces the user's codebook, so it takes over its value labels and missing codes."""
    for place, name in enumerate(contents.names):
        if {name, f"col{place + 1}"} & set(named) and contents.columns[place] in contents.entries:
            row = pd.DataFrame({"item": [reference(place, contents.names)]})
            table = pd.concat([table, row], ignore_index=True).drop_duplicates("item")
    columns = [contents.columns[find_column(key, contents.names, "columns")] for key in table["item"]]
    declared = [column.declared for column in columns]
    if any(domains := [entry and entry.domain for entry in map(contents.entries.get, columns)]):
        table = table.assign(domain=domains)
    return table.assign(
        values=[
            "; ".join(f"{code:g}={label}" for code, label in about.value_labels.items()) for about in declared
        ],
        missing=[" ".join(f"({low:g})" for low, high in about.missing if low == high) for about in declared],
    )


def _survey_blocks(order: Order) -> list[ItemBlock]:
    contents = survey_contents(order)
    keys = {column: reference(column.position - 1, contents.names) for column in contents.columns}
    if contents.places:  # a position would be taken for one in the file, whose waves are not stacked
        keys = {column: column.name for column in contents.columns}
    found: list[Answers] = []
    with suppress(DataError):  # reading for the analysis says what is open
        found = choose_items(contents, None).columns
    usual, names = found, dict(zip(contents.columns, _names(contents.names), strict=True))
    if (given := _given_columns(order)) and not isinstance(given, bool):
        usual = []
        with suppress(PsyloomError):
            usual = choose_items(contents, given).columns
    ticked = [
        column for column in contents.columns if order.choices.ticks.get(names[column], column in usual)
    ]
    texts = {column: wording_of([column])[0] for column in contents.columns}
    for together in (
        *(block.columns for block in contents.blocks),
        ticked,
    ):  # shared stems depend on the company
        texts |= zip(together, wording_of(together), strict=True)

    def item(column: Answers) -> Item:
        entry = contents.entries.get(column)
        described = {
            "text": texts[column],
            "subscale": (entry and entry.subscale) or "",
            "reverse": _KEYS[entry.reverse if entry else None],
            "short_name": entry.short_name if entry else "",
        }
        role = "" if column in contents.in_blocks else str(contents.roles.get(column, ""))
        if keys[column] != column.name and not texts[column]:
            role = f"{shortened(column.name, 40)}: {role}".rstrip(": ")
        return Item(
            names[column], keys[column], column.position, described, column in found, column in ticked, role
        )

    blocks = [
        ItemBlock(
            f"{keys[block.columns[0]]} to {keys[block.columns[-1]]}",
            f"{about.scale}, {counted(about.people, 'person', 'people')}",
            [item(column) for column in block.columns],
        )
        for block, about in zip(contents.blocks, contents.describe_blocks().itertuples(), strict=True)
    ]
    others = [item(column) for column in contents.columns if column not in contents.in_blocks]
    return [*blocks, ItemBlock("Other columns", "", others, is_scale=False)] if others else blocks


def _draft_blocks(order: Order) -> list[ItemBlock]:
    table, _ = read_wording(order.files["data"][0].path)
    rows = list(table.astype(object).where(table.notna(), None).itertuples())
    # Another line above it changes an item's number, so then its words are its name.
    names = _names([row.text if row.Index.isdecimal() else row.Index for row in rows])
    items = [
        Item(
            name,
            row.Index,
            position,
            {"text": row.text, "subscale": row.subscale or "", "reverse": _KEYS[row.reverse]},
            True,
            order.choices.ticks.get(name, True),
        )
        for position, (name, row) in enumerate(zip(names, rows, strict=True), 1)
    ]
    return [ItemBlock("All items", "", items)]
