"""WordNet 3.0 (Miller, 1995): the senses of English words, and the links between them."""

import lzma
import marshal
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator, KeysView
from functools import cache, partial
from importlib.resources import files
from typing import NamedTuple

from psyloom.downloads import built_once

WORD_CLASSES = ("NOUN", "VERB", "ADJ", "ADV")

_CLASS_OF_TAG = dict(zip("nvar", WORD_CLASSES, strict=True))
_ENDINGS = {
    "NOUN": "s> ses>s xes>x zes>z ches>ch shes>sh men>man ies>y",
    "VERB": "s> ies>y es>e es> ed>e ed> ing>e ing>",
    "ADJ": "er> est> er>e est>e",
    "ADV": "",
}
HYPERNYM, ANTONYM, SIMILAR, DERIVED, ATTRIBUTE = "@!&+="
_COUNTS = re.compile(r"/\d+/\d+(?: |$)", re.MULTILINE)  # after each name: its rank, and how often it was seen


class Meaning(NamedTuple):
    """One sense of one word."""

    word_class: str
    rank: int  # 1 for the word's commonest sense in this class
    seen: int  # in WordNet's tagged corpus
    sense: int


class WordNet:
    """A sense is a number. Words are looked up in lower case, with spaces between the parts of a name."""

    def __init__(self) -> None:
        packed = _packed("senses")
        index = built_once(f"wordnet-{zlib.crc32(packed):08x}-{marshal.version}", partial(_index, packed))
        self._lines: list[str]
        self._senses: dict[str, tuple[int, ...]]
        self._lines, self._senses = marshal.loads(index)
        self._irregular = {
            (_CLASS_OF_TAG[tag], form): bases
            for tag, form, *bases in (line.split() for line in _table(_packed("irregular")))
        }
        self._hyponyms: dict[int, list[int]] = defaultdict(list)

    def __contains__(self, word: object) -> bool:
        return word in self._senses

    def words(self) -> KeysView[str]:
        return self._senses.keys()

    def names(self, sense: int) -> list[str]:
        """The words that have this sense. Proper names keep their capitals."""
        entries = self._lines[sense].split("\t")[1].split()
        return [entry.rsplit("/", 2)[0].replace("_", " ") for entry in entries]

    def meanings(self, word: str, word_class: str | None = None) -> list[Meaning]:
        """The commonest first."""
        found = []
        for sense in dict.fromkeys(self._senses.get(word, ())):
            tag, entries, _ = self._lines[sense].split("\t")
            if word_class in (None, _CLASS_OF_TAG[tag]):
                _, rank, seen = entries.split()[self._place(word, sense)].rsplit("/", 2)
                found.append(Meaning(_CLASS_OF_TAG[tag], int(rank), int(seen), sense))
        return sorted(found, key=lambda meaning: (meaning.rank, -meaning.seen))

    def senses(self, word: str, word_class: str | None = None) -> list[int]:
        return [meaning.sense for meaning in self.meanings(word, word_class)]

    def linked(self, sense: int, symbol: str) -> list[int]:
        return [target for target, _ in self._links(sense, symbol)]

    def linked_words(self, word: str, sense: int, symbol: str) -> list[str]:
        """Where links of one kind lead from this word in this sense."""
        place, found = self._place(word, sense), []
        for target, ends in self._links(sense, symbol):
            if not ends:
                found += self.names(target)
            elif ends[0] == place:
                found.append(self.names(target)[ends[1]])
        return [name.lower() for name in found]

    def hypernyms(self, sense: int) -> list[int]:
        return self.linked(sense, HYPERNYM)

    def hyponyms(self, sense: int) -> list[int]:
        if not self._hyponyms:
            below = defaultdict(list)
            for other in range(len(self._lines)):
                for above in self.hypernyms(other):
                    below[above].append(other)
            self._hyponyms = below
        return self._hyponyms.get(sense, [])

    def antonyms(self, word: str, word_class: str | None = None) -> list[str]:
        """Those of the commonest senses first. An adjective with none takes those of its nearest kin."""
        found = []
        for meaning in self.meanings(word, word_class):
            direct = self.linked_words(word, meaning.sense, ANTONYM)
            kin = [] if direct else [meaning.sense, *self.linked(meaning.sense, SIMILAR)]
            found += direct or [
                self.names(opposite)[0].lower() for near in kin for opposite in self.linked(near, ANTONYM)
            ]
        return list(dict.fromkeys(found))

    def base_forms(self, word: str, word_class: str | None = None) -> list[str]:
        """The entries of which `word` is an inflection, after `word` itself if it is an entry."""
        found = []
        for each in [word_class] if word_class else WORD_CLASSES:
            rules = (rule.split(">") for rule in _ENDINGS[each].split())
            guesses = [word.removesuffix(old) + new for old, new in rules if word.endswith(old)]
            candidates = [word, *self._irregular.get((each, word), guesses)]
            found += [form for form in candidates if self.meanings(form, each)]
        return sorted(dict.fromkeys(found), key=lambda form: form != word)

    def _place(self, word: str, sense: int) -> int:
        return [name.lower() for name in self.names(sense)].index(word)

    def _links(self, sense: int, symbol: str) -> Iterator[tuple[int, list[int]]]:
        for link in self._lines[sense].split("\t")[2].split():
            if link[0] == symbol:
                distance, *ends = map(int, link[1:].split(":"))
                yield sense + distance, ends


@cache
def wordnet() -> WordNet:
    return WordNet()


def _index(packed: bytes) -> bytes:
    """The lines, and the senses of each word."""
    lines, senses = _table(packed), defaultdict(list)
    entries = "\n".join(line.split("\t", 2)[1] for line in lines).lower()
    for sense, names in enumerate(_COUNTS.sub("|", entries).replace("_", " ").split("\n")):
        for name in names.split("|")[:-1]:
            senses[name].append(sense)
    return marshal.dumps((lines, {name: tuple(own) for name, own in senses.items()}))


def _packed(stem: str) -> bytes:
    return files("psyloom.language").joinpath(f"data/wordnet_{stem}.txt.xz").read_bytes()


def _table(packed: bytes) -> list[str]:
    return lzma.decompress(packed).decode().splitlines()
