"""What is the same however the tables reach Neo4j: node numbers, property types, constraints and indexes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from finatlas.loader.graph_tables import GraphTables

if TYPE_CHECKING:
    from neo4j import Session

_KEYS = ("key", "start", "end")
_UNIQUE = (("Document", "name"), ("Paragraph", "id"), ("Term", "id"), ("Entity", "id"), ("Community", "id"))
_LOOKUPS = (("Term", "label"), ("Entity", "name"), ("Concept", "name"), ("Clause", "label"))
_FULL_TEXT = """
CREATE FULLTEXT INDEX terms IF NOT EXISTS FOR (t:Term) ON EACH [t.label, t.forms]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'standard-folding'}}
"""


@dataclass(frozen=True)
class Numbered:
    """The tables with one series of node numbers, from 0, in place of each label's own keys."""

    tables: GraphTables

    def nodes(self) -> Iterator[tuple[str, pl.DataFrame]]:
        """Each label with `key`, now its number, and its properties."""
        for label, rows in self.tables.nodes.items():
            first = self._first_number(label)
            yield (
                label,
                _plain(rows).with_columns(key=pl.int_range(first, first + len(rows))).select("key", pl.exclude("key")),
            )

    def relationships(self) -> Iterator[tuple[str, pl.DataFrame]]:
        """Each type with `start`, `end` and its properties. A type comes once for each pair of labels."""
        for (start, kind, end), rows in sorted(self.tables.relationships.items(), key=lambda item: len(item[1])):
            if len(rows):
                ends = pl.DataFrame(
                    {"start": self._numbers(start, rows["start"]), "end": self._numbers(end, rows["end"])}
                )
                yield kind, ends.hstack(_plain(rows.drop("start", "end")).get_columns())

    def _first_number(self, label: str) -> int:
        labels = list(self.tables.nodes)
        return sum(len(self.tables.nodes[earlier]) for earlier in labels[: labels.index(label)])

    def _numbers(self, label: str, keys: pl.Series) -> pl.Series:
        known = self.tables.nodes[label]["key"].cast(pl.Int64)
        if not np.array_equal(known, np.arange(len(known))):
            keys = keys.cast(pl.Int64).replace_strict(known, pl.Series(np.arange(len(known))))
        return keys.cast(pl.UInt32) + self._first_number(label)


def _plain(rows: pl.DataFrame) -> pl.DataFrame:
    """Only types that Neo4j has. Ten decimals read back the same from text."""
    kinds = pl.selectors
    return rows.with_columns(
        kinds.float().cast(pl.Float64).round(10).fill_nan(None),
        kinds.by_dtype(pl.Null).cast(pl.String),
        (kinds.categorical() | kinds.enum()).cast(pl.String),
    )


def outline(tables: GraphTables) -> list[dict[str, Any]]:
    """Each pattern of the tables with its count and properties, which Neo4j could only tell by a full scan."""
    patterns = {f"(:{label})": rows for label, rows in tables.nodes.items()}
    patterns |= {"(:{})-[:{}]->(:{})".format(*kind): rows for kind, rows in tables.relationships.items()}
    return [
        {"pattern": pattern, "count": len(rows), "properties": [name for name in rows.columns if name not in _KEYS]}
        for pattern, rows in patterns.items()
    ]


def create_indexes(session: "Session") -> None:
    # Indexes fill in the background, so they go first. Each constraint waits for its own.
    with session.begin_transaction() as transaction:
        transaction.run(_FULL_TEXT)
        for label, key in _LOOKUPS:
            transaction.run(f"CREATE INDEX {label.lower()}_{key} IF NOT EXISTS FOR (n:{label}) ON (n.{key})")
    for label, key in _UNIQUE:
        rule = f"FOR (n:{label}) REQUIRE n.{key} IS UNIQUE"
        session.run(f"CREATE CONSTRAINT {label.lower()}_{key} IF NOT EXISTS {rule}").consume()
    session.run("CALL db.awaitIndexes(3600)").consume()
