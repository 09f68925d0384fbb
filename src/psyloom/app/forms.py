"""The analyses' forms, which are made from their options, and what a user has chosen in one."""

from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from psyloom.catalogue import ANALYSES
from psyloom.errors import check_choice
from psyloom.options import About, BaseOptions, Option, declared, kinds
from psyloom.options.declaration import several

Typed = str | bool | list[str]

FILE_CONTROLS = ("file", "data", "model")
COLUMNS_SEEN = "columns_seen"  # among the values: a digest of the columns that the choices were made from


@dataclass(frozen=True)
class Form:
    options: type[BaseOptions]
    fields: dict[str, Option]  # the first is called data, whatever the function calls it

    @property
    def about(self) -> About:
        return self.options.about

    def spell(self, name: str, value: Any) -> str:
        """The page's `Door`."""
        control = self.fields.get("data" if name == next(iter(declared(self.options))) else name)
        if control is None:  # it may be in a related form, as the control that takes a trained model is
            others = [form for form in forms().values() if name in form.fields]
            related = (
                form
                for form in others
                if self.about.command in form.fields[name].made_by or form.about.family == self.about.family
            )
            control = next((form.fields[name] for form in related), None)
        if control is None:
            return f"--{name.replace('_', '-')} (in a terminal)"
        if value is None or value is True:
            return f"“{control.label}”"
        if value is False:
            return f"“{control.label}” switched off"
        entries = several(value) if control.kind.is_many else [value]
        texts = (control.choices.get(text, text) for text in map(control.kind.write, entries))
        return f"“{control.label}” set to “{', '.join(texts)}”"

    def named_in(self, message: str) -> list[Option]:
        """The page links these to their controls."""
        return [
            one for one in self.fields.values() if f"“{one.label}”" in message and one.kind != kinds.NAMES
        ]


@dataclass(frozen=True)
class Choices:
    values: dict[str, Typed] = field(default_factory=dict)  # by field; a file is a list of uploads' IDs
    ticked: list[str] | None = None  # None leaves the items to psyloom
    edits: dict[str, dict[str, str]] = field(default_factory=dict)  # by item: text, subscale, reverse


@dataclass(frozen=True)
class Upload:
    path: Path
    label: str
    is_simulated: bool = False
    is_pasted: bool = False
    made_by: str = ""  # the command, if this is the folder of a model that was trained in the page


@dataclass(frozen=True)
class Order:
    """All that a worker process needs."""

    form: Form
    choices: Choices
    files: dict[str, list[Upload]]  # by field
    names: list[dict[str, str]] = field(default_factory=list)  # the rows of names.csv, to rename or merge
    earlier: Path | None = None  # the results of the run that its choices came from

    def value(self, name: str) -> Any:
        """Of a field that is no file. None where the default applies, or the form has no such field."""
        control = self.form.fields.get(name)
        return control and value_of(control, self.choices.values.get(name))

    def path(self, name: str) -> Path | None:
        return self.files[name][0].path if self.files.get(name) else None


def value_of(control: Option, typed: Typed | None) -> Any:
    """None where the default applies."""
    if control.kind == kinds.SWITCH:
        return typed if isinstance(typed, bool) and typed != control.default else None
    if control.kind.control == "ticks":
        return (typed or None) if isinstance(typed, list) else None
    if not isinstance(typed, str) or not (text := typed.replace("\0", "").strip()):
        return None
    if control.choices:  # no request may name a path where an option would take one
        check_choice(control.name, text, control.choices)
    control.checked(value := control.read(text))
    return None if value == control.default or value == [] else value


@cache
def forms() -> dict[str, Form]:
    return {options.about.key: Form(options, _fields(options)) for options in ANALYSES.values()}


def _fields(options: type[BaseOptions]) -> dict[str, Option]:
    data, *others = declared(options).values()
    fields = {"data": replace(data, name="data", is_required=False)}
    if options.about.layout == "wording":  # its items are edited and ticked as a questionnaire's are
        fields["columns"] = Option("Items", kind=kinds.ITEMS, name="columns")
    for one in others:
        is_path = one.kind.is_input and one.kind.control == "choice" and not one.choices
        if one.kind.source == "texts":  # the page suggests one, and shows it
            one = replace(one, is_required=True, empty="")
        elif one.made_by:
            title = "” or “".join(ANALYSES[command].about.title for command in one.made_by)
            one = replace(one, help=f"The zip from “{title}”, or both files in its folder “model”.")
        elif one.kind.control == "lines":
            one = replace(one, help=f"{one.help} One on each line.")
        if one.kind.control and one.is_recorded and not is_path:
            fields[one.name] = one
    return fields
