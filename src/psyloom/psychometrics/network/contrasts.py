"""How two networks differ, and how that stands against permutations: of groups and of occasions alike."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import entr

from psyloom.arrays import Floats, Integers
from psyloom.psychometrics.network.ega import EGA, NetworkEstimator
from psyloom.psychometrics.network.loadings import leading_signs, membership_matrix, revised_loadings
from psyloom.psychometrics.sample.screening import key_signs
from psyloom.stats import ALPHA, benjamini_hochberg, holm, max_statistic_p, permutation_p

# Values of the column `test`, to pick rows by.
NETWORK_TEST = "network similarity (Frobenius)"
LOADING_TEST = "loading difference (root mean square)"
JENSEN_SHANNON_TEST = "network similarity (Jensen-Shannon)"

# Each statistic's direction: whether a larger, a smaller or a more extreme value speaks for a difference.
_EVIDENCE = {
    NETWORK_TEST: np.negative,
    LOADING_TEST: np.positive,
    JENSEN_SHANNON_TEST: np.negative,
    "total strength difference": np.abs,
    "largest edge difference": np.positive,
}
_OVERALL = [NETWORK_TEST, LOADING_TEST]


class Side(NamedTuple):
    """The network of one group, or of one occasion."""

    people: int
    weights: Floats
    keyed: Floats  # the weights after reversing
    loadings: Floats  # of each assigned item, on its own factor


class Contrast(NamedTuple):
    statistics: Floats  # in the order of _EVIDENCE
    edges: Floats
    loadings: Floats

    def evidence(self) -> Floats:
        """All that must be settled before it may stop. The largest edge is among the statistics."""
        largest = np.abs(self.loadings).max() if len(self.loadings) else np.nan
        return np.append(evidence_of(self.statistics), largest)


class Refitter:
    """Gives any rows' network, with its loadings on factors and keys that stay the same."""

    def __init__(self, fit: EGA, factors: pd.Series | None, reverse: Collection[str] | None) -> None:
        self.factors = (fit.factors if factors is None else factors).reindex(fit.network.index)
        self._members = membership_matrix(self.factors, sorted(self.factors.dropna().unique()))
        keys = key_signs(fit.network.index, reverse or ())
        self._signs = leading_signs(fit.correlations.to_numpy(), self._members) if reverse is None else keys
        self._flip = np.outer(keys, keys)

    def __call__(self, estimator: NetworkEstimator, rows: Integers) -> Side:
        weights = estimator.from_rows(rows).weights
        loadings = revised_loadings(weights, self._members, signs=self._signs)[self._members]
        return Side(len(rows), weights, weights * self._flip, loadings)


def contrast(first: Side, second: Side) -> Contrast:
    difference = first.weights - second.weights
    statistics = [
        *_leading(first, second),
        _jensen_shannon_similarity(first.keyed, second.keyed),
        np.abs(first.weights).sum() - np.abs(second.weights).sum(),
        np.abs(difference).max(),
    ]
    edges = difference[np.triu_indices(len(difference), 1)].astype(np.float32)
    return Contrast(np.array(statistics), edges, first.loadings - second.loadings)


def _leading(first: Side, second: Side) -> tuple[float, float]:
    """The statistics of the overall tests."""
    distance, loadings = np.linalg.norm(first.weights - second.weights), first.loadings - second.loadings
    return (
        1 / (1 + distance / np.sqrt(len(first.weights) / 2)),
        np.sqrt((loadings**2).mean()) if len(loadings) else np.nan,
    )


def over_pairs(pairs: Sequence[tuple[Side, Side]]) -> Floats:
    """The mean overall statistics, weighted so that a small sample's noise does not rule."""
    precision = [1 / (1 / first.people + 1 / second.people) for first, second in pairs]
    return np.average([_leading(*pair) for pair in pairs], axis=0, weights=precision)


def evidence_of(statistics: Floats) -> Floats:
    """Each grows with the difference. They are a contrast's, or the overall ones."""
    return np.array(
        [evidence(value) for evidence, value in zip(_EVIDENCE.values(), statistics, strict=False)]
    )


def _jensen_shannon_similarity(first: Floats, second: Floats) -> float:
    def entropy(laplacian: Floats) -> float:
        return entr(np.maximum(np.linalg.eigvalsh(laplacian), 0)).sum() / np.log(2)

    one, two = (
        (np.diag(weights.sum(axis=0)) - weights) / (weights.sum() or 1) for weights in (first, second)
    )
    return 1 - np.sqrt(abs(entropy((one + two) / 2) - (entropy(one) + entropy(two)) / 2))


class Tally:
    """Gathers the tests pair by pair. `role` is "group" or "occasion", and names the tables' columns."""

    def __init__(self, role: str, factors: pd.Series) -> None:
        self._role, self._factors, self._pair = role, factors, (f"{role}_a", f"{role}_b")
        self._overall: list[pd.DataFrame] = []
        self._tests: list[pd.DataFrame] = []
        self._edges: list[pd.DataFrame] = []
        self._loadings: list[pd.DataFrame] = []

    def add_overall(self, observed: Floats, null: Sequence[Floats]) -> None:
        """Of `over_pairs`. Without this, the tests of the one pair are the overall ones."""
        labels = dict(zip(self._pair, (f"all {self._role}s", None), strict=True))
        self._overall = [_tests(observed, null).assign(**labels)]

    @property
    def is_any_overall_significant(self) -> bool:
        return bool((self._adjusted().query("overall")["p_adjusted"] < ALPHA).any())

    def add_pair(self, labels: Sequence[object], first: Side, second: Side, null: Sequence[Contrast]) -> None:
        """Without a `null`, the pair is described and not tested."""
        pair, items = dict(zip(self._pair, labels, strict=True)), self._factors.index
        tests = _tests(contrast(first, second).statistics, [one.statistics for one in null])
        self._tests.append(tests.assign(**pair))
        upper = np.triu_indices(len(items), 1)
        by_edge = {"item_a": items[upper[0]], "item_b": items[upper[1]]}
        values = first.weights[upper], second.weights[upper]
        table = _differences(pair | by_edge, "weight", values, np.array([one.edges for one in null]))
        self._edges.append(table[(values[0] != 0) | (values[1] != 0)])
        assigned = self._factors.dropna()
        by_item = {"item": assigned.index, "factor": assigned.to_numpy()}
        values, chance = (first.loadings, second.loadings), np.array([one.loadings for one in null])
        self._loadings.append(_differences(pair | by_item, "loading", values, chance))

    def tables(self) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
        """Of tests, edges and loadings."""
        return self._adjusted(), _across_pairs(self._edges), _across_pairs(self._loadings)

    def _adjusted(self) -> pd.DataFrame:
        """The two overall tests are one family, and the rest another."""
        table = pd.concat([*self._overall, *self._tests], ignore_index=True)
        table = table.assign(overall=table.index < len(_OVERALL)).dropna(subset="statistic")
        table["p_adjusted"] = np.where(
            table["overall"],
            holm(table["p"].where(table["overall"])),
            benjamini_hochberg(table["p"].mask(table["overall"])),
        )
        columns = ["test", *self._pair, "overall", "statistic", "expected", "p", "p_adjusted", "permutations"]
        return table[columns]


def _tests(observed: Floats, null: Sequence[Floats]) -> pd.DataFrame:
    expected = p = np.full(len(observed), np.nan)
    if null:
        expected = np.mean(null, axis=0)
        p = permutation_p(evidence_of(observed), np.array([*map(evidence_of, null)]))
    tests = list(_EVIDENCE)[: len(observed)]
    columns = {"test": tests, "statistic": observed, "expected": expected, "p": p, "permutations": len(null)}
    return pd.DataFrame(columns)


def _differences(
    labels: dict[str, object], name: str, values: tuple[Floats, Floats], null: Floats
) -> pd.DataFrame:
    difference = values[0] - values[1]
    columns = {f"{name}_a": values[0], f"{name}_b": values[1], "difference": difference}
    table = pd.DataFrame(labels | columns | {"p": np.nan, "p_adjusted": np.nan, "permutations": len(null)})
    if not len(null):
        return table
    size, chance = np.abs(difference).astype(null.dtype), np.abs(null)
    return table.assign(p=permutation_p(size, chance), p_adjusted=max_statistic_p(size, chance))


def _across_pairs(tables: list[pd.DataFrame]) -> pd.DataFrame:
    """Bonferroni's correction for the number of pairs."""
    table = pd.concat(tables, ignore_index=True)
    table["p_adjusted"] = np.minimum(table["p_adjusted"] * len(tables), 1.0)
    by_size = table.sort_values("difference", key=np.abs, ascending=False, kind="stable")
    return by_size.sort_values(["p_adjusted", "p"], kind="stable", ignore_index=True)
