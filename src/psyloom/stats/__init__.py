"""Tests and measures of agreement that know nothing of items or words."""

from psyloom.stats.partitions import purity
from psyloom.stats.significance import ALPHA, benjamini_hochberg, permutation_p

__all__ = ["ALPHA", "benjamini_hochberg", "permutation_p", "purity"]
