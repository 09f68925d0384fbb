"""Hand a corpus out in batches that do not depend on the number of cores."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from psyloom.parallel.maps import stream_map
from psyloom.progress import Progress

Outcome = TypeVar("Outcome")

PARSER_BATCH = 100_000  # characters: two or three seconds of parsing
_THREAD_BATCH = 20_000  # threads cost little to start, so a short corpus is shared out too


def batches(texts: Sequence[str], characters: int = PARSER_BATCH) -> Iterator[slice]:
    start = size = 0
    for end, text in enumerate(texts, 1):
        size += len(text) + 1
        if size >= characters or end == len(texts):
            yield slice(start, end)
            start, size = end, 0


def map_batches(
    task: Callable[[Sequence[str]], Outcome],
    texts: Sequence[str],
    *,
    jobs: int,
    step: str,
    progress: Progress,
    processes: bool = True,
) -> Iterator[tuple[slice, Outcome]]:
    """Each batch's rows, and what `task` makes of its texts, in order. `task` must be picklable."""
    parts = list(batches(texts, PARSER_BATCH if processes else _THREAD_BATCH))
    if not parts:
        return
    progress(step, 0, len(texts))
    outcomes = stream_map(
        task, (texts[part] for part in parts), jobs=min(jobs, len(parts)), processes=processes
    )
    read, characters = 0, sum(map(len, texts)) + len(texts)
    for part, outcome in zip(parts, outcomes, strict=True):
        read += sum(len(text) + 1 for text in texts[part])
        yield part, outcome
        progress(step, len(texts) * read // characters, len(texts))  # by their length, as the time goes
