"""Dictionaries in LIWC's format, and the built-in classifier."""

import re

import numpy as np
import pandas as pd
import pytest

from psyloom.corpus.themes import (
    dictionary_shares,
    load_stressor_model,
    read_meanings,
    stressor_dictionary,
    stressor_shares,
    with_categories,
)
from psyloom.errors import DataError
from psyloom.readers.lexicons.liwc import read_liwc

DIC = "%\n1\tworry (Worries)\n2\tmoney\n%\n"
DIC += "anxi*\t1\nanxiolytic*\t2\ndebt\t1\t2\ncredit card*\t2\n401\t2\n;)\t1\n"
BOTH, WORRY, MONEY = {"worry (Worries)", "money"}, {"worry (Worries)"}, {"money"}


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "own.dic").write_bytes(text.encode(encoding))
    return read_liwc(tmp_path / "own.dic")


def test_the_longest_entry_wins_and_phrases_count(tmp_path):
    dictionary = read(tmp_path, DIC)
    expected = {
        "anxious": WORRY,
        "anxiolytics": MONEY,
        "debt": BOTH,
        "debts": set(),
        "401": MONEY,
        ";)": WORRY,
    }
    expected |= {"lose credit cards": MONEY, "credit": set()}
    assert {text: dictionary.categories_in(text.split()) for text in expected} == expected


@pytest.mark.parametrize(
    "text",
    [
        DIC.replace("\n", "\r\n"),
        DIC.replace("\n", "\r"),
        DIC.replace("\n", "\t\t\n\t\n"),
        DIC.replace("\t", "  "),
        DIC.replace("\t", ",").replace("\n", ",,\n"),
        DIC.replace("\t", ";"),
        DIC.replace("\t1", "\t01").replace("\n2", "\n\t\t2"),
        DIC.replace("debt", "DEBT").replace("credit card*", '"credit card*"'),
        "My own dictionary\n" + DIC,
        DIC.replace("debt\t1\t2", "debt\t1\ndebt\t2"),
    ],
    ids=range(10),
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_dictionary_as_people_save_it(tmp_path, text, encoding):
    assert read(tmp_path, text, encoding) == read(tmp_path, DIC)


def test_rules_about_context_fall_back_or_are_counted(tmp_path):
    dictionary = read(tmp_path, DIC + "kind\t<of>2/1\nlike\t(02 1)1/2\n(i) love*\t1\n")
    assert [dictionary.look_up(word) for word in ("kind", "like", "love")] == [WORRY, MONEY, set()]
    assert "1 entry with a rule about context" in dictionary.notes[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("word,category\ndebt,money\n", "lacks the two lines with %"),
        (DIC + "rent\t7\n", "Line 11 of own.dic puts 'rent' in category 7"),
        (DIC + "rent\n", "Line 11 of own.dic gives 'rent' no category"),
        (DIC.replace("2\tmoney", "money"), "Line 3 of own.dic should hold"),
        (DIC.replace("2\tmoney", "1\tmoney"), "number 1 for a second category"),
        ("%\n1\tworry\n%\n", "lists no words"),
    ],
)
def test_a_faulty_dictionary_is_explained(tmp_path, text, message):
    with pytest.raises(DataError, match=re.escape(message)):
        read(tmp_path, text)


def test_shares_of_trigrams_match_lemmas_and_typed_forms(tmp_path):
    trigrams = pd.DataFrame(
        {
            "cluster": [1, 1, 1, 1],
            "phrase": ["huge debt grow", "anxious dog bark", "old dog bark", "lose new key"],
            "typed": ["huge debts grew", "anxious dog barks", "old dog barks", "lost new keys"],
        }
    )
    dictionary = read(tmp_path, DIC + "lost\t1\n")
    shares = dictionary_shares(with_categories(trigrams, dictionary), dictionary.categories, [1, 2])
    np.testing.assert_array_equal(shares["share"], [0.75, 0.25, np.nan, np.nan])


def test_the_built_in_dictionary_takes_no_lookalikes():
    look_up = stressor_dictionary().look_up
    assert [look_up(word) for word in ("terrified", "evicted", "hospitalized")] == [
        {"Anxiety and fear"},
        {"Housing and food"},
        {"Health and body"},
    ]
    assert not any(map(look_up, ["terrific", "hospitality", "number", "example", "painting", "billion"]))


def test_one_telling_sentence_outweighs_narrative():
    chat = "Hello everyone. Sorry if this is long. {} Anyway, that is all. Thanks for reading."
    expected = {
        "I cannot pay my rent or my bills.": "Financial Problem",
        "My boss keeps piling on deadlines.": "Work",
        "I am going to fail my final exams.": "School",
        "My back hurts and I have a migraine.": "Health, Fatigue, or Physical Pain",
    }
    found = read_meanings([*expected, *map(chat.format, expected), "Nothing really, all is fine."]).stressors
    assert list(found["stressor"]) == [*expected.values(), *expected.values(), "Other"]


def test_turmoil_does_not_hide_the_stressor_that_a_text_names():
    upset = "I feel so empty and hopeless. {} I am depressed, anxious and lonely all the time."
    expected = {
        upset.format("I cannot pay my bills."): "Financial Problem",
        upset.format("I have three exams next week."): "School",
        "I feel lonely and depressed since my girlfriend left.": "Social Relationships",
        upset.format("I am sad."): "Emotional Turmoil",
        "I feel empty and sad all the time.": "Emotional Turmoil",
    }
    assert list(read_meanings(list(expected)).stressors["stressor"]) == list(expected.values())


def test_a_single_sentence_keeps_its_own_probabilities():
    model, vector = load_stressor_model(), np.ones((1, 384)) / 384**0.5
    np.testing.assert_allclose(model.probabilities(vector), model.linear.predict_proba(vector)[0])


def test_shares_count_only_confident_posts():
    confident = pd.array([True] * 10 + [False, None], dtype="boolean")
    posts = pd.DataFrame({"stressor": ["Work"] * 8 + ["Other"] * 3 + [None], "confident": confident})
    shares = stressor_shares(posts, ["Other", "School", "Work"]).set_index("stressor")
    assert shares["share"].to_dict() == {"Work": 0.8, "Other": 0.2, "School": 0}
    # R: prop.test(8, 10, correct = FALSE)
    assert list(shares.loc["Work", ["low", "high"]]) == pytest.approx([0.4901625, 0.9433178])
