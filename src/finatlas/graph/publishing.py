"""Make a new generation the current one, so that a failure at any point leaves the last graph whole."""

import json
import shutil
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from importlib import import_module

import polars as pl

from finatlas.graph import java, staging
from finatlas.graph.analysis import analyse, write_analysis
from finatlas.graph.communities import describe_communities, rank_members
from finatlas.graph.connection import Address, Connection, own_server
from finatlas.graph.importing import empty_list_repairs, import_files, write_import_files
from finatlas.graph.jars import fetch_jars, jar_folder
from finatlas.graph.schema import create_indexes, outline
from finatlas.graph.server import ManagedServer
from finatlas.graph.snapshot import Snapshot
from finatlas.graph.text_search import TextSearch
from finatlas.loader.graph_tables import GraphTables
from finatlas.progress import Progress
from finatlas.workspace.catalogue import Catalogue
from finatlas.workspace.decisions import Decision
from finatlas.workspace.folder import Workspace
from finatlas.workspace.processes import end

Finish = Callable[[Connection, str], None]  # runs GDS once the tables are loaded, under labels with this prefix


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
        with self.own.connect() as connection:
            staging.check_ownership(connection.session, self.own, self.workspace_id)

    def is_published(self, generation: str) -> bool:
        """Whether the graph is where it should be, and not deleted, or swapped by a run that was then killed."""
        if not (self.workspace.generations / generation / "network").is_dir():
            return False
        if self.own is None:
            return (self.server.home(generation) / "data").is_dir()
        with self.own.connect() as connection:
            return connection.session.run("MATCH (w:Workspace) RETURN w.generation").value() == [generation]

    def publish(
        self, catalogue: Catalogue, tables: GraphTables, paragraphs: pl.DataFrame, names: Sequence[Decision]
    ) -> None:
        """`tables` is emptied on the way, to free its memory for Java. `names` are those given to communities."""
        assert catalogue.generation is not None
        generation = catalogue.generation.name
        edges = tables.relationships["Term", "CO_OCCURS", "Term"]["start", "end", "weight"]
        finish = partial(self._finish, generation, Snapshot.of(tables, paragraphs), edges, outline(tables), names)
        TextSearch(self.workspace.generations / generation).save(tables.nodes["Paragraph"]["text"])
        tables.nodes = {"Workspace": self._mark(generation), **tables.nodes}
        if self.own:
            self._publish_to_own(self.own, catalogue, tables, finish)
        else:
            repairs = empty_list_repairs(tables)
            self._import(generation, tables)
            self._go_live(generation, catalogue, repairs, finish)
            java.archive_classes(jar_folder(), self.server.home(generation), self.progress)

    def publish_nothing(self) -> None:
        """Empty the graph, when the last document has been removed."""
        if self.own:
            self._publish_to_own(self.own, Catalogue(), GraphTables({"Workspace": self._mark("")}), lambda *_: None)
        else:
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
        home = self.server.home(generation)
        files = write_import_files(tables, home)
        tables.nodes.clear()
        tables.relationships.clear()
        with ThreadPoolExecutor(1) as beside:
            beside.submit(import_module, "graphdatascience")  # a second that would otherwise come later
            import_files(files, fetch_jars(self.progress), home)

    def _go_live(self, generation: str, catalogue: Catalogue, repairs: list[str], finish: Finish) -> None:
        self.progress("Starting the database")
        with self.server.switching_to(generation) as address, address.connect() as first, address.connect() as second:
            with ThreadPoolExecutor(1) as beside:
                indexed = beside.submit(create_indexes, second.session)
                finish(first, "")
                for statement in repairs:
                    first.session.run(statement).consume()
                indexed.result()
            self.workspace.commit(catalogue)

    def _publish_to_own(self, own: Address, catalogue: Catalogue, tables: GraphTables, finish: Finish) -> None:
        with own.connect() as connection:
            staging.check_ownership(connection.session, own, self.workspace_id)  # the build took time
            staging.stage(connection.session, tables, self.progress)
            finish(connection, staging.STAGED)
            staging.swap(connection.session)
            self.workspace.commit(catalogue)
            create_indexes(connection.session)
            staging.clear_away(connection.session)
        self.server.stop()

    def _finish(
        self,
        generation: str,
        snapshot: Snapshot,
        edges: pl.DataFrame,
        patterns: list[dict],
        names: Sequence[Decision],
        connection: Connection,
        prefix: str,
    ) -> None:
        self.progress("Finding communities")
        terms = rank_members(snapshot.terms, edges, analyse(connection, snapshot.terms, edges))
        added = write_analysis(connection.session, prefix, terms, describe_communities(terms, names))
        folder = self.workspace.generations / generation
        replace(snapshot, terms=terms).save(folder / "network")
        for pattern in patterns:
            pattern["properties"] += ["eigenvector"] * (pattern["pattern"] == "(:Term)")
        (folder / "schema.json").write_text(json.dumps(patterns + outline(added)), encoding="utf-8")
