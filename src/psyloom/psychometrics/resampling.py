"""What all bootstraps and permutation tests share: a failed draw is counted, and does not end the run."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import TypeVar

import numpy as np

from psyloom.arrays import Floats
from psyloom.errors import FitError
from psyloom.notes import Note
from psyloom.parallel import seeded_map
from psyloom.progress import Progress
from psyloom.prose import counted
from psyloom.psychometrics.sample.matrices import standardise

Outcome = TypeVar("Outcome")


def run_draws(
    task: Callable[[np.random.Generator], Outcome],
    count: int,
    *,
    seed: int,
    jobs: int,
    step: str,
    progress: Progress,
    first: int = 0,
) -> tuple[list[Outcome], dict[str, int]]:
    """The outcomes of the draws that could be fitted, and how many failed for each reason."""

    def attempt(rng: np.random.Generator) -> Outcome | FitError:
        try:
            return task(rng)
        except FitError as reason:
            return reason.with_traceback(None)  # a traceback would keep the draw's arrays alive

    outcomes = seeded_map(attempt, count, seed=seed, first=first, jobs=jobs, step=step, progress=progress)
    failures = Counter(str(outcome) for outcome in outcomes if isinstance(outcome, FitError))
    fitted = [outcome for outcome in outcomes if not isinstance(outcome, FitError)]
    return fitted, dict(failures.most_common())


def failure_notes(failures: Mapping[str, int], count: int, unit: str) -> list[Note]:
    return [
        Note("failed_draws", f"{failed:,} of {counted(count, unit)} failed. {why}", "warning")
        for why, failed in failures.items()
    ]


def normal_sample_correlations(root: Floats, n: int, rng: np.random.Generator) -> Floats:
    """As from n normal rows, at a cost that does not depend on n (Bartlett's decomposition)."""
    items = len(root)
    rank = min(items, n - 1)
    triangle = np.tril(rng.standard_normal((items, rank)), -1)
    triangle[np.diag_indices(rank)] = np.sqrt(rng.chisquare(n - 1 - np.arange(rank)))
    sample = root @ triangle
    return standardise(sample @ sample.T)
