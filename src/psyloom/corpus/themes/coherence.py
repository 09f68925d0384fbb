"""The C_V coherence of topics (Röder et al., 2015), with the same numbers as gensim gives."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

_WINDOW = 110
_EPSILON = 1e-12


def c_v(topics: Sequence[Sequence[str]], texts: Sequence[Sequence[str]]) -> list[float]:
    """For each topic, the mean cosine between a word's NPMI with the topic's words and the sum of those."""
    place_of = {word: place for place, word in enumerate(dict.fromkeys(w for topic in topics for w in topic))}
    together, n_windows = np.zeros((len(place_of),) * 2), 0
    for text in texts:
        for windows in _windows(np.array([place_of.get(word, -1) for word in text]), len(place_of)):
            together += windows.T @ windows
            n_windows += len(windows)
    coherences = []
    for topic in topics:
        places = [place_of[word] for word in topic]
        joint = together[np.ix_(places, places)] / n_windows
        alone = np.diag(joint)
        npmi = np.log((joint + _EPSILON) / np.outer(alone, alone)) / -np.log(joint + _EPSILON)
        whole = npmi.sum(axis=0)
        coherences.append(float(np.mean(npmi @ whole / np.linalg.norm(npmi, axis=1) / np.linalg.norm(whole))))
    return coherences


def _windows(words: NDArray[np.int_], count: int) -> Iterator[NDArray[np.float64]]:
    """Which of `count` words each sliding window holds, in blocks of rows. -1 is any other word.

    As in gensim, a word is gone when one of its copies leaves the window, until another enters.
    """
    present = np.zeros(count + 1)
    present[words[:_WINDOW].astype(int)] = 1
    block = [present[:-1].copy()]
    for leaving, entering in zip(words, words[_WINDOW:], strict=False):
        present[leaving], present[entering] = 0, 1
        block.append(present[:-1].copy())
        if len(block) == 1_000:
            yield np.array(block)
            block = []
    yield np.array(block).reshape(-1, count)
