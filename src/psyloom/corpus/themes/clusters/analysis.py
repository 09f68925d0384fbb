"""The tables of the themes."""

from functools import partial

import pandas as pd

from psyloom.corpus.posts.account import Account
from psyloom.corpus.themes.clusters.description import Description
from psyloom.corpus.themes.clusters.kmeans import Clusters
from psyloom.corpus.themes.clusters.report import describe
from psyloom.corpus.themes.clusters.sample import Sample
from psyloom.corpus.themes.clusters.topics import telling_words
from psyloom.corpus.themes.options import Options
from psyloom.report.component import Component

_WORDS_IN_A_NAME, _WORDS_OF_A_PART, _EXAMPLES = 4, 7, 3


def tabulate_themes(
    posts: pd.DataFrame,
    account: Account,
    clusters: Clusters,
    description: Description,
    by_cluster: pd.DataFrame,
    sample: Sample,
    options: Options,
) -> Component:
    """`posts` has every row's cluster, and `by_cluster` each cluster's stressors."""
    indices, (x, y) = clusters.indices, clusters.positions.T
    votes = [tuple(name for name, its in clusters.votes.items() if its == k) for k in indices.index]
    tables = {
        "posts": posts,
        "themes": _themes(posts.join(account.study.table["person"]), clusters, description, by_cluster),
        "theme_words": description.words,
        "theme_map": posts.loc[posts["fitted"], ["id", "row", "cluster"]].assign(x=x, y=y),
        "cluster_indices": indices.assign(votes=pd.Series(votes, indices.index)).reset_index(),
        "keywords": description.keywords,
        "topic_coherence": description.coherence,
        "bigrams": description.bigrams.drop(columns="typed"),
        "trigrams": description.trigrams.drop(columns="typed"),
        "rows": account.study.account(account.statuses),
    }
    if clusters.finer is not None:
        tables["finer_themes"] = _finer_themes(sample, clusters, options.min_posts)
    if options.quotes:
        tables["examples"] = _examples(posts[posts["fitted"]], sample, clusters)
    summary = {
        "n_clusters": clusters.k,
        "structure": clusters.structure,
        "votes": clusters.votes,
        "silhouette": clusters.silhouette,
        "agreement": clusters.agreement,
        "weak": clusters.is_weak,
        "unsteady": clusters.is_unsteady,
        "n_bigrams": len(description.bigrams),
        "n_trigrams": len(description.trigrams),
        "n_negative_trigrams": int(description.trigrams["negative"].sum()),
    }
    return Component(
        tables, partial(describe, clusters, sample.is_partial, account.on_people, options), summary=summary
    )


def _themes(
    posts: pd.DataFrame, clusters: Clusters, description: Description, stressors: pd.DataFrame
) -> pd.DataFrame:
    table, coherence = (
        posts.groupby("cluster")["person"].agg(posts="size", people="nunique"),
        description.coherence,
    )
    words = description.words.groupby("cluster").head(_WORDS_IN_A_NAME)
    names = words.groupby("cluster")["word"].agg(", ".join).reindex(table.index).fillna("no telling word")
    names = names.mask(names.index.isin(clusters.small), "too few for a theme")
    names = names.mask(pd.Series(clusters.k == 1, names.index), "all posts")
    commonest = stressors.query("posts > 0").groupby("cluster").first()
    table = table.assign(
        share=table["posts"] / table["posts"].sum(),
        silhouette=pd.Series(clusters.silhouettes).groupby(clusters.labels).mean(),
        steadiness=pd.Series(clusters.steadiness, range(1, clusters.k + 1)),
        topics=coherence[coherence["chosen"]].set_index("cluster")["topics"],
        stressor=commonest["stressor"],
        stressor_share=commonest["share"],
    )
    return names.to_frame("name").join(table).reset_index()


def _finer_themes(sample: Sample, clusters: Clusters, min_posts: int) -> pd.DataFrame:
    """The distinctive words of `clusters.finer`, and where each part comes from."""
    both = pd.DataFrame({"part": clusters.finer, "cluster": clusters.labels})
    labels = both["part"][list(sample.runs)].tolist()
    words = telling_words(
        list(sample.runs.values()), labels, people=sample.people, min_posts=min_posts, most=_WORDS_OF_A_PART
    )
    parts = both.groupby("part")["cluster"].agg(cluster=lambda own: own.mode()[0], share="size")
    parts = parts.assign(share=parts["share"] / len(both), words=words.groupby("cluster")["word"].agg(tuple))
    return parts.sort_values(["cluster", "share"], ascending=[True, False], ignore_index=True)


def _examples(rows: pd.DataFrame, sample: Sample, clusters: Clusters) -> pd.DataFrame:
    """The posts that lie deepest in their cluster."""
    table = rows[["cluster", "id", "row"]].assign(text=sample.texts, silhouette=clusters.silhouettes)
    table = table.drop_duplicates("text")
    deepest = table.sort_values(["cluster", "silhouette"], ascending=[True, False], kind="stable")
    examples = deepest.groupby("cluster").head(_EXAMPLES).reset_index(drop=True)
    return examples.assign(text=examples["text"].map(sample.shown.quote))
