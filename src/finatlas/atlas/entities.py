"""`atlas.entities`: organisations, who holds which role for whom, and a person's word on their identity."""

from __future__ import annotations

import hashlib
import io
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from finatlas.errors import WrongCall
from finatlas.loader.entities.names import name_key
from finatlas.loader.entities.resolution import DISTINCT, IDENTIFY, MERGE, SPLIT, identifier_lists
from finatlas.loader.languages.folding import fold, fold_column
from finatlas.queries import entities as queries
from finatlas.workspace.decisions import Decision
from finatlas.workspace.files import replacing
from finatlas.workspace.slices import EVERYTHING, Slice

if TYPE_CHECKING:
    from finatlas.atlas.core import AnyPath, Atlas
    from finatlas.exports.scene import Scene


class Entities:
    """An organisation is named by any spelling of its name, by its id, or by its LEI, CIK or RSSD number."""

    def __init__(self, atlas: Atlas) -> None:
        self._atlas = atlas
        self._kept: tuple[object, pl.DataFrame] | None = None

    def table(self, within: Slice = EVERYTHING, text: str | None = None) -> pl.DataFrame:
        """Most mentioned first; with `text`, only those that have it in a name or a number."""
        entities, documents = self._all(), self._atlas.documents_in(within)
        if documents is not None:
            entities = queries.entities_in(self._atlas.graph, entities, documents)
        return (queries.named_like(entities, text) if text else entities).drop("filing_cik")

    def describe(self, entity: str) -> dict[str, Any]:
        """One row of `table`."""
        return queries.find_entity(self.table(), entity)

    def evidence(
        self,
        within: Slice = EVERYTHING,
        *,
        role: str | Sequence[str] = (),
        entity: str | None = None,
        filer: str | None = None,
    ) -> pl.DataFrame:
        """Every passage that gives `entity` a `role` for `filer`, best first. Each filter is optional."""
        roles, ids = queries.checked_roles(role), [name and self.describe(name)["id"] for name in (entity, filer)]
        return queries.role_evidence(self._atlas.graph, self._atlas.documents_in(within), roles, *ids)

    def roles(
        self,
        within: Slice = EVERYTHING,
        *,
        role: str | Sequence[str] = (),
        entity: str | None = None,
        filer: str | None = None,
        validated: bool = False,
        shared: bool = False,
    ) -> pl.DataFrame:
        """One row for each relationship, with its years and its best passage.

        `companies` counts the filers for which the entity holds that role. With `shared`, only those over one remain:
        `roles(role="trustee", shared=True)` says who is trustee for more than one company.
        """
        rows = queries.relationships(self.evidence(within, role=role, entity=entity))
        if filer:
            rows = rows.filter(filer_id=self.describe(filer)["id"])
        if shared:
            order = ("companies", "entity", "role", "filer")
            return rows.filter("validated", pl.col("companies") > 1).sort(order, descending=[True, False, False, False])
        return rows.filter("validated") if validated else rows

    def terms(self, entity: str, order: str = "weight", limit: int | None = None) -> pl.DataFrame:
        """The terms that share paragraphs with it in the whole corpus, by `weight`, `pmi`, `npmi` or `count`."""
        if order not in (orders := ("weight", "pmi", "npmi", "count")):
            raise WrongCall(f'Terms cannot be ordered by "{order}". Choose among: {", ".join(orders)}.')
        row = self.describe(entity)
        own_names = [fold(name) for name in (row["name"], *row["aliases"])]
        terms = queries.terms_with(self._atlas.graph, row["id"]).filter(~fold_column(pl.col("term")).is_in(own_names))
        return terms.sort(order, pl.col("count").alias("ties"), "id", descending=[True, True, False])[:limit]

    def passages(self, entity: str, within: Slice = EVERYTHING, limit: int = 20) -> pl.DataFrame:
        """Paragraphs that mention it, newest documents first."""
        documents = self._atlas.documents_in(within)
        return queries.passages_with(self._atlas.graph, self.describe(entity)["id"], documents, limit)

    def role_scene(self, within: Slice = EVERYTHING, *, at_most: int = 40, **filters: Any) -> Scene:
        """The network of `roles(within, **filters)`, with arrows from the holder of a role to the filer."""
        from finatlas.exports.scene import make_scene

        rows = self.roles(within, **filters).filter(pl.col("entity_id") != pl.col("filer_id"))
        nodes = _organisations(rows)
        kept = _best_connected(rows, at_most)
        edges = kept.select(
            "validated", "years", "passages", source="entity_id", target="filer_id", kind="role", weight="score"
        )
        roles = queries.checked_roles(filters.get("role", ()))
        settings = [f"Arrows go from the holder of a role to the company whose document says so. Slice: {within}."]
        settings += ["Only roles held for more than one company."] * bool(filters.get("shared"))
        return make_scene(
            f"Roles: {', '.join(roles)}" if roles else "Roles",
            nodes.filter(pl.col("id").is_in([*kept["entity_id"], *kept["filer_id"]])),
            edges,
            caption=" ".join(settings),
            noun="organisations",
            total=len(nodes),
            directed=True,
            passages=lambda: kept.select("document", "page", text="evidence"),
        )

    # Decisions

    def merge(self, entities: str | Sequence[str], into: str) -> Decision:
        """Make them one organisation with `into`, whose name stays. Counts and roles follow at `apply`."""
        survivor = self.describe(into)
        others = [self.describe(name) for name in ([entities] if isinstance(entities, str) else entities)]
        if not (ids := sorted({other["id"] for other in others} - {survivor["id"]})):
            raise WrongCall(f'Those are all "{survivor["name"]}" already. Name another organisation to merge into it.')
        return self._atlas.decide(MERGE, ids, {"into": survivor["id"]}, recount=True)

    def split(self, entity: str, names: str | Sequence[str]) -> Decision:
        """Make each of these `aliases` an organisation of its own, from `apply` on."""
        row = self.describe(entity)
        separable = {name_key(alias): alias for alias in self.separable(entity)}
        keys = {name_key(name): name for name in ([names] if isinstance(names, str) else names)}
        for key, name in keys.items():
            if key not in separable:
                choices = f"Choose among: {'; '.join(separable.values())}." if separable else "It has no other name."
                raise WrongCall(f'"{name}" cannot be split from "{row["name"]}". {choices}')
        if not keys:
            raise WrongCall(f'Name the spellings to split from "{row["name"]}".')
        return self._atlas.decide(SPLIT, [row["id"]], {"keys": sorted(keys)}, recount=True)

    def separable(self, entity: str) -> list[str]:
        """The aliases that `split` accepts: those that differ by more than case, punctuation or abbreviation."""
        row = self.describe(entity)
        return [alias for alias in row["aliases"] if name_key(alias) != row["id"]]

    def suggestions(self) -> pl.DataFrame:
        """Pairs that may be one organisation, which nobody has decided on."""
        from finatlas.loader.entities.likeness import likely_pairs

        decided = set()
        for decision in self._atlas.decisions("entity"):
            value = decision.value or {}
            ids = [*decision.targets, value.get("into", ""), *value.get("keys", ())]
            decided |= {frozenset((one, other)) for one in ids for other in ids}
        return likely_pairs(self._all(), decided)

    def keep_apart(self, entity: str, other: str) -> Decision:
        """Turn a suggestion down for good."""
        return self._atlas.decide(DISTINCT, [self.describe(name)["id"] for name in (entity, other)])

    def identify(self, path: AnyPath) -> Decision:
        """Take LEI, CIK and RSSD numbers from a list, for these organisations and for any that come later."""
        from finatlas.loader.entities.identifiers import read_identifiers

        listed, folder = read_identifiers(Path(path)), self._atlas.workspace.folder / "imports"
        self._atlas.workspace.create()
        folder.mkdir(exist_ok=True)
        listed.write_parquet(content := io.BytesIO())
        file = f"identifiers-{hashlib.sha256(content.getvalue()).hexdigest()[:16]}.parquet"
        with replacing(folder / file) as draft:
            draft.write_bytes(content.getvalue())
        return self._atlas.decide(IDENTIFY, [Path(path).name], {"file": file, "rows": len(listed)})

    def reflect(self, decision: Decision) -> None:
        """Show the identifiers now in force. Merges and splits change counts, so they wait for `apply`."""
        if decision.action == IDENTIFY:
            from finatlas.loader.entities.identifiers import IDENTIFIERS, identify

            before = queries.all_entities(self._atlas.graph)
            after = identify(before, identifier_lists(self._atlas.workspace.folder, self._atlas.decisions("entity")))
            changed = after.join(before, ["id", *IDENTIFIERS], "anti", nulls_equal=True)
            self._atlas.graph.write("entities/set_identifiers", rows=changed.select("id", *IDENTIFIERS).to_dicts())
            self._kept = None

    def _all(self) -> pl.DataFrame:
        workspace = self._atlas.workspace
        state, kept = (workspace.catalogue().generation, self._atlas.decisions("entity")), self._kept
        if kept is None or kept[0] != state:
            self._kept = kept = (state, queries.all_entities(self._atlas.graph))
        return kept[1]


def _organisations(rows: pl.DataFrame) -> pl.DataFrame:
    ends = pl.concat(
        rows.select(id=f"{end}_id", label=end, files=pl.lit(end == "filer")) for end in ("filer", "entity")
    )
    nodes = ends.group_by("id", "label").agg(size=pl.len(), files=pl.any("files")).sort("id")
    group = pl.when("files").then(pl.lit("filer")).otherwise(pl.lit("other organisation"))
    return nodes.select("id", "label", "size", group=group)


def _best_connected(rows: pl.DataFrame, at_most: int) -> pl.DataFrame:
    """The relationships among `at_most` organisations: first those of holders that serve the most filers."""
    ranked = rows.sort(pl.col("filer_id").n_unique().over("entity_id"), descending=True, maintain_order=True)
    shown: set[str] = set()
    for pair in ranked["entity_id", "filer_id"].iter_rows():
        if len(shown.union(pair)) <= at_most:
            shown.update(pair)
    return rows.filter(pl.col("entity_id").is_in(list(shown)), pl.col("filer_id").is_in(list(shown)))
