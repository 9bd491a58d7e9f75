"""At most k groups that minimise the Potts spin-glass energy (Reichardt and Bornholdt, 2006, cond-mat/0603718)."""

import numpy as np
from scipy import sparse

_STEPS = 60
_WORK = 250_000  # edge visits for a step and a group, shared among the restarts
_SHAKES = 150


def energy(adjacency: sparse.csr_array, groups: np.ndarray) -> float:
    """−Σ (A_ij − k_i·k_j / T) / T over the pairs that share a group, where T = Σ k. It is minus the modularity."""
    strength = adjacency.sum(axis=1)
    total = strength.sum()
    if total == 0:
        return 0.0
    inner = adjacency.data[np.repeat(groups, np.diff(adjacency.indptr)) == groups[adjacency.indices]].sum()
    return float(((np.bincount(groups, strength) / total) ** 2).sum() - inner / total)


def spin_glass_groups(adjacency: sparse.csr_array, at_most: int, seed: int = 0) -> np.ndarray:
    """A group number for each node. The same graph and seed give the same groups.

    Mean-field annealing moves all spins at once, which suits NumPy, where single-spin annealing would crawl.
    The best of several runs is then shaken (a group merged away or split) for as long as the budget lasts.
    """
    size, random = adjacency.shape[0], np.random.default_rng(seed)
    at_most = min(at_most, size)
    if adjacency.nnz == 0 or at_most == 1:
        return np.zeros(size, int)
    restarts = int(np.clip(_WORK // (adjacency.nnz + 20 * size), 1, 12))
    runs = [_descend(adjacency, run, at_most) for run in _anneal(adjacency, at_most, restarts, random)]
    best = min(runs, key=lambda groups: energy(adjacency, groups))
    lowest = energy(adjacency, best)
    for _ in range(min(_SHAKES, 10 * restarts)):
        groups = _descend(adjacency, _shake(adjacency, best, at_most, random), at_most)
        if (reached := energy(adjacency, groups)) < lowest:
            best, lowest = groups, reached
    return best


def _anneal(adjacency: sparse.csr_array, states: int, restarts: int, random: np.random.Generator) -> np.ndarray:
    """One row of groups for each restart."""
    coupling = adjacency.astype(np.float32)
    strength = coupling.sum(axis=1)[:, None]
    share, scale = strength / strength.sum(), 1 / np.maximum(strength, 1e-9)
    shape = (len(strength), states, restarts)
    belief = random.dirichlet(np.ones(states), (len(strength), restarts)).astype(np.float32)
    belief = belief.transpose(0, 2, 1).reshape(len(strength), -1)
    for temperature in np.geomspace(1.2 / states, 0.1 / states, _STEPS, dtype=np.float32):
        field = coupling @ belief - share * (strength.T @ belief - strength * belief)
        field = (field * (scale / temperature)).reshape(shape)
        odds = np.exp(np.maximum(field - field.max(axis=1, keepdims=True), -30))
        # Moving only part of the way keeps neighbours from swapping states for ever.
        belief = 0.3 * belief + 0.7 * (odds / odds.sum(axis=1, keepdims=True)).reshape(belief.shape)
    return belief.reshape(shape).argmax(axis=1).T


def _shake(adjacency: sparse.csr_array, groups: np.ndarray, states: int, random: np.random.Generator) -> np.ndarray:
    """Merge two neighbouring groups or none, then found a new group on one node's neighbours if there is room."""
    groups = groups.copy()
    rows = np.repeat(np.arange(len(groups)), np.diff(adjacency.indptr))
    crossing = np.flatnonzero(groups[rows] != groups[adjacency.indices])
    if len(crossing) and (len(set(groups)) == states or random.random() < 0.5):
        edge = random.choice(crossing)
        groups[groups == groups[rows[edge]]] = groups[adjacency.indices[edge]]
    unused = np.setdiff1d(np.arange(states), groups)
    if random.random() < 0.8:
        founder = rows[random.integers(len(rows))]
        followers = np.append(adjacency.indices[rows == founder], founder)
        groups[followers] = unused[0] if len(unused) else groups[founder]
    return groups


def _descend(adjacency: sparse.csr_array, groups: np.ndarray, states: int) -> np.ndarray:
    """Move single nodes until no move lowers the energy."""
    groups, nodes, strength = groups.copy(), np.arange(len(groups)), adjacency.sum(axis=1)
    share = strength / strength.sum()
    pull = adjacency @ np.eye(states)[groups]
    volume = np.bincount(groups, strength, states)
    while True:
        gain = pull - np.outer(share, volume)
        gain[nodes, groups] += share * strength
        restless = np.flatnonzero(gain.max(axis=1) - gain[nodes, groups] > 1e-10)
        if not len(restless):
            return groups
        for node in restless:
            volume[groups[node]] -= strength[node]
            target = (pull[node] - share[node] * volume).argmax()
            volume[target] += strength[node]
            if target != groups[node]:
                row = slice(adjacency.indptr[node], adjacency.indptr[node + 1])
                pull[adjacency.indices[row], groups[node]] -= adjacency.data[row]
                pull[adjacency.indices[row], target] += adjacency.data[row]
                groups[node] = target
