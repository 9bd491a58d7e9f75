"""Two slices side by side, and counts by company and year."""

from collections.abc import Mapping

import numpy as np
import polars as pl
from scipy import sparse

from finatlas.errors import FinatlasError
from finatlas.loader.languages.folding import LANGUAGES
from finatlas.network.keyness import log_likelihood, log_ratio
from finatlas.queries.term_network import TermNetwork

SIGNIFICANT = 3.84  # G² at p < 0.05
_LEAST_RATIO = 0.5  # bits; in millions of words even a trivial difference is significant


def equivalents(network: TermNetwork) -> pl.DataFrame:
    """`term` and `item`, which terms that translate each other share: the lowest of their numbers."""
    from scipy.sparse.csgraph import connected_components

    pairs, size = network.snapshot.translations, len(network.terms)
    links = sparse.coo_array(
        (np.ones(len(pairs)), (pairs["start"].to_numpy(), pairs["end"].to_numpy())), shape=(size, size)
    )
    groups = network.terms.select("term", "status", item=pl.Series(connected_components(links, directed=False)[1]))
    return groups.filter(pl.col("status") != "rejected").select("term", pl.min("term").over("item").alias("item"))


def with_translations(network: TermNetwork, term: int) -> np.ndarray:
    items = equivalents(network)
    return items.filter(item=items.filter(term=term)["item"][0])["term"].to_numpy()


def distinctive_terms(first: TermNetwork, second: TermNetwork) -> pl.DataFrame:
    """A term and its translations count as one, against the words of the languages that it has a term in.

    So a Spanish term without an English equivalent is never compared with English text.
    """
    items = equivalents(first)
    spoken = first.terms.select("term", "language").join(items, "term").select("item", "language").unique()
    sides = [
        _tally(side, items, spoken.join(_words(side), "language").group_by("item").agg(pl.sum("words")))
        for side in (first, second)
    ]
    commonest = (
        first.terms.select(
            "term",
            "label",
            "id",
            seen=first.terms["frequency"] * first.terms["shown"] + second.terms["frequency"] * second.terms["shown"],
        )
        .join(items, "term")
        .filter(pl.col("seen") > 0)
        .sort("seen", "id", descending=[True, False])
        .group_by("item")
        .agg(pl.first("label").alias("term"), pl.first("id"), pl.col("label").slice(1).alias("equivalents"))
    )
    return _contrast(*sides).join(commonest, "item", maintain_order="left").select("term", pl.exclude("term", "item"))


def distinctive_concepts(first: TermNetwork, second: TermNetwork, placements: pl.DataFrame) -> pl.DataFrame:
    """`placements` has `term` and `item`, a concept's name."""
    names = placements.select("item").unique()
    sides = [
        _tally(side, placements, names.with_columns(words=_words(side)["words"].sum())) for side in (first, second)
    ]
    return _contrast(*sides).select(pl.col("item").alias("concept"), pl.exclude("item"))


def trend(network: TermNetwork, items: Mapping[str, np.ndarray]) -> pl.DataFrame:
    """`item`, `company`, `year`, `count`, `words` and `per_10k_words`, over text in the languages of each item."""
    documents, parts = network.snapshot.documents["document", "company", "year"], []
    for name, terms in items.items():
        spoken = network.paragraphs.filter(pl.col("language").is_in(network.terms["language"].gather(terms).to_list()))
        counted = documents.with_columns(count=pl.Series(network.by_document[:, terms].sum(axis=1), dtype=pl.Int64))
        counted = counted.join(spoken.group_by("document").agg(pl.sum("words").cast(pl.Int64)), "document")
        totals = (
            counted.group_by("company", "year").agg(pl.sum("count", "words")).sort("company", "year", nulls_last=True)
        )
        parts.append(totals.select(pl.lit(name).alias("item"), pl.all()))
    return with_rate(pl.concat(parts))


def with_rate(counts: pl.DataFrame) -> pl.DataFrame:
    return counts.with_columns(per_10k_words=10_000 * pl.col("count") / pl.col("words"))


def _words(network: TermNetwork) -> pl.DataFrame:
    words = network.paragraphs.filter(pl.col("language").is_in(LANGUAGES)).group_by("language").agg(pl.sum("words"))
    if words.is_empty():
        raise FinatlasError(f"The slice ({network.within}) holds no text, so there is nothing to compare. Widen it.")
    return words


def _tally(network: TermNetwork, members: pl.DataFrame, words: pl.DataFrame) -> pl.DataFrame:
    """`item`, `count`, `words`, and `spread`: whether it is more than one document's habit."""
    items = words.sort("item").with_row_index("column")
    members = members.join(items, "item")
    places = (members["term"].to_numpy(), members["column"].to_numpy())
    counts = network.by_document @ sparse.csc_array(
        (np.ones(len(members), np.int64), places), shape=(len(network.terms), len(items))
    )
    documents = (counts > 0).sum(axis=0)
    return items.select(
        "item",
        "words",
        count=pl.Series(counts.sum(axis=0)),
        spread=pl.Series(documents >= (2 if network.has_document.sum() > 3 else 1)),
    )


def _contrast(first: pl.DataFrame, second: pl.DataFrame) -> pl.DataFrame:
    """Strongest first, whichever its `side`."""
    both = first.join(second, "item", suffix="_second")
    samples = [
        both[column].cast(pl.Float64).to_numpy() for column in ("count", "words", "count_second", "words_second")
    ]
    keyness = pl.col("keyness")
    return (
        both.with_columns(keyness=pl.Series(log_likelihood(*samples)), log_ratio=pl.Series(log_ratio(*samples)))
        .filter(keyness.abs() >= SIGNIFICANT, pl.col("log_ratio") * keyness.sign() >= _LEAST_RATIO)
        .filter(pl.when(keyness > 0).then("spread").otherwise("spread_second"))
        .sort(keyness.abs(), "item", descending=[True, False])
        .select(
            "item",
            side=pl.when(keyness > 0).then(pl.lit("first")).otherwise(pl.lit("second")),
            keyness=keyness,
            log_ratio="log_ratio",
            first_count="count",
            second_count="count_second",
            first_per_10k=10_000 * pl.col("count") / pl.col("words"),
            second_per_10k=10_000 * pl.col("count_second") / pl.col("words_second"),
        )
    )
