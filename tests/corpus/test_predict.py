import json

import pandas as pd
import pytest
from sklearn.metrics import f1_score

from psyloom.catalogue import ANALYSES, demo_of
from psyloom.cli import main
from psyloom.corpus import TextClassifier, classify, predict, simulate_posts
from psyloom.errors import DataError, OutputError

NEW = simulate_posts(120, sentences=3, seed=1)


@pytest.fixture(scope="module")
def model():
    posts = simulate_posts(200)
    return TextClassifier("tfidf-linear").fit(posts["text"], posts["label"])


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr("psyloom.corpus._predict.analysis._BATCH", 2_000)
    monkeypatch.setattr("psyloom.corpus.posts.streaming._ROWS_A_BLOCK", 50)


def test_every_row_keeps_its_place_and_no_model_is_loaded(model, monkeypatch):
    for heavy in ("psyloom.language.encoders.loading._open", "psyloom.language.pipelines._load"):
        monkeypatch.setattr(heavy, None)
    texts = [
        "I dread the overdue rent.",
        "",
        "No puedo dormir por las noches",
        "I feel happy and grateful.",
        "zebras",
    ]
    result = predict(pd.DataFrame({"who": list("abcde"), "text": texts, "secret": 1}), model, id="who")
    rows = result.predictions
    assert list(rows) == [
        "id",
        "row",
        "status",
        "predicted",
        "probability",
        "p_calm",
        "p_stress",
        "known_words",
    ]
    assert rows["status"].tolist() == ["used", "empty", "not English", "used", "used"]
    assert rows["predicted"].fillna("")[:4].tolist() == ["stress", "", "", "calm"]
    assert result.classes["n"].sum() == 3
    assert any("no word of 1 text" in note for note in result.notes)


def test_batches_change_nothing(model, request):
    options = {"label": "label", "by": "author", "where": ["theme=work", "theme=money"]}
    posts = NEW.sort_values("theme", ascending=False)
    whole = predict(posts, model, **options)
    request.getfixturevalue("small_batches")
    parted = predict(posts, model, **options)
    assert len(list(parted.rows)) > 2
    pd.testing.assert_frame_equal(parted.predictions, whole.predictions, check_exact=True)
    pd.testing.assert_frame_equal(parted.validation, whole.validation)
    assert parted.notes == whole.notes
    rows = whole.predictions
    assert whole.summary["f1"] == pytest.approx(
        f1_score(rows["label"], rows["predicted"], pos_label="stress")
    )


@pytest.mark.usefixtures("small_batches")
def test_an_interrupted_run_resumes_and_refuses_other_input(model, tmp_path):
    def interrupt(step, done, total):
        if done > 40:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        predict(NEW, model, parts=tmp_path, progress=interrupt)
    with pytest.raises(OutputError, match="input"):
        predict(NEW[::-1], model, parts=tmp_path)
    steps = []
    resumed = predict(NEW, model, parts=tmp_path, progress=lambda step, *_: steps.append(step))
    assert steps[0].startswith("Resuming after")
    pd.testing.assert_frame_equal(resumed.predictions, predict(NEW, model).predictions)


def test_a_refusal_leaves_no_parts_to_bar_the_next_run(model, tmp_path):
    with pytest.raises(DataError, match="classes are calm and stress, and theme holds"):
        predict(NEW, model, label="theme", parts=tmp_path)
    assert predict(NEW, model, label="label", parts=tmp_path).summary["accuracy"] > 0.8


@pytest.mark.parametrize(
    ("command", "options"), [("classify", {"method": "tfidf-linear", "compare": False}), ("predict", {})]
)
def test_a_demo_says_first_that_it_is_simulated(command, options):
    result = demo_of(ANALYSES[f"corpus {command}"]).run(**options)
    assert result.notes[0].code == "simulated_data"
    assert result.document.subtitle.startswith("Simulated posts")
    assert result.summary["accuracy"] > 0.8


def test_the_commands_train_and_predict(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    NEW.rename(columns={"text": "body"}).to_csv("posts.csv", index=False)

    def run(command):
        with pytest.raises(SystemExit) as exit:
            main(["corpus", *command.split()])
        return exit.value.code

    assert run("classify posts.csv --text body --label theme --method TF-IDF --no-compare --out trained") == 0
    assert run("predict posts.csv --model trained --label theme --out applied") == 0
    assert pd.read_csv("applied/tables/predictions.csv")["predicted"].tolist() == NEW["theme"].tolist()
    assert json.loads((tmp_path / "applied/results.json").read_text())["summary"]["n_texts"] == len(NEW)
    assert not (tmp_path / "applied.partial").exists()
    assert run("predict posts.csv --model applied --out nowhere") == 2
    assert "no saved model" in capsys.readouterr().err


def test_a_model_at_chance_says_so_before_its_predictions(tmp_path):
    posts = simulate_posts(60).assign(label=["a", "b"] * 30)
    classify(posts, label="label", method="tfidf-linear", compare=False).model.save(tmp_path / "model")
    assert predict(posts, tmp_path / "model").findings[0].code == "not_above_chance"
