"""Factor solutions side by side: EGA, EFA and the declared subscales."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd

from psyloom.psychometrics import tefi
from psyloom.stats import adjusted_rand, match_labels, purity

METHOD_NAMES = {"ega": "EGA", "efa": "EFA", "subscales": "Declared subscales", "merged": "As merged"}


@dataclass(frozen=True)
class Solutions:
    summary: pd.DataFrame  # solution, used, n_factors, purity, tefi, agreement, differing_items
    items: pd.DataFrame = field(repr=False)  # each item's factor in each solution, and whether they differ


def numbered_subscales(subscales: pd.Series) -> pd.Series:
    """Numbered from 1 by their first item."""
    numbers = pd.Series(pd.factorize(subscales)[0] + 1, index=subscales.index, name="factor", dtype="Int64")
    return numbers.mask(numbers == 0)


def compare_solutions(
    solutions: Mapping[str, pd.Series], used: str, correlations: pd.DataFrame, subscales: pd.Series
) -> Solutions:
    """An item differs if, after matching each solution's factors to those in use, it is in another one."""
    rows, target = [], solutions[used]
    items = pd.DataFrame(solutions).assign(differs=False)
    for method, membership in solutions.items():
        matched = membership.map(match_labels(membership, target))
        differs = matched.astype("Int64").fillna(0).where(membership.notna(), -1) != target.fillna(-1)
        items["differs"] |= differs.astype(bool)
        rows.append(
            (
                METHOD_NAMES[method],
                method == used,
                membership.nunique(),
                purity(membership, subscales),
                tefi(correlations, membership),
                adjusted_rand(membership, target),
                tuple(membership.index[differs]),
            )
        )
    if "subscales" in items:
        items["subscales"] = subscales
    columns = ["solution", "used", "n_factors", "purity", "tefi", "agreement", "differing_items"]
    return Solutions(pd.DataFrame(rows, columns=columns), items)
