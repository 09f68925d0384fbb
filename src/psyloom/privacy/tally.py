"""How each person used the words that might be names. Batches can be added in any order."""

import re
from collections.abc import Iterable, Mapping
from enum import IntFlag
from functools import lru_cache
from typing import Any

import pandas as pd

from psyloom.privacy.names import is_bare, is_placed
from psyloom.privacy.passage import DETERMINERS, Passage
from psyloom.privacy.vocabulary import vocabulary, word_set

_MOST_PEOPLE = 30  # for each word: enough to judge it, so memory does not grow with the corpus
_LEADS_TO_A_THING = DETERMINERS | word_set(
    "i we am feel feels felt feeling very too really take takes taking use uses using used start started "
    "stop stopped tried prescribed play plays playing watch watching buy bought have has had"
)
_ON_A_PERSON = (
    "cheat",
    "rel",
    "depend",
    "pick",
    "count",
    "crush",
    "check",
    "hit",
    "hard",
    "out",
    "up",
    "lean",
)
_ENDING = re.compile(r"(?:s|ed|er|ers|y|ly|ful|less|ness|ish|ism|ist|ity|able)$")


class Use(IntFlag):
    BARE = 0  # where a name could stand as well
    AS_A_WORD = 1
    AS_A_NAME = 2


def uses_in(passage: Passage, names: set[int]) -> dict[str, int]:
    uses: dict[str, int] = {}
    for place in passage.suspects:
        word = passage.words[place]
        if place in names:
            use = Use.AS_A_NAME
        elif word.form in passage.known.given:
            is_plain = (
                word.form in passage.known.mostly_words
                and not word.has_capital
                and not passage.text.islower()
            )
            use = Use.BARE if is_bare(passage, place) and not is_plain else Use.AS_A_WORD
        elif word.form.isalnum() and not word.form.isdecimal() and not passage.is_word(word.form):
            use = Use.AS_A_WORD if _is_a_word(passage, place) else Use.BARE
        else:
            continue
        if word.form in passage.known.given or not passage.is_word(word.form):
            uses[word.form] = uses.get(word.form, 0) | use
    return uses


def tally_uses(uses: Iterable[Mapping[str, int]], people: Iterable[Any]) -> pd.DataFrame:
    """`uses` has an entry for each text, and `people` says whose it is."""
    rows = [
        (word, str(person), bool(use & Use.AS_A_WORD), bool(use & Use.AS_A_NAME))
        for own, person in zip(uses, people, strict=True)
        for word, use in own.items()
    ]
    types = {"word": "str", "person": "str", "as_a_word": bool, "as_a_name": bool}
    table = pd.DataFrame(rows, columns=list(types)).astype(types)
    return add_tallies([table.assign(person=pd.util.hash_pandas_object(table["person"], index=False))])


def add_tallies(tallies: Iterable[pd.DataFrame]) -> pd.DataFrame:
    def added(tables: list[pd.DataFrame]) -> pd.DataFrame:
        by_person = pd.concat(tables).groupby(["word", "person"], as_index=False).max()
        return by_person.groupby("word").head(_MOST_PEOPLE)

    waiting: list[pd.DataFrame] = []
    for tally in tallies:
        waiting = [added([*waiting, tally])] if len(waiting) > 64 else [*waiting, tally]
    return added(waiting)


def _is_a_word(passage: Passage, place: int) -> bool:
    word, lead = passage.words[place], passage.before(place)
    if passage.is_name(word.form) or passage.names_a_thing(place):  # a name was let stand for a reason
        return True
    if _is_made_of_names(word.form):
        return False
    if not word.form.isalpha():
        return not any(map(passage.is_name, re.findall(r"[^\W\d]{3,}", word.form)))
    if passage.is_branded(place):
        return True
    if not word.has_capital and (len(passage.words) == 1 or _is_made_of_words(word.form)):
        return True
    if passage.after(place).form in ("family", "household"):
        return False
    earlier = passage.before(place, 2).form
    return (
        lead.form in _LEADS_TO_A_THING
        or lead.form[:1].isdecimal()
        or (is_placed(passage, place) and lead.form == "in")
        or lead.form in passage.known.done_to_things
        or (lead.form == "on" and not earlier.startswith(_ON_A_PERSON))
        or (lead.form == "so" and earlier in _LEADS_TO_A_THING)
    )


@lru_cache(maxsize=50_000)
def _is_made_of_names(form: str) -> bool:
    """As the hashtag #GraceHill is."""
    known = vocabulary()
    return any(
        (first in known.given or first in known.names) and (second in known.family or second in known.names)
        for first, second in _splits(form, shortest=4)
    )


def _splits(form: str, shortest: int) -> list[tuple[str, str]]:
    return [(form[:at], form[at:]) for at in range(shortest, min(len(form) - shortest + 1, 20))]


@lru_cache(maxsize=50_000)
def _is_made_of_words(form: str) -> bool:
    """As "brainfog" and "yeeting" are."""
    if form.endswith("ing") and len(form) > 6:
        return True
    words, stem = vocabulary().words, _ENDING.sub("", form)
    return (len(stem) > 3 and stem in words) or (
        len(form) > 7
        and any(first in words and second in words for first, second in _splits(form, shortest=3))
    )
