"""Put labelled codes in the order of their labels. A choice added later gets the next free code."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import Literal, NamedTuple

import numpy as np

from psyloom.doors import option
from psyloom.errors import DataError
from psyloom.notes import Note
from psyloom.prose import listed, shortened
from psyloom.readers.cells import folded
from psyloom.readers.degrees import rank_labels
from psyloom.readers.missing import is_customary_missing_code
from psyloom.readers.scales import split_number
from psyloom.readers.survey.answers import Answers, sample_of
from psyloom.readers.survey.blocks import Names, span
from psyloom.readers.survey.codes import MOST_CATEGORIES, core, is_rating, pooled
from psyloom.readers.survey.direction import is_descending
from psyloom.readers.survey.evidence import CLEAR, LIKELY, Matrix, margins, relatedness


@dataclass
class Coding:
    """Columns whose codes mean the same."""

    columns: list[Answers] = field(default_factory=list)
    labels: dict[float, str] = field(default_factory=dict)  # in the order in which the file lists them

    def admits(self, column: Answers, labels: dict[float, str]) -> bool:
        """Value labels are a whole list. Labels in the cells show only the answers that were chosen."""
        if column.declared.value_labels or self.columns[0].declared.value_labels:
            return labels == self.labels
        pairs = {(code, folded(label)) for code, label in (*self.labels.items(), *labels.items())}
        return len(pairs) == len({code for code, _ in pairs}) == len({label for _, label in pairs})

    @property
    def has_gaps(self) -> bool:
        return max(self.labels) - min(self.labels) != len(self.labels) - 1

    def spelt(self, order: Sequence[float]) -> str:
        return option("order", [" < ".join(self.labels[code] for code in order)])


class Reading(NamedTuple):
    order: list[float]  # the file's codes, from low to high
    source: Literal["user", "numbers", "words", "some words", "other items", "list"]
    codes: Sequence[float] = ()  # what they become, if the source says


def follow_labels(names: Names) -> list[Note]:
    """Labels that run against the codes throughout, as in 1 = strongly agree, are a coding like any other."""
    ratings = [column for column in names if not column.is_mostly_labels() and is_rating(column.tally())]
    codings = _codings(ratings)
    notes = _twice_labelled_note(names)
    chosen = [(coding, _chosen_reading(coding, codings, ratings, names, notes)) for coding in codings]
    for coding, reading in chosen:
        if reading is None:
            notes += _descending_note(coding, names)
            continue
        lowest = min(*coding.labels, 1)
        new = reading.codes or [lowest + place for place in range(len(reading.order))]
        codes = dict(zip(reading.order, new, strict=True))
        for column in coding.columns:
            column.renumber(codes)
            column.is_ordered, column.renumbered_because = True, "put in the order of the labels"
        if any(old != code for old, code in codes.items()):
            notes.append(_reordered_note(coding, reading, codes, names))
    return notes


def _codings(columns: Sequence[Answers]) -> list[Coding]:
    codings: list[Coding] = []
    for column in columns:
        labels = {code: text for code, text in column.meanings.items() if not is_customary_missing_code(code)}
        if not labels and column.orders:  # the user may order bare codes
            labels = {code: f"{code:g}" for code in core(column.tally())}
        if labels:
            coding = next((coding for coding in codings if coding.admits(column, labels)), None)
            if coding is None:
                codings.append(coding := Coding())
            coding.columns.append(column)
            coding.labels = labels | coding.labels
    for coding in codings:
        if not coding.columns[0].declared.value_labels:
            coding.labels = dict(sorted(coding.labels.items()))
    return [
        coding
        for coding in codings
        if 2 <= len(coding.labels) <= MOST_CATEGORIES + 1
        and core(pooled(column.tally() for column in coding.columns)).keys() <= coding.labels.keys()
    ]


def _chosen_reading(
    coding: Coding, codings: list[Coding], ratings: list[Answers], names: Names, notes: list[Note]
) -> Reading | None:
    """The first reading that the answers bear out. None leaves the codes as they are."""
    codes = sorted(coding.labels)
    for reading in _readings(coding, codings):
        if reading.source == "user":
            return reading
        if reading.order == codes:
            gaps = np.diff(codes).tolist()
            # 1, 2, 4, 5 and 0, 25, 50 are meant. So is a gap where a label was no answer.
            is_uneven = gaps != gaps[::-1] and coding.labels.keys() == _declared_codes(coding)
            return reading if is_uneven and reading.source != "list" else None
        above = code_margins(ratings, coding.columns, reading.order)
        swapped = [
            (a, b) for a, b in combinations(range(len(codes)), 2) if reading.order[a] > reading.order[b]
        ]
        support = np.array([above[high, low] for low, high in swapped])
        if support.min() > -LIKELY and support.max() > CLEAR:
            return reading
        # Authors differ on "somewhat" and "a little", and a file may list its labels in any order.
        is_weak = not coding.has_gaps and reading.source != "numbers" and not _is_alphabetical(coding)
        is_weak = reading.source in ("list", "some words") or (
            is_weak and all(b - a == 1 for a, b in swapped)
        )
        if not is_weak and support.min() > -CLEAR:
            return reading
        if is_weak and support.min() <= -LIKELY:
            return None
        if is_weak and not coding.has_gaps and support.max() < LIKELY:
            notes += [_doubt_note(coding, reading, names)] if reading.source == "words" else []
            return None
        raise DataError(
            f"The codes of {span(coding.columns, names)} are in another order than their labels, and "
            f"people's other answers do not bear the labels out. Use {coding.spelt(reading.order)} to follow "
            f"the labels, or {coding.spelt(codes)} to follow the codes. Name any that is no answer with "
            f"{option('missing')}."
        )
    return None


def _declared_codes(coding: Coding) -> set[float]:
    declared = coding.columns[0].declared.value_labels
    return {code for code in declared if min(coding.labels) <= code <= max(coding.labels)}


def _readings(coding: Coding, codings: list[Coding]) -> Iterator[Reading]:
    """From the surest source to the least sure."""
    labels, codes = coding.labels, sorted(coding.labels)
    for scale in coding.columns[0].orders:
        if scale.orders(labels.values()):
            order = sorted(codes, key=lambda code: scale.step(labels[code]) or 0)
            steps = [(scale.step(labels[code]) or 0) + min(*codes, 1.0) for code in order]
            yield Reading(order, "user", steps)
    if len(codes) < 3:
        return
    numbers = {code: parts[0] for code in codes if (parts := split_number(labels[code], among_numbers=True))}
    shown = sorted(numbers.values())
    if len(numbers) == len(codes) and set(np.diff(shown)) == {1}:  # "30 Minuten" and "1 Stunde" are not
        yield Reading(_like_the_codes(sorted(codes, key=numbers.__getitem__), coding), "numbers", shown)
    levels = rank_labels(tuple(labels.values())).levels
    by_words = []
    if all(label in levels for label in labels.values()):
        by_words = _like_the_codes(codes, coding, [levels[labels[code]] for code in codes])
    for other in codings if coding.has_gaps else ():
        theirs = {folded(label): code for code, label in other.labels.items()}
        if not other.has_gaps and all(folded(label) in theirs for label in labels.values()):
            order = sorted(codes, key=lambda code: theirs[folded(labels[code])])
            if _like_the_codes(order, coding) == order == (by_words or order):
                yield Reading(order, "other items", [theirs[folded(labels[code])] for code in order])
    if by_words:
        yield Reading(by_words, "words" if len(set(levels.values())) == len(codes) else "some words")
    yield Reading(_like_the_codes(list(labels), coding), "list")


def _like_the_codes(order: list[float], coding: Coding, levels: Sequence[int] = ()) -> list[float]:
    """Sort by `levels`, or keep `order`, in the direction that most of the codes take."""
    level = dict(zip(order, levels or range(len(order)), strict=True))
    trend = sum(np.sign(level[high] - level[low]) for low, high in combinations(sorted(order), 2))
    is_opposite = trend == -len(order) * (len(order) - 1) / 2
    sign = -1 if is_opposite or (trend < 0 and not _is_alphabetical(coding)) else 1
    return sorted(order, key=lambda code: (sign * level[code], code))


def _is_alphabetical(coding: Coding) -> bool:
    """Automatic recoding in SPSS and Stata numbers the labels so."""
    labels = [folded(label) for _, label in sorted(coding.labels.items())]
    return labels == sorted(labels)


def code_margins(items: Sequence[Answers], columns: Sequence[Answers], order: Sequence[float]) -> Matrix:
    """The `margins` between the codes of `columns`, by their place in `order`."""
    answers, own = sample_of(items), np.array([item in columns for item in items])
    places = np.select([(answers == code) & own for code in order], range(len(order)), np.nan)
    scorings = [np.where(own, places, answers)]
    if max(order) - min(order) == len(order) - 1:  # nothing shows an edit, so the codes may be right
        scorings.append(answers)
    return margins(max(scorings, key=lambda scored: relatedness(scored)[own].sum()), places, len(order))


def _reordered_note(coding: Coding, reading: Reading, codes: dict[float, float], names: Names) -> Note:
    changes = ", ".join(
        f"{new:g} = {shortened(coding.labels[old], 40)}" + (f" (was {old:g})" if old != new else "")
        for old, new in codes.items()
    )
    code, fault = "codes_out_of_order", "were not in the order of their labels"
    if reading.order == sorted(codes):
        code, fault = "code_gaps_closed", "had gaps that their labels do not have"
    elif _is_alphabetical(coding) and reading.source.endswith("words"):
        code, fault = "alphabetical_codes", "followed the alphabet of their labels"
    if reading.source == "user":
        fault = f"were not as in {option('order')}"
    text = f"The codes of {span(coding.columns, names)} {fault}. They were recoded as {changes}."
    return Note(code, text, "info" if reading.source == "user" else "warning")


def _doubt_note(coding: Coding, reading: Reading, names: Names) -> Note:
    text = (
        f"The labels of {span(coding.columns, names)} usually stand in another order than their codes have "
        f"here. The codes were kept. To follow the labels, use {coding.spelt(reading.order)}."
    )
    return Note("unusual_label_order", text, "warning")


def _descending_note(coding: Coding, names: Names) -> list[Note]:
    if not is_descending(codes := coding.labels):
        return []
    low, high = (f"{code:g} = {shortened(coding.labels[code], 40)}" for code in (min(codes), max(codes)))
    text = (
        f"In {span(coding.columns, names)}, {low} and {high}. The codes were kept, so a high code means "
        "less of what the item says."
    )
    return [Note("descending_codes", text)]


def _twice_labelled_note(names: Names) -> list[Note]:
    columns = [column for column in names if column.twice_labelled]
    if not columns:
        return []
    codes = sorted({code for column in columns for code in column.twice_labelled})
    text = (
        f"In {span(columns, names)}, one code has two different labels "
        f"({listed(f'{code:g}' for code in codes)}). Check the coding against the questionnaire."
    )
    return [Note("code_with_two_labels", text, "warning")]
