"""Learn a `BagOfWords` and a `LinearModel` on it."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from scipy import sparse

from finatlas.errors import FinatlasError
from finatlas.loader.bag_of_words import BagOfWords, LinearModel, Texts, adjacent_pairs, look_up, split_words


def learn_bag(
    texts: Texts, *, min_texts: int = 2, max_words: int = 50_000, max_pairs: int = 100_000, letters: int = 40
) -> BagOfWords:
    """The commonest words and pairs among those in `min_texts` texts or more."""
    spellings, rows, places = split_words(texts, letters)
    words = _commonest(rows, spellings.gather(places), min_texts, max_words)
    if words.is_empty():
        raise FinatlasError(f"No word occurs in {min_texts} of the {len(texts)} texts. Give more examples.")
    numbers = look_up(spellings, words["value"])[places]
    pairs = _commonest(*adjacent_pairs(rows, numbers, len(words)), min_texts, max_pairs)
    frequency = np.concatenate([words["len"].to_numpy(), pairs["len"].to_numpy()])
    idf = 1 + np.log((1 + len(texts)) / (1 + frequency))
    # Rounded as it will be saved, so that a model behaves alike before and after.
    return BagOfWords(words["value"], pairs["value"].to_numpy(), idf.astype(np.float16).astype(np.float32), letters)


def _commonest(rows: np.ndarray, values: pl.Series | np.ndarray, least: int, most: int) -> pl.DataFrame:
    counts = pl.DataFrame({"row": rows, "value": values}).unique().group_by("value").len()
    return counts.filter(pl.col("len") >= least).sort(["len", "value"], descending=True).head(most).sort("value")


def fit_logistic(
    features: sparse.csr_array | np.ndarray,
    targets: np.ndarray,
    *,
    c: float = 10,
    balance: float = 0,
    row_weights: np.ndarray | None = None,
    seed: int = 0,
) -> tuple[np.ndarray, np.ndarray]:
    """Weights and biases of one logistic regression for each column of `targets`.

    A target is 0, 1, a teacher's probability, or NaN for unknown. A larger `c` fits more closely. With `balance` 1
    both classes weigh the same in all; with 0 every row does.
    """
    from sklearn.linear_model import LogisticRegression

    weights = np.zeros((features.shape[1], targets.shape[1]), np.float32)
    bias = np.zeros(targets.shape[1], np.float32)
    importance = np.ones(len(targets)) if row_weights is None else row_weights
    for column, target in enumerate(np.asarray(targets, float).T):
        # A probability is two rows, one of each class.
        yes, no = np.flatnonzero(target > 0), np.flatnonzero(target < 1)
        if not len(yes) or not len(no):
            bias[column] = 20 if len(yes) else -20
            continue
        for_yes, for_no = target[yes] * importance[yes], (1 - target[no]) * importance[no]
        shares = np.concatenate([for_yes * (for_no.sum() / for_yes.sum()) ** balance, for_no])
        model = LogisticRegression(C=c, solver="liblinear", dual=True, tol=0.05, max_iter=1000, random_state=seed)
        model.fit(features[np.concatenate([yes, no])], np.arange(len(shares)) < len(yes), shares)
        weights[:, column], bias[column] = model.coef_[0], model.intercept_[0]
    return weights, bias


def train_linear(
    texts: Texts,
    targets: np.ndarray,
    labels: Sequence[str],
    *,
    bag: BagOfWords | None = None,
    c: float = 10,
    balance: float = 0,
    row_weights: np.ndarray | None = None,
    seed: int = 0,
) -> LinearModel:
    """`learn_bag`, unless one is given, and `fit_logistic`."""
    bag = bag or learn_bag(texts)
    weights, bias = fit_logistic(
        bag.transform(texts), targets, c=c, balance=balance, row_weights=row_weights, seed=seed
    )
    return LinearModel(bag, list(labels), weights, bias)
