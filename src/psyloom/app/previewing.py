"""Read the data as the analysis will, and say what came of it. This runs in a worker process."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from psyloom.app.columns import describe_columns, joined_columns, whole_lines
from psyloom.app.forms import COLUMNS_SEEN, Choices, Order, Typed
from psyloom.app.items import item_blocks, survey_contents
from psyloom.app.preview import Column, Preview
from psyloom.app.staging import Inputs, stage, stage_files
from psyloom.app.summaries import summarise
from psyloom.doors import through
from psyloom.errors import PsyloomError
from psyloom.language.rules import offered_languages
from psyloom.readers import Records, read_records
from psyloom.readers.lists.opening import open_list_table
from psyloom.readers.tables.files import sheet_names

_POSITION = re.compile(r"(?:col)?\d+(?:=.*)?")

# Uploads never change, and most edits to a form leave these as they are.
_SHEETS: dict[Path, list[str]] = {}
_COLUMNS: dict[tuple[object, ...], list[Column]] = {}


def preview(order: Order) -> tuple[Choices, Preview]:
    """The choices come back without those that no longer fit the file, and with suggestions."""
    with through(order.form.spell):
        return _preview(order)


def _preview(order: Order) -> tuple[Choices, Preview]:
    seen = Preview(languages={code: language.name for code, language in offered_languages().items()})
    if not order.files.get("data"):
        return order.choices, seen
    try:
        seen.sheets = _sheets(order.files["data"][0].path)
        if order.choices.values.get("sheet") not in seen.sheets:
            order = _with_values(order, {"sheet": ""})
        if order.form.about.layout == "wording":
            shape = [(item.key, item.found["text"]) for block in item_blocks(order) for item in block.items]
        else:
            seen.columns = _columns(order)
            shape = [(column.key, column.label) for column in seen.columns]
            if people := order.path("people"):
                seen.columns = [*seen.columns, *joined_columns(people, seen.columns)]
        order = _with_suggestions(_fitted(order, seen, shape), seen.columns)
        if "columns" in order.form.fields:
            seen.blocks = item_blocks(order)
        with _scratch():
            summarise(order, stage(order)[0], seen)
    except PsyloomError as problem:
        seen.problem = str(problem)
    return order.choices, seen


@contextmanager
def _scratch() -> Iterator[None]:
    with TemporaryDirectory() as folder, chdir(folder):
        yield


def _sheets(path: Path) -> list[str]:
    if path not in _SHEETS:
        _SHEETS[path] = sheet_names(path)
    return _SHEETS[path]


def _columns(order: Order) -> list[Column]:
    layout, sheet, uploads = order.form.about.layout, order.value("sheet"), order.files["data"]
    if (key := (layout, sheet, order.value("id"), order.path("items"), *uploads)) not in _COLUMNS:
        with _scratch():
            data = stage_files(order.form.fields["data"], uploads, Inputs()) or ""
            if layout == "survey":
                records = Records(survey_contents(order).table, ())
            elif layout == "lists":
                records = open_list_table(data, sheet)
            else:
                records = read_records(data, texts=["text"], sheet=sheet)
        columns = describe_columns(records)
        may_be_lines = layout == "records" and len(uploads) == 1
        _COLUMNS[key] = (whole_lines(uploads[0].path, columns) if may_be_lines else []) + columns
    return _COLUMNS[key]


def _with_values(order: Order, values: dict[str, Typed]) -> Order:
    return replace(order, choices=replace(order.choices, values=order.choices.values | values))


def _fitted(order: Order, seen: Preview, shape: list[tuple[str, str]]) -> Order:
    """No choice may stay in force with no control that shows it.

    In a file with other columns, a name still means what it did, but a position does not.
    """
    digest = hashlib.sha256(ascii(shape).encode()).hexdigest()
    choices, keys = order.choices, {key for key, _ in shape}
    has_changed = choices.values.get(COLUMNS_SEEN, digest) != digest
    values = choices.values | {COLUMNS_SEEN: digest}
    for name, control in order.form.fields.items():
        if control.kind.source and (typed := values.get(name)):
            offered = {value for labels in seen.options(control, values).values() for value in labels}
            if has_changed and control.kind.source != "sheets":
                offered = {value for value in offered if not _POSITION.fullmatch(value)}
            if isinstance(typed, list):
                values[name] = [value for value in typed if value in offered]
            elif typed not in offered:
                del values[name]
    choices = replace(choices, values=values)
    if has_changed:
        kept = {key for key in keys if not _POSITION.fullmatch(key)}
        ticked = choices.ticked if kept.issuperset(choices.ticked or ()) else None
        choices = Choices(values, ticked, {key: edit for key, edit in choices.edits.items() if key in kept})
        seen.notes.append("This file has other columns than the last one. Check your choices among them.")
    return replace(order, choices=choices)


def _with_suggestions(order: Order, columns: list[Column]) -> Order:
    """A column called text, as on the command line, or else the one with the most prose."""
    best = max(columns, key=lambda column: (column.key.casefold() == "text", column.prose), default=None)
    if not best or not (best.prose or len(columns) == 1) or any(column.is_doubtful for column in columns):
        return order
    if (
        any(len(column.key.split()) > 1 for column in columns)
        and order.files["data"][0].path.suffix == ".txt"
    ):
        return order  # more likely lines of prose than a table
    unset = order.form.fields.keys() - order.choices.values.keys()
    texts = {name: kind for name in unset if (kind := order.form.fields[name].kind).source == "texts"}
    return _with_values(order, {name: [best.key] if texts[name].is_many else best.key for name in texts})
