import math
from itertools import combinations

import numpy as np
import pytest
from scipy import sparse

from finatlas.network import association
from finatlas.network.association import associate, associate_by_language
from finatlas.network.keyness import log_likelihood, log_ratio


def test_measures_of_one_pair_by_hand():
    # Eight paragraphs: a is in four, b in two, both in two. Repeats within a paragraph do not count.
    pairs = associate(sparse.csr_array([[3, 1], [1, 1], [1, 0], [1, 0]] + [[0, 0]] * 4), None, 2)
    assert (pairs.start.tolist(), pairs.end.tolist(), pairs.count.tolist()) == ([0], [1], [2])
    assert (pairs.pmi[0], pairs.npmi[0], pairs.weight[0]) == pytest.approx((1, 0.5, 0.25 * math.log2(3)))


@pytest.mark.parametrize("seed", range(5))
def test_blocks_give_what_counting_every_pair_gives(seed, monkeypatch):
    monkeypatch.setattr(association, "_PAIRS_AT_ONCE", 100)
    holds = np.random.default_rng(seed).random((60, 15)) < 0.3
    expected = {
        (a, b): math.log2(both * 60 / (holds[:, a].sum() * holds[:, b].sum()))
        for a, b in combinations(range(15), 2)
        if (both := (holds[:, a] & holds[:, b]).sum()) >= 3
    }
    pairs = associate(sparse.csr_array(holds), None, 3)
    found = dict(zip(zip(pairs.start, pairs.end, strict=True), pairs.pmi, strict=True))
    assert found == pytest.approx({pair: pmi for pair, pmi in expected.items() if pmi > 0})


def test_a_small_language_gains_nothing_from_a_large_one():
    holds = sparse.csr_array([[1, 1], [1, 1], [0, 0], [0, 0]] + [[0, 0]] * 96)
    assert associate_by_language(holds, None, [np.arange(4), np.arange(4, 100)]).pmi.tolist() == [1]


def test_keyness_by_hand():
    first, second = np.array([10.0, 0.0, 5.0]), np.array([0.0, 10.0, 5.0])
    assert log_likelihood(first, 1000, second, 1000) == pytest.approx([13.863, -13.863, 0], abs=1e-3)
    assert log_ratio(np.array([8.0]), 1000, np.array([4.0]), 2000) == pytest.approx([2])
