"""Ids and readable labels for the communities that Leiden finds, and the names that people gave them."""

from collections.abc import Iterable

import polars as pl

from finatlas.loader.graph_tables import GraphTables
from finatlas.workspace.decisions import Decision

LEADERS = 30  # the terms by which a renamed community is known again
_LABEL_TERMS = 3


def rank_members(terms: pl.DataFrame, edges: pl.DataFrame, groups: pl.DataFrame) -> pl.DataFrame:
    """`terms` with `eigenvector`, `community` (its leading term's id) and `rank` by strength inside it, from 1."""
    terms = terms.join(groups, "term", "left", maintain_order="left").with_columns(pl.col("eigenvector").fill_null(0))
    inner = edges.filter(terms["group"].gather(edges["start"]) == terms["group"].gather(edges["end"]))
    ends = pl.concat([inner.select(term=pl.col(end).cast(pl.UInt32), strength="weight") for end in ("start", "end")])
    strength = ends.group_by("term").agg(pl.sum("strength").round(6))
    community = pl.col("language"), pl.col("group")
    in_one = pl.col("group").is_not_null()
    return (
        terms.join(strength, "term", "left")
        .sort("strength", "id", descending=[True, False], nulls_last=True)
        .with_columns(
            community=pl.when(in_one).then(pl.first("id").over(community)),
            rank=pl.when(in_one).then(pl.int_range(1, pl.len() + 1).over(community)),
        )
        .drop("group", "strength")
        .sort("term")
    )


def add_communities(tables: GraphTables, terms: pl.DataFrame, decisions: Iterable[Decision]) -> None:
    """`terms` comes from `rank_members`."""
    communities = describe_communities(terms, decisions).drop("leaders").with_row_index("key")
    members = terms.join(communities["id", "key"], left_on="community", right_on="id", maintain_order="left")
    tables.nodes["Term"] = tables.nodes["Term"].with_columns(terms["eigenvector"])
    tables.nodes["Community"] = communities
    tables.relationships["Term", "IN_COMMUNITY", "Community"] = members.select(start="term", end="key", rank="rank")


def describe_communities(terms: pl.DataFrame, decisions: Iterable[Decision]) -> pl.DataFrame:
    """`id`, `label`, `language`, `size` and `leaders` (term ids), largest first. `decisions` are renames."""
    members = terms.filter(pl.col("community").is_not_null()).sort("rank")
    communities = (
        members.group_by("community")
        .agg(pl.col("label").head(LEADERS), pl.first("language"), size=pl.len(), leaders=pl.col("id").head(LEADERS))
        .rename({"community": "id"})
        .sort("size", "id", descending=[True, False])
    )
    names = _follow_names(members, decisions)
    labels = [names.get(key) or _label(leaders) for key, leaders in communities["id", "label"].iter_rows()]
    return communities.with_columns(label=pl.Series(labels, dtype=pl.String))


def _label(leaders: list[str]) -> str:
    """The strongest members that share no word, with phrases before single words, which say less."""
    chosen: list[str] = []
    for label in sorted(leaders, key=lambda label: leaders.index(label) + (0 if " " in label else 6)):
        words = {word[:6] for word in label.lower().split() if len(word) > 3}
        if not any(word[:6] in words for other in chosen for word in other.lower().split()):
            chosen.append(label)
    return " · ".join(chosen[:_LABEL_TERMS])


def _follow_names(members: pl.DataFrame, decisions: Iterable[Decision]) -> dict[str, str]:
    """A name goes to the community that now holds most of the named one's leaders, if that is a third of them."""
    names = {}
    for decision in decisions:
        heirs = members.filter(pl.col("id").is_in(decision.targets))["community"].value_counts()
        if len(heirs):
            heir, shared = heirs.sort("count", "community", descending=[True, False]).row(0)
            if 3 * shared >= len(decision.targets):
                names[heir] = decision.value
    return names
