"""The per-document stage: the sentences that speak of an ESG factor."""

from pathlib import Path

import polars as pl

from finatlas.loader.document import Document
from finatlas.loader.esg.classifier import SUSTAINABLE, flags, score_sentences


def annotate(document: Document, model: Path | None) -> dict[str, pl.DataFrame]:
    """`sentences`: `position`, `start`, `page`, `language`, `text` and the probability of each label."""
    sentences = document.sentences.filter(pl.col("language").is_not_null())
    scores = score_sentences(sentences["text"], model)
    return {"sentences": sentences.drop("end").hstack(scores).filter(flags(scores)[SUSTAINABLE])}
