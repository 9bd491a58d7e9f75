"""Sentences that come as rows rather than in documents."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import polars as pl

from finatlas.errors import UnreadableFile
from finatlas.loader.esg.classifier import flags, score_sentences
from finatlas.loader.reading.tabular import read_table
from finatlas.loader.rows import Row, read_rows

_TABLES = (".csv", ".tsv", ".xlsx", ".xls", ".ods")
_COLUMNS = {
    "text": ("text", "sentence", "texto", "frase", "oracion", "texte", "phrase"),
    "environmental": (
        "environmental",
        "environment",
        "ambiental",
        "medioambiental",
        "environnement",
        "environnemental",
    ),
    "social": ("social",),
    "governance": ("governance", "gobernanza", "gouvernance"),
    "sustainable": ("sustainable", "sostenible", "durable"),
    "label": ("label", "etiqueta", "etiquette"),
    "split": ("split",),
}


def read_sentence_rows(paths: Iterable[Path]) -> list[Row]:
    """The rows of JSON files or tables, each with `text`, for which FinSim4's `sentence` will do."""
    rows: list[Row] = []
    for path in paths:
        if path.suffix.lower() in _TABLES:
            rows += read_table(path, _COLUMNS, ["text"]).to_dicts()
            continue
        for number, row in enumerate(read_rows([path]), 1):
            if not isinstance(row.get("text", row.get("sentence")), str):
                raise UnreadableFile(path.name, f'row {number} has no field "text" or "sentence" that holds text.')
            rows.append(row)
    return rows


def text_of(row: Row) -> str:
    """With single spaces, as the sentences of documents have, and without the half characters that JSON allows."""
    return " ".join((row.get("text", row.get("sentence")) or "").encode(errors="replace").decode().split())


def flag_rows(rows: Sequence[Row], model: Path | None = None) -> list[Row]:
    """Each row with `predicted`, a truth value for each label, and their `scores`."""
    scores = score_sentences([text_of(row) for row in rows], model)
    rounded = scores.select(pl.all().cast(pl.Float64).round(3))
    return [
        {**row, "predicted": predicted, "scores": score}
        for row, predicted, score in zip(rows, flags(scores).to_dicts(), rounded.to_dicts(), strict=True)
    ]
