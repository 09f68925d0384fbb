"""Features of the wording that a factor's items have and the others lack: a negation, or a phrase."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

import pandas as pd
from scipy.stats import hypergeom

from psyloom.questionnaire.words.meanings import Meanings
from psyloom.stats import ALPHA

_MOST, _FEW = 0.75, 0.25  # of a factor's items, and of the others
_FEWEST_ITEMS, _LONGEST_PHRASE = 3, 12
_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")


class Feature(NamedTuple):
    kind: Literal["keying", "negation", "phrasing"]
    phrase: str
    items: frozenset[str]
    pattern: re.Pattern[str] | None  # what to strike out, to see the meaning without it


def features_of(meanings: Meanings, declared_reverse: pd.Series) -> list[Feature]:
    cues = sorted(meanings.words.network.language.negators, key=len, reverse=True)
    negation = re.compile("|".join([r"n't\b", *(rf"\b{re.escape(cue)}\b" for cue in cues)]), re.IGNORECASE)
    return [
        Feature("keying", "", frozenset(declared_reverse.index[declared_reverse.fillna(False)]), None),
        Feature("negation", "", frozenset(meanings.negated.index[meanings.negated]), negation),
        *_phrases(meanings),
    ]


def _phrases(meanings: Meanings) -> Iterator[Feature]:
    """Of two words or more. Of those that the same items have, only the longest.

    A pronoun at either end is not struck out, since the fragments would be alike for lacking it.
    """
    users, spelt = defaultdict(set), dict[str, str]()
    pronouns = {form.lower() for form in meanings.words.network.language.pronouns}
    for item in sorted(meanings.texts.index):
        words = _WORD.findall(meanings.sentence(item))
        for start in range(len(words)):
            for end in range(start + 2, min(start + _LONGEST_PHRASE, len(words)) + 1):
                phrase = " ".join(words[start:end])
                users[spelt.setdefault(phrase.lower(), phrase)].add(item)
    by_length = sorted(users, key=len)
    longest = {frozenset(users[one]): one for one in by_length if len(users[one]) >= _FEWEST_ITEMS}
    for items, phrase in longest.items():
        inner = [place for place, word in enumerate(phrase.lower().split()) if word not in pronouns]
        if inner:
            struck = phrase.split()[inner[0] : inner[-1] + 1]
            pattern = r"\b" + r"\W+".join(map(re.escape, struck)) + r"\b[,:]?"
            yield Feature(
                "phrasing",
                " ".join(struck) if len(struck) > 1 else phrase,
                items,
                re.compile(pattern, re.IGNORECASE),
            )


def coinciding(features: list[Feature], factors: pd.Series) -> dict[int, Feature]:
    """For each factor, the feature that picks its items out best, if that is more than chance would give."""
    everyone, tests = set(factors.index), []
    for factor, own in factors.groupby(factors).groups.items():
        for feature in features if _FEWEST_ITEMS <= len(own) < len(everyone) else ():
            users, inside = len(feature.items & everyone), len(feature.items.intersection(own))
            needed = max(_MOST * len(own), users - _FEW * (len(everyone) - len(own)))
            if needed <= min(users, len(own)):  # or it could not have coincided, and is no test
                p = hypergeom.sf(inside - 1, len(everyone), users, len(own)) if inside >= needed else 1.0
                tests.append((p, int(factor), feature))
    found: dict[int, Feature] = {}
    for p, factor, feature in sorted(tests, key=lambda test: test[0]):
        if p * len(tests) < ALPHA:
            found.setdefault(factor, feature)
    return found
