"""Cut texts of any language into words, and find a dictionary's entries in them. It needs no parser."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, pairwise
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np
import pandas as pd
import regex
from scipy import sparse

from psyloom.privacy import PLACEHOLDER
from psyloom.readers.lexicons.liwc import Patterns, WordDictionary

_END = "\n"  # the token between texts and between lines, which no phrase has
_TYPOGRAPHY = str.maketrans("’‘ʼ´‐‑", "''''--", "\u200b\u200c\u200d\ufe0f\xad")  # the last are invisible
# French, Italian and Catalan words that lose their vowel before another: l'ansia is two words.
_ELIDED = (
    "[cdjlmnstv]|(?:jus|lors|puis|quoi|quel)?qu|(?:a|da|de|ne|su|que|be)ll|un|quest|quant|cos|com|dov|anch|senz"
    "|tutt|nessun|qualcos|nient|mezz"
)
_ASIAN = r"\p{Han}\p{Hiragana}\p{Katakana}ー"
_UNSPACED = rf"{_ASIAN}\p{{Thai}}\p{{Lao}}\p{{Khmer}}\p{{Myanmar}}"
_RUN, _ASIAN_LETTER = regex.compile(rf"[{_UNSPACED}]+"), regex.compile(f"[{_ASIAN}]")
_CHARACTER = regex.compile(rf"[{_UNSPACED}]\p{{M}}*")
_APART = r" \g<0> "
_SPACED = regex.compile(rf"(?<=[{_UNSPACED}]) +(?=[{_UNSPACED}])")
_ASIAN_WORD, _OTHER_WORD = 2.5, 5  # characters. Longer runs between spaces are clauses, on average.
_LETTER = r"\p{L}\p{M}\p{N}"
_HAS_LETTER = regex.compile(r"[\p{L}\p{N}]")


def _tokens(letter: str, after_elision: str, engine: Any = regex) -> Any:
    return engine.compile(
        rf"(?:{_ELIDED})'(?={after_elision})|[{letter}]+(?:(?:['-]|(?<=\d)[.,:](?=\d))[{letter}]+)*"
        rf"|{PLACEHOLDER.pattern}|\S|\n"
    ).findall


_VOWEL = "[aeiouyhàâäéèêëìíîïòóôöùúûüœæ]"
_in_text, _in_entry = _tokens(_LETTER, _VOWEL), _tokens(_LETTER + "*", rf"{_VOWEL}|$| ")

_in_ascii = _tokens("a-z0-9", _VOWEL, re)  # twice as quick


class Tokens(NamedTuple):
    """The words and marks of some texts, in one row."""

    forms: list[str]  # the distinct ones, in lower case
    codes: np.ndarray  # each token's place in `forms`
    texts: np.ndarray  # each token's text
    is_word: np.ndarray  # for each token
    n_words: np.ndarray  # for each text
    by_characters: np.ndarray  # for each text, whether most of its words are single characters


def tokenise(texts: Sequence[str]) -> Tokens:
    """A word may have hyphens and apostrophes inside. Where no spaces part words, each character is one."""
    rows, n_characters = [], np.zeros(len(texts), dtype=int)
    for place, text in enumerate(texts):
        if not text.isascii():
            text = _plain(text)
            if _is_unspaced(text):
                text, n_characters[place] = _CHARACTER.subn(_APART, _SPACED.sub(_END, text))
        rows.append((_in_ascii if text.isascii() else _in_text)(text.lower() + _END))
    codes, forms = pd.factorize(np.fromiter(chain.from_iterable(rows), object))
    owners = np.repeat(np.arange(len(texts)), [len(row) for row in rows])
    is_word = np.array([_is_word(form) for form in forms], dtype=bool)[codes]
    n_words = np.bincount(owners[is_word], minlength=len(texts))
    return Tokens(forms.tolist(), codes, owners, is_word, n_words, 2 * n_characters > n_words)


class Matches(NamedTuple):
    """One value for each time that an entry of some category was found."""

    starts: np.ndarray  # among the tokens
    lengths: np.ndarray  # in tokens
    entries: np.ndarray  # rows of the matcher's `members` and `weights`
    sizes: np.ndarray  # what it counts for


class Matcher:
    """From left to right, the longest entry that fits takes its words, and counts once for each of them.

    In a regression model every term is a predictor of its own, so terms may overlap, and each counts once.
    """

    def __init__(self, dictionary: WordDictionary) -> None:
        self._overlaps = bool(dictionary.intercepts)
        self._tree: dict[Any, Any] = {}  # by the parts of entries; under None, the entry that ends there
        columns = {category: place for place, category in enumerate(dictionary.categories)}
        cells, parts, later = dict[tuple[int, int], float](), set[str](), set[str]()
        for number, (entry, categories) in enumerate(dictionary.entries.items()):
            for spelling in _spellings(entry):
                node = self._tree
                for part in spelling:
                    node = node.setdefault(part, {})
                row = node.setdefault(None, number)  # Fuß and Fuss are one entry
                parts.update(spelling)
                later.update(spelling[1:])
                for category in categories:
                    weight = dictionary.weights.get(category, {}).get(entry, 1.0)
                    cells.setdefault((row, columns[category]), weight)
        places, shape = np.array(list(cells), int).reshape(-1, 2).T, (len(dictionary.entries), len(columns))
        self.weights = sparse.csr_array((list(cells.values()), tuple(places)), shape, float)
        self.members = sparse.csr_array((np.ones(len(cells)), tuple(places)), shape)
        self._patterns, self._later = Patterns(parts), later
        self._look_up = lru_cache(100_000)(self._roles)

    def find(self, tokens: Tokens) -> Matches:
        roles = [self._look_up(form) for form in tokens.forms]
        alone, opens, follows = np.array([role[1:] for role in roles], int).reshape(-1, 3)[tokens.codes].T
        fitting, codes = [role[0] for role in roles], tokens.codes.tolist()
        phrases, taken = [], 0
        for start in np.flatnonzero(opens[:-1] & follows[1:]).tolist():
            if start >= taken and (found := self._phrases(fitting, codes, start)):
                if not self._overlaps:
                    found, taken = found[-1:], start + found[-1][1]
                    alone[start:taken] = -1
                phrases += found
        starts = np.flatnonzero(alone >= 0)
        singles = np.column_stack([starts, np.ones_like(starts), alone[starts]])
        every = np.vstack([singles, np.array(phrases, int).reshape(-1, 3)])
        starts, lengths, entries = every[np.diff(self.members.indptr)[every[:, 2]] > 0].T
        words = np.append(0, np.cumsum(tokens.is_word))
        sizes = np.clip(words[starts + lengths] - words[starts], 1, 1 if self._overlaps else None)
        return Matches(starts, lengths, entries, sizes)

    def _roles(self, form: str) -> tuple[list[str], int, bool, bool]:
        """The parts that fit it, its entry or -1, and whether a phrase may open or go on with it."""
        key = _folded(form)
        fitting = [] if PLACEHOLDER.fullmatch(form) or form == _END else self._patterns.fitting(key)
        if not _is_word(form):
            fitting = [part for part in fitting if part == key]
        elif key.endswith("'"):  # dictionaries list j' or j
            fitting += [part for part in self._patterns.fitting(key[:-1]) if part == key[:-1]]
        nodes = [self._tree[part] for part in fitting if part in self._tree]
        entry = next((node[None] for node in nodes if None in node), -1)
        opens = any(len(node) > (None in node) for node in nodes)
        return fitting, entry, opens, not self._later.isdisjoint(fitting)

    def _phrases(self, fitting: list[list[str]], codes: list[int], start: int) -> list[tuple[int, int, int]]:
        """The start, length and entry of the best phrase of each length, from the shortest."""
        found, nodes, end = [], [self._tree], start
        while nodes := [node[part] for node in nodes for part in fitting[codes[end]] if part in node]:
            end += 1
            if end - start > 1 and (entries := [node[None] for node in nodes if None in node]):
                found.append((start, end - start, entries[0]))
        return found


def spelt(tokens: Tokens, matches: Matches) -> np.ndarray:
    """Each match as it was typed, in lower case."""
    found = np.array(tokens.forms, dtype=object)[tokens.codes[matches.starts]]
    for place in np.flatnonzero(matches.lengths > 1).tolist():
        codes = tokens.codes[matches.starts[place] :][: matches.lengths[place]]
        found[place] = _joined(tuple(tokens.forms[code] for code in codes.tolist()))
    return found


def same_words(match: str, entry: str) -> bool:
    """Whether no wildcard of the entry stood for any letters."""
    return _folded(match.replace(" ", "")) == _folded(regex.sub("[ _*]", "", _plain(entry)))


@lru_cache(maxsize=10_000)
def _joined(forms: tuple[str, ...]) -> str:
    text = forms[0]
    for before, form in pairwise(forms):
        is_close = before.endswith("'") or (_RUN.match(before) and _RUN.match(form))
        text += " " * (_is_word(before) and _is_word(form) and not is_close) + form
    return text


def _spellings(entry: str) -> Iterator[list[str]]:
    """An entry in a script without spaces is sought both as a word and as a row of characters."""
    plain = regex.sub(r"(?<=\p{L})_(?=\p{L})", " ", _plain(entry).lower())  # some lexicons write ice_cream
    for text in (plain, _CHARACTER.sub(_APART, plain.replace("*", ""))) if _RUN.search(plain) else (plain,):
        if parts := [_folded(part) for part in _in_entry(text)]:
            yield parts


def _is_word(form: str) -> bool:
    return form.isalnum() or bool(_HAS_LETTER.search(form))


def _plain(text: str) -> str:
    return normalize("NFKC", text.translate(_TYPOGRAPHY))


def _folded(form: str) -> str:
    """So that STRASSE is Straße. The lower case of a Turkish İ has a second dot."""
    return form if form.isascii() else normalize("NFC", form.casefold().replace("i\u0307", "i"))


def _is_unspaced(text: str) -> bool:
    if not (runs := _RUN.findall(text)):
        return False
    longest = _ASIAN_WORD if _ASIAN_LETTER.search(text) else _OTHER_WORD
    return not _SPACED.search(text) or len(_CHARACTER.findall(text)) > longest * len(runs)
