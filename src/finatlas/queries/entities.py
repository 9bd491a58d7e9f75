"""Organisations and their roles, read from the graph."""

from collections.abc import Sequence
from typing import Any

import polars as pl

from finatlas.errors import NotFound, WrongCall
from finatlas.loader.entities.lexicon import ROLES
from finatlas.loader.entities.names import name_key
from finatlas.loader.entities.validation import role_named
from finatlas.loader.languages.folding import fold, fold_column
from finatlas.queries.graph import Graph
from finatlas.queries.suggestions import near_matches

_TEXT, _WHOLE, _REAL = pl.String(), pl.Int64(), pl.Float64()
_ENTITIES = {"name": _TEXT, "mentions": _WHOLE, "documents": _WHOLE, "aliases": pl.List(_TEXT)}
_ENTITIES |= dict.fromkeys(("lei", "cik", "rssd", "id", "filing_cik"), _TEXT)
_EVIDENCE: dict[str, pl.DataType] = dict.fromkeys(("filer", "role", "entity"), _TEXT)
_EVIDENCE |= {"score": _REAL, "relevance": _REAL}
_EVIDENCE |= {"validated": pl.Boolean(), "document": _TEXT, "page": _WHOLE, "year": _WHOLE}
_EVIDENCE |= dict.fromkeys(("text", "filer_id", "entity_id"), _TEXT)
_TERMS = {"term": _TEXT, "language": _TEXT, "count": _WHOLE, "pmi": _REAL, "npmi": _REAL, "weight": _REAL, "id": _TEXT}
_PASSAGES = {"document": _TEXT, "page": _WHOLE, "text": _TEXT}


def _typed(rows: pl.DataFrame, schema: dict[str, pl.DataType]) -> pl.DataFrame:
    return rows.select(pl.col(name).cast(kind) for name, kind in schema.items())


def all_entities(graph: Graph) -> pl.DataFrame:
    """Most mentioned first."""
    return _typed(graph.read("entities/list"), _ENTITIES).sort("mentions", "id", descending=[True, False])


def entities_in(graph: Graph, entities: pl.DataFrame, documents: list[str]) -> pl.DataFrame:
    """Those that the documents mention, with the counts in them."""
    counts = graph.read("entities/mentions", documents=documents)
    counts = _typed(counts, {"id": _TEXT, "mentions": _WHOLE, "documents": _WHOLE})
    return entities.update(counts, "id", "inner").sort("mentions", "id", descending=[True, False])


def named_like(entities: pl.DataFrame, text: str) -> pl.DataFrame:
    """Those with `text` in a name or a number, whatever its case and accents."""
    spellings = pl.concat_list("name", "aliases", "lei", "cik", "rssd").list.join("\n", ignore_nulls=True)
    return entities.filter(fold_column(spellings).str.contains(fold(text), literal=True))


def find_entity(entities: pl.DataFrame, text: str) -> dict[str, Any]:
    """The row for an id, a number, or a name in any spelling. Of several, the most mentioned."""
    key, number = name_key(text), text.strip().upper()
    tests = (
        pl.col("id") == text,
        pl.col("name") == text,
        pl.col("id") == key,
        pl.col("id").str.starts_with(f"{key}:"),
        pl.col("aliases").list.eval(fold_column(pl.element()) == fold(text)).list.any(),
        (pl.col("lei") == number) | (pl.col("cik") == number.zfill(10)) | (pl.col("rssd") == number),
    )
    for test in tests:
        if len(found := entities.filter(test)):
            return found.row(0, named=True)
    for row, aliases in enumerate(entities["aliases"].to_list()):
        if key and key in map(name_key, aliases):
            return entities.row(row, named=True)
    names = entities["name"].to_list()
    openings = [" ".join(fold(name).split()[: len(text.split())]) for name in names]
    raise NotFound("organisation", text, near_matches(text, names, openings), "`finatlas entities` lists them.")


def checked_roles(roles: str | Sequence[str]) -> list[str] | None:
    """Role names for words such as "Trustees" or "garante"; None for all."""
    wanted = [roles] if isinstance(roles, str) else list(roles)
    for role in wanted:
        if role_named(role) is None:
            raise WrongCall(f'"{role}" is not a role. Choose among: {", ".join(ROLES)}.')
    return [str(role_named(role)) for role in wanted] or None


def role_evidence(
    graph: Graph, documents: list[str] | None, roles: list[str] | None, entity: str | None, filer: str | None
) -> pl.DataFrame:
    return _typed(
        graph.read("entities/evidence", documents=documents, roles=roles, entity=entity, filer=filer), _EVIDENCE
    )


def relationships(evidence: pl.DataFrame) -> pl.DataFrame:
    """One row for each filer, role and entity of `role_evidence`, with its best passage. Validated ones come first."""
    ranked = evidence.sort("validated", descending=True, maintain_order=True)
    rows = ranked.group_by("filer_id", "role", "entity_id", maintain_order=True).agg(
        pl.first("filer", "entity", "validated", "document", "page"),
        pl.max("score"),
        years=pl.col("year").drop_nulls().unique().sort(),
        documents=pl.n_unique("document"),
        passages=pl.len(),
        evidence=pl.first("text"),
    )
    companies = pl.col("validated").sum().over("entity_id", "role")
    return rows.select(
        *("filer", "role", "entity", "score", "validated", "years", companies.alias("companies")),
        *("documents", "passages", "document", "page", "evidence", "filer_id", "entity_id"),
    )


def terms_with(graph: Graph, entity: str) -> pl.DataFrame:
    return _typed(graph.read("entities/terms", entity=entity), _TERMS)


def passages_with(graph: Graph, entity: str, documents: list[str] | None, limit: int) -> pl.DataFrame:
    return _typed(graph.read("entities/passages", entity=entity, documents=documents, limit=limit), _PASSAGES)
