"""What may be claimed of the clusters. The weakness of the evidence comes first."""

from collections import Counter
from collections.abc import Sequence

import pandas as pd

from psyloom.corpus.themes.clusters.evidence import RECURRING
from psyloom.corpus.themes.clusters.kmeans import Clusters
from psyloom.corpus.themes.clusters.subjects import LEVEL
from psyloom.corpus.themes.options import Options
from psyloom.doors import option
from psyloom.notes import Note
from psyloom.prose import coefficient, counted, listed, p_statement, percent

_THEMES_NAMED = 8
_CODES = {"clear": "themes", "unclear": "themes_unclear", "none": "no_themes"}


def about_themes(themes: pd.DataFrame, clusters: Clusters, options: Options) -> Note:
    posts, is_asked = f"{themes['posts'].sum():,} posts", options.n_clusters or options.clusters_by == "vote"
    halves = f"adjusted Rand index {coefficient(clusters.agreement)}"
    named = _named(themes, clusters.small)
    merged = f", and were merged into {len(themes)}" * (len(themes) < clusters.k)
    if clusters.structure == "clear":
        overlap = "The clusters are weak, and overlap, but the" if clusters.is_weak else "The"
        text = (
            f"{overlap} {posts} fall into {clusters.k} themes that recur in separate halves of the people "
            f"({halves}, mean silhouette {coefficient(clusters.silhouette)}){merged}: {named}."
        )
    elif clusters.k == 1:
        text = (
            f"The {posts} show no distinct themes: {_doubt(clusters)}. They are described as a whole. "
            f"{option('n_clusters')} divides them all the same."
        )
    elif clusters.centroids.hierarchy is not None:
        text = (
            "The evidence supports no one number of broad themes. As a summary only, the fine themes were "
            f"put into {clusters.k} groups ({halves} between halves of the people){merged}. The {posts} "
            f"are led by {named}."
        )
    else:
        subject = f"The evidence does not support {clusters.k} themes"
        if not is_asked:
            subject = "The evidence supports no one number of themes"
        text = f"{subject}: {_doubt(clusters)}. As a summary only, the {posts} were divided into {named}."
        text += f" They are what is left of {clusters.k} clusters after merging." * bool(merged)
    code, is_firm = _CODES[clusters.structure], clusters.structure == "clear" and not clusters.is_weak
    if clusters.is_borderline:
        return Note(
            f"{code}_borderline", f"Borderline, so another seed may decide otherwise. {text}", "warning"
        )
    return Note(code, text, "info" if is_firm else "warning")


def about_saved_themes(themes: pd.DataFrame) -> Note:
    text = (
        "Saved themes were applied, and were not tested on these texts. The "
        f"{counted(themes['posts'].sum(), 'post')} are led by {_named(themes[themes['posts'] > 0])}."
    )
    return Note("saved_themes", text)


def _doubt(clusters: Clusters) -> str:
    if clusters.small:
        return f"{counted(len(clusters.small), 'cluster has', 'clusters have')} too few posts or people"
    if clusters.structure == "none" and clusters.p_subjects >= LEVEL:
        return (
            "the two halves of a post are not clearly more alike than those of different posts "
            f"({p_statement(clusters.p_subjects)}, against a level of {coefficient(LEVEL)}), and no separate "
            "groups recur"
        )
    if clusters.k == 1:
        return "no division gives clusters that are both large enough and unlike each other"
    if (least := min(clusters.agreement, clusters.steadiness.min())) < RECURRING:
        measure = "adjusted Rand index" if least == clusters.agreement else "least steady cluster's overlap"
        return (
            f"separate halves of the people give other clusters ({measure} {coefficient(least)}, where "
            f"{coefficient(RECURRING)} is needed)"
        )
    return "the clusters recur, but there are no gaps between them, so other numbers would do as well"


def _named(themes: pd.DataFrame, small: Sequence[int] = ()) -> str:
    large, repeats = themes[~themes["cluster"].isin(small)], has_repeats(themes)
    large = large.sort_values("posts", ascending=False, kind="stable")
    named = [
        f"T{theme.cluster} {theme.name} ({percent(theme.share)}"
        + (f", by {counted(theme.people, 'person', 'people')})" if repeats else ")")
        for theme in large.head(_THEMES_NAMED).itertuples()
    ]
    rest = len(themes) - len(named)
    return "; ".join(named + [f"{'and ' * bool(named)}{counted(rest, 'smaller cluster')}"] * bool(rest))


def has_repeats(themes: pd.DataFrame) -> bool:
    return bool((themes["people"] < themes["posts"]).any())


def about_vote(clusters: Clusters) -> str:
    votes = Counter(clusters.votes.values()).most_common()
    counts = listed(f"{count} for {k}" for k, count in votes)
    return (
        f"Of {len(clusters.votes)} indices of the number of clusters, the votes were {counts}. Such indices "
        "choose some number in any data, so they are no evidence that there are themes."
    )
