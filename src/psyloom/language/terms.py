"""A text's words and phrases as they were typed, without a parser. A negated word is a word of its own."""

import re
import tomllib
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from psyloom.language.cleaning import EMOJI
from psyloom.language.negation import is_negator, negates
from psyloom.language.rules import get_language
from psyloom.privacy import PLACEHOLDER, Shown

LONGEST_PHRASE = 3

_LETTERS = r"[^\W\d_]"
_BARE_CONTRACTION = re.compile(r"\b(do|does|did|is|was|were|are|has|have|had|could|would|should|ca|wo)nt\b")
_ELIDING = ("it", "fr", "ca")  # in "l'ansia" the article is a word of its own
_LONGEST_SCOPE = 6  # words


class Terms(NamedTuple):
    words: list[str]  # every word in its order, and "not happy" for a negated one
    phrases: list[str]  # of two and three words. One with a negated word also has its negator


class Counts(NamedTuple):
    terms: pd.Index
    matrix: csr_array  # texts by terms

    def of(self, terms: pd.Index) -> csr_array:
        """The counts of other terms, in their order."""
        places = terms.get_indexer(self.terms)
        known = np.flatnonzero(places >= 0)
        chooser = csr_array((np.ones(len(known)), (known, places[known])), shape=(len(places), len(terms)))
        return (self.matrix @ chooser).sorted_indices()

    def commonest(self, people: Any, fewest: int, most: int, shown: Shown) -> "Counts":
        """Those that `fewest` people used and that may be shown, in alphabetical order."""
        users = pd.Series(users_of(self.matrix, people), self.terms)
        users = users[users >= fewest].sort_index()
        users = users[np.array([term in shown for term in users.index], dtype=bool)]
        terms = users.sort_values(ascending=False, kind="stable").index[:most].sort_values()
        return Counts(terms, self.of(terms))


class _Grammar(NamedTuple):
    token: re.Pattern[str]
    not_word: str
    negators: frozenset[str]
    stoppers: frozenset[str]
    plain: frozenset[str]
    light: frozenset[str]
    joining: frozenset[str]
    ends: frozenset[str]


def terms_of(text: str, language: str = "en") -> Terms:
    """`text` is cleaned. No phrase or negation reaches across punctuation, a number or a hidden name."""
    grammar, text = _grammar(language), text.lower()
    if language == "en":
        text = _BARE_CONTRACTION.sub(r"\1n't", text)
    terms, run = Terms([], []), list[str]()
    for token in (*grammar.token.findall(text), ""):
        if token:
            run.append(token)
        elif run:
            _add_run(run, _negators_of(run, language), grammar.not_word, terms)
            run = []
    return terms


def count_terms(texts: Iterable[Terms]) -> tuple[Counts, Counts]:
    """Of the words, and of the phrases."""
    kinds = [(_numbering(), array("i"), [0]) for _ in Terms._fields]
    for terms in texts:
        for found, (numbers, places, ends) in zip(terms, kinds, strict=True):
            places.extend(map(numbers.__getitem__, found))
            ends.append(len(places))
    counts = []
    for numbers, places, ends in kinds:
        matrix = csr_array((np.ones(len(places)), places, ends), shape=(len(ends) - 1, len(numbers)))
        matrix.sum_duplicates()
        counts.append(Counts(pd.Index(list(numbers), dtype=object), matrix))
    return counts[0], counts[1]


def joined(columns: Sequence[Counts]) -> Counts:
    """Of several texts in each row, as if they were one."""
    terms = columns[0].terms.append([own.terms for own in columns[1:]]).unique()
    return Counts(terms, sum((own.of(terms) for own in columns[1:]), columns[0].of(terms)))


def users_of(matrix: csr_array, people: Any) -> Any:
    """For each column, how many people have a text in which it is not 0. `people` are the writers."""
    whose, count = pd.factorize(people)[0], len(people)
    summing = csr_array((np.ones(count), (whose, np.arange(count))), shape=(count, count))
    return np.bincount((summing @ abs(matrix)).indices, minlength=matrix.shape[1])


def _numbering() -> defaultdict[str, int]:
    numbers: defaultdict[str, int] = defaultdict()
    numbers.default_factory = numbers.__len__
    return numbers


def is_grammar(term: str, language: str = "en") -> bool:
    """Whether none of its words names anything. An elided word, such as "dell'", does not."""
    grammar = _grammar(language)
    return all(
        word in grammar.plain or word.endswith("'") or _is_cue(word, language) for word in term.split()
    )


def _add_run(run: Sequence[str], negators: dict[int, int], not_word: str, terms: Terms) -> None:
    terms.words.extend(f"{not_word} {word}" if at in negators else word for at, word in enumerate(run))
    for size in range(2, LONGEST_PHRASE + 1):
        for start in range(len(run) - size + 1):
            span = range(start, start + size)
            if negators and any(negators.get(at, start) not in span for at in span):
                continue
            if not (size == 2 and run[start] == not_word and start + 1 in negators):  # that is the word
                terms.phrases.append(" ".join(run[start : start + size]))


def _negators_of(run: Sequence[str], language: str) -> dict[int, int]:
    """By the place of each negated word, that of its negator.

    A negation lands on the next word that carries meaning, and goes on over "or" and "nor".
    """
    grammar, found = _grammar(language), dict[int, int]()
    for cue in (at for at, word in enumerate(run) if _is_cue(word, language)):
        if not _is_meant(run, cue, language):
            continue
        is_open, landed = True, False
        for at in range(cue + 1, min(cue + 1 + _LONGEST_SCOPE, len(run))):
            word = run[at]
            if word in grammar.joining:
                is_open = True
            elif not is_open or (word in grammar.ends and at > cue + 1):  # "not so happy" goes on
                break
            elif not (word in grammar.plain or _is_cue(word, language)):
                found.setdefault(at, cue)
                is_open, landed = word in grammar.light, True
        if language == "de" and not landed:  # "ich schlafe nicht"
            for at in reversed(range(max(cue - _LONGEST_SCOPE, 0), cue)):
                if run[at] in grammar.ends:
                    break
                if run[at] not in grammar.plain:
                    found.setdefault(at, cue)
                    break
    return found


def _is_cue(word: str, language: str) -> bool:
    return is_negator(word) if language == "en" else word in _grammar(language).negators


def _is_meant(run: Sequence[str], cue: int, language: str) -> bool:
    """Whoever is "not only sad" or "cannot stop worrying" denies nothing."""
    if language == "en":
        return negates(run, cue)
    return cue + 1 == len(run) or run[cue + 1] not in _grammar(language).stoppers


def grammar_words(code: str) -> frozenset[str]:
    """Those that hold a sentence together, such as articles, pronouns and auxiliaries."""
    return _grammar(code).plain


@cache
def _grammar(code: str) -> _Grammar:
    rules = get_language(code)
    lists = tomllib.loads(files("psyloom.language").joinpath("data/grammar_words.toml").read_text("utf-8"))
    plain, light, ends = (
        set(lists.get(code, {}).get(name, "").split()) for name in ("grammar", "light", "ends")
    )
    joining = rules.or_words | rules.nor_words
    word = rf"{_LETTERS}+(?:'|(?!\w))" if code in _ELIDING else rf"{_LETTERS}+(?:'{_LETTERS}+)?(?!\w)"
    return _Grammar(
        # Only words and emoji are captured. Anything else leaves "".
        re.compile(rf"{PLACEHOLDER.pattern}|({word}|{EMOJI.pattern})|\w+|[^\w\s-]|\n|\s-\s"),
        rules.not_word,
        rules.negators | rules.negative_pronouns | {rules.not_word},
        rules.negation_stoppers,
        frozenset({*plain, *rules.stop_words, *rules.pronouns, *ends, *joining} - light),
        frozenset(light | rules.light_words),
        joining,
        frozenset(ends),
    )
