"""What one cluster is about: its LDA topics, their coherence and keywords, and its distinctive words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import CountVectorizer

from psyloom.corpus.themes.clusters.lda import fit_lda
from psyloom.corpus.themes.ngrams import People, as_counted
from psyloom.corpus.themes.options import Options
from psyloom.corpus.themes.words import Runs

MOST_TOPICS = 6

_POSTS_A_TOPIC = 10
_COHERENCE_WORDS, _WINDOW, _EPSILON = 10, 110, 1e-12
_DISTINCTIVE_RATIO = 2
_KEYWORD_COLUMNS = ["topic", "keyword", "weight", "posts", "people"]


class Topics(NamedTuple):
    keywords: pd.DataFrame  # topic, keyword, weight, posts
    coherence: pd.DataFrame  # topics, coherence, chosen


def find_topics(
    posts: Sequence[Runs],
    *,
    people: People = None,
    keywords: int = Options.keywords,
    min_posts: int = Options.min_posts,
    seed: int = 0,
) -> Topics:
    """Fit each number of topics, keep the most coherent, and take its topics' likeliest nouns and verbs.

    Parameters
    ----------
    posts
        Those of one cluster, from `runs_of`.
    people
        A number for each post's writer.
    keywords
        How many to take from each topic.
    min_posts
        The people, or without them the posts, that a word needs.
    seed
        The same seed gives the same topics.

    Examples
    --------
    >>> from psyloom.corpus.posts import parse_posts
    >>> from psyloom.corpus.themes import find_topics, runs_of
    >>> posts = runs_of(parse_posts(["Loud noise causes severe anxiety."] * 2), 2)
    >>> "anxiety" in set(find_topics(posts).keywords["keyword"])
    True
    """
    words = [[word for run in post for word in run if not word.is_vague] for post in posts]
    documents = [[word.label for word in post] for post in words]
    used = Counter(lemma for document in documents for lemma in set(document))
    writers = range(len(posts)) if people is None else people
    pairs = {
        (writer, lemma) for writer, document in zip(writers, documents, strict=True) for lemma in document
    }
    support = Counter(lemma for _, lemma in pairs)
    vocabulary = np.array(sorted(lemma for lemma, count in support.items() if count >= min_posts))
    if len(vocabulary) < 2:
        rows = [(1, lemma, 1.0, used[lemma], support[lemma]) for lemma in vocabulary]
        found = as_counted(pd.DataFrame(rows, columns=_KEYWORD_COLUMNS), people)
        return Topics(found, pd.DataFrame({"topics": [1], "coherence": np.nan, "chosen": True}))
    counts = csr_array(CountVectorizer(analyzer=list, vocabulary=vocabulary).transform(documents))
    most = max(min(MOST_TOPICS, len(posts) // _POSTS_A_TOPIC, len(vocabulary) // _COHERENCE_WORDS), 1)
    models = {size: _fit(counts, size, seed) for size in range(min(2, most), most + 1)}
    orders = {size: np.argsort(-weights, axis=1, kind="stable") for size, weights in models.items()}
    tops = [vocabulary[row[:_COHERENCE_WORDS]].tolist() for order in orders.values() for row in order]
    sizes = np.repeat(list(models), list(models))
    coherence = pd.Series(c_v(tops, documents)).groupby(sizes).mean().round(10)
    best = coherence.idxmax()

    noun_or_verb: Counter[str] = Counter()  # above 0 for a word that is one more often than not
    for post in words:
        for word in post:
            noun_or_verb[word.label] += 1 if word.kind in "NV" else -1
    rows = [
        (topic, str(vocabulary[place]), weights[place], used[vocabulary[place]], support[vocabulary[place]])
        for topic, (weights, order) in enumerate(zip(models[best], orders[best], strict=True), 1)
        for place in [place for place in order if noun_or_verb[vocabulary[place]] >= 0][:keywords]
    ]
    table = coherence.rename_axis("topics").reset_index(name="coherence")
    return Topics(
        as_counted(pd.DataFrame(rows, columns=_KEYWORD_COLUMNS), people),
        table.assign(chosen=table["topics"] == best),
    )


def _fit(counts: csr_array, topics: int, seed: int) -> np.ndarray:
    """Each topic's word probabilities, the largest topic first."""
    state = np.random.SeedSequence(seed).generate_state(1)[0]
    weights = fit_lda(counts, topics, state)
    totals = weights.sum(axis=1, keepdims=True)
    return (weights / totals)[np.argsort(-totals.ravel(), kind="stable")]


def c_v(topics: Sequence[Sequence[str]], texts: Sequence[Sequence[str]]) -> list[float]:
    """For each topic, the mean cosine between a word's NPMI with the topic's words and the sum of those.

    This is the C_V coherence of Röder et al. (2015), with the same numbers as gensim gives.
    """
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


def telling_words(
    posts: Sequence[Runs],
    clusters: Sequence[int],
    *,
    people: People = None,
    min_posts: int = Options.min_posts,
    most: int = 12,
) -> pd.DataFrame:
    """The words that are at least twice as common in a cluster as outside it, by share times log ratio.

    Parameters
    ----------
    posts
        What `runs_of` gives.
    clusters
        The cluster of each post.
    people
        A number for each post's writer. A share is then the mean of people's own shares.
    min_posts
        The cluster's people, or without them its posts, that a word needs.
    most
        The most words for each cluster.

    Examples
    --------
    >>> from psyloom.corpus.posts import parse_posts
    >>> from psyloom.corpus.themes import runs_of, telling_words
    >>> posts = runs_of(parse_posts(["Rent is high.", "Exams are hard."]), 2)
    >>> telling_words(posts, [1, 2], min_posts=1).query("cluster == 1")["word"].tolist()
    ['high', 'rent']
    """
    lemmas = (
        {word.label for run in post for word in run if word.kind != "R" and not word.is_vague}
        for post in posts
    )
    who = pd.DataFrame({"cluster": clusters, "person": range(len(posts)) if people is None else people})
    used = who.assign(word=list(map(sorted, lemmas))).explode("word").dropna().astype({"word": "str"})
    parts = {}
    for cluster in sorted(set(clusters)):
        (inside, size), (outside, rest) = (
            _uses(used[(used["cluster"] == cluster) == side], who[(who["cluster"] == cluster) == side])
            for side in (True, False)
        )
        elsewhere = outside["weight"].reindex(inside.index, fill_value=0)
        share = inside.pop("weight") / size
        ratio = share * (rest + 1) / (elsewhere + 1)
        parts[cluster] = inside.assign(share=share, share_elsewhere=elsewhere / rest, ratio=ratio)
    table = pd.concat(parts, names=["cluster"]).reset_index()
    ratio = table.pop("ratio")
    is_distinctive = (ratio >= _DISTINCTIVE_RATIO) & (table["people"] >= min_posts)
    kept = table.assign(score=table["share"] * np.log(ratio))[is_distinctive]
    ranked = kept.sort_values(["cluster", "score", "word"], ascending=[True, False, True])
    return as_counted(ranked.groupby("cluster").head(most).reset_index(drop=True), people)


def _uses(used: pd.DataFrame, who: pd.DataFrame) -> tuple[pd.DataFrame, int]:
    """Each word's posts, people and weight, and the number of people. A person's posts weigh 1 together."""
    sizes = who["person"].value_counts()
    by_word = used.assign(weight=1 / used["person"].map(sizes)).groupby("word")
    return by_word.agg(posts=("person", "size"), people=("person", "nunique"), weight=("weight", "sum")), len(
        sizes
    )
