"""What belongs to a category, and to which of its subcategories."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, NamedTuple

import pandas as pd
from rapidfuzz.distance import OSA

from psyloom.fluency.cleaning.dictionary import sound_of
from psyloom.fluency.scope import ANIMALS
from psyloom.language.lexicons.wordnet import wordnet
from psyloom.readers.cells import folded

LANGUAGES_WITH_ANIMALS = ("en", "it")


@lru_cache(maxsize=1 << 16)
def key_of(word: str) -> str:
    """Polar bear, polar-bear and polarbear have one key."""
    return folded(word).replace(" ", "")


@dataclass(frozen=True, repr=False)
class Category:
    """What belongs to a category. With no members, nothing is an intrusion.

    Words are looked up by their key: polar bear, polar-bear and polarbear have the key polarbear.

    Attributes
    ----------
    source, scheme_source
        Where the members and the scheme come from, as the report words it.
    members
        Each member's spelling, by its key.
    core
        The usual members, which density counts.
    second_names
        For each synonym, the key of the usual name.
    scheme
        Each member's subcategories.
    has_written_list
        Someone wrote its usual members down, so they are not just what WordNet files under it.
    letter
        In a letter task, the one that words must start with.
    is_closed
        It is a user's list: nothing else is a member, and its words are never changed.
    """

    name: str
    language: str = "en"
    source: str = ""
    members: Mapping[str, str] = field(default_factory=dict)
    core: frozenset[str] = frozenset()
    second_names: Mapping[str, str] = field(default_factory=dict)
    scheme: Mapping[str, frozenset[str]] = field(default_factory=dict)
    scheme_source: str = ""
    has_written_list: bool = False
    letter: str = ""
    is_closed: bool = False
    has_own_scheme: bool = False

    @property
    def is_judged(self) -> bool:
        """Whether a response can be wrong."""
        return bool(self.members or self.letter)

    def __repr__(self) -> str:
        return f"Category({self.name!r}, {len(self.members):,} members)"


def category_names() -> list[str]:
    return list(_table("categories"))


def known_name(label: str) -> str | None:
    """The built-in category that a label stands for."""
    for name, entry in _table("categories").items():
        if folded(label) in (name, *_split(entry["names"])):
            return name
    return None


@cache
def load_category(name: str = ANIMALS, language: str = "en") -> Category:
    """A built-in category, or any English noun with WordNet's kinds of it, or one with no member list.

    Parameters
    ----------
    name
        Such as animals, fruits, birds or letter f.
    language
        Its code. Other languages than English have no member lists, but for animals in Italian.

    Examples
    --------
    >>> from psyloom import fluency
    >>> "polarbear" in fluency.load_category("animals").members
    True
    """
    name = known_name(name) or name
    if name == ANIMALS and language in LANGUAGES_WITH_ANIMALS:
        return _animals(language)
    if task := re.fullmatch(r"letter ([^\W\d])", folded(name)):
        return Category(name, language, letter=task[1])
    if language != "en":
        return Category(name, language)
    net, entry = wordnet(), _table("categories").get(name, {})
    if entry:
        roots = [_sense(root) for root in _split(entry["roots"])]
    else:
        roots = [sense for noun in net.base_forms(folded(name), "NOUN") for sense in net.senses(noun, "NOUN")]
    members, senses, usual = _kinds_of(roots)
    wider = _kinds_of([*roots, *map(_sense, _split(entry.get("wider_roots", "")))])
    additions = {key_of(word): word for word in _split(entry.get("additions", ""))}
    if not entry and len(set(senses.values())) < 20:
        return Category(name, language)
    in_order = [key for key in members if key in usual]
    core = {keys[0] for keys in _by_sense(senses, in_order).values()} | set(additions)
    return Category(name, language, "WordNet", wider.members | additions, frozenset(core))


def own_category(
    base: Category, members: Iterable[str] | None = None, scheme: pd.DataFrame | None = None
) -> Category:
    """A category with your own members or scheme.

    Parameters
    ----------
    base
        The category whose spellings and synonyms it keeps.
    members
        The words that belong to it. Without them, those of the scheme do.
    scheme
        A table with the columns subcategory and word, as `read_scheme` gives it.

    Examples
    --------
    >>> from psyloom import fluency
    >>> fluency.own_category(fluency.load_category(), ["cat", "dog"])
    Category('animals', 2 members)
    """
    kinds = defaultdict(set)
    for kind, word in [] if scheme is None else scheme[["subcategory", "word"]].to_numpy():
        kinds[key_of(word)].add(folded(kind))
    words = [*(members or ()), *([] if scheme is None or members else scheme["word"])]
    spelled = {key: base.members.get(key, word.lower()) for word in words if (key := key_of(word))}
    first_names: dict[str, str] = {}
    for key in sorted(spelled, key=lambda key: key in base.second_names):
        first_names.setdefault(base.second_names.get(key, key), key)
    second_names = {
        key: first_names[first]
        for key in base.members
        if key not in spelled and (first := base.second_names.get(key, key)) in first_names
    }
    inherited = {key: base.scheme[first] for first, key in first_names.items() if first in base.scheme}
    return Category(
        base.name,
        base.language,
        "your scheme" if members is None else "your list",
        spelled,
        frozenset(spelled),
        second_names,
        scheme={key: frozenset(found) for key, found in kinds.items()} or inherited,
        scheme_source="your scheme" if kinds else base.scheme_source,
        has_written_list=True,
        letter=base.letter,
        is_closed=True,
        has_own_scheme=bool(kinds) or base.has_own_scheme,
    )


def _animals(language: str) -> Category:
    table = _table(f"animals_{language}")
    scheme: dict[str, set[str]] = defaultdict(set)
    members: dict[str, str] = {}
    second_names: dict[str, str] = {}
    for kind, words in [*table["kinds"].items(), *table["rarer"].items()]:
        for word in _split(words):
            members[key_of(word)] = word
            scheme[key_of(word)] |= {kind, table["within"].get(kind, kind)}
    core = frozenset(key_of(word) for words in table["kinds"].values() for word in _split(words))
    written = sorted(members)
    for first, *others in (entry.split("=") for entry in _split(table["second_names"])):
        members = {key_of(other): other for other in others} | members
        second_names |= {key_of(other): key_of(first) for other in others if key_of(other) not in core}
    if language == "en":
        names, senses, usual = _kinds_of([_sense("animal/1")])
        listed = {sense: keys[0] for sense, keys in _by_sense(senses, sorted(core)).items()}
        # In a sense that nobody means, WordNet has head, world and worker as animals.
        others = [key for key in names if key in usual and key not in members]
        others.sort(key=lambda key: [*map(key_of, wordnet().names(senses[key]))].index(key))
        for sense, keys in _by_sense(senses, [*written, *others]).items():
            for place, key in enumerate(keys):
                if key in members:
                    continue
                members[key] = names[key]
                # Its synonyms are not trusted: they make a field mouse a vole, and a mahimahi a dolphin.
                if same := next((one for one in keys[:place] if _is_respelling(key, one)), None):
                    second_names[key] = second_names.get(same, same)
                elif nearest := _nearest_listed(sense, listed):
                    scheme[key] = scheme[nearest]
    return Category(
        ANIMALS,
        language,
        "psyloom's LLM-generated list" + " and WordNet" * (language == "en"),
        members,
        core,
        second_names,
        scheme={key: frozenset(found) for key, found in scheme.items()},
        scheme_source="psyloom's own",
        has_written_list=True,
    )


def english_names() -> dict[str, str]:
    """Of the Italian animals, by the key of each of their names."""
    pairs = (pair.split("=") for pair in _split(_table("animals_it")["english_names"]))
    names = {key_of(italian): english for italian, english in pairs}
    return {key: names[first] for key, first in load_category(ANIMALS, "it").second_names.items()} | names


def _is_respelling(key: str, other: str) -> bool:
    return sound_of(key) == sound_of(other) or OSA.distance(key, other) == 1


def is_kind_of(category: Category, name: str, wider: str) -> bool:
    """Whether every member that WordNet calls `name` is a `wider`, as a poodle is a dog."""
    if category.language != "en" or not category.has_written_list:
        return False
    seconds = (
        category.members.get(key, key) for key, one in category.second_names.items() if one == key_of(name)
    )
    animal, classes = _sense("animal/1"), wordnet().senses(wider, "NOUN")
    lines = [_above(sense) for one in (name, *seconds) for sense in wordnet().senses(one, "NOUN")]
    verdicts = [any(sense in classes for sense in line[1:]) for line in lines if animal in line]
    return bool(verdicts) and all(verdicts)


class _Kinds(NamedTuple):
    members: dict[str, str]
    senses: dict[str, int]  # each name's commonest sense in the category
    usual: set[str]  # the names for which that is a usual sense


def _kinds_of(roots: list[int]) -> _Kinds:
    net = wordnet()
    below = dict.fromkeys(sense for root in roots for sense in net.hyponyms(root))
    waiting = list(below)
    for sense in waiting:
        waiting += [kind for kind in net.hyponyms(sense) if kind not in below]
        below |= dict.fromkeys(net.hyponyms(sense))
    members, senses, usual = {}, {}, set()
    for word in dict.fromkeys(name.lower() for sense in below for name in net.names(sense)):
        inside = [meaning for meaning in net.meanings(word, "NOUN") if meaning.sense in below]
        key = key_of(word)
        if key not in members:
            members[key], senses[key] = word, inside[0].sense
        if inside[0].rank == 1 or not any(meaning.seen for meaning in net.meanings(word)):
            usual.add(key)
    return _Kinds(members, senses, usual)


def _by_sense(senses: Mapping[str, int], keys: Iterable[str]) -> dict[int, list[str]]:
    grouped = defaultdict(list)
    for key in keys:
        if key in senses:
            grouped[senses[key]].append(key)
    return grouped


def _nearest_listed(sense: int, listed: Mapping[int, str]) -> str | None:
    return next((listed[each] for each in _above(sense) if each in listed), None)


def _above(sense: int) -> list[int]:
    """The sense itself, and then ever wider ones."""
    above = [sense]
    for each in above:
        above += wordnet().hypernyms(each)
    return above


def _sense(root: str) -> int:
    word, _, number = root.partition("/")
    return wordnet().senses(word, "NOUN")[int(number) - 1]


def _split(text: str) -> list[str]:
    return [" ".join(entry.split()) for entry in text.split(",") if entry.strip()]


@cache
def _table(stem: str) -> dict[str, Any]:
    return tomllib.loads(files("psyloom.fluency").joinpath(f"data/{stem}.toml").read_text("utf-8"))
