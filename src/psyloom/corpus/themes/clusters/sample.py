"""The posts that clusters, phrases and the graph are fitted on: a sample, without copies."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from psyloom.corpus.posts.reading import Posts
from psyloom.corpus.posts.targets import check_targets
from psyloom.corpus.posts.tokens import parse_posts, without_withheld
from psyloom.corpus.posts.writers import support_of
from psyloom.corpus.themes.clusters.kmeans import check_enough_posts
from psyloom.corpus.themes.ngrams import People, near_copies
from psyloom.corpus.themes.options import FEWEST_POSTS, Options
from psyloom.corpus.themes.words import Runs, runs_of
from psyloom.doors import option
from psyloom.notes import Note
from psyloom.privacy import Shown
from psyloom.prose import counted
from psyloom.readers.study.study import WORDS_OF_A_COPY


class Sample(NamedTuple):
    texts: pd.Series  # by their rows in the corpus
    runs: dict[int, Runs]  # by their places in `texts`, without the edited copies
    people: People  # of the `runs`, in their order, if support counts people
    shown: Shown
    is_partial: bool
    n_copies: int
    notes: list[Note]


def parse_sample(posts: Posts, options: Options) -> Sample:
    """Too few posts, and targets that none of them uses, are refused before the parser is loaded."""
    posts.require(
        *((FEWEST_POSTS, "Finding themes") if options.model is None else (1, "Applying saved themes"))
    )
    texts, language = posts.table.loc[posts.used, "text"], posts.language.code
    originals = texts[~(texts.duplicated() & (texts.str.count(r"\s") + 1 >= WORDS_OF_A_COPY))]
    drawn = np.random.default_rng(options.seed).permutation(len(originals))[: options.sample]
    fitted = originals.iloc[np.sort(drawn)]
    if options.model is None:
        check_enough_posts(fitted.nunique(), options.n_clusters)
    if options.targets:
        check_targets(options.targets, texts, language)
    tokens = parse_posts(list(fitted), language=language, jobs=options.jobs, progress=options.progress)
    runs = runs_of(without_withheld(tokens, posts.shown), len(fitted), language)
    copies, (is_by_people, notes) = near_copies(runs), support_of(posts.people[posts.used])
    if n_copies := len(texts) - len(originals) + len(copies):
        text = (
            f"{counted(n_copies, 'post')} repeated another, word for word or lightly edited. Copies are "
            "assigned like any post, but add nothing to a phrase's support."
        )
        notes.append(Note("copied_posts", text))
    if is_partial := len(fitted) < len(originals):
        text = (
            f"Clusters, phrases and the graph come from a random sample of {len(fitted):,} of the "
            f"{len(texts):,} posts ({option('sample')}, seed {options.seed}). Every post was then "
            "assigned."
        )
        notes.append(Note("sampled_rows", text))
    kept = {place: post for place, post in enumerate(runs) if place not in copies}
    people = posts.people[fitted.index[list(kept)]].tolist() if is_by_people else None
    return Sample(fitted, kept, people, posts.shown, is_partial, n_copies, notes)
