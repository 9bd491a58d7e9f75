"""The strongest path between two nodes."""

import numpy as np
from scipy import sparse


def strongest_path(adjacency: sparse.csr_array, start: int, end: int) -> list[int]:
    """The path with the least sum of 1 / weight (Newman, 2001), or an empty list if there is none."""
    from scipy.sparse.csgraph import dijkstra

    lengths = sparse.csr_array((1 / adjacency.data, adjacency.indices, adjacency.indptr), shape=adjacency.shape)
    distance, previous = dijkstra(lengths, indices=start, return_predecessors=True)
    if np.isinf(distance[end]):
        return []
    path = [end]
    while path[-1] != start:
        path.append(int(previous[path[-1]]))
    return path[::-1]
