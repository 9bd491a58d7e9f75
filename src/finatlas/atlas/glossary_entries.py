"""The workspace's terms as glossary entries."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import count

import polars as pl

from finatlas.loader.glossary.entries import Entry, Wording
from finatlas.loader.glossary.listing import phrases_of
from finatlas.loader.languages.folding import LANGUAGES
from finatlas.loader.rows import Row
from finatlas.loader.terms.keys import term_id
from finatlas.queries.reviewed_terms import ReviewedTerms


def head_ids(entry: Entry, terms: ReviewedTerms) -> dict[str, str]:
    """By language, the term of the graph that an entry stands for."""
    ids = {}
    for language in LANGUAGES:
        if language in entry.wordings:
            phrases = map(terms.curation.survivor, phrases_of(entry.wordings[language].terms, language))
            if term := next(filter(terms.row, phrases), None):  # a new label need not be a term itself
                ids[language] = term
    return ids


def combined(earlier: list[Entry], later: list[Entry]) -> list[Entry]:
    """The entries of two glossaries, each id once, since every format takes one id for one concept.

    A later entry replaces one with the same id and preferred terms. One that only has the same id gets "-2" after it.
    """
    replaced = set(map(_identity, later))
    kept = [entry for entry in earlier if _identity(entry) not in replaced]
    taken = {entry.id for entry in kept}
    used = taken | {entry.id for entry in later}
    new_ids = {
        entry.id: next(new for number in count(2) if (new := f"{entry.id}-{number}") not in used)
        for entry in later
        if entry.id and entry.id in taken
    }
    for entry in later:
        entry.id = entry.id and new_ids.get(entry.id, entry.id)
        entry.broader = [new_ids.get(broader, broader) for broader in entry.broader]
    return kept + later


def _identity(entry: Entry) -> tuple[str | None, frozenset[tuple[str, ...]]]:
    return entry.id, frozenset((language, *wording.terms[:1]) for language, wording in entry.wordings.items())


def as_decided(entry: Entry, terms: ReviewedTerms) -> Entry:
    """Change an imported entry only where people have since decided otherwise."""
    curation = terms.curation
    for language, term in head_ids(entry, terms).items():
        wording, row = entry.wordings[language], terms.get(term)
        listed = phrases_of(wording.terms, language)
        for synonym, text in phrases_of([row["term"], *row["forms"]], language).items():
            if (term, "synonyms") in curation.edited and synonym not in listed:
                wording.add_term(text)
        if (term, "label") in curation.edited:
            wording.prefer(row["term"])
        for name in ("definition", "source"):
            if (term, name) in curation.edited:
                setattr(wording, name, row[name])
        if row["status"] != (wording.status or "accepted"):
            wording.status = row["status"]
        if "frequency" in wording.notes and row["frequency"]:
            wording.notes["frequency"] = str(row["frequency"])
    return entry


def corpus_entries(terms: pl.DataFrame, translations: Iterable[tuple[str, str]]) -> list[Entry]:
    """The commonest first. A term shares its entry with its commonest translation in each other language."""
    partners = defaultdict(set)
    for first, second in translations:
        partners[first].add(second)
        partners[second].add(first)
    rows = {row["id"]: row for row in terms.sort(-pl.col("frequency"), "id").iter_rows(named=True)}
    places, entries = {term: place for place, term in enumerate(rows)}, []
    for term in places:
        if term in rows:
            entry = Entry(term)
            for each in (term, *sorted(partners[term] & rows.keys(), key=places.__getitem__)):
                if rows[each]["language"] not in entry.wordings:
                    entry.wordings[each[:2]] = _wording(rows.pop(each))
            entries.append(entry)
    return entries


def _wording(row: Row) -> Wording:
    """Inflections are left out: only forms with another lemma are synonyms."""
    by_id: dict[str, str] = {}
    for text in (row["term"], *row["forms"]):
        by_id.setdefault(term_id(text, row["language"]), text)
    notes = {"frequency": str(row["frequency"])} if row["frequency"] else {}
    return Wording(list(by_id.values()), row["definition"], row["source"], status=row["status"], notes=notes)
