"""The themes of simulated posts."""

from dataclasses import replace

from psyloom.corpus.simulation import SIMULATED, simulate_posts
from psyloom.corpus.themes import Themes, find_themes
from psyloom.parallel import DEFAULT_SEED
from psyloom.progress import Progress, silent
from psyloom.readers.records import read_records


def run_demo(*, seed: int = DEFAULT_SEED, jobs: int = 1, progress: Progress = silent) -> Themes:
    """Five themes are planted in the stress posts: work, money, health, relationships and study."""
    records = read_records(simulate_posts(seed=seed))
    records = replace(records, table=replace(records.table, source="Simulated posts"))
    result = find_themes(
        records, text="text", where=["label=stress"], seed=seed, jobs=jobs, progress=progress
    )
    return replace(result, notes=(SIMULATED, *result.notes), is_demo=True)
