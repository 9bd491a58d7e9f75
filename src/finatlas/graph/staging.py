"""Tables into a server of the user's own: loaded over Bolt under other labels, then swapped in."""

from typing import TYPE_CHECKING

from finatlas.errors import DatabaseError
from finatlas.graph.connection import Address
from finatlas.graph.schema import Numbered
from finatlas.loader.graph_tables import GraphTables
from finatlas.progress import Progress

if TYPE_CHECKING:
    from neo4j import Session

_STAGED = "Staged"  # before a label, until the swap
_RETIRED = "Retired"
_BATCH = 10_000
LABELS = (
    "Workspace",
    "Document",
    "Paragraph",
    "Term",
    "Community",
    "Concept",
    "Sentence",
    "Entity",
    "RoleEvidence",
    "Clause",
)


def check_ownership(session: "Session", address: Address, workspace_id: str) -> None:
    """Refuse a database that holds anything but this workspace's graph, or that lacks GDS."""
    owners = session.run(f"MATCH (mark:Workspace|{_STAGED}Workspace) RETURN DISTINCT mark.id").value()
    if owners != [workspace_id] and session.run("MATCH (n) RETURN 1 LIMIT 1").value():
        raise DatabaseError(
            f"The database at {address.uri} is not empty, and what it holds is not this workspace's graph, so nothing "
            "was changed. Point NEO4J_URI or NEO4J_DATABASE at an empty one."
        )
    if not session.run("SHOW FUNCTIONS YIELD name WHERE name = 'gds.version' RETURN name").value():
        raise DatabaseError(f"Neo4j at {address.uri} lacks Graph Data Science. Install that plugin, 2.13 or later.")


def stage(session: "Session", tables: GraphTables, progress: Progress) -> None:
    """The first table must be the workspace's mark, so that a half-staged database is still known as ours."""
    clear_away(session)
    total = sum(map(len, (*tables.nodes.values(), *tables.relationships.values())))
    numbered, elements, done = Numbered(tables), [], 0
    for label, rows in numbered.nodes():
        create = f"UNWIND $rows AS row CREATE (n:{_STAGED}{label}) SET n = row RETURN collect(elementId(n))"
        for batch in rows.drop("key").iter_slices(_BATCH):
            elements += session.run(create, rows=batch.to_dicts()).value()[0]
            progress("Sending the graph", done := done + len(batch), total)
    for kind, rows in numbered.relationships():
        create = (
            "UNWIND $rows AS row MATCH (a) WHERE elementId(a) = row[0] MATCH (b) WHERE elementId(b) = row[1] "
            f"CREATE (a)-[r:{kind}]->(b) SET r = row[2]"
        )
        for batch in rows.iter_slices(_BATCH):
            triples = [[elements[row.pop("start")], elements[row.pop("end")], row] for row in batch.to_dicts()]
            session.run(create, rows=triples).consume()
            progress("Sending the graph", done := done + len(batch), total)


def swap(session: "Session") -> None:
    """One transaction, so that a reader sees the old graph or the new."""
    with session.begin_transaction() as transaction:
        for label in LABELS:
            transaction.run(f"MATCH (n:{label}) REMOVE n:{label} SET n:{_RETIRED}{label}").consume()
            transaction.run(f"MATCH (n:{_STAGED}{label}) REMOVE n:{_STAGED}{label} SET n:{label}").consume()


def clear_away(session: "Session") -> None:
    """Delete the retired graph, and what an interrupted run had staged. The mark goes last."""
    for labels in (LABELS[1:], LABELS[:1]):
        leftover = "|".join(f"{prefix}{label}" for label in labels for prefix in (_STAGED, _RETIRED))
        session.run(f"MATCH (:{leftover})-[r]->() CALL (r) {{ DELETE r }} IN TRANSACTIONS OF {_BATCH} ROWS").consume()
        session.run(f"MATCH (n:{leftover}) CALL (n) {{ DETACH DELETE n }} IN TRANSACTIONS OF {_BATCH} ROWS").consume()
