import logging

import pytest

import psyloom
from psyloom.cli import main
from psyloom.progress import ESTIMATE, silent
from psyloom.runs import forecast
from psyloom.runs.forecast import Forecast, duration


def estimates(times, total, prepare=lambda _: None, progress=None):
    """Of a step that finishes one unit at each of the `times`."""
    said, now = [], [0.0]
    own = Forecast(progress or (lambda step, *_: said.append((now[0], step))), "Use less.", lambda: now[0])
    prepare(own)
    own("Parsing", 0, total)
    for done, now[0] in enumerate(times, 1):
        own("Parsing", done, total)
    return [(when, text) for when, text in said if text.startswith(ESTIMATE)]


def test_a_long_step_is_announced_once_and_early_whatever_its_start_took():
    text = "Estimated time: about 10 minutes more for this step (Parsing). Use less."
    assert estimates(range(30, 630), 600) == [(33, text)]


def test_a_short_step_is_not_announced():
    assert estimates(range(1, 16), 15) == []


def test_a_step_that_slows_down_is_estimated_again():
    first, second, *_ = estimates([*range(1, 11), *range(20, 920, 10)], 100)
    assert "100 seconds" in first[1]
    assert second[0] < 100


def test_the_later_steps_are_counted_in():
    ((_, text),) = estimates(range(1, 64), 63, lambda own: own.after("Parsing", lambda: 240))
    assert "about 5 minutes for the rest of the run" in text


def test_a_promise_covers_the_steps_within_it():
    ((_, text),) = estimates(range(1, 200), 199, lambda own: own.promise(40, 300, "if the groups differ"))
    assert "about 40 seconds for the rest of the run, and up to 5 minutes if the groups differ." in text


def test_without_a_progress_function_it_goes_to_the_log(caplog):
    with caplog.at_level(logging.WARNING, "psyloom"):
        estimates(range(600), 600, progress=silent)
    assert [message.startswith(ESTIMATE) for message in caplog.messages] == [True]


@pytest.mark.parametrize(
    ("seconds", "words"),
    [(3, "10 seconds"), (84, "80 seconds"), (170, "3 minutes"), (2_230, "35 minutes"), (11_000, "3 hours")],
)
def test_durations_are_round(seconds, words):
    assert duration(seconds) == words


def test_the_terminal_gets_the_whole_runs_time_before_the_first_draw(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("psyloom.questionnaire.duration.seconds_for", lambda _: 1.0)
    monkeypatch.setattr(forecast, "_WATCHED", float("inf"))
    responses = psyloom.questionnaire.simulate(300)[0].select_dtypes("number").iloc[:, -12:]
    responses.assign(site=list("abc") * 100).to_csv(path := tmp_path / "data.csv", index=False)
    options = ["--group", "site", "--bootstrap", "10", "--group-permutations", "99", "--jobs", "1"]
    with pytest.raises(SystemExit, match="0"):
        main(["questionnaire", str(path), *options, "--out", str(tmp_path / "out")])
    lines = capsys.readouterr().err.splitlines()
    # 270 seconds for the draws and the rest, and then 3 or 9 times 1.4 for each permutation.
    text = (
        "Estimated time: about 11 minutes for the rest of the run, and up to 25 minutes if the groups "
        "differ. For a quicker first look, lower --bootstrap or --group-permutations."
    )
    assert lines.index(text) < lines.index("Parallel analysis")
