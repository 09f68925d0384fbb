"""The kinds of option, each with the one grammar for what is typed in a terminal or in the page."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

_NUMBER = r"-?(?:\d{1,15}(?:\.\d*)?|\.\d+)"


@dataclass(frozen=True)
class Kind:
    metavar: str  # in `--help`
    control: str = ""  # in the page, which offers no option without one
    read: Callable[[str], Any] = str  # raises ValueError
    write: Callable[[Any], str] = str
    needs: str = ""  # what `read` takes, for the message when it fails
    is_many: bool = False  # the option may be repeated, and its value is a tuple
    is_input: bool = False  # it may name a file
    source: str = ""  # what the page's control offers, from the user's file


def _parts(text: str, separators: str) -> list[str]:
    return [" ".join(part.split()) for part in re.split(separators, text) if part.strip()]


def _whole(text: str) -> int:
    return int(text.replace(",", "") if re.fullmatch(r"\d{1,3}(,\d{3})+", text) else text.replace("−", "-"))


def _number(text: str) -> float:
    if not math.isfinite(value := float(text.replace("−", "-").replace(",", "."))):
        raise ValueError(text)
    return value


def _code(text: str) -> float:
    return int(value) if (value := _number(text)).is_integer() else value


def _range(text: str) -> tuple[float, float]:
    match = re.fullmatch(rf"\s*({_NUMBER})\s*(?:to|:|\.\.|[-–,;\s])\s*({_NUMBER})\s*", text.replace("−", "-"))
    if not match:
        raise ValueError(text)
    return _code(match[1]), _code(match[2])


def _codes(text: str) -> list[str]:
    """A label may have a comma in it, so it counts both whole and in parts."""
    codes, numbers = [], re.compile(rf"{_NUMBER}(?: {_NUMBER})*")
    for separators in (r"\n", r"[;\n]", r"[,;\n]"):
        for entry in _parts(text.replace("−", "-"), separators):
            if numbers.fullmatch(entry):
                codes += entry.split()
            elif (parts := _parts(entry, "[,;]")) and not any(map(numbers.fullmatch, parts)):
                codes.append(entry)
    return list(dict.fromkeys(codes))


def lists_numbers(value: Any) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(rf"\s*{_NUMBER}(?:\s*[,;]\s*{_NUMBER})+\s*", value))


def _numbers(text: str) -> list[float]:
    return [_code(part) for part in _parts(text, r"[,;\s]")]


def _words(text: str) -> list[str]:
    return _parts(text, r"[,;\n]")


def _lines(text: str) -> list[str]:
    return _parts(text, r"\n")


def _pairs(text: str) -> list[tuple[str, str]]:
    return [(first, second) for first, second in map(_words, _lines(text))]


def _alone(text: str) -> list[str]:
    return [text]


def _with_colon(ends: tuple[float, float]) -> str:
    return ":".join(map(str, ends))


def _with_commas(names: Any) -> str:
    return names if isinstance(names, str) else ",".join(names)


SWITCH = Kind("", "switch", needs="True or False")
WHOLE = Kind("N", "text", _whole, needs="a whole number")
NUMBER = Kind("X", "text", _number, needs="a number")
CHOICE = Kind("NAME", "choice")
TEXT = Kind("TEXT", "text")
RANGE = Kind("LOW:HIGH", "text", _range, _with_colon, "the lowest and highest answer, as in 1:5")
CODES = Kind("CODES", "text", _codes, is_many=True)
NUMBERS = Kind("CODES", "text", _numbers, needs="numbers, as in -99,999", is_many=True)
WORDS = Kind("WORDS", "text", _words, is_many=True)
LINES = Kind("TEXT", "lines", _lines, is_many=True)
# The page shows these two in one table, under the group column.
GROUPS = replace(LINES, metavar="VALUE[=LABEL]", control="groups")
GROUP_NAME = replace(TEXT, control="groups")
PAIRS = Kind("A,B", "lines", _pairs, _with_commas, "two words with a comma between them", is_many=True)

SHEET = replace(CHOICE, source="sheets")
LANGUAGE = Kind("CODE", "choice", source="languages")
COLUMN = Kind("COL", "choice", source="columns")
TEXT_COLUMN = replace(COLUMN, source="texts")
ID_COLUMN = replace(COLUMN, source="ids")
GROUP_COLUMN = replace(COLUMN, source="groups")
CLASS = Kind("CLASS", "choice", source="classes")
COLUMNS = Kind("COL", "ticks", _alone, is_many=True, source="columns")
TEXT_COLUMNS = replace(COLUMNS, source="texts")
CONDITIONS = replace(COLUMNS, metavar="COL=VALUE", source="conditions")
ITEMS = Kind("LIST", "items", write=_with_commas)

FILE = Kind("FILE", "file", is_input=True)
FILES = replace(FILE, read=_alone, is_many=True)
CORPUS = replace(FILE, control="data")  # the page also takes several text files for it
NAMES = replace(FILE, control="names")
MODEL = Kind("DIR", "model", is_input=True)
# A name or a path. The page takes no paths, so it offers only the option's `choices`, if it has any.
RESOURCE = Kind("NAME", "choice", is_input=True)
RESOURCES = replace(RESOURCE, read=_alone, is_many=True)

OBJECT = Kind("")  # for Python alone
