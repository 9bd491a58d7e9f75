"""Fit a classifier to examples by kernel ridge regression, and calibrate its scores on a fifth of them."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import sparse
from scipy.special import log_softmax

from finatlas.loader.concepts.classifier import Classifier, Meaning, closeness, shipped_classifier
from finatlas.loader.concepts.spelling import Spelled, Spelling, spelling_keys
from finatlas.loader.concepts.taxonomy import ESG, FINANCE, Scheme, shipped_scheme
from finatlas.loader.concepts.vectors import Vectors, centred
from finatlas.loader.encoder import ENCODER
from finatlas.loader.languages.folding import fold

MOST_LANDMARKS = 2000
_PENALTY = 0.3
_SPELLING_SHARE = 0.7
_STEPS = 40
# Where there are too few examples to calibrate on: the scale of the scores, and the score of "no concept".
_SHARPNESS, _FLOOR = 24.0, 0.12
_ENOUGH_TO_CALIBRATE = 300


@dataclass(frozen=True)
class Example:
    text: str
    concept: str | None  # None: it has no concept
    group: str | None = None  # shared by translations, which calibration must not separate
    is_seed: bool = True  # whether it may be shown as the reason for a placement


def examples_of(scheme: Scheme) -> list[Example]:
    """Names, seeds and definitions. A concept without seeds borrows those of a shipped one of the same name."""
    shipped = [concept for name in (FINANCE, ESG) for concept in shipped_scheme(name).places]
    lent = {fold(name): concept.seeds for concept in shipped for name in concept.names}
    examples = []
    for concept in scheme.places:
        seeds = concept.seeds or lent.get(fold(concept.name), [])
        examples += [Example(name, concept.name, concept.name) for name in concept.names]
        examples += [Example(seed.text, concept.name) for seed in seeds]
        examples += [Example(text, concept.name, concept.name, False) for text in concept.definitions.values()]
    return examples


def learn_classifier(
    examples: Sequence[Example],
    vectors: Vectors,
    encoder: str = ENCODER,
    seed: int = 0,
    spelling: Spelling | None = None,
) -> Classifier:
    """Without the encoder, where `vectors` allows that, the classifier has only its quick part."""
    concepts = list(dict.fromkeys(example.concept for example in examples if example.concept is not None))
    numbers = {concept: number for number, concept in enumerate([*concepts, None])}
    columns = np.array([numbers[example.concept] for example in examples], np.int32)
    texts = Spelled([example.text for example in examples])
    spelling = spelling or Spelling.learn(texts)
    letters = spelling.transform(texts) * np.float32(_SPELLING_SHARE)
    fifth = np.array(
        [zlib.crc32(f"{seed} {e.group or key}".encode()) % 5 for e, key in zip(examples, texts.keys, strict=True)]
    )
    seeds = np.flatnonzero([example.is_seed and example.concept is not None for example in examples])
    _, weights, bias = _fit(letters, np.zeros((len(texts), 0), np.float32), columns, len(numbers), fifth == 0)
    found, meant = vectors.of(texts.texts, encoder)
    meaning = (
        _learn_meaning(meant, letters, columns, len(numbers), fifth == 0, seeds, encoder, seed) if found.all() else None
    )
    shown = [texts.texts[row] for row in seeds]
    return Classifier(concepts, shown, columns[seeds], settled_by(examples, concepts), spelling, weights, bias, meaning)


def settled_by(examples: Sequence[Example], concepts: Sequence[str]) -> dict[str, int]:
    """The column of each spelling key. One that is an example of several concepts settles nothing."""
    numbers = {concept: number for number, concept in enumerate([*concepts, None])}
    keys = spelling_keys([example.text for example in examples])
    pairs = pl.DataFrame({"key": keys, "column": [numbers[example.concept] for example in examples]}).unique()
    return dict(pairs.filter(pl.col("key").is_unique(), pl.col("key") != "").sort("key").iter_rows())


def _learn_meaning(
    vectors: np.ndarray,
    letters: sparse.csr_array,
    columns: np.ndarray,
    width: int,
    held_out: np.ndarray,
    seeds: np.ndarray,
    encoder: str,
    seed: int,
) -> Meaning:
    # Examples that all have a concept do not show what terms in general are like, so the shipped model tells that.
    general = shipped_classifier(ESG).meaning if encoder == ENCODER and (columns < width - 1).all() else None
    centre = general.centre if general else centred(vectors, np.zeros(1, np.float32)).mean(axis=0)
    unit = centred(vectors, centre)
    # Every concept gets its share of the landmarks, however many examples the others have.
    chances = np.bincount(columns)[columns] ** -0.4
    rows = np.random.default_rng(seed).choice(len(unit), min(len(unit), MOST_LANDMARKS), False, chances / chances.sum())
    # Whitened, closeness to the landmarks has nearly the kernel's dot products (Nyström's method).
    values, axes = np.linalg.eigh(closeness(unit[rows], unit[rows]))
    whitening = axes / np.sqrt(np.maximum(values, 0.01))
    weights, spelling_weights, bias = _fit(letters, closeness(unit, unit[rows]) @ whitening, columns, width, held_out)
    if general:  # a concept with many seeds would otherwise be a little like everything
        bias -= np.median(closeness(centred(general.landmarks, centre), unit[rows]) @ (whitening @ weights), axis=0)
    signs = np.packbits(unit[seeds] > 0, axis=1)
    return Meaning(encoder, centre, vectors[rows], whitening @ weights, spelling_weights, bias, signs)


def _fit(
    letters: sparse.csr_array, near: np.ndarray, columns: np.ndarray, width: int, held_out: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The weights of `near` and of the spelling, and the bias, all in logits."""
    targets = np.eye(width, dtype=np.float32)[columns]
    sharpness, floor = _SHARPNESS, _FLOOR * (1 if near.size else 0.5)
    tested = held_out & np.isin(columns, columns[~held_out])
    if tested.sum() * 5 >= _ENOUGH_TO_CALIBRATE:
        first, second = _ridge(letters[~held_out], near[~held_out], targets[~held_out])
        scores = near[tested] @ first + letters[tested] @ second
        sharpness, floor = _calibrate(scores, columns[tested], None if targets[:, -1].any() else floor)
    weights, spelling_weights = _ridge(letters, near, targets)
    bias = np.append(np.zeros(width - 1), sharpness * floor).astype(np.float32)
    return weights * np.float32(sharpness), spelling_weights * np.float32(sharpness * _SPELLING_SHARE), bias


def _calibrate(scores: np.ndarray, columns: np.ndarray, floor: float | None) -> tuple[float, float]:
    """The scale that makes the right columns likeliest, and the best score for "no concept" unless that is given."""

    def likelihood(setting: tuple[float, float]) -> float:
        shifted = np.column_stack([scores[:, :-1], scores[:, -1] + setting[1]])
        return log_softmax(setting[0] * shifted, axis=1)[np.arange(len(scores)), columns].sum()

    floors = np.linspace(-0.2, 0.3, 11).tolist() if floor is None else [floor]
    return max(((float(sharpness), each) for sharpness in range(5, 25) for each in floors), key=likelihood)


def _ridge(letters: sparse.csr_array, near: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Conjugate gradients on the dual problem, for all columns at once. The kernel matrix is never formed."""
    duals, residual = np.zeros_like(targets), targets.copy()
    direction, size = residual.copy(), (residual**2).sum(axis=0)
    for _ in range(_STEPS):
        image = near @ (near.T @ direction) + letters @ (letters.T @ direction) + _PENALTY * direction
        step = size / np.maximum((direction * image).sum(axis=0), 1e-20)
        duals += step * direction
        residual -= step * image
        size, previous = (residual**2).sum(axis=0), size
        direction = residual + size / np.maximum(previous, 1e-20) * direction
    return near.T @ duals, letters.T @ duals
