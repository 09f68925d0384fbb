"""Scoring with no column named."""

import pytest

from psyloom import distress
from psyloom.distress.entries import are_sentences
from psyloom.errors import SettingError


def test_columns_called_words_and_text_need_no_naming():
    people = distress.simulate(6).rename(columns={"text": "Text"})
    assert distress.score(people).scores.equals(distress.score(people, words="words", text="Text").scores)
    with pytest.raises(SettingError, match="Say what to read"):
        distress.score(people.add_suffix("_1"))


@pytest.mark.parametrize(
    ("cell", "is_sentence"),
    [
        ("sad, tired, a bit on edge, not very happy, out of it", False),
        ("I feel sad, tired and lonely", False),
        ("fed up and down in the dumps", False),
        ("happy calm relaxed", False),
        ("My exams are next week and I cannot sleep.", True),
        ("Work was awful today, my boss shouted at me", True),
    ],
)
def test_sentences_are_told_from_lists_of_emotion_words(cell, is_sentence):
    assert are_sentences([cell, "", cell]) is is_sentence
