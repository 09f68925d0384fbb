"""The corpus commands on studies in which people write several texts."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from studies import repeated, texts

from psyloom.corpus import (
    TextClassifier,
    classify,
    find_themes,
    predict,
    read_posts,
    simulate_posts,
    word_network,
)
from psyloom.corpus._classify.phrases import distinctive_phrases
from psyloom.corpus.classification.algorithms import METHODS
from psyloom.corpus.classification.features import extract_features
from psyloom.corpus.network.adding import ALONE, added, count
from psyloom.corpus.network.rates import compare_groups
from psyloom.corpus.posts import parse_posts
from psyloom.corpus.themes import (
    build_knowledge_graph,
    count_phrases,
    describe_clusters,
    runs_of,
    stressor_shares,
)
from psyloom.errors import DataError, OutputError, SettingError
from psyloom.language.lexicons.emotions import EMOTIONS
from psyloom.parallel.parts import Parts
from psyloom.progress import silent

QUICK = {"method": "tfidf-linear", "compare": False}
ON_GROUPS = {"groups_differ", "groups_alike"}


@pytest.fixture(scope="module")
def model():
    posts = simulate_posts(200)
    return TextClassifier("tfidf-linear").fit(posts["text"], posts["label"])


@pytest.fixture(scope="module")
def trial():
    """Everyone is calm at the first wave. At the second, the placebo arm is stressed."""
    study, posts = repeated(30, 2, texts), simulate_posts(200, seed=1)
    is_stressed = (study["wave"] == 2) & (study["arm"] == "placebo")
    study["label"] = np.where(is_stressed, "stress", "calm")
    for label, rows in study.groupby("label").groups.items():
        study.loc[rows, "text"] = posts.loc[posts["label"] == label, "text"].head(len(rows)).to_numpy()
    return study


def codes(notes):
    return [note.code for note in notes]


def test_every_command_reads_the_same_rows_people_and_groups(trial, model):
    people = trial[["person", "arm", "label"]].drop_duplicates("person")
    rows = trial.drop(columns="arm").assign(site=["north"] * 56 + ["south"] * 4)
    rows.loc[3, "text"] = "[deleted]"
    study = {"group": "arm", "people": people, "where": "site=north"}
    trained, applied = classify(rows, label="label", **study, **QUICK), predict(rows, model, **study)
    network, themes = word_network(rows, permutations=199, **study), find_themes(rows, n_clusters=2, **study)
    expected = read_posts(rows, **study).table.iloc[:, :4]
    assert list(expected) == ["id", "row", "occasion", "group"]
    assert expected.iloc[3].tolist() == ["K001", 4, "2", "drug"]
    for table in (trained.predictions, applied.predictions, network.texts, themes.posts):
        pd.testing.assert_frame_equal(table.iloc[:, :4], expected)
    for result in (trained, applied, network, themes):
        assert (result.summary["n_rows"], result.summary["n_people"]) == (56, 28)
        assert sorted(result.tables["rows"]["rows"]) == [1, 4, 55]
        assert "texts came from 28 people, on 2 occasions" in " ".join(result.document.methods)


def test_writers_habits_teach_a_classifier_nothing():
    diaries = repeated(24, 10, texts, share=1).drop(columns="wave").rename(columns={"person": "who"})
    result = classify(diaries, label="arm", **QUICK)
    assert (result.predictions.groupby("id")["fold"].nunique() == 1).all()
    assert {"not_above_chance", "no_distinctive_phrases"} <= set(codes(result.findings))
    assert classify(diaries, label="arm", no_id=True, **QUICK).scores["accuracy"] > 0.75


def test_a_common_answer_does_not_chain_people_into_one_fold():
    diaries = repeated(20, 6, texts)
    diaries.loc[diaries["wave"] == 1, "text"] = "Nothing much."
    assert classify(diaries, label="arm", **QUICK).n_units == 20


def test_a_long_text_that_everyone_pasted_is_never_both_learnt_and_tested(monkeypatch):
    diaries, fitted, fit = repeated(20, 6, texts), [], TextClassifier.fit
    diaries.loc[diaries["wave"] == 1, "text"] = "I have read the form and I agree to take part in it."
    monkeypatch.setattr(TextClassifier, "fit", lambda self, X, y: fitted.append(len(y)) or fit(self, X, y))
    classify(diaries, label="arm", **QUICK)
    assert fitted == [80] * 5 + [120]


def test_classes_may_be_signed_numbers_in_the_table_of_people():
    diaries = repeated(20, 3, texts)
    people = diaries.drop_duplicates("person").assign(
        ill=lambda table: table["arm"].map({"drug": -1}).fillna(1)
    )
    result = classify(diaries, label="ill", people=people[["person", "ill"]], **QUICK)
    assert (result.model.classes_.tolist(), result.positive) == (["-1", "1"], "1")
    with pytest.raises(SettingError, match="takes one column"):
        classify(diaries, label="wave,arm", **QUICK)


def test_accuracy_by_group_is_that_of_the_held_out_predictions():
    result = classify(simulate_posts(90), label="label", group="group", **QUICK)
    rows, groups = result.predictions, result.groups.set_index("group")
    expected = (rows["label"] == rows["predicted"]).groupby(rows["group"]).mean()
    assert groups["accuracy"].to_dict() == pytest.approx(expected.to_dict())
    assert (groups["n_texts"] == 3 * groups["n_people"]).all()


@pytest.mark.parametrize("classes", [np.arange(400) // 200, np.arange(400) % 2], ids=["between", "within"])
def test_a_phrase_is_telling_only_if_many_people_show_it(classes):
    people, generator = np.arange(400) // 10, np.random.default_rng(0)
    planted = generator.random(400) < np.where(classes, 0.6, 0.05)
    habit = (classes == 1) & (people >= 36)
    written = list("today" + pd.Series(np.where(planted, " dread", "")) + np.where(habit, " garden", ""))
    features = extract_features(written, [METHODS["tfidf"]])

    def telling(whose):
        table = distinctive_phrases(features, classes, ["0", "1"], whose)
        return set(table.loc[table["p_adjusted"] < 0.05, "phrase"])

    assert telling(people) == {"dread"}
    assert telling(np.arange(400)) == {"dread", "garden"}


def test_predicted_probabilities_are_compared_by_group_and_occasion(trial, model):
    result = predict(trial.assign(age=20 + trial.index // 2 % 7), model, group="arm", covariates="age")
    assert set(result.tables["comparisons"]["measure"]) == {"p_stress"}
    crossed = result.tables["changes"].dropna(subset="group_a").set_index("adjusted_for").loc["age"]
    assert crossed["change_b"] > crossed["change_a"] + 0.3
    assert "changes_differ" in codes(result.findings)


def test_a_test_of_predictions_resamples_people(model):
    posts = simulate_posts(40, sentences=1, seed=2).drop_duplicates("text").drop(columns="id")
    posts["author"] = range(len(posts))
    once, thrice = (predict(pd.concat([posts] * times), model, label="label") for times in (1, 3))
    pd.testing.assert_frame_equal(once.validation.drop(columns="n"), thrice.validation.drop(columns="n"))
    alone = predict(posts.assign(author="K1"), model, label="label")
    assert "too few people for an interval" in alone.findings[1]


def test_covariates_without_a_comparison_are_noted(model):
    assert "unused_covariates" in codes(predict(simulate_posts(30), model, covariates="theme").notes)


def test_finished_parts_of_another_study_are_refused(trial, model, tmp_path):
    people, rows = trial[["person", "arm"]].drop_duplicates(), trial.drop(columns="arm")
    predict(rows, model, group="arm", people=people, parts=tmp_path)
    with pytest.raises(OutputError, match="`people=`"):
        predict(rows, model, group="arm", people=people.replace("drug", "pill"), parts=tmp_path)
    with pytest.raises(OutputError, match="`missing=`"):
        predict(rows, model, group="arm", people=people, missing="x", parts=tmp_path)


@given(
    st.lists(st.tuples(st.integers(0, 3), st.lists(st.sampled_from("abc"))), min_size=1), st.integers(1, 4)
)
def test_people_are_counted_alike_in_any_batches(posts, size):
    people = pd.Series([person for person, _ in posts])
    marks = people.where(people.duplicated(keep=False), ALONE)
    rows = [(post, marks[post], word) for post, (_, words) in enumerate(posts) for word in words]
    mentions, parts = pd.DataFrame(rows, columns=["post", "person", "word"]).astype({"post": int}), Parts()
    for start in range(0, len(posts), size):
        parts.add(count("words", mentions[mentions["post"].between(start, start + size - 1)], ["word"]), 0)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("psyloom.corpus.network.adding._PAIRS_AT_ONCE", 1)
        found = added(parts, "words", ["word"]).set_index("word")["n_people"]
    assert found.to_dict() == mentions["post"].map(people).groupby(mentions["word"]).nunique().to_dict()


def test_one_persons_habit_is_no_part_of_the_network():
    diaries = repeated(8, 6, texts)
    diaries.loc[diaries["person"] == "K001", "text"] += " Owls cause panic."
    diaries["part"] = np.where(diaries["wave"] > 3, "late", "early")
    result = word_network(diaries, group="part", targets="owl,I", permutations=199)
    named = (result.words.index, result.groups.words["word"], result.tables["emotion_words"]["word"])
    assert all({"owl", "panic"}.isdisjoint(words) for words in named)
    assert result.words.loc["I", ["n_texts", "n_people", "support"]].tolist() == [48, 8, 8]
    assert any("“owl” is used by only 1 person" in note for note in result.notes)


@pytest.mark.parametrize("people", [1, 2])
def test_a_single_diary_still_gives_a_network(people):
    result = word_network(repeated(people, 40, texts))
    assert len(result.links)
    assert result.links["support"].equals(result.links["n_texts"])
    assert result.emotions["low"].isna().all()
    assert "few_people" in codes(result.notes)
    assert result.findings


def test_one_test_speaks_on_the_groups():
    """The old use more words of fear, and the patients are mostly old."""
    generator, ages = np.random.default_rng(0), np.arange(60)
    fears = np.round(ages / 10 + generator.normal(size=60)).clip(0).astype(int)
    written = ["The word is " + " ".join(["terror"] * n + ["table"] * (9 - n)) for n in fears]
    arms = np.where(ages + generator.normal(0, 10, 60) > 30, "patient", "control")
    rows = pd.DataFrame({"text": written, "arm": arms, "age": 20 + ages})
    plain, adjusted = (word_network(rows, group="arm", covariates=names) for names in ((), "age"))
    assert [code for code in codes(plain.findings) if code in ON_GROUPS] == ["groups_differ"]
    assert [code for code in codes(adjusted.findings) if code in ON_GROUPS] == ["groups_alike"]
    assert adjusted.comparisons.equals(plain.comparisons)
    assert adjusted.figures["group_flowers"].args[1] == []
    fear = plain.tables["group_effects"].set_index("measure").loc["fear"]
    assert fear["mean_a"] == pytest.approx(100 * fears[arms == "control"].mean() / 12)
    assert (plain.texts["fear_per_100_words"] == 0).sum() == (fears == 0).sum() > 0


def test_emotions_are_compared_over_occasions(trial):
    result = word_network(trial, group="arm", permutations=199)
    crossed = result.tables["changes"].dropna(subset="group_a").set_index("measure")
    assert crossed.at["fear", "p_adjusted"] < 0.05
    assert sum(code in ON_GROUPS for code in codes(result.findings)) == 1


def test_the_permutation_test_holds_when_some_people_are_in_both_groups():
    generator, p = np.random.default_rng(0), []
    for _ in range(40):
        person = np.repeat(np.arange(30), generator.integers(2, 31, 30))
        groups = pd.Series(np.where(person < 15, person % 2, generator.random(len(person)) < 0.3)).astype(
            "str"
        )
        counts = generator.poisson(generator.gamma(3, 0.5, (30, 8))[person])
        tallies = pd.DataFrame(counts, columns=EMOTIONS).assign(n_words=50)
        tests = compare_groups(tallies, groups, pd.Series(person), permutations=199, seed=0, progress=silent)
        p += list(tests["p"])
    assert 0.015 < np.mean(np.array(p) <= 0.05) < 0.08


def test_too_many_groups_are_refused_before_any_text_is_read(model):
    with pytest.raises(DataError, match="from 2 to 12 groups"):
        predict(simulate_posts(60), model, group="author")


def test_support_in_themes_counts_people():
    written = ["Loud noise causes severe anxiety."] * 3 + ["Huge debt causes constant anxiety."] * 3
    posts, people = runs_of(parse_posts([*written, "Dogs bark.", "Dogs bark."]), 8), [0, 0, 0, 1, 1, 2, 3, 4]
    counts = count_phrases(posts, people)
    described = describe_clusters(posts, [1] * 6 + [2] * 2, counts)
    edges = build_knowledge_graph(counts, ["anxiety"]).edges
    shown = " ".join([*described.words["word"], *described.keywords["keyword"], *described.bigrams["phrase"]])
    assert "debt" in shown
    assert "noise" not in shown
    assert described.bigrams.set_index("phrase").loc["huge debt", ["posts", "people"]].tolist() == [3, 2]
    links = edges.set_index("source")[["posts", "people"]].T.to_dict("list")
    assert links == {"cause": [6, 3], "constant": [3, 2], "debt": [3, 2], "huge": [3, 2]}
    assert edges.query("label != ''")[["label", "label_people"]].to_numpy().tolist() == [["constant", 2]]


def test_the_intervals_of_stressors_allow_for_people():
    generator, covered = np.random.default_rng(0), []
    for _ in range(150):
        person = np.repeat(np.arange(30), generator.integers(2, 31, 30))
        is_work = generator.random(len(person)) < generator.beta(0.6, 1.4, 30)[person]
        posts = pd.DataFrame(
            {"stressor": np.where(is_work, "Work", "Other"), "confident": True, "person": person}
        )
        share = stressor_shares(posts, ["Work"]).iloc[0]
        covered.append(share["low"] <= 0.3 <= share["high"])
    assert np.mean(covered) > 0.9


def test_groups_are_compared_on_their_shares_of_the_themes():
    posts = simulate_posts(300).query("theme in ('money', 'health')").sort_values("theme").head(96)
    rows = pd.DataFrame({"participant": np.arange(96) // 4, "text": posts["text"].to_numpy()})
    result = find_themes(
        rows.assign(arm=np.where(rows["participant"] < 10, "a", "b")), group="arm", n_clusters=2
    )
    by_theme = result.posts.groupby("cluster")["id"].nunique()
    assert result.themes["people"].tolist() == by_theme.tolist()
    (test,) = result.tables["comparisons"].query("measure == 'theme_1'").itertuples()
    shares = 100 * result.tables["theme_shares"].query("theme == 'T1'").groupby("group")["share"].mean()
    assert (test.n_a, test.n_b, test.mean_b) == (10, 14, pytest.approx(shares["b"]))
    assert "groups_differ" in codes(result.findings)
