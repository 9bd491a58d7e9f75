"""Co-occurrence edges of a corpus: which paragraphs count, and the matrices that `network` works on."""

from dataclasses import fields
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from scipy import sparse

from finatlas.network.association import Associations, associate_by_language

if TYPE_CHECKING:
    from finatlas.loader.corpus import Corpus
    from finatlas.loader.terms.vocabulary import Vocabulary


STRONGEST_PER_NODE = 200


def counted_paragraphs(paragraphs: pl.DataFrame) -> list[np.ndarray]:
    """For each language, the first paragraph of each group of near-duplicates among `paragraphs`."""
    counted = paragraphs.filter(pl.col("duplicate_group").is_first_distinct()).drop_nulls(
        ["language", "duplicate_group"]
    )
    return [part["paragraph"].to_numpy() for _, part in sorted(counted.partition_by("language", as_dict=True).items())]


def mention_matrix(mentions: pl.DataFrame, item: str, paragraphs: int, items: int) -> sparse.csr_array:
    """Paragraphs by items. A row of `mentions` without a `count` is one mention."""
    counts = mentions["count"].to_numpy() if "count" in mentions.columns else np.ones(len(mentions))
    places = tuple(mentions[column].to_numpy().astype(np.int32) for column in ("paragraph", item))
    return sparse.csr_array((counts.astype(np.int32), places), shape=(paragraphs, items))


def edge_table(associations: Associations) -> pl.DataFrame:
    return pl.DataFrame({each.name: getattr(associations, each.name) for each in fields(associations)})


def occurs_with(corpus: "Corpus", vocabulary: "Vocabulary", mentions: pl.DataFrame) -> pl.DataFrame:
    """Edges from each `key` of `mentions` (`paragraph`, `key`) to terms, with the columns of `Associations`."""
    size = len(corpus.paragraphs)
    keys = mention_matrix(mentions, "key", size, int(mentions["key"].to_numpy().max(initial=0)) + 1)
    terms = mention_matrix(vocabulary.mentions, "term", size, len(vocabulary.terms))
    edges = edge_table(associate_by_language(keys, terms, counted_paragraphs(corpus.paragraphs), corpus.minimum_count))
    # An entity or a concept meets thousands of terms by a little more than chance; the strongest say what it is about.
    strongest = edges.sort("start", "weight", "end", descending=[False, True, False])
    return strongest.filter(pl.int_range(pl.len()).over("start") < STRONGEST_PER_NODE)
