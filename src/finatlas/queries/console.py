"""Run a person's own Cypher: read-only, within a time limit, and with a cap on what comes back."""

import json
import re
import threading
from collections.abc import Mapping
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import polars as pl

from finatlas.errors import FinatlasError, WrongCall
from finatlas.queries.graph import Graph
from finatlas.queries.guard import check

if TYPE_CHECKING:
    from neo4j import Result, Session

MOST_BYTES = 200_000_000
MOST_CHARACTERS = 100_000  # of a query


@dataclass
class QueryResult:
    """Nodes and relationships come back as maps of their properties, and paths as lists of those."""

    columns: list[str] = field(default_factory=list)
    rows: list[dict[str, Any]] = field(default_factory=list)
    truncated: bool = False  # whether the cap left rows out
    nodes: dict[str, tuple[str, dict[str, Any]]] = field(default_factory=dict)  # label and properties, by element id
    relationships: dict[str, tuple[str, str, str, dict[str, Any]]] = field(default_factory=dict)  # start, end, type

    @property
    def table(self) -> pl.DataFrame:
        """A column of maps, or of mixed types, is given as JSON text."""
        return pl.DataFrame([_column(name, [row[name] for row in self.rows]) for name in self.columns])


def run_query(
    graph: Graph, query: str, parameters: Mapping[str, Any], limit: int | None, seconds: float
) -> QueryResult:
    if not query.strip() or len(query) > MOST_CHARACTERS:
        raise WrongCall(f"Give a query of 1 to {MOST_CHARACTERS:,} characters.")
    graph.address()  # starting the server is not on the query's clock
    outcome: Future[QueryResult] = Future()

    def work() -> None:
        try:
            outcome.set_result(graph.with_session(lambda session: _run(session, query, parameters, limit, seconds)))
        except BaseException as error:
            outcome.set_exception(error)

    # The server notices its own limit only between rows, so the caller keeps a deadline too.
    threading.Thread(target=work, daemon=True).start()
    try:
        return outcome.result(seconds + 2)
    except TimeoutError as error:
        raise _too_slow(seconds) from error


def _run(
    session: "Session", query: str, parameters: Mapping[str, Any], limit: int | None, seconds: float
) -> QueryResult:
    from neo4j.exceptions import ClientError

    try:
        check(session, query, parameters)
        with closing(session.begin_transaction(timeout=seconds)) as transaction:  # closing rolls it back
            return _collect(transaction.run(query, dict(parameters)), limit)
    except ClientError as error:
        if "TransactionTimedOut" in (error.code or ""):
            raise _too_slow(seconds) from error
        if "Statement" in (error.code or "") or "Procedure" in (error.code or ""):
            # The position that it gives counts the EXPLAIN that the guard put in front.
            message = re.sub(r" \(line \d+, column \d+ \(offset: \d+\)\)", "", error.message or "")
            raise FinatlasError("The query failed: " + message.replace('"EXPLAIN ', '        "', 1)) from error
        raise


def _collect(records: "Result", limit: int | None) -> QueryResult:
    result, size = QueryResult(list(records.keys())), 0
    for record in records:
        if len(result.rows) == limit or size > MOST_BYTES:
            result.truncated = True
            return result
        result.rows.append({name: _plain(value, result) for name, value in record.items()})
        size += len(repr(result.rows[-1]))
    summary = records.consume()
    if plan := summary.profile or summary.plan:  # the query began with PROFILE or EXPLAIN
        return QueryResult(["plan"], [{"plan": line} for line in plan["args"]["string-representation"].splitlines()])
    return result


def _plain(value: Any, result: QueryResult) -> Any:
    """The value as JSON would have it. Its nodes and relationships are noted in `result`."""
    if value is None or isinstance(value, str | int | float):
        return value
    if type(value) is list:
        return [_plain(item, result) for item in value]
    if isinstance(value, dict):
        return {key: _plain(item, result) for key, item in value.items()}
    from neo4j.graph import Node, Path, Relationship

    if isinstance(value, Path):
        steps = zip(value.relationships, value.nodes[1:], strict=True)
        return _plain([value.start_node, *(part for step in steps for part in step)], result)
    if not isinstance(value, Node | Relationship):
        return str(value)  # a date, a duration or a point
    properties = _plain(dict(sorted(value.items())), result)
    if isinstance(value, Node):
        result.nodes[value.element_id] = (min(value.labels, default="Node"), properties)
    else:
        start, end = (node.element_id if node is not None else "" for node in value.nodes)
        result.relationships[value.element_id] = (start, end, value.type, properties)
    return properties


def _column(name: str, values: list[Any]) -> pl.Series:
    kinds = {type(value) for value in values if value is not None}
    items = {type(item) for value in values if isinstance(value, list) for item in value}
    if kinds == {int, float}:
        return pl.Series(name, values, pl.Float64, strict=False)
    if len(kinds) <= 1 and len(items) <= 1 and dict not in kinds and not items & {dict, list}:
        return pl.Series(name, values)
    as_text = (
        each if each is None or isinstance(each, str) else json.dumps(each, ensure_ascii=False) for each in values
    )
    return pl.Series(name, as_text, pl.String)


def _too_slow(seconds: float) -> FinatlasError:
    return FinatlasError(f"The query passed the time limit of {seconds:g} s. Narrow it, or allow more with --timeout.")
