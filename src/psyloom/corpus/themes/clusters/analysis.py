"""The tables of the themes."""

from functools import partial

import numpy as np
import pandas as pd

from psyloom.corpus.posts.account import Account
from psyloom.corpus.themes.clusters.description import Description
from psyloom.corpus.themes.clusters.kmeans import Clusters
from psyloom.corpus.themes.clusters.report import describe
from psyloom.corpus.themes.clusters.sample import Sample
from psyloom.corpus.themes.options import Options
from psyloom.downloads import EncoderId
from psyloom.report.component import Component

_EXAMPLES = 3


def tabulate_themes(
    posts: pd.DataFrame,
    account: Account,
    clusters: Clusters | None,
    levels: pd.DataFrame,
    encoder: EncoderId,
    description: Description,
    by_cluster: pd.DataFrame | None,
    sample: Sample,
    options: Options,
) -> Component:
    """`posts` has every row's cluster, and `by_cluster` their stressors. `levels` is a `ThemeModel.table`.

    Saved themes have no `clusters`.
    """
    tables = {
        "posts": posts,
        "themes": _themes(
            posts.join(account.study.table["person"]), clusters, levels, description, by_cluster
        ),
        "theme_words": description.words,
        "keywords": description.keywords,
        "topic_coherence": description.coherence,
        "bigrams": description.bigrams.drop(columns="typed"),
        "trigrams": description.trigrams.drop(columns="typed"),
        "rows": account.study.account(account.statuses),
    }
    negative = description.trigrams["negative"]
    summary: dict[str, object] = {
        "n_clusters": len(tables["themes"]),
        "n_bigrams": len(description.bigrams),
        "n_trigrams": len(description.trigrams),
        "n_negative_trigrams": int(negative.sum()) if account.language.code == "en" else None,
    }
    if clusters:
        indices, (x, y) = clusters.indices, clusters.positions.T
        votes = [tuple(name for name, its in clusters.votes.items() if its == k) for k in indices.index]
        tables["theme_map"] = posts.loc[posts["fitted"], ["id", "row", "cluster"]].assign(x=x, y=y)
        tables["cluster_indices"] = indices.assign(votes=pd.Series(votes, indices.index)).reset_index()
        summary |= {
            "structure": clusters.structure,
            "votes": clusters.votes,
            "silhouette": clusters.silhouette,
            "agreement": clusters.agreement,
            "weak": clusters.is_weak,
            "unsteady": clusters.is_unsteady,
        }
        if options.quotes:
            tables["examples"] = _examples(posts[posts["fitted"]], sample, clusters)
    return Component(tables, partial(describe, clusters, encoder, sample, account, options), summary=summary)


def _themes(
    posts: pd.DataFrame,
    clusters: Clusters | None,
    levels: pd.DataFrame,
    description: Description,
    stressors: pd.DataFrame | None,
) -> pd.DataFrame:
    broad = levels[levels["parent"].isna()]
    broad = broad.set_axis(pd.Index(broad["theme"].str[1:], name="cluster").astype("Int64"))
    sizes = posts.groupby("cluster")["person"].agg(posts="size", people="nunique")
    table, coherence = broad[["name"]].join(sizes.reindex(broad.index, fill_value=0)), description.coherence
    table = table.assign(share=table["posts"] / table["posts"].sum(), silhouette=np.nan, steadiness=np.nan)
    if clusters:
        table["silhouette"] = pd.Series(clusters.silhouettes).groupby(clusters.labels).mean()
        table["steadiness"] = pd.Series(clusters.steadiness, range(1, clusters.k + 1))
        table.loc[broad["stability"].isna() & (clusters.k > 1), ["silhouette", "steadiness"]] = (
            np.nan
        )  # merged
    table["stability"] = broad["stability"]
    table["topics"] = coherence[coherence["chosen"]].set_index("cluster")["topics"]
    if stressors is not None:
        commonest = stressors.query("posts > 0").groupby("cluster").first()
        table = table.assign(stressor=commonest["stressor"], stressor_share=commonest["share"])
    return table.reset_index()


def _examples(rows: pd.DataFrame, sample: Sample, clusters: Clusters) -> pd.DataFrame:
    """The posts that lie deepest in their cluster."""
    table = rows[["cluster", "id", "row"]].assign(text=sample.texts, silhouette=clusters.silhouettes)
    table = table.drop_duplicates("text")
    deepest = table.sort_values(["cluster", "silhouette"], ascending=[True, False], kind="stable")
    examples = deepest.groupby("cluster").head(_EXAMPLES).reset_index(drop=True)
    return examples.assign(text=examples["text"].map(sample.shown.quote))
