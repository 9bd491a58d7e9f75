"""`atlas.console`: read-only Cypher, the library of named queries, and people's saved ones."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import polars as pl

from finatlas.errors import NotFound, WrongCall
from finatlas.queries.console import QueryResult, run_query
from finatlas.queries.graph import current_generation
from finatlas.queries.library import NamedQuery, library
from finatlas.queries.suggestions import near_matches
from finatlas.workspace.decisions import Decision

if TYPE_CHECKING:
    from finatlas.atlas import Atlas
    from finatlas.exports.scene import Scene

ROW_CAP = 1_000
SECONDS = 30.0
_CAPTIONS = ("label", "name", "role", "id", "text")


class Console:
    def __init__(self, atlas: "Atlas") -> None:
        self.atlas = atlas

    def run(
        self,
        query: str,
        parameters: Mapping[str, Any] | None = None,
        *,
        limit: int | None = ROW_CAP,
        seconds: float = SECONDS,
    ) -> QueryResult:
        """Run Cypher, or the library's or a saved query of that name. Anything that is not a plain read is refused."""
        return run_query(self.atlas.graph, *self._resolve(query, parameters), limit, seconds)

    def queries(self) -> dict[str, NamedQuery]:
        """The saved queries, then the library's."""
        return self.saved() | library()

    def catalogue(self) -> pl.DataFrame:
        """`queries` as a table."""
        rows = [
            (each.name, json.dumps(each.parameters, ensure_ascii=False), each.description)
            for each in self.queries().values()
        ]
        return pl.DataFrame(rows, ["name", "parameters", "description"], orient="row")

    def saved(self) -> dict[str, NamedQuery]:
        latest = {decision.targets[0]: decision.value for decision in self.atlas.decisions("query")}
        return {name: NamedQuery(**saved) for name, saved in sorted(latest.items()) if saved}

    def save(self, name: str, query: str, parameters: Mapping[str, Any] | None = None) -> Decision:
        name = " ".join(name.split())
        if not name or name in library():
            raise WrongCall(f'A query cannot be saved as "{name}". Give it a name that the library does not use.')
        saved = NamedQuery(name, "Saved in this workspace.", *self._resolve(query, parameters))
        return self.atlas.decide("query.save", [name], asdict(saved))

    def delete(self, name: str) -> Decision:
        if name not in self.saved():
            raise NotFound("saved query", name)
        return self.atlas.decide("query.delete", [name])

    def schema(self) -> pl.DataFrame:
        """Each `pattern` of the graph as built, with its `count` and `properties`."""
        folder = self.atlas.workspace.generations / current_generation(self.atlas.workspace).name
        return pl.DataFrame(json.loads((folder / "schema.json").read_text(encoding="utf-8")))

    def scene(self, result: QueryResult, size: int = 80) -> "Scene | None":
        """The first `size` nodes of a result with the relationships among them, if it has any nodes."""
        from finatlas.exports.scene import make_scene

        nodes = [
            (key, next((str(properties[name]) for name in _CAPTIONS if name in properties), label)[:60], label)
            for key, (label, properties) in result.nodes.items()
        ]
        edges = [
            (start, end, kind, float(weight) if isinstance(weight := properties.get("weight"), float) else 1.0)
            for start, end, kind, properties in result.relationships.values()
        ]
        edge_columns = {"source": pl.String, "target": pl.String, "kind": pl.String, "weight": pl.Float64}
        return (
            make_scene(
                "Query result",
                pl.DataFrame(nodes[:size], ["id", "label", "group"], orient="row"),
                pl.DataFrame(edges, edge_columns, orient="row"),
                total=len(nodes),
                directed=any(kind != "CO_OCCURS" for _, _, kind, _ in edges),
            )
            if nodes
            else None
        )

    def _resolve(self, query: str, parameters: Mapping[str, Any] | None) -> tuple[str, dict[str, Any]]:
        queries = self.queries()
        if named := queries.get(query.strip()):
            return named.cypher, {**named.parameters, **(parameters or {})}
        if query.strip().isidentifier():
            near = near_matches(query, list(queries))
            raise NotFound("named query", query, near, "`finatlas cypher --list` has them.")
        return query, dict(parameters or {})
