"""Clauses in the graph."""

from typing import Any

from finatlas.loader.corpus import Corpus
from finatlas.loader.graph_tables import GraphTables


def assemble(corpus: Corpus, vocabulary: Any, tables: GraphTables) -> None:
    """Add the clauses."""
