"""What is known of a string before it is seen in use. scripts/build_vocabulary.py makes the lists."""

import lzma
import re
from functools import cache
from importlib.resources import files
from typing import NamedTuple

_PREFIXED = re.compile(r"(?:re|un|non|pre|post|over|under|anti|mis|hyper)([a-z]{6,})")


class Vocabulary(NamedTuple):
    """All in lower case. The first three share no entry."""

    words: frozenset[str]  # the dictionary, with inflections, places and abbreviations
    terms: frozenset[str]  # in use and no names, but in no dictionary: brands, slang, usual slips
    names: frozenset[str]  # nearly always a person's: sarah, okafor
    also_words: frozenset[str]  # the names that can be words: frank, robin
    foreign: frozenset[str]  # the names that are everyday words of another language: mann, donna
    eponyms: frozenset[str]  # the names that a condition has: addison
    listed: frozenset[str]  # the words that someone, somewhere, is called: blessing, china
    given: frozenset[str]  # the words that are usual given names: grace, mark
    mostly_words: frozenset[str]  # those of them that a missing article does not make names: hope, river
    family: frozenset[str]  # the words that are usual family names: hill, brown
    proper: frozenset[str]  # the words that have a capital anyway: china, april
    places: frozenset[str]  # the names and given names that are places too: jordan, virginia
    phrases: frozenset[str]  # of the dictionary: ice cream, san francisco
    grammar: frozenset[str]
    roles: frozenset[str]  # nouns for people: sister, tutor
    finite_verbs: frozenset[str]
    done_by_people: frozenset[str]  # shouts, said
    done_to_people: frozenset[str]  # told, marry
    done_to_things: frozenset[str]  # bought, banned

    def has(self, form: str) -> bool:
        """Whether the dictionary has it, or has it without a prefix, as with "oversharing"."""
        if form in self.words:
            return True
        match = _PREFIXED.fullmatch(form)
        return bool(
            match and match[1] in self.words and match[1] not in self.listed and form not in self.names
        )


@cache
def vocabulary() -> Vocabulary:
    packed = files("psyloom.privacy").joinpath("data/vocabulary.txt.xz").read_bytes()
    lines = (line.split("\t") for line in lzma.decompress(packed).decode().split("\n"))
    return Vocabulary(**{kind: frozenset(entries) for kind, *entries in lines})


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())
