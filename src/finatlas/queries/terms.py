"""Lists of terms."""

from typing import Any

import polars as pl

from finatlas.errors import WrongCall
from finatlas.loader.languages.folding import fold
from finatlas.queries.term_network import TermNetwork

ORDERS = ("termhood", "frequency", "eigenvector")
_LISTED = ("language", "frequency", "termhood", "eigenvector", "status", "community", "forms", "definition", "id")


def list_terms(network: TermNetwork, order: str, status: str | None, limit: int | None) -> pl.DataFrame:
    if order not in ORDERS:
        raise WrongCall(f'Terms cannot be ordered by "{order}". Choose {", ".join(ORDERS)}.')
    terms = network.terms
    if status == "rejected":
        terms = terms.filter(pl.col("language").is_in(network.languages), status=status)
    else:
        terms = terms.filter("shown", pl.col("status") == status if status else True)
    return _listed(terms.sort(order, "frequency", descending=True, maintain_order=True), limit)


def search_terms(network: TermNetwork, text: str, limit: int | None) -> pl.DataFrame:
    """Terms with a form that contains `text`: equal ones first, then whole words, then by frequency."""
    wanted, spellings = fold(text), pl.col("folded").str
    if not wanted.strip("|"):
        raise WrongCall("Give some text to search for.")
    words = spellings.replace_all(r"[|'-]", " ").str
    fits = (
        spellings.contains(f"|{wanted}|", literal=True),
        words.contains(f" {wanted} ", literal=True),
        words.contains(f" {wanted}", literal=True),
    )
    found = network.terms.filter("shown", spellings.contains(wanted, literal=True))
    return _listed(found.sort(*fits, "frequency", descending=True, maintain_order=True), limit)


def describe_term(network: TermNetwork, text: str) -> dict[str, Any]:
    term, pairs = network.find(text), network.snapshot.translations
    partners = pl.concat([pairs.filter(start=term)["end"], pairs.filter(end=term)["start"]]).unique().sort()
    return _listed(network.terms[term], 1).row(0, named=True) | {
        "translations": network.terms["id"].gather(partners).to_list()
    }


def _listed(terms: pl.DataFrame, limit: int | None) -> pl.DataFrame:
    return terms.slice(0, limit).select(pl.col("label").alias("term"), *_LISTED)
