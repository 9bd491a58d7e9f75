"""What surrounds a term or a text: its local community, its topics, and the strongest path to another term."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import polars as pl

from finatlas.errors import FinatlasError, NotFound, WrongCall
from finatlas.loader.languages.folding import fold
from finatlas.network.centrality import eigenvector_centrality
from finatlas.network.local_community import grow_community, radius_one
from finatlas.network.paths import strongest_path
from finatlas.network.spin_glass import energy, spin_glass_groups
from finatlas.queries.term_network import TermNetwork

TOPIC_TERMS = 1_000  # around a common word lies most of the network, which says nothing about that word


@dataclass(frozen=True)
class LocalCommunity:
    seed: str  # its id
    label: str
    terms: pl.DataFrame  # term, centrality, link (weight of the edge to the seed), ...; most central first
    cohesion: float
    adhesion: float
    neighbourhood_terms: int  # of the radius-one subgraph that it was grown in
    neighbourhood_edges: int


@dataclass(frozen=True)
class Topics:
    text: str
    terms: pl.DataFrame  # term, topic (from 1), centrality (within the topic), matches (contains the text), ...
    energy: float
    edges: int
    left_out: int  # neighbours beyond TOPIC_TERMS


def local_community(network: TermNetwork, term: str) -> LocalCommunity:
    seed = network.find(term)
    around = radius_one(network.adjacency, np.array([seed]))
    subgraph, centre = network.adjacency[around][:, around], int(np.searchsorted(around, seed))
    grown = grow_community(subgraph, centre)
    members = grown.members
    measures = {
        "centrality": eigenvector_centrality(subgraph[members][:, members]),
        "link": subgraph[[centre]].toarray()[0, members],
    }
    terms = network.rows(around[members], **measures).sort("centrality", descending=True, maintain_order=True)
    key, label = network.terms["id", "label"].row(seed)
    return LocalCommunity(key, label, terms, grown.cohesion, grown.adhesion, len(around), subgraph.nnz // 2)


def topics(network: TermNetwork, text: str, at_most: int) -> Topics:
    if at_most < 1 or not fold(text).strip("|"):
        raise WrongCall("Topics need some text, and one group at least.")
    containing = network.terms.filter("shown", pl.col("folded").str.contains(fold(text), literal=True))
    if containing.is_empty():
        raise NotFound(
            "term that contains", text, network.suggest(text), "`finatlas search --passages` finds any phrase."
        )
    seeds = containing["term"].to_numpy()
    around = radius_one(network.adjacency, seeds)
    closeness = network.adjacency[seeds].sum(axis=0) + network.adjacency.sum(axis=1) * np.isin(
        np.arange(len(network.terms)), seeds
    )
    kept = np.sort(around[np.argsort(-closeness[around], kind="stable")[:TOPIC_TERMS]])
    left_out, subgraph = len(around) - len(kept), network.adjacency[kept][:, kept]
    if subgraph.nnz:  # a term without edges belongs to no topic
        linked = np.flatnonzero(np.diff(subgraph.indptr))
        kept, subgraph = kept[linked], subgraph[linked][:, linked]
    groups = spin_glass_groups(subgraph, at_most)
    topic, centrality = np.zeros(len(kept), int), np.zeros(len(kept))
    closest_first = sorted(set(groups), key=lambda group: -closeness[kept[groups == group]].sum())
    for number, group in enumerate(closest_first, 1):
        members = np.flatnonzero(groups == group)
        topic[members], centrality[members] = number, eigenvector_centrality(subgraph[members][:, members])
    terms = network.rows(kept, topic=topic, centrality=centrality, matches=np.isin(kept, seeds))
    terms = terms.sort("topic", "centrality", descending=[False, True], maintain_order=True)
    return Topics(text, terms, energy(subgraph, groups), subgraph.nnz // 2, left_out)


def path_between(network: TermNetwork, first: str, last: str) -> pl.DataFrame:
    """One row for each step: `term`, `next`, their ids as `source` and `target`, and the edge's measures."""
    start = network.find(first)
    language = network.terms["language"][start]
    end = network.find(last)
    twins = network.terms.filter(
        "shown", pl.col("folded").str.contains(f"|{fold(last)}|", literal=True), language=language
    )
    end = end if network.terms["language"][end] == language or twins.is_empty() else twins["term"][0]
    if start == end:
        raise WrongCall(f'"{first}" and "{last}" are the same term. Give two.')
    path = strongest_path(network.adjacency, start, end)
    if not path:
        reason = "" if network.terms["language"][end] == language else " Terms co-occur only within a language."
        raise FinatlasError(f'No path joins "{first}" and "{last}" in {network.within}.{reason}')
    steps = []
    for one, other in pairwise(path):
        (source, term), (target, following) = (network.terms["id", "label"].row(each) for each in (one, other))
        measures = network.links([one, other]).drop("source", "target").row(0, named=True)
        steps.append({"term": term, "next": following, **measures, "source": source, "target": target})
    return pl.DataFrame(steps)
