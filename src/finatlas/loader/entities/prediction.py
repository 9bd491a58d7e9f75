"""The roles in some documents, without a workspace."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import polars as pl

from finatlas.loader.document import Document
from finatlas.loader.entities.annotate import annotate

_COLUMNS = ("filer", "entity", "role", "evidence", "page", "score", "relevance", "validated")


def predict_roles(documents: Iterable[Document], model: Path | None = None) -> Iterator[dict[str, Any]]:
    """One row for each piece of evidence, as `add` finds it: by document, and then best first."""
    for document in documents:
        roles = annotate(document, model)["roles"].sort("score", descending=True, maintain_order=True)
        yield from roles.select(pl.lit(document.name).alias("file"), *_COLUMNS).iter_rows(named=True)
