"""Run the named queries in `cypher/` on the workspace's graph, wherever it is served."""

import logging
import threading
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import polars as pl

from finatlas.errors import DatabaseError, EmptyWorkspace
from finatlas.graph.connection import Address, explaining_failures, own_server
from finatlas.graph.server import ManagedServer
from finatlas.progress import Progress
from finatlas.workspace.catalogue import Generation
from finatlas.workspace.folder import Workspace

if TYPE_CHECKING:
    from neo4j import Driver, Session

Result = TypeVar("Result")

_TRIES = 4


@cache
def query_text(name: str) -> str:
    return (Path(__file__).with_name("cypher") / f"{name}.cypher").read_text(encoding="utf-8")


def current_generation(workspace: Workspace) -> Generation:
    generation = workspace.catalogue().generation
    if generation is None:
        raise EmptyWorkspace(
            f"The workspace {workspace.folder} is empty: it has no documents yet. "
            "Add some with `finatlas add PATH`, or try `finatlas demo`."
        )
    return generation


class Graph:
    """Safe to share among threads. The database is started by the first query."""

    def __init__(self, workspace: Workspace, progress: Progress) -> None:
        self.workspace, self.server = workspace, ManagedServer(workspace, progress)
        self._drivers: dict[Address, Driver] = {}
        self._lock = threading.Lock()

    def read(self, query: str, /, **parameters: Any) -> pl.DataFrame:
        """The rows of `cypher/<query>.cypher`. A column that is empty or all null has the type Null."""
        return self.with_session(lambda session: _rows(session, query, parameters))

    def write(self, query: str, /, **parameters: Any) -> pl.DataFrame:
        """As `read`. The query must be idempotent, since it is sent again if the server restarts under it."""
        return self.with_session(lambda session: _rows(session, query, parameters), write=True)

    def with_session(self, work: Callable[["Session"], Result], *, write: bool = False) -> Result:
        """Call `work`, and call it again if the server died or gave way to a new generation meanwhile."""
        from neo4j.exceptions import ServiceUnavailable, SessionExpired, TransientError

        for tries_left in reversed(range(_TRIES)):
            address = self.address()
            with explaining_failures(address):
                try:
                    mode = "WRITE" if write else "READ"
                    with self._driver(address).session(database=address.database, default_access_mode=mode) as session:
                        return work(session)
                except (ServiceUnavailable, SessionExpired, TransientError) as error:
                    is_too_big = "Memory" in (getattr(error, "code", None) or "")
                    if not tries_left or is_too_big or (address == own_server() and tries_left < _TRIES - 1):
                        raise
                    time.sleep(0.2)
        raise AssertionError

    def address(self) -> Address:
        """Where any Bolt client reaches the graph. The workspace's own server is started if it is down."""
        published, own = current_generation(self.workspace).server, own_server()
        if own and own.uri != published:
            with explaining_failures(own):
                self._driver(own).verify_connectivity()
            raise DatabaseError(f"The graph has not been published to {own.uri} (NEO4J_URI). Run `finatlas apply`.")
        if published and not own:
            raise DatabaseError(
                f"The graph was published to {published}. Set NEO4J_URI to it, or serve it here: `finatlas apply`."
            )
        return own or self.server.ensure_running()

    def status(self) -> dict[str, str | None]:
        """Whether the database is up, and what a Bolt client needs. It starts nothing."""
        if own := own_server():
            with explaining_failures(own):
                self._driver(own).verify_connectivity()
            return {"database": "your own", "uri": own.uri, "user": own.user, "password_file": None}
        generation = self.workspace.catalogue().generation
        if generation is None or generation.server:
            return {
                "database": "none",
                "uri": generation.server if generation else None,
                "user": None,
                "password_file": None,
            }
        address, state = self.server.address(), "running" if self.server.running() else "stopped"
        return {
            "database": state,
            "uri": address.uri,
            "user": address.user,
            "password_file": str(self.server.password_file),
        }

    def close(self) -> None:
        with self._lock:
            while self._drivers:
                self._drivers.popitem()[1].close()

    def _driver(self, address: Address) -> "Driver":
        with self._lock:
            if address not in self._drivers:
                logging.getLogger("neo4j").addHandler(logging.NullHandler())  # it logs each connection a restart cuts
                self._drivers[address] = address.driver()
            return self._drivers[address]


def _rows(session: "Session", query: str, parameters: dict[str, Any]) -> pl.DataFrame:
    result = session.run(query_text(query), parameters)
    columns, rows = result.keys(), result.values()
    return pl.DataFrame([pl.Series(name, [row[at] for row in rows], strict=False) for at, name in enumerate(columns)])
