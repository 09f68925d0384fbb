"""What each analysis writes, with invented names and details planted in simulated data."""

import json
import re

import numpy as np
import pandas as pd
import pytest

from psyloom import corpus, distress, fluency, questionnaire
from psyloom.cli import main
from psyloom.readers import read_survey

PLANTED = [
    "My anxiety grows when INGRID VASQUEZ shouts.",
    "I fear nkiruzo, and nkiruzo causes severe anxiety.",
    "Daisy Marsh causes constant anxiety, and I fear daisy marsh.",
    "I live at 7 Juniper Hollow Lane, ZZ9 4QX, and fear visitors.",
    "Mail ida.voss@example.org or ring 07700 900456 about anxiety.",
]
PRIVATE = ("ingrid", "vasquez", "nkiruzo", "daisy", "marsh", "juniper", "hollow", "zz9", "voss", "900456")
SUBJECT = "Parkinson's causes severe anxiety, and COVID-19 causes constant anxiety in China and the NHS."
LABEL = "other: ask ida.voss@example.org"


@pytest.fixture(scope="module")
def posts():
    posts = corpus.simulate_posts(120).assign(
        email=lambda table: "voss" + table["author"].astype(str) + "@example.org"
    )
    stressed = posts.index[posts["label"] == "stress"]
    for number, row in enumerate(stressed[:42]):
        posts.loc[row, "text"] += " " + [*PLANTED, SUBJECT, "The willow ward causes anxiety."][number % 7]
    # One person's own word, in many of their posts.
    posts.loc[stressed[42:50], "author"] = posts.loc[stressed[42], "author"]
    posts.loc[stressed[42:50], "text"] += " My glorpish mood causes severe anxiety."
    posts.loc[posts.index[-1], "group"] = LABEL
    return posts


def check_per_person_files(output):
    with_ids = {
        name for name, text in output.texts.items() if re.match(r"(?:.*,)?id,", text.lstrip("\ufeff"))
    }
    assert with_ids
    assert with_ids <= output.personal
    assert not {name for name in output.personal if not name.startswith(("tables/", "model/"))}


@pytest.mark.parametrize(
    "analyse",
    [
        lambda posts, **options: corpus.find_themes(posts, n_clusters=3, min_posts=1, **options),
        lambda posts, **options: corpus.word_network(
            posts, group="group", targets=["anxiety"], permutations=199, **options
        ),
        lambda posts, **options: corpus.classify(
            posts, label="label", method="tfidf-linear", compare=False, **options
        ),
        lambda posts, **options: corpus.relate(
            posts, outcome="label", encoder=False, min_people=3, **options
        ),
    ],
    ids=["themes", "network", "classify", "relate"],
)
def test_posts(posts, saved, analyse):
    output = saved(analyse(posts, hide_words="willow"))
    assert output.holding(*PRIVATE, "glorpish", "willow") == set()
    assert all(output.holding(word) for word in ("parkinson", "covid", "china", "nhs"))
    assert "names in " in output.texts["report.html"]
    assert "1 word that no dictionary has" in output.texts["report.html"]
    assert "fewer than 3 people used were left out" in output.texts["report.html"]
    assert "we also hid 1 word or phrase of our choice" in output.texts["report.html"]
    check_per_person_files(output)
    assert not re.search(r"(?:src|href)=.(?:https?:)?//|@import|url\(.?http", output.texts["report.html"])


def test_quotes_show_more_but_no_names(posts, saved):
    some = posts[posts["label"] == "stress"]
    output = saved(corpus.find_themes(some, n_clusters=2, id="email", quotes=True, keep_words="daisy marsh"))
    assert "@example.org" not in output.texts["report.html"]
    assert output.holding(*set(PRIVATE) - {"daisy", "marsh"}) == set()
    assert output.holding("glorpish")
    assert not output.holding("people used were left out")
    assert output.holding("daisy")
    assert {"report.html", "tables.docx", "tables/examples.csv"} <= output.personal


def test_a_subject_with_a_number_can_be_a_target(posts):
    assert len(corpus.word_network(posts, targets=["COVID-19"]).frame_of("covid-19"))


def test_predictions_and_conditions(posts, saved):
    model = corpus.TextClassifier("tfidf-linear").fit(posts["text"], posts["label"])
    assert not {"nkiruzo", "daisy"} & set(model.features_.terms)
    new = posts.assign(label=posts["label"].mask(posts.index < 3, LABEL))
    where = [f"email={address}" for address in new["email"].unique()]
    output = saved(corpus.predict(new, model, label="label", where=where))
    assert output.holding(*PRIVATE, "example.org") == set()
    check_per_person_files(output)


@pytest.mark.parametrize("analyse", [corpus.find_themes, corpus.word_network])
def test_a_target_does_not_give_a_name_away(posts, analyse):
    result = analyse(posts[posts["label"] == "stress"], targets=["anxiety", "Nkiruzo"])
    assert "nkiruzo" not in str([result.notes, result.findings, result.settings]).lower()
    assert any("asked about is hidden" in note for note in result.notes)


def test_classes_that_are_names_can_still_be_tested(posts, saved):
    named = posts.assign(label=posts["label"].map({"stress": "Ingrid Vasquez"}).fillna("Ida Voss"))
    trained = corpus.classify(
        named, label="label", positive="ingrid vasquez", method="tfidf-linear", compare=False
    )
    assert trained.positive == "hidden class 2"
    assert "model/model.json" in saved(trained).personal
    plain = corpus.TextClassifier("tfidf-linear").fit(named["text"], named["label"])
    for model in (trained.model, plain):
        tested = corpus.predict(named[named["label"] == "Ingrid Vasquez"], model, label="label")
        assert tested.validation.at[0, "accuracy"] > 0.9
        assert saved(tested).holding(*PRIVATE) == set()
    kept = corpus.predict(named, plain, keep_words="Ida Voss, Ingrid Vasquez")
    assert set(kept.predictions["predicted"]) == {"Ida Voss", "Ingrid Vasquez"}


@pytest.fixture(scope="module")
def lists():
    words = fluency.simulate(12)
    lists = words.groupby(["id", "group"], as_index=False)["word"].agg(", ".join)
    extras = [
        *["my sister INGRID VASQUEZ", "ida.voss@example.org", "07700 900456", "7 Juniper Hollow Lane"],
        *["Daisy Marsh", "daisy marsh", "Daisy Marsh, snorgle", "Dr. Pepperell, snorgle", "snorgle, robin"],
        *["blorft, pencil", "blorft, 04/07/1991", "Mr Juniper Fox"],
    ]
    names = [
        f"{given} Tembalo" for given in re.findall(r"\w+", "Ann Bea Cy Di Ed Flo Gus Hal Ian Jo Kit Lou")
    ]
    return pd.DataFrame(
        {"name": names, "group": lists["group"], "words": lists["word"] + ", " + pd.Series(extras)}
    )


def test_fluency(lists, saved):
    result = fluency.analyse(lists, group="group", permutations=0)
    output = saved(result)
    assert output.holding(*PRIVATE, "tembalo", "pepperell", "1991") == set()
    assert output.holding("blorft") <= output.personal
    assert "tables/corrections.csv" in output.holding("blorft")
    assert all("report.html" in output.holding(word) for word in ("snorgle", "pencil"))
    assert "robin" in set(result.words["word"])
    assert result.people["id"].tolist() == [f"person {number}" for number in range(1, 13)]
    check_per_person_files(output)

    again = fluency.analyse(lists, group="group", permutations=0, corrections=result.corrections)
    everything = [*result.withholdings["animals"].masked_entries, *PRIVATE, "pepperell"]
    open_one = fluency.analyse(lists, group="group", permutations=0, keep_words=everything)
    for other in (again, open_one):
        pd.testing.assert_frame_equal(other.people, result.people)


def test_names_are_copied_only_into_the_tables_and_only_if_asked(lists, saved):
    output = saved(fluency.analyse(lists, id="name", paths=["Ann Tembalo"], permutations=0))
    assert "tables/people.csv" in output.holding("tembalo")
    assert output.holding("tembalo") <= output.personal


def test_a_hidden_entry_can_be_corrected_and_a_slip_is_no_name():
    words = ["cat, rabit, tigar, Lancelot, Robin Fox", "dog, rabbit, tiger, girrafe (asked by Wendeline)"]
    lists = pd.DataFrame({"id": ["a1", "a2"], "words": words})
    first = fluency.analyse(lists, vectors="none")
    assert {"rabit", "tigar"} <= set(first.corrections["entry"])
    assert not re.search("(?i)lancelot|robin|wendeline", first.corrections.to_csv())
    edited = first.corrections.assign(
        word=lambda table: table["word"].mask(table["word"].str.startswith("<"), "")
    )
    assert fluency.analyse(lists, vectors="none", corrections=edited).words["word"].tolist() == [
        *["cat", "rabbit", "tiger"],
        *["dog", "rabbit", "tiger"],
    ]


def test_names_are_shown_where_the_task_asks_for_them():
    makes = "Ford, Ferrari, Porsche, Mercedes, Chrysler, Bentley, Toyota"
    lists = pd.DataFrame({"id": ["a1", "a2", "a3"], "words": [makes, makes, f"{makes}, Ingrid Vasquez"]})
    words = set(fluency.analyse(lists, category="makes", vectors="none").words["entry"])
    assert {word for word in words if not word.startswith("<hidden")} == set(makes.split(", "))


def test_quotes_show_rare_responses(lists):
    shown = fluency.analyse(lists, vectors="none", quotes=True).shown("corrections")["entry"]
    assert "blorft" in set(shown)
    assert not shown.str.contains("(?i)marsh|vasquez|voss").any()


def test_italian_words_are_not_taken_for_names():
    lists = pd.DataFrame(
        {"id": ["a1", "a2"], "words": ["cane, gatto, leone, rosa, pera", "lupo, gallo, cane, Giuseppe"]}
    )
    result = fluency.analyse(lists, language="it", vectors="none")
    assert set(result.shown("corrections")["entry"]) == {"rosa", "pera"}
    assert "giuseppe" not in set(result.words["word"])


@pytest.fixture(scope="module")
def recalls():
    table = distress.simulate(60)
    table.loc[:11, "text"] += " I am terrified of Grace Savage at 7 Gloomy Hollow Lane."
    table.loc[:11, "words"] += ", Grace Savage, ida.voss@example.org"
    table.loc[:1, "words"] += ", forlorn"
    table.loc[0, "group"] = LABEL
    return table


def test_distress_scores(recalls, saved):
    result = distress.score(recalls, words="words", text="text", group="group")
    output = saved(result)
    assert output.holding("grace", "savage", "hollow", "voss", "example") == set()
    assert output.holding("forlorn") <= output.personal
    assert "12 rows held a name" in output.texts["report.html"]
    check_per_person_files(output)
    kept = distress.score(recalls, words="words", text="text", keep_words="grace savage").scores
    assert kept["depression_z_words"].str.contains("savage").any()
    np.testing.assert_array_equal(kept["depression_z"], result.scores["depression_z"])


def test_distress_training(recalls, saved):
    rows = recalls.assign(word=recalls["words"].str.split(", "), participant=recalls["id"] + "@example.org")
    long = rows.explode("word")[["participant", "word", "depression"]]
    trained = distress.train(long, words="word", label="depression", method="ridge", repeats=1, folds=2)
    output = saved(trained)
    assert any("hidden words took no part" in note for note in trained.notes)
    shown, hidden = (
        distress.score(
            pd.DataFrame({"w": ["sad, calm, happy"]}), words="w", model=trained.model, hide_words=words
        ).scores
        for words in ((), "happy")
    )
    assert "happiness" in shown.at[0, "depression_words"]
    assert "happiness" not in hidden.at[0, "depression_words"]
    assert output.holding("savage", "voss", "example.org") == set()
    assert output.holding("forlorn") == {"model/model.json"}
    assert "model/model.json" in output.personal
    check_per_person_files(output)


def test_files_that_are_named_after_people(tmp_path):
    for name in ("ida_voss", "priya_rao"):
        (tmp_path / f"{name}.txt").write_text("I feel sad.")
    assert distress.score(tmp_path).scores["id"].tolist() == ["person 1", "person 2"]
    assert distress.score(tmp_path, id="file").scores["id"].tolist() == ["ida_voss.txt", "priya_rao.txt"]


def test_a_questionnaire(saved):
    answers, items = questionnaire.simulate(200)
    answers = answers.astype(object).assign(
        arm=[LABEL, "demiflorpy", "placebo"] + ["Dr Vasquez", "waiting"] * 98 + ["waiting"],
        Name="Ingrid Tembalo",
        comment="The juniper tea helped",
    )
    answers.iloc[5, 0], answers.iloc[6, 1] = "ask Daisy Marsh", 7700900456
    survey = read_survey(answers, items, group="arm", missing=["ask Daisy Marsh"], scale=(1, 5))
    output = saved(questionnaire.analyse(survey, bootstrap=0, group_permutations=19, encoder=False))
    assert output.holding(*PRIVATE, "tembalo", "demiflorpy", "7700900456", "7.7009e") == set()
    assert "placebo (n = 1)" in output.texts["report.html"]
    assert "tables/excluded_columns.csv" in output.holding("comment")
    assert output.personal == {"tables/scores.csv", "tables/named_scores.csv"}
    assert json.loads(output.texts["results.json"])["settings"]["group"] == "arm"


@pytest.mark.parametrize(
    "command",
    [
        "fluency fluency_names.csv --group group",
        "corpus themes posts_names.csv",
        "corpus network posts_names.csv --target anxiety",
        "questionnaire group_label.csv --group grp --bootstrap 0 --group-permutations 19",
    ],
)
def test_files_that_once_leaked(command, data_folder, tmp_path, read_output, monkeypatch):
    monkeypatch.chdir(data_folder.parent / "cases/privacy")
    with pytest.raises(SystemExit, match="0"):
        main([*command.split(), "--out", str(tmp_path / "out"), "--quiet", "--jobs", "1"])
    names = re.findall(r"\w+", "zelda quimby henrietta okafor oluwaseun grace hill maple grove haddad 900123")
    assert read_output(tmp_path / "out").holding(*names) == set()
