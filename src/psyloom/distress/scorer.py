"""What the built-in scorer and a trained model have in common."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from itertools import starmap
from typing import Any, NamedTuple

import pandas as pd

from psyloom.distress.responses import Response
from psyloom.progress import Progress

SCORED, EMPTY, NOT_ENGLISH = "scored", "empty", "not_english"
NO_EMOTION, UNKNOWN_WORDS, UNCLEAR, RISK_ONLY = "no_emotion", "unknown_words", "unclear", "risk_only"
REASONS = {
    EMPTY: "with no words",
    NOT_ENGLISH: "not in English",
    NO_EMOTION: "with no emotional content",
    UNKNOWN_WORDS: "with no word that the model knows",
    UNCLEAR: "with no clear word on how the writer is now",
    RISK_ONLY: "with only a mark for risk language",
}
ON_SCALE, RANKING_ONLY = "scale", "ranking only"
ABOVE_CHANCE, BORDERLINE, NOT_SHOWN = "above chance", "borderline", "not above chance"  # a trained model

_MOST_WORDS_SHOWN = 5
_SMALLEST_SHOWN = 0.1  # as a share of the row's largest


class Scale(NamedTuple):
    name: str
    unit: str
    training_mean: float
    lowest: float
    highest: float
    is_probability: bool = False  # its words' effects are then in log odds
    is_standard: bool = False  # in SDs of the training sample's scores

    @property
    def subject(self) -> str:
        return self.name.removesuffix("_z") if self.is_standard else self.name

    @property
    def use(self) -> str:
        """The column that says whether a row's level means something."""
        return "stress_use" if self.is_probability else "use"

    def written(self, value: float) -> str:
        """With as many digits as the scale's range calls for."""
        digits = max(2 - math.floor(math.log10(self.highest - self.lowest)), 0)
        return f"{value:z.{digits}f}".replace("-", "−")


class Scores(NamedTuple):
    """Both tables have a row for each response."""

    table: pd.DataFrame  # as in scores.csv
    words: pd.DataFrame  # what its cells of words say, for `word_effects`


class Scorer(ABC):
    about: dict[str, Any]

    @property
    @abstractmethod
    def scales(self) -> list[Scale]:
        """One for each thing that is scored. These are described and tested."""

    @property
    @abstractmethod
    def checksum(self) -> str: ...

    @abstractmethod
    def fetch_models(self, has_texts: bool, progress: Progress) -> None:
        """Get whatever scoring will need, so that a download is announced, and happens once."""

    @abstractmethod
    def score_and_explain(self, rows: Sequence[Response]) -> Scores: ...

    def score(self, rows: Sequence[Response]) -> pd.DataFrame:
        """A row of results for each response, which does not depend on the others."""
        return self.score_and_explain(rows).table


def tabulated(
    results: Sequence[Mapping[str, Any]],
    scales: Sequence[Scale],
    counts: Sequence[str] = (),
) -> Scores:
    """The same columns and types, whichever rows were scored. A result's NAME_words are `moving_words`."""
    kinds = {"status": "str"} | {scale.name: "float" for scale in scales}
    with_intervals = [scale.name for scale in scales if not (scale.is_probability or scale.is_standard)]
    kinds |= {f"{name}_{end}": "float" for name in with_intervals for end in ("low", "high")}
    kinds |= {scale.use: "str" for scale in scales} | {"risk_language": "bool"}
    kinds |= {"n_words": "Int64", "recognised": "float"}
    kinds |= dict.fromkeys(counts, "Int64")
    table, words = pd.DataFrame(list(results), columns=list(kinds)).astype(kinds), {}
    for scale in scales:
        moved = [result.get(f"{scale.name}_words") for result in results]
        cells = [
            None if pairs is None else "; ".join(starmap("{} ({:+.2f})".format, pairs)) for pairs in moved
        ]
        table[f"{scale.name}_words"] = pd.Series(cells, dtype="str")
        for rank in range(_MOST_WORDS_SHOWN):
            ranked = [pairs[rank] if pairs and rank < len(pairs) else (None, None) for pairs in moved]
            words[f"{scale.name}_word_{rank}"] = pd.Series([word for word, _ in ranked], dtype="str")
            words[f"{scale.name}_effect_{rank}"] = pd.Series([effect for _, effect in ranked], dtype="float")
    return Scores(table, pd.DataFrame(words))


def moving_words(effects: Mapping[str, float], row: Response, factor: float = 1) -> list[tuple[str, float]]:
    """The words that moved a score most, with their effects to the digits that scores.csv shows."""
    named = ((word, factor * effect) for word, effect in effects.items() if not row.is_private(word))
    ranked = sorted(named, key=lambda entry: (-round(abs(entry[1]), 6), entry[0]))[:_MOST_WORDS_SHOWN]
    smallest = max(_SMALLEST_SHOWN * abs(ranked[0][1]), 0.005) if ranked else 0
    return [(word, round(float(effect), 2)) for word, effect in ranked if abs(effect) >= smallest]


def word_effects(words: pd.DataFrame, scale: str) -> pd.DataFrame:
    """From `Scores.words`, each `word` that moved this score and its `effect`, under the index of its row."""
    columns = {
        part: words[[f"{scale}_{part}_{rank}" for rank in range(_MOST_WORDS_SHOWN)]].to_numpy().ravel()
        for part in ("word", "effect")
    }
    return pd.DataFrame(columns, words.index.repeat(_MOST_WORDS_SHOWN)).dropna(subset="effect")
