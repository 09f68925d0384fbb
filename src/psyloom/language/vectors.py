"""Word vectors: a spaCy pipeline's, the sentence encoder's, or those of a word2vec or fastText file."""

import gzip
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from importlib.util import find_spec
from io import BufferedIOBase
from itertools import chain, islice
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from psyloom.arrays import Floats
from psyloom.downloads import EncoderId
from psyloom.errors import DataError, ModelUnavailableError, SettingError
from psyloom.language.encoders import load_encoder, registered_name
from psyloom.language.rules import Language
from psyloom.language.vector_tables import folder_of, open_table, vector_table
from psyloom.progress import Progress, silent

ENCODER = "encoder"

_ENCODER_NAMES = {ENCODER, "sentence-encoder"}


_FASTTEXT_SIGNATURE = (793712314).to_bytes(4, "little")
_LONGEST_LINE = 1_000_000
_LONGEST_WORD = 10_000


@dataclass(frozen=True)
class WordVectors:
    """A name of several words has its own vector where the table has one, or else the mean of its words'."""

    name: str
    dimensions: int
    _look_up: Callable[[str], Floats | None] = field(repr=False)
    encoder: EncoderId | None = None  # if they are a sentence encoder's

    def __contains__(self, word: str) -> bool:
        return self._vector(word) is not None

    def vectors(self, words: Iterable[str]) -> NDArray[np.float64]:
        """One row for each word, at its own length. A word with no vector gets NaN, never zeros."""
        words = list(words)
        rows = np.full((len(words), self.dimensions), np.nan)
        for position, word in enumerate(words):
            if (vector := self._vector(word)) is not None:
                rows[position] = vector
        return rows

    def _vector(self, word: str) -> Floats | None:
        parts = word.split()
        if not parts:
            return None
        for form in dict.fromkeys([word, word.lower(), word.capitalize(), "_".join(parts)]):
            vector = self._look_up(form)
            if vector is not None and vector.any() and np.isfinite(vector).all():
                return vector
        parts = word.replace("-", " ").split()
        found = [vector for part in parts if len(parts) > 1 and (vector := self._vector(part)) is not None]
        return np.mean(found, axis=0, dtype=float) if len(found) == len(parts) > 1 else None


def large_pipeline(language: Language) -> str:
    """The smaller pipelines are pruned: most rare words share a vector with another word."""
    return f"{language.pipeline.rpartition('_')[0]}_lg"


def load_word_vectors(
    name_or_path: str | PathLike[str],
    *,
    language: str = "en",
    encoder_model: str | None = None,
    most_words: int | None = None,
    progress: Progress = silent,
) -> WordVectors:
    """Load a spaCy pipeline's vectors (by name or folder), the sentence encoder ("encoder"), or a file.

    Files are word2vec's text or binary format, GloVe's, or fastText's .vec or .bin, gzipped or not.
    `language` and `encoder_model` only choose the sentence encoder. `most_words` keeps a pipeline's first,
    commonest words.
    """
    name, path = str(name_or_path), Path(name_or_path)
    if path.is_file():
        progress(f"Reading the vectors in {path.name}", 0, 0)
        table = _read_file(path)
        return WordVectors(path.name, len(next(iter(table.values()))), table.get)
    if name and path.is_dir() and name not in _ENCODER_NAMES:
        return _from_pipeline(path.resolve().name, path, most_words)
    if (named := registered_name(name)) or name.lower() in _ENCODER_NAMES:
        encoder = load_encoder(language, encoder_model=encoder_model, progress=progress)
        if named not in (None, encoder.name) and ("/" in name or encoder_model):
            raise SettingError(f"The sentence encoder for this language is {encoder.name}, not {name}.")
        return WordVectors(
            ENCODER, encoder.dimensions, lambda word: encoder.encode([word])[0], encoder.identity
        )
    if not name.isidentifier() or name.count("_") != 3:
        raise SettingError(
            f"There are no word vectors at {name!r}. Name a spaCy pipeline such as en_core_web_lg, "
            f'"{ENCODER}" for the sentence encoder, or a word2vec or fastText file that exists.'
        )
    return _from_pipeline(name, folder_of(name, progress), most_words)


def word_ranks(pipeline: str) -> Callable[[str], float]:
    """A spelling's place among a pipeline's words, the commonest first. Infinite if it has none."""
    from spacy.strings import StringStore

    _, row_of_hash = vector_table(pipeline)
    ranks, hashes = {key: rank for rank, key in enumerate(row_of_hash)}, StringStore()
    return lambda word: ranks.get(hashes[word], np.inf)


def _from_pipeline(name: str, folder: Path, most_words: int | None) -> WordVectors:
    from spacy.strings import StringStore

    table, row_of_hash = open_table(name, folder)
    if most_words is not None:
        row_of_hash = dict(islice(row_of_hash.items(), most_words))
    hashes = StringStore()

    def look_up(word: str) -> Floats | None:
        row = row_of_hash.get(hashes[word])
        return None if row is None else table[row]

    return WordVectors(name, table.shape[1], look_up)


def _read_file(path: Path) -> Mapping[str, Floats]:
    """The first vector of each word, from word2vec's text or binary format, GloVe's, or fastText's."""
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as stream:
            is_fasttext = stream.read(4) == _FASTTEXT_SIGNATURE
            stream.seek(0)
            table: dict[str, Floats] = {}
            for word, vector in _fasttext(path) if is_fasttext else _word2vec(stream):
                table.setdefault(word, vector)
        if len(next(iter(table.values()), ())) < 2:
            raise ValueError("it has fewer than two numbers for each word")
    except (OSError, EOFError, ValueError, zlib.error) as reason:
        raise DataError(
            f"{path.name} cannot be read as word vectors ({str(reason).strip()[:120]}). Give a file in "
            "word2vec's text or binary format, or fastText's .vec or .bin. A model that gensim saved is a "
            "pickle, which is never opened: export it with model.wv.save_word2vec_format."
        ) from reason
    return table


def _word2vec(stream: BufferedIOBase) -> Iterator[tuple[str, Floats]]:
    first = stream.readline(_LONGEST_LINE)
    header = first.split()
    if len(header) != 2 or not all(part.isdigit() for part in header):  # GloVe has none
        yield from _text_rows(chain([first], stream), len(header) - 1)
        return
    count, width = map(int, header)
    numbers = stream.readline(_LONGEST_LINE).partition(b" ")[2]
    stream.seek(len(first))
    is_binary = len(numbers.split()) != width or bool(numbers.strip(b"0123456789.eE+- \r\n"))
    read = 0
    for row in islice(_binary_rows(stream, width) if is_binary else _text_rows(stream, width), count):
        read += 1
        yield row
    if read < count:
        raise ValueError(f"it ends after {read:,} of its {count:,} words")


def _text_rows(lines: Iterator[bytes], width: int) -> Iterator[tuple[str, Floats]]:
    for number, line in enumerate(filter(bytes.strip, lines), 1):
        word, *numbers = line.rstrip().rsplit(b" ", width)  # a word may hold a space
        if len(numbers) != width:
            raise ValueError(f"word {number:,} has {len(numbers)} numbers, and the others {width}")
        yield word.decode(errors="replace"), np.array(numbers, dtype=np.float32)


def _binary_rows(stream: BufferedIOBase, width: int) -> Iterator[tuple[str, Floats]]:
    size, block, start = 4 * width, b"", 0
    while True:
        if len(block) - start < _LONGEST_WORD + size:
            block, start = block[start:] + stream.read(_LONGEST_LINE), 0
        end = block.find(b" ", start) + 1
        if not end or end + size > len(block):
            return
        word = block[start : end - 1].lstrip(b"\n").decode(errors="replace")
        yield word, np.frombuffer(block, "<f4", width, end)
        start = end + size


def _fasttext(path: Path) -> Iterator[tuple[str, Floats]]:
    """Only the words that it has seen: fastText would make up a vector for any string."""
    if find_spec("gensim") is None:
        raise ModelUnavailableError(
            f"{path.name} is a fastText model, which needs an extra. Give the .vec file that is published "
            'beside it, or install psyloom with the extra: pip install ".[fasttext]" in its folder.'
        )
    from gensim.models.fasttext import load_facebook_vectors

    try:
        table = load_facebook_vectors(str(path.resolve()))
    except Exception as reason:  # gensim raises whatever the damage happens to cause
        raise ValueError(reason) from reason
    return zip(table.index_to_key, table.vectors, strict=True)
