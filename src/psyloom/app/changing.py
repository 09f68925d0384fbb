"""A tab sends only what was changed in it, so it cannot overwrite what was typed in another."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from psyloom.app.choices import COLUMNS_SEEN, PASTED, POSITION, WITHHELD, Row, Upload, entries
from psyloom.app.forms import FILE_CONTROLS, Typed
from psyloom.app.record import what_is_edited
from psyloom.app.studies import Draft, Run, Study
from psyloom.prose import counted, shortened
from psyloom.questionnaire.members import LEAST_OVERLAP, overlap

_KEYS = {True: "yes", False: "no"}


@dataclass(frozen=True)
class Changes:
    values: dict[str, Typed] = field(default_factory=dict)
    ticks: dict[str, bool] = field(default_factory=dict)
    items: dict[str, dict[str, str | None]] = field(default_factory=dict)  # None is as the file has it
    labels: dict[str, str] = field(default_factory=dict)
    names: dict[int, str] = field(default_factory=dict)  # by their place in a run's table of names
    turned: dict[str, bool] = field(default_factory=dict)  # by the number of a run's factor
    action: Literal["", "undo", "redo", "drop-edits"] = ""
    stamp: str = ""  # what the tab last saw


def change_draft(draft: Draft, changes: Changes, offered: Mapping[str, Upload]) -> None:
    study, seen = draft.study, draft.reading.seen if draft.reading else None
    shown = {item.name: item for item in seen.items} if seen else {}
    if changes.values:
        _set_values(draft, changes.values, offered)
    if changes.ticks:  # from now on, psyloom's own choice moves none of these
        fixed = {name: item.is_ticked for name, item in shown.items() if shown.keys() & changes.ticks.keys()}
        what = counted(len(changes.ticks), "tick")
        study.edit(what, study.edits, draft, fixed | draft.choices.ticks | changes.ticks)
    for name, parts in changes.items.items():
        for part, text in parts.items():
            before = study.edits.items.get(name, {})
            after = {own: one for own, one in (before | {part: text}).items() if one is not None}
            items = {own: one for own, one in (study.edits.items | {name: after}).items() if one}
            what = what_is_edited(part, shown[name].key if name in shown else shortened(name, 30))
            study.edit(what, replace(study.edits, items=items), only_adds=_extends(before.get(part), text))
    for key, label in changes.labels.items():
        edits = replace(study.edits, labels=study.edits.labels | {key: label})
        what = f"Label of {shortened(key.rpartition('=')[2], 30)}"
        study.edit(what, edits, only_adds=_extends(study.edits.labels.get(key), label))
    if changes.action == "drop-edits":
        items = {name: edit for name, edit in study.edits.items.items() if name not in shown}
        study.edit("Clear my edits to these items", replace(study.edits, items=items))
    _step(study, changes)


def _set_values(draft: Draft, given: Mapping[str, Typed], offered: Mapping[str, Upload]) -> None:
    fields, values = draft.form.fields, dict(draft.choices.values)
    given = {name: typed for name, typed in given.items() if name in (*fields, PASTED, WITHHELD)}
    of_columns = {name for name, control in fields.items() if control.kind.source}
    if draft.reading and (digest := draft.reading.seen.digest) and of_columns & given.keys():
        if values.get(COLUMNS_SEEN, digest) != digest:  # those positions were another file's
            for name in of_columns & values.keys():
                kept = [entry for entry in entries(values[name]) if not POSITION.fullmatch(entry)]
                values[name] = kept if isinstance(values[name], list) else "".join(kept)
        values = draft.reading.seen.suggested | values | {COLUMNS_SEEN: digest}
    if "group" in given:  # a reopened run's groups are those of its own column
        values |= {"groups": "", "group_name": ""}
    for name in given.keys() & fields.keys():
        if fields[name].kind.control in FILE_CONTROLS:
            draft.study.take_in(entries(given[name]), offered)
            _compare_with_absent(draft, entries(values.get(name)), entries(given[name]))
    draft.choices, draft.has_run = replace(draft.choices, values=values | given), False


def _compare_with_absent(draft: Draft, before: list[str], after: list[str]) -> None:
    uploads = draft.study.uploads
    for old, new in zip(map(uploads.get, before[:1]), map(uploads.get, after), strict=False):
        if old and new and old.is_absent and old.sha256:
            draft.notice = f"{new.label} has other contents than the {old.label} that the earlier run read."


def names_of(run: Run) -> list[str]:
    """What the study now calls each of the run's factors, communities or themes."""
    given = run.study.edits.names.get(run.record.analysis, [])
    rows = [nameable.row for nameable in run.outcome.names] if run.outcome else []
    best = (max(((_likeness(own, row), own["name"]) for own in given), default=(0, "")) for row in rows)
    return [name if likeness >= LEAST_OVERLAP else "" for likeness, name in best]


def turned_in(run: Run) -> set[str]:
    """The factors whose items now all have the opposite keys to the run's."""
    keys, edits = run.outcome.keys if run.outcome else {}, run.study.edits.items
    kept = {
        factor for name, (factor, was) in keys.items() if edits.get(name, {}).get("reverse") != _KEYS[not was]
    }
    return {factor for factor, _ in keys.values()} - kept


def awaits_names(run: Run) -> bool:
    """Whether names were typed for it that no run has used yet."""
    key, study = run.record.analysis, run.study
    is_used = any(one.record.edits.names.get(key) == study.edits.names.get(key) for one in study.finished)
    return not is_used and any(names_of(run))


def change_names(run: Run, changes: Changes) -> None:
    study, key = run.study, run.record.analysis
    for place, nameable in enumerate(run.outcome.names if run.outcome else ()):
        if place in changes.names:
            name, given = changes.names[place].replace("\0", ""), study.edits.names.get(key, [])
            rows = [own for own in given if _likeness(own, nameable.row) < LEAST_OVERLAP]
            rows += [nameable.row | {"name": name}] if name.strip() else []
            edits = replace(study.edits, names=study.edits.names | {key: rows})
            only_adds = _extends(names_of(run)[place] or None, name)
            study.edit(f"Name of {nameable.what.lower()}", edits, only_adds=only_adds)
    for number, is_turned in changes.turned.items():
        items = dict(study.edits.items)
        # Every item gets its key, since those with none would count as not reversed.
        for name, (factor, is_reversed) in run.outcome.keys.items() if run.outcome else ():
            if factor == number or not items.get(name, {}).get("reverse"):
                items[name] = items.get(name, {}) | {
                    "reverse": _KEYS[is_reversed != (is_turned and factor == number)]
                }
        study.edit(f"Direction of factor {number}", replace(study.edits, items=items))
    _step(study, changes)


def _likeness(first: Row, second: Row) -> float:
    """As the analyses judge it. A result of format 1 lists only the first few members."""
    if "key" in second:
        keys = [(row.get("key"), "." in row.get("theme", "")) for row in (first, second)]
        return float(keys[0] == keys[1])
    if first.get("kind") != second.get("kind"):
        return 0.0
    column = "all_members" if first.get("all_members") and second.get("all_members") else "members"
    return overlap(first.get(column, ""), second.get(column, ""))


def _extends(before: str | None, after: str | None) -> bool:
    return before is not None and after is not None and after.startswith(before)


def _step(study: Study, changes: Changes) -> None:
    if changes.action == "undo":
        study.undo()
    elif changes.action == "redo":
        study.redo()
