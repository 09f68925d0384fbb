"""The letter task, scored as a clinician would."""

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from psyloom.fluency import analyse, clean_lists, load_category
from psyloom.report.records import write_table

SAID = {
    "k1": "sun, Sarah, spain, six, seven, sixteen, soap, sing, sang, singing, suns, city, snorble, sun, "
    "sixty",
    "k2": "suns, salt, sofa, stone, sugar, seed, see, scar, scared, swift",
    "k3": "sok, sock, sock, silly, sillier, sea lion",
}


def frame(said=SAID, **columns):
    return pd.DataFrame({"id": list(said), "words": list(said.values()), **columns})


def broken(entries, letter="f", language="en"):
    category = load_category(f"letter {letter}", language)
    words = clean_lists(pd.DataFrame({"row": 0, "entry": entries.split(", ")}), category).words
    return dict(words.loc[words["rule"] != "", ["word", "rule"]].to_numpy())


@pytest.fixture(scope="module")
def result():
    return analyse(frame(), vectors="none", keep_words="Sarah")


def test_rule_breaks_are_listed_and_do_not_count(result, tmp_path):
    assert result.tables["rule_breaks"][["id", "position", "word", "rule"]].to_numpy().tolist() == [
        ["k1", 2, "sarah", "name"],
        ["k1", 3, "spain", "name"],
        ["k1", 5, "seven", "number in a series"],
        ["k1", 6, "sixteen", "number in a series"],
        ["k1", 9, "sang", "inflection"],
        ["k1", 10, "singing", "inflection"],
        ["k1", 11, "suns", "inflection"],
        ["k1", 12, "city", "another first letter"],
        ["k1", 13, "snorble", "non-word"],
        ["k3", 1, "sok", "non-word"],
        ["k3", 5, "sillier", "inflection"],
    ]
    scores = result.people[["n_responses", "n_correct", "intrusions", "perseverations"]]
    assert scores.to_numpy().tolist() == [[15, 5, 9, 1], [10, 10, 0, 0], [6, 3, 2, 1]]
    assert "3 people said 6.0 correct words" in result.findings[0]
    assert "Of 31 responses in letter s, 11 broke a rule" in result.findings[1]
    assert "Rule breaks" in result.save(tmp_path / "out").read_text("utf-8")
    assert "tables/rule_breaks.csv" in result.personal_files


def test_nothing_is_corrected_however_common_its_neighbour():
    said = {f"k{person}": "fringe, flower, forest, fridge, farm" for person in range(8)}
    words = analyse(frame(said | {"k9": "fringa, flowar, farms, forestfire"}), vectors="none").words
    assert words["word"].tolist() == words["entry"].tolist()


@pytest.mark.parametrize(
    "entries",
    [
        "fore, forest, fee, feed, fun, funny, flow, flower, farm, farmer",
        "four, fish, five",
        "Fox, fig, fern, faith, frank",
        "Fig, Fern, Frank, Fox",
        "french fries, fire fighter, to fly, fig",
    ],
)
def test_doubt_goes_to_the_person(entries):
    assert broken(entries) == {}


def test_a_capital_among_small_letters_marks_a_name():
    assert broken("fig, Frank, fog, Fork, fan") == {"frank": "name"}


def test_a_word_is_no_filler_under_its_own_letter():
    words = analyse(frame({"k1": "ball, blank, um, bat, bed, box"}), vectors="none").words["word"]
    assert words.tolist() == ["ball", "blank", "bat", "bed", "box"]


def test_italian():
    assert broken("fiore, fiori, fungo, Francesco, cane, frunzolo", language="it") == {
        "fiori": "inflection",
        "francesco": "name",
        "cane": "another first letter",
        "frunzolo": "non-word",
    }


def test_german_nouns_are_no_names():
    assert broken("Fisch, fahren, Fuchs, finden, Fenster, fragen, fein, Fnurz", language="de") == {
        "fnurz": "non-word"
    }


def test_the_users_corrections_overrule(tmp_path):
    first = analyse(frame(), vectors="none")
    assert "sarah" not in first.tables["rule_breaks"].to_csv().lower()
    write_table(tmp_path / "same.csv", first.corrections)
    assert_frame_equal(
        analyse(frame(), vectors="none", corrections=tmp_path / "same.csv").people, first.people
    )

    edited = first.corrections.drop(columns=["count", "is_intrusion"]).set_index("entry")
    edited.loc[edited["change"].isin(["name", "number in a series"]), "in_category"] = "yes"
    edited.loc["sok", "word"] = "soak"
    edited.loc["salt", ["category", "word", "in_category"]] = "letter s", "salt", "no"
    again = analyse(frame(), vectors="none", corrections=edited.reset_index())
    assert again.people["n_correct"].tolist() == [9, 9, 4]
    assert again.tables["rule_breaks"].query("id == 'k2'")["rule"].tolist() == ["rejected by you"]


TASKS = ["fig fog fan fin frob", "ant arm art ash axe", "sun sea sit sky salt", "dog cat cow hen girafe"]


@pytest.mark.parametrize(
    ("column", "labels", "wanted"),
    [
        ("category", ["F", "A", "S", "animals"], ["f", "a", "s"]),
        ("category", ["phonemic"] * 3 + ["animals"], ["letter f", "letter a", "letter s"]),
        ("trial", [1, 2, 3, 4], ["letter f", "letter a", "letter s"]),
    ],
)
def test_each_list_has_its_own_letter(column, labels, wanted):
    rows = [
        {"id": person, "trial": place, column: label, "words": words}
        for person in ("k1", "k2", "k3")
        for place, (label, words) in enumerate(zip(labels, TASKS, strict=True))
    ]
    correct = analyse(pd.DataFrame(rows), vectors="none").people.groupby("category")["n_correct"].mean()
    assert correct.to_dict() == dict(zip([*wanted, "animals"], [4, 5, 5, 5], strict=True))


def test_a_letter_can_be_named_or_chosen():
    lists = pd.DataFrame({"id": ["k1"] * 3, "trial": [1, 2, 3], "words": TASKS[:3]})
    assert analyse(lists, category="letter a", vectors="none").people["n_correct"].tolist() == [5]
    few = analyse(frame({"k1": "fox, cat, dog"}), category="letter f", vectors="none")
    assert few.people["n_correct"].tolist() == [1]
