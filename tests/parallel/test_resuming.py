"""A run that is killed loses and repeats no row."""

import subprocess
import sys
import time

import pandas as pd
import pytest

from psyloom import distress
from psyloom.cli import main
from psyloom.doors import through
from psyloom.errors import DataError, OutputError
from psyloom.parallel.parts import ROWS, has_finished_parts, map_in_parts


def test_a_killed_run_resumes_and_refuses_other_input(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    people = distress.simulate(3_000)
    people.to_csv("people.csv", index=False)
    people[:-1].to_csv("fewer.csv", index=False)
    options = ["--words", "words", "--id", "id", "--out", "out", "--jobs", "1"]
    run = subprocess.Popen(
        [sys.executable, "-m", "psyloom", "distress", "score", "people.csv", *options, "--quiet"]
    )
    while not (tmp_path / "out.partial/parts/batch-00000001").exists():
        assert run.poll() is None
        time.sleep(0.02)
    run.kill()
    run.wait()
    assert not (tmp_path / "out").exists()

    for changed, cause in ((["fewer.csv"], "input"), (["people.csv", "--group", "group"], "--group")):
        with pytest.raises(SystemExit, match="2"):
            main(["distress", "score", *changed, *options])
        assert f"differs in its {cause}." in capsys.readouterr().err
    with pytest.raises(SystemExit, match="0"):
        main(["distress", "score", "people.csv", *options])
    assert "Resuming after" in capsys.readouterr().err
    assert not (tmp_path / "out.partial").exists()
    resumed, whole = (
        pd.read_csv("out/tables/scores.csv"),
        distress.score(people, words="words", id="id").scores,
    )
    pd.testing.assert_frame_equal(resumed[["id", "depression_z"]], whole[["id", "depression_z"]])


def numbered(start):
    return {ROWS: pd.DataFrame({"n": range(start, start + 10), "odd": [0, 1] * 5})}


def test_only_unfinished_or_damaged_batches_are_done_again(tmp_path):
    map_in_parts(numbered, [0, 10, 20], folder=tmp_path)
    (tmp_path / "batch-00000002/rows.parquet").write_bytes(b"")
    done = []
    parts = map_in_parts(
        lambda start: done.append(start) or numbered(start), range(0, 50, 10), folder=tmp_path
    )
    assert done == [20, 30, 40]
    assert parts.whole()["n"].tolist() == list(range(50))
    assert parts.counts("odd").to_dict() == {0: 25, 1: 25}
    sample = parts.sample(seed=0, most=20)["n"]
    assert len(set(sample)) == 20
    assert sample.is_monotonic_increasing


def test_parts_of_bad_input_do_not_block_the_corrected_file(tmp_path):
    def batches():
        yield 0
        raise DataError("Row 11 is broken.")

    with pytest.raises(DataError):
        map_in_parts(numbered, batches(), folder=tmp_path, origin=lambda: {"input": "broken"})
    assert map_in_parts(numbered, [0, 10], folder=tmp_path, origin=lambda: {"input": "mended"}).n_rows == 20


def test_a_folder_of_other_files_is_left_alone(tmp_path):
    (tmp_path / "batch-of-mine").mkdir()
    with pytest.raises(OutputError, match="holds other files"):
        map_in_parts(numbered, [0], folder=tmp_path)


def test_another_origin_is_refused_in_the_words_of_the_door(tmp_path):
    assert not has_finished_parts(tmp_path)
    with through(lambda name, _: f"<{name}>"):  # parts outlive the door that they were made through
        map_in_parts(numbered, [0], folder=tmp_path, origin=lambda: {"input": "a", "id": 0, "by": 1})
    assert has_finished_parts(tmp_path)
    with pytest.raises(OutputError, match=r"differs in its input and `by=`\..*another `parts=`"):
        map_in_parts(numbered, [0], folder=tmp_path, origin=lambda: {"input": "b", "id": 0, "by": 2})
