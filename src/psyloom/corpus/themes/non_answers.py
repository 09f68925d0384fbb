"""Texts that decline to answer. They resemble each other so much that they would form the tightest themes."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from psyloom.arrays import Vectors
from psyloom.corpus.posts.reading import Posts, encode_batch, encode_posts
from psyloom.corpus.themes.stressors.model import OTHER, load_stressor_model
from psyloom.language.cleaning import NON_ANSWER
from psyloom.language.encoders import Encoder
from psyloom.language.english import FUNCTION_WORDS, is_english_word
from psyloom.language.lexicons.wordnet import wordnet
from psyloom.language.rules import get_language
from psyloom.readers.cells import folded
from psyloom.readers.scales import is_non_answer

_MOST_WORDS = 16
# What a text needs if 0, 1 or 2 of its words could name a subject: its cosine with an example, its lead over
# any answer, and the stressor classifier's probability that it names none of its stressors.
_NEEDED = np.array([(0.45, 0, 0.25), (0.55, 0.08, 0.5), (0.8, 0.2, 0.25)])
_WORD = re.compile(r"[^\W\d_]+")


def without_non_answers(posts: Posts, codes: Sequence[object] = (), encoder: Encoder | None = None) -> Posts:
    """They get a status of their own. `codes` are further ones, by the user's word."""
    texts = pd.Series(posts.texts, dtype="str").drop_duplicates()
    is_named = texts.str.casefold().isin([str(code).casefold() for code in codes])
    found = posts.table["text"].isin(
        texts[is_named | are_non_answers(list(texts), posts.language.code, encoder)]
    )
    table = posts.table.assign(
        status=posts.table["status"].mask(found, NON_ANSWER), text=posts.table["text"].mask(found, "")
    )
    return replace(posts, table=table)


def are_non_answers(
    texts: Sequence[str], language: str = "en", encoder: Encoder | None = None
) -> NDArray[np.bool_]:
    """One is short, names no subject, and is nearer in meaning to an example of one than to any answer.

    That rule is English. In another language, only the phrases that are listed count.
    """
    if language != "en":
        listed = set(map(folded, _examples().get(language, ())))
        brief = [text if len(text.split(maxsplit=_MOST_WORDS)) <= _MOST_WORDS else "" for text in texts]
        return np.array(
            [bool(text) and (folded(text) in listed or is_non_answer(text)) for text in brief], bool
        )
    subjects = np.array([_count_subjects(text) for text in texts], dtype=int)
    found, rows = np.zeros(len(texts), dtype=bool), np.flatnonzero(subjects < len(_NEEDED))
    if not len(rows):
        return found
    short, model = [texts[row] for row in rows.tolist()], load_stressor_model()
    encoder = model.own_encoder(encoder)
    vectors = encode_posts([_plain(text) for text in short], encoder)
    declining, answering = ((vectors @ examples.T).max(axis=1) for examples in _example_vectors(encoder))
    plain = model.linear.predict_proba(vectors)[:, model.names.index(OTHER)]
    signs = np.column_stack([declining, declining - answering, plain])
    is_listed = np.array([is_non_answer(text) for text in short]) | (declining > 0.99)
    found[rows] = (signs > _NEEDED[subjects[rows]]).all(axis=1) | is_listed
    return found


def _count_subjects(text: str) -> int:
    """Its words that are neither function words nor those of the examples. A long text has too many."""
    if len(text.split(maxsplit=_MOST_WORDS)) > _MOST_WORDS:
        return len(_NEEDED)
    words = _WORD.findall(text.lower())
    own = [word for word in words if _empty_words().isdisjoint((word, *wordnet().base_forms(word)))]
    if len(own) == len(words) and any(map(is_english_word, own)):  # "confused" declines nothing
        return len(_NEEDED)
    # A string that is no word may be a slip or a drug's name. Alone, it counts as a subject.
    return sum(map(is_english_word, own)) or int(bool(own))


def _plain(text: str) -> str:
    return text.lower().strip(" .!?")


@cache
def _examples() -> dict[str, list[str]]:
    lists = tomllib.loads((Path(__file__).parent / "data/non_answers.toml").read_text("utf-8"))
    return {name: re.split(r" \| |\n", entries.strip()) for name, entries in lists.items()}


@cache
def _empty_words() -> frozenset[str]:
    own = _WORD.findall(" ".join(_examples()["non_answers"]).lower())
    return frozenset(own) | FUNCTION_WORDS | get_language("en").stop_words


@lru_cache(maxsize=1)
def _example_vectors(encoder: Encoder) -> list[Vectors]:
    return [
        encode_batch(list(map(_plain, _examples()[kind])), encoder) for kind in ("non_answers", "answers")
    ]
