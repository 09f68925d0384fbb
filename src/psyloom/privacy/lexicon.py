"""What the rule needs to know of a language other than English."""

import tomllib
from enum import Enum, auto
from functools import cache
from importlib.resources import files
from typing import NamedTuple, Protocol

from psyloom.privacy.vocabulary import word_set


class Kind(Enum):
    WORD = auto()  # with the names of places and things
    SELDOM_A_NAME = auto()  # Kraft, flores
    OFTEN_A_NAME = auto()  # Wolf, rosa
    NAME = auto()
    UNKNOWN = auto()


WORDS = frozenset({Kind.WORD, Kind.SELDOM_A_NAME, Kind.OFTEN_A_NAME})


class Lexicon(Protocol):
    """`language.cleaning.privacy_for` gives the rule one."""

    @property
    def code(self) -> str: ...

    @property
    def capitalises_nouns(self) -> bool: ...

    def kind(self, form: str) -> Kind:
        """`form` is in lower case."""


class Cues(NamedTuple):
    """data/cues.toml describes each."""

    titles: frozenset[str] = frozenset()
    short_titles: frozenset[str] = frozenset()
    roles: frozenset[str] = frozenset()
    naming: frozenset[str] = frozenset()
    company: frozenset[str] = frozenset()
    saying: frozenset[str] = frozenset()
    determiners: frozenset[str] = frozenset()
    particles: frozenset[str] = frozenset()
    eponymous: frozenset[str] = frozenset()


@cache
def cues_of(code: str) -> Cues:
    """A language that has none is read by its capitals alone."""
    table = tomllib.loads(files("psyloom.privacy").joinpath("data/cues.toml").read_text("utf-8"))
    return Cues(**{name: word_set(words) for name, words in table.get(code, {}).items()})
