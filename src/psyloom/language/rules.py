"""What psyloom knows about each language. The word lists themselves are in data/languages.toml."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from importlib.util import find_spec
from typing import Any

from psyloom.errors import SettingError


@dataclass(frozen=True)
class Language:
    """A language without word lists of its own runs on general rules: the tagger's word classes alone."""

    code: str
    name: str
    pipeline: str
    can_be_fetched: bool = True  # if not, users install the pipeline themselves
    stemmer: str | None = None
    not_word: str = "not"
    negative_concord: bool = True  # two negators say no once
    negates_next_word: bool = False
    capitalises_nouns: bool = False
    pronouns: Mapping[str, str] = field(default_factory=dict, repr=False)  # form: node
    stop_words: frozenset[str] = field(default=frozenset(), repr=False)
    always_kept: frozenset[str] = field(default=frozenset(), repr=False)
    negators: frozenset[str] = field(default=frozenset(), repr=False)
    negative_pronouns: frozenset[str] = field(default=frozenset(), repr=False)
    negative_predicates: frozenset[str] = field(default=frozenset(), repr=False)
    negation_stoppers: frozenset[str] = field(default=frozenset(), repr=False)
    light_words: frozenset[str] = field(default=frozenset(), repr=False)
    any_words: frozenset[str] = field(default=frozenset(), repr=False)
    or_words: frozenset[str] = field(default=frozenset(), repr=False)
    nor_words: frozenset[str] = field(default=frozenset(), repr=False)
    and_words: frozenset[str] = field(default=frozenset(), repr=False)

    @property
    def has_own_rules(self) -> bool:
        return bool(self.negators)


@cache
def languages() -> dict[str, Language]:
    """Every language with a spaCy pipeline, by its two-letter code."""
    table = tomllib.loads(files("psyloom.language").joinpath("data/languages.toml").read_text("utf-8"))
    return {code: _build(code, entry) for code, entry in table.items()}


def offered_languages() -> dict[str, Language]:
    """Those whose pipeline psyloom can fetch, or finds installed."""
    return {code: one for code, one in languages().items() if one.can_be_fetched or find_spec(one.pipeline)}


def get_language(name: str) -> Language:
    """By code or English name, in any letter case."""
    wanted = name.strip().lower().replace("_", "-").split("-")[0]
    for language in languages().values():
        if wanted in (language.code, language.name.lower()):
            return language
    raise SettingError(
        f"There is no spaCy pipeline for the language {name!r}. "
        f"Set --language to one of {', '.join(offered_languages())}."
    )


def _build(code: str, entry: dict[str, Any]) -> Language:
    lists: dict[str, Any] = {name: frozenset(words.split()) for name, words in entry.pop("words", {}).items()}
    pronouns = {form: node for node, forms in entry.pop("pronouns", {}).items() for form in forms.split()}
    return Language(code=code, pronouns=pronouns, **entry, **lists)
