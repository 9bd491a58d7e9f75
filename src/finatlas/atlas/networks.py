"""The current generation's term network in memory, with the slices that were last asked for."""

import threading
from functools import lru_cache

from finatlas.errors import FinatlasError
from finatlas.graph.snapshot import Snapshot
from finatlas.graph.text_search import TextSearch
from finatlas.loader.terms.curation import Curation
from finatlas.queries.graph import current_generation
from finatlas.queries.term_network import TermNetwork
from finatlas.workspace.folder import Workspace
from finatlas.workspace.slices import Slice

_SLICES_KEPT = 12


class Networks:
    """Safe to share among threads. It notices builds and decisions made by any process."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._lock = threading.Lock()
        self._snapshot = lru_cache(1)(self._load)
        self._curation = lru_cache(1)(lambda _version: Curation.of(workspace.decisions.active()))
        self._text = lru_cache(1)(lambda generation: TextSearch(workspace.generations / generation))
        self._networks: dict[str, TermNetwork] = {}

    def within(self, within: Slice) -> TermNetwork:
        with self._lock:
            snapshot = self._snapshot(current_generation(self.workspace).name)
            curation = self._curation(self.workspace.decisions.version())
            self._networks = {
                key: network
                for key, network in list(self._networks.items())[-_SLICES_KEPT:]
                if network.snapshot is snapshot and network.curation is curation
            }
            key = repr((within.filters, within.rest))
            network = self._networks.pop(key, None)
            self._networks[key] = network or TermNetwork(
                snapshot, within, curation, self.workspace.settings().minimum_count
            )
            return self._networks[key]

    def with_text(self, within: Slice) -> tuple[TermNetwork, TextSearch]:
        """Both of one generation."""
        while True:
            generation, network = current_generation(self.workspace), self.within(within)
            if generation == current_generation(self.workspace):
                return network, self._text(generation.name)

    def _load(self, generation: str) -> Snapshot:
        try:
            return Snapshot.load(self.workspace.generations / generation / "network")
        except FileNotFoundError as error:
            if (newer := current_generation(self.workspace).name) != generation:
                return self._load(newer)
            raise FinatlasError("The workspace's graph is missing. `finatlas apply` builds it again.") from error
