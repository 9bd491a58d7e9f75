"""Which ESG factors a sentence speaks of."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl

from finatlas.errors import FinatlasError
from finatlas.loader.bag_of_words import LinearModel, Texts, model_arrays
from finatlas.loader.esg.cues import CuedBag, Cues
from finatlas.loader.transformer import Transformer, is_transformer, load_transformer

# Each pillar's label, and its concept in the ESG taxonomy.
PILLARS = {"environmental": "Environment", "social": "Social", "governance": "Governance"}
SUSTAINABLE = "sustainable"
LABELS = (*PILLARS, SUSTAINABLE)

SHIPPED = Path(__file__).with_name("shipped")
WEIGHTS = "esg_sentences.npz"

Model = LinearModel | Transformer


def load_model(folder: Path = SHIPPED) -> Model:
    model = load_transformer(folder, per_word=False) if is_transformer(folder) else load_student(folder)
    if not set(model.labels) <= set(LABELS):
        raise FinatlasError(
            f"The model in {folder} has the labels {', '.join(model.labels[:5])}, which are not ESG factors. "
            "Give a folder that `finatlas train esg` wrote."
        )
    return model


def load_student(folder: Path = SHIPPED) -> LinearModel:
    path = folder / WEIGHTS
    return _load_student(path, path.exists() and path.stat().st_mtime_ns)


@cache
def _load_student(path: Path, version: int) -> LinearModel:
    model = LinearModel.load(path)
    with model_arrays(path) as arrays:
        if "cues" not in arrays:  # trained from scratch
            return model
        return replace(model, bag=CuedBag.of(model.bag, Cues(arrays["cues"].tobytes().decode())))


def score_with(model: Model, texts: Texts) -> pl.DataFrame:
    """The probability of each of LABELS. Those that the model never learned come from the shipped one.

    A pillar is an ESG factor, so `sustainable` is never less likely than any of them.
    """
    scores = _probabilities(model, texts)
    if borrowed := [label for label in LABELS if label not in scores]:
        shipped, ceiling = _probabilities(load_student(), texts), scores.get(SUSTAINABLE, 1)
        scores |= {label: np.minimum(shipped[label], ceiling) for label in borrowed}
    table = pl.DataFrame({label: scores[label] for label in LABELS}).cast(pl.Float32)
    return table.with_columns(pl.max_horizontal(LABELS).alias(SUSTAINABLE))


def _probabilities(model: Model, texts: Texts) -> dict[str, np.ndarray]:
    if not len(texts):
        return {label: np.zeros(0) for label in model.labels}
    matrix = model.classify(list(texts)) if isinstance(model, Transformer) else model.probabilities(texts)
    return dict(zip(model.labels, matrix.T, strict=True))


def score_sentences(texts: Texts, model: Path | None = None) -> pl.DataFrame:
    """A row for each text, in Spanish, English or French, with the probability of each of LABELS."""
    return score_with(load_model(model or SHIPPED), texts)


def flags(scores: pl.DataFrame) -> pl.DataFrame:
    return scores.select(pl.col(LABELS) >= 0.5)
