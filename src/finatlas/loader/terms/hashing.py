"""Phrases as 64-bit numbers, so that millions can be counted and found without making strings.

A key's hash is a polynomial in the hashes of its words, so that of a span follows from those of its tokens. The
numbers depend on the version of polars: they live within one build and are never stored.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

Array = NDArray  # of any type; the names say which
BASE = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Hashed:
    values: Array
    shifts: Array  # `left * shifts + values` appends these keys to `left`
    beginnings: Array  # the hashes of every key's first word, first two words and so on


def hash_keys(keys: Sequence[str] | pl.Series) -> Hashed:
    parts = pl.Series(keys, dtype=pl.String).str.split(" ")
    lengths = parts.list.len().to_numpy().astype(np.int64)
    words = parts.explode().hash().to_numpy()
    firsts = np.cumsum(lengths) - lengths
    values, shifts = np.zeros(len(lengths), np.uint64), np.ones(len(lengths), np.uint64)
    beginnings, active = [values[:0]], np.arange(len(lengths))
    for step in range(lengths.max(initial=0)):
        active = active[lengths[active] > step]
        values[active] = values[active] * BASE + words[firsts[active] + step]
        shifts[active] *= BASE
        beginnings.append(values[active])
    return Hashed(values, shifts, np.concatenate(beginnings))


class HashTable:
    """Finds many hashes at once, several times faster than a binary search."""

    def __init__(self, hashes: Array) -> None:
        order = np.argsort(hashes, kind="stable").astype(np.int32)
        bits = max(len(hashes), 256).bit_length() + 2
        self._drop = np.uint64(64 - bits)
        self._sorted = np.append(hashes[order], np.iinfo(np.uint64).max).astype(np.uint64)
        self._rows = np.append(order, np.int32(-1))
        sizes = np.bincount((hashes >> self._drop).view(np.int64), minlength=1 << bits)
        self._buckets = (np.cumsum(sizes) - sizes).astype(np.int32)

    def find(self, hashes: Array) -> Array:
        """The first row that has each hash, or -1."""
        slots = self._buckets.take((hashes >> self._drop).view(np.int64))
        found = self._sorted.take(slots)
        behind = np.flatnonzero(found < hashes)
        while len(behind):
            slots[behind] += 1
            found[behind] = self._sorted[slots[behind]]
            behind = behind[found[behind] < hashes[behind]]
        return np.where(found == hashes, self._rows.take(slots), np.int32(-1))


def pick(values: Array, rows: Array, missing: float = 0) -> Array:
    """`values[rows]`, with `missing` where a row is -1."""
    return np.concatenate([values, np.full((1, *values.shape[1:]), missing, values.dtype)])[rows]
