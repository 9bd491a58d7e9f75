"""Training the fast scorer, from annotated files or by distant supervision from a term list."""

import warnings
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from finatlas.errors import FinatlasError
from finatlas.loader.terms.candidates import Candidates, collect_candidates
from finatlas.loader.terms.features import Features, describe, neighbourhood
from finatlas.loader.terms.hashing import Array, hash_keys
from finatlas.loader.terms.keys import phrase_key
from finatlas.loader.terms.known import KnownTerms
from finatlas.loader.terms.scorer import TERMS, Network, Scorer
from finatlas.loader.terms.tokens import Text
from finatlas.training.metrics import best_threshold
from finatlas.training.terms.data import Annotated, texts_of

_MOST_ROWS = 200_000
_LEAST_TERMS = 10


@dataclass(frozen=True)
class Examples:
    """The candidates of one corpus, of which `rows` have a label."""

    features: Features
    rows: Array
    labels: Array


@dataclass(frozen=True)
class Recipe:
    members: int = 4  # networks trained apart, whose logits are averaged
    units: int = 32
    steps: int = 1200  # of 256 examples
    penalty: float = 0.1


def examples_of(text: Text, known: KnownTerms, terms: Collection[str] | None = None) -> Examples:
    """All candidates of `text`, labelled by `terms`; by default by the known terms, each hidden from its own row."""
    candidates = collect_candidates(text, known)
    features = describe(candidates, known)
    rows = np.arange(len(candidates))
    if terms is None:
        return Examples(replace(features, listed=np.zeros_like(features.listed)), rows, features.listed)
    return Examples(features, rows, np.isin(rows, rows_of(candidates, terms)))


def rows_of(candidates: Candidates, phrases: Iterable[str]) -> Array:
    """The row of each phrase among the candidates, or -1."""
    keys = [phrase_key(phrase, candidates.text.language) for phrase in phrases]
    return candidates.table.find(hash_keys(keys).values)


def learn_from_list(texts: Sequence[Text], terms: pl.DataFrame, seed: int = 0) -> Scorer:
    """Distant supervision: learn what the listed TERMS look like in `texts`, so as to find those that it lacks."""
    examples = [
        examples_of(text, KnownTerms(terms.filter(language=text.language)["text"], text.language)) for text in texts
    ]
    # Many of the best "false" candidates are terms that the list lacks, so recall counts for more.
    first, second, threshold = learn_networks(examples, examples, seed, beta=2)
    return Scorer(first, second, threshold, terms, trusts_terms=True)


def learn_from_annotations(files: Sequence[Annotated], seed: int = 0) -> Scorer:
    """Each file's terms are judged knowing only the other files' terms, as a new corpus will be."""
    corpora = [(text, file) for file in files for text in texts_of(file.documents)]
    corpora = [(text, file) for text, file in corpora if text.size * 5 >= max(t.size for t, f in corpora if f is file)]
    examples = []
    for text, file in corpora:
        others = [
            term for t, f in corpora if f is not file and t.language == text.language for term in sorted(f.all_terms)
        ]
        examples.append(examples_of(text, KnownTerms(others, text.language), file.all_terms))
    rows = sorted({(text.language, term) for text, file in corpora for term in file.all_terms})
    first, second, threshold = learn_networks(examples, examples, seed, beta=1.5)
    terms = pl.DataFrame(rows, TERMS, orient="row")
    return Scorer(first, second, threshold, terms)


def learn_networks(
    broad: Sequence[Examples], exact: Sequence[Examples], seed: int, beta: float
) -> tuple[Network, Network, float]:
    """The first network from `broad`, the second from `exact`, and the threshold with the best F-beta on those."""
    first = fit_network(*stack(broad), seed)
    matrix, labels, weights = stack(exact, first)
    second = fit_network(matrix, labels, weights, seed)
    counted = np.repeat(np.arange(len(labels)), np.round(weights).astype(int))
    logit = best_threshold(second.logits(matrix)[counted], labels[counted], beta)
    return first, second, float(1 / (1 + np.exp(-logit)))


def stack(examples: Sequence[Examples], first: Network | None = None) -> tuple[Array, Array, Array]:
    """Features, labels and weights. Where non-terms are too many, one in so many stands for the rest."""
    positives = sum(int(each.labels.sum()) for each in examples)
    negatives = sum(len(each.labels) for each in examples) - positives
    if min(positives, negatives) < _LEAST_TERMS:
        raise FinatlasError(
            f"The text holds {positives} of the given terms and {negatives} other candidates; "
            f"{_LEAST_TERMS} of each are needed. Give more text, or more terms in its language."
        )
    stride = negatives // _MOST_ROWS + 1
    matrices, labels = [], []
    for each in examples:
        kept = each.labels | (np.arange(len(each.labels)) % stride == 0)
        blocks = [each.features.matrix]
        if first:
            blocks.append(neighbourhood(each.features, first.logits(each.features.matrix)))
        matrices.append(np.hstack([block[each.rows[kept]] for block in blocks]))
        labels.append(each.labels[kept])
    truth = np.concatenate(labels)
    return np.concatenate(matrices), truth, np.where(truth, 1.0, stride)


def fit_network(matrix: Array, labels: Array, weights: Array, seed: int, recipe: Recipe | None = None) -> Network:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    recipe = recipe or Recipe()
    mean, spread = matrix.mean(0, dtype=np.float64), matrix.std(0, dtype=np.float64)
    # A feature that never varied must count for nothing, and one that seldom did must not be blown up.
    scale = np.where(spread > 1e-4, 1 / np.maximum(spread, 0.2), 0).astype(np.float32)
    standard, hidden, output, bias = (matrix - mean.astype(np.float32)) * scale, [], [], 0.0
    batch = min(256, len(labels))
    epochs = min(100, max(3, round(recipe.steps * batch / len(labels))))
    for member in range(recipe.members):
        model = MLPClassifier(
            (recipe.units,), alpha=recipe.penalty, batch_size=batch, learning_rate_init=0.002, max_iter=epochs
        ).set_params(random_state=(seed * recipe.members + member) % 2**32)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # stopping early is the intent
            model.fit(standard, labels, sample_weight=(weights / weights.mean()).astype(np.float32))
        inputs = model.coefs_[0] * scale[:, None]
        hidden.append(np.vstack([inputs, model.intercepts_[0] - mean @ inputs]))
        output.append(model.coefs_[1][:, 0] / recipe.members)
        bias += model.intercepts_[1][0] / recipe.members
    return Network(np.hstack(hidden).astype(np.float32), np.append(np.concatenate(output), bias).astype(np.float32))
