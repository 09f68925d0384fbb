"""Bootstrap exploratory graph analysis (Christensen and Golino, 2021)."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, get_args

import numpy as np
import pandas as pd

from psyloom.errors import FitError, check_at_least, check_choice
from psyloom.parallel import DEFAULT_SEED, seeded_map
from psyloom.progress import Progress, silent
from psyloom.prose import counted
from psyloom.psychometrics.arrays import Floats, Integers
from psyloom.psychometrics.correlation import Correlation
from psyloom.psychometrics.dimensions import UNASSIGNED
from psyloom.psychometrics.exploration import EGA, ega
from psyloom.psychometrics.repair import standardise
from psyloom.psychometrics.stability import (
    align_labels,
    item_allocation,
    item_stability,
    structural_consistency,
)

BootstrapType = Literal["resampling", "parametric"]


@dataclass(frozen=True)
class BootstrapEGA:
    """Shares are of the draws that could be fitted. They are empty if most draws failed."""

    ega: EGA = field(repr=False)
    stability: pd.Series = field(repr=False)  # by item
    allocation: pd.DataFrame = field(repr=False)  # item by factor
    consistency: pd.DataFrame = field(repr=False)  # by factor
    frequencies: pd.DataFrame  # n_factors, draws, share
    memberships: pd.DataFrame = field(repr=False)  # draw by item, aligned; 0 is no factor
    draws: int
    bootstrap_type: BootstrapType
    seed: int
    failures: Mapping[str, int]  # reason: number of draws
    notes: tuple[str, ...]

    @property
    def is_summarised(self) -> bool:
        return not self.frequencies.empty


def bootstrap_ega(
    responses: pd.DataFrame | EGA,
    *,
    draws: int = 500,
    bootstrap_type: BootstrapType = "resampling",
    correlation: Correlation = "auto",
    gamma: float | None = None,
    seed: int = DEFAULT_SEED,
    jobs: int = 1,
    progress: Progress = silent,
) -> BootstrapEGA:
    """Repeat the whole analysis on `draws` new samples, and count how often its factors come back.

    `responses` may be a fitted EGA, whose own `correlation` and `gamma` then hold. Resampling draws people
    with replacement. Parametric draws, EGAnet's default, are normal data with no categories and nothing
    missing, so they overstate stability.
    """
    check_at_least("draws", draws, 1)
    check_choice("bootstrap_type", bootstrap_type, get_args(BootstrapType))
    fit = responses if isinstance(responses, EGA) else ega(responses, correlation=correlation, gamma=gamma)
    estimator, items = fit.estimator, fit.factors.index
    target = fit.factors.fillna(UNASSIGNED).to_numpy(dtype=np.int64)
    people = len(estimator.correlator.responses.values)
    root = np.linalg.cholesky(fit.correlations.to_numpy())

    def draw(rng: np.random.Generator) -> tuple[Integers, bool] | str:
        try:
            if bootstrap_type == "parametric":
                correlations = _normal_sample_correlations(root, round(fit.n), rng)
            else:
                correlations = estimator.correlator.estimate(rng.integers(people, size=people)).matrix
            structure = estimator.fit(correlations)
        except FitError as reason:
            return str(reason)
        return align_labels(target, structure.dimensions, rng), structure.repaired

    outcomes = seeded_map(draw, draws, seed=seed, jobs=jobs, step="Bootstrapping factors", progress=progress)
    failures = Counter(outcome for outcome in outcomes if isinstance(outcome, str))
    fitted = [outcome for outcome in outcomes if not isinstance(outcome, str)]
    aligned = np.array([labels for labels, _ in fitted], dtype=np.int64).reshape(-1, len(items))

    notes = [f"{count:,} of {counted(draws, 'bootstrap draw')} failed. {why}" for why, count in failures.items()]
    if repaired := sum(was_repaired for _, was_repaired in fitted):
        notes.append(f"The correlation matrix needed repair in {repaired:,} of the bootstrap draws.")
    if bootstrap_type == "parametric":
        notes.append("Parametric draws have no categories and no missing answers, so they overstate stability.")
    summarised = 2 * len(fitted) >= draws
    if not summarised:
        notes.append("Most bootstrap draws failed, and the rest would flatter the factors, so no stability is given.")
    elif failures:
        notes.append(f"Stability is a share of the {counted(len(fitted), 'draw')} that could be fitted.")

    # Summaries of the target itself have the right labels, and are then emptied.
    basis, keep = (aligned, 1.0) if summarised else (target[None, :], np.nan)
    return BootstrapEGA(
        ega=fit,
        stability=item_stability(target, basis, items) * keep,
        allocation=item_allocation(target, basis, items) * keep,
        consistency=structural_consistency(target, basis) * keep,
        frequencies=_frequencies(aligned if summarised else aligned[:0]),
        memberships=pd.DataFrame(aligned, columns=items),
        draws=draws,
        bootstrap_type=bootstrap_type,
        seed=seed,
        failures=dict(failures),
        notes=tuple(notes),
    )


def _normal_sample_correlations(root: Floats, n: int, rng: np.random.Generator) -> Floats:
    """As from n normal rows, at a cost that does not depend on n (Bartlett's decomposition)."""
    items = len(root)
    rank = min(items, n - 1)
    triangle = np.tril(rng.standard_normal((items, rank)), -1)
    triangle[np.diag_indices(rank)] = np.sqrt(rng.chisquare(n - 1 - np.arange(rank)))
    sample = root @ triangle
    return standardise(sample @ sample.T)


def _frequencies(aligned: Integers) -> pd.DataFrame:
    found = np.array([len(set(labels) - {UNASSIGNED}) for labels in aligned.tolist()], dtype=np.int64)
    n_factors, draws = np.unique(found, return_counts=True)
    return pd.DataFrame({"n_factors": n_factors, "draws": draws, "share": draws / max(len(found), 1)})
