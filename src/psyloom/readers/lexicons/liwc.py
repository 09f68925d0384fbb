"""Read a word-count dictionary in LIWC's .dic format, and look words up in it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import translate
from functools import cached_property
from pathlib import Path
from unicodedata import normalize

from psyloom.errors import DataError
from psyloom.notes import Note
from psyloom.prose import counted
from psyloom.readers.tables.files import FilePath, read_text

_GAP = r"[\s,;]"  # LIWC writes tabs. People type spaces, and spreadsheets save commas or semicolons.
_MARK = re.compile(rf"%{_GAP}*")
_CATEGORY = re.compile(rf"(\d+){_GAP}+(.+?){_GAP}*")
# "<of>131/125" and "(02 134)125/464" choose by the neighbouring word. The last number holds otherwise.
_CONDITION = re.compile(r"(?:<[^<>\t]+>|\([\d ]+\))\d+(?:/(\d+))?")
_NEEDS_CONTEXT = re.compile(r"\([\w' *]+\)")  # "(i) like"
_FORMAT = (
    "A .dic file has a line with %, a number and a name for each category, another line with %, and then "
    "a word and its category numbers on each line."
)


class Patterns:
    """Words or phrases, in which a * beside a letter stands for any letters, or none."""

    def __init__(self, patterns: Iterable[str]) -> None:
        self._patterns = frozenset(patterns)
        inner = (pattern for pattern in self._patterns if "*" in pattern[:-1] and re.search(r"\w", pattern))
        self._inner = [
            (pattern, re.compile(translate(re.sub(r"[?\[]", r"[\g<0>]", pattern))).match)
            for pattern in sorted(inner, key=lambda pattern: (pattern.count("*") - len(pattern), pattern))
        ]

    def fitting(self, text: str) -> list[str]:
        """The best first, as LIWC has it: the text itself, its stems from the longest, then any others."""
        stems = (text[:length] + "*" for length in range(len(text), text.rfind(" ") + 1, -1))
        found = [key for key in (text, *stems) if key in self._patterns]
        return found + [key for key, fits in self._inner if fits(text) and key.count(" ") == text.count(" ")]


@dataclass(frozen=True)
class WordDictionary:
    name: str
    categories: tuple[str, ...]
    entries: Mapping[str, frozenset[str]]  # the categories of each word or phrase, as `Patterns` takes them
    notes: tuple[Note, ...] = ()
    weights: Mapping[str, Mapping[str, float]] = field(default_factory=dict)  # by category, then by entry
    intercepts: Mapping[str, float] = field(default_factory=dict)  # of a lexicon that is a regression model

    def look_up(self, entry: str) -> frozenset[str]:
        """As LIWC does: the exact entry if there is one, or else the longest stem."""
        return next((self.entries[key] for key in self._patterns.fitting(entry)), frozenset())

    def categories_in(self, words: Sequence[str]) -> set[str]:
        """Of the words, and of any phrase that neighbours form."""
        phrases = (
            " ".join(words[start : start + length])
            for length in range(1, self._longest_phrase + 1)
            for start in range(len(words) - length + 1)
        )
        return {category for phrase in phrases for category in self.look_up(phrase)}

    @cached_property
    def _patterns(self) -> Patterns:
        return Patterns(self.entries)

    @cached_property
    def _longest_phrase(self) -> int:
        return max(entry.count(" ") for entry in self.entries) + 1


def read_liwc(path: FilePath) -> WordDictionary:
    """Read a word-count dictionary in the format of LIWC 2001, 2007 and 2015.

    Parameters
    ----------
    path
        The .dic file.

    Examples
    --------
    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> from psyloom.readers import read_liwc
    >>> with TemporaryDirectory() as folder:
    ...     file = Path(folder, "own.dic")
    ...     _ = file.write_text("%\\n1 sadness\\n%\\ncry* 1\\n")
    ...     read_liwc(file).look_up("crying")
    frozenset({'sadness'})
    """
    return parse_liwc(read_text(Path(path)), Path(path).name)


def is_liwc(text: str) -> bool:
    """Whether a line near the top is the % with which the categories begin."""
    return any(_MARK.fullmatch(line.replace('"', "").strip()) for line in text[:1_000].splitlines())


def parse_liwc(content: str, source: str) -> WordDictionary:
    lines = [
        (number, line.replace('"', "").strip())
        for number, line in enumerate(content.splitlines(), 1)
        if re.search(r'[^\s,;"]', line)
    ]
    marks = [place for place, (_, text) in enumerate(lines) if _MARK.fullmatch(text)]
    if len(marks) < 2:
        raise DataError(f"{source} is not a LIWC dictionary: it lacks the two lines with %. {_FORMAT}")
    names = _categories(lines[marks[0] + 1 : marks[1]], source)
    entries: dict[str, frozenset[str]] = defaultdict(frozenset)
    skipped = 0
    for number, text in lines[marks[1] + 1 :]:
        if _MARK.fullmatch(text):
            continue
        entry, codes = _entry(_CONDITION.sub(lambda match: match[1] or "", text))
        if unknown := [code for code in codes if code not in names]:
            raise DataError(
                f"Line {number} of {source} puts {entry!r} in category {unknown[0]}, which is not listed "
                "between the two lines with %. Add the category there, or correct the number."
            )
        if _NEEDS_CONTEXT.search(entry) or (not codes and _CONDITION.search(text)):
            skipped += 1
        elif not codes:
            raise DataError(f"Line {number} of {source} gives {entry!r} no category number. {_FORMAT}")
        else:
            entries[entry] |= {names[code] for code in codes}
    if not entries:
        raise DataError(f"{source} lists no words after its categories. {_FORMAT}")
    note = Note(
        "context_rules_ignored",
        f"In {source}, {counted(skipped, 'entry', 'entries')} with a rule about context had no effect.",
        "warning",
    )
    return WordDictionary(
        source, tuple(dict.fromkeys(names.values())), dict(entries), (note,) if skipped else ()
    )


def _categories(lines: Iterable[tuple[int, str]], source: str) -> dict[int, str]:
    names: dict[int, str] = {}
    for number, text in lines:
        if not (match := _CATEGORY.fullmatch(text)):
            raise DataError(f"Line {number} of {source} should hold a category's number and name. {_FORMAT}")
        if names.setdefault(int(match[1]), name := " ".join(match[2].split())) != name:
            raise DataError(
                f"Line {number} of {source} uses the number {match[1]} for a second category. Give each its "
                "own."
            )
    return names


def _entry(text: str) -> tuple[str, list[int]]:
    """The word or phrase, and the numbers that follow it. The word may itself be a number."""
    separator = r"\s*\t[\s,;]*" if "\t" in text.strip() else f"(?<=.){_GAP}+"
    first, *rest = filter(None, re.split(separator, text))
    fields = " ".join(rest).replace(",", " ").replace(";", " ").split()
    codes: list[int] = []
    while fields and fields[-1].isdecimal():
        codes.append(int(fields.pop()))
    return as_entry(" ".join([first, *fields])), codes


def as_entry(text: str) -> str:
    return " ".join(normalize("NFC", text).lower().replace("’", "'").split())
