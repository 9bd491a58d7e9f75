"""Weighted eigenvector centrality."""

import numpy as np
from scipy import sparse

_DENSE_UP_TO = 300


def eigenvector_centrality(adjacency: sparse.csr_array) -> np.ndarray:
    """The principal eigenvector of a symmetric, non-negative matrix, with its top at 1 (Bonacich, 1972).

    Every node of a triangle gets 1; a path of three gets 0.707, 1, 0.707. Pieces of a disconnected graph other than
    the strongest get 0, and equally strong pieces share the top, as repeated multiplication would leave them.
    """
    size = adjacency.shape[0]
    if adjacency.nnz == 0:
        return np.ones(size)
    if size <= _DENSE_UP_TO:
        values, vectors = np.linalg.eigh(adjacency.toarray())
        principal = vectors[:, values > values[-1] * (1 - 1e-9)]
        vector = principal @ principal.sum(axis=0)
    else:
        from scipy.sparse.linalg import eigsh

        vector = eigsh(adjacency.astype(float), k=1, which="LA", v0=np.ones(size), tol=1e-10, ncv=12)[1][:, 0]
    vector = np.abs(vector)
    return np.round(vector / vector.max(), 10)  # so that noise does not break ties
