"""Shares of stressors: of posts by the classifier, and of trigrams by a dictionary, as in the paper."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np
import pandas as pd
from scipy import stats

from psyloom.corpus.posts.writers import FEWEST_FOR_AN_INTERVAL
from psyloom.corpus.themes.options import Options
from psyloom.corpus.themes.stressors.model import load_stressor_model
from psyloom.corpus.themes.stressors.report import describe, describe_categories
from psyloom.downloads import EncoderId
from psyloom.language.lexicons.word_lists import stressor_words
from psyloom.readers.lexicons.liwc import WordDictionary
from psyloom.report.component import Component


def count_stressors(
    posts: pd.DataFrame,
    trigrams: pd.DataFrame,
    dictionary: WordDictionary,
    encoder: EncoderId,
    options: Options,
) -> Component:
    model, clusters = load_stressor_model(), posts.groupby("cluster")
    by_cluster = clusters.apply(stressor_shares, model.names).reset_index(level=0).reset_index(drop=True)
    tables = {
        "stressors": stressor_shares(posts, model.names),
        "stressors_by_cluster": by_cluster,
        "dictionary_shares": dictionary_shares(trigrams, dictionary.categories, clusters.size().index),
    }
    summary = {
        "n_confident": int(tables["stressors"]["posts"].sum()),
        "stressor_accuracy_on_sentences": model.measured["accuracy"],
    }
    return Component(tables, partial(describe, encoder, options), dictionary.notes, summary)


def count_categories(
    trigrams: pd.DataFrame, dictionary: WordDictionary, clusters: Iterable[int]
) -> Component:
    """Outside English there is no classifier, and only the user's own dictionary counts."""
    tables = {"dictionary_shares": dictionary_shares(trigrams, dictionary.categories, clusters)}
    return Component(tables, partial(describe_categories, dictionary.name), dictionary.notes)


def stressor_shares(posts: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    """Of the confident posts, the share with each stressor, and its 95% Wilson interval.

    Parameters
    ----------
    posts
        A table with the columns stressor and confident. With a column person, the intervals allow for people
        who wrote several posts.
    names
        The stressors to count.

    Examples
    --------
    >>> import pandas as pd
    >>> from psyloom.corpus.themes import stressor_shares
    >>> posts = pd.DataFrame({"stressor": ["Work", "Work", "School"], "confident": [True, True, False]})
    >>> stressor_shares(posts, ["Work", "School"])["share"].tolist()
    [1.0, 0.0]
    """
    stressors = posts.loc[posts["confident"].fillna(False), "stressor"]
    counts = stressors.value_counts().reindex(names, fill_value=0).sort_values(ascending=False, kind="stable")
    table = counts.rename_axis("stressor").reset_index(name="posts").assign(confident_posts=len(stressors))
    people = (
        posts.loc[posts["confident"].fillna(False), "person"]
        if "person" in posts
        else np.arange(len(stressors))
    )
    low, high = zip(*(_wilson(stressors == name, np.asarray(people)) for name in counts.index), strict=True)
    return table.assign(share=table["posts"] / table["confident_posts"], low=low, high=high)


def _wilson(hits: pd.Series, people: np.ndarray) -> tuple[float, float]:
    """Where people wrote several posts, it is that of equally precise independent ones."""
    own, size = hits.groupby(people).agg(["sum", "size"]), float(len(hits))
    if not size or len(own) < min(size, FEWEST_FOR_AN_INTERVAL):
        return np.nan, np.nan
    share, quantile = hits.mean(), stats.norm.ppf(0.975)
    if len(own) < size:
        variance = (own["sum"] - share * own["size"]).var() * len(own) / size**2
        # A share of 0 or 1 shows nothing of how alike a person's posts are, so they count as one.
        fewest = size**2 / (own["size"] ** 2).sum()
        size = min(share * (1 - share) / max(variance, 1e-12), size) if 0 < share < 1 else fewest
        quantile = stats.t.ppf(0.975, len(own) - 1)
    pull = quantile**2 / size
    margin = np.sqrt(pull * share * (1 - share) + pull**2 / 4)
    low, high = np.clip((share + pull / 2 + np.array([-margin, margin])) / (1 + pull), 0, 1).round(12)
    return low, high


def stressor_dictionary() -> WordDictionary:
    """Load psyloom's own dictionary of stressor words. A language model wrote it, and it is not validated.

    Examples
    --------
    >>> from psyloom.corpus.themes import stressor_dictionary
    >>> "Money" in stressor_dictionary().categories
    True
    """
    return stressor_words()


def with_categories(trigrams: pd.DataFrame, dictionary: WordDictionary) -> pd.DataFrame:
    """Add the categories of each trigram. Its words count as lemmas and as they were most often typed.

    Parameters
    ----------
    trigrams
        A table with the columns phrase and typed, such as `describe_clusters(...).trigrams`.
    dictionary
        What `stressor_dictionary` gives, or a LIWC file that was read.

    Examples
    --------
    >>> import pandas as pd
    >>> from psyloom.corpus.themes import stressor_dictionary, with_categories
    >>> trigrams = pd.DataFrame({"phrase": ["huge old debt"], "typed": ["huge old debts"]})
    >>> with_categories(trigrams, stressor_dictionary())["categories"].tolist()
    [('Money',)]
    """

    def categories(*spellings: str) -> tuple[str, ...]:
        found = set().union(*(dictionary.categories_in(spelling.split()) for spelling in spellings))
        return tuple(category for category in dictionary.categories if category in found)

    found = [categories(*pair) for pair in zip(trigrams["phrase"], trigrams["typed"], strict=True)]
    return trigrams.assign(categories=pd.Series(found, index=trigrams.index, dtype=object))


def dictionary_shares(
    trigrams: pd.DataFrame, categories: Sequence[str], clusters: Iterable[int]
) -> pd.DataFrame:
    """The share of each cluster's trigrams that have a word of each category. One may have several.

    Parameters
    ----------
    trigrams
        A table with the columns cluster and categories, from `with_categories`.
    categories, clusters
        Those to count. Each pair of them gets a row.

    Examples
    --------
    >>> import pandas as pd
    >>> from psyloom.corpus.themes import dictionary_shares
    >>> trigrams = pd.DataFrame({"cluster": 1, "categories": [("Money", "Work"), ("Money",)]})
    >>> dictionary_shares(trigrams, ["Money", "Work"], [1])["share"].tolist()
    [1.0, 0.5]
    """
    rows = []
    for cluster in clusters:
        found = trigrams.loc[trigrams["cluster"] == cluster, "categories"]
        counts = Counter(category for own in found for category in own)
        rows += [(cluster, category, counts[category], len(found)) for category in categories]
    table = pd.DataFrame(rows, columns=["cluster", "category", "trigrams", "all_trigrams"])
    return table.assign(share=table["trigrams"] / table["all_trigrams"])
