"""Measure one category: the scores, and in each space the paths, clusters, trees and chains."""

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from itertools import chain

import numpy as np
import pandas as pd

from psyloom.errors import DataError
from psyloom.fluency.categories import Category
from psyloom.fluency.cleaning import Cleaned
from psyloom.fluency.clusters import explorative_potential, find_clusters
from psyloom.fluency.comparisons import person_means
from psyloom.fluency.geometry import embed, measure_paths
from psyloom.fluency.measures import COUNT, MEASURES
from psyloom.fluency.scoring import score_lists
from psyloom.fluency.settings import Settings
from psyloom.fluency.spaces import NO_SPACE
from psyloom.fluency.structure_tables import labelled, structure_tables
from psyloom.fluency.word_map import MOST_STEPS, choose_paths, map_words
from psyloom.language.vectors import WordVectors
from psyloom.progress import Progress
from psyloom.prose import counted, listed, percent

Tables = dict[str, pd.DataFrame]

_OF_A_SPACE = ["n_no_vector", *(name for name, measure in MEASURES.items() if measure.needs_space)]


def measure_category(
    owners: pd.DataFrame,
    cleaned: Cleaned,
    category: Category,
    spaces: Sequence[WordVectors],
    settings: Settings,
    shown: Set[str],
    notes: list[str],
    jobs: int,
    progress: Progress,
) -> Iterator[Tables]:
    """The tables of each space. `owners` has a row for each list, and `notes` is added to.

    Only the words in `shown` name a cluster, or stand on the map or in a note.
    """
    words = cleaned.words
    members = set(words.loc[words["in_category"].fillna(False), "word"]) if category.members else None
    lists = _as_lists(words, owners.index)
    scores = score_lists(lists, members, cleaned.scheme if category.scheme else None).set_axis(owners.index)
    if settings.drop_intrusions and members is not None:
        lists = [[word for word in said if word in members] for said in lists]
        scores[COUNT] = scores["n_correct"].astype(int)
    if words["interval"].notna().any():
        scores["mean_interval"] = words.groupby("row")["interval"].mean()
    scores = owners.join(scores)
    lacks_clusters = scores["cluster_size_static"].isna() & bool(category.scheme)
    reasons = pd.Series(np.where(lacks_clusters, "no word is in the scheme", ""), owners.index)
    standing = [] if category.members else ["the category has no member list"]
    standing += [] if category.scheme else ["the category has no scheme"]
    measured_in: Sequence[WordVectors | None] = spaces or (None,)
    for space in measured_in:
        name = NO_SPACE if space is None else space.name
        tables: Tables = {}
        if space is None:
            paths = pd.DataFrame({"reason": "no vectors were asked for"}, owners.index)
        else:
            progress(f"Measuring {category.name} in {name}", 0, 0)
            paths, tables = _in_space(scores, lists, category, space, settings, shown, notes, jobs, progress)
        people = scores.join(paths.reindex(columns=_OF_A_SPACE))
        why = [
            "; ".join(filter(None, [*found, *standing]))
            for found in zip(paths["reason"], reasons, strict=True)
        ]
        people["reason"] = pd.Series(why, owners.index).mask(scores["n_responses"] == 0, "the list is empty")
        people.insert(4, "space", name)
        yield {"people": people} | {
            key: labelled(table, category=category.name, space=name) for key, table in tables.items()
        }


def _in_space(
    scores: pd.DataFrame,
    lists: list[list[str]],
    category: Category,
    space: WordVectors,
    settings: Settings,
    shown: Set[str],
    notes: list[str],
    jobs: int,
    progress: Progress,
) -> tuple[pd.DataFrame, Tables]:
    counts = pd.Series(Counter(chain.from_iterable(lists)), dtype=int).sort_index()
    vectors = embed(counts.index, space)
    members = embed((category.members[key] for key in category.core), space)
    paths = measure_paths(
        lists, vectors, members, metric=settings.metric, rise=settings.rise, fall=settings.fall
    )
    paths = paths.set_axis(scores.index)
    lacking = counts.drop(vectors.index).sort_values(ascending=False, kind="stable")
    tables = {"no_vector": lacking.rename_axis("word").reset_index(name="count")}
    notes += _about_vectors(category.name, space.name, counts, lacking, vectors, shown)
    try:
        clusters = find_clusters(lists, vectors, k=settings.n_clusters, seed=settings.seed, shown=shown)
    except DataError as reason:
        notes.append(f"There are no clusters, trees or chains for {category.name} in {space.name}. {reason}")
        return paths.assign(reason=paths["reason"].replace("", "too few words for clusters")), tables
    paths = paths.join(explorative_potential(lists, clusters).set_axis(scores.index))
    means = person_means(scores.join(paths).assign(space=space.name), settings.covariates)
    tables |= {
        "elbow": clusters.elbow,
        "clusters": clusters.table.reset_index(),
        "word_clusters": clusters.words.reset_index().sort_values(
            ["cluster", "count"], ascending=[True, False]
        ),
    }
    tables |= structure_tables(lists, list(scores["id"]), means, clusters, settings, jobs, progress)
    steps = []
    for row in choose_paths(scores, settings.paths):
        said = [word for word in dict.fromkeys(lists[scores.index.get_loc(row)]) if word in vectors.index]
        about = scores.loc[row, ["id", "group", "list"]].tolist()
        steps += [(*about, step, word) for step, word in enumerate(said[:MOST_STEPS], 1) if word in shown]
    tables["map_paths"] = pd.DataFrame(steps, columns=["id", "group", "list", "step", "word"])
    tables["map"] = map_words(clusters, list(tables["map_paths"]["word"]), shown, settings.seed)
    return paths, tables


def _as_lists(words: pd.DataFrame, rows: pd.Index) -> list[list[str]]:
    lists: dict[int, list[str]] = {row: [] for row in rows}
    for row, word in zip(words["row"].tolist(), words["word"].tolist(), strict=True):
        lists[row].append(word)
    return list(lists.values())


def _about_vectors(
    category: str, space: str, counts: pd.Series, lacking: pd.Series, vectors: pd.DataFrame, shown: Set[str]
) -> list[str]:
    notes = []
    if len(lacking):
        examples = listed([word for word in lacking.index if word in shown][:5])
        notes.append(
            f"In {category}, {space} has no vector for {counted(len(lacking), 'word')}, "
            f"{percent(lacking.sum() / counts.sum())} of the responses"
            + (f", such as {examples}" if examples else "")
            + ". Paths skip such words. tables/no_vector.csv lists them."
        )
    twins = vectors.index[vectors.duplicated(keep=False)]
    if counts[twins].sum() > 0.05 * counts.sum():
        notes.append(
            f"In {space}, {counted(len(twins), 'word')} in {category} share a vector with another, and so "
            "are no distance from it. These vectors are pruned: use a large pipeline for distances."
        )
    return notes
