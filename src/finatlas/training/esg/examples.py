"""Labelled sentences, in the shapes that people hold them."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import polars as pl

from finatlas.errors import FinatlasError, UnreadableFile
from finatlas.loader.esg.classifier import LABELS, PILLARS, SUSTAINABLE
from finatlas.loader.esg.rows import read_sentence_rows, text_of
from finatlas.loader.languages.folding import fold
from finatlas.loader.rows import Row

# A null label is unknown.
EXAMPLES = pl.Schema({"text": pl.String(), **dict.fromkeys(LABELS, pl.Boolean()), "split": pl.String()})

_TRUTH = dict.fromkeys(("1", "1.0", "true", "yes", "si", "oui", "verdadero", "vrai"), True) | dict.fromkeys(
    ("0", "0.0", "false", "no", "non", "falso", "faux"), False
)
_FINSIM = {"sustainable": True, "unsustainable": False}


def read_examples(paths: Iterable[Path], label: str | None = None) -> pl.DataFrame:
    """EXAMPLES from rows that have any of LABELS as fields, or `label`.

    That field is FinSim4's "sustainable" or "unsustainable", or a truth value for the argument `label`. That is by
    default the one pillar in the file's name, as in ESGBERT's environmental.jsonl, or else `sustainable`.
    """
    examples = []
    for path in paths:
        named = [pillar for pillar in PILLARS if pillar in path.stem.lower()]
        meaning = label or (named[0] if len(named) == 1 else SUSTAINABLE)
        rows = [_example(row, meaning, path, number) for number, row in enumerate(read_sentence_rows([path]), 1)]
        labelled = pl.DataFrame(rows, EXAMPLES).filter(
            pl.col("text") != "", pl.any_horizontal(pl.col(LABELS).is_not_null())
        )
        if labelled.is_empty():
            raise UnreadableFile(
                path.name, f'no sentence has a label. Give rows "label" or any of {", ".join(LABELS)}.'
            )
        examples.append(labelled)
    return pl.concat([EXAMPLES.to_frame(), *examples])


def _example(row: Row, meaning: str, path: Path, number: int) -> Row:
    given = {field: fold(str(row[field])) for field in (*LABELS, "label") if row.get(field) not in (None, "")}
    example: Row = {"text": text_of(row), "split": fold(str(row.get("split") or "")) or None}
    for field, value in given.items():
        if value in _FINSIM and field not in PILLARS:
            example.setdefault(SUSTAINABLE, _FINSIM[value])
        elif value in _TRUTH:
            example.setdefault(meaning if field == "label" else field, _TRUTH[value])
        else:
            advice = 'Write true or false, 1 or 0, or "sustainable" or "unsustainable".'
            raise UnreadableFile(path.name, f'row {number} has {row[field]!r:.40} as its "{field}". {advice}')
    return example


def in_split(examples: pl.DataFrame, split: str | None) -> pl.DataFrame:
    chosen = examples if split is None else examples.filter(split=fold(split))
    if chosen.is_empty():
        known = ", ".join(examples["split"].drop_nulls().unique().sort())
        raise FinatlasError(
            f'No row has the split "{split}". ' + (f"The data has {known}." if known else "Leave it out.")
        )
    return chosen


def without_test_rows(examples: pl.DataFrame) -> pl.DataFrame:
    kept = examples.filter(pl.col("split").ne_missing("test"))
    if kept.is_empty():
        raise FinatlasError('Every row has the split "test", which training leaves out. Give the training rows.')
    return kept


def by_sentence(examples: pl.DataFrame) -> pl.DataFrame:
    """`text` and LABELS, with a row for each distinct sentence. Where its rows disagree, a label is their mean.

    If all three pillars are known, so is `sustainable`; and a sentence that is not sustainable has no pillar.
    """
    merged = examples.group_by("text", maintain_order=True).agg(pl.col(LABELS).cast(pl.Float64).mean())
    implied = pl.when(pl.all_horizontal(pl.col(*PILLARS).is_not_null())).then(pl.max_horizontal(*PILLARS))
    ruled_out = pl.when(pl.col(SUSTAINABLE) == 0).then(0.0) if any(merged[p].count() for p in PILLARS) else None
    return merged.with_columns(
        pl.coalesce(SUSTAINABLE, implied), *(pl.coalesce(pillar, ruled_out) for pillar in PILLARS)
    )


def learnable_labels(sentences: pl.DataFrame) -> list[str]:
    """The labels that have examples both for and against."""
    labels = [label for label in LABELS if (sentences[label] > 0).any() and (sentences[label] < 1).any()]
    if not labels:
        raise FinatlasError(
            "No label has both true and false examples, so there is nothing to learn. Add some of each."
        )
    return labels


def targets_of(sentences: pl.DataFrame, labels: Iterable[str] = LABELS) -> np.ndarray:
    """A column for each label, with NaN for unknown."""
    return sentences.select(pl.col(*labels).cast(pl.Float64)).to_numpy()
