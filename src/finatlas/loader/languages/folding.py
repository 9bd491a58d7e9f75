"""One spelling for text that differs only in case, accents or spacing."""

import re
import unicodedata

import polars as pl

LANGUAGES = ("es", "en", "fr")

_ACCENTS = "[\u0300-\u036f]"


def fold(text: str) -> str:
    """`fold(" Riesgo de  CRÉDITO") == "riesgo de credito"`."""
    bare = re.sub(_ACCENTS, "", unicodedata.normalize("NFKD", text))
    return " ".join(bare.lower().replace("’", "'").split())


def fold_column(text: pl.Expr) -> pl.Expr:
    """`fold`, for a column."""
    bare = text.str.normalize("NFKD").str.replace_all(_ACCENTS, "")
    return bare.str.to_lowercase().str.replace_all("’", "'").str.replace_all(r"\s+", " ").str.strip_chars()
