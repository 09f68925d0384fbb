import json
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import random_array
from scipy.stats import fisher_exact
from sklearn import metrics
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import cross_val_score

import psyloom
from psyloom.corpus import TextClassifier, classify, simulate_posts
from psyloom.corpus._classify.training_set import choose_positive
from psyloom.corpus._predict.demo import DEMO
from psyloom.corpus.classification.algorithms import METHODS
from psyloom.corpus.classification.features import FeatureMap, extract_features
from psyloom.corpus.classification.measures import measure_methods
from psyloom.errors import DataError, SettingError
from psyloom.learning import Forest
from psyloom.readers.tables.labels import in_order

POSTS = simulate_posts(150, sentences=3)
QUICK = {"method": "tfidf-linear", "compare": False}


@pytest.fixture(scope="module")
def compared():
    return classify(POSTS, label="label", by="author")


def test_planted_classes_are_learnt_by_every_method(compared):
    scores = compared.validation.set_index("method")
    assert list(scores.index) == ["majority", *METHODS]
    assert (scores.drop("majority")["accuracy"] > 0.75).all()
    assert scores.at["majority", "accuracy"] == POSTS["label"].value_counts(normalize=True).max()
    assert compared.model.method == scores["f1"].idxmax()
    assert compared.positive == "stress"
    assert ((scores["f1_low"] <= scores["f1"]) & (scores["f1"] <= scores["f1_high"])).all()


def test_scores_are_those_of_the_held_out_predictions(compared):
    rows = compared.predictions
    assert compared.scores["f1"] == pytest.approx(
        metrics.f1_score(rows["label"], rows["predicted"], pos_label="stress")
    )
    saved = compared.confusion[compared.confusion["method"] == compared.model.method]
    assert saved["n"].tolist() == metrics.confusion_matrix(rows["label"], rows["predicted"]).ravel().tolist()
    assert (rows.groupby(POSTS["author"])["fold"].nunique() == 1).all()


def test_a_fold_is_predicted_as_by_a_model_that_never_saw_it():
    rows = classify(POSTS, label="label", method="bigrams", compare=False, jobs=2).predictions
    held_out = rows["fold"] == 1
    alone = TextClassifier("bigrams").fit(POSTS["text"][~held_out], POSTS["label"][~held_out])
    expected = alone.predict_proba(POSTS["text"][held_out]).max(axis=1)
    assert rows["probability"][held_out].tolist() == expected.tolist()


def test_repeated_texts_with_random_labels_stay_at_chance():
    posts = POSTS.assign(label=np.random.default_rng(0).permutation(list(POSTS["label"])))
    copies = pd.concat([posts, posts.assign(text=posts["text"].str.upper() + " !")] * 2)
    result = classify(copies, label="label", method="tfidf", compare=False)
    assert result.scores["accuracy"] < 0.62
    assert "not clearly better than chance" in result.findings[0]
    assert (result.phrases["p_adjusted"] > 0.05).all()


def test_phrases_name_the_planted_theme_and_agree_with_fisher():
    result = classify(POSTS, label="theme", no_id=True, **QUICK)
    assert result.positive is None
    money = result.phrases[result.phrases["class"] == "money"].set_index("phrase")
    assert {"bank", "rent", "loan"} <= set(money.index[:12])
    counts = pd.crosstab(POSTS["theme"] == "money", POSTS["text"].str.contains(r"\brent\b"))
    assert money.at["rent", "p"] == pytest.approx(fisher_exact(counts, alternative="greater").pvalue)


@given(
    st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), min_size=3, max_size=30),
    st.sampled_from([None, "b"]),
)
def test_measures_agree_with_scikit_learn(pairs, positive):
    actual, predicted = np.array(pairs).T
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("psyloom.corpus.classification.measures.DRAWS", 2)
        row = measure_methods(
            actual, {"m": predicted}, ["a", "b", "c"], positive, np.arange(len(pairs)), 0
        ).iloc[0]
    expected = metrics.precision_recall_fscore_support(
        actual, predicted, labels=positive and [1], average="macro", zero_division=0
    )
    assert row[["precision", "recall", "f1"]].tolist() == pytest.approx(expected[:3])
    assert row["accuracy"] == pytest.approx(metrics.accuracy_score(actual, predicted))


def test_a_forest_as_arrays_predicts_as_scikit_learn():
    generator = np.random.default_rng(0)
    features = random_array((300, 40), density=0.2, format="csr", rng=generator)
    fitted = RandomForestClassifier(15, random_state=0).fit(features[:200], generator.integers(3, size=200))
    forest = Forest.of(fitted)
    np.testing.assert_allclose(forest.predict_proba(features), fitted.predict_proba(features), atol=1e-12)
    with pytest.raises(ValueError, match="do not end"):
        forest._replace(children=0 * forest.children).check(40)


def test_tfidf_and_pmi_are_the_textbook_ones():
    texts = ["panic attack at night", "panic attack again", "night shift again again", "calm night"]
    features = extract_features(texts, [METHODS["bigrams"]])
    ours = FeatureMap.fit(METHODS["tfidf"], features).transform(features).toarray()
    np.testing.assert_allclose(
        ours, TfidfVectorizer(min_df=2, sublinear_tf=True).fit_transform(texts).toarray()
    )
    bigrams = FeatureMap.fit(METHODS["bigrams"], features)
    pmi = dict(zip(bigrams.terms, bigrams.bigram_weights[:, 0], strict=True))
    assert {term: value for term, value in pmi.items() if value} == {
        "panic attack": pytest.approx(np.log2(13 / 2))
    }


@pytest.mark.parametrize("method", METHODS)
def test_a_saved_model_is_data_and_predicts_identically(method, tmp_path):
    model = TextClassifier(method).fit(POSTS["text"][:30], POSTS["label"][:30])
    model.save(tmp_path)
    assert {file.name for file in tmp_path.iterdir()} == {"model.json", "arrays.npz"}
    texts = [*POSTS["text"][30:36], "Entirely unfamiliar zebras 🦓", ""]
    expected = model.predict_proba(texts)
    for copy in (TextClassifier.load(tmp_path), pickle.loads(pickle.dumps(model))):
        assert (copy.predict_proba(texts) == expected).all()
        assert copy.checksum() == model.checksum()
    assert (model.predict_proba(texts[2:3]) == expected[2]).all()


def test_the_classifier_works_in_scikit_learn():
    model = clone(TextClassifier("tfidf-linear", seed=3))
    assert (
        cross_val_score(model, POSTS["text"], POSTS["label"] == "stress", cv=3, scoring="roc_auc").min() > 0.8
    )


def test_private_details_reach_neither_phrases_nor_the_model():
    private = (
        " Sarah Okafor said so: sokafor@example.org, @owlish, https://example.org/secretpage, 555-010-2345."
    )
    result = classify(
        POSTS.assign(text=POSTS["text"].mask(POSTS["label"] == "stress", POSTS["text"] + private)),
        label="label",
        **QUICK,
    )
    words = set(" ".join([*result.phrases["phrase"], *result.model.features_.terms]).split())
    assert "said" in words
    assert words.isdisjoint(
        {
            "sarah",
            "okafor",
            "sokafor",
            "example",
            "owlish",
            "secretpage",
            "name",
            "link",
            "email",
            "user",
            "phone",
        }
    )


def test_rows_that_cannot_be_used_keep_their_place():
    posts = POSTS.copy()
    posts.loc[0, "text"], posts.loc[1, "label"], posts.loc[2, "label"] = "#NAME?", None, "unsure"
    posts.loc[3, "label"] = f" {posts.at[3, 'label'].upper()} "
    result = classify(posts, label="LABEL", **QUICK)
    assert result.predictions["status"][:4].tolist() == [
        "spreadsheet error",
        "no label",
        "rare class",
        "used",
    ]
    assert result.predictions["predicted"].isna().sum() == 3
    assert result.summary["n_labelled"] == len(posts) - 3
    counts = result.tables["rows"].set_index("status")["rows"].to_dict()
    assert counts == {"used": 147, "spreadsheet error": 1, "no label": 1, "rare class": 1}
    assert {"no_label", "rare_classes", "people_found"} <= {note.code for note in result.notes}


def test_a_rare_class_is_still_found():
    posts = simulate_posts(500, sentences=3)
    posts = posts[(posts["label"] == "calm") | (posts.index % 10 == 0)]
    assert classify(posts, label="label", **QUICK).scores["recall"] > 0.6


@pytest.mark.parametrize(
    ("labels", "positive"),
    [
        ("0 0 1 1 1", "1"),
        ("10 10 2", "10"),
        ("yes yes no", "yes"),
        ("True True False", "True"),
        ("depressed depressed control", "depressed"),
        ("not_stressed stressed stressed", "stressed"),
        ("nausea nausea fever", "fever"),
        ("a b c", None),
    ],
)
def test_the_positive_class_is_the_one_that_people_mean(labels, positive):
    labels = pd.Series(labels.split())
    assert choose_positive(labels, in_order(labels.unique()), None) == positive


@pytest.mark.parametrize(
    ("posts", "options", "error", "message"),
    [
        (POSTS.assign(label="stress"), {}, DataError, "only one class"),
        (POSTS.head(12), {}, DataError, "at least 20 English texts"),
        (POSTS.assign(label=None), {}, DataError, "labels 0"),
        (POSTS.assign(label=POSTS["id"]), {"as_classes": True}, DataError, "150 different values"),
        (POSTS.assign(label=POSTS["id"] < 4), {}, DataError, "too few for True"),
        (POSTS, {"by": "group"}, DataError, "Rows that share group or a text.* with `by=`"),
        (POSTS, {"positive": "sad"}, SettingError, "calm and stress"),
        (POSTS, {"method": "svm"}, SettingError, "tfidf-linear"),
        (POSTS, {"method": "combined", "encoder": False}, SettingError, "encoder"),
        (POSTS, {"compare": False}, SettingError, "`method=`"),
        (POSTS, {"encoder_model": "tiny", **QUICK}, SettingError, "No chosen method uses"),
    ],
)
def test_what_cannot_be_learnt_is_refused(posts, options, error, message):
    with pytest.raises(error, match=message):
        classify(posts, label="label", **options)


@pytest.mark.parametrize(
    ("method", "cited"),
    [
        ("tfidf-linear", {"Benjamini"}),
        ("bigrams", {"Benjamini", "Breiman", "Hutto"}),
        ("embeddings", {"Benjamini", "Breiman", "Reimers"}),
    ],
)
def test_only_the_works_of_tested_methods_are_cited(method, cited):
    document = classify(POSTS.head(30), label="label", method=method, compare=False).document
    assert {reference.split(",")[0] for reference in document.references} == cited


def test_options_that_hold_a_name_are_withheld_and_asked_for_again(tmp_path):
    posts = POSTS.assign(label=POSTS["label"].replace("stress", "Ingrid Vasquez"), email="ida@example.org")
    private = {"positive": "ingrid vasquez", "where": ["email=ida@example.org"]}
    result = classify(posts, label="label", **private, **QUICK)
    page = result.save(tmp_path / "out").read_text("utf-8")
    saved = (tmp_path / "out/results.json").read_text("utf-8")
    assert not any(word in (page + saved).lower() for word in ("vasquez", "example.org"))
    assert set(json.loads(saved)["repeat"]["withheld"]) == set(private)
    assert psyloom.repeat(tmp_path / "out", [posts], **private).validation.equals(result.validation)
    shown = classify(POSTS, label="label", positive="CALM", where="group=students", **QUICK)
    assert shown.recorded_settings == shown.given
    assert shown.settings.positive == "calm"


def test_quotes_show_the_surest_texts():
    result = classify(POSTS, label="label", quotes=True, **QUICK)
    surest = result.predictions.query("label == predicted")["probability"].idxmax()
    assert POSTS.at[surest, "text"] in result.tables["examples"]["text"].tolist()
    assert len(result.document.sections[1].tables[1].rows) == len(result.examples) <= 12


def test_the_report_has_its_tables_and_no_post(compared, tmp_path):
    page = compared.save(tmp_path / "out").read_text("utf-8")
    columns = pd.read_csv(tmp_path / "out/tables/validation.csv").columns
    assert list(columns[:5]) == ["method", "accuracy", "precision", "recall", "f1"]
    written = page + "".join(file.read_text("utf-8") for file in (tmp_path / "out/tables").iterdir())
    assert not any(text in written for text in POSTS["text"])
    assert TextClassifier.load(tmp_path / "out").checksum() == compared.model.checksum()


def test_a_demo_names_its_source_as_simulated():
    assert DEMO.run().document.facts["Source"] == "Simulated posts, column text"
