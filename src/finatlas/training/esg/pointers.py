"""Labels on sentences of documents that cannot be copied: each row points at its sentence instead of quoting it.

A pointer is the file, a hash of the sentence's first letters, one of its last, and how many letters it has. Case,
accents, digits, spacing and punctuation do not count, and one end may change, so it outlives small changes in reading.
"""

import zlib
from collections.abc import Iterable
from pathlib import Path

import polars as pl

from finatlas.loader.esg.classifier import PILLARS, SUSTAINABLE
from finatlas.loader.ingest import read_documents
from finatlas.loader.languages.folding import fold_column

_END_LETTERS = 40
_LEEWAY = 0.25  # of the length, if only one end is found


def read_sentences(folder: Path, files: Iterable[str]) -> pl.DataFrame:
    """`file`, `language`, `text` and the pointer of each sentence in those files of `folder`."""
    names = {Path(file).name: file for file in files}
    documents, failures = read_documents([folder / file for file in sorted(names.values())])
    if failures:
        raise failures[0]
    sentences = (each.sentences.select("language", "text", file=pl.lit(names[each.name])) for each in documents)
    return with_pointers(pl.concat(sentences).sort("file", maintain_order=True))


def with_pointers(sentences: pl.DataFrame) -> pl.DataFrame:
    """Add `opening`, `ending` and `letters` to rows with `text`."""
    letters = sentences.select(fold_column(pl.col("text")).str.replace_all(r"\P{L}", "")).to_series()
    return sentences.with_columns(
        opening=_hashes(letters.str.head(_END_LETTERS)),
        ending=_hashes(letters.str.tail(_END_LETTERS)),
        letters=letters.str.len_chars().cast(pl.Int64),
    )


def _hashes(texts: pl.Series) -> pl.Series:
    return pl.Series([f"{zlib.crc32(text.encode()):08x}" for text in texts], dtype=pl.String)


def read_pointers(path: Path) -> pl.DataFrame:
    """A table of `file`, `opening`, `ending`, `letters` and `labels`, with a column for each label added."""
    pointers = pl.read_csv(path, separator="\t", infer_schema=False).cast({"letters": pl.Int64})
    return with_labels(pointers)


def with_labels(rows: pl.DataFrame) -> pl.DataFrame:
    """Spell out `labels`: any of e, s and g, or n for none.

    Two codes are sustainable and leave something open: x all the pillars, and b (boards, their pay) governance.
    """
    code = pl.col("labels")
    is_open = {label: code.is_in(["x", "b"] if label == "governance" else ["x"]) for label in PILLARS}
    pillars = (pl.when(~is_open[label]).then(code.str.contains(label[0])).alias(label) for label in PILLARS)
    return rows.with_columns(*pillars, (code != "n").alias(SUSTAINABLE)).drop("labels")


def resolve(pointers: pl.DataFrame, sentences: pl.DataFrame) -> pl.DataFrame:
    """The pointers whose sentence is still there, with its `text` and `language`."""
    pointers = pointers.with_row_index("pointer")
    ends = ("opening", "ending")
    near = pl.concat(pointers.join(sentences, ["file", end], coalesce=False, suffix="_now") for end in ends)
    changed = pl.sum_horizontal(pl.col(end) != pl.col(f"{end}_now") for end in ends)
    drift = (pl.col("letters_now") / pl.col("letters") - 1).abs()
    best = near.filter(drift <= _LEEWAY).sort("pointer", changed, drift, "text").unique("pointer", keep="first")
    return best.sort("pointer").select(*pointers.columns[1:], "language", "text")
