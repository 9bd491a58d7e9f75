"""The classifier of one taxonomy. Its columns are the concepts, and then "no concept".

It has two parts. The quick one is linear in a term's spelling. The careful one also knows how close the term's
meaning is to some landmark terms, which takes the encoder, so it is asked only when the quick one is in doubt.
"""

import json
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Self

import numpy as np
from scipy import sparse
from scipy.special import softmax

from finatlas.loader.bag_of_words import model_arrays, save_arrays
from finatlas.loader.concepts.spelling import Spelled, Spelling
from finatlas.loader.concepts.taxonomy import SHIPPED
from finatlas.loader.concepts.vectors import centred

MODEL_FILE = "concepts.npz"
NEVER_SURE = (2.0, 2.0)
_STEP = 0.125  # spelling weights are saved as multiples of this, which compress well
_NARROWNESS = 3


@dataclass(frozen=True)
class Meaning:
    """The careful part."""

    encoder: str
    centre: np.ndarray
    landmarks: np.ndarray  # the encoder's vectors of some examples
    weights: np.ndarray  # a row for each landmark
    spelling_weights: np.ndarray
    bias: np.ndarray
    seed_signs: np.ndarray  # the signs of each seed's centred vector, packed: enough to tell the nearest

    def logits(self, spelling: sparse.csr_array, vectors: np.ndarray) -> np.ndarray:
        near = closeness(centred(vectors, self.centre), centred(self.landmarks, self.centre))
        return near @ self.weights + spelling @ self.spelling_weights + self.bias


@dataclass(frozen=True)
class Classifier:
    concepts: list[str]
    seeds: list[str]
    seed_concepts: np.ndarray  # columns
    settled: dict[str, int]  # the column of each example, by its spelling key
    spelling: Spelling
    weights: np.ndarray  # a row for each spelling feature
    bias: np.ndarray
    meaning: Meaning | None = None
    sure: tuple[float, float] = NEVER_SURE  # the quick part is final from these scores: of a concept, and of none

    @cached_property
    def spelled_seeds(self) -> Spelled:
        return Spelled(self.seeds)

    def quick(self, spelling: sparse.csr_array) -> np.ndarray:
        return softmax(spelling @ self.weights + self.bias, axis=1)

    def doubts(self, quick: np.ndarray) -> np.ndarray:
        return (quick[:, :-1].max(axis=1) < self.sure[0]) & (quick[:, -1] < self.sure[1])

    def save(self, path: Path) -> None:
        about = {"concepts": self.concepts, "seeds": self.seeds, "settled": self.settled, "sure": self.sure}
        arrays = {"seed_concepts": self.seed_concepts, "weights": _steps(self.weights), "bias": self.bias}
        if meaning := self.meaning:
            about["encoder"] = meaning.encoder
            arrays |= {f"meaning_{name}": value for name, value in vars(meaning).items() if name != "encoder"}
            arrays["meaning_spelling_weights"] = _steps(meaning.spelling_weights)
        arrays["about"] = np.frombuffer(json.dumps(about, ensure_ascii=False).encode(), np.uint8)
        save_arrays(path, arrays | self.spelling.to_arrays())

    @classmethod
    def load(cls, path: Path) -> Self:
        with model_arrays(path) as arrays:
            about, meaning = json.loads(arrays["about"].tobytes()), None
            if "encoder" in about:
                own = {name.removeprefix("meaning_"): arrays[name] for name in arrays if name.startswith("meaning_")}
                meaning = Meaning(about["encoder"], **own | {"spelling_weights": _weights(own["spelling_weights"])})
            quick = Spelling.from_arrays(arrays), _weights(arrays["weights"]), arrays["bias"]
            return cls(
                about["concepts"],
                about["seeds"],
                arrays["seed_concepts"],
                about["settled"],
                *quick,
                meaning,
                tuple(about["sure"]),
            )


@cache
def shipped_classifier(taxonomy: str) -> Classifier:
    return Classifier.load(SHIPPED / f"{taxonomy}.npz")


def closeness(vectors: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The radial kernel of unit vectors: exp(3 (cosine - 1))."""
    return np.exp(_NARROWNESS * (vectors @ others.T - 1))


def _steps(weights: np.ndarray) -> np.ndarray:
    steps = np.rint(weights / _STEP)
    return np.ascontiguousarray(steps.astype(np.int8 if np.abs(steps).max(initial=0) < 128 else np.int16).T)


def _weights(steps: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(steps.T) * np.float32(_STEP)
