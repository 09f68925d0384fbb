"""Whether posts have subjects at all. If they do, a post's two halves are more alike than halves of two."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from scipy import stats

from psyloom.arrays import Vectors
from psyloom.language.english import split_sentences

LEVEL = 0.01

_MOST_TESTED, _FEWEST_TESTED, _WORDS_A_HALF = 300, 5, 60


def subjects_p(texts: Sequence[str], people: Sequence[int], encode: Callable[[list[str]], Vectors]) -> float:
    """One-sided, over people. It is NaN where too few texts can be halved, as with answers of one word."""
    step = -(-len(texts) // _MOST_TESTED)
    tested = pd.DataFrame({"text": texts, "person": people}).sort_values("text", kind="stable")[::step]
    tested = tested.drop_duplicates("text")
    parts, words = tested["text"].map(split_sentences), tested["text"].str.split()
    # Grammar alone ties the words of a sentence together, so sentences are cut only for want of others.
    parts = parts if (parts.map(len) > 1).mean() >= 0.5 else words
    parts = parts[parts.map(len) > 1]
    if tested.loc[parts.index, "person"].nunique() < _FEWEST_TESTED:
        return np.nan
    first = encode([" ".join(" ".join(own[: len(own) // 2]).split()[-_WORDS_A_HALF:]) for own in parts])
    second = encode([" ".join(" ".join(own[len(own) // 2 :]).split()[:_WORDS_A_HALF]) for own in parts])
    alike = ((first - first.mean(axis=0)) * (second - second.mean(axis=0))).sum(axis=1)
    by_person = pd.Series(alike, parts.index).groupby(tested["person"]).mean()
    if np.isclose(by_person.std(), 0):
        return float(by_person.mean() < 1e-6)
    return float(stats.ttest_1samp(by_person, 0, alternative="greater").pvalue)
