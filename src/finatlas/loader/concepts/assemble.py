"""The corpus stage of the taxonomies: Concept nodes, and their edges to each other and to terms."""

from collections.abc import Iterable
from typing import Any

import polars as pl

from finatlas.loader.concepts.taxonomy import Scheme, schemes_in_force
from finatlas.loader.corpus import Corpus
from finatlas.loader.graph_tables import GraphTables

_TEXT = ("id", "name", "taxonomy", "broader", "pillar", "name_en", "name_es", "name_fr", "definition", "esrs")


def concept_table(schemes: Iterable[Scheme]) -> pl.DataFrame:
    rows = [
        (
            scheme.id_of(c.name),
            c.name,
            scheme.name,
            c.broader,
            scheme.top_of(c.name),
            *map(c.labels.get, ("en", "es", "fr")),
            c.definition,
            c.esrs,
        )
        for scheme in schemes
        for c in scheme.concepts
    ]
    return pl.DataFrame(rows, dict.fromkeys(_TEXT, pl.String), orient="row").with_row_index("key")


def assemble(corpus: Corpus, vocabulary: Any, tables: GraphTables) -> None:
    concepts = concept_table(schemes_in_force(corpus.decisions("taxonomy")).values())
    tables.nodes["Concept"] = concepts
    tables.relationships["Concept", "BROADER", "Concept"] = concepts.join(
        concepts, left_on=["taxonomy", "broader"], right_on=["taxonomy", "name"], maintain_order="left"
    ).select(start="key", end="key_right")
    tables.relationships["Term", "PLACED_IN", "Concept"] = pl.DataFrame(
        schema={"start": pl.UInt32, "end": pl.UInt32, "rank": pl.Int32, "score": pl.Float64, "source": pl.String}
    )
