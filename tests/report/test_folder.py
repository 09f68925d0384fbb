import json
import shutil

import pandas as pd
import pytest

from psyloom.errors import OutputError
from psyloom.report.folder import check_output, staged_output
from psyloom.report.manifest import MANIFEST
from psyloom.report.records import write_table


def publish(out, files, inputs=(), command=None):
    with staged_output(out, inputs, command=command) as folder:
        for name, text in files.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_text(text)


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("*") if path.is_file()
    }


@pytest.fixture
def out(tmp_path):
    publish(tmp_path / "out", {"report.html": "old", "tables/a.csv": "old", "tables/stale.csv": "old"})
    return tmp_path / "out"


def test_a_rerun_replaces_its_own_files_and_keeps_the_users(out):
    (out / "tables/mine.csv").write_text("mine")
    publish(out, {"report.html": "new", "tables/a.csv": "new"})
    found = contents(out)
    del found[MANIFEST]
    assert found == {"report.html": "new", "tables/a.csv": "new", "tables/mine.csv": "mine"}
    assert [path.name for path in out.parent.iterdir()] == ["out"]


@pytest.mark.parametrize("name", ["tables/a.csv", "tables/stale.csv", "results.json"])
def test_an_edited_or_foreign_file_stops_the_run_before_it_starts(out, name):
    (out / name).write_text("mine")
    before = contents(out.parent)
    with pytest.raises(OutputError, match=name):
        check_output(out)
    with pytest.raises(OutputError, match=name):
        publish(out, {"tables/a.csv": "new", "results.json": "new"})
    assert contents(out.parent) == before


def test_a_folder_belongs_to_the_command_that_wrote_it(tmp_path):
    out = tmp_path / "out"
    publish(out, {"model/model.json": "trained"}, command="corpus classify")
    before = contents(tmp_path)
    with pytest.raises(OutputError, match="results of `psyloom corpus classify`"):
        check_output(out, command="inspect")
    with pytest.raises(OutputError, match="results of `psyloom corpus classify`"):
        publish(out, {"tables/items.csv": "new"}, command="inspect")
    assert contents(tmp_path) == before
    shutil.rmtree(out / "model")
    publish(out, {"tables/items.csv": "new"}, command="inspect")


def test_an_input_is_never_replaced(out):
    with pytest.raises(OutputError, match="is an input"):
        publish(out, {"tables/a.csv": "new"}, [out / "tables/../tables/a.csv"])


@pytest.mark.parametrize("failure", [KeyboardInterrupt, OSError])
@pytest.mark.parametrize("move", range(9))
def test_earlier_output_survives_a_failure_at_any_point(out, monkeypatch, failure, move):
    before, real_move, moves = contents(out.parent), shutil.move, iter(range(99))

    def fail_once(source, target):
        real_move(source, target)
        if next(moves) == move:
            raise failure

    monkeypatch.setattr(shutil, "move", fail_once)
    with pytest.raises((KeyboardInterrupt, OutputError)):
        publish(out, {"report.html": "new", "tables/b.csv": "new"})
    assert contents(out.parent) == before


def test_a_failed_first_run_leaves_no_folder(tmp_path):
    with pytest.raises(TypeError):
        publish(tmp_path / "out", {"report.html": "fine", "results.json": None})
    assert not list(tmp_path.iterdir())


def test_two_runs_cannot_share_a_folder(out):
    with staged_output(out) as folder:
        (folder / "report.html").write_text("first")
        with pytest.raises(OutputError, match="Another run"):
            check_output(out)
    assert (out / "report.html").read_text() == "first"


def test_someone_elses_partial_folder_is_left_alone(out):
    (out.parent / "out.partial/new").mkdir(parents=True)
    with pytest.raises(OutputError, match="not psyloom's"):
        check_output(out)


def test_a_manifest_owns_nothing_outside_its_folder(out):
    (out.parent / "precious.txt").write_text("old")
    manifest = json.loads((out / MANIFEST).read_text())
    hashes = manifest["files"]["report.html"]
    manifest["files"] |= {"../precious.txt": hashes, str(out.parent / "precious.txt"): hashes}
    (out / MANIFEST).write_text(json.dumps(manifest))
    publish(out, {"report.html": "new"})
    assert (out.parent / "precious.txt").exists()


def test_text_stays_text_in_a_spreadsheet_and_numbers_stay_numbers(tmp_path):
    write_table(
        tmp_path / "t.csv",
        pd.DataFrame({"=a": ["=1+1", "@x", "größe"], "b": [-0.5, 1, 2], "c": [("-x", "y"), (), None]}),
    )
    assert (tmp_path / "t.csv").read_text("utf-8") == "\ufeff'=a,b,c\n'=1+1,-0.5,'-x; y\n'@x,1,\ngröße,2,\n"
