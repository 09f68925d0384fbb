"""Cross-tabulate every pair of ordinal items at once, for any selection of rows.

Each answer is one bit, so a cell of a table is the number of bits that two columns share.
A missing answer sets no bit, which is pairwise deletion.
"""

from typing import Any

import numpy as np
from numba import njit, types
from numba.extending import intrinsic
from numpy.typing import NDArray

from psyloom.psychometrics.arrays import Floats, Integers

Bits = NDArray[np.uint64]
Tables = NDArray[np.int32]


class PackedAnswers:
    """Ordinal columns, packed once and tabulated many times."""

    def __init__(self, columns: list[Floats], categories: list[Floats]) -> None:
        self._offsets = np.cumsum([0, *map(len, categories)], dtype=np.int64)
        self._most_categories = max(map(len, categories))
        self._bits = np.zeros((len(columns[0]), -(-self._offsets[-1] // 64)), dtype=np.uint64)
        for column, values, offset in zip(columns, categories, self._offsets, strict=False):
            rows = np.flatnonzero(~np.isnan(column))
            position = offset + np.searchsorted(values, column[rows])
            self._bits[rows, position // 64] |= np.uint64(1) << (position % 64).astype(np.uint64)

    def tabulate(self, rows: Integers) -> Tables:
        """One table for each pair, in the order of `np.triu_indices`, padded with zeros to one size."""
        items = len(self._offsets) - 1
        by_category = np.zeros((self._bits.shape[1] * 64, -(-len(rows) // 64)), dtype=np.uint64)
        size = self._most_categories
        tables = np.zeros((items * (items - 1) // 2, size, size), dtype=np.int32)
        _gather_transposed(self._bits, rows, by_category)
        _count_shared(by_category, self._offsets, tables)
        return tables


def _population_count(context: Any, word: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.uint64), emit


# numba has no bit count of its own, though every processor does.
_count_bits: Any = intrinsic(_population_count)


@njit(cache=True, nogil=True)
def _gather_transposed(by_person: Bits, rows: Integers, by_category: Bits) -> None:
    """Turn a row of bits per chosen person into a row of bits per category."""
    blocks = by_category.shape[1]
    for lane in range(64):
        for block in range(min(blocks, len(rows) - lane * blocks)):
            person = rows[lane * blocks + block]
            for word in range(by_person.shape[1]):
                by_category[word * 64 + lane, block] = by_person[person, word]
    # Transpose each 64 x 64 square of bits by swapping ever smaller quarters.
    width, mask = 32, np.uint64(0xFFFFFFFF)
    while width:
        shift = np.uint64(width)
        for row in range(len(by_category)):
            if not row & width:
                upper, lower = by_category[row], by_category[row + width]
                for block in range(blocks):
                    swapped = ((upper[block] >> shift) ^ lower[block]) & mask
                    upper[block] ^= swapped << shift
                    lower[block] ^= swapped
        width //= 2
        mask ^= mask << np.uint64(width)


@njit(cache=True, nogil=True)
def _count_shared(by_category: Bits, offsets: Integers, tables: Tables) -> None:
    pair = 0
    for first in range(len(offsets) - 1):
        for second in range(first + 1, len(offsets) - 1):
            for a in range(offsets[first], offsets[first + 1]):
                for b in range(offsets[second], offsets[second + 1]):
                    shared = 0
                    for block in range(by_category.shape[1]):
                        shared += _count_bits(by_category[a, block] & by_category[b, block])
                    tables[pair, a - offsets[first], b - offsets[second]] = shared
            pair += 1
