"""Leiden communities and eigenvector centrality, by Graph Data Science, for each language's terms."""

import math
import uuid
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from scipy import sparse

from finatlas.graph.connection import Connection
from finatlas.network.centrality import eigenvector_centrality

if TYPE_CHECKING:
    from graphdatascience import GraphDataScience

# Projected from lists rather than from the store: node order, which steers Leiden, is then the same on any server,
# and it can run before the store exists.
_PROJECT = """
UNWIND range(0, size($start) - 1) AS i
RETURN gds.graph.project($name, $start[i], $end[i], {relationshipProperties: {weight: $weight[i]}},
                         {undirectedRelationshipTypes: ['*'], readConcurrency: 1})
"""
_COLUMNS = pl.Schema({"term": pl.UInt32(), "group": pl.Int64(), "eigenvector": pl.Float64()})


def analyse(connection: Connection, terms: pl.DataFrame, edges: pl.DataFrame) -> pl.DataFrame:
    """`term`, `group` (numbered within its language) and `eigenvector`, for the terms that have edges."""
    from graphdatascience import GraphDataScience

    gds = GraphDataScience(
        connection.driver, database=connection.database, aura_ds=False, arrow=False, show_progress=False
    )
    languages = edges.with_columns(language=terms["language"].gather(edges["start"])).partition_by("language")
    return pl.concat([_COLUMNS.to_frame(), *(_analyse_language(gds, part) for part in languages)])


def resolution(terms: int) -> float:
    """At 1, a large network falls into a dozen communities too broad to name."""
    return max(1.0, math.log10(terms) - 2)


def _analyse_language(gds: "GraphDataScience", edges: pl.DataFrame) -> pl.DataFrame:
    terms, ends = np.unique(edges["start", "end"].to_numpy().T, return_inverse=True)
    start, end = ends.reshape(2, -1)
    degree = np.bincount(ends.ravel())
    name = f"finatlas-{uuid.uuid4().hex}"
    lists = {"start": start.tolist(), "end": end.tolist(), "weight": edges["weight"].round(6).to_list()}
    graph, _ = gds.graph.project.cypher(_PROJECT, name=name, **lists)
    with graph:
        groups = gds.leiden.stream(
            graph, relationship_weight_property="weight", gamma=resolution(len(terms)), random_seed=0, concurrency=1
        )
        # Unweighted, since with weights GDS returns weighted degree. Its values overflow if it runs any longer.
        iterations = int(140 / math.log10(degree.max() + 2))
        scores = gds.eigenvector.stream(graph, max_iterations=iterations, tolerance=1e-9, concurrency=1)
    links = sparse.csr_array((np.ones(len(start)), (start, end)), shape=(len(terms),) * 2)
    eigenvector = _converged(links + links.T, scores.sort_values("nodeId")["score"].to_numpy())
    return pl.DataFrame(
        [terms, groups.sort_values("nodeId")["communityId"].to_numpy(), eigenvector], _COLUMNS, orient="col"
    )


def _converged(links: sparse.csr_array, scores: np.ndarray) -> np.ndarray:
    """GDS's scores if they are the eigenvector, else SciPy's: GDS stops short where two clusters are nearly equal."""
    image = links @ scores
    if scores.any() and np.linalg.norm(image - (scores @ image) * scores) < 1e-6 * np.linalg.norm(image):
        return scores.round(9)
    exact = eigenvector_centrality(links)
    return (exact / np.linalg.norm(exact)).round(9)
