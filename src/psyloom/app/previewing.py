"""Read the data as the analysis will, and say what came of it. This runs in a worker process."""

import hashlib
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from functools import cache
from tempfile import TemporaryDirectory

from psyloom.app.choices import WITHHELD, Choices, Order, entries
from psyloom.app.columns import describe_columns, joined_columns, whole_lines
from psyloom.app.fitting import fitted, suggestions, with_values
from psyloom.app.forms import TITLES
from psyloom.app.groups import group_options, groups_of
from psyloom.app.items import item_blocks, survey_contents
from psyloom.app.preflight import check_call
from psyloom.app.preview import Column, Preview, Reply
from psyloom.app.replies import Listener
from psyloom.app.staging import Inputs, stage, stage_files
from psyloom.app.summaries import summarise
from psyloom.doors import option, through
from psyloom.errors import PsyloomError, SettingError
from psyloom.language.rules import offered_languages
from psyloom.prose import counted, listed
from psyloom.readers import Records, read_records
from psyloom.readers.lists.opening import open_list_table
from psyloom.readers.tables.files import sheet_names

_GO_ON = "Go on without it"

# Uploads never change, and most edits to a form leave these as they are.
_sheets = cache(sheet_names)
_LAST_READ: dict[tuple[object, ...], tuple[Records, list[Column]]] = {}


def preview(order: Order) -> tuple[Choices, Preview]:
    """The choices come back without those that do not fit the file, and with suggestions."""
    seen = Preview(languages={code: language.name for code, language in offered_languages().items()})
    with through(listener := Listener(order.form), TITLES):
        try:
            _refuse_absent(order)
            if order.files.get("data"):
                order = _look(order, seen)
                _read(order, seen)
        except PsyloomError as problem:
            seen.problem = str(problem)
    seen.replies += listener.replies(order)
    return order.choices, seen


def _refuse_absent(order: Order) -> None:
    absent = {name: uploads for name, uploads in order.files.items() if any(one.is_absent for one in uploads)}
    if named := listed(f"{uploads[0].label} for {option(name)}" for name, uploads in absent.items()):
        raise SettingError(
            f"Results never hold your own files, so give {named} again. Your choices are kept."
        )


def _look(order: Order, seen: Preview) -> Order:
    """What the controls offer."""
    seen.sheets = _sheets(order.files["data"][0].path)
    if order.choices.values.get("sheet") not in seen.sheets:
        order = with_values(order, {"sheet": ""})
    tables = []
    if order.form.about.layout != "wording":
        records, seen.columns = _columns(order)
        seen.digest = hashlib.sha256(ascii([one.label for one in seen.columns]).encode()).hexdigest()
        tables = [records, *([read_records(path)] if (path := order.path("people")) else [])]
        seen.columns = seen.columns + (joined_columns(tables[1], seen.columns) if tables[1:] else [])
    order = fitted(order, seen)
    seen.suggested = suggestions(order, seen)
    order = with_values(order, seen.suggested)
    seen.groups = groups_of(order, tables)
    return with_values(order, group_options(order, seen.groups))


def _read(order: Order, seen: Preview) -> None:
    if "columns" in order.form.fields:
        seen.blocks = item_blocks(order)
        if unused := len(order.edits.items.keys() - {item.name for item in seen.items}):
            seen.notes.append(
                f"You edited {counted(unused, 'item')} that the present items do not include. Those edits "
                "are kept, and come back with their items."
            )
    if seen.groups and not any(group.is_ticked for group in seen.groups):
        raise SettingError(f"Tick some of the {option('groups')}, or choose no {option('group')}.")
    withheld = entries(order.choices.values.get(WITHHELD))
    if lacking := listed(
        option(name) for name in withheld if name in order.form.fields and not order.value(name)
    ):
        seen.replies.append(Reply(_GO_ON, {WITHHELD: []}))
        raise SettingError(
            f"The earlier run had {lacking}, which results leave out since it might identify someone. Give "
            f"it again, or choose “{_GO_ON}”."
        )
    with _scratch():
        call, _ = stage(order)
        summarise(order, call, seen)
        check_call(call)


@contextmanager
def _scratch() -> Iterator[None]:
    with TemporaryDirectory() as folder, chdir(folder):
        yield


def _columns(order: Order) -> tuple[Records, list[Column]]:
    layout, sheet, uploads = order.form.about.layout, order.value("sheet"), order.files["data"]
    if (key := (layout, sheet, order.value("id"), order.path("items"), *uploads)) not in _LAST_READ:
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
        _LAST_READ.clear()
        _LAST_READ[key] = records, (whole_lines(uploads[0].path, columns) if may_be_lines else []) + columns
    return _LAST_READ[key]
