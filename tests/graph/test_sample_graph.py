"""The published graph against figures worked out again from its own nodes."""

import math
from collections import Counter, defaultdict
from itertools import combinations

import networkx as nx
import numpy as np
import polars as pl
import pytest

from finatlas import Slice
from finatlas.graph.analysis import analyse


def rows(atlas, query, **parameters):
    return [tuple(row.values()) for row in atlas.console.run(query, parameters, limit=None).rows]


def pmi_from_paragraphs(atlas, language, sector=None):
    paragraphs = rows(
        atlas,
        """MATCH (p:Paragraph {language: $language})-[:IN]->(d:Document)
        WHERE p.kind <> 'table' AND ($sector IS NULL OR d.sector = $sector)
        RETURN p.duplicate_group, [(p)-[:MENTIONS]->(t:Term) | t.id] ORDER BY d.name DESC, p.position DESC""",
        language=language,
        sector=sector,
    )
    counted = dict(paragraphs).values()  # the first of each group
    alone = Counter(term for terms in counted for term in terms)
    together = Counter(pair for terms in counted for pair in combinations(sorted(terms), 2))
    pmi = {(a, b): math.log2(n * len(counted) / (alone[a] * alone[b])) for (a, b), n in together.items() if n >= 2}
    return {pair: value for pair, value in pmi.items() if value > 0}


@pytest.mark.parametrize("language", ["es", "en", "fr"])
def test_pmi_counts_each_languages_distinct_paragraphs(atlas, language):
    query = "MATCH (a:Term {language: $language})-[r:CO_OCCURS]->(b) RETURN a.id, b.id, r.pmi"
    stored = {tuple(sorted(pair)): pmi for *pair, pmi in rows(atlas, query, language=language)}
    assert len(stored) > 30
    assert stored == pytest.approx(pmi_from_paragraphs(atlas, language))


def test_a_slice_has_its_own_pmi(atlas):
    banks = Slice(sectors=["Bank"], languages=["es"])
    links = atlas.links(atlas.terms(banks)["id"], banks)
    found = {tuple(sorted(pair)): pmi for *pair, pmi in links["source", "target", "pmi"].iter_rows()}
    assert found == pytest.approx(pmi_from_paragraphs(atlas, "es", "bank"))
    assert atlas.statistics(banks).edges == len(found) < atlas.statistics(Slice(languages=["es"])).edges


def test_repeated_boilerplate_shares_a_group(atlas):
    query = (
        "MATCH (p:Paragraph {heading: 'Aviso legal', kind: 'prose'}) RETURN count(*), count(DISTINCT p.duplicate_group)"
    )
    ((copies, groups),) = rows(atlas, query)
    assert copies > 3
    assert groups == 1


@pytest.mark.parametrize("language", ["es", "en", "fr"])
def test_stored_centrality_is_the_unweighted_eigenvector(atlas, language):
    graph = nx.Graph(rows(atlas, "MATCH (a:Term {language: $l})-[:CO_OCCURS]->(b) RETURN a.id, b.id", l=language))
    stored = dict(rows(atlas, "MATCH (t:Term) RETURN t.id, t.eigenvector"))
    expected = np.abs(np.linalg.eigh(nx.to_numpy_array(graph))[1][:, -1])
    assert [stored[term] for term in graph] == pytest.approx(expected, abs=1e-4)


def test_a_local_communitys_centrality_is_the_weighted_eigenvector(atlas):
    members = atlas.community("riesgo de crédito").terms
    query = "MATCH (a)-[r:CO_OCCURS]->(b) WHERE a.id IN $ids AND b.id IN $ids RETURN a.id, b.id, r.weight"
    graph = nx.Graph()
    graph.add_weighted_edges_from(rows(atlas, query, ids=members["id"].to_list()))
    expected = nx.eigenvector_centrality_numpy(graph, "weight")
    assert members["centrality"].to_list() == pytest.approx(
        [expected[key] / max(expected.values()) for key in members["id"]]
    )


def test_leiden_finds_the_stored_communities_again(atlas):
    network = atlas.network()
    upper = network.adjacency.tocoo()
    edges = pl.DataFrame({"start": upper.row, "end": upper.col, "weight": upper.data}).filter(
        pl.col("start") < pl.col("end")
    )
    with atlas.graph.address().connect() as connection:
        again = analyse(connection, network.terms, edges).join(network.terms, "term")
        assert connection.session.run("CALL gds.graph.list()").values() == []
    stored = defaultdict(set)
    for term, community in rows(atlas, "MATCH (t)-[:IN_COMMUNITY]->(c) RETURN t.id, c.id"):
        stored[community].add(term)
    assert sorted(map(sorted, again.group_by("language", "group").agg("id")["id"])) == sorted(
        map(sorted, stored.values())
    )


def test_constraints_and_indexes_are_online(atlas):
    states = dict(rows(atlas, "SHOW INDEXES YIELD name, state"))
    assert {states[name] for name in ("term_id", "paragraph_id", "document_name", "terms")} == {"ONLINE"}


def test_py2neo_scripts_work(atlas):
    from py2neo import Graph

    address = atlas.graph.address()
    graph = Graph(address.uri, auth=(address.user, address.password))
    assert graph.nodes.match("Term", label="deuda neta").first()["language"] == "es"
