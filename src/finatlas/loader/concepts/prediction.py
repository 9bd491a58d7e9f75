"""The placement of any list of terms, outside a workspace."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from finatlas.loader.concepts.classifier import MODEL_FILE, NEVER_SURE, Classifier, shipped_classifier
from finatlas.loader.concepts.scoring import RANKS, Scores, score_terms
from finatlas.loader.concepts.spelling import Spelled
from finatlas.loader.concepts.taxonomy import ESG, FINANCE, shipped_scheme
from finatlas.loader.concepts.vectors import Vectors

_LENT = 0.3  # little enough that a concept of the 24 which fits too comes first


def esg_classifier(model: Path | str | None = None) -> Classifier:
    return Classifier.load(Path(model) / MODEL_FILE) if model else shipped_classifier(ESG)


def predict_concepts(terms: Sequence[str], model: Path | str | None = None) -> pl.DataFrame:
    """A row for each term, placed as `add` places it.

    `predicted` is the best three of FinSim4-ESG's 24 concepts, even for a term that has none. `placement` is its
    concept in the full ESG taxonomy or null, with its `score` and `nearest` seeds; `finance` is that in the finance
    taxonomy. A model that was trained on other concepts answers with those.
    """
    spelled, vectors = Spelled(terms), Vectors(optional=True)
    esg = score_terms(spelled, esg_classifier(model), vectors)
    finance = score_terms(spelled, shipped_classifier(FINANCE), vectors)
    table = _first_places(esg).rename({"concept": "placement"})
    # The quick part knows which terms have no concept, but not which concept they come nearest to.
    scores, unplaced = esg.probabilities.copy(), np.flatnonzero(~esg.is_placed)
    careful = replace(esg.classifier, sure=NEVER_SURE)
    scores[unplaced] = score_terms(Spelled([terms[row] for row in unplaced.tolist()]), careful, vectors).probabilities
    predicted = best_concepts(scores[:, :-1], esg.classifier.concepts)
    return table.select(predicted.alias("predicted"), pl.all(), finance=_first_places(finance)["concept"])


def best_concepts(scores: np.ndarray, concepts: Sequence[str], pooled: bool = True) -> pl.Series:
    """The best three for each row. `pooled` lends part of an added concept's score to its stand-in among the 24."""
    known = shipped_scheme(ESG).by_name
    stand_ins = [(known[name].counts_as if name in known else None) or name for name in concepts]
    names = list(dict.fromkeys(stand_ins))
    lent = _LENT if pooled else 0
    shares = np.array(
        [
            [1 if name == own else lent * (name == other) for name in names]
            for own, other in zip(concepts, stand_ins, strict=True)
        ]
    )
    best = np.argsort(-(scores @ shares), axis=1, kind="stable")[:, :RANKS]
    return pl.Series(np.array(names)[best].tolist(), dtype=pl.List(pl.String))


def _first_places(scores: Scores) -> pl.DataFrame:
    rows = pl.select(row=pl.int_range(len(scores.terms), dtype=pl.UInt32))
    first = rows.join(scores.table().filter(rank=1), "row", "left", maintain_order="left")
    return first.select("concept", "score", pl.col("nearest").fill_null([]))
