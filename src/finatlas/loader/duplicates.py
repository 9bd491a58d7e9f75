"""Near-duplicate paragraphs, such as audit boilerplate, which must count once for co-occurrence."""

from pathlib import Path

import polars as pl

from finatlas.loader.document import Document


def annotate(document: Document, model: Path | None = None) -> dict[str, pl.DataFrame]:
    return {"signatures": document.paragraphs.select("position", signature=pl.col("text").hash())}


def duplicate_groups(signatures: pl.DataFrame) -> pl.Series:
    """For each row, the first paragraph of its group."""
    return signatures.select(pl.col("paragraph").min().over("language", "signature")).to_series()
