"""A run takes over an earlier one's draws exactly where it would have drawn the same."""

import shutil

import numpy as np
import pandas as pd
import pytest

from psyloom.cli import main
from psyloom.questionnaire import analyse, simulate
from psyloom.questionnaire.reuse import DRAWS_FILE

QUICK = {"bootstrap": 20, "group_permutations": 19, "id": "person", "group": "site", "occasion": "wave"}
DRAWN = {"Bootstrapping factors", "Dropping cases", "Comparing all groups", "Comparing occasions"}


@pytest.fixture(scope="module")
def study():
    responses, items = simulate(360)
    who = {"person": [*range(180)] * 2, "wave": np.repeat([1, 2], 180), "site": list("abc") * 120}
    return responses[items["item"][:12]].assign(**who)


@pytest.fixture(scope="module")
def first(study):
    return analyse(study, **QUICK)


@pytest.fixture(scope="module")
def folder(first, tmp_path_factory):
    return first.save(tmp_path_factory.mktemp("first") / "out").parent


def run(study, **options):
    steps = set()
    return analyse(study, **QUICK | options, progress=lambda step, *_: steps.add(step)), steps & DRAWN


def assert_same(one, other):
    assert list(one.tables) == list(other.tables)
    for name, table in one.tables.items():
        pd.testing.assert_frame_equal(table, other.tables[name], check_exact=True, obj=name)
    assert (one.notes, one.findings, one.document.methods) == (
        other.notes,
        other.findings,
        other.document.methods,
    )


def test_a_new_name_draws_nothing_and_gives_what_a_whole_run_gives(study, first, folder):
    names = first.names.assign(name=["Tension", *[None] * (len(first.names) - 1)])
    whole, drawn = run(study, names=names)
    assert drawn == DRAWN
    for earlier in (first, folder):
        quick, drawn = run(study, names=names, reuse=earlier)
        assert (drawn, quick.scales["name"].iloc[0]) == (set(), "Tension")
        assert_same(quick, whole)


def test_merging_factors_draws_again_what_rests_on_them(study, first):
    names = first.names.assign(name="All")
    quick, drawn = run(study, names=names, reuse=first)
    assert drawn == DRAWN - {"Bootstrapping factors"}
    assert_same(quick, run(study, names=names)[0])


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"seed": 1}, DRAWN),
        ({"gamma": 0.25}, DRAWN),
        ({"bootstrap": 21}, {"Bootstrapping factors"}),
        ({"group_permutations": 20}, {"Comparing all groups", "Comparing occasions"}),
    ],
)
def test_a_setting_that_matters_is_drawn_again(study, first, change, expected):
    assert run(study, reuse=first, **change)[1] == expected


def test_one_changed_cell_is_drawn_again(study, first):
    def changed(row, column, value):
        table = study.copy()
        table.loc[row, column] = value
        return run(table, reuse=first)[1]

    item = study.columns[0]
    assert changed(0, item, 1 + study.loc[0, item] % 4) == DRAWN
    assert changed(359, item, 1 + study.loc[359, item] % 4) == {"Comparing occasions"}
    assert changed([0, 180], "site", "b") == {"Comparing all groups"}


@pytest.mark.parametrize("damage", [lambda whole: whole[:-9], lambda _: b"[1]"])
def test_a_damaged_file_is_drawn_again(study, folder, tmp_path, damage):
    (tmp_path / DRAWS_FILE).write_bytes(damage((folder / DRAWS_FILE).read_bytes()))
    assert run(study, reuse=tmp_path)[1] == DRAWN


def test_the_command_line_reuses_its_folder_and_that_of_the_names(study, tmp_path, capsys):
    study[:180].iloc[:, :12].to_csv(tmp_path / "data.csv", index=False)

    def drawn(out, *options):
        with pytest.raises(SystemExit, match="0"):
            main(
                [
                    "questionnaire",
                    f"{tmp_path}/data.csv",
                    "--bootstrap",
                    "20",
                    "--out",
                    f"{tmp_path}/{out}",
                    *options,
                ]
            )
        return "Bootstrapping factors" in capsys.readouterr().err

    assert drawn("a")
    shutil.copy(tmp_path / "a/tables/names.csv", tmp_path)
    assert not drawn("a", "--names", f"{tmp_path}/names.csv")
    assert not drawn("b", "--names", f"{tmp_path}/a/tables/names.csv")
