"""Complete a document's profile: what its header states, then guesses from its text, then from its name."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

import polars as pl

from finatlas.loader.languages.folding import fold
from finatlas.loader.reading.guesses.company import as_written, guess_company
from finatlas.loader.reading.guesses.excerpts import Excerpts
from finatlas.loader.reading.guesses.kind import form_on_cover, guess_kind, guess_sector, vocabulary_rates
from finatlas.loader.reading.guesses.year import YEAR, guess_year
from finatlas.loader.record import Profile

# What programs write as the title when the author gave none.
_NO_TITLE = re.compile(
    r"^microsoft|untitled|sin título|sans titre|\.\w{3,4}$|powerpoint|_|^\S*$|^form |^(?:slide|diapositiv)", re.I
)
_NAMES_A_DOCUMENT = re.compile(
    r"\b(?:report|accounts|results|statement|prospectus|agreement|contract|informe|memoria|cuentas|resultados|estados?"
    r"|folleto|contrato|pliego|anuncio|anexo|rapport|document|déclaration|contrat)\b",
    re.IGNORECASE,
)
_KINDS_IN_NAMES = {
    "contract": "contract|agreement|contrato?|pliego|pcap|ppt",
    "prospectus": "prospectus|folleto|424b[0-9]",
    "esg_report": "esg|sustainability|sostenibilidad|einf|dpef|rse|csr",
    "interim_report": "interim|10 ?q|q[1-3]|[1-3]t|h1|9m|trimestral|semestral|semestriel",
    "annual_report": "annual|anual|annuel|10 ?k",
}


def guess_profile(paragraphs: pl.DataFrame, stated: Profile, furniture: Sequence[str] = ()) -> Profile:
    """`furniture` holds the running headers that were taken out of the text."""
    title = " ".join((stated.title or "").split())[:200]
    title = "" if _NO_TITLE.search(title) else title
    excerpts = Excerpts.of(paragraphs, [title, *furniture])
    rates = vocabulary_rates(excerpts)
    form = stated.form or form_on_cover(excerpts)
    kind = guess_kind(excerpts, rates, form)
    company = as_written(stated.company, excerpts) if stated.company else guess_company(excerpts, kind)
    year = stated.year or guess_year(excerpts, kind)
    if form:
        title = " ".join(str(part) for part in (company, form, year) if part)
    return replace(
        stated,
        title=title or _title_on_cover(paragraphs),
        company=company,
        year=year,
        kind=kind,
        sector=stated.sector or guess_sector(excerpts, rates, company, kind),
        form=form,
    )


def _title_on_cover(paragraphs: pl.DataFrame) -> str | None:
    cover = paragraphs.head(12).filter(pl.col("text").str.len_chars().is_between(5, 150), pl.col("kind") != "contents")
    lines = [(text.replace("\n", " "), kind) for text, kind in cover.select("text", "kind").iter_rows()]
    named = (text for text, _ in lines if _NAMES_A_DOCUMENT.search(text) and not text.endswith("."))
    return next(named, None) or next((text for text, kind in lines[:5] if kind == "heading"), None)


def complete_from_name(profile: Profile, name: str) -> Profile:
    """Fill what the content left unknown from a name such as "quimera-2024-informe-anual.pdf"."""
    stem = re.sub(r"[-_.\s]+", " ", PurePosixPath(name).stem).strip()
    year = re.search(rf"(?<![0-9]){YEAR}(?![0-9])", stem)
    kinds = {kind: re.search(rf"\b(?:{words})\b", fold(stem)) for kind, words in _KINDS_IN_NAMES.items()}
    kind = next((kind for kind, found in kinds.items() if found), profile.kind)
    # The company is what comes before the year and before every word for a kind of document.
    marks = [found.start() for found in (year, _NAMES_A_DOCUMENT.search(stem), *kinds.values()) if found]
    company = stem[: min(marks, default=0)].strip()
    is_name = re.search(r"[^\W\d]{3}", company) and not re.match("(?i)(?:doc|file|scan|copy|copia)", company)
    return replace(
        profile,
        title=profile.title or stem or name,
        company=profile.company or ((company.title() if company.islower() else company) if is_name else None),
        year=profile.year or (int(year[0]) if year else None),
        kind=kind if profile.kind in (None, "other") else profile.kind,
    )
