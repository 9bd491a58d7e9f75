"""`atlas.communities`: the Leiden communities of the whole graph. One is named by its id or its label."""

from typing import TYPE_CHECKING

import polars as pl

from finatlas.errors import WrongCall
from finatlas.queries import communities
from finatlas.workspace.decisions import Decision
from finatlas.workspace.slices import EVERYTHING, Slice

if TYPE_CHECKING:
    from finatlas.atlas import Atlas


class Communities:
    def __init__(self, atlas: "Atlas") -> None:
        self.atlas = atlas

    def table(self, within: Slice = EVERYTHING) -> pl.DataFrame:
        """`label`, `size`, `mentions`, `language` and `id`, largest first."""
        return self._described(within).drop("leaders")

    def terms(self, community: str, within: Slice = EVERYTHING) -> pl.DataFrame:
        return communities.community_terms(self.atlas.network(within), self._id(community))

    def documents(self, community: str, within: Slice = EVERYTHING) -> pl.DataFrame:
        """Those that speak of it most first."""
        return communities.community_documents(self.atlas.network(within), self._id(community))

    def links(self, within: Slice = EVERYTHING) -> pl.DataFrame:
        """How strongly each two are tied: `source`, `target` and `weight`."""
        return communities.community_links(self.atlas.network(within))

    def rename(self, community: str, name: str) -> Decision:
        """The name follows the community's leading terms through rebuilds."""
        if not name.strip():
            raise WrongCall("A community's name cannot be empty. Undo the decision to get the automatic label back.")
        leaders = self._described().filter(id=self._id(community))["leaders"][0]
        return self.atlas.decide("community.rename", leaders, " ".join(name.split()))

    def reflect(self, decision: Decision) -> None:
        self.atlas.graph.write("communities/relabel", labels=dict(self._described()["id", "label"].iter_rows()))

    def _described(self, within: Slice = EVERYTHING) -> pl.DataFrame:
        return communities.list_communities(self.atlas.network(within), self.atlas.decisions("community"))

    def _id(self, community: str) -> str:
        return communities.find_community(self._described(), community)
