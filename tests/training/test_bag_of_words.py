import random

import numpy as np
import pytest

from finatlas.errors import FinatlasError
from finatlas.loader.bag_of_words import LinearModel
from finatlas.training.bag_of_words import learn_bag, train_linear


def test_features_equal_scikit_learns():
    from sklearn.feature_extraction.text import TfidfVectorizer

    generator = random.Random(0)
    pieces = ["net", "Debt,", "(rose)", "year-end", "", "--", "a\nb"]
    texts = [" ".join(generator.choices(pieces, k=generator.randrange(9))) for _ in range(80)]
    oracle = TfidfVectorizer(token_pattern="[a-z]+", ngram_range=(1, 2), sublinear_tf=True, min_df=2).fit(texts)
    bag = learn_bag(texts)
    assert sorted(bag.names()) == sorted(oracle.vocabulary_)
    expected = oracle.transform(texts).toarray()[:, [oracle.vocabulary_[name] for name in bag.names()]]
    np.testing.assert_allclose(bag.transform(texts).toarray(), expected, atol=2e-3)


def test_case_accents_endings_and_amounts_make_no_difference():
    bag = learn_bag(["garantía de 5 %"], min_texts=1, letters=6)
    first, second = bag.transform(["garantía de 5 %", "GARANTIAS  de 1.200,50%"]).toarray()
    assert first.all()
    assert first.tolist() == second.tolist()
    assert bag.transform([]).shape == (0, 7)
    assert bag.transform(["", "unknown"]).nnz == 0


def test_a_model_learns_from_soft_and_unknown_targets_and_survives_saving(tmp_path):
    texts = ["clean water", "the board"] * 40
    targets = np.array([[0.8, 0, 0], [0, 1, 0]] * 20 + [[np.nan, 0, 0], [0, np.nan, 0]] * 20)
    train_linear(texts, targets, ["E", "G", "never"]).save(tmp_path / "model.npz")
    model = LinearModel.load(tmp_path / "model.npz")
    assert model.labels == ["E", "G", "never"]
    np.testing.assert_allclose(model.probabilities(texts[:2]), targets[:2], atol=0.06)


def test_a_missing_or_damaged_model_is_explained(tmp_path):
    with pytest.raises(FinatlasError, match="is missing"):
        LinearModel.load(tmp_path / "model.npz")
    (tmp_path / "model.npz").write_text("hello")
    with pytest.raises(FinatlasError, match="is damaged"):
        LinearModel.load(tmp_path / "model.npz")
