"""Suggest names from data/concepts.txt: a topic for some words, and a pole of a concept for a score.

An encoder finds a statement and its opposite alike, so the nearest concept may well oppose the score. A pole
is therefore offered only where the items' wording and their valence both put it at the high end.
"""

import hashlib
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from psyloom.arrays import Flags, Floats
from psyloom.downloads import built_once
from psyloom.language import Encoder
from psyloom.language.lexicons.valence import NEUTRAL_VALENCE, english_valence
from psyloom.readers.cells import folded

_AGREEING = 0.75  # of the items
_LEAST_LEAN = 0.04  # in cosines, to a pole over its opposite
_STRICTER_FOR_A_SCORE = 0.04
_NEARER_CONCEPTS = 4


@dataclass(frozen=True)
class ScoredWording:
    """The items of one score."""

    vectors: Floats
    valence: Floats  # of each item's words
    signs: Floats  # 1 where agreeing raises the score, and -1 where it lowers it


def name_topics(vectors: pd.DataFrame, valence: pd.Series, encoder: Encoder) -> pd.Series:
    """For each row of `vectors` a different concept, or none where nothing fits."""
    if vectors.empty:
        return pd.Series(None, index=vectors.index, dtype="str")
    similarity = _cosines(vectors.to_numpy(), encoder)
    fits = np.outer(valence.reindex(vectors.index).fillna(0), _contrasts()) >= 0
    return _assigned(similarity * _is_offered(), fits, encoder.thresholds.names_a_concept, encoder).set_axis(
        vectors.index
    )


def name_scores(scores: list[ScoredWording], encoder: Encoder) -> pd.Series:
    """For each score a different pole that fits its high end, or none."""
    if not scores:
        return pd.Series(dtype="str")
    similarity = _cosines(np.array([one.vectors[one.signs > 0].sum(axis=0) for one in scores]), encoder)
    fits = np.array([(_sides(one, encoder) > 0) & _covers(one, encoder) for one in scores])
    fits &= _is_offered() & (similarity == similarity.max(axis=1, keepdims=True))
    enough = encoder.thresholds.names_a_concept + _STRICTER_FOR_A_SCORE
    return _assigned(similarity, fits, enough, encoder)


def side_of(name: str, score: ScoredWording, encoder: Encoder) -> int:
    """1 if the concept of this name is at the score's high end, -1 if at its low end, and 0 if unknown."""
    is_named = (_concepts()["name"].map(folded) == folded(name)).to_numpy()
    return int(_sides(score, encoder)[is_named].sum()) if is_named.any() else 0


def _is_offered() -> Flags:
    """A low end is described by negations, so an encoder finds it near to the high end's items too."""
    return ~_concepts()["name"].str.startswith("Low ").to_numpy()


def _covers(score: ScoredWording, encoder: Encoder) -> Flags:
    """Whether most items have each concept among their nearest. A mixture's mean is near any broad one."""
    similarity = _cosines(score.vectors, encoder)
    either = np.maximum(similarity, similarity[:, _concepts()["opposite"]])
    return np.median((similarity[:, None] > either[:, :, None]).sum(axis=2), axis=0) <= _NEARER_CONCEPTS


def _sides(score: ScoredWording, encoder: Encoder) -> Floats:
    """`side_of` for every concept. A topic is its own opposite, and so on no side."""
    concepts = _concepts()
    similarity = _cosines(score.vectors, encoder)
    leans = (similarity - similarity[:, concepts["opposite"]]) * score.signs[:, None]
    sides = np.sign(leans.mean(axis=0))
    is_clear = (np.abs(leans.mean(axis=0)) >= _LEAST_LEAN) & ((leans * sides > 0).mean(axis=0) >= _AGREEING)
    tone = np.nan_to_num(score.valence) @ score.signs / len(score.signs)
    is_gainsaid = (_contrasts() != 0) & (tone * _contrasts() * sides <= 0)
    return sides * (is_clear & ~is_gainsaid)


def _contrasts() -> Floats:
    """How much more pleasant each concept is than its opposite. 0 if they hardly differ."""
    own = _concepts()["valence"].to_numpy()
    contrast = own - own[_concepts()["opposite"]]
    return contrast * (np.abs(contrast) >= NEUTRAL_VALENCE)


def _assigned(similarity: Floats, fits: Flags, least: float, encoder: Encoder) -> pd.Series:
    enough = np.maximum(least, similarity.max(axis=1, keepdims=True) - encoder.thresholds.nearly_as_good)
    offered = np.where((similarity >= enough) & fits, similarity, 0)
    rows, matches = linear_sum_assignment(offered, maximize=True)
    names = pd.Series(_concepts()["name"].to_numpy()[matches], rows, dtype="str")
    return names.where(offered[rows, matches] > 0).reindex(range(len(similarity)))


def _cosines(vectors: Floats, encoder: Encoder) -> Floats:
    return vectors @ _vectors(encoder).T / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)


@lru_cache(maxsize=2)
def _vectors(encoder: Encoder) -> Floats:
    texts = list(_concepts()["text"])
    edition = hashlib.sha256(repr((encoder.identity, texts)).encode()).hexdigest()[:16]
    vectors = built_once(f"concepts-{edition}", lambda: encoder.encode(texts).tobytes())
    return np.frombuffer(vectors).reshape(len(texts), -1)


@cache
def _concepts() -> pd.DataFrame:
    """A row for each side of each line, with the row of its `opposite`."""
    lines = files("psyloom.questionnaire").joinpath("data/concepts.txt").read_text("utf-8").splitlines()
    rows: list[tuple[str, str, int, float]] = []
    for sides in (line.split(" | ") for line in lines if line and not line.startswith("#")):
        last = len(rows) + len(sides) - 1
        rows += [
            (text.partition(":")[0], text, last - place, _valence(text)) for place, text in enumerate(sides)
        ]
    return pd.DataFrame(rows, columns=["name", "text", "opposite", "valence"])


def _valence(text: str) -> float:
    """A side that is called "Low" describes itself by negations, which single words do not show."""
    rated = [english_valence()[word] for word in folded(text).split() if word in english_valence()]
    return float(np.mean(rated)) if rated and not text.startswith("Low ") else 0.0
