"""Load the spaces, and place each category's words in them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import pandas as pd

from psyloom.doors import option, renamed
from psyloom.errors import DataError, ModelUnavailableError, SettingError
from psyloom.fluency.cleaning.analysis import CleanLists
from psyloom.fluency.clusters import Clusters, find_clusters
from psyloom.fluency.options import NO_SPACE, Options
from psyloom.fluency.scope import labelled
from psyloom.language.rules import get_language
from psyloom.language.vectors import ENCODER, WordVectors, large_pipeline, load_word_vectors
from psyloom.notes import Note
from psyloom.progress import Progress
from psyloom.prose import counted, listed, percent
from psyloom.readers.tables.files import FilePath
from psyloom.report.component import Tables

Space = FilePath | WordVectors

# In a medium "news" pipeline, every rarer word borrows the vector of one of these.
_OWN_VECTORS_IN_MEDIUM = 20_000


@dataclass(frozen=True, repr=False)
class Placed:
    """One category's lists in one space, or in none."""

    lists: CleanLists
    space: WordVectors | None = None
    vectors: pd.DataFrame | None = None  # by word
    lacking: pd.Series | None = None  # how often each word with no vector was said
    clusters: Clusters | None = None
    notes: tuple[Note, ...] = ()

    @property
    def space_name(self) -> str:
        return NO_SPACE if self.space is None else self.space.name

    def labelled(self, tables: Tables) -> Tables:
        """With the category and the space in front, and without names and contact details."""
        labels = {"category": self.lists.category.name, "space": self.space_name}
        return self.lists.withholding.apply(
            {name: labelled(table, **labels) for name, table in tables.items()}
        )


def load_spaces(
    wanted: Sequence[Space], language: str, progress: Progress, encoder_model: str | None = None
) -> tuple[list[WordVectors], list[Note]]:
    """By default the language's large spaCy pipeline. Returns the spaces and notes."""
    notes = []

    def load(source: Space) -> WordVectors:
        if isinstance(source, WordVectors):
            return source
        is_medium = "_core_news_md" in Path(source).name
        if is_medium:
            text = (
                f"In {Path(source).name}, only the {_OWN_VECTORS_IN_MEDIUM:,} commonest words have a vector "
                "of their own. The rest borrow one, so they were treated as having none."
            )
            notes.append(Note("borrowed_vectors", text))
        most = _OWN_VECTORS_IN_MEDIUM if is_medium else None
        return load_word_vectors(
            source, language=language, encoder_model=encoder_model, most_words=most, progress=progress
        )

    if encoder_model is not None and ENCODER not in (str(source).lower() for source in wanted):
        raise SettingError(
            f"{option('encoder_model')} chooses the model behind {option('vectors', ENCODER)}. "
            "Give both, or neither."
        )
    if any(str(source).lower() == NO_SPACE for source in wanted):
        if len(wanted) > 1:
            raise SettingError(
                f"{option('vectors', NO_SPACE)} skips all that needs vectors. Give it alone, or leave it out."
            )
        return [], []
    if not wanted:
        large = large_pipeline(get_language(language))
        try:
            return [load(large)], []
        except ModelUnavailableError:
            if language == "en":
                raise
        medium = get_language(language).pipeline
        text = (
            f"{large} is not installed and could not be fetched, so {medium} was used. For the large one, "
            f"run `python -m spacy download {large}`, or give word2vec or fastText vectors with "
            f"{option('vectors')}."
        )
        notes.append(Note("smaller_pipeline", text, "warning"))
        wanted = [medium]
    spaces = [load(source) for source in dict.fromkeys(wanted)]
    names = [space.name for space in spaces]
    return [
        replace(space, name=f"{space.name} ({place})") if names.count(space.name) > 1 else space
        for place, space in enumerate(spaces, 1)
    ], notes


def embed(words: Iterable[str], space: WordVectors) -> pd.DataFrame:
    """A row for each word that has a vector, in alphabetical order.

    Parameters
    ----------
    words
        They may repeat.
    space
        From `psyloom.language.vectors.load_word_vectors`.

    Examples
    --------
    >>> from psyloom import fluency
    >>> from psyloom.language.vectors import load_word_vectors
    >>> list(fluency.embed(["dog", "cat"], load_word_vectors("encoder")).index)
    ['cat', 'dog']
    """
    distinct = sorted(set(words))
    return pd.DataFrame(space.vectors(distinct), index=pd.Index(distinct, dtype=object)).dropna()


def place(lists: CleanLists, space: WordVectors, options: Options) -> Placed:
    category, shown = lists.category.name, lists.withholding.shown_words
    options.progress(f"Measuring {category} in {space.name}", 0, 0)
    counts = pd.Series(Counter(chain.from_iterable(lists.counted)), dtype=int).sort_index()
    vectors = embed(counts.index, space)
    lacking = counts.drop(vectors.index).sort_values(ascending=False, kind="stable")
    notes, clusters = [], None
    if len(lacking):
        examples = listed([word for word in lacking.index if word in shown][:5])
        share = lacking.sum() / counts.sum()
        text = (
            f"In {category}, {space.name} has no vector for {counted(len(lacking), 'word')}, "
            f"{percent(share)} of the responses"
            + (f", such as {examples}" if examples else "")
            + ". Paths skip such words. tables/no_vector.csv lists them."
        )
        notes.append(Note("words_without_vector", text, "warning" if share > 0.1 else "info"))
    twins = vectors.index[vectors.duplicated(keep=False)]
    if counts[twins].sum() > 0.05 * counts.sum():
        text = (
            f"In {space.name}, {counted(len(twins), 'word')} in {category} share a vector with another, and "
            "so are no distance from it. These vectors are pruned: use a large pipeline for distances."
        )
        notes.append(Note("shared_vectors", text, "warning"))
    try:
        with renamed(k="n_clusters"):
            clusters = find_clusters(  # not from the user's seed, which must change nobody's score
                lists.counted, vectors, k=options.n_clusters, clusterings=options.clusterings, shown=shown
            )
    except DataError as reason:
        text = f"There are no clusters, trees or chains for {category} in {space.name}. {reason}"
        notes.append(Note("no_clusters", text))
    return Placed(lists, space, vectors, lacking, clusters, tuple(notes))
