"""Count the built-in lists in simulated posts, whose groups differ in fear and anger."""

from psyloom.corpus._count.analysis import count
from psyloom.corpus.simulation import SIMULATED, simulate_posts
from psyloom.runs import Demo

DEMO = Demo(
    count,
    lambda seed: {"data": simulate_posts(600, sentences=6, seed=seed)},
    SIMULATED,
    {"id": "author", "group": "group"},
    "Simulated posts",
)
