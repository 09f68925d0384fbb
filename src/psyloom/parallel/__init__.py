"""Randomness and parallel work that give the same answer on any number of cores."""

from psyloom.parallel.seeded_map import available_cores, seeded_map
from psyloom.parallel.seeding import DEFAULT_SEED, seeded_igraph

__all__ = ["DEFAULT_SEED", "available_cores", "seeded_igraph", "seeded_map"]
