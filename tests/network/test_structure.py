"""The network algorithms against NetworkX and igraph."""

import random

import igraph
import networkx as nx
import numpy as np
import pytest
from scipy import sparse

from finatlas.network.centrality import eigenvector_centrality
from finatlas.network.local_community import grow_community, radius_one
from finatlas.network.paths import strongest_path
from finatlas.network.spin_glass import energy, spin_glass_groups
from finatlas.network.statistics import describe


def weighted(graph, seed=0):
    draw = random.Random(seed)
    graph = nx.convert_node_labels_to_integers(graph.subgraph(max(nx.connected_components(graph), key=len)))
    nx.set_edge_attributes(graph, {edge: draw.uniform(0.1, 2) for edge in graph.edges}, "weight")
    return graph, nx.to_scipy_sparse_array(graph, nodelist=range(len(graph)), format="csr")


@pytest.mark.parametrize("size", [30, 500])
def test_centrality_is_the_weighted_eigenvector(size):
    graph, adjacency = weighted(nx.powerlaw_cluster_graph(size, 3, 0.5, seed=1))
    expected = np.array([score for _, score in sorted(nx.eigenvector_centrality_numpy(graph, "weight").items())])
    assert eigenvector_centrality(adjacency) == pytest.approx(expected / expected.max(), abs=1e-6)


def test_equal_pieces_share_the_top_and_weaker_ones_get_nothing():
    pieces = [[[0, weight], [weight, 0]] for weight in (2.0, 2.0, 1.0)]
    assert eigenvector_centrality(sparse.csr_array(sparse.block_diag(pieces))).tolist() == [1, 1, 1, 1, 0, 0]


def test_a_community_grows_to_the_seeds_own_clique():
    adjacency = nx.to_scipy_sparse_array(nx.barbell_graph(5, 0), format="csr", dtype=float)
    grown = grow_community(adjacency, 0)
    assert grown.members.tolist() == [0, 1, 2, 3, 4]
    assert (grown.cohesion, grown.adhesion) == pytest.approx((10 - 21**2 / 84, 1 - 21 * 21 / 42))


@pytest.mark.parametrize("seed", range(8))
def test_no_single_move_lowers_a_grown_communitys_adhesion(seed):
    _, whole = weighted(nx.powerlaw_cluster_graph(200, 6, 0.7, seed=seed), seed)
    around = radius_one(whole, np.array([seed]))
    matrix, centre = whole[around][:, around].toarray(), int(np.searchsorted(around, seed))

    def adhesion(inside):
        return matrix[inside][:, ~inside].sum() - matrix[inside].sum() * matrix[~inside].sum() / matrix.sum()

    grown = grow_community(sparse.csr_array(matrix), centre)
    inside = np.isin(np.arange(len(around)), grown.members)
    assert inside[centre]
    assert 1 < inside.sum() < len(around)
    assert grown.adhesion == pytest.approx(adhesion(inside))
    flips = np.delete(np.eye(len(around), dtype=bool), centre, axis=0)
    assert min(adhesion(inside ^ flip) for flip in flips) >= grown.adhesion - 1e-9


@pytest.mark.parametrize(
    ("graph", "groups"),
    [
        (nx.karate_club_graph(), 10),
        (nx.les_miserables_graph(), 10),
        (nx.les_miserables_graph(), 3),
        (nx.powerlaw_cluster_graph(120, 5, 0.6, seed=2), 10),
        (nx.planted_partition_graph(14, 10, 0.6, 0.04, seed=3), 10),
        (nx.gnm_random_graph(80, 400, seed=4), 5),
    ],
)
def test_spin_glass_energy_is_within_a_hundredth_of_igraphs_or_lower(graph, groups):
    graph, adjacency = weighted(graph)
    random.seed(0)
    oracle = igraph.Graph.Weighted_Adjacency(adjacency.toarray(), mode="undirected")
    theirs = oracle.community_spinglass(weights="weight", spins=groups).membership
    ours = spin_glass_groups(adjacency, groups)
    assert len(set(ours)) <= groups
    assert energy(adjacency, ours) == pytest.approx(-oracle.modularity(ours.tolist(), weights="weight"))
    assert energy(adjacency, ours) <= 0.99 * energy(adjacency, np.array(theirs))
    assert spin_glass_groups(adjacency, groups).tolist() == ours.tolist()


def test_statistics_agree_with_networkx():
    graph, adjacency = weighted(nx.powerlaw_cluster_graph(150, 2, 0.5, seed=5))
    figures = describe(adjacency)
    assert (figures.nodes, figures.edges) == (len(graph), graph.number_of_edges())
    assert figures.clustering_coefficient == pytest.approx(nx.average_clustering(graph))
    assert figures.mean_path_length == pytest.approx(nx.average_shortest_path_length(graph))
    assert figures.degree_distribution == {k: n for k, n in enumerate(nx.degree_histogram(graph)) if n}


def test_the_strongest_path_takes_two_strong_edges_over_one_weak():
    adjacency = sparse.csr_array([[0, 3, 1, 0], [3, 0, 3, 0], [1, 3, 0, 0], [0, 0, 0, 0.0]])
    assert strongest_path(adjacency, 0, 2) == [0, 1, 2]
    assert strongest_path(adjacency, 0, 3) == []
