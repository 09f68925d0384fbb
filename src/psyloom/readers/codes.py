"""Which numbers lie on a response scale, and which plainly do not."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any

Tally = Mapping[float, int]

MOST_CATEGORIES = 11
RARE = 0.02
"""A share of the answers too small to be sure that its code is a category."""

_NINES = {66, 77, 88, 96, 97, 98, 99, 555, 666, 777, 888, 997, 998, 999, 8888, 9998, 9999, 99999}


def pooled(tallies: Iterable[Mapping[Any, int]]) -> dict[Any, int]:
    total: Counter[Any] = Counter()
    for tally in tallies:
        total.update(tally)
    return dict(sorted(total.items()))


def is_rare(count: int, tally: Tally) -> bool:
    return count <= 1 or count < RARE * sum(tally.values())


def plain_missing_codes(tally: Tally) -> set[float]:
    """Codes such as -77 and 99 that cannot be part of the scale that the other numbers form."""
    return _negative_codes(tally) | _high_codes(tally)


def _negative_codes(tally: Tally) -> set[float]:
    negative = sorted((number for number in tally if number < 0), reverse=True)
    others = [number for number in tally if number >= 0 and number not in _NINES]
    if not negative or not others:
        return set()
    top = max(others)
    if len(negative) > 5 or any(number % 1 for number in negative):  # a measure that runs below zero
        floor = min((number for number in negative if -number not in _NINES), default=0)
        return {number for number in negative if -number in _NINES and number < 3 * min(floor, -top)}
    reach = next((steps for steps, number in enumerate(negative) if number != -steps - 1), len(negative))
    # A bipolar scale reaches about as far below zero as above: -3 to 3, but not -1 to 3.
    if -top in tally and (top > 1 or not is_rare(tally[-1], tally)) and top > 0:
        return {number for number in negative if number < -top - 1 or number < -max(top, reach)}
    is_bipolar = reach >= 2 and abs(reach - top) <= 1
    return set(negative[reach:] if is_bipolar else negative)


def _high_codes(tally: Tally) -> set[float]:
    top = max((number for number in tally if number not in _NINES), default=None)
    return {number for number in tally if top is not None and number in _NINES and number > 2 * top}


def core(tally: Tally) -> dict[float, int]:
    """The scale itself: the numbers that are left without missing codes and stray values."""
    missing = plain_missing_codes(tally)
    rest = {number: count for number, count in tally.items() if number not in missing}
    whole = {number: count for number, count in rest.items() if number % 1 == 0}
    if not whole or not is_rare(sum(rest.values()) - sum(whole.values()), rest):
        return rest
    stretches: list[dict[float, int]] = []
    for number, count in whole.items():
        if number - 1 not in whole:
            stretches.append({})
        stretches[-1][number] = count
    common = [n for stretch in stretches if not is_rare(sum(stretch.values()), whole) for n in stretch]
    if not common or len(whole) > 2 * MOST_CATEGORIES:
        return rest
    low, high = min(common), max(common)
    # On a scale from 0 to 10, a category that nobody chose may well come before the end.
    if high - low >= 6 and low >= 0 and high <= 10:
        low, high = 0, 10
    return {number: count for number, count in whole.items() if low <= number <= high}


def is_rating(tally: Tally) -> bool:
    return len(core(tally)) <= MOST_CATEGORIES + 1 and len(tally) <= 2 * MOST_CATEGORIES


def lone_high_code(tally: Tally) -> float | None:
    """An 8 or 9 that stands apart from a shorter scale is the usual code for "don't know"."""
    missing = plain_missing_codes(tally)
    numbers = [number for number in tally if number not in missing]
    if len(numbers) < 3 or numbers[-1] not in (8, 9):
        return None
    *scale, top = numbers
    is_unbroken = scale[-1] - scale[0] <= len(scale) and 1 in (high - low for low, high in pairwise(scale))
    return top if is_unbroken and top - scale[-1] > 1 else None


def has_gap_coding(numbers: Sequence[float], usual: Sequence[float]) -> bool:
    """Whether an item has its block's number of categories under other codes, as 1, 2, 3, 6, 7 for 1 to 5."""
    if len(numbers) != len(usual) or set(numbers) <= set(usual) or usual[-1] - usual[0] != len(usual) - 1:
        return False
    return numbers[-1] - numbers[0] != len(numbers) - 1 or not set(numbers) & set(usual)
