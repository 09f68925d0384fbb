"""The themes of simulated posts."""

import numpy as np
import pandas as pd

from psyloom.corpus.simulation import SIMULATED, simulate_posts
from psyloom.corpus.themes.analysis import find_themes
from psyloom.corpus.themes.result import Themes
from psyloom.progress import Progress, silent
from psyloom.runs import Demo

_OPTIONS: dict[str, str | list[str]] = {
    "text": "text",
    "where": ["label=stress"],
    "by": "author",
    "group": "group",
    "outcome": ["strain"],
}


def _posts(seed: int) -> pd.DataFrame:
    """Those who write about money report more strain."""
    posts = simulate_posts(seed=seed)
    on_money = (posts["theme"] == "money").groupby(posts["author"]).transform("mean")
    noise = np.random.default_rng([seed, 1]).normal(10, 3, posts["author"].max() + 1)[posts["author"]]
    return posts.assign(strain=(8 * on_money + noise).round())


DEMO = Demo(find_themes, lambda seed: {"data": _posts(seed)}, SIMULATED, _OPTIONS, "Simulated posts")


def run_demo(*, seed: int = 0, jobs: int = 1, progress: Progress = silent) -> Themes:
    """Find the themes of `simulate_posts`, as `psyloom demo corpus` does.

    Five are planted in the stress posts: work, money, health, relationships and study. The groups write
    about them alike, and the outcome `strain` goes with writing about money.

    Parameters
    ----------
    seed, jobs, progress
        As in `find_themes`.

    Examples
    --------
    >>> from psyloom import corpus
    >>> result = corpus.run_demo()  # doctest: +SKIP
    """
    return DEMO.run(seed=seed, jobs=jobs, progress=progress)
