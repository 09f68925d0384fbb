"""What one cluster is about: its LDA topics, their keywords, and the words that tell it from the rest."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer

from psyloom.corpus.themes.coherence import c_v
from psyloom.corpus.themes.words import VAGUE, Runs

MOST_TOPICS = 6

_POSTS_A_TOPIC = 10
_COHERENCE_WORDS = 10
_PASSES = 10
_TELLING_RATIO = 2
_KEYWORD_COLUMNS = ["topic", "keyword", "weight", "posts"]


class Topics(NamedTuple):
    keywords: pd.DataFrame  # topic, keyword, weight, posts
    coherence: pd.DataFrame  # topics, coherence, chosen


def find_topics(posts: Sequence[Runs], *, keywords: int = 15, min_posts: int = 2, seed: int = 0) -> Topics:
    """Fit each number of topics, keep the most coherent, and take its topics' likeliest nouns and verbs."""
    words = [[word for run in post for word in run if word.lemma not in VAGUE] for post in posts]
    documents = [[word.lemma for word in post] for post in words]
    support = Counter(lemma for document in documents for lemma in set(document))
    vocabulary = np.array(sorted(lemma for lemma, count in support.items() if count >= min_posts))
    if len(vocabulary) < 2:
        found = pd.DataFrame(
            [(1, lemma, 1.0, support[lemma]) for lemma in vocabulary], columns=_KEYWORD_COLUMNS
        )
        return Topics(found, pd.DataFrame({"topics": [1], "coherence": np.nan, "chosen": True}))
    counts = CountVectorizer(analyzer=list, vocabulary=vocabulary).transform(documents)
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
            noun_or_verb[word.lemma] += 1 if word.kind in "NV" else -1
    rows = [
        (topic, str(vocabulary[place]), weights[place], support[vocabulary[place]])
        for topic, (weights, order) in enumerate(zip(models[best], orders[best], strict=True), 1)
        for place in [place for place in order if noun_or_verb[vocabulary[place]] >= 0][:keywords]
    ]
    table = coherence.rename_axis("topics").reset_index(name="coherence")
    return Topics(pd.DataFrame(rows, columns=_KEYWORD_COLUMNS), table.assign(chosen=table["topics"] == best))


def _fit(counts: object, topics: int, seed: int) -> np.ndarray:
    """Each topic's word probabilities, the largest topic first."""
    state = np.random.SeedSequence(seed).generate_state(1)[0]
    model = LatentDirichletAllocation(topics, max_iter=_PASSES, max_doc_update_iter=20, random_state=state)
    weights = model.fit(counts).components_
    totals = weights.sum(axis=1, keepdims=True)
    return (weights / totals)[np.argsort(-totals.ravel(), kind="stable")]


def telling_words(
    posts: Sequence[Runs], clusters: Sequence[int], *, min_posts: int = 2, most: int = 12
) -> pd.DataFrame:
    """The words that are at least twice as common in a cluster as outside it, by share times log ratio."""
    used = pd.DataFrame(
        [
            (cluster, lemma)
            for cluster, post in zip(clusters, posts, strict=True)
            for lemma in {word.lemma for run in post for word in run if word.kind != "R"} - VAGUE
        ],
        columns=["cluster", "word"],
    )
    table = used.groupby(["cluster", "word"]).size().reset_index(name="posts")
    size = table["cluster"].map(Counter(clusters))
    elsewhere = table.groupby("word")["posts"].transform("sum") - table["posts"]
    table = table.assign(share=table["posts"] / size, share_elsewhere=elsewhere / (len(posts) - size))
    ratio = table["share"] * (len(posts) - size + 1) / (elsewhere + 1)
    is_telling = (ratio >= _TELLING_RATIO) & (table["posts"] >= min_posts)
    kept = table.assign(score=table["share"] * np.log(ratio))[is_telling]
    ranked = kept.sort_values(["cluster", "score", "word"], ascending=[True, False, True])
    return ranked.groupby("cluster").head(most).reset_index(drop=True)
