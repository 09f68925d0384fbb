"""Describe every cluster as the paper does: topics, keywords, bigrams and trigrams."""

from collections.abc import Collection, Mapping, Sequence, Set
from typing import NamedTuple

import pandas as pd

from psyloom.corpus.themes.clusters.topics import find_topics, telling_words
from psyloom.corpus.themes.ngrams import Phrase, PhraseCounts, Uses, as_counted, pattern_of
from psyloom.corpus.themes.options import Options, Ranking
from psyloom.corpus.themes.words import NEGATIVE_TONE, Runs, tone
from psyloom.progress import Progress, silent

_TYPES = {
    "phrase": "str",
    "typed": "str",
    "posts": int,
    "corpus_posts": int,
    "people": int,
    "corpus_people": int,
    "ppmi": float,
    "tone": float,
}


class KeyPhrases(NamedTuple):
    """Each has phrase, typed, posts, corpus_posts, ppmi, tone, negative and score, best first.

    Outside English, tone and negative are empty.
    """

    bigrams: pd.DataFrame
    trigrams: pd.DataFrame  # also has pattern


class Description(NamedTuple):
    """What `describe_clusters` gives. Each table starts with the column cluster.

    Attributes
    ----------
    words
        The distinctive words, from `telling_words`.
    keywords, coherence
        The topics' keywords, and the coherence of each number of topics, from `find_topics`.
    bigrams, trigrams
        The phrases, from `key_phrases`.

    Examples
    --------
    >>> from psyloom.corpus.posts import parse_posts
    >>> from psyloom.corpus.themes import count_phrases, describe_clusters, runs_of
    >>> posts = runs_of(parse_posts(["Rent is high.", "Exams are hard."]), 2)
    >>> description = describe_clusters(posts, [1, 2], count_phrases(posts), min_posts=1)
    >>> description.bigrams["phrase"].tolist()
    ['rent high', 'exam hard']
    """

    words: pd.DataFrame
    keywords: pd.DataFrame
    coherence: pd.DataFrame
    bigrams: pd.DataFrame
    trigrams: pd.DataFrame


def describe_clusters(
    posts: Sequence[Runs],
    clusters: Sequence[int],
    counts: PhraseCounts,
    *,
    keywords: int = Options.keywords,
    min_posts: int = Options.min_posts,
    rank: Ranking = Options.rank,
    seed: int = 0,
    progress: Progress = silent,
) -> Description:
    """Find each cluster's distinctive words, its topics and keywords, and the phrases that hold those.

    Parameters
    ----------
    posts
        What `runs_of` gives.
    clusters
        The cluster of each post.
    counts
        What `count_phrases(posts)` gives.
    keywords, min_posts, rank, seed, progress
        As in `find_themes`.

    Examples
    --------
    >>> from psyloom.corpus.posts import parse_posts
    >>> from psyloom.corpus.themes import count_phrases, describe_clusters, runs_of
    >>> posts = runs_of(parse_posts(["Rent is high.", "Exams are hard."]), 2)
    >>> description = describe_clusters(posts, [1, 2], count_phrases(posts), min_posts=1)
    >>> description.keywords["keyword"].tolist()
    ['rent', 'exam']
    """
    numbers = sorted(set(clusters))
    described: list[tuple[pd.DataFrame, ...]] = []
    for number in numbers:
        progress("Finding topics and phrases", len(described), len(numbers))
        own = {place: posts[place] for place, cluster in enumerate(clusters) if cluster == number}
        people = None if counts.people is None else [counts.people[place] for place in own]
        topics = find_topics(
            list(own.values()), people=people, keywords=keywords, min_posts=min_posts, seed=seed
        )
        phrases = key_phrases(
            counts, set(own), set(topics.keywords["keyword"]), min_posts=min_posts, rank=rank
        )
        described.append((*topics, *phrases))
    progress("Finding topics and phrases", len(numbers), len(numbers))
    tables = (
        pd.concat(parts, keys=numbers, names=["cluster"]).reset_index(level=0).reset_index(drop=True)
        for parts in zip(*described, strict=True)
    )
    return Description(telling_words(posts, clusters, people=counts.people, min_posts=min_posts), *tables)


def key_phrases(
    counts: PhraseCounts,
    members: Set[int],
    keywords: Collection[str],
    *,
    min_posts: int = Options.min_posts,
    rank: Ranking = Options.rank,
) -> KeyPhrases:
    """Rank the bigrams of a cluster that hold a keyword, and the trigrams that are glued from bigrams.

    PMI is that of the whole corpus. Within a cluster, it would be highest for words that are foreign to it.

    Parameters
    ----------
    counts
        What `count_phrases` gives for the whole corpus.
    members
        The places of the cluster's posts in the corpus.
    keywords
        The cluster's keywords.
    min_posts, rank
        As in `find_themes`.

    Examples
    --------
    >>> from psyloom.corpus.posts import parse_posts
    >>> from psyloom.corpus.themes import count_phrases, key_phrases, runs_of
    >>> posts = runs_of(parse_posts(["Loud noise causes severe anxiety."] * 2), 2)
    >>> key_phrases(count_phrases(posts), {0, 1}, ["anxiety"]).bigrams["phrase"].tolist()
    ['severe anxiety']
    """

    def chosen(phrases: Mapping[Phrase, Uses], fewest: int) -> dict[Phrase, Uses]:
        return {
            phrase: uses
            for phrase, uses in phrases.items()
            if counts.support(uses.posts & members) >= fewest and any(label in keywords for label in phrase)
        }

    def ranked(phrases: Mapping[Phrase, Uses], **more: object) -> pd.DataFrame:
        rows = []
        for phrase, uses in phrases.items():
            spelt = " ".join(phrase), " ".join(word.typed for word in uses.words)
            own = uses.posts & members
            support = len(own), len(uses.posts), counts.support(own), counts.support(uses.posts)
            rows.append((*spelt, *support, counts.ppmi(phrase), tone(uses.words)))
        table = pd.DataFrame(rows, columns=list(_TYPES)).astype(_TYPES)
        score = table["ppmi"] * (table["people"] if rank == "support" else 1)
        negative = table["tone"] <= NEGATIVE_TONE
        if table["tone"].isna().any():
            negative = pd.Series(pd.NA, table.index, dtype="boolean")
        table = table.assign(negative=negative, score=score.round(10), **more)
        table = as_counted(table[table["ppmi"] > 0], counts.people)
        return table.sort_values(["score", "phrase"], ascending=[False, True], ignore_index=True)

    trigrams = chosen(counts.trigrams, 1)
    glued = {phrase: uses for phrase, uses in trigrams.items() if counts.glue(phrase) >= min_posts}
    patterns = pd.array([pattern_of(uses.words) for uses in glued.values()], dtype="str")
    return KeyPhrases(ranked(chosen(counts.bigrams, min_posts)), ranked(glued, pattern=patterns))
