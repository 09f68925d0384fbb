"""Relate simulated diaries to a simulated rating of stress."""

from typing import Any

import numpy as np

from psyloom.corpus._relate.analysis import relate
from psyloom.corpus.simulation import SIMULATED, simulate_posts
from psyloom.runs import Demo


def _inputs(seed: int) -> dict[str, Any]:
    """The rating follows the kind of post, the writer's own level, and their age."""
    posts, generator = simulate_posts(360, seed=seed), np.random.default_rng([seed, 1])
    author = posts["author"] - 1
    age, level = (
        generator.integers(18, 66, author.nunique())[author],
        generator.normal(size=author.nunique())[author],
    )
    stress = 5 + 3 * (posts["label"] == "stress") - age / 30 + 0.7 * level + generator.normal(size=len(posts))
    return {"data": posts[["author", "text"]].assign(age=age, stress=stress.round().clip(1, 9).astype(int))}


_OPTIONS: dict[str, str | list[str]] = {"text": ["text"], "outcome": ["stress"], "covariates": ["age"]}

DEMO = Demo(relate, _inputs, SIMULATED, _OPTIONS, "Simulated posts")
