"""Teach the fast classifier the user's own examples."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from finatlas.errors import WrongCall
from finatlas.loader.bag_of_words import BagOfWords, LinearModel, look_up
from finatlas.loader.esg.classifier import WEIGHTS, load_student
from finatlas.loader.transformer import is_transformer
from finatlas.training.bag_of_words import learn_bag, train_linear
from finatlas.training.esg.examples import by_sentence, learnable_labels, targets_of
from finatlas.training.esg.fitting import fit_weights

_C = 10


def train_fast(examples: pl.DataFrame, output: Path, *, from_scratch: bool = False) -> LinearModel:
    """Move the shipped model as far as the examples ask, so that a few dozen do, in any one language."""
    if is_transformer(output):
        raise WrongCall(f"{output} holds a transformer, which would be used instead of this model. Choose another.")
    sentences, shipped = by_sentence(examples), load_student()
    labels = learnable_labels(sentences)
    texts, targets = sentences["text"], targets_of(sentences, labels)
    bag = learn_bag(texts, min_texts=1 if len(texts) < 200 else 2, letters=shipped.bag.letters)
    if from_scratch:
        model = train_linear(texts, targets, labels, bag=bag, c=_C, balance=1)
    else:
        bag, columns = with_words(shipped.bag, bag.words), [shipped.labels.index(label) for label in labels]
        added = np.zeros((len(bag.words) - len(shipped.bag.words), len(labels)), np.float32)
        known = np.insert(shipped.weights[:, columns], len(shipped.bag.words), added, axis=0)
        weights, bias = fit_weights(bag.transform(texts), targets, _C, prior=(known, shipped.bias[columns]))
        model = LinearModel(bag, labels, weights, bias)
    model.save(output / WEIGHTS)
    return model


def with_words(bag: BagOfWords, words: pl.Series) -> BagOfWords:
    """The bag with those of `words` that it lacks after its own, as rare as its rarest."""
    size, new = len(bag.words), words.filter(look_up(words, bag.words) < 0)
    first, second = np.divmod(bag.pairs, size)
    idf = np.insert(bag.idf, size, np.full(len(new), bag.idf.max()))
    return replace(bag, words=pl.concat([bag.words, new]), pairs=first * (size + len(new)) + second, idf=idf)
