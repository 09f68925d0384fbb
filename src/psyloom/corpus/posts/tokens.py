"""Parse cleaned posts into the table of tokens, in batches, with names and links kept hidden."""

import gc
import re
import textwrap
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from psyloom.doors import option
from psyloom.errors import SettingError
from psyloom.language.cleaning import EMOJI
from psyloom.language.english import split_sentences
from psyloom.language.pipelines import load_pipeline, locate_pipeline
from psyloom.language.rules import get_language
from psyloom.language.tokens import parse, token_table
from psyloom.parallel.batches import map_batches
from psyloom.privacy import NAME, PLACEHOLDER, USER, Shown
from psyloom.progress import Progress, silent

if TYPE_CHECKING:
    from spacy.language import Language as Pipeline

DEFAULT_PIPELINE = get_language("en").pipeline

_LONGEST_PIECE = 2_000  # characters. The parser's memory grows with what it reads at once.
_PIECES_AT_ONCE = 24
_MOST_WORDS_REMEMBERED = 300_000  # spaCy keeps every new word, so on a long stream it is loaded afresh
# The parser needs a word in the place of a placeholder. No real "Alex" is left after cleaning.
_PERSON, _THING = "alex", "url"


def parse_posts(
    texts: Sequence[str],
    *,
    language: str = "en",
    pipeline: str | None = None,
    jobs: int = 1,
    progress: Progress = silent,
) -> pd.DataFrame:
    """Parse posts into a table with a row for each token, at about 30 bytes each.

    Parameters
    ----------
    texts
        Cleaned texts, such as `read_posts(...).texts`.
    language
        The code or name of their language.
    pipeline
        The name or folder of a spaCy pipeline for that language, in the place of its usual one.
    jobs
        The number of processes.
    progress
        Called with the step, the work done and the total.

    Examples
    --------
    >>> from psyloom.corpus.posts import parse_posts
    >>> tokens = parse_posts(["I cannot sleep."])
    >>> [node for node in tokens["node"] if node]
    ['I', 'not sleep']
    """
    own = get_language(language)
    task = partial(
        parse_batch, pipeline=prepare_parser(pipeline or own.pipeline, progress), language=own.code
    )
    try:
        parts = [
            tokens.assign(post=tokens["post"] + np.int32(rows.start))
            for rows, tokens in map_batches(task, texts, jobs=jobs, step="Parsing", progress=progress)
        ] or [task([])]
    finally:
        release_parser()
    return pd.DataFrame(
        {
            name: union_categoricals([part[name] for part in parts], sort_categories=True)
            if isinstance(kind, pd.CategoricalDtype)
            else np.concatenate([part[name] for part in parts])
            for name, kind in parts[0].dtypes.items()
        }
    )


def parse_batch(texts: Sequence[str], pipeline: str = DEFAULT_PIPELINE, language: str = "en") -> pd.DataFrame:
    """A pure function of its arguments. The process keeps the pipeline until `release_parser`."""
    if len(parser(pipeline, language).vocab) > _MOST_WORDS_REMEMBERED:
        release_parser()
    pieces = [(post, piece) for post, text in enumerate(texts) for piece in _pieces(text)]
    own = get_language(language)
    docs = parse((piece for _, piece in pieces), own, parser(pipeline, language), _PIECES_AT_ONCE)
    numbered = zip((post for post, _ in pieces), docs, strict=True)
    tokens = token_table(numbered, own, informal=True, hides=_is_stand_in)
    return tokens.drop(columns="is_pronoun").astype({"head": "int16"})  # a piece is short, and a corpus long


def without_withheld(tokens: pd.DataFrame, shown: Shown) -> pd.DataFrame:
    """Words that may not be shown are then as hidden as names are."""
    pairs = tokens.loc[tokens["is_word"], ["lemma", "form"]].drop_duplicates().itertuples(index=False)
    is_withheld = tokens["form"].isin([form for base, form in pairs if not shown.shows_word(base, form)])
    return tokens.assign(
        is_hidden=tokens["is_hidden"] | is_withheld, is_content=tokens["is_content"] & ~is_withheld
    )


def prepare_parser(pipeline: str | None, progress: Progress) -> str:
    """Fetch the pipeline if need be, before any worker asks for it."""
    name = pipeline or DEFAULT_PIPELINE
    locate_pipeline(name, progress=progress)
    return name


@lru_cache(maxsize=1)
def parser(pipeline: str, language: str) -> "Pipeline":
    loaded = load_pipeline(pipeline)
    if loaded.lang != language:
        raise SettingError(
            f"The texts are read as {get_language(language).name}, and {pipeline} is for another language. "
            f"Leave out {option('pipeline')}."
        )
    return loaded


def release_parser() -> None:
    parser.cache_clear()
    gc.collect()  # a pipeline is full of cycles


def _pieces(text: str) -> Iterator[str]:
    """Each line alone, and a long one in runs of whole sentences."""
    text = PLACEHOLDER.sub(
        lambda match: f" {_PERSON.title()}" if match[0] in (NAME, USER) else f" {_THING}", text
    )
    for line in EMOJI.sub(" ", text).replace("\u2010", "-").splitlines():
        if len(line) <= _LONGEST_PIECE:
            if line.strip():
                yield line
            continue
        piece = ""
        for sentence in split_sentences(line):
            for part in textwrap.wrap(sentence, _LONGEST_PIECE, break_on_hyphens=False):
                if piece and len(piece) + len(part) >= _LONGEST_PIECE:
                    yield piece
                    piece = ""
                piece += f" {part}"
        if piece:
            yield piece


@lru_cache(maxsize=100_000)
def _is_stand_in(form: str) -> bool:
    return not {_PERSON, _THING}.isdisjoint(re.findall(r"[^\W\d_]+", form))
