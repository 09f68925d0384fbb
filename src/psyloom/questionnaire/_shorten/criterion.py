"""What makes one form better than another. It sees only the choosing half."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from psyloom.arrays import Flags, Floats, Integers
from psyloom.psychometrics.sample.matrices import nearest_correlations, needs_repair, pairwise_moments
from psyloom.psychometrics.sample.screening import key_signs
from psyloom.questionnaire._shorten import loadings
from psyloom.questionnaire._shorten.meaning import Meaning
from psyloom.questionnaire._shorten.subscales import Subscales

# Precision, breadth and the correlation with the outcomes each count once.
MISFIT_WEIGHT = 24  # of a mean squared residual, so residuals of .05 cost about as much as .05 of precision
OVERLAP_COST = 0.2  # for each pair, which is more than a paraphrase can gain unless the other items are junk


class Parts(NamedTuple):
    """Each has a row for each base, and a column for the item that is added to it."""

    precision: Floats
    breadth: Floats
    outcome: Floats
    overlaps: Floats
    misfit: Floats  # a sum of squares, within the subscale

    @property
    def merit(self) -> Floats:
        """All but the misfit, whose weight depends on the rest of the form."""
        return self.precision + self.breadth + self.outcome - OVERLAP_COST * self.overlaps


@dataclass(frozen=True, eq=False)
class Pool:
    """One subscale's keyed items, sorted by name so that the order of the columns has no say."""

    items: pd.Index
    places: Integers  # among the items of all pools
    correlations: Floats
    loadings: Floats
    residuals: Floats
    overlaps: Flags
    misfit: Floats
    cosines: Floats | None
    outcomes: Floats  # items by outcomes

    def marks(self, items: Collection[str]) -> Flags:
        return self.items.isin(list(items))

    def extended(self, bases: Flags) -> Parts:
        """The forms that have one item more than a row of `bases`. Adding an item twice gives nonsense."""
        size, nothing = bases[0].sum() + 1, np.zeros(bases.shape)
        variance = (size + 2 * _over_pairs(bases, self.correlations - np.eye(len(self.items)))).clip(1e-9)
        # The factor's share counts all else that items share as error, and alpha counts it as true.
        share, alpha = (
            with_each(bases, self.loadings) ** 2 / variance,
            (1 - size / variance) * size / (size - 1),
        )
        breadth = outcome = nothing
        if self.cosines is not None:
            breadth = np.concatenate([_covered(some, self.cosines) for some in _in_parts(bases)])
        for column in self.outcomes.T:
            outcome = outcome + np.abs(with_each(bases, column)) / np.sqrt(variance) / self.outcomes.shape[1]
        overlaps, misfit = (_over_pairs(bases, pairs) for pairs in (self.overlaps * 1.0, self.misfit))
        return Parts((share.clip(max=1) + alpha) / 2, breadth, outcome, overlaps, misfit)

    @property
    def precision(self) -> float:
        """Of all its items."""
        return float(self.loadings.sum() ** 2 / max(self.correlations.sum(), 1e-9))


@dataclass(frozen=True, eq=False)
class Criterion:
    pools: Mapping[str, Pool]  # by subscale
    misfit: Floats  # of every pair of items

    def misfit_weight(self, length: int) -> float:
        """Of one pair. A form's own model absorbs some of the misfit, and with three items all of it."""
        factors, pairs = len(self.pools), math.comb(length, 2)
        df = max(pairs - length - math.comb(factors, 2), 0)
        return MISFIT_WEIGHT * factors * df / pairs**2

    def misfit_with_others(self, name: str, kept: Mapping[str, Floats | Flags]) -> Floats:
        """For each item of one subscale, with the items that the other subscales keep."""
        others = np.concatenate([kept[other] * float(other != name) for other in self.pools])
        return self.misfit[self.pools[name].places] @ others


def build_criterion(
    answers: pd.DataFrame, subscales: Subscales, meaning: Meaning, outcomes: pd.DataFrame
) -> Criterion:
    """`outcomes` has each item's correlation with each."""
    members = {name: pd.Index(sorted(one.items)) for name, one in subscales.full.items()}
    members = dict(sorted(members.items(), key=lambda pair: pair[1][0]))
    items = pd.Index([item for own in members.values() for item in own])
    signs = key_signs(items, subscales.reverse)
    moments = pairwise_moments(answers[items].to_numpy(dtype=float) * signs)
    matrix = nearest_correlations(moments.pearson) if needs_repair(moments.pearson) else moments.pearson
    factors = np.repeat(range(len(members)), [len(own) for own in members.values()])
    misfit, pools = loadings.squared_misfit(matrix, moments.n, factors), {}
    for name, own in members.items():
        places = items.get_indexer(own)
        block, cosines = np.ix_(places, places), None
        is_alike = np.zeros((len(own), len(own)), dtype=bool)
        if meaning.encoder and name in meaning.cosines:
            cosines = meaning.cosines[name].loc[own, own].to_numpy()
            is_alike = cosines >= meaning.encoder.thresholds.alike
        factor = loadings.common_factor(matrix[block], moments.n[block], is_alike)
        pools[name] = Pool(
            items=own,
            places=places,
            correlations=matrix[block],
            loadings=factor.loadings,
            residuals=factor.residuals,
            overlaps=factor.overlaps,
            misfit=misfit[block],
            cosines=cosines,
            outcomes=outcomes.loc[own].to_numpy(dtype=float) * signs[places, None],
        )
    return Criterion(pools, misfit)


def with_each(bases: Flags, values: Floats) -> Floats:
    """The sum of `values` over a base and one more item."""
    return (bases @ values)[:, None] + values


def _over_pairs(bases: Flags, values: Floats) -> Floats:
    """The same over all pairs. The diagonal of `values` is 0."""
    with_base = bases @ values
    return (with_base * bases).sum(axis=1, keepdims=True) / 2 + with_base


def _covered(bases: Flags, cosines: Floats) -> Floats:
    nearest = np.where(bases[:, :, None], cosines, -1).max(axis=1)
    return np.maximum(nearest[:, None, :], cosines).mean(axis=2)


def _in_parts(bases: Flags, cells: int = 1_000_000) -> list[Flags]:
    return np.array_split(bases, min(1 + bases.size * bases.shape[1] // cells, len(bases)))
