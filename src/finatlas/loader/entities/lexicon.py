"""The word lists in `words/`, and what a dictionary knows of a word."""

import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from finatlas.loader.languages.folding import LANGUAGES, fold

_FOLDER = Path(__file__).with_name("words")

ROLES = (
    "affiliate",
    "agent",
    "counterparty",
    "guarantor",
    "insurer",
    "issuer",
    "seller",
    "servicer",
    "trustee",
    "underwriter",
)


@cache
def rules(name: str) -> dict[str, Any]:
    """The contents of words/NAME.toml."""
    return tomllib.loads((_FOLDER / f"{name}.toml").read_text(encoding="utf-8"))


def _words(kind: str) -> frozenset[str]:
    return frozenset(word for language in LANGUAGES for word in rules(language)["words"][kind].split())


STOP = _words("stop")
LINKS = _words("links")
CONJUNCTIONS = _words("conjunctions")
BANKS = _words("banks")
FIRMS = _words("firms")
TRADES = _words("trades")
INSTITUTIONS = _words("institutions")
GENERIC = _words("generic")
CAPACITIES = _words("capacities")
PLACES = _words("places")
HEADS = BANKS | FIRMS | TRADES | INSTITUTIONS
ARTICLES = frozenset({"the", "el", "la", "los", "las", "le", "les", "l'"})

# Each spelling, without dots or spaces, to the form's short name.
LEGAL_FORMS = {
    spelling.replace(" ", ""): form
    for form, spellings in rules("legal_forms")["forms"].items()
    for spelling in spellings.split("|")
}

# Each line: the name, then the other names.
WELL_KNOWN = [
    line.split("|")
    for line in (_FOLDER / "well_known.txt").read_text(encoding="utf-8").splitlines()
    if not line.startswith("#")
]


@lru_cache(200_000)
def bare(word: str) -> str:
    """A word as the lists spell it: no capitals, accents or dots."""
    return (word.lower() if word.isascii() else fold(word)).replace(".", "")


@lru_cache(200_000)
def word_kind(word: str, language: str) -> str:
    """ "common" (valley), "proper" (Morgan, London), "acronym" (UK, 2006-HE1) or "coined" (Akamai)."""
    plain, lower = bare(word), word.lower()
    if plain in PLACES:
        return "proper"
    if plain in GENERIC or plain in HEADS or plain in STOP:
        return "common"
    if len(plain) < 3 or any(character.isdigit() for character in plain):
        return "acronym"
    if "-" in word or "/" in word:
        kinds = {word_kind(part, language) for part in word.replace("/", "-").split("-") if part}
        return next((kind for kind in ("coined", "proper") if kind in kinds), "common")
    dictionaries = [_dictionary(each) for each in {language, "en"}]
    if any(word.capitalize() in dictionary for dictionary in dictionaries):
        return "proper"
    if any(lower in dictionary for dictionary in dictionaries):
        return "common"
    return "acronym" if len(plain) < 6 and word[:2].isupper() else "coined"


@cache
def _dictionary(language: str) -> Any:
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory

    return DefaultDictionaryFactory().get_dictionary(language)
