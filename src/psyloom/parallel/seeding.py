"""Lend a seed to igraph, whose generator is global."""

import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import igraph

DEFAULT_SEED = 0

_IGRAPH_GENERATOR = threading.RLock()


@contextmanager
def seeded_igraph(seed: int) -> Iterator[None]:
    """Make igraph's random algorithms repeatable inside the block, leaving `random`'s state alone."""
    with _IGRAPH_GENERATOR:
        igraph.set_random_number_generator(random.Random(seed))
        try:
            yield
        finally:
            igraph.set_random_number_generator(random)
