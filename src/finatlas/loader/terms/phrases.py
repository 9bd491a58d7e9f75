"""Finding a list of phrases in a stream of tokens, in any inflection."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from finatlas.loader.terms.hashing import Array, HashTable, hash_keys
from finatlas.loader.terms.tokens import Stream


@dataclass(frozen=True)
class Spans:
    starts: Array
    ends: Array
    rows: Array  # which phrase each is

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, which: Array) -> "Spans":
        return Spans(self.starts[which], self.ends[which], self.rows[which])

    def tokens(self) -> tuple[Array, Array]:
        """The place of every token of every span, and the number of its span."""
        lengths = self.ends - self.starts
        owners = np.repeat(np.arange(len(self), dtype=np.int32), lengths)
        return np.arange(len(owners)) + (self.ends - np.cumsum(lengths)).take(owners), owners


class PhraseIndex:
    def __init__(self, keys: Sequence[str]) -> None:
        hashed = hash_keys(keys)
        beginnings = np.unique(hashed.beginnings)
        self.table = HashTable(hashed.values)
        self._beginnings = HashTable(beginnings)
        self._rows = self.table.find(beginnings)

    def find(self, stream: Stream) -> Spans:
        """Every occurrence, nested and overlapping ones included."""
        values, shifts = stream.hashes()
        nodes = self._beginnings.find(stream.words.values).take(stream.tokens)
        starts = np.flatnonzero((nodes >= 0) & (values != 0))
        nodes, hashes, length = nodes[starts], values[starts], 1
        found = [(starts[:0], starts[:0], nodes[:0])]
        while len(starts):  # no key holds a break, so every walk stops at the end of its paragraph
            rows = self._rows.take(nodes)
            whole = np.flatnonzero((rows >= 0) & (values.take(starts + length - 1) != 0))
            found.append((starts[whole], starts[whole] + length, rows[whole]))
            hashes = hashes * shifts.take(starts + length) + values.take(starts + length)
            nodes = self._beginnings.find(hashes)
            alive = np.flatnonzero(nodes >= 0)
            starts, hashes, nodes, length = starts[alive], hashes[alive], nodes[alive], length + 1
        return Spans(*(np.concatenate(column) for column in zip(*found, strict=True)))


def longest(spans: Spans, scores: Array, size: int) -> Spans:
    """Spans that do not overlap: the longest first, then the one whose phrase scores highest, then the leftmost."""
    lengths = spans.ends - spans.starts
    taken, winners = np.zeros(size, bool), [lengths[:0]]
    for length in np.flatnonzero(np.bincount(lengths))[::-1]:
        rivals = np.flatnonzero(lengths == length)
        # Whatever is taken is as long at least, so it cannot hide between a span's two ends.
        rivals = rivals[~(taken.take(spans.starts[rivals]) | taken.take(spans.ends[rivals] - 1))]
        if length > 1:
            rivals = rivals[_apart(spans.starts[rivals], scores[spans.rows[rivals]], length)]
            taken[spans[rivals].tokens()[0]] = True
        winners.append(rivals)
    return spans[np.concatenate(winners)]


def _apart(starts: Array, scores: Array, length: int) -> Array:
    """Which of some spans of one length, in order, are kept. Few overlap, so those are settled one by one."""
    clash = np.diff(starts) < length
    contested = np.flatnonzero(np.append(clash, False) | np.append(False, clash))[: len(starts)]
    keep = np.ones(len(starts), bool)
    contested = contested[np.argsort(-scores[contested], kind="stable")]
    closed: set[int] = set()
    for number, start in zip(contested.tolist(), starts[contested].tolist(), strict=True):
        if start in closed:
            keep[number] = False
        else:
            closed.update(range(start - length + 1, start + length))
    return keep
