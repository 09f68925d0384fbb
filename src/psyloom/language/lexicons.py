"""The built-in English word lists: valence from VADER and synonyms from WordNet."""

import gzip
from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import cache
from importlib.resources import files
from itertools import combinations

# VADER rates these in their chat senses ("hand" is "have a nice day"), which questionnaires do not use.
_CHAT_SENSES = {"hand", "heart", "hearts", "number", "matter", "matters", "feeling"}
_VADER_EXTREME = 4.0


@cache
def english_valence() -> Mapping[str, float]:
    """Mean human ratings from the VADER lexicon (Hutto and Gilbert, 2014), scaled to run from -1 to 1."""
    lines = files("vaderSentiment").joinpath("vader_lexicon.txt").read_text("utf-8").splitlines()
    entries = (line.split("\t") for line in lines if line)
    return {word: float(mean) / _VADER_EXTREME for word, mean, *_ in entries if word not in _CHAT_SENSES}


def english_synonyms(words: Collection[tuple[str, str]]) -> set[tuple[str, str]]:
    """The pairs among (lemma, word class) that share a WordNet sense of that class, in sorted order."""
    by_sense = defaultdict(set)
    for word in words:
        for sense in _senses().get(word, ()):
            by_sense[sense].add(word[0])
    return {pair for lemmas in by_sense.values() for pair in combinations(sorted(lemmas), 2)}


@cache
def _senses() -> dict[tuple[str, str], list[int]]:
    table = gzip.decompress(files("psyloom.language").joinpath("data/synonyms.txt.gz").read_bytes())
    senses = defaultdict(list)
    for sense, line in enumerate(table.decode().splitlines()):
        word_class, *lemmas = line.split()
        for lemma in lemmas:
            senses[lemma, word_class].append(sense)
    return dict(senses)
