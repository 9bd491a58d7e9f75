"""The stable id of a phrase: its language and its key, the same for every inflection, case and hyphenation.

Keys come from rules, not from a dictionary, so that no library's update changes an id. Words lose their plural, case
and accents, and an article after a preposition goes: "Gestión de los Riesgos" and "gestión del riesgo" are both
"es:gestion de riesgo".
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

import polars as pl

from finatlas.loader.languages.folding import fold
from finatlas.loader.languages.grammar import LINKS, Kind, grammar_of

# Read by both Python and polars. An elided word, a word with its inner marks ("long-term", "I+D"), or one other mark.
TOKEN = (
    r"(?:[cdjlnsCDJLNS]|[qQ][uU]|[jJ]usqu|[lL]orsqu)['’]"
    r"|\d+(?:[.,]\d+)+"
    r"|\w+(?:[-‐‑&+'’]\w+)*(?:['’]\B)?"
    r"|[^ ]"
)
_TOKEN = re.compile(TOKEN)
_TIGHT = re.compile(r"(?i)(?<=\b[cdjlns]['’]) |(?<=\bqu['’]) |(?<=[(/]) | (?=[,)/])|['’]$")
_HYPHEN = re.compile("[-‐‑]")
_POSSESSIVE = re.compile("(?<=..)'s?$")


def term_id(text: str, language: str) -> str:
    """`term_id("Deudas netas", "es") == "es:deuda neta"`."""
    return f"{language}:{phrase_key(text, language)}"


def term_ids(texts: Iterable[str], language: str) -> pl.Series:
    """`term_id` of each text, in order."""
    return pl.Series("id", [term_id(text, language) for text in texts], pl.String)


def phrase_key(text: str, language: str) -> str:
    return _join_keys(split_words(text), language) or fold(text)


def split_words(text: str) -> list[str]:
    return _TOKEN.findall(" ".join(unicodedata.normalize("NFC", text).split()))


def join_words(words: Iterable[str]) -> str:
    """Tokens as they are usually written."""
    return _TIGHT.sub("", " ".join(words))


@lru_cache(maxsize=1 << 16)
def word_key(word: str, language: str) -> str:
    """The key of one token; that of a hyphenated one has several words."""
    grammar = grammar_of(language)
    lower = word.lower()
    if not lower.isalnum():
        lower = lower.replace("’", "'")
        parts = _HYPHEN.split(lower)
        if len(parts) > 1 and all(parts):
            return _join_keys(parts, language) or lower
        if lower not in grammar.spellings:
            lower = _POSSESSIVE.sub("", lower)
    bare = lower if lower.isascii() else fold(lower) or lower
    return grammar.spellings.get(bare) or grammar.stem(lower, bare)


def _join_keys(words: list[str], language: str) -> str:
    kinds, keys, after_link = grammar_of(language).kinds, [], True
    for word in words:
        kind = kinds.get(word.lower().replace("’", "'"))
        if not (after_link and kind == Kind.ARTICLE):
            keys.append(word_key(word, language))
        after_link = kind in LINKS
    return " ".join(keys)
