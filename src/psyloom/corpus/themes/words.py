"""The words of a parsed post, in runs, and their tone. A phrase never reaches from one run into the next."""

import math
import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from psyloom.language.english import is_english_word
from psyloom.language.lexicons.valence import english_valence
from psyloom.language.rules import get_language
from psyloom.language.word_kinds import WordKinds
from psyloom.privacy.lexicon import Kind

NEGATIVE_TONE = -0.05  # VADER's own threshold

_BREAKS = r"[.!?;:()\[\]|—–]"
_MOST_SKIPPED = 3  # words further apart than this are no neighbours
_TAGS = {"NOUN": "NN", "PROPN": "NN", "VERB": "VB", "ADJ": "JJ"}


class PlainWords(NamedTuple):
    """data/plain_words.toml describes each."""

    fillers: tuple[str, ...] = ()
    vague: tuple[str, ...] = ()
    contrasts: tuple[str, ...] = ()
    noun_negator: tuple[str, ...] = ()
    plurals: tuple[str, ...] = ()
    targets: tuple[str, ...] = ()


@cache
def plain_words(language: str) -> PlainWords:
    table = tomllib.loads((Path(__file__).parent / "data/plain_words.toml").read_text("utf-8"))
    return PlainWords(**{name: tuple(words.split()) for name, words in table.get(language, {}).items()})


@cache
def _vague(language: str) -> frozenset[str]:
    return frozenset(plain_words(language).vague)


class Word(NamedTuple):
    lemma: str
    typed: str
    tag: str  # Penn Treebank's. Other languages have only NN, VB, JJ and RB.
    is_root: bool = False
    negator: str = ""  # "no" or "not", which stays with its word: "no money" is not "money"
    language: str = "en"

    @property
    def label(self) -> str:
        return f"{self.negator} {self.lemma}".lstrip()

    @property
    def kind(self) -> str:
        """N for a noun, V for a verb, J for an adjective and R for an adverb."""
        return self.tag[:1] if self.tag[:1] in "NVJ" else "R"

    @property
    def is_vague(self) -> bool:
        """Whether it says too little to be a keyword, a theme's name or a part of the graph."""
        return self.lemma.lower() in _vague(self.language)


Runs = Sequence[Sequence[Word]]


def runs_of(tokens: pd.DataFrame, count: int, language: str = "en") -> list[Runs]:
    """The content words of each of `count` posts, from the table that `parse_posts` gives.

    A run ends with its sentence or clause, at a modal verb, and where a name or a link was hidden.

    Parameters
    ----------
    tokens
        What `corpus.posts.parse_posts` gives.
    count
        The number of texts that were parsed. One without content words has no runs.
    language
        The code or name of the language that they were parsed in.

    Examples
    --------
    >>> from psyloom.corpus.posts import parse_posts
    >>> from psyloom.corpus.themes import runs_of
    >>> posts = runs_of(parse_posts(["I cannot sleep. Rent is high.", "Hello."]), 2)
    >>> [[word.label for word in run] for run in posts[0]]
    [['not sleep'], ['rent', 'high']]
    """
    own = get_language(language)
    plain, is_english = plain_words(own.code), own.code == "en"
    form, lemma, tag = (tokens[name].astype("str") for name in ("form", "lemma", "tag"))
    if not is_english:  # German's pipeline calls the adjective of "ich bin müde" an adverb
        tag = tokens["word_class"].astype("str").map(_TAGS).fillna("RB").mask(tag == "ADJD", "JJ")
    typed_noun = form.str.capitalize() if own.capitalises_nouns else form
    lemma = lemma.mask(form.isin(plain.plurals) & tag.str.startswith("NN"), typed_noun)
    # "can't sleep" is a fact, and "might sleep" is not.
    is_modal = (tag == "MD") & ~form.shift(-1).isin(own.negators)
    ends_clause = (
        tokens[["post", "sentence"]].diff().ne(0).any(axis=1)
        | tokens["is_hidden"]
        # Elsewhere, a mark may be the "di" of "paura di cadere".
        | ((tokens["dep"] == "mark") if is_english else (tokens["word_class"] == "SCONJ"))
        | form.isin(plain.contrasts)
        | form.str.contains(_BREAKS)
    )
    # The parts of a compound go with its last noun, or "no panic attacks" would count as "panic".
    is_part = (tokens["dep"] == "compound") & ~tokens["negated"]
    is_negated = tokens["negated"].astype(float).mask(is_part).bfill() == 1
    is_kept = tokens["is_content"] & ~lemma.str.lower().isin(plain.fillers)
    table = pd.DataFrame(
        {"post": tokens["post"], "breaks": ends_clause | is_modal, "negated": is_negated, "is_kept": is_kept}
    )
    words = zip(lemma, form, tag, tokens["dep"] == "ROOT", strict=True)
    posts: list[list[list[Word]]] = [[] for _ in range(count)]
    skipped, no = 0, next(iter(plain.noun_negator), own.not_word)
    for token, (base, typed, its_tag, is_root) in zip(table.itertuples(), words, strict=True):
        if token.breaks or skipped > _MOST_SKIPPED:
            posts[token.post].append([])
            skipped = 0
        if token.is_kept:
            negator = (no if its_tag.startswith("N") else own.not_word) if token.negated else ""
            mended = _mended(base, typed) if is_english else _unless_unknown(base, typed, own.code)
            posts[token.post][-1].append(Word(mended, typed, its_tag, is_root, negator, own.code))
        skipped = 0 if token.is_kept else skipped + 1
    return [[run for run in runs if run] for runs in posts]


def _mended(lemma: str, typed: str) -> str:
    """The lemmatiser gives an e to verbs that it does not know: "texte" for "texted"."""
    is_guess = lemma != typed and lemma.endswith("e") and not is_english_word(lemma)
    return lemma[:-1] if is_guess and is_english_word(lemma[:-1]) else lemma


def _unless_unknown(lemma: str, typed: str, language: str) -> str:
    """The lemmatiser also inflects what is no word, such as a hashtag: "gameofthrón"."""
    if lemma.lower() == typed or any(
        WordKinds(language).kind(one) != Kind.UNKNOWN for one in (lemma.lower(), typed)
    ):
        return lemma
    return typed.capitalize() if lemma.istitle() else typed


def tone(words: Sequence[Word]) -> float:
    """VADER's compound score, from -1 to 1. A word that it lacks as a lemma is tried as it was typed.

    VADER is English, so the words of another language have no tone.
    """
    if any(word.language != "en" for word in words):
        return math.nan
    known = english_valence()
    spelt: list[str] = []
    for word in words:
        # VADER's "not" reaches three words on, and a second negator would undo it.
        negator = "" if "not" in spelt else word.negator
        spelt += [negator, word.lemma if word.lemma in known else word.typed]
    return float(_vader().polarity_scores(" ".join(spelt))["compound"])


@cache
def _vader() -> Any:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    analyser = SentimentIntensityAnalyzer()
    # Without its chat senses: "heart" would make "heart attack" pleasant.
    analyser.lexicon = {word: value for word, value in analyser.lexicon.items() if word in english_valence()}
    return analyser
