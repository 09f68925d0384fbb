"""What a form must obey: the items that are forced in or out, each subscale's share, and its keys."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

import pandas as pd

from psyloom.doors import option
from psyloom.errors import SettingError
from psyloom.prose import counted, listed
from psyloom.questionnaire._shorten.options import FEWEST_KEPT, Options
from psyloom.questionnaire._shorten.subscales import Subscales
from psyloom.questionnaire.scales.records import Scale

ENOUGH_FOR_A_FACTOR = 3


@dataclass(frozen=True)
class Wishes:
    include: frozenset[str] = frozenset()
    exclude: frozenset[str] = frozenset()

    def bounds(self, items: Collection[str]) -> tuple[int, int]:
        """The fewest and the most of these items that a form can have."""
        return len(self.include.intersection(items)), len(set(items) - self.exclude)


def read_wishes(items: pd.DataFrame, options: Options) -> Wishes:
    wishes = Wishes(*(_named(items, name, getattr(options, name)) for name in ("include", "exclude")))
    if both := sorted(wishes.include & wishes.exclude):
        raise SettingError(
            f"{option('include')} and {option('exclude')} both name {listed(both)}. An item can be in only "
            "one."
        )
    if options.keep >= len(items):
        raise SettingError(
            f"{option('keep', options.keep)} would shorten nothing, since there are {len(items)} items."
        )
    return wishes


def _named(items: pd.DataFrame, name: str, given: Sequence[str]) -> frozenset[str]:
    """By an item's name, or else in any case, or else by its column's."""
    spellings, found = (items.index, items.index.str.casefold(), items["column"].str.casefold()), {}
    for one in given:
        matches = (
            items.index[names == key]
            for names, key in zip(spellings, (one, *[one.casefold()] * 2), strict=True)
        )
        found[one] = next((match[0] for match in matches if len(match) == 1), None)
    if unknown := [one for one, item in found.items() if item is None]:
        raise SettingError(
            f"{option(name)} names {listed(unknown)}, but there is no such item. The items are "
            f"{listed(items.index, most=12)}."
        )
    return frozenset(filter(None, found.values()))


def share_out(
    subscales: Subscales, wishes: Wishes, neediest: Sequence[str], keep: int
) -> dict[int, dict[str, int]]:
    """For every possible length, the items of each subscale. A tie goes to the first of `neediest`.

    Each further item goes to the subscale that is furthest below its share (Sainte-Laguë's rule), so no
    subscale loses an item as the form grows.
    """
    sizes = {name: len(subscales.full[name].items) for name in neediest}
    bounds = {name: wishes.bounds(subscales.full[name].items) for name in neediest}
    if bare := [label for name, label in subscales.labels.items() if bounds[name][1] < FEWEST_KEPT]:
        raise SettingError(
            f"{option('exclude')} leaves fewer than {FEWEST_KEPT} items of {listed(bare)}. To drop a whole "
            f"subscale, leave its items out of {option('items')} or {option('columns')}."
        )
    counts = {name: max(fewest, FEWEST_KEPT) for name, (fewest, _) in bounds.items()}
    length = sum(counts.values()) + len(wishes.include.difference(subscales.membership.index))
    shares = {length: dict(counts)}
    while open_ := [name for name in counts if counts[name] < bounds[name][1]]:
        name = max(
            open_, key=lambda one: (counts[one] < ENOUGH_FOR_A_FACTOR, sizes[one] / (counts[one] + 0.5))
        )
        counts[name] += 1
        shares[max(shares) + 1] = dict(counts)
    _check_length(keep, shares, subscales, wishes)
    return shares


def _check_length(keep: int, lengths: Mapping[int, object], subscales: Subscales, wishes: Wishes) -> None:
    if keep < min(lengths):
        why = f"each of the {len(subscales.full)} subscales" if len(subscales.full) > 1 else "the scale"
        why += f" needs {FEWEST_KEPT} items"
        if wishes.include:
            why += f", and {option('include')} names {counted(len(wishes.include), 'item')}"
        raise SettingError(f"{option('keep', keep)} is too few: {why}. Keep at least {min(lengths)}.")
    if keep > max(lengths):
        others = [f"named by {option('exclude')}"] * bool(wishes.exclude)
        others += [subscales.why_unplaced] * (subscales.n_unplaced > 0)
        raise SettingError(
            f"{option('keep', keep)} is too many: only {max(lengths)} items can be chosen, since the others "
            f"are {listed(others, last='or')}."
        )


def reversed_counts(scale: Scale, wishes: Wishes, count: int) -> tuple[int, int]:
    """The fewest and the most reversed items among `count`. They differ where two are equally near."""
    fewest, most = wishes.bounds(scale.reverse)
    fewest_plain, most_plain = wishes.bounds(set(scale.items) - set(scale.reverse))
    possible = range(max(fewest, count - most_plain), min(most, count - fewest_plain) + 1)
    gaps = {one: abs(one - Fraction(count * len(scale.reverse), len(scale.items))) for one in possible}
    nearest = [one for one in possible if gaps[one] == min(gaps.values())]
    return nearest[0], nearest[-1]
