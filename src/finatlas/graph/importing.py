"""Tables into a new, closed store, through Neo4j's bulk importer."""

import os
import shutil
from pathlib import Path

import polars as pl

from finatlas.graph import java
from finatlas.graph.schema import Numbered
from finatlas.loader.graph_tables import GraphTables

_SEPARATOR = "\x1f"  # between the items of a list; reading leaves no control character in text
_KEYS = {"key": ":ID", "start": ":START_ID", "end": ":END_ID"}


def write_import_files(tables: GraphTables, home: Path) -> list[str]:
    """The importer's arguments that name them."""
    (home / "tables").mkdir(parents=True)
    numbered, arguments = Numbered(tables), []
    for option, parts in (("nodes", numbered.nodes()), ("relationships", numbered.relationships())):
        for name, rows in parts:
            file = f"tables/{len(arguments)}.csv"
            keys = ("key",) if option == "nodes" else ("start", "end")
            columns = (pl.col(key).alias(_KEYS[key]) if key in keys else _property(key, rows) for key in rows.columns)
            with (home / file).open("wb") as csv:
                rows.select(columns).write_csv(csv)
            arguments.append(f"--{option}={name}={file}")
    return arguments


def empty_list_repairs(tables: GraphTables) -> list[str]:
    """The importer takes an empty list for no value. These statements put them back."""
    patterns = [(f"(x:{label})", rows) for label, rows in tables.nodes.items()]
    patterns += [(f"()-[x:{kind}]->()", rows) for (_, kind, _), rows in tables.relationships.items()]
    return [
        f"MATCH {pattern} WHERE x.{column.name} IS NULL SET x.{column.name} = []"
        for pattern, rows in patterns
        for column in rows.select(pl.selectors.list())
        if column.list.len().min() == 0
    ]


def import_files(files: list[str], jars: Path, home: Path) -> None:
    options = [
        "--id-type=actual",  # our numbers are the store's, which spares it a lookup table
        "--multiline-fields=true",
        f"--array-delimiter=U+{ord(_SEPARATOR):04X}",
        "--bad-tolerance=0",
        "--max-off-heap-memory=1g",
        "--report-file=tables/report",
    ]
    (home / "conf").mkdir()
    (home / "conf/neo4j.conf").touch()
    java.administer(["database", "import", "full", *options, *files, "--", "neo4j"], jars, home, 1024)
    shutil.rmtree(home / "tables")
    for log in (home / "data/transactions/neo4j").iterdir():
        # Whatever its settings, the importer pads an all but empty transaction log with zeros, to 256 MB.
        os.truncate(log, min(log.stat().st_size, 2**20))


def _property(name: str, rows: pl.DataFrame) -> pl.Expr:
    kind = rows.schema[name]
    if isinstance(kind, pl.List):
        items = pl.col(name).cast(pl.List(pl.String)).list.join(_SEPARATOR)
        return items.alias(f"{name}:{_type_name(kind.inner)}[]")
    return pl.col(name).alias(f"{name}:{_type_name(kind)}")


def _type_name(kind: pl.DataType | type[pl.DataType]) -> str:
    if kind.is_numeric():
        return "long" if kind.is_integer() else "double"
    return "boolean" if kind == pl.Boolean else "string"
