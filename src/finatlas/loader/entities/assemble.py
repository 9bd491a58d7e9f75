"""The corpus stage: one Entity for each organisation, with its mentions, roles and evidence."""

from collections import Counter
from typing import TYPE_CHECKING

import polars as pl

from finatlas.loader.cooccurrence import occurs_with
from finatlas.loader.corpus import Corpus
from finatlas.loader.entities.identifiers import identify
from finatlas.loader.entities.names import name_key
from finatlas.loader.entities.organisations import best_name
from finatlas.loader.entities.resolution import Rulings, identifier_lists, resolve
from finatlas.loader.graph_tables import GraphTables

if TYPE_CHECKING:
    from finatlas.loader.terms.vocabulary import Vocabulary

_FILER_WEIGHT = 1_000_000  # a filer wins a bare name from any subsidiary


def assemble(corpus: Corpus, vocabulary: "Vocabulary", tables: GraphTables) -> None:
    rulings = Rulings.of(corpus.decisions("entity"))
    names, mentions, roles = (
        _with_splits(corpus.annotations(f"entities.{table}"), rulings) for table in ("names", "mentions", "roles")
    )
    filers = names.filter("filer")["document", "key"].join(corpus.documents, "document").sort("year", "document")
    ids = _resolve(names, roles, filers, rulings)
    names, mentions, roles, filers = (table.join(ids, "key").drop("key") for table in (names, mentions, roles, filers))
    entities = _entities(corpus, names, mentions, filers)
    mentions, roles, filers = (table.join(entities["id", "key"], "id") for table in (mentions, roles, filers))
    mentions = mentions.group_by("paragraph", "key").agg(pl.sum("count")).sort("paragraph", "key")

    tables.nodes["Entity"] = entities
    tables.relationships["Paragraph", "MENTIONS", "Entity"] = mentions.rename({"paragraph": "start", "key": "end"})
    tables.relationships["Document", "FILED_BY", "Entity"] = (
        filers.drop_nulls("company").select(start="document", end="key").sort("start")
    )
    tables.relationships["Entity", "OCCURS_WITH", "Term"] = occurs_with(corpus, vocabulary, mentions)
    _add_roles(roles, filers, tables)


def _with_splits(table: pl.DataFrame, rulings: Rulings) -> pl.DataFrame:
    """Give a spelling that a person has split off its own key, whatever a document took it for."""
    if not rulings.apart:
        return table
    own = {name: name_key(name) for name in table["name"].unique().drop_nulls() if name_key(name) in rulings.apart}
    return table.with_columns(key=pl.col("name").replace_strict(own, default=pl.col("key"), return_dtype=pl.String))


def _resolve(names: pl.DataFrame, roles: pl.DataFrame, filers: pl.DataFrame, rulings: Rulings) -> pl.DataFrame:
    weight = pl.col("count").sum() + pl.col("filer").any() * _FILER_WEIGHT
    weights = dict(names.group_by("key").agg(weight).iter_rows())
    ciks = filers.drop_nulls("cik").reverse()["cik", "key"].rows()
    ids = resolve(weights, set(roles["key"]), ciks, rulings)
    return pl.DataFrame(list(ids.items()), {"key": pl.String, "id": pl.String}, orient="row")


def _entities(corpus: Corpus, names: pl.DataFrame, mentions: pl.DataFrame, filers: pl.DataFrame) -> pl.DataFrame:
    spelled = (
        names.group_by("id", "name").agg(pl.sum("count")).sort("id", "name").group_by("id", maintain_order=True).all()
    )
    best = [best_name(key, Counter(dict(zip(seen, counts, strict=True)))) for key, seen, counts in spelled.iter_rows()]
    counts = mentions.group_by("id").agg(mentions=pl.sum("count"), documents=pl.n_unique("document"))
    ciks = filers.drop_nulls("cik").sort("year", "document").group_by("id").agg(filing_cik=pl.last("cik"))
    entities = (
        spelled.select("id", aliases="name", name=pl.Series(best, dtype=pl.String))
        .with_columns(pl.col("aliases").list.set_difference(pl.concat_list("name")).list.sort())
        .join(counts, "id", "left")
        .join(ciks, "id", "left")
        .with_columns(pl.col("mentions", "documents").fill_null(0))
        .sort("id")
        .with_row_index("key")
    )
    return identify(entities, identifier_lists(corpus.cache.parent, corpus.decisions("entity")))


def _add_roles(roles: pl.DataFrame, filers: pl.DataFrame, tables: GraphTables) -> None:
    """The same role for the same filer, in any number of filings, is one relationship with all its evidence."""
    evidence = (
        roles.rename({"key": "start"})
        .join(filers.select("document", "year", end="key", filer_id="id"), "document")
        .with_columns(validated=pl.col("validated") & (pl.col("start") != pl.col("end")))
        .sort("paragraph", "start", "role", "score")
        .unique(["paragraph", "start", "role"], keep="last", maintain_order=True)
        .with_row_index("key")
    )
    tables.nodes["RoleEvidence"] = evidence.select(
        "key", "role", "score", "validated", "relevance", "validation", "page", text="evidence", filer="filer_id"
    )
    tables.relationships["Entity", "EVIDENCED_BY", "RoleEvidence"] = evidence.select("start", end="key")
    tables.relationships["RoleEvidence", "IN", "Paragraph"] = evidence.select(start="key", end="paragraph")
    tables.relationships["Entity", "HAS_ROLE", "Entity"] = (
        evidence.group_by("start", "end", "role")
        .agg(
            pl.max("score"),
            pl.col("validated").any(),
            years=pl.col("year").drop_nulls().unique().sort(),
            evidence=pl.len(),
        )
        .sort("start", "end", "role")
    )
