"""Why each item stayed or went, from the best exchange that would change that."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from psyloom.prose import coefficient, listed
from psyloom.questionnaire._shorten.criterion import Pool, with_each
from psyloom.questionnaire._shorten.search import Form, Search, Task
from psyloom.readers import Survey

_INCLUDED, _EXCLUDED = "It was named as an item that must stay.", "It was named as an item that must go."
_VISIBLE = 0.0005
_NAMES = {"precision": "precision", "breadth": "breadth", "outcome": "the correlation with the outcomes"}


def item_table(survey: Survey, search: Search, form: Form) -> pd.DataFrame:
    """The table `short_form`, with a row for every item."""
    criterion, subscales, parts = search.criterion, search.subscales, []
    weight = criterion.misfit_weight(sum(int(kept.sum()) for kept in form.values()))
    for name, pool in criterion.pools.items():
        kept = form[name]
        exchanges = _Exchanges(
            search.task(name, int(kept.sum())), kept, criterion.misfit_with_others(name, form), weight
        )
        own = pd.DataFrame({"factor": name, "kept": kept, "reason": list(exchanges.reasons())}, pool.items)
        own = own.assign(reversed=pool.marks(subscales.reverse), loading=pool.loadings)
        parts.append(own.join(_nearest(pool, own.index[kept])))
    table = pd.concat(parts).reindex(survey.items.index)
    table["kept"] = table["kept"].eq(True) | table.index.isin(list(search.wishes.include))
    table["reason"] = table["reason"].fillna(f"It is {subscales.why_unplaced}.")
    table.loc[list(search.wishes.include), "reason"] = _INCLUDED
    table.loc[list(search.wishes.exclude), "reason"] = _EXCLUDED
    kinds = {"factor": "str", "reversed": "boolean", "nearest_kept": "str"}
    return table.astype(kinds).join(survey.items["text"]).reset_index()


def overlap_table(search: Search, form: Form) -> pd.DataFrame:
    rows = [
        (
            name,
            *pool.items[[first, second]],
            pool.residuals[first, second],
            np.nan if pool.cosines is None else pool.cosines[first, second],
            bool(form[name][[first, second]].all()),
        )
        for name, pool in search.criterion.pools.items()
        for first, second in np.argwhere(np.triu(pool.overlaps))
    ]
    kinds = {"factor": "str", "item_a": "str", "item_b": "str", "residual": float, "similarity": float}
    table = pd.DataFrame(rows, columns=[*kinds, "both_kept"]).astype(kinds | {"both_kept": bool})
    return table.sort_values("residual", ascending=False, kind="stable", ignore_index=True)


def _nearest(pool: Pool, kept: pd.Index) -> pd.DataFrame:
    """For each item that goes, the kept one that is closest in meaning."""
    if pool.cosines is None:
        return pd.DataFrame({"nearest_kept": None, "similarity": np.nan}, pool.items)
    cosines = pd.DataFrame(pool.cosines, pool.items, pool.items).drop(kept)[kept]
    return pd.DataFrame({"nearest_kept": cosines.idxmax(axis=1), "similarity": cosines.max(axis=1)})


class _Exchanges:
    """Every swap of one item. A row is the item that leaves, and a column the one that enters."""

    def __init__(self, task: Task, kept: np.ndarray, others: np.ndarray, weight: float) -> None:
        self._task, self._pool, self._kept = task, task.pool, kept
        self._leaving, self._bases = np.flatnonzero(kept & task.free), task.less_one(kept)
        self._scores = np.empty(self._bases.shape)
        self._parts: Mapping[str, np.ndarray] = {}
        if len(self._bases):
            parts = task.pool.extended(self._bases)
            self._scores = np.where(kept, -np.inf, task.scores(self._bases, parts, others, weight))
            fit = -weight * (parts.misfit + with_each(self._bases, others))
            self._parts = {name: getattr(parts, name) for name in _NAMES} | {"fit": fit}

    def reasons(self) -> Iterator[str]:
        for item in range(len(self._kept)):
            if not self._task.free[item]:
                yield _INCLUDED if self._kept[item] else _EXCLUDED
            else:
                yield self._why_kept(item) if self._kept[item] else self._why_dropped(item)

    def _why_kept(self, item: int) -> str:
        row = int(np.searchsorted(self._leaving, item))
        if not (self._task.free & ~self._kept).any():
            return "Its subscale's share of the form takes every item that may be chosen."
        if np.isinf(self._scores[row]).all():
            return "No other item could replace it and keep the balance of keys."
        other = int(self._scores[row].argmax())
        return f"Its best replacement, {self._pool.items[other]}, would {self._effect(row, other)}."

    def _why_dropped(self, item: int) -> str:
        if not len(self._leaving):
            return "The items that must stay fill its subscale's share of the form."
        if np.isinf(self._scores[:, item]).all():
            return "It could replace no item and keep the balance of keys."
        row = int(self._scores[:, item].argmax())
        leaving = self._leaving[row]
        text = f"In place of {self._pool.items[leaving]}, it would {self._effect(row, item)}."
        if self._pool.overlaps[item, leaving]:
            return f"It overlaps with {self._partner(item, leaving)}, which is kept. {text}"
        return text

    def _effect(self, row: int, entering: int) -> str:
        """What gets worse, the most costly first, and then what would get better."""
        leaving = self._leaving[row]
        changes = {name: part[row, entering] - part[row, leaving] for name, part in self._parts.items()}
        losses, gains = list[str](), list[str]()
        if len(partners := np.flatnonzero(self._pool.overlaps[entering] & self._bases[row])):
            losses.append(f"overlap with {listed(self._partner(entering, int(one)) for one in partners)}")
        if len(partners := np.flatnonzero(self._pool.overlaps[leaving] & self._bases[row])):
            gains.append(f"end an overlap with {listed(self._pool.items[partners])}")
        for name in sorted(changes, key=lambda one: -abs(changes[one])):
            if abs(change := changes[name]) >= _VISIBLE:
                (losses if change < 0 else gains).append(_changed(name, change))
        if not losses:
            return "do about equally well"
        return listed(losses) + f", though it would {listed(gains)}" * bool(gains)

    def _partner(self, item: int, other: int) -> str:
        return f"{self._pool.items[other]} (residual r = {coefficient(self._pool.residuals[item, other])})"


def _changed(name: str, change: float) -> str:
    if name == "fit":
        return "worsen the fit" if change < 0 else "improve the fit"
    return f"{'lower' if change < 0 else 'raise'} {_NAMES[name]} by {coefficient(abs(change), 3)}"
