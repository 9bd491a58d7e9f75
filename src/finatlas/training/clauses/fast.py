"""Train the fast clause model. Its second stage learns from scores of contracts that the first had not seen."""

import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import polars as pl
from scipy import sparse

from finatlas.loader.clauses.evidence import Cues, find_cues, other_labels, weigh_up, word_features
from finatlas.loader.clauses.fast_model import FastModel, WordScorer
from finatlas.loader.clauses.finder import ClauseFinder
from finatlas.loader.clauses.tagsets import load_tagset
from finatlas.progress import Progress, silent
from finatlas.training.bag_of_words import learn_bag
from finatlas.training.clauses.labelled import LabelledContract, deal, new_card

_FOLDS = 4
_OWN_WEIGHT = 0.3  # a label's own weights cost more than those that all share, so a rare label follows the rest
_OTHERS_WEIGHT = 0.4
_EASY_PAIRS = 60_000  # of the segment and label pairs that nothing speaks for, a sample of about this many is enough


def train_fast(
    contracts: Sequence[LabelledContract],
    output: Path,
    *,
    seed: int = 0,
    progress: Progress = silent,
) -> ClauseFinder:
    """Save a model in `output`. It learns the labels that the data has, with the cues that a tag set has for them."""
    card = new_card("fast", contracts)
    labels, tagset, parts = card.labels, load_tagset(card.tagset), [each.contract.segments for each in contracts]
    folds = np.repeat(deal(contracts, _FOLDS, seed), [len(part) for part in parts])
    segments, targets = pl.concat(parts), np.vstack([each.targets(labels) for each in contracts])
    progress("Learning the words", 0, _FOLDS + 1)
    bag = learn_bag(
        segments["text"], min_texts=max(1, round(np.log10(len(segments)) - 1.5)), max_pairs=60_000, letters=7
    )
    features = sparse.vstack([word_features(part, bag) for part in parts], format="csr")
    scores = np.zeros_like(targets)
    for fold in np.unique(folds):
        unseen = folds == fold
        scores[unseen] = _fit_words(features[~unseen], targets[~unseen], seed).scores(features[unseen])
        progress("Learning the words", fold + 1, _FOLDS + 1)
    words = _fit_words(features, targets, seed)
    progress("Learning the context")
    weights, bias = _fit_evidence(parts, scores, find_cues(segments, tagset, labels), targets, seed)
    model = FastModel(tagset, labels, bag, words, weights, bias)
    model.save(output)
    card.save(output)
    return ClauseFinder(card, model)


def _fit_words(features: sparse.csr_array, targets: np.ndarray, seed: int) -> WordScorer:
    from sklearn.svm import LinearSVC

    features = features.astype(np.float64)
    weights, bias = np.zeros((features.shape[1], targets.shape[1]), np.float32), np.full(targets.shape[1], -1.0)
    for column, target in enumerate(targets.T):
        if (target == 1).any() and (target == 0).any():
            importance = np.where(np.isnan(target), 1e-6, 1 + target)
            model = LinearSVC(C=0.3, dual=True, tol=0.2, random_state=seed).fit(features, target == 1, importance)
            weights[:, column], bias[column] = model.coef_[0], model.intercept_[0]
    return WordScorer.rounded(weights, bias)


def _fit_evidence(
    parts: list[pl.DataFrame], scores: np.ndarray, cues: Cues, targets: np.ndarray, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """One regression over all pairs of segment and label: shared weights, plus each label's own."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression

    hard = (scores > -0.75) | cues.says | (targets == 1)
    rate = min(1, _EASY_PAIRS / max(1, (~hard).sum()))
    chosen = (hard | (np.random.default_rng(seed).random(hard.shape) < rate)) & ~np.isnan(targets)
    evidence, others = (np.concatenate(pieces) for pieces in zip(*_evidence(parts, scores, cues, chosen), strict=True))
    scale = np.repeat([_OWN_WEIGHT, _OTHERS_WEIGHT, 1], [evidence.shape[1], others.shape[1], 1])
    own = sparse.coo_array(np.column_stack([evidence, others, np.ones(len(others))]) * scale)
    columns = own.col + np.nonzero(chosen)[1][own.row] * len(scale)
    by_label = sparse.csr_array((own.data, (own.row, columns)), (len(evidence), targets.shape[1] * len(scale)))
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model = LogisticRegression(C=0.1, solver="newton-cg", tol=1e-6, max_iter=30).fit(
            sparse.hstack([sparse.csr_array(evidence), by_label], format="csr"),
            targets[chosen],
            np.where(hard[chosen], 1, 1 / rate),
        )
    shared, weights = np.split(model.coef_[0], [evidence.shape[1]])
    weights = weights.reshape(-1, len(scale)) * scale
    weights[:, : len(shared)] += shared
    return weights[:, :-1].astype(np.float32), weights[:, -1] + model.intercept_[0]


def _evidence(
    parts: list[pl.DataFrame], scores: np.ndarray, cues: Cues, chosen: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    start = 0
    for part in parts:
        rows = slice(start, start := start + len(part))
        if len(part):
            segment, label = np.nonzero(chosen[rows])
            yield weigh_up(part, scores[rows], cues[rows])[segment, label], other_labels(part, scores[rows])[segment]
