"""A message that names an option with a value gets a button that sets it."""

from typing import Any

from psyloom.app.choices import Order, entries
from psyloom.app.forms import Form, Typed, typed_as
from psyloom.app.preview import Reply
from psyloom.options import kinds


class Listener:
    """The page's `Door`, which remembers what it spelt."""

    def __init__(self, form: Form) -> None:
        self._form, self._spelt = form, dict[str, tuple[str, Any]]()

    def __call__(self, name: str, value: Any) -> str:
        text = self._form.spell(name, value)
        if value is not None and name in self._form.fields:
            self._spelt[text] = name, value
        return text

    def replies(self, order: Order) -> list[Reply]:
        """Only those that would change something. A value joins others where the option takes several."""
        found = []
        for text, (name, value) in self._spelt.items():
            control, before = self._form.fields[name], order.choices.values.get(name)
            if control.kind.is_input or control.kind in (kinds.ITEMS, kinds.WORDS, kinds.GROUPS):
                continue
            typed: Typed = typed_as(control, value)
            if control.kind.is_many:
                joined = list(dict.fromkeys(entries(before) + entries(typed)))
                typed = joined if isinstance(typed, list) else typed_as(control, joined)
            if typed != (control.default if before is None else before):
                found.append(Reply(text, {name: typed}))
        return found
