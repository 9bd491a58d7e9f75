"""The community of one node, grown by adhesion (Reichardt and Bornholdt, 2006, cond-mat/0603718)."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

_OPENINGS = 2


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

    The cheapest first steps are to loosely tied nodes, which can shut the seed's own clique out. So it is also grown
    with each of the seed's strongest neighbours as the first step, and the lowest adhesion wins. The seed never leaves.
    """
    row = slice(adjacency.indptr[seed], adjacency.indptr[seed + 1])
    if row.start == row.stop:
        return Grown(np.array([seed]), 0.0, 0.0)
    strongest = adjacency.indices[row][np.lexsort((adjacency.indices[row], -adjacency.data[row]))[:_OPENINGS]]
    tries = [_grow(adjacency, seed, first) for first in (None, *strongest)]
    return min(tries, key=lambda grown: round(grown.adhesion, 9))


def _grow(adjacency: sparse.csr_array, seed: int, first: int | None) -> Grown:
    """`first` joins first, and stays until no other move is left. Ties go to the lowest index."""
    strength = adjacency.sum(axis=1)
    total = strength.sum()
    # Moving v changes the adhesion by side·(2·inward − 2·k·K/T) + k²/T, where side is 1 for a member and −1 otherwise.
    side, own = np.full(len(strength), -1.0), strength**2 / total
    fixed, per_volume, volume = own.copy(), -2 * strength / total, 0.0

    def move(node: int) -> None:
        nonlocal volume
        side[node] = direction = -side[node]
        volume += direction * strength[node]
        per_volume[node], fixed[node] = -per_volume[node], 2 * own[node] - fixed[node]
        row = slice(adjacency.indptr[node], adjacency.indptr[node + 1])
        neighbours = adjacency.indices[row]
        fixed[neighbours] += (2 * direction) * side[neighbours] * adjacency.data[row]

    held = [seed] if first is None else [seed, first]
    for node in held:
        move(node)
    while held:
        change = fixed - volume * per_volume
        change[seed] = change[held[-1]] = np.inf
        if change[best := int(change.argmin())] < -1e-12 * total:
            move(best)
        else:
            held.pop()
    inside = side > 0
    inner = float(inside @ (adjacency @ inside)) / 2
    cohesion = inner - volume**2 / (2 * total)
    return Grown(np.flatnonzero(inside), float(cohesion), float(volume - 2 * inner - volume * (total - volume) / total))
