"""Two judgements of a triple's passage, how relevant it is and whether it validates the triple, and one score.

Raschid et al. (2017) found the two to be nearly independent: a lawsuit is relevant whoever the trustee is, and a line
in a list of exhibits proves who the trustee is while saying little else.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np
import polars as pl
from scipy import sparse
from scipy.special import expit

from finatlas.loader.bag_of_words import BagOfWords, model_arrays, save_arrays
from finatlas.loader.entities.lexicon import ROLES
from finatlas.loader.entities.validation import Clues, Triple, read_clues, role_named
from finatlas.loader.transformer import load_transformer

MODEL_FILE = "relevance.npz"
SHIPPED = Path(__file__).with_name("model")
GRADES = ("highly relevant", "relevant", "neutral")  # each means "at least"
TRIPLE_FIELDS = {"filer": str, "entity": str, "role": str, "context": str}
MAX_CONTEXT = 20_000  # characters that are read of a passage

# The kinds of content that the challenge's guidelines name. They carry over to words and languages unseen in training.
_TOPICS = {
    "lawsuit": r"lawsuit|complaint|plaintiff|defendant|\bcourt\b|alleg|damages|arbitra|litig|tribunal",
    "settlement": r"settle|penalt|consent order|investigation|subpoena|bankrupt|sanci[oó]n|sanction|amende|multa",
    "deal": r"acqui|merger|spin-off|divest|\bsold\b|\bsale of|terminat|restructur|adqui|fusi[oó]n|cession|\bventa",
    "amount": r"[$€£] ?\d|\d (?:million|billion|millones|milliard)",
    "change": r"increase|decrease|decline|compared|aument|disminu|hausse|baisse",
    "dated": r"\b(?:on|in) (?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]* \d",
    "exhibit": r"incorporated (?:herein )?by reference|exhibit \d|filed herewith|dated as of",
    "contents": r"item \d|purchases of equity securities|table of contents|see note|check mark",
    "hypothetical": r"\b(?:may|could|might|would|generally|podría|pourrait)\b",
}
# What each label is worth, summed over the paper's five gain tables after scaling each to the same total.
_GAINS = {"H+V": 1.0, "H": 0.34, "R+V": 0.31, "R": 0.06, "N": 0.03}
# The challenge's final raters accepted about half of all triples, many more than its rules do, and called few
# validating passages neutral (its Table 4). The ranking allows for both; the two judgements themselves do not.
_BENEFIT_OF_DOUBT = 0.2
_VALID_IS_RELEVANT = 0.6
_DOUBTFUL = 0.45


def passage_features(bag: BagOfWords, triples: Sequence[Triple]) -> sparse.csr_array:
    texts = pl.Series("text", [triple.context for triple in triples], pl.String)
    text = pl.col("text").str.to_lowercase()
    counts = texts.to_frame().select(
        *((text.str.count_matches(pattern).log1p() / 4).alias(name) for name, pattern in _TOPICS.items()),
        length=text.str.len_chars().clip(100, 3000).log() / 4 - 1.6,
        digits=text.str.count_matches(r"\d") / (text.str.len_chars() + 1),
    )
    roles = np.array([[0.2 * (triple.role == role) for role in ROLES] for triple in triples])
    return sparse.hstack([bag.transform(texts), sparse.csr_array(np.hstack([counts.to_numpy(), roles]))], format="csr")


@dataclass(frozen=True)
class Judge:
    bag: BagOfWords
    grade_weights: np.ndarray  # a row for each passage feature and one for the bias; a column for each of GRADES
    clue_weights: np.ndarray  # one for each of the Clues, and the bias
    uses_transformer: bool = False  # one in `folder`, which grades instead of `grade_weights`
    folder: Path = SHIPPED

    def judge(self, triples: Sequence[Triple], clues: Sequence[Clues]) -> pl.DataFrame:
        """`score`, `relevance` and `validation`, all from 0 to 1, and `validated`."""
        grades, valid = np.zeros((0, len(GRADES))), np.zeros(0)
        if triples:
            grades = np.maximum.accumulate(self._grades(triples), axis=1)
            valid = expit(np.array(clues, float) @ self.clue_weights[:-1] + self.clue_weights[-1])
            ruled_out = [each.is_filer or each.for_third_party for each in clues]
            valid = np.where(ruled_out, np.minimum(valid, _DOUBTFUL), valid)
        judged = {"score": _expected_gain(grades, valid), "relevance": grades.mean(axis=1), "validation": valid}
        return pl.DataFrame(judged).cast(pl.Float64).select(pl.all().round(6), validated=pl.col("validation") >= 0.5)

    def _grades(self, triples: Sequence[Triple]) -> np.ndarray:
        if self.uses_transformer:
            return load_transformer(self.folder, per_word=False).classify([triple.context for triple in triples])
        return expit(passage_features(self.bag, triples) @ self.grade_weights[:-1] + self.grade_weights[-1])

    def save(self, folder: Path) -> None:
        weights = {"grade_weights": self.grade_weights.astype(np.float32), "clue_weights": self.clue_weights}
        own = weights | {"uses_transformer": np.array(self.uses_transformer)}
        save_arrays(folder / MODEL_FILE, self.bag.to_arrays() | own)

    @classmethod
    def load(cls, folder: Path) -> Self:
        with model_arrays(folder / MODEL_FILE) as arrays:
            weights = BagOfWords.from_arrays(arrays), arrays["grade_weights"], arrays["clue_weights"]
            return cls(*weights, bool(arrays["uses_transformer"]), folder)


def _expected_gain(grades: np.ndarray, valid: np.ndarray) -> np.ndarray:
    high, relevant, neutral = grades.T
    relevant = relevant + (1 - relevant) * _VALID_IS_RELEVANT * valid
    accepted = _BENEFIT_OF_DOUBT + (1 - _BENEFIT_OF_DOUBT) * valid
    return (
        high * (accepted * _GAINS["H+V"] + (1 - accepted) * _GAINS["H"])
        + (relevant - high) * (accepted * _GAINS["R+V"] + (1 - accepted) * _GAINS["R"])
        + np.maximum(neutral - relevant, 0) * _GAINS["N"]
    )


def load_judge(model: Path | None = None) -> Judge:
    """The shipped model, or one that `train relevance` wrote."""
    file = (model or SHIPPED) / MODEL_FILE
    return _load(file, file.stat().st_mtime_ns if file.exists() else 0)


@cache
def _load(file: Path, version: int) -> Judge:
    return Judge.load(file.parent)


def triple_of(row: dict[str, Any]) -> Triple:
    """A row's triple. The role may be written as in a filing: "Trustees", "garante"."""
    return Triple(row["filer"], row["entity"], role_named(row["role"]) or row["role"], row["context"][:MAX_CONTEXT])


def judge_rows(rows: Sequence[dict[str, Any]], model: Path | None = None) -> list[dict[str, Any]]:
    """Rows with `filer`, `entity`, `role` and `context`, with the columns of `Judge.judge` added."""
    triples = [triple_of(row) for row in rows]
    judged = load_judge(model).judge(triples, [read_clues(triple) for triple in triples])
    return [row | judgement for row, judgement in zip(rows, judged.iter_rows(named=True), strict=True)]
