"""The analyses' forms, which are made from their options, and what a user has chosen in one."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from psyloom.catalogue import ANALYSES
from psyloom.errors import check_choice
from psyloom.options import About, BaseOptions, Option, declared, kinds
from psyloom.options.declaration import several

Typed = str | bool | list[str]

FILE_CONTROLS = ("file", "data", "model")
TITLES = {command: options.about.title for command, options in ANALYSES.items()}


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
            return f"the option “{name.replace('_', ' ')}”, which this page lacks"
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


def typed_as(control: Option, value: Any) -> Typed:
    """Undoes `value_of`."""
    if control.kind == kinds.SWITCH:
        return bool(value)
    if control.kind == kinds.ITEMS:
        return value if isinstance(value, str) else [*map(str, value)]
    texts = [*map(control.kind.write, several(value) if control.kind.is_many else [value])]
    if control.kind.control == "ticks":
        return texts
    return ("; " if control.kind.control == "text" else "\n").join(texts)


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
