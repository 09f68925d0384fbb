"""Find the best form of a length: subscale by subscale, each given the others, until none changes."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from psyloom.arrays import Flags, Floats
from psyloom.questionnaire._shorten.criterion import Criterion, Parts, Pool, with_each
from psyloom.questionnaire._shorten.lengths import Wishes, reversed_counts
from psyloom.questionnaire._shorten.subscales import Subscales
from psyloom.questionnaire.scales.records import Scale

Form = dict[str, Flags]  # by subscale, which of its pool's items are kept

_MOST_CELLS = 5_000_000  # of an exhaustive search, which allows any length of a subscale of 16 items
_STARTS, _MOST_ROUNDS, _DIGITS = 6, 20, 10


@dataclass(frozen=True, eq=False)
class Task:
    """Choosing so many items of one subscale."""

    pool: Pool
    scale: Scale
    wishes: Wishes
    count: int

    @cached_property
    def forced(self) -> Flags:
        return self.pool.marks(self.wishes.include)

    @cached_property
    def free(self) -> Flags:
        return ~self.forced & ~self.pool.marks(self.wishes.exclude)

    @cached_property
    def _keys(self) -> tuple[Flags, int, int]:
        return self.pool.marks(self.scale.reverse), *reversed_counts(self.scale, self.wishes, self.count)

    @cached_property
    def _to_choose(self) -> int:
        return self.count - int(self.forced.sum())

    @property
    def is_exhaustive(self) -> bool:
        bases = math.comb(int(self.free.sum()), max(self._to_choose - 1, 0))
        return bases * len(self.free) ** 2 <= _MOST_CELLS

    def may_add(self, bases: Flags) -> Flags:
        """Neither way of keying may outgrow its share."""
        is_reversed, fewest, most = self._keys
        has_room = (bases & is_reversed).sum(axis=1, keepdims=True) < most
        has_plain_room = (bases & ~is_reversed).sum(axis=1, keepdims=True) < self.count - fewest
        return self.free & ~bases & np.where(is_reversed, has_room, has_plain_room)

    def less_one(self, kept: Flags) -> Flags:
        """A row for each kept item that may go, without it."""
        return kept & ~np.eye(len(kept), dtype=bool)[kept & self.free]

    def scores(self, bases: Flags, parts: Parts, others: Floats, weight: float) -> Floats:
        """They are rounded, so that the items' names settle a tie, and the last bits do not."""
        found = parts.merit - weight * (parts.misfit + with_each(bases, others))
        return np.where(self.may_add(bases), found.round(_DIGITS), -np.inf)

    def best(self, others: Floats, weight: float, start: Flags | None) -> Flags:
        """`others` has each item's misfit with the other subscales."""
        if not self._to_choose:
            return self.forced
        if self.is_exhaustive:
            bases, parts = self._every_base
            return _best_of(bases, self.scores(bases, parts, others, weight))[0]

        def score(bases: Flags) -> Floats:
            return self.scores(bases, self.pool.extended(bases), others, weight)

        starts = self._built_up(score) if start is None else [start]
        return max((self._exchanged(one, score) for one in starts), key=lambda found: found[1])[0]

    @cached_property
    def _every_base(self) -> tuple[Flags, Parts]:
        chosen = np.array(list(combinations(np.flatnonzero(self.free), self._to_choose - 1)), dtype=int)
        bases = np.tile(self.forced, (len(chosen), 1))
        np.put_along_axis(bases, chosen, True, axis=1)
        is_allowed = self._is_within_shares(bases)
        return bases[is_allowed], self.pool.extended(bases[is_allowed])

    def _is_within_shares(self, bases: Flags) -> Flags:
        is_reversed, fewest, most = self._keys
        return ((bases & is_reversed).sum(axis=1) <= most) & (
            (bases & ~is_reversed).sum(axis=1) <= self.count - fewest
        )

    def _built_up(self, score: Callable[[Flags], Floats]) -> list[Flags]:
        """From each of the strongest items, adding the best next one until there are enough."""
        order = np.argsort(-self.pool.loadings.round(_DIGITS), kind="stable")
        firsts = order[self.may_add(self.forced[None])[0][order]][:_STARTS]
        bases = self.forced | np.eye(len(order), dtype=bool)[firsts]
        for _ in range(self._to_choose - 1):
            bases[np.arange(len(bases)), score(bases).argmax(axis=1)] = True
        return list(np.unique(bases, axis=0))

    def _exchanged(self, kept: Flags, score: Callable[[Flags], Floats]) -> tuple[Flags, float]:
        """Swap one item for another while that helps. Putting the same one back is among the swaps."""
        value = -np.inf
        while True:
            bases = self.less_one(kept)
            better, reached = _best_of(bases, score(bases))
            if reached <= value:
                return kept, value
            kept, value = better, reached


def _best_of(bases: Flags, scores: Floats) -> tuple[Flags, float]:
    row, item = np.unravel_index(scores.argmax(), scores.shape)
    return bases[row] | (np.arange(scores.shape[1]) == item), float(scores[row, item])


class Search:
    """Forms of neighbouring lengths share most of their tasks, so each subscale's last one is remembered."""

    def __init__(self, criterion: Criterion, subscales: Subscales, wishes: Wishes) -> None:
        self.criterion, self.subscales, self.wishes = criterion, subscales, wishes
        self._tasks: dict[str, Task] = {}

    def task(self, name: str, count: int) -> Task:
        if name not in self._tasks or self._tasks[name].count != count:
            self._tasks[name] = Task(
                self.criterion.pools[name], self.subscales.full[name], self.wishes, count
            )
        return self._tasks[name]

    def form(self, counts: Mapping[str, int]) -> Form:
        pools, weight = self.criterion.pools, self.criterion.misfit_weight(sum(counts.values()))
        # Until a subscale has chosen, each of its items is as likely to stay as any other.
        likely = {
            name: np.full(len(pool.items), counts[name] / len(pool.items)) for name, pool in pools.items()
        }
        form: Form = {}
        for _ in range(_MOST_ROUNDS):
            before = dict(form)
            for name in pools:
                others = self.criterion.misfit_with_others(name, {**likely, **form})
                form[name] = self.task(name, counts[name]).best(others, weight, form.get(name))
            if before and all(np.array_equal(before[name], form[name]) for name in pools):
                break
        return form

    def items_of(self, form: Form) -> dict[str, tuple[str, ...]]:
        """In the questionnaire's order."""
        kept = {item for name, pool in self.criterion.pools.items() for item in pool.items[form[name]]}
        return {
            name: tuple(item for item in one.items if item in kept)
            for name, one in self.subscales.full.items()
        }
