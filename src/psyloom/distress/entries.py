"""Split a list of recalled words into its entries, however it was typed."""

from collections.abc import Iterable
from functools import lru_cache

from psyloom.distress.sentences import WORD, plain, repaired
from psyloom.language.lexicons.wordnet import wordnet
from psyloom.language.negation import is_negator
from psyloom.language.terms import grammar_words
from psyloom.readers.lists.entries import answered_entries

_JOINERS = {"and", "or", "but"}
_LEADS = {
    "very",
    "really",
    "quite",
    "so",
    "too",
    "a",
    "bit",
    "at",
    "on",
    "in",
    "all",
}  # they lean on the next word
_PARTICLES = {"up", "out", "off"}
_GRAMMAR_OF_A_SENTENCE = 0.2


@lru_cache(maxsize=50_000)
def entries_of(cell: str, *, is_list: bool) -> tuple[str, ...]:
    """In lower case. Two words between commas, or in a cell of their own, are one entry: "low energy"."""
    parts = [WORD.findall(plain(part)) for part in answered_entries(repaired(cell))]
    longest = 1 if is_list and len(parts) == 1 else 2
    return tuple(
        entry
        for words in parts
        for entry in (
            [" ".join(words)] if 1 < len(words) <= longest and words[0] not in _JOINERS else _split(words)
        )
    )


def are_sentences(cells: Iterable[str]) -> bool:
    """Nearly half of a sentence's words are grammar, and hardly any of a list's, even in "a bit on edge"."""
    grammar = grammar_words("en") - _JOINERS - _LEADS - _PARTICLES
    said = [words for cell in cells if (words := WORD.findall(plain(repaired(cell))))]
    counts = ((sum(word in grammar for word in words), len(words)) for words in said)
    return 2 * sum(count > 1 and count >= _GRAMMAR_OF_A_SENTENCE * size for count, size in counts) > len(said)


def _split(words: list[str]) -> list[str]:
    """At spaces, but "not very happy" and "fed up" stay whole."""
    entries: list[str] = []
    previous = ""
    for word in words:
        is_phrase = word in _PARTICLES and bool(previous) and _takes_particle(previous, word)
        if word in _JOINERS:
            word = ""
        elif previous and (is_phrase or is_negator(previous) or previous in _LEADS) and not is_negator(word):
            entries[-1] += f" {word}"
        else:
            entries.append(word)
        previous = word
    return entries


def _takes_particle(word: str, particle: str) -> bool:
    return any(f"{base} {particle}" in wordnet() for base in [word, *wordnet().base_forms(word)])
