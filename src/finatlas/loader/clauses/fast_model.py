"""The shipped kind of model: a linear score of each segment's words, then a logistic one of all the evidence."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from scipy import sparse
from scipy.special import expit

from finatlas.loader.bag_of_words import BagOfWords, model_arrays, save_arrays
from finatlas.loader.clauses.evidence import find_cues, weigh_up, word_features
from finatlas.loader.clauses.segments import Contract
from finatlas.loader.clauses.tagsets import Tagset

FILE = "weights.npz"
_WEIGHT_STEP = 0.02  # word weights are kept as whole multiples of this, in a byte each


@dataclass(frozen=True)
class WordScorer:
    weights: sparse.csr_array  # int8; a row for each word feature, a column for each label
    bias: np.ndarray

    @classmethod
    def rounded(cls, weights: np.ndarray, bias: np.ndarray) -> Self:
        steps = np.round(weights / _WEIGHT_STEP).clip(-127, 127)
        return cls(sparse.csr_array(steps.astype(np.int8)), bias)

    def scores(self, features: sparse.csr_array) -> np.ndarray:
        return ((features @ self.weights).toarray() * _WEIGHT_STEP + self.bias).astype(np.float32)


@dataclass(frozen=True)
class FastModel:
    tagset: Tagset
    labels: list[str]
    bag: BagOfWords
    words: WordScorer
    weights: np.ndarray  # a row for each label, a column for each kind of evidence
    bias: np.ndarray

    def judge(self, contract: Contract) -> tuple[np.ndarray, None]:
        """The probability of each label on each segment. This model does not say where clauses begin."""
        segments = contract.segments
        scores = self.words.scores(word_features(segments, self.bag))
        evidence = weigh_up(segments, scores, find_cues(segments, self.tagset, self.labels))
        return expit(np.einsum("slk,lk->sl", evidence, self.weights) + self.bias), None

    def save(self, folder: Path) -> None:
        words = {"word_weights": self.words.weights.toarray(), "word_bias": self.words.bias}
        save_arrays(folder / FILE, self.bag.to_arrays() | words | {"weights": self.weights, "bias": self.bias})

    @classmethod
    def load(cls, folder: Path, tagset: Tagset, labels: list[str]) -> Self:
        with model_arrays(folder / FILE) as arrays:
            words = WordScorer(sparse.csr_array(arrays["word_weights"]), arrays["word_bias"])
            return cls(tagset, labels, BagOfWords.from_arrays(arrays), words, arrays["weights"], arrays["bias"])
