"""Co-occurrence counts and pointwise mutual information, from paragraph-by-item matrices."""

import math
from dataclasses import dataclass, fields
from itertools import pairwise

import numpy as np
from scipy import sparse

_PAIRS_AT_ONCE = 20_000_000  # bounds the memory of a sparse product


@dataclass(frozen=True)
class Associations:
    """Pairs that share more paragraphs than chance would give, one array element to a pair.

    With N paragraphs, of which n_a hold a, n_b hold b and `count` hold both:
    pmi = log2(count · N / (n_a · n_b)); npmi = pmi / log2(N / count) (Bouma, 2009); weight = npmi² · log2(1 + count).
    The count damps the rare pairs that raw PMI would put first, and the square the loose ties of common words.
    """

    start: np.ndarray
    end: np.ndarray
    count: np.ndarray
    pmi: np.ndarray
    npmi: np.ndarray
    weight: np.ndarray

    @classmethod
    def join(cls, parts: "list[Associations]") -> "Associations":
        whole, real = np.empty(0, np.int32), np.empty(0)
        parts = [cls(whole, whole, whole, real, real, real), *parts]
        return cls(*(np.concatenate([getattr(part, each.name) for part in parts]) for each in fields(cls)))


def symmetric(start: np.ndarray, end: np.ndarray, weight: np.ndarray, size: int) -> sparse.csr_array:
    """The adjacency matrix of edges that are each given once."""
    upper = sparse.csr_array((weight, (start, end)), shape=(size, size))
    return upper + upper.T


def default_minimum_count(paragraphs: int) -> int:
    """2 up to 100,000 paragraphs or so, then slowly more, since chance pairs multiply faster than the text."""
    return max(2, round(math.sqrt(paragraphs / 16_000)))


def associate(left: sparse.csr_array, right: sparse.csr_array | None, minimum_count: int) -> Associations:
    """Associate the columns of `left` with those of `right`, or with each other (start < end). Rows are paragraphs."""
    within = right is None
    left = _presence(left)
    right = left if right is None else _presence(right)
    total, by_item = left.shape[0], left.T.tocsr()
    left_counts, right_counts = np.diff(by_item.indptr), np.bincount(right.indices, minlength=right.shape[1])
    block_of_item = np.cumsum(by_item @ np.diff(right.indptr).astype(np.int64)) // _PAIRS_AT_ONCE
    bounds = [0, *(np.flatnonzero(np.diff(block_of_item)) + 1), left.shape[1]]
    parts = []
    for first, last in pairwise(bounds):
        shared = by_item[first:last] @ right
        shared.data[shared.data < minimum_count] = 0
        shared.eliminate_zeros()
        shared.sort_indices()
        pairs = shared.tocoo()
        start, end, count = (pairs.row + first).astype(np.int32), pairs.col.astype(np.int32), pairs.data
        lift = count * float(total) / (left_counts[start].astype(float) * right_counts[end])
        keep = (lift > 1) & ((start < end) | (not within))
        count, pmi = count[keep], np.log2(lift[keep])
        npmi = pmi / np.log2(total / count)
        parts.append(Associations(start[keep], end[keep], count, pmi, npmi, npmi**2 * np.log2(1 + count)))
    return Associations.join(parts)


def associate_by_language(
    left: sparse.csr_array,
    right: sparse.csr_array | None,
    counted: list[np.ndarray],
    minimum_count: int | None = None,
) -> Associations:
    """`associate` over each language's counted paragraphs, so that each has its own N."""
    return Associations.join(
        [
            associate(
                left[rows], None if right is None else right[rows], minimum_count or default_minimum_count(len(rows))
            )
            for rows in counted
        ]
    )


def _presence(counts: sparse.csr_array) -> sparse.csr_array:
    return sparse.csr_array((np.ones(counts.nnz, np.int32), counts.indices, counts.indptr), shape=counts.shape)
