"""`atlas.taxonomy`: where terms are placed, a person's corrections, and taxonomies in and out."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from finatlas.errors import NotFound, WrongCall
from finatlas.loader.concepts.corrections import PLACE
from finatlas.loader.concepts.placement import PLACEMENTS, SUBJECTS, Placer
from finatlas.loader.concepts.taxonomy import ESG, FINANCE, IMPORT, REMOVE, Concept, Scheme, concept_table, find_concept
from finatlas.loader.languages.folding import fold
from finatlas.queries.suggestions import near_matches
from finatlas.workspace.decisions import Decision
from finatlas.workspace.slices import EVERYTHING, Slice

if TYPE_CHECKING:
    from finatlas.atlas.core import AnyPath, Atlas


class Taxonomy:
    """A concept is named in any of its languages, or by its id, such as "finance:Credit risk"."""

    def __init__(self, atlas: Atlas) -> None:
        self._atlas = atlas

    def names(self) -> list[str]:
        """The taxonomies in force: "esg", "finance", and those imported."""
        return list(self._placer().schemes)

    def scheme(self, taxonomy: str = ESG) -> Scheme:
        schemes = self._placer().schemes
        if found := next((scheme for name, scheme in schemes.items() if fold(name) == fold(taxonomy)), None):
            return found
        raise NotFound("taxonomy", taxonomy, near_matches(taxonomy, list(schemes)), f"There are: {', '.join(schemes)}.")

    def concept(self, concept: str, taxonomy: str | None = None) -> tuple[Scheme, Concept]:
        return find_concept([self.scheme(taxonomy)] if taxonomy else self._placer().schemes.values(), concept)

    def concepts(self, taxonomy: str = ESG, within: Slice = EVERYTHING) -> pl.DataFrame:
        """The tree, each concept before its narrower ones, with the `terms` and `mentions` of it and of those."""
        scheme = self.scheme(taxonomy)
        order = [name for concept in scheme.concepts if not concept.broader for name in scheme.under(concept.name)]
        family = [(name, each) for name in order for each in scheme.under(name)]
        counts = (
            pl.DataFrame(family, ["name", "concept"], orient="row")
            .join(self._placed(scheme, None, within), "concept", "left", maintain_order="left")
            .group_by("name", maintain_order=True)
            .agg(terms=pl.col("id").count(), mentions=pl.col("frequency").sum())
        )
        table = concept_table([scheme]).join(counts, "name", maintain_order="right")
        return table.rename({"name": "concept"})

    def terms(self, concept: str, within: Slice = EVERYTHING, taxonomy: str | None = None) -> pl.DataFrame:
        """The terms whose first place is `concept` or one below it, commonest first.

        Those whose `source` is "model" are suggestions; "seed" and "person" are settled.
        """
        scheme, found = self.concept(concept, taxonomy)
        return self._placed(scheme, scheme.under(found.name), within)

    def associated(self, concept: str, taxonomy: str | None = None) -> pl.DataFrame:
        """The terms from outside a concept that occur with its own more than by chance, strongest first."""
        scheme, found = self.concept(concept, taxonomy)
        edges = self._atlas.graph.read("taxonomy/associated", concept=scheme.id_of(found.name))
        edges = edges.cast({"id": pl.String, "count": pl.Int64, "pmi": pl.Float64, "weight": pl.Float64})
        return self._shown(EVERYTHING).join(edges, "id").sort("weight", "id", descending=[True, False])

    def placements(self, term_ids: str | Iterable[str]) -> pl.DataFrame:
        """`id`, `taxonomy`, `concept`, `rank`, `score`, `source` and, at rank 1, the `nearest` seeds.

        A term has up to three rows in each taxonomy, and none where it has no concept.
        """
        ids = [term_ids] if isinstance(term_ids, str) else list(term_ids)
        return self._read("taxonomy/placements", terms=ids).sort("id", pl.col("taxonomy") != ESG, "taxonomy", "rank")

    def place(self, terms: str | Iterable[str], concept: str | None, taxonomy: str | None = None) -> Decision:
        """Put terms in a concept, or with None in no concept of `taxonomy`, which is by default the ESG one.

        It shows at once and survives rebuilds. Terms like these follow at `apply`.
        """
        scheme, found = self.concept(concept, taxonomy) if concept else (self.scheme(taxonomy or ESG), None)
        network = self._atlas.network()
        rows = list(dict.fromkeys(network.find(term) for term in ([terms] if isinstance(terms, str) else terms)))
        if not rows:
            raise WrongCall("Name at least one term to place.")
        chosen = network.terms[rows]
        value = {"taxonomy": scheme.name, "concept": found and found.name, "labels": chosen["label"].to_list()}
        return self._atlas.decide(PLACE, chosen["id"], value, recount=True)

    def import_file(self, path: AnyPath, name: str | None = None, *, apply: bool = True) -> Decision:
        """Add a taxonomy beside the shipped ones, under `name` or the file's. It replaces an import of that name."""
        from finatlas.loader.concepts.files import read_taxonomy

        concepts = read_taxonomy(Path(path))
        slug = re.sub(r"[^\w-]+", "-", (name or Path(path).stem).lower()).strip("-") or "own"
        scheme = Scheme(f"own-{slug}" if fold(slug) in (ESG, FINANCE) else slug, concepts)
        decision = self._atlas.decide(IMPORT, [scheme.name], scheme.to_json(), recount=True)
        if apply and self._is_built():
            self._atlas.apply()
        return decision

    def remove(self, taxonomy: str) -> Decision:
        name = self.scheme(taxonomy).name
        if name in (ESG, FINANCE):
            raise WrongCall(f'"{name}" is shipped with finatlas. Only an imported taxonomy can be removed.')
        return self._atlas.decide(REMOVE, [name], recount=True)

    def export_bytes(self, file_format: str, taxonomy: str = ESG, within: Slice = EVERYTHING) -> bytes:
        """The concepts with their seeds and the terms placed in them, as "csv", "xlsx", or SKOS: "rdf" or "ttl"."""
        from finatlas.exports.taxonomy import taxonomy_bytes

        scheme = self.scheme(taxonomy)
        return taxonomy_bytes(scheme, self._placed(scheme, None, within), file_format)

    def export_file(self, path: AnyPath, taxonomy: str = ESG, within: Slice = EVERYTHING) -> None:
        from finatlas.exports.tables import format_of, write_file
        from finatlas.exports.taxonomy import FORMATS

        write_file(Path(path), self.export_bytes(format_of(Path(path), FORMATS, "a taxonomy"), taxonomy, within))

    def reflect(self, decision: Decision) -> None:
        placer, graph = self._placer(), self._atlas.graph
        name = decision.value["taxonomy"] if decision.action == PLACE else decision.targets[0]
        if decision.action != PLACE:
            concepts = concept_table([placer.schemes[name]] if name in placer.schemes else [])
            graph.write("taxonomy/set_concepts", taxonomy=name, rows=concepts.to_dicts())
        elif name in placer.schemes:
            terms = self._atlas.network().terms.filter(pl.col("id").is_in(decision.targets))
            rows = placer.place(terms, [name]).to_dicts()
            graph.write("taxonomy/place", taxonomy=name, terms=decision.targets, rows=rows)

    def _placer(self) -> Placer:
        workspace = self._atlas.workspace
        model = workspace.settings().models.get("concepts")
        return Placer(self._atlas.decisions(*SUBJECTS), workspace.cache, workspace.models / model if model else None)

    def _is_built(self) -> bool:
        return self._atlas.workspace.catalogue().generation is not None

    def _placed(self, scheme: Scheme, concepts: list[str] | None, within: Slice) -> pl.DataFrame:
        placed = self._read("taxonomy/terms", taxonomy=scheme.name, concepts=concepts).drop("taxonomy", "rank")
        return self._shown(within).join(placed, "id").sort("frequency", "id", descending=[True, False])

    def _shown(self, within: Slice) -> pl.DataFrame:
        if not self._is_built():  # a taxonomy can be listed and exported before any document is added
            return pl.DataFrame(schema={**dict.fromkeys(("id", "term", "language"), pl.String), "frequency": pl.UInt32})
        terms = self._atlas.network(within).terms.filter("shown")
        return terms.select("id", pl.col("label").alias("term"), "language", "frequency")

    def _read(self, query: str, **parameters: Any) -> pl.DataFrame:
        rows = self._atlas.graph.read(query, **parameters) if self._is_built() else PLACEMENTS.to_frame()
        return rows.cast(PLACEMENTS)
