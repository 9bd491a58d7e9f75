"""Make a new generation the current one, so that a failure at any point leaves the last graph whole."""

import json
import secrets
import shutil
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

import polars as pl

from finatlas.graph import java, staging
from finatlas.graph.analysis import analyse
from finatlas.graph.communities import add_communities, rank_members
from finatlas.graph.connection import Address, own_server
from finatlas.graph.generations import discard_old_generations
from finatlas.graph.importing import empty_list_repairs, import_files, write_import_files
from finatlas.graph.jars import fetch_jars
from finatlas.graph.schema import create_indexes, outline
from finatlas.graph.server import ManagedServer
from finatlas.graph.snapshot import Snapshot
from finatlas.graph.starting import starting
from finatlas.graph.text_search import TextSearch
from finatlas.loader.corpus import Corpus
from finatlas.loader.graph_tables import GraphTables
from finatlas.progress import Progress
from finatlas.workspace.catalogue import Catalogue
from finatlas.workspace.folder import Workspace
from finatlas.workspace.processes import free_port


class Publisher:
    """To be used under the workspace's writer lock."""

    def __init__(self, workspace: Workspace, progress: Progress) -> None:
        self.workspace, self.progress = workspace, progress
        self.server, self.own = ManagedServer(workspace, progress), own_server()
        self.workspace_id = workspace.settings().id

    def check(self) -> None:
        """Fail now, rather than after reading every document, if there is no server to publish to."""
        discard_old_generations(self.workspace)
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

    def publish(self, catalogue: Catalogue, corpus: Corpus) -> None:
        assert catalogue.generation is not None
        folder = self.workspace.generations / catalogue.generation.name
        tables = self._build(corpus, folder)
        tables.nodes = {"Workspace": self._mark(folder.name), **tables.nodes}
        if self.own:
            self._publish_to_own(self.own, catalogue, tables)
        else:
            self._publish_to_managed(folder.name, catalogue, tables)
            java.archive_classes(fetch_jars(), folder, self.progress)

    def publish_nothing(self) -> None:
        """Empty the graph, when the last document has been removed."""
        if self.own:
            self._publish_to_own(self.own, Catalogue(), GraphTables({"Workspace": self._mark("")}))
        else:
            self.workspace.commit(Catalogue())
            self.server.stop()

    def _build(self, corpus: Corpus, folder: Path) -> GraphTables:
        """The corpus stage, with GDS at work on the term network beside it. It saves what lies beside the store."""
        from finatlas.loader.assembly import assemble_graph

        network: Future[tuple[pl.DataFrame, pl.DataFrame]] = Future()

        def hand_over(tables: GraphTables) -> None:
            terms, edges = tables.nodes["Term"], tables.relationships["Term", "CO_OCCURS", "Term"]
            import_module("graphdatascience")  # here, since libraries may not be imported from two threads at once
            network.set_result((terms.rename({"key": "term"}), edges["start", "end", "weight"]))

        def analyse_terms(address: Callable[[], Address]) -> pl.DataFrame:
            terms, edges = network.result()
            with address().connect() as connection:
                return rank_members(terms, edges, analyse(connection, terms, edges))

        with ThreadPoolExecutor(1) as beside, self._server_for_gds(folder / "analysis") as address:
            analysed = beside.submit(analyse_terms, address)
            try:
                tables = assemble_graph(corpus, self.progress, hand_over)
            finally:
                network.cancel()
            self.progress("Finding communities")
            TextSearch(folder).save(tables.nodes["Paragraph"]["text"])
            terms = analysed.result()
        add_communities(tables, terms, corpus.decisions("community"))
        Snapshot.of(tables, terms, corpus.paragraphs).save(folder / "network")
        (folder / "schema.json").write_text(json.dumps(outline(tables)), encoding="utf-8")
        return tables

    @contextmanager
    def _server_for_gds(self, home: Path) -> Iterator[Callable[[], Address]]:
        """The user's own, or else an empty one that starts meanwhile and leaves the readers' server alone."""
        if own := self.own:
            yield lambda: own
            return
        with starting(home, fetch_jars(self.progress), free_port(), secrets.token_hex(16)) as server:
            yield server.wait
        shutil.rmtree(home / "data", ignore_errors=True)

    def _mark(self, generation: str) -> pl.DataFrame:
        return pl.DataFrame({"key": [0], "id": [self.workspace_id], "generation": [generation]})

    def _publish_to_managed(self, generation: str, catalogue: Catalogue, tables: GraphTables) -> None:
        self.progress("Importing the graph")
        home = self.server.home(generation)
        files, repairs = write_import_files(tables, home), empty_list_repairs(tables)
        tables.nodes.clear()  # which frees their memory for Java
        tables.relationships.clear()
        import_files(files, fetch_jars(self.progress), home)
        self.progress("Starting the database")
        with self.server.switching_to(generation) as address, address.connect() as connection:
            self.progress("Indexing")
            for statement in repairs:
                connection.session.run(statement).consume()
            create_indexes(connection.session)
            self.workspace.commit(catalogue)

    def _publish_to_own(self, own: Address, catalogue: Catalogue, tables: GraphTables) -> None:
        with own.connect() as connection:
            staging.check_ownership(connection.session, own, self.workspace_id)  # again, since the build took time
            staging.stage(connection.session, tables, self.progress)
            staging.swap(connection.session)
            self.workspace.commit(catalogue)
            create_indexes(connection.session)
            staging.clear_away(connection.session)
        self.server.stop()
