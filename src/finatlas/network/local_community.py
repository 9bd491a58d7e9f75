"""The community of one node, grown by adhesion (Reichardt and Bornholdt, 2006, cond-mat/0603718)."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse


@dataclass(frozen=True)
class Grown:
    """With I the weight inside, O the weight across the boundary, K the members' strength and T all strength."""

    members: np.ndarray
    cohesion: float  # I − K² / 2T: how much more it holds together than chance would
    adhesion: float  # O − K (T − K) / T: negative where it is less tied to the rest than chance would be


def radius_one(adjacency: sparse.csr_array, seeds: np.ndarray) -> np.ndarray:
    """The seeds and their neighbours, in ascending order."""
    return np.union1d(seeds, adjacency[seeds].indices)


def grow_community(adjacency: sparse.csr_array, seed: int) -> Grown:
    """Start from the seed alone, and make the one join or leave that lowers the adhesion most, until none does.

    The seed never leaves. Ties go to the lowest index.
    """
    strength = adjacency.sum(axis=1)
    total = strength.sum()
    if total == 0:
        return Grown(np.array([seed]), 0.0, 0.0)
    # Moving v changes the adhesion by side·(2·inward − 2·k·K/T) + k²/T, where side is 1 for a member and −1 otherwise.
    side = np.full(len(strength), -1.0)
    own = strength**2 / total
    own[seed] = np.inf
    fixed, per_volume = own.copy(), -2 * strength / total
    change, volume, node = np.empty_like(fixed), 0.0, seed
    while True:
        side[node] = direction = -side[node]
        volume += direction * strength[node]
        per_volume[node] = -per_volume[node]
        if node != seed:
            fixed[node] = 2 * own[node] - fixed[node]
        row = slice(adjacency.indptr[node], adjacency.indptr[node + 1])
        neighbours = adjacency.indices[row]
        fixed[neighbours] += (2 * direction) * side[neighbours] * adjacency.data[row]
        np.multiply(per_volume, -volume, out=change)
        change += fixed
        node = int(change.argmin())
        if change[node] > -1e-12 * total:
            break
    inside = side > 0
    inner = float(inside @ (adjacency @ inside)) / 2
    cohesion = inner - volume**2 / (2 * total)
    return Grown(np.flatnonzero(inside), float(cohesion), float(volume - 2 * inner - volume * (total - volume) / total))
