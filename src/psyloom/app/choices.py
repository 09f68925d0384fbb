"""What a user has given, chosen and typed, as plain data that can be stored and sent to a worker."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from pydantic import StringConstraints

from psyloom.app.forms import Form, Typed, value_of

# Among the values of a form, beside its fields:
COLUMNS_SEEN = "columns_seen"  # a digest of the columns that positions were chosen from
PASTED = "pasted"  # the items of a draft scale that are in no file
WITHHELD = "withheld"  # the fields whose values a reopened result did not hold

POSITION = re.compile(r"col\d+(?:=.*)?")

ID = "[0-9a-f]{16}"

Id = Annotated[str, StringConstraints(pattern=f"^{ID}$")]  # a stored one becomes the name of a folder
Row = dict[str, str]  # of a result's tables/names.csv


@dataclass(frozen=True)
class Choices:
    """Of one form. What does not fit the present file is kept, since the right file may come back."""

    values: dict[str, Typed] = field(default_factory=dict)  # by field; a file is a list of uploads' IDs
    ticks: dict[str, bool] = field(default_factory=dict)  # by an item's name, or by a group's COLUMN=VALUE


@dataclass(frozen=True)
class Edits:
    """Of a study, and so of all its forms."""

    items: dict[str, Row] = field(default_factory=dict)  # by name: text, subscale, reverse, short_name
    labels: dict[str, str] = field(default_factory=dict)  # of a group's COLUMN=VALUE, or of the column
    names: dict[str, list[Row]] = field(default_factory=dict)  # by analysis


@dataclass(frozen=True)
class Upload:
    path: Path
    label: str
    sha256: str = ""
    is_simulated: bool = False
    is_pasted: bool = False
    made_by: str = ""  # the command, if this is a folder that a run wrote
    is_absent: bool = False  # a reopened result read it, and does not hold it


@dataclass(frozen=True)
class Order:
    """All that a worker process needs."""

    form: Form
    choices: Choices
    files: dict[str, list[Upload]]  # by field
    edits: Edits = field(default_factory=Edits)

    def value(self, name: str) -> Any:
        """Of a field that is no file. None where the default applies, or the form has no such field."""
        control = self.form.fields.get(name)
        return control and value_of(control, self.choices.values.get(name))

    def path(self, name: str) -> Path | None:
        return self.files[name][0].path if self.files.get(name) else None

    @property
    def names(self) -> list[Row]:
        """A short form is of the factors that were explored."""
        key = self.form.about.key
        return self.edits.names.get("questionnaire" if key == "shorten" else key, [])


def entries(typed: Typed | None) -> list[str]:
    return typed if isinstance(typed, list) else [typed] if typed and isinstance(typed, str) else []
