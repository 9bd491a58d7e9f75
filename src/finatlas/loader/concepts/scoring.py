"""Score terms against one taxonomy: the classifier's two parts, its seeds, and what corrections teach."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.special import softmax

from finatlas.loader.bag_of_words import look_up
from finatlas.loader.concepts.classifier import Classifier
from finatlas.loader.concepts.spelling import Spelled, Spelling
from finatlas.loader.concepts.vectors import Vectors, centred

RANKS = 3
_SETTLED_SHARE = 0.9
_MOST_FOR_NONE, _LEAST_FOR_BEST = 0.65, 0.15  # scores between which a term is placed
_TAUGHT_BY_MEANING = 3000  # the first terms; the others must share some spelling with a correction
_BATCH = 4096


@dataclass(frozen=True)
class Scores:
    """A row for each term."""

    classifier: Classifier
    terms: Spelled
    probabilities: np.ndarray
    is_seed: np.ndarray
    meanings: Mapping[int, np.ndarray]  # centred vectors by row, of the terms that were encoded
    lessons: Mapping[int, str]  # by row, the corrected term that changed its scores

    @property
    def is_placed(self) -> np.ndarray:
        return (self.probabilities[:, -1] < _MOST_FOR_NONE) & (
            self.probabilities[:, :-1].max(axis=1) >= _LEAST_FOR_BEST
        )

    def table(self) -> pl.DataFrame:
        """The best concepts of the placed terms: `row`, `concept`, `rank`, `score`, `source`; `nearest` at rank 1."""
        rows = np.flatnonzero(self.is_placed)
        best = np.argsort(-self.probabilities[rows, :-1], axis=1, kind="stable")[:, :RANKS]
        ranks = best.shape[1]
        nearest = self._nearest(rows, best[:, 0])
        return pl.DataFrame(
            {
                "row": pl.Series(np.repeat(rows, ranks), dtype=pl.UInt32),
                "concept": pl.Series(self.classifier.concepts).gather(best.ravel()),
                "rank": pl.Series(np.tile(np.arange(1, ranks + 1), len(rows)), dtype=pl.Int32),
                "score": self.probabilities[rows[:, None], best].astype(np.float64).round(3).ravel(),
                "source": pl.Series(["model", "seed"]).gather(np.repeat(self.is_seed[rows], ranks).astype(int)),
                "nearest": pl.Series([n if r == 0 else [] for n in nearest for r in range(ranks)], dtype=pl.List(str)),
            }
        )

    def _nearest(self, rows: np.ndarray, columns: np.ndarray) -> list[list[str]]:
        """For each row, the seeds of its concept that are most like it, after any correction that it learnt from."""
        model, nearest = self.classifier, {}
        spelling = Spelling.learn(model.spelled_seeds)
        terms, seeds = spelling.transform(self.terms), spelling.transform(model.spelled_seeds)
        for column in np.unique(columns):
            own, among = rows[columns == column], np.flatnonzero(model.seed_concepts == column)
            likeness = (terms[own] @ seeds[among].T).toarray()
            encoded = [place for place, row in enumerate(own) if row in self.meanings]
            if model.meaning and encoded:
                meant = np.array([self.meanings[own[place]] for place in encoded])
                signs = np.unpackbits(model.meaning.seed_signs[among], axis=1, count=meant.shape[1]) * 2.0 - 1
                likeness[encoded] += meant @ signs.T / np.sqrt(meant.shape[1])
            order = np.argsort(-likeness.round(4), axis=1, kind="stable")[:, :RANKS]
            for row, best, alike in zip(own.tolist(), order, likeness, strict=True):
                reasons = [self.lessons.get(row), *(model.seeds[among[each]] for each in best if alike[each] > 0.1)]
                nearest[row] = list(dict.fromkeys(filter(None, reasons)))[:RANKS]
        return [nearest[row] for row in rows.tolist()]


def score_terms(
    terms: Spelled,
    classifier: Classifier,
    vectors: Vectors,
    corrections: Mapping[str, str | None] | None = None,
    most_encoded: int | None = None,
) -> Scores:
    """`corrections` gives concepts by text. Of the terms in doubt, only the first `most_encoded` meet the encoder."""
    spelling = classifier.spelling.transform(terms)
    probabilities = classifier.quick(spelling)
    settled = np.array([classifier.settled.get(key, -1) for key in terms.keys], np.int64)
    meanings: dict[int, np.ndarray] = {}
    if meaning := classifier.meaning:
        has_letters = terms.keys.str.contains(r"\p{L}").to_numpy()
        rows = np.flatnonzero(classifier.doubts(probabilities) & (settled < 0) & has_letters)[:most_encoded]
        found, meant = vectors.of([terms.texts[row] for row in rows], meaning.encoder)
        for start in range(0, len(meant), _BATCH):
            batch, part = rows[found][start : start + _BATCH], meant[start : start + _BATCH]
            probabilities[batch] = softmax(meaning.logits(spelling[batch], part), axis=1)
            meanings.update(zip(batch.tolist(), centred(part, meaning.centre), strict=True))
    _pull(probabilities, np.flatnonzero(settled >= 0), settled[settled >= 0], _SETTLED_SHARE)
    lessons = _teach(probabilities, terms, classifier, vectors, corrections) if corrections else {}
    is_seed = (look_up(terms.keys, classifier.spelled_seeds.keys.unique()) >= 0) & (
        probabilities.argmax(axis=1) == settled
    )
    return Scores(classifier, terms, probabilities, is_seed, meanings, lessons)


def _pull(probabilities: np.ndarray, rows: np.ndarray, columns: np.ndarray, shares: np.ndarray | float) -> None:
    probabilities[rows] *= 1 - np.reshape(shares, (-1, 1))
    probabilities[rows, columns] += shares


def _teach(
    probabilities: np.ndarray,
    terms: Spelled,
    classifier: Classifier,
    vectors: Vectors,
    corrections: Mapping[str, str | None],
) -> dict[int, str]:
    """Move each term towards the concept of the corrected term most like it: the more alike, the further.

    Unlike fitting again, this leaves all unlike terms exactly as they were.
    """
    numbers = {concept: number for number, concept in enumerate([*classifier.concepts, None])}
    taught = Spelled(sorted(text for text, concept in corrections.items() if concept in numbers))
    if not len(taught):
        return {}
    columns = np.array([numbers[corrections[text]] for text in taught.texts])
    spelling = Spelling.learn(Spelled(classifier.seeds + taught.texts))
    spelt = spelling.transform(terms) @ spelling.transform(taught).T
    rows = np.flatnonzero((spelt.max(axis=1).toarray() >= 0.3) | (np.arange(len(terms)) < _TAUGHT_BY_MEANING))
    likeness = spelt[rows].toarray()
    if meaning := classifier.meaning:
        found, meant = vectors.of([*(terms.texts[row] for row in rows), *taught.texts], meaning.encoder)
        unit = np.zeros((len(found), len(meaning.centre)), np.float32)
        unit[found] = centred(meant, meaning.centre) if found.any() else 0
        cosine = unit[: len(rows)] @ unit[len(rows) :].T
        both = np.maximum((likeness + cosine) / 2, cosine - 0.25)  # a translation shares no spelling
        likeness = np.where(np.outer(found[: len(rows)], found[len(rows) :]), both, likeness)
    closest, shares = likeness.argmax(axis=1), np.clip((likeness.max(axis=1) - 0.55) / 0.3, 0, 0.95)
    _pull(probabilities, rows, columns[closest], shares)
    moved = (shares > 0) & (probabilities[rows].argmax(axis=1) == columns[closest])
    return {row: taught.texts[each] for row, each in zip(rows[moved].tolist(), closest[moved], strict=True)}
