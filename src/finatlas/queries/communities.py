"""The communities that GDS found in the whole graph, as a slice sees them."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from scipy import sparse

from finatlas.errors import NotFound
from finatlas.graph.communities import describe_communities
from finatlas.loader.languages.folding import fold
from finatlas.queries.suggestions import near_matches
from finatlas.queries.term_network import TermNetwork
from finatlas.workspace.decisions import Decision


def list_communities(network: TermNetwork, names: Sequence[Decision]) -> pl.DataFrame:
    """`id`, `label`, `language`, `size` and `mentions` in the slice, and `leaders`; largest first."""
    described = describe_communities(network.terms.filter(pl.col("status") != "rejected"), names).drop("size")
    sizes = network.terms.filter("shown").group_by(id="community").agg(size=pl.len(), mentions=pl.sum("frequency"))
    listed = described.join(sizes, "id").sort("size", "id", descending=[True, False])
    return listed.select("label", "size", "mentions", "language", "id", "leaders")


def find_community(communities: pl.DataFrame, text: str) -> str:
    """The id of the community with this id or label."""
    for key, label in communities["id", "label"].iter_rows():
        if text == key or fold(text) == fold(label):
            return key
    raise NotFound(
        "community", text, near_matches(text, communities["label"].to_list()), "`finatlas communities` lists them."
    )


def community_terms(network: TermNetwork, community: str) -> pl.DataFrame:
    """Its terms, by the `strength` of their edges inside it."""
    members = network.terms.filter("shown", community=community)["term"].to_numpy()
    strength = network.adjacency[members][:, members].sum(axis=1)
    return network.rows(members, strength=strength.round(6)).sort("strength", descending=True, maintain_order=True)


def community_documents(network: TermNetwork, community: str) -> pl.DataFrame:
    """Documents by how many more `mentions` of its terms they have than their length would give."""
    members = network.terms.filter("shown", community=community)["term"].to_numpy()
    documents = network.snapshot.documents.select(
        pl.col("name").alias("document"),
        "company",
        "year",
        "words",
        mentions=pl.Series(network.by_document[:, members].sum(axis=1)),
    ).filter(pl.col("mentions") > 0)
    excess = pl.col("mentions") - pl.col("words") * (pl.sum("mentions") / pl.sum("words"))
    rated = documents.with_columns(per_10k_words=10_000 * pl.col("mentions") / pl.col("words"))
    return rated.sort(excess, descending=True, maintain_order=True).drop("words")


def community_links(network: TermNetwork) -> pl.DataFrame:
    """`source`, `target` and `weight`: the weight between two communities over their mean (geometric) strength."""
    members = network.terms.filter("shown", pl.col("community").is_not_null())
    ids = members["community"].unique().sort()
    places = (members["term"].to_numpy(), ids.search_sorted(members["community"]).to_numpy())
    belongs = sparse.csr_array((np.ones(len(members)), places), shape=(len(network.terms), len(ids)))
    between = belongs.T @ network.adjacency @ belongs
    strength, pairs = between.sum(axis=1), sparse.triu(between, 1).tocoo()
    weight = pairs.data / np.sqrt(strength[pairs.row] * strength[pairs.col])
    links = pl.DataFrame({"source": ids.gather(pairs.row), "target": ids.gather(pairs.col), "weight": weight})
    return links.sort("weight", "source", "target", descending=[True, False, False])
