"""Score texts by dictionaries: the user's files, or psyloom's own lists for English."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from scipy import sparse

from psyloom.language.counting import Matcher, Matches, Tokens, spelt, tokenise
from psyloom.language.lexicons.word_lists import BUILT_IN, english_lists
from psyloom.notes import Note
from psyloom.parallel.batches import batches
from psyloom.prose import listed
from psyloom.readers.lexicons.dictionaries import read_dictionary
from psyloom.readers.lexicons.liwc import WordDictionary
from psyloom.readers.tables.files import FilePath

_BATCH = 1_000_000  # characters


class Scores(NamedTuple):
    """Each array is texts by categories."""

    rates: np.ndarray
    matched: np.ndarray  # the words that were counted
    mean_weights: np.ndarray  # of those words; NaN where there are none
    matches: list[Matches]  # for each part of the dictionary


@dataclass(frozen=True, eq=False, repr=False)
class Dictionary:
    """Each part is matched on its own, so a file gives the same scores whatever stands beside it."""

    parts: tuple[WordDictionary, ...]

    @property
    def categories(self) -> tuple[str, ...]:
        return tuple(category for part in self.parts for category in part.categories)

    @property
    def name(self) -> str:
        return listed(dict.fromkeys(part.name for part in self.parts))

    @property
    def notes(self) -> tuple[Note, ...]:
        return tuple(note for part in self.parts for note in part.notes)

    @property
    def is_built_in(self) -> bool:
        return self.name == BUILT_IN

    @property
    def weighted(self) -> tuple[str, ...]:
        """The categories whose words have weights, but for those of regression models."""
        return tuple(category for part in self.parts if not part.intercepts for category in part.weights)

    def rates(self, texts: Iterable[str]) -> np.ndarray:
        """Texts by categories: the matched words, or the sum of their weights, per 100 words.

        A lexicon with intercepts is a regression model, and keeps its own unit: the intercept, plus the sum
        of weights per word. A text with no words has zeros.
        """
        texts = list(texts)
        rows = [self.score(tokenise(texts[part])).rates for part in batches(texts, _BATCH)]
        return np.vstack(rows) if rows else np.zeros((0, len(self.categories)))

    def score(self, tokens: Tokens) -> Scores:
        n_words, found, blocks = tokens.n_words[:, None], [], []
        for part, matcher in zip(self.parts, _matchers(self), strict=True):
            matches = matcher.find(tokens)
            shape = len(n_words), len(part.entries)
            uses = sparse.csr_array((matches.sizes, (tokens.texts[matches.starts], matches.entries)), shape)
            sums, matched = (uses @ matcher.weights).toarray(), (uses @ matcher.members).toarray()
            intercepts = np.array([part.intercepts.get(category, 0.0) for category in part.categories])
            rates = intercepts + sums * (1 if part.intercepts else 100) / np.maximum(n_words, 1)
            means = sums / np.where(matched > 0, matched, np.nan)
            blocks.append((np.where(n_words > 0, rates, 0.0), matched, means))
            found.append(matches)
        rates, matched, means = (np.hstack(own) for own in zip(*blocks, strict=True))
        return Scores(rates, matched, means, found)

    def match_table(self, tokens: Tokens, scores: Scores) -> pd.DataFrame:
        """A row for each `match` as typed: the numbers of its `text`, `part` and `entry`, and its `size`."""
        matches = Matches(*map(np.concatenate, zip(*scores.matches, strict=True)))
        columns = {
            "text": tokens.texts[matches.starts],
            "part": np.repeat(np.arange(len(self.parts)), [len(own.starts) for own in scores.matches]),
            "entry": matches.entries,
            "size": matches.sizes,
            "match": pd.Categorical.from_codes(*pd.factorize(spelt(tokens, matches))),
        }
        return pd.DataFrame(columns)

    def categories_of(self, part: int, entry: int) -> list[str]:
        """By the numbers that `match_table` gives."""
        members, names = _matchers(self)[part].members, self.parts[part].categories
        return [names[place] for place in members.indices[members.indptr[entry] : members.indptr[entry + 1]]]

    def without_names(self, taken: Iterable[str]) -> Self:
        """With another name for each category that is called like one of `taken`, or like another."""
        used = {name.casefold() for name in taken}
        uses = Counter(category.casefold() for category in self.categories)
        parts = []
        for part in self.parts:
            names = {}
            for category in part.categories:
                is_free = uses[category.casefold()] == 1 and category.casefold() not in used
                others = (name for name in _other_names(category, part.name) if name.casefold() not in uses)
                names[category] = (
                    category if is_free else next(name for name in others if name.casefold() not in used)
                )
                used.add(names[category].casefold())
            parts.append(_renamed(part, names))
        return type(self)(tuple(parts))

    def as_data(self) -> dict[str, Any]:
        """For JSON. Entries are pairs, since their order decides between two spellings of one word."""
        return {
            "parts": [
                {
                    "name": part.name,
                    "categories": list(part.categories),
                    "entries": [[entry, sorted(own)] for entry, own in part.entries.items()],
                    "weights": {category: dict(own) for category, own in part.weights.items()},
                    "intercepts": dict(part.intercepts),
                }
                for part in self.parts
            ]
        }

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        parts = (
            WordDictionary(
                part["name"],
                tuple(part["categories"]),
                {entry: frozenset(own) for entry, own in part["entries"]},
                weights=part["weights"],
                intercepts=part["intercepts"],
            )
            for part in data["parts"]
        )
        return cls(tuple(parts))

    @cached_property
    def checksum(self) -> str:
        return hashlib.sha256(json.dumps(self.as_data(), sort_keys=True).encode()).hexdigest()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Dictionary) and self.checksum == other.checksum

    def __hash__(self) -> int:
        return hash(self.checksum)

    def __repr__(self) -> str:
        return f"<Dictionary of {len(self.categories)} categories from {self.name}>"


def load_dictionaries(paths: Sequence[FilePath], language_code: str) -> Dictionary | None:
    """The user's files, or else the built-in lists. Those are English, so another language gets None."""
    if not paths:
        return Dictionary(english_lists()) if language_code == "en" else None
    return Dictionary(tuple(map(read_dictionary, dict.fromkeys(map(Path, paths))))).without_names(())


@lru_cache(maxsize=4)
def _matchers(dictionary: Dictionary) -> list[Matcher]:
    """A worker gets a new copy of the dictionary with each batch, and prepares it only once."""
    return [Matcher(part) for part in dictionary.parts]


def _other_names(category: str, source: str) -> Iterator[str]:
    yield (name := f"{category}_{source.split('.')[0]}")
    yield from (f"{name}_{number}" for number in range(2, 10_000))


def _renamed(part: WordDictionary, names: Mapping[str, str]) -> WordDictionary:
    if not (changes := [f"{old} is {new}" for old, new in names.items() if old != new]):
        return part
    text = f"Some categories of {part.name} were renamed, since their names were taken: {listed(changes)}."
    return replace(
        part,
        categories=tuple(names.values()),
        entries={entry: frozenset(names[name] for name in own) for entry, own in part.entries.items()},
        notes=(*part.notes, Note("categories_renamed", text)),
        weights={names[name]: own for name, own in part.weights.items()},
        intercepts={names[name]: value for name, value in part.intercepts.items()},
    )
