"""The per-document stage: the clauses of one contract."""

import logging
from pathlib import Path

import polars as pl

from finatlas.loader.clauses.finder import CLAUSES, ClauseFinder, choose_finder, load_finder, read_card, shipped_finder
from finatlas.loader.clauses.parties import short_names
from finatlas.loader.clauses.segments import Contract
from finatlas.loader.clauses.tagsets import TAGSET_OF_LANGUAGE, is_contract
from finatlas.loader.document import Document

log = logging.getLogger(__name__)


def find_clauses(document: Document, tagset: str | None = None, model: Path | None = None) -> pl.DataFrame:
    """finder.CLAUSES of any document, by `model` or the shipped one for `tagset`, or else for its language."""
    if not model and not (tagset := tagset or TAGSET_OF_LANGUAGE.get(document.profile.language or "")):
        log.warning("%s is neither in Spanish nor in English, so no clauses were sought in it.", document.name)
        return CLAUSES.to_frame()
    return choose_finder(tagset, model).find(Contract(document.paragraphs))


def annotate(document: Document, model: Path | None) -> dict[str, pl.DataFrame]:
    """`spans`: the clauses, with the `first` and `last` position of their paragraphs; and `short_names`."""
    finder = _finder_for(document, model)
    contract = Contract(document.paragraphs if finder else document.paragraphs.clear())
    clauses = finder.find(contract) if finder else CLAUSES.to_frame()
    outline = contract.outline
    first, last = (outline["offset"].search_sorted(clauses[edge], "right") - 1 for edge in ("start", "end"))
    spans = clauses.with_columns(
        first=outline["position"].gather(first),
        last=outline["position"].gather(last),
        start=clauses["start"] - outline["offset"].gather(first),
        end=clauses["end"] - outline["offset"].gather(last),
    )
    return {"spans": spans, "short_names": short_names(outline)}


def _finder_for(document: Document, model: Path | None) -> ClauseFinder | None:
    """A user's model takes the place of the shipped one for its language only."""
    tagset = TAGSET_OF_LANGUAGE.get(document.profile.language or "")
    if not is_contract(document.profile.kind):
        return None
    if model and read_card(model).language == document.profile.language:
        return load_finder(model)
    return shipped_finder(tagset) if tagset else None
