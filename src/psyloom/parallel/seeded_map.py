"""Repeat a random task, with one random stream for each repetition."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from psyloom.errors import check_at_least
from psyloom.progress import Progress, silent

Outcome = TypeVar("Outcome")

# Enough to hide the cost of handing out work, few enough that Ctrl-C answers quickly.
_BATCH = 4


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def seeded_map(
    task: Callable[[np.random.Generator], Outcome],
    count: int,
    *,
    seed: int,
    jobs: int = 1,
    step: str = "Working",
    progress: Progress = silent,
) -> list[Outcome]:
    """Call `task` `count` times. Call i gets a stream that depends on `seed` and i alone.

    The workers are threads: the compiled kernels release the interpreter lock, and data is not copied.
    """
    check_at_least("jobs", jobs, 1)
    check_at_least("seed", seed, 0)

    def run_batch(start: int) -> list[Outcome]:
        return [
            task(np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(index,))))
            for index in range(start, min(start + _BATCH, count))
        ]

    outcomes: list[Outcome] = []
    progress(step, 0, count)
    # One BLAS thread each: no oversubscription, and sums are rounded alike at any `jobs`.
    with threadpool_limits(limits=1):
        pool = ThreadPoolExecutor(jobs)
        try:
            for batch in pool.map(run_batch, range(0, count, _BATCH)):
                outcomes += batch
                progress(step, len(outcomes), count)
        finally:
            pool.shutdown(cancel_futures=True)
    return outcomes
