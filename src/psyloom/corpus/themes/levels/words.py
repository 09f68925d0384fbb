"""The words that tell each theme from the others, which are its name until the user gives one."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from psyloom.corpus.themes.clusters.sample import Sample
from psyloom.corpus.themes.clusters.topics import telling_words
from psyloom.corpus.themes.hierarchy import Labels
from psyloom.corpus.themes.model import Reading, ThemeModel
from psyloom.corpus.themes.words import Runs, Word
from psyloom.language.encoders.sentences import Sentences, sentences_of

UNNAMED, TOO_FEW, WHOLE = "no telling word", "too few for a theme", "all posts"

_WORDS_IN_A_NAME, _LETTERS_OF_A_STEM = 4, 4
_RAREST_IN_A_NAME = 0.05  # of the theme's posts. Rarer words would give a subject to a theme that has none.
_FEWEST_NAMED = 0.2  # the shares of a name's words, added up
_WORD = re.compile(r"\w+")


def fine_words(
    sample: Sample, sentences: Sentences, labels: np.ndarray, language: str, min_posts: int
) -> pd.DataFrame:
    """`telling_words` of passages, each all that one post says on one theme. `labels` are the sentences'."""
    starts, passages, themes, people = sentences.weights.indptr, list[Runs](), list[int](), []
    for turn, (place, runs) in enumerate(sample.runs.items()):
        own, parts = labels[starts[place] : starts[place + 1]], defaultdict[int, list[Sequence[Word]]](list)
        for run, at in zip(
            runs, _places(runs, sentences_of(sample.texts.iloc[place], language)), strict=True
        ):
            parts[int(own[at])].append(run)
        passages += parts.values()
        themes += parts
        people += [turn if sample.people is None else sample.people[turn]] * len(parts)
    if not passages:
        return pd.DataFrame(columns=["cluster", "word", "share"])
    by = None if sample.people is None else people
    return telling_words(passages, themes, people=by, min_posts=min_posts)


def _places(runs: Runs, sentences: Sequence[str]) -> list[int]:
    """The sentence of each run. The parser divides a text in its own way, so they are matched by words."""
    held, places = [set(_WORD.findall(sentence.lower())) for sentence in sentences], [0]
    for run in runs:
        words, last = set(_WORD.findall(" ".join(word.typed for word in run).lower())), places[-1]
        whole = (at for at in range(last, len(held)) if words <= held[at])
        place = next(whole, None)
        places.append(int(np.argmax([len(words & own) for own in held])) if place is None else place)
    return places[1:]


def with_words(
    model: ThemeModel,
    reading: Reading,
    sample: Sample,
    fine: pd.DataFrame,
    small: Sequence[int],
    min_posts: int,
) -> ThemeModel:
    """With each theme's words and key.

    `reading` is that of the fitted texts, `fine` is from `fine_words`, and `small` are no themes.
    """
    leading, found = reading.leading[list(sample.runs)].tolist(), model.found
    broad = telling_words(list(sample.runs.values()), leading, people=sample.people, min_posts=min_posts)
    k = int(found["parent"].isna().sum())
    numbered = pd.concat([broad, fine.assign(cluster=fine["cluster"] + k + 1)])
    parents = model.hierarchy.parents
    first = _names(numbered, parents if model.hierarchy.broad is None else None)
    words = first.reindex(range(1, len(found) + 1)).fillna(UNNAMED)
    words = words.mask(words.index.isin(small), TOO_FEW).mask(np.full(len(words), k == 1), WHOLE)
    texts = hashlib.sha256("\n".join(sample.texts).encode(errors="replace")).digest()
    members = [parents[reading.labels] == at for at in range(k)] + [
        reading.labels == at for at in range(len(found) - k)
    ]
    # A spreadsheet would read a key of digits as a number.
    keys = ["k" + hashlib.sha256(texts + own.tobytes()).hexdigest()[:10] for own in members]
    return replace(model, found=found.assign(words=pd.array(words, dtype="str"), key=keys))


def _names(words: pd.DataFrame, parents: Labels | None) -> pd.Series:
    """By `cluster`, which counts the broad themes from 1 and then the fine ones.

    With `parents`, the broad themes are groups of fine ones, and take their words in turn. The posts that
    such a group leads may be few, and are mostly about other things.
    """
    words = words[words["share"] >= _RAREST_IN_A_NAME]
    reach = words.groupby("cluster")["share"].agg(lambda shares: shares.nlargest(_WORDS_IN_A_NAME).sum())
    words = words[words["cluster"].map(reach) >= _FEWEST_NAMED]
    if parents is not None and len(parents) > (k := parents.max() + 1):
        fine = words[words["cluster"] > k]
        in_turn = fine.iloc[np.argsort(fine.groupby("cluster").cumcount().to_numpy(), kind="stable")]
        words = pd.concat([in_turn.assign(cluster=parents[in_turn["cluster"].astype(int) - k - 1] + 1), fine])
    return words.groupby("cluster")["word"].agg(_name)


def _name(words: Iterable[str]) -> str:
    """The first few, without a second form of one, such as "depressed" after "depression"."""
    firsts: dict[tuple[str, str], str] = {}
    for word in words:
        negator, _, lemma = word.rpartition(" ")
        firsts.setdefault((negator, lemma[:_LETTERS_OF_A_STEM].lower()), word)
    return ", ".join(list(firsts.values())[:_WORDS_IN_A_NAME])
