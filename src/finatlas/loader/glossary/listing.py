"""What an imported glossary means for the graph: the phrases to match, and what to say of their terms."""

import re
from collections.abc import Iterable
from typing import Any

from finatlas.loader.glossary.entries import Entry
from finatlas.loader.languages.folding import LANGUAGES
from finatlas.loader.languages.grammar import Kind, grammar_of
from finatlas.loader.terms.keys import term_id
from finatlas.loader.terms.known import is_acronym
from finatlas.loader.terms.selection import needs_capitals

_BRACKETED = re.compile(r"([^()]+) \(([^()]+)\)")


def listing_of(entries: Iterable[Entry]) -> list[list[dict[str, Any]]]:
    """For each entry, its wordings in the languages of the graph, as a `glossary.import` decision holds them."""
    listing = []
    for entry in entries:
        wordings = [_listed(entry, language) for language in LANGUAGES if language in entry.wordings]
        listing.append([wording for wording in wordings if wording])
    _lower_headwords([wording["phrases"] for wordings in listing for wording in wordings])
    return [wordings for wordings in listing if wordings]


def phrases_of(terms: Iterable[str], language: str) -> dict[str, str]:
    """The phrases that stand for a wording in running text, by id, the preferred one first."""
    phrases: dict[str, str] = {}
    for term in terms:
        for phrase in _readings(term):
            if not _is_function_word(phrase, language):
                phrases.setdefault(term_id(phrase, language), phrase)
    return phrases


def _listed(entry: Entry, language: str) -> dict[str, Any]:
    wording = entry.wordings[language]
    facts = {
        "phrases": phrases_of(wording.terms, language),
        "definition": entry.definition_in(language),
        "source": entry.source_in(language),
        "status": wording.status,
    }
    return {name: fact for name, fact in facts.items() if fact} if facts["phrases"] else {}


def _lower_headwords(wordings: list[dict[str, str]]) -> None:
    """In a glossary typed in capitals, "DEUDA" is no acronym, which would match only where the text has capitals."""
    words = [
        (phrases, term)
        for phrases in wordings
        for term, text in phrases.items()
        if text.isupper() and len(text) > 3 and (" " in text or needs_capitals(text, term[:2]))
    ]
    for phrases, term in words if 2 * len(words) > len(wordings) else ():
        phrases[term] = phrases[term].lower()


def _is_function_word(phrase: str, language: str) -> bool:
    """A thesaurus's French "son" is sound, but nearly every "son" in a report is a possessive."""
    kind = grammar_of(language).kinds.get(phrase.lower(), Kind.NOUN)
    return kind <= Kind.FUNCTION and kind != Kind.VERB and not is_acronym(phrase)


def _readings(term: str) -> list[str]:
    """A bracketed acronym is a phrase too. "Security (finance)" stays whole: the bare word may mean another thing."""
    match = _BRACKETED.fullmatch(term)
    if match and is_acronym(match[1]) != is_acronym(match[2]):
        return sorted(match.groups(), key=is_acronym)
    return [term] if any(map(str.isalnum, term)) else []
