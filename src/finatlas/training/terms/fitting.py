"""Fitting with scikit-learn, and keeping only the arrays: a model folder holds no pickles."""

import warnings
from typing import Any

import numpy as np

from finatlas.loader.terms.hashing import Array
from finatlas.loader.terms.learners import MOST_LEAVES, Network, Trees

_MEMBERS = 3  # networks trained apart, whose logits are averaged
_STEPS = 1200
_BATCH = 256


def fit_network(matrix: Array, labels: Array, weights: Array, seed: int) -> Network:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    mean, spread = matrix.mean(0, dtype=np.float64), matrix.std(0, dtype=np.float64)
    # A feature that never varied must count for nothing, and one that seldom did must not be blown up.
    scale = np.where(spread > 1e-4, 1 / np.maximum(spread, 0.2), 0).astype(np.float32)
    standard, hidden, output, bias = (matrix - mean.astype(np.float32)) * scale, [], [], 0.0
    batch = min(_BATCH, len(labels))
    options = {"batch_size": batch, "max_iter": min(100, max(3, round(_STEPS * batch / len(labels))))}
    for member in range(_MEMBERS):
        state = (seed * _MEMBERS + member) % 2**32
        model = MLPClassifier((32,), alpha=0.3, learning_rate_init=0.002, random_state=state, **options)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # stopping early is the intent
            model.fit(standard, labels, sample_weight=(weights / weights.mean()).astype(np.float32))
        inputs = model.coefs_[0] * scale[:, None]
        hidden.append(np.vstack([inputs, model.intercepts_[0] - mean @ inputs]))
        output.append(model.coefs_[1][:, 0] / _MEMBERS)
        bias += model.intercepts_[1][0] / _MEMBERS
    return Network(np.hstack(hidden).astype(np.float32), np.append(np.concatenate(output), bias).astype(np.float32))


def fit_trees(matrix: Array, labels: Array, weights: Array, seed: int, least_leaf: int) -> Trees:
    from sklearn.ensemble import HistGradientBoostingClassifier

    model = HistGradientBoostingClassifier(
        learning_rate=0.05,
        max_iter=250,
        max_leaf_nodes=MOST_LEAVES,
        min_samples_leaf=least_leaf,
        max_features=0.15,
        l2_regularization=5,
        max_bins=48,
        early_stopping=False,
        random_state=seed,
    )
    return export_trees(model.fit(matrix, labels, None if weights.max() == 1 else weights))


def export_trees(model: Any) -> Trees:
    """scikit-learn has no public view of these trees; a test checks that the copy agrees with the model."""
    shape = (len(model._predictors), MOST_LEAVES - 1)
    trees = Trees(
        np.zeros(shape, np.int32),
        np.full(shape, np.inf, np.float32),
        np.zeros(shape, np.uint16),
        np.zeros((shape[0], MOST_LEAVES), np.float32),
    )
    for row, (predictor,) in enumerate(model._predictors):
        _copy(predictor.nodes, 0, 0, trees, row)
    trees.values[0] += model._baseline_prediction.item()
    return trees


def _copy(nodes: Array, number: int, first_leaf: int, trees: Trees, row: int) -> int:
    """Copy a subtree whose leaves begin at `first_leaf`, and give the number after its last."""
    node = nodes[number]
    if node["is_leaf"]:
        trees.values[row, first_leaf] = node["value"]
        return first_leaf + 1
    middle = _copy(nodes, node["left"], first_leaf, trees, row)
    test = (row, middle - 1)  # each test parts two neighbouring leaves
    limit = np.float32(node["num_threshold"])
    trees.limits[test] = limit if limit <= node["num_threshold"] else np.nextafter(limit, np.float32(-np.inf))
    trees.columns[test], trees.cleared[test] = node["feature_idx"], (1 << middle) - (1 << first_leaf)
    return _copy(nodes, node["right"], middle, trees, row)
