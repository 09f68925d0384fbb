"""A form, its command and its Python ask the same of the same function."""

import re
import shlex
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from psyloom.app.calls import Call
from psyloom.app.forms import forms, typed_as, value_of
from psyloom.cli import main
from psyloom.doors import through
from psyloom.errors import SettingError
from psyloom.options import declared, kinds

TYPED = {
    kinds.TEXT: "w1:w40",
    kinds.NUMBER: "0,25",
    kinds.RANGE: "-3 to 3",
    kinds.CODES: "Don't know, really",
    kinds.NUMBERS: "-99 999",
    kinds.WORDS: "bear, é",
    kinds.LINES: "Never < Often\nNo < Yes",
    kinds.GROUPS: "1=Women\n2",
    kinds.GROUP_NAME: "gender",
    kinds.PAIRS: "work, sleep\nfear; night",
}
each_form = pytest.mark.parametrize("form", forms().values(), ids=list(forms()))


# Options that rule each other out. Each side is left out in turn.
RIVALS = {
    "distress-train": [{"text"}, {"words", "method", "folds", "repeats", "associations"}],
    "corpus-relate": [{"themes"}, {"encoder"}],
    "corpus-themes": [{"model"}, {"n_clusters", "clusters_by"}],
}
SIDES = [(key, side) for key in forms() for side in RIVALS.get(key, [set()])]


def everything_set(form, but):
    def value(field):
        if field.choices:
            return value_of(field, next(choice for choice in field.choices if choice != field.default))
        if field.kind.is_input:
            return f"my {field.name}.csv"
        if field.kind == kinds.ITEMS:
            return ["Q1", "Q3"]
        if field.kind == kinds.WHOLE:
            return value_of(field, str(field.least + 7 + (field.default == field.least + 7)))
        by_control = {"switch": not field.default, "choice": "-it's $HOME", "ticks": ["a b", "c=d"]}
        return value_of(field, TYPED.get(field.kind) or by_control[field.kind.control])

    names = (form.fields.keys() & declared(form.options)) - {"data", "encoder_model", *but}
    names -= {"encoder"} if "constructs" in names else set()  # which need it
    return Call(form, "my data.csv", {name: value(form.fields[name]) for name in names})


class CalledError(Exception):
    pass


@pytest.mark.parametrize(("key", "but"), SIDES, ids=[key for key, _ in SIDES])
def test_every_option_reaches_the_function_alike(key, but, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    form = forms()[key]
    call = everything_set(form, but)

    def spy(*arguments, **options):
        raise CalledError(form.options(*arguments, **options))

    monkeypatch.setattr(form.about.function, spy)
    wanted = vars(form.options(call.data, **call.options))
    assert [name for name in call.options if wanted[name] == declared(form.options)[name].default] == []
    arguments = shlex.split(call.command(for_powershell=False))[1:]
    for way in (call.make, lambda: exec(call.python(), {}), lambda: main([*arguments, "--quiet"])):
        with pytest.raises(CalledError) as called:
            way()
        received = vars(called.value.args[0])
        if received.get("columns") == "Q1,Q3":  # the reader splits it
            received["columns"] = ["Q1", "Q3"]
        assert {name: received[name] for name in call.options} == {
            name: wanted[name] for name in call.options
        }


@each_form
def test_every_option_is_typed_back_as_it_was(form):
    for name, value in everything_set(form, ()).options.items():
        control = form.fields[name]
        if control.choices or not (control.kind.is_input or control.kind in (kinds.ITEMS, kinds.CODES)):
            assert value_of(control, typed_as(control, value)) == value


@each_form
def test_a_form_lacks_only_what_would_name_a_path_or_changes_no_result(form):
    lacking = set(list(declared(form.options))[1:]) - set(form.fields)
    assert lacking <= {"jobs", "progress", "parts", "reuse", "pipeline", "encoder_model"}
    labels = [field.label for field in form.fields.values()]
    assert len(set(labels)) == len(labels)
    for field in form.fields.values():
        if field.kind in (kinds.RESOURCE, kinds.RESOURCES):
            with pytest.raises(SettingError):
                value_of(field, "/etc")


@pytest.mark.skipif(sys.platform == "win32", reason="It needs a POSIX shell.")
@given(st.lists(st.text("ab '\"\\$`!*?~=#;&|<>(){}[],%-", min_size=1), min_size=1, max_size=4))
def test_a_real_shell_passes_each_word_on_as_it_is(words):
    call = Call(forms()["corpus-themes"], "my $(data).csv", {"where": words})
    script = 'psyloom() { printf "%s\\0" "$@"; }; ' + call.command(for_powershell=False)
    printed = subprocess.run(["sh", "-c", script], capture_output=True, text=True, check=True).stdout
    assert printed.split("\0")[:-1] == call.arguments


def test_powershell_gets_its_own_quoting():
    call = Call(
        forms()["questionnaire"],
        "Ann’s $data.csv",
        {"columns": ["Q1", "Q2"], "missing": ["-9", "01", "it's"]},
    )
    assert call.command(for_powershell=True) == (
        "psyloom questionnaire 'Ann’’s $data.csv' --columns 'Q1,Q2' '--missing=-9' --missing '01' "
        "--missing 'it''s'"
    )


@pytest.mark.parametrize(
    ("name", "typed", "value"),
    [
        ("missing", "0, 99", ["0", "99"]),
        ("missing", " −9 99;No idea ", ["-9", "99", "No idea"]),
        ("missing", "Not sure, really", ["Not sure, really", "Not sure", "really"]),
        ("missing", " , ", None),
        ("scale", "1-5", (1, 5)),
        ("scale", "-3 – 3", (-3, 3)),
        ("scale", "0:10", (0, 10)),
        ("gamma", "0,25", 0.25),
        ("gamma", "0", 0),
        ("bootstrap", "1,000", 1000),
        ("bootstrap", "0", 0),
        ("bootstrap", "500", None),
        ("bootstrap", "", None),
    ],
)
def test_what_people_type_is_understood(name, typed, value):
    assert value_of(forms()["questionnaire"].fields[name], typed) == value


@pytest.mark.parametrize(
    ("name", "typed"), [("bootstrap", "1.000"), ("gamma", "nan"), ("scale", "15"), ("rotation", "x")]
)
def test_what_makes_no_sense_is_refused_by_name(name, typed):
    form = forms()["questionnaire"]
    label = re.escape(form.fields[name].label)
    with through(form.spell), pytest.raises(SettingError, match=f"“{label}” .* {typed!r}"):
        value_of(form.fields[name], typed)
