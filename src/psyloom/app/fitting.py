"""Fit a form's choices to the file that it has now, and suggest columns."""

from contextlib import suppress
from dataclasses import replace

from psyloom.app.choices import COLUMNS_SEEN, POSITION, Order, entries
from psyloom.app.forms import Typed
from psyloom.app.preview import Preview
from psyloom.errors import SettingError
from psyloom.options import Option
from psyloom.prose import listed, shortened
from psyloom.readers.columns import select_columns


def with_values(order: Order, values: dict[str, Typed]) -> Order:
    return replace(order, choices=replace(order.choices, values=order.choices.values | values))


def fitted(order: Order, seen: Preview) -> Order:
    """No choice may be in force with no control that shows it. The form itself keeps them all.

    In a file with other columns, a name still means what it did, but a position does not.
    """
    values, lacking = dict(order.choices.values), []
    is_other_file = values.get(COLUMNS_SEEN, seen.digest) != seen.digest
    for name, control in order.form.fields.items():
        if not (control.kind.source and (typed := entries(values.get(name)))):
            continue
        offered = {value for labels in seen.options(control, values).values() for value in labels}
        kept = [one for one in typed if one in offered or _is_in_file(control, one, seen)]
        kept = [one for one in kept if not (is_other_file and POSITION.fullmatch(one))]
        seen.unlisted[name] = [one for one in kept if one not in offered]
        lacking += [
            shortened(one, 40) for one in typed if one not in kept and control.kind.source != "classes"
        ]
        if kept:
            values[name] = kept if control.kind.control == "ticks" else kept[0]
        else:
            del values[name]
    if lacking:
        seen.notes.append(
            f"This file has no {listed(dict.fromkeys(lacking), last='or')}, so those choices are not in "
            "force. They come back with a file that has them."
        )
    return replace(order, choices=replace(order.choices, values=values))


def _is_in_file(control: Option, entry: str, seen: Preview) -> bool:
    """The command line also takes patterns, ranges, other letter case and any value in a condition."""
    if control.kind.source in ("columns", "texts", "ids", "groups", "conditions"):
        with suppress(SettingError):
            column = [entry.partition("=")[0]] if control.kind.source == "conditions" else entry
            return bool(select_columns(column, [one.name for one in seen.columns]).places)
    return False


def suggestions(order: Order, seen: Preview) -> dict[str, Typed]:
    """A column called words or text, as on the command line, or else the one with the most prose."""
    fields, columns = order.form.fields, seen.columns
    if order.form.about.layout != "records" or {"text", "words"} & order.choices.values.keys():
        return {}
    called = {column.key.casefold(): column.key for column in columns}
    if "words" in fields and "words" in called:
        return {"words": [called["words"]]}
    best = max(columns, key=lambda column: (column.key.casefold() == "text", column.prose), default=None)
    if not best or not (best.prose or len(columns) == 1) or any(column.is_doubtful for column in columns):
        return {}
    if any(len(one.key.split()) > 1 for one in columns) and order.files["data"][0].path.suffix == ".txt":
        return {}  # more likely lines of prose than a table
    return {"text": [best.key] if fields["text"].kind.is_many else best.key}
