"""How the shipped classifier learns: a slow teacher labels report sentences, and the fast student copies it.

The teacher is a kernel ridge regression on the multilingual encoder's vectors, the words and the cues. The student is
linear in words, pairs of words and cues, and knows from the encoder which words mean alike, in all three languages.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl
from scipy import linalg, sparse
from scipy.special import expit

from finatlas.loader.bag_of_words import LinearModel, look_up, split_words
from finatlas.loader.esg.classifier import LABELS, PILLARS
from finatlas.loader.esg.cues import CuedBag, Cues
from finatlas.training.bag_of_words import learn_bag
from finatlas.training.esg.fitting import fit_weights

Encode = Callable[[pl.Series], np.ndarray]

_LETTERS, _PAIRS, _DIMENSIONS = 8, 30_000, 128
_C, _MEANING, _PAIR_SHARE = 12, 0.5, 0.5
_SHARPNESS, _WORDS_SHARE, _CUE_SHARPNESS, _CONSTANT, _RIDGE = 2, 0.7, 0.12, 0.3, 1.5
_SAME_SOURCE = 1.5  # how much more a label counts for sentences judged by the same rules
_LOGITS = 8  # for each unit of the teacher's margin
_NEIGHBOURS = {2: 1.9, 12: 3.3}  # logits for the share of ESG sentences among so many on either side
# Macro F1 weighs yes and no alike, while few sentences have any one pillar.
_LEANING = np.array([0.4, 0.4, 0.6, 0.2], np.float32)


@dataclass(frozen=True)
class Lessons:
    """All that the student learns from but the labels, so that each fold of a cross-validation shares it."""

    labelled: pl.Series
    from_esgbert: np.ndarray  # for each of them
    reports: pl.DataFrame  # `file` and `text`, in reading order; the teacher labels those that are `chosen`
    terms: pl.Series  # for words that the reports lack
    cues: Cues
    encode: Encode

    def teach(self, *variants: np.ndarray) -> list[LinearModel]:
        """A student for each array of targets: a row for each of `labelled`, a column a label, and NaN for unknown."""
        logits = np.hsplit(_LOGITS * self._teachers_margins(np.hstack(variants)), len(variants))
        return [self._student(targets, taught) for targets, taught in zip(variants, logits, strict=True)]

    def _student(self, targets: np.ndarray, logits: np.ndarray) -> LinearModel:
        rough, bias = fit_weights(self._features[: len(targets)], targets[:, -1:], _C, meanings=self._meanings)
        logits[:, -1] += self._pull_of_neighbours(expit(self._report_features @ rough + bias).ravel())
        weights, bias = fit_weights(self._features, np.vstack([targets, expit(logits)]), _C, meanings=self._meanings)
        return LinearModel(self.bag, list(LABELS), weights, bias + _LEANING)

    def _teachers_margins(self, targets: np.ndarray) -> np.ndarray:
        """The teacher judges the pillars rather as ESGBERT does, and `sustainable` rather as the other labels do."""
        size, words = len(self.labelled), learn_bag(self._texts, letters=7, max_pairs=0).transform(self._texts)
        cues = self.cues.features(self._texts)
        squares = (cues**2).sum(1)

        def likeness(start: int, end: int) -> Iterator[np.ndarray]:
            """The kernel between those texts and the labelled ones, a few rows at a time."""
            for rows in (slice(row, min(row + 1000, end)) for row in range(start, end, 1000)):
                meaning = np.exp(_SHARPNESS * (self._vectors[rows] @ self._vectors[:size].T - 1))
                cued = np.exp(_CUE_SHARPNESS * (2 * cues[rows] @ cues[:size].T - squares[rows, None] - squares[:size]))
                yield meaning + cued + _WORDS_SHARE * (words[rows] @ words[:size].T).toarray() + _CONSTANT

        kernel, source = np.vstack(list(likeness(0, size))), self.from_esgbert[:, None]
        kernel[source == source.T] *= _SAME_SOURCE
        weights = _kernel_weights(kernel, targets)
        weights[source == np.resize([label in PILLARS for label in LABELS], targets.shape[1])] *= _SAME_SOURCE
        return np.vstack([block @ weights for block in likeness(size, len(self._texts))])

    def _pull_of_neighbours(self, scores: np.ndarray) -> np.ndarray:
        """A sentence among ESG sentences tends to be one: the teacher may know that, though the student cannot."""
        lean = pl.col("score") - 0.5
        pulls = (
            weight * (lean.rolling_sum(2 * reach + 1, center=True, min_samples=1) - lean).over("file") / (2 * reach)
            for reach, weight in _NEIGHBOURS.items()
        )
        pulled = self.reports.with_columns(score=scores).with_columns(pull=pl.sum_horizontal(pulls))
        return pulled.filter("chosen")["pull"].to_numpy()

    @cached_property
    def _texts(self) -> pl.Series:
        return pl.concat([self.labelled, self.reports.filter("chosen")["text"]])

    @cached_property
    def bag(self) -> CuedBag:
        bag = learn_bag(pl.concat([self._texts, self.terms, self.terms]), letters=_LETTERS, max_pairs=_PAIRS)
        # At full weight, pairs drown the one word that gives a long sentence its topic.
        idf = np.concatenate([bag.idf[: len(bag.words)], _PAIR_SHARE * bag.idf[len(bag.words) :]])
        return CuedBag.of(replace(bag, idf=idf), self.cues)

    @cached_property
    def _features(self) -> sparse.csr_array:
        return self.bag.transform(self._texts)

    @cached_property
    def _report_features(self) -> sparse.csr_array:
        return self.bag.transform(self.reports["text"])

    @cached_property
    def _vectors(self) -> np.ndarray:
        vectors = self.encode(self._texts)
        vectors = vectors - vectors[: len(self.labelled)].mean(0)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    @cached_property
    def _meanings(self) -> np.ndarray:
        """For each word of the bag, the mean vector of its spellings, along the sentences' main directions."""
        texts = pl.concat([self.reports["text"], self.labelled, self.terms, self.terms])
        counts = texts.str.to_lowercase().str.extract_all(r"\p{L}+").explode().drop_nulls().value_counts()
        spelled, count = counts.filter(pl.col("count") > 1).sort("text").get_columns()
        stems, rows, places = split_words(spelled, _LETTERS)
        words = look_up(stems, self.bag.words)[places]
        rows, words = rows[words >= 0], words[words >= 0]
        shares = sparse.csr_array(
            (np.sqrt(count.to_numpy()[rows]), (words, np.arange(len(rows)))), (len(self.bag.words), len(rows))
        )
        vectors = self.encode(spelled.gather(rows))
        means = shares @ (vectors - vectors.mean(0)) / np.maximum(shares.sum(axis=1), 1)[:, None]
        labelled = self._vectors[: len(self.labelled)]
        directions = linalg.eigh(labelled.T @ labelled)[1][:, -_DIMENSIONS:]
        return (_MEANING * means @ directions).astype(np.float32)


def _kernel_weights(kernel: np.ndarray, targets: np.ndarray) -> np.ndarray:
    weights = np.zeros(targets.shape, np.float32)
    for column, target in enumerate(targets.T):
        known = np.flatnonzero(~np.isnan(target))
        system = kernel[np.ix_(known, known)]
        system.flat[:: len(known) + 1] += _RIDGE
        margins = (target[known] - 0.5).astype(np.float32)
        weights[known, column] = linalg.solve(system, margins, assume_a="pos", overwrite_a=True, check_finite=False)
    return weights
