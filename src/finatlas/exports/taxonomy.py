"""A taxonomy with its terms, as a table or as SKOS. Both can be imported again."""

import polars as pl

from finatlas.exports.tables import table_bytes
from finatlas.loader.concepts.files import PLACED_BY
from finatlas.loader.concepts.taxonomy import Concept, Scheme, concept_table
from finatlas.loader.glossary.entries import Entry, Wording

FORMATS = ("csv", "xlsx", "rdf", "ttl")


def taxonomy_bytes(scheme: Scheme, placed: pl.DataFrame, file_format: str) -> bytes:
    """`placed` has the corpus's terms: `concept`, `term`, `language`, `source`, `score` and `frequency`."""
    terms = _with_seeds(scheme, placed)
    if file_format in ("csv", "xlsx"):
        concepts = concept_table([scheme]).drop("id", "taxonomy", "pillar").rename({"name": "concept"})
        return table_bytes(concepts.join(terms, "concept", "left", maintain_order="left_right"), file_format)
    from finatlas.exports.glossary.skos import skos_bytes  # rdflib is slow to import

    ids = {concept.name: concept.uri or scheme.id_of(concept.name) for concept in scheme.concepts}
    entries = [_concept_entry(concept, ids) for concept in scheme.concepts]
    for concept, term, language, source, score, _ in terms.iter_rows():
        notes = {PLACED_BY: source} | ({"score": str(score)} if score else {})
        identifier = f"{scheme.id_of(concept)}/{language or 'en'}:{term}"
        entries.append(Entry(identifier, {language or "en": Wording([term])}, broader=[ids[concept]], notes=notes))
    return skos_bytes(entries, file_format)


def _with_seeds(scheme: Scheme, placed: pl.DataFrame) -> pl.DataFrame:
    """The seeds that the corpus lacks come after its terms."""
    rows = [(concept.name, *seed, "seed") for concept in scheme.concepts for seed in concept.seeds]
    seeds = pl.DataFrame(rows, dict.fromkeys(("concept", "term", "language", "source"), pl.String), orient="row")
    seeds = seeds.join(placed.filter(source="person"), "term", "anti", maintain_order="left")
    terms = pl.concat([placed.select(*seeds.columns, "score", "frequency"), seeds], how="diagonal")
    return terms.unique(["concept", "term", "language"], keep="first", maintain_order=True).rename(
        {"source": PLACED_BY}
    )


def _concept_entry(concept: Concept, ids: dict[str, str]) -> Entry:
    labels = concept.labels or {"en": concept.name}
    wordings = {language: Wording([label], concept.definitions.get(language)) for language, label in labels.items()}
    broader, notes = [ids[concept.broader]] if concept.broader else [], {"esrs": concept.esrs} if concept.esrs else {}
    return Entry(ids[concept.name], wordings, concept.definitions.get(""), broader=broader, notes=notes)
