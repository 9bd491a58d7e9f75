"""The corpus stage: one Entity for each organisation, with its mentions, roles and evidence."""

from typing import Any

import polars as pl

from finatlas.loader.corpus import Corpus
from finatlas.loader.graph_tables import GraphTables
from finatlas.loader.languages.folding import fold_column


def assemble(corpus: Corpus, vocabulary: Any, tables: GraphTables) -> None:
    mentions = corpus.annotations("entities.mentions")
    filers = corpus.documents.drop_nulls("company").select(
        "document", name="company", id=fold_column(pl.col("company"))
    )
    names = pl.concat([filers["id", "name"], mentions["id", "name"]])
    entities = names.group_by("id").agg(pl.min("name")).sort("id").with_row_index("key")
    tables.nodes["Entity"] = entities
    tables.relationships["Paragraph", "MENTIONS", "Entity"] = mentions.join(entities, "id").select(
        "count", start="paragraph", end="key"
    )
    tables.relationships["Document", "FILED_BY", "Entity"] = filers.join(entities, "id").select(
        start="document", end="key"
    )
