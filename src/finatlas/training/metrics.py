"""Precision, recall and F-scores, for every task."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Counts:
    """Counts add up, which gives micro averages: `sum(counts, Counts())`. A ratio with nothing to count is 0."""

    true_positives: int = 0
    false_positives: int = 0
    false_negatives: int = 0

    @classmethod
    def of_sets(cls, predicted: Iterable[Hashable], expected: Iterable[Hashable]) -> "Counts":
        found, wanted = set(predicted), set(expected)
        return cls(len(found & wanted), len(found - wanted), len(wanted - found))

    @classmethod
    def of_flags(cls, predicted: Iterable[object], expected: Iterable[object]) -> "Counts":
        pairs = [(bool(found), bool(wanted)) for found, wanted in zip(predicted, expected, strict=True)]
        return cls(pairs.count((True, True)), pairs.count((True, False)), pairs.count((False, True)))

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.true_positives + other.true_positives,
            self.false_positives + other.false_positives,
            self.false_negatives + other.false_negatives,
        )

    @property
    def support(self) -> int:
        return self.true_positives + self.false_negatives

    @property
    def precision(self) -> float:
        return self.true_positives / max(self.true_positives + self.false_positives, 1)

    @property
    def recall(self) -> float:
        return self.true_positives / max(self.support, 1)

    @property
    def f1(self) -> float:
        return self.f_beta(1)

    def f_beta(self, beta: float) -> float:
        """(1 + β²)·P·R / (β²·P + R): recall counts β times as much as precision."""
        hits = (1 + beta**2) * self.true_positives
        return hits / (hits + beta**2 * self.false_negatives + self.false_positives) if hits else 0.0

    def scores(self) -> dict[str, float]:
        return {"precision": self.precision, "recall": self.recall, "f1": self.f1}


def macro_f1(counts: Sequence[Counts]) -> float:
    """The plain mean of each class's F1."""
    return sum(each.f1 for each in counts) / max(len(counts), 1)


def best_threshold(scores: "ArrayLike", expected: "ArrayLike", beta: float = 1.0) -> float:
    """The lowest score to keep for the highest F-beta. It needs one score at least."""
    import numpy as np

    values = np.asarray(scores, float)
    order = np.argsort(-values, kind="stable")
    values, hits = values[order], np.cumsum(np.asarray(expected, bool)[order])
    f_scores = hits / (beta**2 * hits[-1] + np.arange(1, len(hits) + 1))
    last_of_ties = np.append(values[1:] != values[:-1], True)
    return float(values[np.argmax(f_scores * last_of_ties)])
