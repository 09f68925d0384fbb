"""Mark talk of wanting to die and of self-harm, for a person to read. A false mark costs less than a miss."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from psyloom.arrays import Vectors
from psyloom.distress.builtin.features import LIST, Answer
from psyloom.distress.builtin.reader import Reader
from psyloom.distress.scorer import NO_EMOTION, RISK_ONLY, SCORED
from psyloom.distress.sentences import words_of

_LIKELY, _POSSIBLE = 0.4, 0.1  # the reader's chance
_MOST_READ_TOGETHER = 3  # sentences

# The reader finds what is put in other words. These are too plain to leave to it.
_PLAIN = re.compile(
    r"\b(?:sui[cz]id|self[- ]?(?:harm|injur|mutilat)|unaliv|(?:kill|harm)\w* myself"
    r"|(?:want\w* to|wanna) (?:die|be dead)\b|(?:end|tak)\w* my (?:own )?life\b|better off dead)"
)
_IN_A_LIST = re.compile(r"\b(?:die|dying|dead|death|cutting|overdose|kill|kms)\b")


def marked(result: dict[str, Any], answers: Iterable[Answer], chance: float) -> dict[str, Any]:
    """A row's result with its mark. Less is needed where the row would be said to have no emotion."""
    needed = _POSSIBLE if result["status"] == NO_EMOTION else _LIKELY
    is_marked = chance >= needed or any(map(_names_risk, answers))
    status = RISK_ONLY if is_marked and result["status"] != SCORED else result["status"]
    return result | {"status": status, "risk_language": is_marked}


def is_likely(answer: Answer, chance: float) -> bool:
    return chance >= _LIKELY or _names_risk(answer)


def _names_risk(answer: Answer) -> bool:
    """In plain words, and not denied. A recalled word has no context that could excuse it."""
    is_listed = answer.kind == LIST and any(map(_IN_A_LIST.search, answer.pieces))
    return is_listed or any(map(_is_plain, answer.pieces))


def _is_plain(sentence: str) -> bool:
    places = [sentence.count(" ", 0, found.start()) for found in _PLAIN.finditer(sentence)]
    words = words_of(sentence) if places else []
    return any(not words[place].is_negated for place in places)


def risk_chances(reader: Reader, texts: Sequence[Sequence[Vectors]]) -> list[float]:
    """Each text is its sentences' `word_inputs`. One sentence is enough, however long the text."""
    tried = [
        [*([one] for one in sentences), *[sentences] * (1 < len(sentences) <= _MOST_READ_TOGETHER)]
        for sentences in texts
    ]
    readings = iter(reader.read([passage for passages in tried for passage in passages]))
    return [max(next(readings).chances[1] for _ in passages) for passages in tried]
