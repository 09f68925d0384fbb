"""What an analysis would refuse, found before Run. An analysis is loaded only where it has the answer."""

from collections.abc import Sequence
from typing import Any

from psyloom.app.calls import Call
from psyloom.app.forms import Form
from psyloom.doors import option
from psyloom.errors import DataError
from psyloom.learning.model_files import read_any_model
from psyloom.prose import counted
from psyloom.readers import Records, Study


def check_call(call: Call) -> None:
    options: Any = call.form.options
    options(call.data, **call.options)  # which checks each value, and how they go together
    for name, control in call.form.fields.items():
        if control.made_by and name in call.options:
            read_any_model(call.options[name], dict.fromkeys(control.made_by, lambda model: None))


def check_groups(form: Form, study: Study) -> None:
    count, most = study.table["group"].nunique(), form.fields["group"].most_groups
    if form.about.layout == "survey" and not 2 <= count <= most:  # it may leave small groups out
        from psyloom.questionnaire.groups.scores import groups_to_compare

        groups_to_compare(study)
    elif not 2 <= count <= most:
        raise DataError(
            f"{option('group')} gives {counted(count, 'group')}, and it needs from 2 to {most}. Choose or "
            f"merge some under {option('groups')}, or name another column."
        )


def check_words(records: Records, words: Sequence[str], missing: Sequence[str]) -> None:
    if words:
        from psyloom.distress.responses import Layout

        Layout.find(records, words, (), missing)
