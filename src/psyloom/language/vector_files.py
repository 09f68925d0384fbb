"""Read word vectors in word2vec's text or binary format, GloVe's, or fastText's."""

import gzip
import zlib
from collections.abc import Iterator, Mapping
from importlib.util import find_spec
from io import BufferedIOBase
from itertools import chain, islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from psyloom.errors import DataError, ModelUnavailableError

Vector = NDArray[np.float32]

_FASTTEXT_SIGNATURE = (793712314).to_bytes(4, "little")
_LONGEST_LINE = 1_000_000
_LONGEST_WORD = 10_000


def read_vector_file(path: Path) -> Mapping[str, Vector]:
    """The first vector of each word. All have one length."""
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as stream:
            is_fasttext = stream.read(4) == _FASTTEXT_SIGNATURE
            stream.seek(0)
            table: dict[str, Vector] = {}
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


def _word2vec(stream: BufferedIOBase) -> Iterator[tuple[str, Vector]]:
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


def _text_rows(lines: Iterator[bytes], width: int) -> Iterator[tuple[str, Vector]]:
    for number, line in enumerate(filter(bytes.strip, lines), 1):
        word, *numbers = line.rstrip().rsplit(b" ", width)  # a word may hold a space
        if len(numbers) != width:
            raise ValueError(f"word {number:,} has {len(numbers)} numbers, and the others {width}")
        yield word.decode(errors="replace"), np.array(numbers, dtype=np.float32)


def _binary_rows(stream: BufferedIOBase, width: int) -> Iterator[tuple[str, Vector]]:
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


def _fasttext(path: Path) -> Iterator[tuple[str, Vector]]:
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
