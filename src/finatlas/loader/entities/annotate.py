"""The per-document stage: which organisations each paragraph mentions, and the roles that it gives them."""

from pathlib import Path

import polars as pl

from finatlas.loader.document import Document
from finatlas.loader.languages.folding import fold_column

_NAME = r"(?:\p{Lu}[\w&-]+ ){1,5}(?:Inc\.|Corporation|plc|Limited|LLC|S\.A\.)"


def annotate(document: Document, model: Path | None) -> dict[str, pl.DataFrame]:
    names = document.paragraphs.select("position", name=pl.col("text").str.extract_all(_NAME)).explode("name")
    mentions = names.drop_nulls().group_by("position", "name", maintain_order=True).len("count")
    return {"mentions": mentions.with_columns(id=fold_column(pl.col("name")))}
