"""Logistic regression that starts from what is already known: other weights, or what words mean."""

import numpy as np
from scipy import optimize, sparse
from scipy.special import expit


def fit_weights(
    features: sparse.csr_array,
    targets: np.ndarray,
    c: float,
    *,
    row_weights: np.ndarray | None = None,
    prior: tuple[np.ndarray, np.ndarray] | None = None,
    meanings: np.ndarray | None = None,
    steps: int = 60,
) -> tuple[np.ndarray, np.ndarray]:
    """Weights and biases, with a column for each of `targets`, which are probabilities or NaN for unknown.

    The weights are `prior` + own + `meanings` @ shared, and own and shared are penalised by their squares over 2c.
    `meanings` has a vector for each of the first features, so that a word no example has is weighed as its like are.
    """
    size, labels = features.shape[1], targets.shape[1]
    meanings = np.zeros((0, 0), np.float32) if meanings is None else meanings
    start, start_bias = prior or (np.zeros((size, labels), np.float32), np.zeros(labels, np.float32))
    importance = ~np.isnan(targets) * (1.0 if row_weights is None else row_weights[:, None])
    wanted = np.nan_to_num(targets)
    # Steps are scaled by each parameter's curvature; without that, common words take hundreds more.
    common = features.power(2).T @ importance / 8
    curvature = np.vstack([common, (meanings**2).T @ common[: len(meanings)], importance.sum(0) / 8]) + 1 / c
    scale = curvature**-0.5

    def unpack(flat: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        change = (flat.reshape(scale.shape) * scale).astype(np.float32)
        weights = start + change[:size]
        weights[: len(meanings)] += meanings @ change[size:-1]
        return change, weights, start_bias + change[-1]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        change, weights, bias = unpack(flat)
        logits = features @ weights + bias
        errors = (importance * (expit(logits) - wanted)).astype(np.float32)
        pull = features.T @ errors
        gradient = np.vstack([pull, meanings.T @ pull[: len(meanings)], errors.sum(0)]) + change / c
        misfit = (importance * (np.logaddexp(0, logits) - wanted * logits)).sum()
        return misfit + (change**2).sum(dtype=float) / (2 * c), (gradient * scale).ravel()

    options = {"maxiter": steps, "maxcor": 5}
    return unpack(optimize.minimize(loss, np.zeros(scale.size), jac=True, method="L-BFGS-B", options=options).x)[1:]
