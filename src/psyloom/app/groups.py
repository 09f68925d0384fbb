"""The groups that a user can tick and label, and the options that those choices amount to."""

from collections.abc import Sequence
from contextlib import suppress

from psyloom.app.choices import Order
from psyloom.app.forms import Typed
from psyloom.app.preview import Group
from psyloom.errors import SettingError
from psyloom.readers import Records
from psyloom.readers.study.groups import chosen_groups
from psyloom.readers.tables.labels import in_order

_MOST_LISTED = 300


def groups_of(order: Order, tables: Sequence[Records]) -> list[Group]:
    """`tables` are the data, and any table of people."""
    column = order.value("group")
    for records in tables if column else ():
        with suppress(SettingError):
            place = records.place(column, "group")
            with suppress(SettingError):  # a condition may be on the other table
                records = records.only(records.meeting(order.value("where") or ()))
            values = records.labels(place, "group", order.value("missing") or ())
            if len(counts := values.value_counts()) > _MOST_LISTED:
                return []
            given, _ = chosen_groups(order.value("groups") or (), records.written(place), values)
            return [
                Group(
                    key := f"{column}={value}",
                    value,
                    int(counts[value]),
                    order.choices.ticks.get(key, value in given or not given),
                    order.edits.labels.get(key, given.get(value, "")),
                )
                for value in dict.fromkeys([*given, *in_order(counts.index.tolist())])
            ]
    return []


def group_options(order: Order, groups: Sequence[Group]) -> dict[str, Typed]:
    if not (column := order.value("group")):
        return {"groups": "", "group_name": ""}
    values: dict[str, Typed] = {"group_name": order.edits.labels.get(column, order.value("group_name") or "")}
    if groups:
        lines = [
            f"{one.value}={one.label}" if one.label.strip() else one.value for one in groups if one.is_ticked
        ]
        is_plain = lines == in_order([one.value for one in groups])
        values["groups"] = "" if is_plain else "\n".join(lines)
    return values
