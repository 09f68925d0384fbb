import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from psyloom.cli import main


@pytest.fixture
def folder(tmp_path, monkeypatch, demo):
    monkeypatch.chdir(tmp_path)
    demo[0].assign(site=["a", "b"] * 400).to_csv("data.csv", index=False)
    demo[1].to_csv("items.csv", index=False)
    return tmp_path


@pytest.fixture
def run(folder, capsys):
    def run(command):
        with pytest.raises(SystemExit) as stop:
            main(command.split())
        return stop.value.code, *capsys.readouterr()

    return run


def files(folder, pattern="**/*"):
    return {path.relative_to(folder): path.read_bytes() for path in folder.glob(pattern) if path.is_file()}


def test_one_job_and_two_give_identical_tables_and_figures(folder, run):
    command = "questionnaire data.csv --items items.csv --bootstrap 30 --group site --group-permutations 19"
    code, summary, progress = run(f"{command} --jobs 1")
    assert (code, "form 4 factors" in summary, "Bootstrapping" in progress) == (0, True, True)
    assert run(f"{command} --jobs 2 --out two --quiet") == (0, "", "")
    for pattern in ("tables/*", "figures/*", "report.html"):
        assert files(folder / "psyloom-questionnaire", pattern) == files(folder / "two", pattern) != {}


def test_inspect_writes_an_item_table_that_can_be_edited_and_passed_back(folder, run):
    code, shown, _ = run("inspect data.csv")
    assert (code, "--columns S1:D6" in shown, "a background question: site" in shown) == (0, True, True)
    table = (
        pd.read_csv("psyloom-inspect/tables/items.csv")
        .head(12)
        .assign(text="=I sleep at night.", reverse="no")
    )
    table.to_csv("psyloom-inspect/tables/items.csv", index=False)
    assert (
        run(
            "questionnaire data.csv --items psyloom-inspect/tables/items.csv --bootstrap 0 --no-encoder "
            "--out out"
        )[0]
        == 0
    )
    assert json.loads((folder / "out/results.json").read_text("utf-8"))["summary"]["n_items"] == 12
    code, _, error = run("inspect data.csv")
    assert (code, "edited since" in error) == (2, True)


@pytest.mark.parametrize("command", ["demo --bootstrap 10", "demo wording", "wording items.csv"])
def test_the_other_commands_write_a_report(folder, run, command):
    assert run(f"{command} --out out")[0] == 0
    assert ("simulated" in (folder / "out/report.html").read_text("utf-8")) == command.startswith("demo")


def test_the_doctor_passes_and_names_no_folder(run):
    code, shown, _ = run("doctor")
    assert code == 0
    assert shown.count(" ok\n") == 5
    assert "numba" in shown
    assert str(Path.home()) + "/" not in shown


def test_the_doctor_notices_a_wrong_number(run, monkeypatch):
    monkeypatch.setattr("psyloom.psychometrics.correlate", lambda responses: responses.corr())
    code, shown, _ = run("doctor")
    assert (code, shown.count("FAILED")) == (1, 1)


def test_models_are_listed(run):
    code, shown, _ = run("models")
    assert (code, "en_core_web_md" in shown) == (0, True)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("questionnaire absent.csv", "absent.csv does not exist"),
        ("questionnaire items.csv", "holds no responses"),
        ("questionnaire data.csv --items data.csv", "data.csv"),
        ("questionnaire data.csv --columns S1,S2", "at least 3 items"),
        ("questionnaire data.csv --group absent", "--group asks for 'absent'"),
        ("questionnaire data.csv --scale five", "--scale"),
        ("questionnaire data.csv --factors efa --n-factors 20", "at most 17 factors"),
        ("questionnaire data.csv --factors subscales", "subscale column"),
        ("questionnaire data.csv --out data.csv", "is a file"),
        ("wording data.csv", "data.csv"),
        (
            "wording items.csv --no-encoder --encoder-model other",
            "--encoder-model has no use with --no-encoder",
        ),
        ("demo fluency --bootstrap 10", "`psyloom fluency` has no such option as --bootstrap 10"),
        ("demo distress --no-encoder", "no such option as --no-encoder"),
        ("demo nonsense", "Choose questionnaire, confirm, shorten, wording, fluency"),
        ("repeat .", "holds no results.json"),
        ("models fetch klingon", "klingon"),
    ],
)
def test_bad_input_exits_with_2_and_writes_nothing(folder, run, command, message):
    before = sorted(folder.iterdir())
    code, shown, error = run(command)
    assert (code, shown) == (2, "")
    assert message in error.partition("Error: ")[2]
    assert sorted(folder.iterdir()) == before


@pytest.mark.skipif(os.name == "nt", reason="Windows has no SIGINT for a single process")
def test_ctrl_c_leaves_earlier_output_as_it_was(folder, run):
    run("questionnaire data.csv --bootstrap 0 --out out")
    before = files(folder)
    command = [
        sys.executable,
        "-m",
        "psyloom",
        "questionnaire",
        "data.csv",
        "--bootstrap",
        "20",
        "--out",
        "out",
    ]
    # A shell's background job passes on an ignored SIGINT.
    allow = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=allow) as process:
        next(line for line in process.stderr if "Drawing" in line)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == 130
    assert files(folder) == before


def test_help_loads_no_heavy_library():
    script = "import sys, psyloom.cli; print({'numpy', 'pandas', 'spacy', 'matplotlib'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
