"""What every analysis promises: its options, its members, and saving, loading and repeating."""

import inspect
import json
import pickle
import re
import shutil
from dataclasses import FrozenInstanceError
from pathlib import Path
from pkgutil import resolve_name

import pandas as pd
import pytest
from matplotlib.figure import Figure

import psyloom
from psyloom.app.forms import forms
from psyloom.catalogue import ANALYSES, demo_of
from psyloom.cli import main
from psyloom.doors import through
from psyloom.errors import DataError, SettingError
from psyloom.options import declared, kinds

# Smaller than the demos, and with the features that those leave out.
QUICK = {
    "questionnaire": {"bootstrap": 20, "permutations": 199},
    "fluency": {"permutations": 19, "vectors": "encoder", "covariates": "age"},
    "distress train": {"repeats": 1, "folds": 2},
    "corpus network": {"permutations": 199, "targets": "anxiety", "paths": [("boss", "rent")]},
    "corpus classify": {"encoder": False},
    "corpus relate": {"encoder": False},
}
each_analysis = pytest.mark.parametrize("options", ANALYSES.values(), ids=list(ANALYSES))
FLAG = re.compile(r"(?<![\w-])--[a-z]")


@pytest.fixture(scope="module", params=ANALYSES)
def run(request, tmp_path_factory):
    """A result from files, and the folder with those files and its output."""
    options, folder = ANALYSES[request.param], tmp_path_factory.mktemp("study")
    demo, files = demo_of(options), {}
    for name, given in demo.inputs(0).items():
        files[name] = folder / name
        if isinstance(given, pd.DataFrame):
            files[name] = folder / f"{name}.xlsx"
            given.head(240 if request.param != "fluency" else 700).to_excel(
                files[name], sheet_name="Wave 1", index=False
            )
        else:
            given.save(files[name])
    chosen = {**demo.options, **QUICK.get(request.param, {})}
    chosen |= {"sheet": "Wave 1"} if "sheet" in declared(options) else {}
    result = resolve_name(options.about.function)(**files, **chosen, seed=3, progress=lambda *_: None)
    result.save(folder / "first")
    return result, folder


@each_analysis
def test_the_function_shows_its_real_parameters(options):
    function = resolve_name(options.about.function)
    parameters = inspect.signature(function).parameters
    assert list(parameters) == list(declared(options))
    assert {"seed", "jobs", "progress"} <= set(parameters)
    for name, option in declared(options).items():
        assert parameters[name].default == (inspect.Parameter.empty if option.is_required else option.default)
        assert f"\n{name}\n    {option.label}" in function.__doc__
    with pytest.raises(TypeError, match=rf"^{function.__name__}\(\)"):
        function("data.csv", nonsense=1)


@each_analysis
def test_a_value_out_of_bounds_is_refused_in_the_words_of_each_door(options, capsys):
    function, form = resolve_name(options.about.function), forms()[options.about.key]
    data, *others = declared(options).values()
    needed = {option.name: option.least or "x" for option in others if option.is_required}
    flags = [word for name, value in needed.items() for word in declared(options)[name].arguments(value)]
    slips = [
        (option, option.least - 1) for option in others if option.least is not None and option.is_recorded
    ]
    slips += [(option, "nonsense") for option in others if option.allowed or option.kind == kinds.WHOLE]
    assert len(slips) >= 2
    for option, value in slips:
        arguments = {data.name: "absent.csv", **needed, option.name: value}
        with pytest.raises(SettingError, match=f"^`{option.name}=` "):
            function(**arguments)
        if option.name in form.fields:
            with through(form.spell), pytest.raises(SettingError, match=f"^“{re.escape(option.label)}” "):
                function(**arguments)
        with pytest.raises(SystemExit, match="2"):
            main([*options.about.command.split(), "absent.csv", *flags, *option.arguments(value)])
        assert option.flag in capsys.readouterr().err


def test_results_have_the_same_members(run):
    result, _ = run
    assert isinstance(result, psyloom.Result)
    assert result.findings
    for note in (*result.findings, *result.notes):
        assert isinstance(note, psyloom.Note)
        assert re.fullmatch("[a-z0-9_]+", note.code)
        assert note.level in ("info", "warning")
    assert all(isinstance(table, pd.DataFrame) for table in result.tables.values())
    recorded = {name for name, option in declared(type(result.options)).items() if option.is_recorded}
    assert recorded <= set(result.settings)
    assert result.settings["seed"] == result.settings.seed == 3
    assert result.findings[0] in repr(result)
    with pytest.raises(FrozenInstanceError):
        result.notes = ()
    assert pickle.loads(pickle.dumps(result)).findings[0].code == result.findings[0].code


def test_every_figure_can_be_drawn_on_given_axes(run):
    result, _ = run
    for name in result.figures:
        figure = Figure()
        ax, other = figure.subplots(1, 2)
        assert result.plot(name, ax=ax) is figure
        drawn = [one for one in (ax, *ax.child_axes, *figure.axes[2:]) if one.has_data() or one.texts]
        assert drawn, name
        assert not other.has_data()
        for inset in ax.child_axes:  # a colour bar stays within the width that it was given
            left, _, right, _ = inset.get_axes_locator()(inset, None).extents
            assert (
                ax.get_position(original=True).x0 - 0.01
                <= left
                < right
                <= ax.get_position(original=True).x1 + 0.01
            ), name
    with pytest.raises(DataError, match=next(iter(result.figures))):
        result.plot("nmae")


def test_a_report_made_in_python_names_no_flag_and_cites_what_it_lists(run):
    result, folder = run
    page = re.sub(
        r"(?s)<(style|script).*?</\1>|<img[^>]*>", "", (folder / "first/report.html").read_text("utf-8")
    )
    assert not FLAG.search(page)
    body, references = page.split('<ul class="references">')
    cited = set(
        re.findall(r"(\w+)(?: et al\.)?,? \(?((?:19|20)\d\d)[a-z]?[);]", " ".join(result.document.methods))
    )
    entries = re.findall(r"<li>(.*?) \((\d{4})[a-z]?\)", references)
    assert len(entries) == len(result.document.references)
    assert [
        one for one in cited if not any(one[0] in names and one[1] == year for names, year in entries)
    ] == []
    assert [
        names for names, year in entries if not re.search(rf"{names.split(',')[0]}[^()]*\(?{year}", body)
    ] == []


def test_what_was_saved_loads(run):
    result, folder = run
    saved = psyloom.load(folder / "first")
    assert (saved.command, saved.notes, saved.findings) == (result.command, result.notes, result.findings)
    assert [(one.code, one.level) for one in saved.notes] == [(one.code, one.level) for one in result.notes]
    assert (saved.settings.keys(), saved.summary.keys()) == (result.settings.keys(), result.summary.keys())
    assert saved.settings.get("sheet", "Wave 1") == "Wave 1"
    tables = {**result.tables, **{name: parts.whole() for name, parts in result.long_tables.items()}}
    assert set(saved.tables) == set(tables)
    for name, table in tables.items():
        loaded = saved.tables[name]
        assert (list(loaded), len(loaded)) == (list(map(str, table)), len(table)), name
        for (_, found), (_, expected) in zip(loaded.items(), table.items(), strict=True):
            if pd.api.types.is_string_dtype(expected):
                assert (
                    found.astype(object).fillna("").tolist() == expected.astype(object).fillna("").tolist()
                ), name
            elif pd.api.types.is_numeric_dtype(expected):
                assert found.astype(float).tolist() == pytest.approx(
                    expected.astype(float).tolist(), nan_ok=True
                ), name


def test_no_file_holds_a_path_of_this_machine(run):
    _, folder = run
    files = [
        path for path in (folder / "first").rglob("*") if path.suffix in (".json", ".html", ".csv", ".txt")
    ]
    assert [path.name for path in files if folder.name in path.read_text("utf-8")] == []


@pytest.mark.usefixtures("without_drawing")
def test_a_run_is_repeated_elsewhere_and_refused_on_other_data(run, tmp_path, monkeypatch, capsys):
    _, folder = run
    monkeypatch.chdir(tmp_path)
    Path("first").mkdir()
    shutil.copy(folder / "first/results.json", "first")
    data = next(iter(json.loads(Path("first/results.json").read_bytes())["repeat"]["options"].values()))[
        "name"
    ]
    with pytest.raises(DataError, match=f"{data}, which is not in"):
        psyloom.repeat("first")
    Path(data).write_bytes((folder / data).read_bytes() + b"\0")
    with pytest.raises(DataError, match="other contents"):
        psyloom.repeat("first")
    with pytest.raises(SystemExit, match="0"):
        main(["repeat", "first", str(folder), "--out", "second", "--jobs", "2"])
    assert "tables are the same" in capsys.readouterr().out
    for table in (folder / "first/tables").iterdir():
        assert Path("second/tables", table.name).read_bytes() == table.read_bytes()
