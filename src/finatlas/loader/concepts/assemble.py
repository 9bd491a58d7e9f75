"""The corpus stage of the taxonomies: Concept nodes, and their edges to each other and to terms."""

import polars as pl

from finatlas.loader.concepts.placement import SUBJECTS, Placer
from finatlas.loader.concepts.taxonomy import concept_table
from finatlas.loader.cooccurrence import occurs_with
from finatlas.loader.corpus import Corpus
from finatlas.loader.graph_tables import GraphTables
from finatlas.loader.terms.vocabulary import Vocabulary


def assemble(corpus: Corpus, vocabulary: Vocabulary, tables: GraphTables) -> None:
    placer = Placer(corpus.decisions(*SUBJECTS), corpus.cache, corpus.models.get("concepts"))
    concepts = concept_table(placer.schemes.values()).with_row_index("key")
    terms = vocabulary.terms.filter(pl.col("status") != "rejected").sort("frequency", "id", descending=[True, False])
    placed = (
        placer.place(terms)
        .join(terms.select("id", start="term"), "id")
        .join(concepts.select("taxonomy", concept="name", end="key"), ["taxonomy", "concept"])
        .sort("start", "taxonomy", "rank")
    )
    broader = concepts.select("taxonomy", broader="name", end="key")
    mentions = vocabulary.mentions.join(placed.filter(rank=1).select(term="start", key="end"), "term")
    tables.nodes["Concept"] = concepts
    tables.relationships |= {
        ("Concept", "BROADER", "Concept"): concepts.join(broader, ["taxonomy", "broader"])
        .select(start="key", end="end")
        .sort("start"),
        ("Term", "PLACED_IN", "Concept"): placed.select("start", "end", "rank", "score", "source", "nearest"),
        ("Concept", "OCCURS_WITH", "Term"): occurs_with(corpus, vocabulary, mentions["paragraph", "key"].unique()),
    }
