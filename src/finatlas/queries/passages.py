"""The paragraphs behind a term, an edge or any phrase."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
import polars as pl

from finatlas.errors import WrongCall
from finatlas.graph.text_search import TextSearch
from finatlas.loader.languages.folding import fold
from finatlas.loader.record import RUNNING_TEXT
from finatlas.progress import counted
from finatlas.queries.graph import Graph
from finatlas.queries.term_network import TermNetwork

_LONGEST_PHRASE = 1_000
_ACCENTED = {"a": "áàâäã", "e": "éèêë", "i": "íìîï", "o": "óòôöõ", "u": "úùûü", "n": "ñ", "c": "ç", "y": "ÿ", "'": "’"}
_ROWS = pl.Schema(
    {
        "document": pl.String(),
        "page": pl.Int64(),
        "heading": pl.String(),
        "text": pl.String(),
        "company": pl.String(),
        "year": pl.Int64(),
        "language": pl.String(),
        "id": pl.String(),
    }
)


@dataclass(frozen=True)
class Passages:
    rows: pl.DataFrame  # document, page, heading, text, company, year, language, id: those asked for
    by_document: pl.DataFrame  # document, company, year, passages: all of them, every copy counted
    pattern: str  # a regular expression for the words to highlight

    @property
    def total(self) -> int:
        return int(self.by_document["passages"].sum())

    @property
    def summary(self) -> str:
        return f"{counted(self.total, 'passage')} in {counted(len(self.by_document), 'document')}"


def passages_with_terms(
    graph: Graph, network: TermNetwork, terms: Sequence[str], limit: int | None, skip: int
) -> Passages:
    if not terms:
        raise WrongCall("Give one term at least.")
    found, mentions = [network.find(term) for term in terms], network.snapshot.mentions
    holding = (mentions.indices[mentions.indptr[term] : mentions.indptr[term + 1]] for term in found)
    forms = [form for term in found for form in network.terms["forms"][term]]
    return _fetch(graph, network, reduce(np.intersect1d, holding), forms, limit, skip)


def passages_with_phrase(
    graph: Graph, network: TermNetwork, text: TextSearch, phrase: str, limit: int | None, skip: int
) -> Passages:
    if not re.search(r"\w", phrase) or len(phrase) > _LONGEST_PHRASE:
        raise WrongCall(f"Give some words to search for, in {_LONGEST_PHRASE:,} characters at most.")
    return _fetch(graph, network, text.find(phrase), [phrase], limit, skip)


def spelling_pattern(phrases: Sequence[str]) -> str:
    """Matches the phrases as whole words with any accents. Case is for the caller's flags."""

    def letter(character: str) -> str:
        return f"[{character}{_ACCENTED[character]}]" if character in _ACCENTED else re.escape(character)

    spellings = sorted({fold(phrase) for phrase in phrases}, key=lambda spelling: (-len(spelling), spelling))
    words = (["".join(map(letter, word)) for word in re.split(r"[ -]+", spelling) if word] for spelling in spellings)
    return r"(?<!\w)(?:" + "|".join(r"[\s-]+".join(each) for each in words) + r")(?!\w)"


def _fetch(
    graph: Graph, network: TermNetwork, numbers: np.ndarray, forms: Sequence[str], limit: int | None, skip: int
) -> Passages:
    """Prose before headings and tables, copies last, and the documents taking turns."""
    paragraphs, documents = network.snapshot.paragraphs[numbers[network.in_view[numbers]]], network.snapshot.documents
    ranked = paragraphs.with_columns(
        is_copy=~pl.col("duplicate_group").is_first_distinct() & pl.col("duplicate_group").is_not_null(),
        is_fragment=~pl.col("kind").is_in(RUNNING_TEXT) | (pl.col("words") < 12),
    ).sort("is_copy", "is_fragment", pl.int_range(pl.len()).over("document", "is_copy", "is_fragment"), "paragraph")
    wanted = ranked.slice(skip, limit)
    ids = (documents["name"].gather(wanted["document"]) + "#" + wanted["position"].cast(pl.String)).to_list()
    rows = graph.read("passages/by_id", ids=ids).cast(_ROWS) if ids else _ROWS.to_frame()
    counts = paragraphs.group_by("document").len("passages").join(documents, "document")
    counts = counts.select(pl.col("name").alias("document"), "company", "year", "passages")
    return Passages(rows, counts.sort("passages", "document", descending=[True, False]), spelling_pattern(forms))
