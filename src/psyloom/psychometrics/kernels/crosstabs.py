"""Cross-tabulate every pair of ordinal items at once, for any selection of rows.

Each answer is one bit, so a cell of a table is the number of bits that two columns share.
A missing answer sets no bit, which is pairwise deletion.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from psyloom.arrays import Flags, Floats, Integers
from psyloom.psychometrics.kernels.compiling import kernel

Bits = NDArray[np.uint64]
Codes = NDArray[np.uint8]
Tables = NDArray[np.int32]


class PackedAnswers:
    """Ordinal columns, packed once and tabulated many times."""

    def __init__(self, columns: list[Floats], categories: list[Floats]) -> None:
        self._offsets = np.cumsum([0, *map(len, categories)], dtype=np.int64)
        self._most_categories = max(map(len, categories))
        self._is_complete = np.array([not np.isnan(column).any() for column in columns])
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
        _count_shared(by_category, self._offsets, self._is_complete, tables)
        return tables


@kernel()
def _gather_transposed(by_person: Bits, rows: Integers, by_category: Bits) -> None:
    """Turn a row of bits per chosen person into a row of bits per category."""
    blocks = by_category.shape[1]
    for lane in range(64):
        people = rows[lane * blocks : (lane + 1) * blocks]
        for word in range(by_person.shape[1]):
            target = by_category[word * 64 + lane]
            for block in range(len(people)):
                target[block] = by_person[np.uint64(people[block]), word]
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


@kernel()
def _count_shared(by_category: Bits, offsets: Integers, is_complete: Flags, tables: Tables) -> None:
    """Where nobody skipped an item, its last category holds whoever is left, and needs no counting."""
    totals = np.zeros(offsets[-1], dtype=np.int64)
    for a in range(offsets[-1]):
        for block in range(by_category.shape[1]):
            totals[a] += _count_bits(by_category[a, block])
    pair = 0
    for first in range(len(offsets) - 1):
        top, n_rows = offsets[first], offsets[first + 1] - offsets[first]
        for second in range(first + 1, len(offsets) - 1):
            left, n_columns = offsets[second], offsets[second + 1] - offsets[second]
            for a in range(n_rows - is_complete[first]):
                rest = totals[top + a]
                for b in range(n_columns - is_complete[second]):
                    shared, one, two = 0, np.uint64(top + a), np.uint64(left + b)
                    for block in range(by_category.shape[1]):
                        shared += _count_bits(by_category[one, block] & by_category[two, block])
                    tables[pair, a, b] = shared
                    rest -= shared
                if is_complete[second]:
                    tables[pair, a, n_columns - 1] = rest
            if is_complete[first]:
                for b in range(n_columns):
                    rest = totals[left + b]
                    for a in range(n_rows - 1):
                        rest -= tables[pair, a, b]
                    tables[pair, n_rows - 1, b] = rest
            pair += 1


@kernel(forceinline=True)
def _count_bits(word: Any) -> Any:
    """The compiler knows this recipe, and makes one instruction of it."""
    word -= (word >> np.uint64(1)) & np.uint64(0x5555555555555555)
    word = (word & np.uint64(0x3333333333333333)) + ((word >> np.uint64(2)) & np.uint64(0x3333333333333333))
    word = (word + (word >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return np.int64((word * np.uint64(0x0101010101010101)) >> np.uint64(56))


@kernel()
def look_up_pairs(tables: Floats, codes: Codes, rows: Integers, found: Floats) -> None:
    """For each pair of items, put into its row of `found` the cell of its table that each person is in."""
    pair = 0
    for first in range(len(codes)):
        for second in range(first + 1, len(codes)):
            table, row = tables[pair], found[rows[pair]]
            for person in range(codes.shape[1]):
                row[person] = table[codes[first, person], codes[second, person]]
            pair += 1
