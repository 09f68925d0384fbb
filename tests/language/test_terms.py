"""Words and phrases without a parser, for `corpus relate`."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from psyloom.language.terms import count_terms, joined, terms_of, users_of


@pytest.mark.parametrize(
    ("text", "language", "negated"),
    [
        ("I am not happy.", "en", ["not happy"]),
        ("I dont sleep", "en", ["not sleep"]),
        ("I am never very happy or calm but tired", "en", ["not happy", "not calm"]),
        ("I am not. Happy people annoy me", "en", []),
        ("I am not only sad", "en", []),
        ("I cannot stop worrying", "en", []),
        ("Ich bin nicht glücklich", "de", ["nicht glücklich"]),
        ("Ich schlafe nicht", "de", ["nicht schlafe"]),
        ("No estoy feliz", "es", ["no feliz"]),
        ("Non sono felice", "it", ["non felice"]),
        ("Ich bin in Not geraten", "de", []),
    ],
)
def test_a_negated_word_is_a_word_of_its_own(text, language, negated):
    words = terms_of(text, language).words
    assert [word for word in words if " " in word] == negated
    assert not {word.split()[1] for word in negated} & set(words)


def test_a_phrase_crosses_no_punctuation_and_loses_no_negator():
    assert terms_of("Bad day, long dark night").phrases == [
        "bad day",
        "long dark",
        "dark night",
        "long dark night",
    ]
    phrases = terms_of("I am not very happy").phrases
    assert "not very happy" in phrases
    assert "very happy" not in phrases


@given(st.lists(st.lists(st.sampled_from(["sun", "rain", "fog"]), max_size=6), min_size=2, max_size=6))
def test_counts_and_users(texts):
    words, _ = count_terms(terms_of(" ".join(text)) for text in texts)
    assert words.matrix.toarray().tolist() == [[text.count(word) for word in words.terms] for text in texts]
    assert (joined([words, words]).matrix != 2 * words.matrix).nnz == 0
    people = np.arange(len(texts)) // 2
    expected = [
        len({who for who, text in zip(people, texts, strict=True) if word in text}) for word in words.terms
    ]
    assert users_of(words.matrix, people).tolist() == expected
