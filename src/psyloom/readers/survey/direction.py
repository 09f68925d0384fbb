"""What the labels say of a scale's ends: whether a higher code means more of what the item says, or less."""

from collections.abc import Mapping

import numpy as np

from psyloom.readers.degrees import rank_labels
from psyloom.readers.missing import is_customary_missing_code
from psyloom.readers.scales import is_non_answer, known_scales


def worded_steps(labels: Mapping[float, str]) -> dict[float, str]:
    """The labels that are answers and hold words, from the lowest code up."""
    return {
        code: label
        for code, label in sorted(labels.items())
        if any(map(str.isalpha, label)) and not is_customary_missing_code(code) and not is_non_answer(label)
    }


def is_descending(labels: Mapping[float, str]) -> bool | None:
    """True for 1 = yes and 2 = no. None if the words do not say, as in 1 = liberal and 5 = conservative."""
    if len(worded := tuple(worded_steps(labels).values())) < 2:
        return False
    if len(levels := rank_labels(worded).levels) == len(worded):
        steps = np.diff([levels[label] for label in worded])
        return bool(steps.max() <= 0 and steps.min() < 0)
    # One end, such as "Never", may be known though the rest is not.
    fall = _end(worded[0]) - _end(worded[-1])
    return fall > 0 if fall else None


def _end(label: str) -> int:
    """1 if the known scales have this label only at the top, -1 if only at the bottom, and else 0."""
    steps = ((scale.step(label), max(scale.steps.values())) for scale in known_scales())
    places = {step / top for step, top in steps if step is not None}
    return int(places == {1}) - int(places == {0})
