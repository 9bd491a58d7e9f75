"""The figures that describe a small-world network (Watts and Strogatz, 1998)."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

EXACT_UP_TO = 2_000  # nodes; beyond that, means are taken over a seeded sample
_SAMPLE = 512


@dataclass(frozen=True)
class Statistics:
    nodes: int
    edges: int
    clustering_coefficient: float  # mean share of a node's pairs of neighbours that are joined
    mean_path_length: float  # mean number of edges between two nodes that are connected
    degree_distribution: dict[int, int]  # nodes by degree
    sampled: bool


def describe(adjacency: sparse.csr_array) -> Statistics:
    """Weights are ignored, and so are nodes without edges."""
    linked = np.flatnonzero(np.diff(adjacency.indptr))
    if not len(linked):
        return Statistics(0, 0, 0.0, 0.0, {}, False)
    links = (adjacency[linked][:, linked] > 0).astype(np.float32)
    degree, sampled = np.diff(links.indptr), len(linked) > EXACT_UP_TO
    sample = np.random.default_rng(0).choice(len(linked), _SAMPLE, replace=False) if sampled else np.arange(len(linked))
    closed = (links[sample] @ links).multiply(links[sample]).astype(float).sum(axis=1)
    clustering = closed / np.maximum(degree[sample] * (degree[sample] - 1.0), 1)
    distribution = dict(zip(*(column.tolist() for column in np.unique(degree, return_counts=True)), strict=True))
    path_length = _mean_path_length(links, sample)
    return Statistics(len(linked), links.nnz // 2, float(clustering.mean()), path_length, distribution, sampled)


def _mean_path_length(links: sparse.csr_array, sources: np.ndarray) -> float:
    """Breadth-first search from 64 sources at once, one to each bit of a word."""
    length = pairs = 0
    for batch in np.array_split(sources, range(64, len(sources), 64)):
        seen = np.zeros(links.shape[0], np.uint64)
        seen[batch] = np.uint64(1) << np.arange(len(batch), dtype=np.uint64)
        frontier, distance = seen, 0
        while frontier.any():
            frontier = np.bitwise_or.reduceat(frontier[links.indices], links.indptr[:-1]) & ~seen
            seen, distance, reached = seen | frontier, distance + 1, int(np.bitwise_count(frontier).sum())
            length, pairs = length + distance * reached, pairs + reached
    return length / pairs
