"""Clauses in the graph, with the terms and the parties that they mention."""

from typing import TYPE_CHECKING

from finatlas.loader.clauses.parties import link_parties
from finatlas.loader.corpus import Corpus
from finatlas.loader.graph_tables import GraphTables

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
    tables.relationships["Clause", "MENTIONS", "Entity"] = link_parties(
        clauses,
        corpus.paragraphs,
        corpus.annotations("clauses.short_names"),
        tables.nodes["Entity"],
        tables.relationships["Paragraph", "MENTIONS", "Entity"],
    )
