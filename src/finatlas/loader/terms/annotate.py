"""The per-document stage of the term extractor: tokens, defined acronyms and, with a transformer, its spans."""

from pathlib import Path

import polars as pl

from finatlas.loader.document import Document
from finatlas.loader.terms.acronyms import defined_acronyms
from finatlas.loader.terms.tagger import TAGGED, is_tagger, tag_terms
from finatlas.loader.terms.tokens import tokenise


def annotate(document: Document, model: Path | None) -> dict[str, pl.DataFrame]:
    paragraphs = document.paragraphs.filter(pl.col("language").is_not_null(), pl.col("kind") != "contents")
    words, tokens = tokenise(paragraphs["text"])
    return {
        "words": words.to_frame(),
        "tokens": paragraphs.select("position", "language").with_columns(tokens),
        "acronyms": defined_acronyms(paragraphs),
        "tagged": tag_terms(paragraphs, model) if model and is_tagger(model) else pl.DataFrame(schema=TAGGED),
    }
