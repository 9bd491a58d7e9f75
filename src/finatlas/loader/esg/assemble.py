"""ESG sentences in the graph, each linked to the concepts that it is about."""

from typing import TYPE_CHECKING

import polars as pl

from finatlas.loader.concepts.taxonomy import ESG, FINANCE
from finatlas.loader.corpus import Corpus
from finatlas.loader.esg.classifier import LABELS, PILLARS, flags
from finatlas.loader.graph_tables import GraphTables

if TYPE_CHECKING:
    from finatlas.loader.terms.vocabulary import Vocabulary


def assemble(corpus: Corpus, vocabulary: "Vocabulary", tables: GraphTables) -> None:
    """A Sentence begins at character `start` of its paragraph. Each flag has its probability, as `social_score`."""
    sentences = corpus.annotations("esg.sentences").with_row_index("key")
    scores = pl.col(LABELS).cast(pl.Float64).round(3).name.suffix("_score")
    tables.nodes["Sentence"] = sentences.select("key", "text", "page", "start", scores).hstack(flags(sentences))
    tables.relationships["Sentence", "IN", "Paragraph"] = sentences.select(start="key", end="paragraph")
    placed = _placed_terms(tables).join(vocabulary.terms.select("term", "id"), "term")
    # Finding terms is the costly part, and only a paragraph with a placed term can hold a sentence with one.
    hopeful = sentences.join(
        vocabulary.mentions.join(placed, "term", "semi"), "paragraph", "semi", maintain_order="left"
    )
    found = vocabulary.find(hopeful.select("language", "text"))
    mentions = found.with_columns(key=hopeful["key"].gather(found["row"])).join(placed, "term")
    tables.relationships["Sentence", "ABOUT", "Concept"] = link_concepts(sentences, mentions)


def _placed_terms(tables: GraphTables) -> pl.DataFrame:
    """Each term's first concept in the ESG taxonomy, with its `pillar`, and in the user's own, which have none."""
    concepts = tables.nodes["Concept"].filter(pl.col("taxonomy") != FINANCE)
    concepts = concepts.select(end="key", pillar=pl.when(pl.col("taxonomy") == ESG).then("pillar"))
    placements = tables.relationships["Term", "PLACED_IN", "Concept"].filter(rank=1)
    return placements.join(concepts, "end").select("end", "pillar", term=pl.col("start").cast(pl.UInt32))


def link_concepts(sentences: pl.DataFrame, mentions: pl.DataFrame) -> pl.DataFrame:
    """An edge from each sentence to the concept of each term it mentions, with those `terms`, if the pillars agree.

    They do if the sentence has the concept's pillar, or has none and that is its likeliest. So "emisión" links to
    nothing in a sentence about the board's power to issue shares.
    """
    least = pl.min_horizontal(pl.max_horizontal(*PILLARS), 0.5)
    agreeing = (pl.col("pillar").eq(pillar) & (pl.col(label) >= least) for label, pillar in PILLARS.items())
    return (
        mentions.join(sentences.select("key", *PILLARS), "key")
        .filter(pl.any_horizontal(pl.col("pillar").is_null(), *agreeing))
        .group_by(pl.col("key").alias("start"), "end")
        .agg(terms=pl.col("id").sort())
        .sort("start", "end")
    )
