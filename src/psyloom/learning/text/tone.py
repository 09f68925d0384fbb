"""What is known of English feelings beforehand, so that a small study need not learn it."""

from functools import lru_cache

import numpy as np

from psyloom.arrays import Vectors
from psyloom.language.encoders import Encoder
from psyloom.language.lexicons.valence import english_valence
from psyloom.language.terms import Counts

_NOT = "not "
_DAMPING = 0.5  # in valence. One mild word says less than several strong ones.

# Model-written.
_PLEASANT = "happy calm relaxed hopeful energetic confident loved content safe fine"
_UNPLEASANT = "sad anxious tense hopeless exhausted worthless lonely miserable afraid angry"
_SAID = ("I feel {}.", "I have been {} lately.", "I am {} most of the time.")
_DENIED = ("I do not feel {}.", "I have not been {} lately.")
_STRONG = ("I am always {}, and it is unbearable.", "I feel extremely {} every day.")
_MILD = ("I am occasionally a little {}.", "I feel slightly {} at times.")


def valence_cues(words: Counts) -> Vectors:
    """From VADER's ratings: the balance, the rates of four kinds of rated word, and that of negation."""
    ratings = english_valence()
    is_negated = np.array([term.startswith(_NOT) for term in words.terms], dtype=bool)
    valence = np.array([ratings.get(term.removeprefix(_NOT), 0.0) for term in words.terms], dtype=float)
    kinds = [(sign * valence).clip(min=0) * (is_negated == side) for side in (0, 1) for sign in (1, -1)]
    sums = words.matrix @ np.column_stack([*kinds, is_negated])
    balance = sums[:, :4] @ [1, -1, -1, 1] / (sums[:, :4].sum(axis=1) + _DAMPING)
    return np.column_stack([balance, np.sqrt(sums / (words.matrix.sum(axis=1)[:, None] + 1))])


@lru_cache(maxsize=1)
def feeling_directions(encoder: Encoder) -> Vectors:
    """Among sentence vectors: from pleasant to unpleasant, to the denial of each, and from mild to strong."""

    def mean(words: str, frames: tuple[str, ...]) -> Vectors:
        return encoder.encode([frame.format(word) for frame in frames for word in words.split()]).mean(axis=0)

    pleasant, unpleasant = mean(_PLEASANT, _SAID), mean(_UNPLEASANT, _SAID)
    denials = [mean(_UNPLEASANT, _DENIED) - unpleasant, mean(_PLEASANT, _DENIED) - pleasant]
    return np.array([unpleasant - pleasant, *denials, mean(_UNPLEASANT, _STRONG) - mean(_UNPLEASANT, _MILD)])
