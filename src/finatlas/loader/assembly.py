"""The corpus stage: every table of the graph, from the annotated documents."""

from collections.abc import Callable
from importlib import import_module

import polars as pl

from finatlas.loader.cooccurrence import counted_paragraphs, edge_table, mention_matrix
from finatlas.loader.corpus import Corpus
from finatlas.loader.graph_tables import GraphTables
from finatlas.loader.terms.vocabulary import Vocabulary, build_vocabulary
from finatlas.network.association import associate_by_language
from finatlas.progress import Progress

# Each is a package under `loader` with `assemble.assemble`. Later ones read the tables of earlier ones.
_PARTS = {
    "entities": "Resolving organisations",
    "concepts": "Placing terms",
    "esg": "Linking ESG sentences",
    "clauses": "Linking clauses",
}


def paragraph_id(name: pl.Expr, position: pl.Expr) -> pl.Expr:
    return pl.concat_str(name, position, separator="#")


def assemble_graph(
    corpus: Corpus, progress: Progress, with_terms: Callable[[GraphTables], None] = lambda _: None
) -> GraphTables:
    """`with_terms` is called as soon as the tables have the terms and their edges."""
    tables = GraphTables()
    progress("Choosing terms")
    vocabulary = build_vocabulary(corpus)
    progress("Counting co-occurrences")
    _add_terms(corpus, vocabulary, tables)
    with_terms(tables)
    for part, stage in _PARTS.items():
        progress(stage)
        import_module(f"finatlas.loader.{part}.assemble").assemble(corpus, vocabulary, tables)
    _add_documents(corpus, tables)  # last, since it holds all the text
    return tables


def _add_terms(corpus: Corpus, vocabulary: Vocabulary, tables: GraphTables) -> None:
    mentions = mention_matrix(vocabulary.mentions, "term", len(corpus.paragraphs), len(vocabulary.terms))
    associations = associate_by_language(mentions, None, counted_paragraphs(corpus.paragraphs), corpus.minimum_count)
    tables.nodes["Term"] = vocabulary.terms.rename({"term": "key"})
    tables.relationships |= {
        ("Paragraph", "MENTIONS", "Term"): vocabulary.mentions.select(start="paragraph", end="term", count="count"),
        ("Term", "CO_OCCURS", "Term"): edge_table(associations),
        ("Term", "NARROWER_THAN", "Term"): vocabulary.narrower,
        ("Term", "TRANSLATES", "Term"): vocabulary.translations,
    }


def _add_documents(corpus: Corpus, tables: GraphTables) -> None:
    names = pl.lit(corpus.documents["name"]).gather(pl.col("document"))
    properties = ("text", "page", "heading", "position", "kind", "language", "duplicate_group")
    tables.nodes["Document"] = corpus.documents.rename({"document": "key"})
    tables.nodes["Paragraph"] = pl.concat(
        batch.select(pl.col("paragraph").alias("key"), paragraph_id(names, pl.col("position")).alias("id"), *properties)
        for batch in corpus.texts()
    )
    tables.relationships["Paragraph", "IN", "Document"] = corpus.paragraphs.select(start="paragraph", end="document")
