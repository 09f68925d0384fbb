"""psyloom's own English lists for counting words. A language model wrote them."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files
from typing import Any

from psyloom.readers.lexicons.liwc import WordDictionary

BUILT_IN = "psyloom's LLM-generated English lists"


@cache
def stressor_words() -> WordDictionary:
    """As lemmas, for texts that were parsed."""
    lists = {category: _entries(words) for category, words in _read("stressor_words").items()}
    return _dictionary("psyloom's stressor dictionary", lists)


@cache
def english_lists() -> tuple[WordDictionary, ...]:
    """As people type the words. Each is to be matched on its own."""
    data = _read("counted_words")
    verbs, other_words = data["verbs"].split(), set(data["other_words"].split())

    def spellings(words: str) -> list[str]:
        entries = [
            entry.replace("VERB", verb)
            for entry in _entries(words)
            for verb in (verbs if "VERB" in entry else [""])
        ]
        bare = (entry.replace("'", "") for entry in entries if "'" in entry)
        return entries + [entry for entry in bare if entry.split()[0] not in other_words]

    tables = [{name: spellings(words) for name, words in table.items()} for table in data["lists"]]
    stressors = {
        data["stressors"][category]: [
            form
            for lemma in _entries(words)
            for form in (*_noun_forms(lemma), *_entries(data["forms"].get(lemma, "")))
        ]
        for category, words in _read("stressor_words").items()
    }
    return tuple(_dictionary(BUILT_IN, table) for table in (*tables, stressors))


def _noun_forms(lemma: str) -> list[str]:
    if lemma.endswith("*"):
        return [lemma]
    plural = re.sub(r"(?<=[^aeiou])y$", "ie", lemma) + (
        "es" if re.search(r"(?:[sx]|sh|[nt]ch)$", lemma) else "s"
    )
    return [lemma, f"{lemma}'s", *[plural] * (len(lemma) > 2)]  # the plural of gp is another word


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(files("psyloom.language").joinpath(f"data/{name}.toml").read_text("utf-8"))


def _entries(words: str) -> list[str]:
    return [word.replace("_", " ") for word in words.split()]


def _dictionary(name: str, lists: Mapping[str, Iterable[str]]) -> WordDictionary:
    """Entries of the list without a name are in no category, and only keep their words from others."""
    entries: dict[str, frozenset[str]] = defaultdict(frozenset)
    for category, words in lists.items():
        for word in words:
            entries[word] |= {category} - {""}
    return WordDictionary(name, tuple(filter(None, lists)), dict(entries))
