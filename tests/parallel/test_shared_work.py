"""Work that is shared among the cores only where there is much of it."""

import pandas as pd

from psyloom.corpus import find_themes, simulate_posts


def test_themes_do_not_depend_on_the_jobs(monkeypatch):
    monkeypatch.setattr("psyloom.corpus.themes.fitting._FEWEST_FOR_THREADS", 0)
    monkeypatch.setattr("psyloom.language.cleaning._FEWEST_FOR_PROCESSES", 0)
    monkeypatch.setattr("psyloom.parallel.batches.PARSER_BATCH", 2_000)
    posts = simulate_posts(60)
    alone, shared = (find_themes(posts, jobs=jobs).tables for jobs in (1, 2))
    for name, table in alone.items():
        pd.testing.assert_frame_equal(shared[name], table, check_exact=True, obj=name)
