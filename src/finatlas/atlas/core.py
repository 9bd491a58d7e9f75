"""`Atlas`: one workspace, to build, explore and decide on."""

from __future__ import annotations

import os
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from importlib import import_module
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Self, TypeVar

import polars as pl

from finatlas.atlas.networks import Networks
from finatlas.errors import NotFound, WrongCall
from finatlas.graph.generations import recover
from finatlas.network.statistics import Statistics, describe
from finatlas.progress import Progress, silent
from finatlas.queries import neighbourhoods
from finatlas.queries.documents import checked, list_documents, select_documents
from finatlas.queries.graph import Graph, current_generation
from finatlas.queries.passages import Passages, passages_with_phrase, passages_with_terms
from finatlas.queries.suggestions import near_matches
from finatlas.queries.term_network import TermNetwork
from finatlas.queries.terms import describe_term, list_terms, search_terms
from finatlas.workspace.catalogue import Entry, name_entries
from finatlas.workspace.decisions import UNDO, Decision, in_force
from finatlas.workspace.folder import Workspace
from finatlas.workspace.slices import EVERYTHING, Slice

if TYPE_CHECKING:
    from finatlas.atlas.building import Update
    from finatlas.atlas.communities import Communities
    from finatlas.atlas.comparison import Comparison
    from finatlas.atlas.console import Console
    from finatlas.atlas.contracts import Contracts
    from finatlas.atlas.entities import Entities
    from finatlas.atlas.esg import Esg
    from finatlas.atlas.glossary import Glossary
    from finatlas.atlas.review import Review
    from finatlas.atlas.taxonomy import Taxonomy
    from finatlas.atlas.views import Views
    from finatlas.loader.intake import Changes, Metadata

AnyPath = str | os.PathLike[str]
Result = TypeVar("Result")

SAMPLE = Path(__file__).parents[1] / "sample"

# Each is the class of that name in the module of that name, loaded when first used.
_FACETS = (
    "communities",
    "comparison",
    "console",
    "contracts",
    "entities",
    "esg",
    "glossary",
    "review",
    "taxonomy",
    "views",
)
# The facet whose `reflect` shows a decision in the live graph, by the decision's subject.
_REFLECTED_BY = {
    "term": "review",
    "glossary": "glossary",
    "placement": "taxonomy",
    "taxonomy": "taxonomy",
    "entity": "entities",
    "community": "communities",
}


class Atlas:
    """Lists are polars DataFrames. A term is named by its label, any of its forms, or its id.

    >>> with Atlas("banks") as atlas:
    ...     atlas.add("reports/")
    ...     atlas.community("riesgo de crédito", Slice(years=[2024])).terms
    """

    communities: Communities
    comparison: Comparison
    console: Console
    contracts: Contracts
    entities: Entities
    esg: Esg
    glossary: Glossary
    review: Review
    taxonomy: Taxonomy
    views: Views

    def __init__(self, workspace: AnyPath | None = None, *, progress: Progress = silent) -> None:
        self.workspace = Workspace(Path(workspace) if workspace else None)
        self.progress = progress
        self.graph = Graph(self.workspace, progress)
        self._networks = Networks(self.workspace)
        recover(self.workspace)

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            if name not in _FACETS:
                raise AttributeError(f"'Atlas' object has no attribute {name!r}")
            setattr(self, name, getattr(import_module(f"finatlas.atlas.{name}"), name.title())(self))
            return getattr(self, name)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the connections. The database stays up until `stop`."""
        self.graph.close()

    def stop(self) -> bool:
        """Stop the workspace's database, and say whether it was running."""
        self.close()
        return self.graph.server.stop()

    def status(self, *, start: bool = False) -> dict[str, Any]:
        """The workspace's size and state, and how a Bolt client reaches its database, which `start` starts."""
        if start:
            self.graph.address()
        return {
            "workspace": str(self.workspace.folder),
            **self.size(),
            "waiting_decisions": len(self.pending()),
            "anonymised": self.workspace.settings().anonymise,
            **self.graph.status(),
        }

    # The corpus

    def add(
        self, paths: AnyPath | Iterable[AnyPath], metadata: AnyPath | Metadata | None = None, **options: Any
    ) -> Changes:
        """Add files, folders and ZIP archives, and bring the graph up to date.

        Files that cannot be read come back in `failures` while the others load. `metadata` is a table, or fields by
        file name. The options are `anonymise`, `minimum_count`, `models` (folders by task) and `scheduler`.
        """
        from finatlas.loader.reading.metadata import read_metadata

        given = read_metadata(Path(metadata)) if isinstance(metadata, str | os.PathLike) else metadata or {}
        given = {file: checked(fields) for file, fields in given.items()}
        files = [Path(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
        return self._update(lambda update: update.intake.add(files, given), **options)

    def upload(self, files: Mapping[str, bytes], **options: Any) -> Changes:
        """As `add`, for contents by file name. A file replaces an earlier upload of the same name."""
        with TemporaryDirectory(prefix="finatlas-") as name:
            folder = Path(name).resolve()
            paths = [folder / PurePath(file.replace("\\", "/")).name for file in files]
            for path, content in zip(paths, files.values(), strict=True):
                path.write_bytes(content)
            return self._update(lambda update: update.intake.add(paths, {}, {folder.as_posix(): "uploads"}), **options)

    def add_sample(self) -> Changes:
        """Add the sample, about fictional companies. In the default workspace it gives way to your own documents."""
        from finatlas.loader.reading.metadata import read_metadata

        metadata = read_metadata(SAMPLE / "metadata.csv")
        return self._update(lambda update: update.intake.add_sample(SAMPLE / "documents", metadata))

    def remove(self, names: str | Iterable[str]) -> Changes:
        """Remove documents by name. If one is unknown, none is removed."""
        wanted = [names] if isinstance(names, str) else list(names)
        current_generation(self.workspace)
        return self._update(lambda update: update.intake.remove([self._entry(name) for name in wanted]))

    def apply(self, *, force: bool = False, **options: Any) -> None:
        """Rebuild the graph if decisions or `options` (as for `add`) have changed it. No document is read again."""
        current_generation(self.workspace)
        self._update(lambda update: None, force=force, **options)

    def documents(self, within: Slice = EVERYTHING) -> pl.DataFrame:
        """`guessed` lists the fields that nobody has confirmed."""
        return select_documents(list_documents(self.workspace), within)

    def documents_in(self, within: Slice) -> list[str] | None:
        """The names of the graph's documents in a slice; None stands for all."""
        if not within.filters:
            return None
        return select_documents(self.network().snapshot.documents, within)["name"].to_list()

    def describe_documents(self, metadata: Metadata) -> Decision:
        """Correct or confirm title, company, year, sector and kind, by document name. Slices follow at `apply`."""
        given = {self._entry(name).id: checked(fields) for name, fields in metadata.items()}
        return self.decide("document.describe", given, given, recount=True)

    def size(self) -> dict[str, int]:
        """How many `documents`, `words`, `terms` and co-occurrence `edges` the graph has."""
        if self.workspace.catalogue().generation is None:
            return dict.fromkeys(("documents", "words", "terms", "edges"), 0)
        network = self.network()
        return {
            "documents": len(network.snapshot.documents),
            "words": int(network.snapshot.documents["words"].sum()),
            "terms": int(network.terms["shown"].sum()),
            "edges": network.adjacency.nnz // 2,
        }

    # The term network

    def network(self, within: Slice = EVERYTHING) -> TermNetwork:
        return self._networks.within(within)

    def terms(
        self,
        within: Slice = EVERYTHING,
        *,
        order: str = "termhood",
        status: str | None = None,
        limit: int | None = None,
    ) -> pl.DataFrame:
        """Best first, by termhood, frequency or eigenvector. Rejected terms come only if `status` asks for them."""
        return list_terms(self.network(within), order, status, limit)

    def term(self, term: str, within: Slice = EVERYTHING) -> dict[str, Any]:
        """All that is known of one term, with the ids of its `translations`."""
        return describe_term(self.network(within), term)

    def search(self, text: str, within: Slice = EVERYTHING, limit: int | None = 50) -> pl.DataFrame:
        """Terms that contain `text`, whatever its case and accents."""
        return search_terms(self.network(within), text, limit)

    def community(self, term: str, within: Slice = EVERYTHING) -> neighbourhoods.LocalCommunity:
        """The local community, grown from the term by adhesion and ranked by weighted eigenvector centrality."""
        return neighbourhoods.local_community(self.network(within), term)

    def topics(self, text: str, within: Slice = EVERYTHING, at_most: int = 10) -> neighbourhoods.Topics:
        """The terms around all those that contain `text`, in the groups that minimise the spin-glass energy."""
        return neighbourhoods.topics(self.network(within), text, at_most)

    def links(self, among: Iterable[str], within: Slice = EVERYTHING) -> pl.DataFrame:
        """The edges among the terms with these ids: `source`, `target`, `count`, `pmi`, `npmi` and `weight`."""
        network = self.network(within)
        return network.links(network.terms.filter("shown", pl.col("id").is_in(list(among)))["term"].to_numpy())

    def path(self, first: str, last: str, within: Slice = EVERYTHING) -> pl.DataFrame:
        """The strongest path between two terms, a row for each step, with a passage as its `evidence`."""
        steps = neighbourhoods.path_between(self.network(within), first, last)
        found = pl.concat(self.passages(pair, within, 1).rows for pair in steps["source", "target"].iter_rows())
        return steps.hstack(found.select("document", "page", evidence="text"))

    def statistics(self, within: Slice = EVERYTHING) -> Statistics:
        return describe(self.network(within).adjacency)

    def passages(
        self, terms: str | Sequence[str], within: Slice = EVERYTHING, limit: int | None = 20, skip: int = 0
    ) -> Passages:
        """The paragraphs that mention all of `terms`: one for a node, two for an edge."""
        wanted = [terms] if isinstance(terms, str) else terms
        return passages_with_terms(self.graph, self.network(within), wanted, limit, skip)

    def search_passages(
        self, phrase: str, within: Slice = EVERYTHING, limit: int | None = 20, skip: int = 0
    ) -> Passages:
        """The paragraphs that hold a phrase, term or not."""
        return passages_with_phrase(self.graph, *self._networks.with_text(within), phrase, limit, skip)

    # Decisions

    def decide(self, action: str, targets: Iterable[str], value: Any = None, *, recount: bool = False) -> Decision:
        """Log a decision and show it in the graph. The facets call this."""
        self.workspace.create()
        decision = self.workspace.decisions.record(action, targets, value, recount=recount)
        self._reflect(decision)
        return decision

    def undo(self, decision: int | Decision | None = None) -> Decision:
        """Take back a decision: by default the last one in force."""
        if decision is None and not self.decisions():
            raise WrongCall("There is no decision to undo.")
        decision = self.decisions()[-1] if decision is None else decision
        undone = self.workspace.decisions.undo(decision if isinstance(decision, int) else decision.id)
        self._reflect(undone)
        return undone

    def decisions(self, *subjects: str) -> list[Decision]:
        """Those in force, oldest first."""
        return self.workspace.decisions.active(*subjects)

    def history(self) -> pl.DataFrame:
        """The decisions in force as a table, with whether each is `waiting` for `apply`."""
        waiting = {decision.id for decision in self.pending()}
        rows = [(each.id, each.time, each.action, each.summary, each.id in waiting) for each in self.decisions()]
        schema = {"id": pl.Int64, "time": pl.String, "action": pl.String, "about": pl.String, "waiting": pl.Boolean}
        return pl.DataFrame(rows, schema, orient="row")

    def pending(self) -> list[Decision]:
        """The decisions, made or undone since the last build, that wait for `apply`."""
        return [decision for decision in self._since_build() if decision.recount]

    def _since_build(self) -> list[Decision]:
        generation, log = self.workspace.catalogue().generation, self.workspace.decisions.entries()
        if generation is None:
            return []
        built = in_force(entry for entry in log if entry.id <= generation.last_decision)
        before, now = ({each.id for each in decisions} for decisions in (built, in_force(log)))
        return [entry for entry in log if entry.action != UNDO and (entry.id in before) != (entry.id in now)]

    def _reflect(self, decision: Decision) -> None:
        if decision.subject in _REFLECTED_BY and self.workspace.catalogue().generation:
            getattr(self, _REFLECTED_BY[decision.subject]).reflect(decision)

    def _update(self, change: Callable[[Update], Result], *, force: bool = False, **options: Any) -> Result:
        from finatlas.atlas.building import updating

        with updating(self.workspace, self.progress, **options) as update:
            result = change(update)
            if update.publish(force=force):
                for decision in self._since_build():  # made while it was building
                    self._reflect(decision)
        return result

    def _entry(self, name: str) -> Entry:
        named = name_entries(self.workspace.catalogue().entries)
        by_path = {entry.origin: entry for entry in named.values()}
        if entry := named.get(unicodedata.normalize("NFC", name)) or by_path.get(Path(name).resolve().as_posix()):
            return entry
        raise NotFound("document", name, near_matches(name, list(named)), "`finatlas documents` lists them.")
