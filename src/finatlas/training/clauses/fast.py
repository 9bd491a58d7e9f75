"""Train the fast clause model. Its second stage learns from scores of contracts that the first had not seen."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl
from scipy import sparse
from scipy.special import expit

from finatlas.errors import FinatlasError
from finatlas.loader.clauses.evidence import Cues, find_cues, weigh_up, word_features
from finatlas.loader.clauses.fast_model import FastModel, WordScorer
from finatlas.loader.clauses.finder import ClauseFinder
from finatlas.loader.clauses.tagsets import load_tagset
from finatlas.progress import Progress, silent
from finatlas.training.bag_of_words import learn_bag
from finatlas.training.clauses.labelled import LabelledContract, deal, new_card

_FOLDS = 4
_OWN_WEIGHT = 0.3  # a label's own weights cost more than those that all share, so a rare label follows the rest
_EASY_PAIRS = 60_000  # of the segment and label pairs that nothing speaks for, a sample of about this many is enough


def train_fast(
    contracts: Sequence[LabelledContract],
    output: Path,
    *,
    seed: int = 0,
    c: float = 0.5,
    least_score: float = 0,
    progress: Progress = silent,
) -> ClauseFinder:
    """Save a model in `output`. It learns the labels that the data has, with the cues that a tag set has for them.

    For data that is tidier than real contracts, lower `c` to fit it less closely, and ask for a `least_score`.
    """
    card = new_card("fast", contracts)
    labels, tagset, parts = card.labels, load_tagset(card.tagset), [each.contract.segments for each in contracts]
    folds = np.repeat(deal(contracts, _FOLDS, seed), [len(part) for part in parts])
    segments, targets = pl.concat(parts), np.vstack([each.targets(labels) for each in contracts])
    progress("Learning the words", 0, _FOLDS + 1)
    min_texts = max(1, round(np.log10(len(segments)) - 1.5))
    bag = learn_bag(segments["text"], min_texts=min_texts, max_pairs=60_000, letters=7)
    features = sparse.vstack([word_features(part, bag) for part in parts], format="csr")
    scores = np.zeros_like(targets)
    for fold in np.unique(folds):
        unseen = folds == fold
        scores[unseen] = _fit_words(features[~unseen], targets[~unseen], seed).scores(features[unseen])
        progress("Learning the words", fold + 1, _FOLDS + 1)
    words = _fit_words(features, targets, seed)
    progress("Learning the context")
    pairs = _sample_pairs(parts, scores, find_cues(segments, tagset, labels), targets, seed)
    model = FastModel(tagset, labels, bag, words, *_fit_evidence(pairs, len(labels), c))
    card = replace(
        card, thresholds=[round(max(least_score, tagset.threshold, t), 2) for t in _thresholds(pairs, model)]
    )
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


@dataclass(frozen=True)
class _Pairs:
    """Pairs of a segment and a label, one to a row."""

    evidence: np.ndarray
    label: np.ndarray
    holds: np.ndarray
    weight: np.ndarray  # how many pairs a sampled one stands for


def _sample_pairs(parts: list[pl.DataFrame], scores: np.ndarray, cues: Cues, targets: np.ndarray, seed: int) -> _Pairs:
    hard = (scores > -0.75) | cues.says | (targets == 1)
    rate = min(1, _EASY_PAIRS / max(1, (~hard).sum()))
    chosen = (hard | (np.random.default_rng(seed).random(hard.shape) < rate)) & ~np.isnan(targets)
    if not (targets == 0).any():
        raise FinatlasError("Every sentence has every label, so nothing tells them apart. Give whole contracts.")
    ends = np.cumsum([len(part) for part in parts])
    evidence = [
        weigh_up(part, scores[rows], cues[rows])[chosen[rows]]
        for part, end in zip(parts, ends, strict=True)
        if len(part)
        for rows in [slice(end - len(part), end)]
    ]
    return _Pairs(np.concatenate(evidence), np.nonzero(chosen)[1], targets[chosen], np.where(hard[chosen], 1, 1 / rate))


def _fit_evidence(pairs: _Pairs, labels: int, c: float) -> tuple[np.ndarray, np.ndarray]:
    """One regression over all pairs: weights that the labels share, plus each label's own."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression

    count, kinds = pairs.evidence.shape
    own = sparse.coo_array(np.column_stack([pairs.evidence * _OWN_WEIGHT, np.ones(count)]))
    columns = own.col + pairs.label[own.row] * (kinds + 1)
    by_label = sparse.csr_array((own.data, (own.row, columns)), (count, labels * (kinds + 1)))
    features = sparse.hstack([sparse.csr_array(pairs.evidence), by_label], format="csr")
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model = LogisticRegression(C=c, solver="newton-cg", tol=1e-6, max_iter=30)
        model.fit(features, pairs.holds, pairs.weight)
    shared, weights = model.coef_[0, :kinds], model.coef_[0, kinds:].reshape(labels, -1)
    return (shared + weights[:, :-1] * _OWN_WEIGHT).astype(np.float32), weights[:, -1] + model.intercept_[0]


def _thresholds(pairs: _Pairs, model: FastModel) -> Iterator[float]:
    """For calibrated probabilities, F1 is highest at a threshold of half that F1."""
    for label, (weights, bias) in enumerate(zip(model.weights, model.bias, strict=True)):
        own = pairs.label == label
        marked, holds = expit(pairs.evidence[own] @ weights + bias) >= 0.25, pairs.holds[own]
        yield float(holds[marked].sum() / max(1, pairs.weight[own][marked].sum() + holds.sum()))
