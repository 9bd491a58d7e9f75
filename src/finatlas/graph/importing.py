"""Tables into a new, closed store, through Neo4j's bulk importer."""

import os
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

import polars as pl

from finatlas.errors import DatabaseError
from finatlas.graph import java
from finatlas.graph.schema import Numbered
from finatlas.loader.graph_tables import GraphTables

_SEPARATOR = "\x1f"  # between the items of a list; reading leaves no control character in text
_LARGE_TABLES = 50_000_000  # bytes
_BUNDLED_ROWS = 150_000


def write_import_files(tables: GraphTables, home: Path) -> list[str]:
    """The importer's arguments that name them."""
    (home / "tables").mkdir(parents=True)
    numbered = Numbered(tables)
    arguments: list[str] = []
    nodes = (_with_headers(rows, {"key": ":ID"}, ":LABEL", label) for label, rows in numbered.nodes())
    ends = {"start": ":START_ID", "end": ":END_ID"}
    relationships = (_with_headers(rows, ends, ":TYPE", kind) for kind, rows in numbered.relationships())
    for option, parts in (("nodes", nodes), ("relationships", relationships)):
        for rows in _bundled(parts):
            file = f"tables/{len(arguments)}.csv"
            with (home / file).open("wb") as csv:
                rows.write_csv(csv)
            arguments.append(f"--{option}={file}")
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
        "--read-buffer-size=1m",
        "--report-file=tables/report",
    ]
    (home / "conf").mkdir()
    (home / "conf/neo4j.conf").touch()
    is_large = sum(file.stat().st_size for file in (home / "tables").iterdir()) > _LARGE_TABLES
    arguments = ["database", "import", "full", *options, *files, "--", "neo4j"]
    if java.launch(java.ADMIN, arguments, jars, home, 1100, is_large=is_large).wait():
        raise DatabaseError(f"Neo4j could not import the graph, so the last one stays: {java.last_words(home)}")
    shutil.rmtree(home / "tables")
    for log in (home / "data/transactions/neo4j").iterdir():
        # Whatever its settings, the importer pads an all but empty transaction log with zeros, to 256 MB.
        os.truncate(log, min(log.stat().st_size, 2**20))


def _with_headers(rows: pl.DataFrame, keys: dict[str, str], heading: str, name: str) -> pl.DataFrame:
    columns = (pl.col(key).alias(keys[key]) if key in keys else _property(key, rows) for key in rows.columns)
    return rows.select(*columns, pl.lit(name).alias(heading))


def _bundled(parts: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Small tables together, since the importer sleeps for a tenth of a second or two at each file."""
    bundle: list[pl.DataFrame] = []
    for rows in parts:
        headers = {header for part in (*bundle, rows) for header in part.columns if not header.startswith(":")}
        has_clash = len({header.partition(":")[0] for header in headers}) < len(headers)  # one name, two types
        if bundle and (has_clash or sum(map(len, (*bundle, rows))) > _BUNDLED_ROWS):
            yield pl.concat(bundle, how="diagonal_relaxed")
            bundle = []
        bundle.append(rows)
    if bundle:
        yield pl.concat(bundle, how="diagonal_relaxed")


def _property(name: str, rows: pl.DataFrame) -> pl.Expr:
    kind = rows.schema[name]
    if isinstance(kind, pl.List):
        items = pl.col(name).cast(pl.List(pl.String)).list.join(_SEPARATOR)
        return items.alias(f"{name}:{_type_name(kind.inner)}[]")
    return pl.col(name).alias(f"{name}:{_type_name(kind)}")


def _type_name(kind: pl.DataType | pl.datatypes.DataTypeClass) -> str:
    if kind.is_numeric():
        return "long" if kind.is_integer() else "double"
    return "boolean" if kind == pl.Boolean else "string"
