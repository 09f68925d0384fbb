"""The one map that all parallel work goes through: on threads, on processes or on a cluster."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from itertools import chain, islice
from queue import SimpleQueue
from typing import Any, TypeVar

import numpy as np
import psutil
from threadpoolctl import ThreadpoolController

from psyloom.doors import with_this_door
from psyloom.errors import check_at_least
from psyloom.parallel.cluster import ClusterPool, active_cluster
from psyloom.progress import Progress, silent

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

# Enough to hide the cost of handing out work, few enough that Ctrl-C answers quickly.
_BATCH = 4
_BATCHES_A_WORKER = 16  # on a cluster, where handing out work takes milliseconds
_BYTES_A_PROCESS = 10**9  # each loads a parser of its own
_AHEAD = 3  # pieces of work for each worker, beyond which no input is read


def available_cores() -> int:
    """Count the cores that this process may use.

    Examples
    --------
    >>> from psyloom.parallel import available_cores
    >>> available_cores() >= 1
    True
    """
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def workers(jobs: int) -> int:
    """How many pieces of work are really done at once."""
    client = active_cluster()
    return min(jobs, available_cores()) if client is None else max(sum(client.nthreads().values()), 1)


def stream_map(
    task: Callable[[Item], Outcome], items: Iterable[Item], *, jobs: int = 1, processes: bool = False
) -> Iterator[Outcome]:
    """Yield the outcomes of `task` in order, with only a few items in memory at once.

    Inside `use_cluster`, the cluster does the work.

    Parameters
    ----------
    task
        A function of one item.
    items
        Any iterable. It is read only a little ahead of the work.
    jobs
        How many threads or processes share the work. The outcomes do not depend on it.
    processes
        Whether to use processes, for work that holds the interpreter lock, such as parsing. Threads share
        the data, and suit work that releases it.

    Examples
    --------
    >>> from psyloom.parallel import stream_map
    >>> sum(stream_map(len, ["sad", "tired"], jobs=2))
    8
    """
    check_at_least("jobs", jobs, 1)
    task, items = with_this_door(task), iter(items)
    if processes:
        jobs = min(jobs, max(psutil.virtual_memory().available // _BYTES_A_PROCESS, 1))
    first = list(islice(items, _AHEAD if processes else 0))
    with ExitStack() as stack:
        # One BLAS thread each: no oversubscription, and sums are rounded alike at any `jobs`.
        stack.enter_context((libraries := ThreadpoolController()).limit(limits=1))
        submit: Callable[[Item], Callable[[], Outcome]]
        if (client := active_cluster()) is not None:
            submit, jobs = ClusterPool(client, task).submit, workers(jobs)
        elif jobs == 1 or (processes and len(first) < _AHEAD):  # starting processes would take longer
            submit, jobs = (lambda item: partial(task, item)), 0
        else:
            # OpenMP's limit holds for one thread only.
            pool = ThreadPoolExecutor(jobs, initializer=partial(libraries.limit, limits=1))
            stack.callback(pool.shutdown, cancel_futures=True)
            work = _here_and_in_processes(task, jobs, stack) if processes else task
            submit = lambda item: pool.submit(work, item).result  # noqa: E731
        pending: deque[Callable[[], Outcome]] = deque()
        for item in chain(first, items):
            pending.append(submit(item))
            if len(pending) > _AHEAD * jobs:
                yield pending.popleft()()
        while pending:
            yield pending.popleft()()


def _here_and_in_processes(task: Callable[[Any], Any], jobs: int, stack: ExitStack) -> Callable[[Any], Any]:
    """For `jobs` threads to call. This process takes a share, since it has loaded its libraries already."""
    submit, idle = start_processes(task, jobs - 1, stack), SimpleQueue[Callable[[Any], Any]]()
    for worker in (task, *[lambda item: submit(item).result()] * (jobs - 1)):
        idle.put(worker)

    def run(item: Any) -> Any:
        worker = idle.get()
        try:
            return worker(item)
        finally:
            idle.put(worker)

    return run


def start_processes(task: Callable[[Any], Any], jobs: int, stack: ExitStack) -> Callable[[Any], Future[Any]]:
    """On this machine. Unlike the standard library's, they do not run the user's script again."""
    from loky import ProcessPoolExecutor

    from psyloom.parallel import worker_process

    pool = ProcessPoolExecutor(jobs, initializer=worker_process.start, initargs=(task,))
    stack.callback(pool.shutdown, kill_workers=True)
    return partial(pool.submit, worker_process.run)


def ordered_map(
    task: Callable[[Item], Outcome],
    items: Sequence[Item],
    *,
    jobs: int = 1,
    processes: bool = False,
    step: str = "Working",
    progress: Progress = silent,
) -> list[Outcome]:
    """List the outcomes of `task` in order, as `stream_map` gives them, and report progress.

    Parameters
    ----------
    task
        A function of one item.
    items
        The items, whose number must be known.
    jobs
        How many threads or processes share the work. The outcomes do not depend on it.
    processes
        Whether to use processes in place of threads.
    step
        The name under which progress is reported.
    progress
        Is called with that name, the number done and the total.

    Examples
    --------
    >>> from psyloom.parallel import ordered_map
    >>> ordered_map(len, ["sad", "tired"], jobs=2)
    [3, 5]
    """
    outcomes: list[Outcome] = []
    progress(step, 0, len(items))
    for outcome in stream_map(task, items, jobs=jobs, processes=processes):
        outcomes.append(outcome)
        progress(step, len(outcomes), len(items))
    return outcomes


def seeded_map(
    task: Callable[[np.random.Generator], Outcome],
    count: int,
    *,
    seed: int,
    first: int = 0,
    jobs: int = 1,
    step: str = "Working",
    progress: Progress = silent,
) -> list[Outcome]:
    """Repeat a random task. Call i gets a stream that depends on `seed` and i alone.

    Parameters
    ----------
    task
        A function of a NumPy random generator.
    count
        How often it is called.
    seed
        A whole number from 0.
    first
        The number of the first call, for going on where earlier calls ended.
    jobs
        How many threads share the work. The outcomes do not depend on it.
    step
        The name under which progress is reported.
    progress
        Is called with that name, the number done and the total.

    Examples
    --------
    >>> from psyloom.parallel import seeded_map
    >>> def draw(generator):
    ...     return generator.random()
    >>> seeded_map(draw, 10, seed=1) == seeded_map(draw, 10, seed=1, jobs=2)
    True
    """
    check_at_least("seed", seed, 0)
    client = active_cluster()
    size = (
        _BATCH
        if client is None
        else max(count // (_BATCHES_A_WORKER * max(len(client.nthreads()), 1)), _BATCH)
    )

    def run_batch(start: int) -> list[Outcome]:
        return [
            task(np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(first + index,))))
            for index in range(start, min(start + size, count))
        ]

    outcomes: list[Outcome] = []
    progress(step, 0, count)
    for batch in stream_map(run_batch, range(0, count, size), jobs=jobs):
        outcomes += batch
        progress(step, len(outcomes), count)
    return outcomes
