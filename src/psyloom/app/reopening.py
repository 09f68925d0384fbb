"""Restore the choices of a run from its results. This runs in a worker process."""

import ast
import secrets
from collections.abc import Mapping
from contextlib import chdir, suppress
from pathlib import Path
from typing import Any

from psyloom.app.choices import WITHHELD, Choices, Edits, Order, Upload
from psyloom.app.file_names import safe_name
from psyloom.app.forms import FILE_CONTROLS, TITLES, Form, Typed, forms, typed_as, value_of
from psyloom.app.outcome import Outcome
from psyloom.app.record import RECORD, Record, from_json, settings_of
from psyloom.errors import DataError, PsyloomError
from psyloom.options import Option, declared
from psyloom.options.declaration import several
from psyloom.prose import listed
from psyloom.report.saved import SavedResult, load

_RESOLVED = ("built-in", ["en_core_web_lg"])  # defaults, as the settings of format 1 spell them out


def record_of(folder: Path) -> Record:
    with chdir(folder.parent):  # so that no message names a temporary folder
        saved, outcome = load(folder.name), Outcome(folder)
    if saved.command not in TITLES or not outcome.report.is_file():
        raise DataError(
            f"{folder.name} holds no report of an analysis. Give the whole zip or folder of a run."
        )
    if (folder / RECORD).is_file():
        return from_json(Record, (folder / RECORD).read_bytes(), folder.name)
    form = next(form for form in forms().values() if form.about.command == saved.command)
    return _restored(form, *_options(form, saved, outcome), outcome)


def _options(form: Form, saved: SavedResult, outcome: Outcome) -> tuple[dict[str, Any], list[str]]:
    """By keyword, and those that were withheld. A zip's script has all, even if it is of format 1."""
    first = next(iter(declared(form.options)))
    if given := _from_script(outcome.repeat[2]):
        return given, []
    if saved.repeat:
        given = dict(saved.repeat["options"])
        return given | {"data": given.pop(first, None)}, saved.repeat["withheld"]
    given = dict(saved.settings)
    given |= columns if isinstance(columns := given.get("columns"), dict) else {}  # those of fluency lists
    given["data"] = given.pop(first, None) or given.get("source")
    return {
        name: value for name, value in given.items() if name in form.fields and value not in _RESOLVED
    }, []


def _from_script(script: str) -> dict[str, Any]:
    """It is read, and never run."""
    given: dict[str, Any] = {}
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        for line in ast.parse(script).body:
            if isinstance(line, ast.Assign) and isinstance(call := line.value, ast.Call):
                if call.args and isinstance(call.args[0], ast.Constant):
                    given["data"] = call.args[0].value
                given |= {str(one.arg): ast.literal_eval(one.value) for one in call.keywords}
        return {name.replace("id_column", "id"): value for name, value in given.items()}
    return {}


def _restored(form: Form, given: Mapping[str, Any], withheld: list[str], outcome: Outcome) -> Record:
    values: dict[str, Typed] = {WITHHELD: [name for name in withheld if name in form.fields]}
    uploads, lost = dict[str, Upload](), []
    for name, value in ({**given, "data": given.get("data") or "the data"}).items():
        control = form.fields.get(name)
        if value in (None, [], {}, ()) or name in (*withheld, "names"):
            continue
        if control and control.kind.control in FILE_CONTROLS:
            own = {
                secrets.token_hex(8): _upload(one)
                for one in ([value] if isinstance(value, dict) else several(value))
            }
            values[name], uploads = list(own), uploads | own
        elif control and (typed := _typed(control, value)) is not None:
            values[name] = typed
        else:
            lost.append(f"“{control.label}”" if control else name.replace("_", " "))
    if form.about.key == "shorten" and given.get("names"):  # it writes no table of names
        lost.append("your names for the factors")
    named = [nameable.row for nameable in outcome.names if nameable.row["name"]]
    choices, edits = Choices(values), Edits(names={form.about.key: named} if named else {})
    record = Record(form.about.key, choices, edits, uploads, {}, outcome.report.stat().st_mtime)
    record.settings = settings_of(Order(form, choices, {name: record.files(name) for name in values}, edits))
    if lost:
        record.remark = (
            f"This page cannot set {listed(lost)} as this run had it. A new run takes the default."
        )
    return record


def _upload(entry: Any) -> Upload:
    about = entry if isinstance(entry, dict) else {"name": entry}
    name = safe_name(str(about.get("name")))
    return Upload(
        Path(name), name, str(about.get("sha256") or ""), is_simulated=name.startswith("simulated-")
    )


def _typed(control: Option, value: Any) -> Typed | None:
    with suppress(PsyloomError, TypeError):
        if not isinstance(value, dict):
            value_of(control, typed := typed_as(control, value))
            return typed
    return None
