"""Acronyms that a text defines: "return on equity (ROE)", or "ROE (return on equity)"."""

import re
from collections.abc import Iterator

import polars as pl

from finatlas.loader.languages.folding import LANGUAGES, fold
from finatlas.loader.languages.grammar import Kind, grammar_of
from finatlas.loader.terms.keys import split_words

ACRONYMS = pl.Schema({"language": pl.String(), "acronym": pl.String(), "expansion": pl.String()})

_SHORT = r"[A-Z][A-Za-z&+]{0,7}[A-Z]s?"
_LEAD = r"(?:the |an? |or |ou |o |en adelante,? (?:el |la |los |las )?|ci-après,? |hereinafter,? )?"
_DEFINITION = re.compile(rf"\((?:{_LEAD}[\"“«'‘]? ?({_SHORT}) ?[\"”»'’]?[),]|([^\d().;:]{{8,90}})\))")
_SHORT_BEFORE = re.compile(rf"\b({_SHORT}) $")
_WORD = re.compile(r"[^\W\d_]+")


def defined_acronyms(paragraphs: pl.DataFrame) -> pl.DataFrame:
    likely = paragraphs.filter(
        pl.col("language").is_in(LANGUAGES), pl.col("text").str.contains(r"[A-Z]s? \(|\([^)]*[A-Z]{2}")
    )
    rows = {
        (language, acronym, expansion)
        for language, text in likely.select("language", "text").iter_rows()
        for acronym, expansion in _definitions(text, language)
    }
    return pl.DataFrame(sorted(rows), ACRONYMS, orient="row")


def _definitions(text: str, language: str) -> Iterator[tuple[str, str]]:
    for match in _DEFINITION.finditer(text):
        before = text[max(0, match.start() - 120) : match.start()]
        if match[1]:
            if expansion := _expansion(match[1], before.rstrip(), language):
                yield match[1], expansion
        elif (short := _SHORT_BEFORE.search(before[-14:])) and _expansion(short[1], match[2], language) == match[2]:
            yield short[1], match[2]


def _expansion(acronym: str, text: str, language: str) -> str | None:
    """The end of `text` whose initials spell the acronym. Function words may give a letter or not."""
    letters = [letter.lower() for letter in acronym.removesuffix("s") if letter.isalpha()]
    kinds = grammar_of(language).kinds
    text = re.split(r"[.;:|()\n\d]", text)[-1]
    missing = {len(letters)}  # how many letters are left to account for, by each way of reading so far
    for word in reversed(list(_WORD.finditer(text))):
        is_minor = kinds.get(word[0].lower(), Kind.NOUN) <= Kind.CONJUNCTION or len(word[0]) == 1
        initial = fold(word[0][0])
        spelled = {left - 1 for left in missing if left and letters[left - 1] == initial}
        if 0 in spelled and not is_minor:
            expansion = text[word.start() :].rstrip(" \"”»'’,")
            return expansion if len(split_words(expansion)) > 1 or "-" in expansion else None
        missing = spelled | missing if is_minor and len(letters) not in missing else spelled
        if not missing:
            break
    return None
