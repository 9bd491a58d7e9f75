"""Training the fast scorer, from annotated files or by distant supervision from a term list."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from finatlas.errors import FinatlasError
from finatlas.loader.terms.candidates import Candidates, collect_candidates
from finatlas.loader.terms.features import Features, describe, neighbourhood
from finatlas.loader.terms.hashing import Array, hash_keys
from finatlas.loader.terms.keys import phrase_key
from finatlas.loader.terms.known import KnownTerms
from finatlas.loader.terms.learners import Network, Trees
from finatlas.loader.terms.scorer import TERMS, Scorer
from finatlas.loader.terms.tokens import Text
from finatlas.training.terms.data import Annotated, texts_of
from finatlas.training.terms.fitting import fit_network, fit_trees

# Low, because a model is less sure in a new domain, and a missing term costs more than a spurious one.
ANNOTATED_THRESHOLD = 0.18
_MOST_ROWS = 100_000
_LEAST_TERMS = 10
_FOLDS = 3


@dataclass(frozen=True)
class Examples:
    """The candidates of one corpus, of which `rows` have a label."""

    features: Features
    rows: Array
    labels: Array


def examples_of(
    text: Text, known: KnownTerms, terms: Collection[str] | None = None, *, use_encoder: bool = False
) -> Examples:
    """All candidates of `text`, labelled by `terms`; by default by the known terms, each hidden from its own row."""
    candidates = collect_candidates(text, known)
    features = describe(candidates, known, use_encoder=use_encoder)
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
    examples = [each for text in texts for each in _hidden_in_turn(text, terms.filter(language=text.language)["text"])]
    first, second = learn_stages(examples, examples, seed, least_leaf=100)
    matrix, labels, _ = stack(examples, first)
    # Many of the best "false" candidates are terms that the list lacks, so even true terms score low. Half of what a
    # typical listed term scores is an even chance (Elkan and Noto, 2008).
    typical = float(np.median(1 / (1 + np.exp(-second.logits(matrix[labels])))))
    return Scorer(first, second, min(typical / 2, ANNOTATED_THRESHOLD), terms, trusts_terms=True)


def _hidden_in_turn(text: Text, terms: Iterable[str]) -> Iterator[Examples]:
    """Hide a third of the list at a time. The hidden terms are then exactly like those that it lacks."""
    listed = list(KnownTerms(terms, text.language).spellings.values())
    for fold in range(_FOLDS):
        hidden = set(listed[fold::_FOLDS])
        examples = examples_of(text, KnownTerms((term for term in listed if term not in hidden), text.language), hidden)
        rows = examples.rows[examples.labels | ((examples.rows % _FOLDS == fold) & ~examples.features.listed)]
        yield Examples(examples.features, rows, examples.labels[rows])


def learn_from_annotations(files: Sequence[Annotated], seed: int = 0, *, use_encoder: bool = True) -> Scorer:
    """Each file's terms are judged knowing only the other files' terms, as a new corpus will be."""
    corpora = []
    for file in files:
        texts = texts_of(file.documents)  # a few paragraphs in another language are quotations, and not labelled
        corpora += [(text, file) for text in texts if text.size * 5 >= max(each.size for each in texts)]
    examples = []
    for text, file in corpora:
        others = [other for each, other in corpora if other is not file and each.language == text.language]
        known = KnownTerms((term for other in others for term in sorted(other.all_terms)), text.language)
        examples.append(examples_of(text, known, file.all_terms, use_encoder=use_encoder))
    terms = sorted({(text.language, term) for text, file in corpora for term in file.all_terms})
    first, second = learn_stages(examples, examples, seed)
    return Scorer(
        first, second, ANNOTATED_THRESHOLD, pl.DataFrame(terms, TERMS, orient="row"), uses_encoder=use_encoder
    )


def learn_stages(
    broad: Sequence[Examples], exact: Sequence[Examples], seed: int, least_leaf: int = 20
) -> tuple[Network, Trees]:
    """The network from `broad`, and the trees from `exact`."""
    first = fit_network(*stack(broad), seed)
    matrix, labels, weights = stack(exact, first)
    if exact is broad:  # the network has seen these answers, so the trees would trust its verdict too much
        matrix[:, exact[0].features.matrix.shape[1]] = 0
    return first, fit_trees(matrix, labels, weights, seed, max(5, min(least_leaf, int(labels.sum()) * 2 // 3)))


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
