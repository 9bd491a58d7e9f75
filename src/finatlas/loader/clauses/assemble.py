"""Clauses in the graph, with the terms and the parties that they mention."""

from typing import TYPE_CHECKING

import polars as pl

from finatlas.loader.corpus import Corpus
from finatlas.loader.graph_tables import GraphTables
from finatlas.loader.languages.folding import fold_column

if TYPE_CHECKING:
    from finatlas.loader.terms.vocabulary import Vocabulary


def assemble(corpus: Corpus, vocabulary: "Vocabulary", tables: GraphTables) -> None:
    """A Clause runs from character `start` of the paragraph at position `first` to character `end` of `last`."""
    languages = corpus.documents.select("document", "language")
    clauses = (
        corpus.annotations("clauses.spans").join(languages, "document", maintain_order="left").with_row_index("key")
    )
    tables.nodes["Clause"] = clauses.drop("document")
    tables.relationships["Clause", "IN", "Document"] = clauses.select(start="key", end="document")
    terms = vocabulary.find(clauses.select("language", "text"))
    tables.relationships["Clause", "MENTIONS", "Term"] = terms.rename({"row": "start", "term": "end"})
    if "Entity" in tables.nodes:
        tables.relationships["Clause", "MENTIONS", "Entity"] = _parties(clauses, corpus, tables)


def _parties(clauses: pl.DataFrame, corpus: Corpus, tables: GraphTables) -> pl.DataFrame:
    """The entities of a clause's paragraphs, less those that are named only in the parts outside it."""
    position = pl.int_ranges("first", pl.col("last") + 1, dtype=pl.UInt32)
    names = pl.concat_list("name", pl.col("aliases").fill_null([])).list.eval(fold_column(pl.element()))
    count = fold_column(pl.col("text")).str.count_matches(pl.col("names"), literal=True)
    return (
        clauses.select("key", "document", "text", position=position)
        .explode("position")
        .join(corpus.paragraphs.select("document", "position", "paragraph"), ["document", "position"])
        .join(tables.relationships["Paragraph", "MENTIONS", "Entity"], left_on="paragraph", right_on="start")
        .select("text", "end", start="key")
        .unique(["start", "end"])
        .join(tables.nodes["Entity"].select(end="key", names=names), "end")
        .explode("names")
        .group_by("start", "end")
        .agg(count=count.max())
        .filter(pl.col("count") > 0)
        .sort("start", "end")
    )
