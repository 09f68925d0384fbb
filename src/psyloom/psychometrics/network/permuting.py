"""Permute until the answer is settled: a test stops early only where it is plainly not significant."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

import numpy as np

from psyloom.arrays import Floats
from psyloom.errors import FitError, check_at_least
from psyloom.notes import Note
from psyloom.progress import Progress
from psyloom.psychometrics.resampling import failure_notes, run_draws
from psyloom.stats import ALPHA
from psyloom.stats.significance import is_plainly_above

FIRST_LOOK = 99  # permutations

Outcome = TypeVar("Outcome")


@dataclass
class Trial(Generic[Outcome]):
    """One comparison. `evidence` gives an outcome's statistics, each of which grows with the difference."""

    observed: Outcome
    draw: Callable[[np.random.Generator], Outcome]
    evidence: Callable[[Outcome], Floats]
    null: list[Outcome] = field(default_factory=list)

    def is_settled(self, level: float) -> bool:
        shuffled = np.array([*map(self.evidence, self.null)])
        return len(shuffled) > 0 and is_plainly_above(self.evidence(self.observed), shuffled, level)


@dataclass(frozen=True)
class Permuter:
    permutations: int  # at most
    seed: int
    jobs: int
    progress: Progress
    notes: list[Note]  # it adds those on failed draws

    def __post_init__(self) -> None:
        check_at_least("permutations", self.permutations, 19)

    def __call__(self, trials: Sequence[Trial[Outcome]], step: str) -> None:
        """Fill the `null` of trials whose p-values will be adjusted together.

        Benjamini and Hochberg's cut-off is at most alpha times the share of trials that are still open. So a
        trial above that can be significant by no outcome of the others.
        """
        failures: Counter[str] = Counter()
        unsettled, done, attempts, total = list(trials), 0, 0, len(trials) * self.permutations

        def show(step: str, count: int, _: int) -> None:
            self.progress(step, attempts + count, total)

        while unsettled and done < self.permutations:
            more = min(max(done // 2, FIRST_LOOK + bool(done)), self.permutations - done)
            for trial in unsettled:
                outcomes, failed = run_draws(
                    trial.draw, more, seed=self.seed, first=done, jobs=self.jobs, step=step, progress=show
                )
                trial.null += outcomes
                failures.update(failed)
                attempts += more
                if len(trial.null) < (done + more) / 2:
                    raise FitError(
                        "The networks cannot be compared, since most shuffles failed. "
                        f"{failures.most_common()[0][0]}"
                    )
            done, level = done + more, ALPHA * len(unsettled) / len(trials)
            unsettled = [trial for trial in unsettled if not trial.is_settled(level)]
            total = attempts + len(unsettled) * (self.permutations - done)
        self.progress(step, attempts, attempts)
        self.notes.extend(failure_notes(dict(failures.most_common()), attempts, "shuffle"))
