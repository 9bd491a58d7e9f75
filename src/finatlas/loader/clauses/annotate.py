"""The per-document stage for clauses."""

from pathlib import Path

import polars as pl

from finatlas.loader.document import Document


def annotate(document: Document, model: Path | None) -> dict[str, pl.DataFrame]:
    return {"spans": pl.DataFrame(schema={"label": pl.String, "text": pl.String})}
