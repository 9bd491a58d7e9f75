"""Make a new generation the current one, so that a failure at any point leaves the last graph whole."""

import shutil
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING

import polars as pl

from finatlas.graph import java, staging
from finatlas.graph.analysis import analyse
from finatlas.graph.communities import describe_communities, rank_members
from finatlas.graph.connection import Address, explaining_failures, own_server
from finatlas.graph.importing import import_files, write_import_files
from finatlas.graph.jars import fetch_jars
from finatlas.graph.schema import create_indexes
from finatlas.graph.server import ManagedServer
from finatlas.graph.snapshot import Snapshot
from finatlas.loader.graph_tables import GraphTables
from finatlas.progress import Progress
from finatlas.workspace.catalogue import Catalogue
from finatlas.workspace.decisions import Decision
from finatlas.workspace.folder import Workspace
from finatlas.workspace.processes import end

if TYPE_CHECKING:
    from neo4j import Driver

# Terms are matched by scanning them once, since staged ones have no index.
_WRITE_TERMS = "MATCH (t:{0}Term) SET t.eigenvector = coalesce($eigenvector[t.id], 0.0)"
_WRITE_COMMUNITIES = """
UNWIND $communities AS row CREATE (c:{0}Community) SET c = row
WITH collect(c) AS communities
MATCH (t:{0}Term) WITH t, communities, $places[t.id] AS place WHERE place IS NOT NULL
WITH t, communities[place[0]] AS c, place[1] AS rank
CREATE (t)-[:IN_COMMUNITY {{rank: rank}}]->(c)
"""


class Publisher:
    """To be used under the workspace's writer lock."""

    def __init__(self, workspace: Workspace, progress: Progress) -> None:
        self.workspace, self.progress = workspace, progress
        self.server, self.own = ManagedServer(workspace, progress), own_server()
        self.workspace_id = workspace.settings().id

    def check(self) -> None:
        """Fail now, rather than after reading every document, if there is no server to publish to."""
        self.discard_old_generations()
        if self.own is None:
            fetch_jars(self.progress)
            return
        with (
            explaining_failures(self.own),
            self.own.driver() as driver,
            driver.session(database=self.own.database) as session,
        ):
            staging.check_ownership(session, self.own, self.workspace_id)

    def is_published(self, generation: str) -> bool:
        """Whether the graph is where it should be, and not deleted, or half swapped by a run that was killed."""
        if not (self.workspace.generations / generation / "network").is_dir():
            return False
        if self.own is None:
            return (self.server.home(generation) / "data").is_dir()
        with explaining_failures(self.own), self.own.driver() as driver:
            marks = driver.execute_query("MATCH (w:Workspace) RETURN w.generation", database_=self.own.database)
            return [record[0] for record in marks.records] == [generation]

    def publish(
        self, catalogue: Catalogue, tables: GraphTables, paragraphs: pl.DataFrame, names: Sequence[Decision]
    ) -> None:
        """`tables` is emptied on the way, to free its memory for Java. `names` are those given to communities."""
        assert catalogue.generation is not None
        generation = catalogue.generation.name
        snapshot = Snapshot.of(tables, paragraphs)
        edges = tables.relationships["Term", "CO_OCCURS", "Term"]["start", "end", "weight"]
        tables.nodes = {"Workspace": self._mark(generation), **tables.nodes}

        def finish(driver: "Driver", address: Address, prefix: str) -> None:
            self.progress("Finding communities")
            terms = rank_members(snapshot.terms, edges, analyse(driver, address.database, snapshot.terms, edges))
            _write_analysis(driver, address, prefix, terms, describe_communities(terms, names))
            replace(snapshot, terms=terms).save(self.workspace.generations / generation / "network")

        if self.own:
            with (
                explaining_failures(self.own),
                self.own.driver() as driver,
                driver.session(database=self.own.database) as session,
            ):
                staging.stage(session, tables, self.progress)
                finish(driver, self.own, staging.STAGED)
                staging.swap(session)
                self.workspace.commit(catalogue)
                staging.clear_away(session)
                create_indexes(session)
            self.server.stop()
            return
        self._import(generation, tables)
        self.progress("Starting the database")
        with self.server.switching_to(generation) as address, explaining_failures(address), address.driver() as driver:
            with ThreadPoolExecutor(1) as beside, driver.session(database=address.database) as session:
                indexed = beside.submit(create_indexes, session)
                finish(driver, address, "")
                indexed.result()
            self.workspace.commit(catalogue)

    def publish_nothing(self) -> None:
        """Empty the graph, when the last document has been removed."""
        if self.own:
            with (
                explaining_failures(self.own),
                self.own.driver() as driver,
                driver.session(database=self.own.database) as session,
            ):
                staging.stage(session, GraphTables({"Workspace": self._mark("")}), self.progress)
                staging.swap(session)
                staging.clear_away(session)
        self.workspace.commit(Catalogue())
        self.server.stop()

    def discard_old_generations(self) -> None:
        """And any Java process that a killed build left at work in them."""
        current = self.workspace.catalogue().generation
        for folder in self.workspace.generations.iterdir():
            if current is None or folder.name != current.name:
                for process in java.programs_in(folder):
                    end(process, patience=0)
                shutil.rmtree(folder, ignore_errors=True)

    def _mark(self, generation: str) -> pl.DataFrame:
        return pl.DataFrame({"key": [0], "id": [self.workspace_id], "generation": [generation]})

    def _import(self, generation: str, tables: GraphTables) -> None:
        self.progress("Importing the graph")
        home = self.server.prepare(generation)
        files = write_import_files(tables, home)
        tables.nodes.clear()
        tables.relationships.clear()
        with ThreadPoolExecutor(1) as beside:
            beside.submit(import_module, "graphdatascience")  # a second that would otherwise come later
            import_files(files, fetch_jars(self.progress), home)


def _write_analysis(
    driver: "Driver", address: Address, prefix: str, terms: pl.DataFrame, communities: pl.DataFrame
) -> None:
    number = {key: row for row, key in enumerate(communities["id"])}
    members = terms.drop_nulls("community")["id", "community", "rank"]
    with driver.session(database=address.database) as session:
        session.run(_WRITE_TERMS.format(prefix), eigenvector=dict(terms["id", "eigenvector"].iter_rows())).consume()
        session.run(
            _WRITE_COMMUNITIES.format(prefix),
            communities=communities.drop("leaders").to_dicts(),
            places={key: [number[community], rank] for key, community, rank in members.iter_rows()},
        ).consume()
