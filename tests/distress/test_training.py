"""Training on planted labels, and scoring with the saved model."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_score

from psyloom import distress
from psyloom.app.forms import forms
from psyloom.cli import main
from psyloom.distress._train.options import Options
from psyloom.distress.dasentimental.learners import METHODS
from psyloom.doors import through
from psyloom.errors import DataError
from psyloom.learning.model_files import MODEL_FORMAT
from psyloom.options import declared

PEOPLE = distress.simulate(160)


@pytest.fixture(scope="module")
def trained():
    return distress.train(PEOPLE, words="words", label=["depression", "anxiety"], repeats=1)


@pytest.fixture(scope="module")
def saved(trained, tmp_path_factory):
    return trained.save(tmp_path_factory.mktemp("training") / "out").parent


def test_every_model_learns_a_planted_label(trained):
    table = trained.tables["validation"].set_index(["method", "label"])
    assert table.loc["mean only", "r2"].between(-0.1, 0).all()
    assert table.drop("mean only", level=0)["r"].min() > 0.25
    assert table.loc[["ridge", "selected"], "r2"].min() > 0.25
    assert (len(trained.tables["bags"]), len(trained.tables["ablations"])) == (4, 12)
    distances = trained.distances.set_index(["label", "measure"])["r"]
    assert distances["anxiety", "anxiety"] < -0.3 < 0.3 < distances["depression", "happy"]


def test_nothing_leaks_through_a_persons_other_rows():
    noise = PEOPLE.assign(label=np.random.default_rng(99).normal(size=len(PEOPLE)))
    copies = pd.concat([noise] * 3)
    copies["ResponseId"] = range(len(copies))
    by_person, by_row = (
        distress.train(frame, words="words", label="label", id="ResponseId", repeats=1).model.about["labels"][
            "label"
        ]["r"]
        for frame in (copies, copies.drop(columns="id"))
    )
    assert abs(by_person) < 0.2 < 0.35 < by_row


def test_the_findings_say_how_to_use_the_model_in_the_words_of_each_door(trained):
    assert trained.findings[-1].endswith("with `model=`.")
    with through(forms()["distress-train"].spell):
        assert replace(trained).findings[-1].endswith("with “Your own model”.")


def test_the_options_offer_every_learner():
    assert declared(Options)["method"].allowed == tuple(METHODS)


def test_jobs_change_nothing(trained):
    again = distress.train(PEOPLE, words="words", label=["depression", "anxiety"], repeats=1, jobs=2)
    pd.testing.assert_frame_equal(again.validation, trained.validation, check_exact=True)


def test_the_regressor_is_a_scikit_learn_estimator():
    lists = PEOPLE["words"].str.split(", ").tolist()
    assert cross_val_score(distress.RecallRegressor("ridge"), lists, PEOPLE["stress"], cv=3).mean() > 0.2


@pytest.mark.parametrize("method", ["perceptron", "tree", "lstm", "ridge", "lasso"])
def test_a_loaded_model_gives_identical_scores(method, tmp_path):
    model = distress.train(
        PEOPLE[:40], words="words", label="stress", method=method, folds=2, repeats=1
    ).model
    before, after = (
        distress.score(PEOPLE[40:70], words="words", model=each).scores
        for each in (model, model.save(tmp_path))
    )
    pd.testing.assert_frame_equal(before, after, check_exact=True)
    assert before["stress"].std() > 0


def test_a_model_of_words_scores_text(saved):
    scores = distress.score(PEOPLE, text="text", model=saved).scores
    assert scores["depression"].corr(PEOPLE["depression"]) > 0.3
    assert set(scores["use"].dropna()) == {"ranking only"}


def test_text_is_mapped_through_negation_and_antonyms(trained):
    texts = [
        "I am happy but I am not anxious.",
        "I don’t feel happy or calm.",
        "I was dejected, and not only sad.",
    ]
    (first, _), (second, _), (third, _) = trained.model._mapper.map_texts(texts)
    pleasant = {
        distress.fold(word)
        for word in ("happy", "calm", "relaxed", "content", "peaceful", "confident", "excited", "hopeful")
    }
    assert first[0] == "happiness"
    assert first[1] in pleasant
    assert len(second) == len(third) == 2
    assert not pleasant & {*second, *third}


def test_a_trained_model_abstains_and_counts(trained):
    rows = pd.DataFrame(
        {
            "words": ["sad, zzyzx, tired", "zzyzx, qqq", None, None, None],
            "text": [None, None, None, "The train leaves at nine.", "Ich bin heute sehr traurig."],
        }
    )
    scores = distress.score(rows, words="words", text="text", model=trained.model).scores
    assert scores["status"].tolist() == ["scored", "unknown_words", "empty", "no_emotion", "not_english"]
    assert scores.loc[0, ["n_words", "n_not_in_network"]].tolist() == [3, 1]


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (
            lambda folder: (folder / "arrays.npz").write_bytes((folder / "arrays.npz").read_bytes()[:999]),
            "damaged",
        ),
        (lambda folder: (folder / "arrays.npz").unlink(), "damaged"),
        (lambda folder: (folder / "model.json").write_text("[]"), "damaged"),
        (lambda folder: edit(folder, about={}), "checksum"),
        (lambda folder: edit(folder, format=MODEL_FORMAT + 1), "newer psyloom"),
        (lambda folder: edit(folder, kind="corpus classify"), "made by `psyloom corpus classify`"),
        (lambda folder: (folder / "model.json").unlink(), "no saved model"),
    ],
)
def test_a_damaged_or_newer_model_is_refused(saved, tmp_path, harm, message):
    harm(shutil.copytree(saved / "model", tmp_path / "model"))
    with pytest.raises(DataError, match=message):
        distress.load_model(tmp_path / "model")


def edit(folder, **changes):
    (folder / "model.json").write_text(json.dumps(json.loads((folder / "model.json").read_text()) | changes))


@pytest.mark.parametrize(
    ("frame", "label", "message"),
    [
        (PEOPLE, "group", "needs numbers, but group has 'community' in row 2"),
        (PEOPLE[:12], "stress", "Only 12 people"),
        (PEOPLE.assign(stress=3), "stress", "Everyone has the same"),
        (PEOPLE.assign(stress=PEOPLE["stress"].mask(PEOPLE.index < 3, -99)), "stress", "--missing=-99"),
        (PEOPLE.assign(words="traurig, müde, ängstlich"), "stress", "not in the association network"),
    ],
)
def test_bad_training_data_is_refused_in_words(frame, label, message, tmp_path, capsys):
    frame.to_csv(tmp_path / "data.csv", index=False)
    with pytest.raises(SystemExit, match="2"):
        main(
            [
                "distress",
                "train",
                str(tmp_path / "data.csv"),
                "--words",
                "words",
                "--label",
                label,
                "--out",
                str(tmp_path / "out"),
            ]
        )
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_naming_one_missing_code_lets_no_other_through():
    coded = PEOPLE.assign(stress=[-99, 999, *PEOPLE["stress"][2:]])
    with pytest.raises(DataError, match=r"`missing=\[999\]`"):
        distress.train(coded, words="words", label="stress", missing=[-99])


def test_the_demo_writes_a_report_without_anyones_text(tmp_path):
    with pytest.raises(SystemExit, match="0"):
        main(["demo", "distress", "--out", str(tmp_path / "out"), "--quiet"])
    report = (tmp_path / "out/report.html").read_text("utf-8")
    assert all(
        part in report for part in ("simulated", "depression_z", "11.5", "not a diagnosis", "Model card")
    )
    assert PEOPLE["text"][0].split(".")[0] not in report
    scores = pd.read_csv(tmp_path / "out/tables/scores.csv")
    assert list(scores)[:7] == ["id", "row", "group", "status", "depression_z", "anxiety_z", "stress"]
    assert scores["depression_z"].corr(distress.simulate()["depression"]) > 0.6
