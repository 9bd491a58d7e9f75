"""Where a Neo4j server is, and a driver for it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from finatlas.errors import DatabaseError

if TYPE_CHECKING:
    from neo4j import Driver, Session


@dataclass(frozen=True)
class Connection:
    driver: "Driver"
    database: str | None
    session: "Session"


@dataclass(frozen=True)
class Address:
    uri: str
    user: str
    password: str = field(repr=False)
    database: str | None = None  # None is the server's default

    @contextmanager
    def connect(self) -> Iterator[Connection]:
        with explaining_failures(self), self.driver() as driver, driver.session(database=self.database) as session:
            yield Connection(driver, self.database, session)

    def driver(self) -> "Driver":
        from neo4j import GraphDatabase

        with explaining_failures(self):
            return GraphDatabase.driver(
                self.uri,
                auth=(self.user, self.password),
                connection_timeout=10,
                max_transaction_retry_time=0,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )


def own_server() -> Address | None:
    """The user's own server, if NEO4J_URI names one."""
    uri = os.environ.get("NEO4J_URI", "").strip()
    if not uri:
        return None
    if "@" in urlsplit(uri).netloc:
        raise DatabaseError("NEO4J_URI holds a password. Move it to NEO4J_PASSWORD, and the user to NEO4J_USERNAME.")
    user, _, password = os.environ.get("NEO4J_AUTH", "neo4j/").partition("/")
    user = os.environ.get("NEO4J_USERNAME") or os.environ.get("NEO4J_USER") or user
    return Address(uri, user, os.environ.get("NEO4J_PASSWORD", password), os.environ.get("NEO4J_DATABASE") or None)


@contextmanager
def explaining_failures(address: Address) -> Iterator[None]:
    """Turn the driver's errors into messages with a next step."""
    from neo4j import exceptions

    is_own = address == own_server()
    try:
        yield
    except exceptions.AuthError as error:
        advice = (
            "Check NEO4J_USERNAME and NEO4J_PASSWORD." if is_own else "Run `finatlas stop`, and then the command again."
        )
        raise DatabaseError(f"Neo4j at {address.uri} refused the user name or password. {advice}") from error
    except exceptions.ConfigurationError as error:
        raise DatabaseError(f'NEO4J_URI is "{address.uri}", and should look like bolt://localhost:7687.') from error
    except (exceptions.ServiceUnavailable, exceptions.SessionExpired) as error:
        advice = "Run the command again, which restarts it."
        if is_own:
            advice = "Start that server, or unset NEO4J_URI to let finatlas run its own."
        raise DatabaseError(f"Cannot reach Neo4j at {address.uri}. {advice}") from error
    except (exceptions.Neo4jError, exceptions.DriverError) as error:
        raise DatabaseError(f"Neo4j at {address.uri} answered: {getattr(error, 'message', error)}") from error
