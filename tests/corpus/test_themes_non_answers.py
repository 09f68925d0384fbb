"""Texts that decline to answer. None of those here is among the examples that they are compared with."""

import numpy as np
import pandas as pd
import pytest
from claims.posts import on_topics

from psyloom.corpus.themes import find_themes
from psyloom.corpus.themes.non_answers import are_non_answers

DECLINING = [
    "no comment at this time",
    "Nothing to add, thanks",
    "I'd prefer to keep this private",
    "unable to answer",
    "not that I can recall",
    "No additional comments.",
    "kjhkjh",
]
ANSWERS = [
    "No childcare",
    "Nothing but work",
    "I don't know how to pay the rent",
    "not sure about my exams",
    "I don't want to live",
    "nothing makes me happy",
    "no response from employers",
    "comments from my boss",
    "sertraline",
    "confused",
]


def test_meaning_tells_non_answers_from_answers_in_the_same_words():
    assert are_non_answers(DECLINING + ANSWERS).tolist() == [True] * len(DECLINING) + [False] * len(ANSWERS)


@pytest.fixture(scope="module")
def answers():
    texts = on_topics(np.random.default_rng(0), [20, 20])["text"]
    return pd.DataFrame({"text": [*texts, *DECLINING * 4, "n/a", "Form spoilt"]})


def test_non_answers_are_counted_and_form_no_theme(answers):
    result = find_themes(answers, missing=["form spoilt"])
    assert dict(result.tables["rows"].to_numpy()) == {"used": 40, "non-answer": 29, "empty": 1}
    assert result.themes["posts"].tolist() == [20, 20]
    assert result.posts.loc[40:, ["cluster", "stressor"]].isna().all(axis=None)


def test_they_can_be_kept(answers):
    assert find_themes(answers, keep_non_answers=True).themes["posts"].sum() == 69
