"""`corpus relate` on texts with planted words, and `corpus predict` and `distress` with its estimator."""

import numpy as np
import pandas as pd
import pytest

from psyloom import distress
from psyloom.corpus import TextModel, classify, predict, relate
from psyloom.errors import DataError, SettingError

PLACES = [
    "garden",
    "kitchen",
    "river",
    "market",
    "office",
    "station",
    "forest",
    "library",
    "bakery",
    "bridge",
]


def filler(rng, sentences):
    return [" ".join(f"I went to the {place}." for place in rng.choice(PLACES, count)) for count in sentences]


def answers(seed, people=200):
    """`score` rises with "not calm" and falls with "calm". `fear` follows the lantern of the second text."""
    rng = np.random.default_rng(seed)
    state, has_lantern = rng.integers(0, 3, people), rng.random(people) < 0.4
    endings = np.array([" I was calm then.", " I was there then.", " I was not calm."])[state]
    table = pd.DataFrame({"text": filler(rng, rng.integers(1, 6, people)) + endings})
    table["more"] = filler(rng, [2] * people) + np.where(
        has_lantern, " I saw a lantern.", " I saw a blanket."
    )
    table["score"] = 10 + 3 * state + 2 * rng.normal(size=people)
    table["fear"] = np.where(has_lantern ^ (rng.random(people) < 0.1), "yes", "no")
    return table


def run(table, **options):
    return relate(table, **{"outcome": "score", "encoder": False} | options)


def found(result, **where):
    table = result.associations.query("p_adjusted < 0.05")
    for name, value in where.items():
        table = table[table[name] == value]
    return table.set_index("feature")["effect"]


def codes(result):
    return {note.code.removesuffix("_borderline") for note in result.findings}


@pytest.fixture(scope="module")
def result():
    return run(answers(0), text=["text", "more"], outcome=["score", "fear"])


def test_planted_words_are_found_with_their_signs(result):
    words = found(result, outcome="score", kind="word")
    assert words["not calm"] > 0.5 > -0.5 > words["calm"]
    assert not set(PLACES) & set(words.index)
    assert found(result, outcome="fear", kind="word")["lantern"] > 0.6
    said = " ".join(result.findings)
    assert "People with lower score used more of “calm”" in said
    assert "Those with fear = yes used more of “lantern”" in said


def test_the_accuracy_is_that_of_the_held_out_predictions(result):
    lines = result.validation.query("outcome == 'score'").set_index("method")
    rows = result.predictions.query("outcome == 'score'")
    assert lines.at["union", "r"] == pytest.approx(rows["observed"].corr(rows["predicted"]))
    assert lines.at["union", "r"] == pytest.approx(np.sqrt(6 / 10), abs=0.07)  # the planted share
    assert lines.at["mean", "rmse"] == pytest.approx(rows["observed"].std(), rel=0.02)
    assert {"length", "words", "phrases", "categories"} <= set(lines.index)
    gains = result.tables["gains"]
    assert gains["is_clear"].all()
    assert (gains["r_squared_baseline"] >= 0).all()
    assert (gains["added"] <= gains["r_squared"] + 1e-9).all()


@pytest.mark.parametrize("cause", ["nothing", "length", "age"])
def test_what_the_language_does_not_cause_is_not_credited_to_it(cause):
    rng, table = np.random.default_rng(5), answers(1)
    table["age"] = table["score"]  # the words reveal it
    z = {"nothing": 0, "length": table["text"].str.len() / 30, "age": (table["age"] - 13) ** 2 / 8}[cause]
    table["score"] = z + rng.lognormal(size=len(table))
    assert codes(run(table, covariates="age")) == {"no_associations", "language_adds_nothing_clear"}


def test_differences_between_people_are_kept_apart_from_change_within_them():
    """Those who often mention the lantern score higher, but lower on the days when they do."""
    rng, people = np.random.default_rng(0), np.repeat(np.arange(70), 8)
    habit = rng.uniform(0.1, 0.9, 70)[people]
    has_lantern = rng.random(len(people)) < habit
    text = filler(rng, [2] * len(people)) + np.where(has_lantern, " I saw a lantern.", " I saw a blanket.")
    score = 6 * habit - has_lantern + rng.normal(0, 0.7, len(people))
    result = run(pd.DataFrame({"participant": people + 1, "text": text, "score": score}))
    assert found(result, level="between")["lantern"] > 0.5
    assert found(result, level="within")["lantern"] < -0.4
    assert result.predictions.groupby("id")["fold"].nunique().max() == 1
    assert "When their score was below their own mean, people used more of “lantern”" in " ".join(
        result.findings
    )


def test_what_everyone_shares_at_a_wave_is_not_change_within_people():
    """All score higher at the second wave, and speak of a lantern then. Nothing else links the two."""
    rng, wave = np.random.default_rng(0), np.tile([1, 2], 150)
    text = filler(rng, [2] * 300) + np.where(wave == 2, " I saw a lantern.", " I saw a blanket.")
    table = pd.DataFrame({"participant": np.repeat(np.arange(150), 2) + 1, "wave": wave, "text": text})
    table["score"] = 3 * wave + rng.normal(size=300)
    result = run(table)
    applied = predict(table, result.model, label="score")
    for lines in (result.validation.query("method == 'union'"), applied.tables["validation"]):
        assert lines["r"].item() > 0.75
        assert abs(lines["r_within"].item()) < 0.25
    assert "did not clearly improve on the occasion and text length" in " ".join(result.findings)
    assert "for change within people given the occasion" in " ".join(applied.findings)


def test_accuracy_is_given_in_groups_that_are_also_adjusted_for():
    result = run(answers(0), group="fear", covariates="fear")
    assert list(result.tables["group_accuracy"]["group"]) == ["no", "yes"]


def test_a_test_on_the_training_texts_is_doubted():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"text": filler(rng, [6] * 200), "score": rng.normal(size=200)})
    table["score"] += table["text"].str.count("garden")
    model = run(table).model
    assert "test_scores" in codes(predict(table, model, label="score"))
    learnt = table.assign(score=model.predict(table["text"])["predicted"] + rng.normal(0, 0.2, 200))
    assert "test_too_good" in codes(predict(learnt, model, label="score"))


def test_a_writers_pet_word_does_not_predict_their_other_rows():
    rng, people = np.random.default_rng(0), np.repeat(np.arange(40), 6)
    pets = [f" I like the {PLACES[one % 10]} by the {PLACES[one // 10]}." for one in people]
    table = pd.DataFrame({"participant": people + 1, "text": np.add(filler(rng, [2] * 240), pets)})
    result = run(table.assign(score=rng.normal(size=40)[people]))
    assert not codes(result) & {"language_predicts", "associations", "associations_within"}


def test_a_saved_model_predicts_new_people_within_its_intervals(result, tmp_path):
    new = answers(2, 600)
    applied = predict(new, result.model.save(tmp_path / "model"), label="score")
    line = applied.tables["validation"].iloc[0]
    assert line["r"] > 0.7
    assert line["coverage"] == pytest.approx(0.9, abs=0.05)
    assert line["rmse_own_mean"] == pytest.approx(new["score"].std(ddof=0))
    assert "the texts of 200 people" in " ".join(applied.document.methods)
    loaded = TextModel.load(tmp_path / "model")
    assert loaded.checksum == result.model.checksum
    direct = loaded.predict(new)
    pd.testing.assert_frame_equal(direct, result.model.predict(new))
    pd.testing.assert_frame_equal(direct.iloc[7:8], loaded.predict(new.iloc[7:8]))
    np.testing.assert_allclose(applied.predictions["low_score"], direct["low_score"])
    has_lantern = new["more"].str.contains("lantern")
    assert direct.groupby(has_lantern)["predicted_fear"].mean().tolist() == pytest.approx(
        [0.1, 0.9], abs=0.08
    )


def test_a_model_of_two_columns_needs_both_in_their_order(result):
    assert result.model.columns_for([]) == result.model.columns_for(["MORE", "text"]) == ["text", "more"]
    assert result.model.columns_for(["q1,q2"]) == ["q1", "q2"]
    with pytest.raises(SettingError, match="name 2 columns in that order"):
        predict(answers(2, 40), result.model, text="text")
    with pytest.raises(SettingError, match="more in another place"):
        result.model.columns_for(["more", "q2"])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda table: table.assign(score=4), "score"),
        (lambda table: table.head(25), "at least 30 English texts, and text gave 25"),
        (lambda table: table.assign(participant=table.index % 12), "200 texts from 12 people"),
        (lambda table: table.assign(text=table["fear"]), "only 2 different English texts"),
        (lambda table: table.assign(score=(table.index < 4) * 1), "0 for all but 4 people"),
        (lambda table: table.assign(text=table["text"].where(table.index < 9)), "left out: 191 empty"),
    ],
)
def test_too_little_to_go_on_is_refused_with_its_cause(change, message):
    with pytest.raises(DataError, match=message):
        run(change(answers(0)))


def test_distress_train_uses_the_same_estimator():
    table = answers(3, 60)
    trained = distress.train(table, text="text", label="score")
    pd.testing.assert_frame_equal(trained.validation, relate(table, outcome="score").validation)
    scores = distress.score(table.head(5), text="text", model=trained.model).scores
    np.testing.assert_allclose(scores["score"], trained.model.predict(table["text"][:5])["predicted"])
    assert scores["score"].between(scores["score_low"], scores["score_high"]).all()


def test_classify_asks_whether_five_numbers_are_a_rating():
    table = answers(0).assign(rating=lambda table: table.index % 5 + 1)
    options = {"label": "rating", "method": "tfidf-linear", "compare": False}
    with pytest.raises(SettingError, match=r"Is rating a rating\? It holds 5 different numbers, from 1 to 5"):
        classify(table, **options)
    assert classify(table, as_classes=True, **options).predictions["predicted"].nunique() == 5
    assert len(classify(table.assign(rating=table.index % 4), **options).predictions) == 200
