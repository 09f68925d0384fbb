"""What a run was given. Its zip holds this as choices.json, so that the page can open it again."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from typing import Any, TypeVar

from pydantic import TypeAdapter

from psyloom.app.choices import Choices, Edits, Id, Order, Upload, entries
from psyloom.app.forms import FILE_CONTROLS, Form, forms, typed_as
from psyloom.errors import DataError, PsyloomError
from psyloom.prose import listed

RECORD, FORMAT = "choices.json", 1

_PARTS = {"text": "Wording", "subscale": "Subscale", "reverse": "Reversal", "short_name": "Short name"}

Stored = TypeVar("Stored")


@dataclass
class Record:
    analysis: str
    choices: Choices  # as they were typed
    edits: Edits
    uploads: dict[Id, Upload]  # each path is the name that the file had in the run
    settings: dict[str, str]  # in words, by label: all that was not left as it is
    started: float
    items: list[str] = field(default_factory=list)
    name: str = ""
    remark: str = ""  # on what could not be restored
    format: int = FORMAT

    def __post_init__(self) -> None:
        if self.analysis not in forms():
            raise ValueError(f"there is no analysis {self.analysis!r}")

    @property
    def form(self) -> Form:
        return forms()[self.analysis]

    def files(self, name: str) -> list[Upload]:
        return [self.uploads[key] for key in entries(self.choices.values.get(name)) if key in self.uploads]


def settings_of(order: Order, items: Sequence[str] = ()) -> dict[str, str]:
    """`items` are those in use, by their names, which stay the same when a file gains a column."""
    settings = {}
    for name, control in order.form.fields.items():
        if control.kind.control in FILE_CONTROLS:
            settings[control.label] = listed((one.label for one in order.files.get(name, [])), most=3)
        elif control.kind.control == "names":
            settings["Your names"] = ", ".join(dict.fromkeys(row["name"] for row in order.names))
        elif control.kind.control != "items":
            with suppress(PsyloomError):
                if (value := order.value(name)) is not None:
                    settings[control.label] = _in_words(typed_as(control, value), control.choices)
    for name in items:
        for part, text in order.edits.items.get(name, {}).items():
            settings[what_is_edited(part, name)] = text or "empty"
    return {label: text for label, text in settings.items() if text}


def what_is_edited(part: str, item: str) -> str:
    return f"{_PARTS.get(part, part)} of {item}"


def _in_words(typed: Any, labels: Mapping[str, str]) -> str:
    if isinstance(typed, bool):
        return "on" if typed else "off"
    return ", ".join(labels.get(one, one) for entry in entries(typed) for one in entry.splitlines())


def as_json(stored: Any) -> str:
    """In ASCII, which can hold even half of a character from a damaged file."""
    return json.dumps(asdict(stored), default=lambda path: path.name)


def from_json(kind: type[Stored], content: bytes, source: str) -> Stored:
    try:
        stored = json.loads(content)
        if stored["format"] > FORMAT:
            raise DataError(f"{source} was saved by a newer psyloom than this one. Upgrade psyloom.")
        return TypeAdapter(kind).validate_python(stored)
    except DataError:
        raise
    except (ValueError, LookupError, TypeError, RecursionError) as reason:
        raise DataError(
            f"{source} is damaged, or was edited. Nothing in it was changed. Use another copy of it."
        ) from reason
