"""Two kinds of learned function from features to logits, as plain arrays."""

from dataclasses import dataclass

import numpy as np

from finatlas.loader.terms.hashing import Array

MOST_LEAVES = 16


@dataclass(frozen=True)
class Network:
    """One hidden layer. The last row of each matrix is the bias."""

    hidden: Array
    output: Array

    def logits(self, features: Array) -> Array:
        logits = np.empty(len(features), np.float32)
        for start in range(0, len(logits), 8192):
            hidden = features[start : start + 8192] @ self.hidden[:-1] + self.hidden[-1]
            logits[start : start + 8192] = np.maximum(hidden, 0) @ self.output[:-1] + self.output[-1]
        return logits.clip(-12, 12)


@dataclass(frozen=True)
class Trees:
    """Boosted trees, a row for each, run a column at a time as in QuickScorer (Lucchese et al., 2015).

    Leaves are bits, from left to right. A test that sends an example right clears the leaves to its left, and the
    example ends in the first leaf that no test cleared.
    """

    columns: Array  # that each test reads
    limits: Array  # above which it goes right; infinite where a tree has fewer tests
    cleared: Array
    values: Array  # of the leaves

    def logits(self, *blocks: Array) -> Array:
        features = [column for block in blocks for column in np.ascontiguousarray(block.T)]
        logits = np.zeros(len(blocks[0]), np.float32)
        for columns, limits, cleared, values in zip(self.columns, self.limits, self.cleared, self.values, strict=True):
            gone = np.zeros(len(logits), np.uint16)
            for column, limit, leaves in zip(columns, limits, cleared, strict=True):
                gone |= (features[column] > limit) * leaves
            logits += values.take(np.bitwise_count(gone & ~(gone + np.uint16(1))))
        return logits
