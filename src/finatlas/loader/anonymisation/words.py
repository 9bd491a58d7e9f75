"""Tokens, and what the shipped lists and the dictionaries know of a word."""

import re
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from finatlas.loader.languages.folding import LANGUAGES, fold

SHIPPED = Path(__file__).with_name("shipped")
LETTERS = re.compile(r"[^\W\d_]+")
# A single line break is no token, since wrapped text breaks anywhere. Nor are Markdown's marks.
_TOKEN = re.compile(r"[^\W\d_]+|\d+|\n[ \t\r]*\n|[^\w\s*#\\]")
_PLAIN = str.maketrans(dict.fromkeys("\xa0\u2007\u2009\u202f\u200b\t", " ") | dict.fromkeys("‐‑‒–−", "-") | {"’": "'"})
_FREQUENT = 1500  # words of each language


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


PARTICLES = word_set("de del la las los da das do dos di du des le van von der den ter el al ben bin i y d o l")
MONTHS = word_set(
    "enero febrero marzo abril mayo junio julio agosto septiembre setiembre octubre noviembre diciembre january "
    "february march april may june july august september october november december janvier fevrier mars avril mai "
    "juin juillet aout septembre octobre novembre decembre lunes martes miercoles jueves viernes sabado domingo"
)
TITLES = word_set(
    "don dona dna dn sr sra sres sras srta senor senora senores senorita dr dra doctor doctora lic ing arq cr cra cdor "
    "excmo excma ilmo ilma fdo mr mrs ms miss messrs mx sir dame prof esq jr monsieur madame mademoiselle mme mlle "
    "maitre mm me"
)


class Token(NamedTuple):
    start: int
    end: int
    text: str
    key: str  # folded


class Span(NamedTuple):
    start: int
    end: int
    kind: str


def plain(text: str) -> str:
    """The text with one kind of space, hyphen, apostrophe and digit, and every character in its place."""
    return re.sub(r"[^\D0-9]", lambda digit: str(int(digit[0])), text.translate(_PLAIN))


@lru_cache(200_000)
def key_of(word: str) -> str:
    return "maria" if word == "Mª" else fold(word) or "¶"


def tokenise(text: str) -> list[Token]:
    return [Token(*found.span(), found[0], key_of(found[0])) for found in _TOKEN.finditer(text)]


@cache
def word_list(name: str) -> tuple[str, ...]:
    """One of the lists that scripts/build_name_tagger.py writes."""
    return tuple((SHIPPED / f"{name}.txt").read_text(encoding="utf-8").split())


@cache
def listed(*names: str) -> frozenset[str]:
    return frozenset(word for name in names for word in word_list(name))


def is_given_name(key: str) -> bool:
    return key in listed("men", "women")


def is_surname(key: str) -> bool:
    return key in listed("surnames")


@lru_cache(200_000)
def in_dictionary(word: str) -> bool:
    return any(word.lower() in _dictionary(language) for language in LANGUAGES)


def frequent_words() -> frozenset[str]:
    """Read from wordfreq and not shipped, because its data is CC BY-SA."""
    from wordfreq import top_n_list

    words = (word for language in LANGUAGES for word in top_n_list(language, _FREQUENT) if in_dictionary(word))
    return frozenset(key_of(part) for word in words for part in LETTERS.findall(word))


@cache
def common_words() -> frozenset[str]:
    """Words of business and law, and each language's most frequent ones unless they are also usual names."""
    return listed("everyday") | (frequent_words() - listed("surnames", "usual_given_names"))


def everyday_words(tokens: list[Token]) -> frozenset[str]:
    """The common words, and those that this text also writes in lower case, outside web addresses."""
    lower = {
        token.key
        for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False)
        if token.text.islower() and before.end < token.start and (token.end < after.start or after.key in ",;")
    }
    return common_words() | {key for key in lower if key in common_words() or not _is_only_a_name(key)}


def _is_only_a_name(key: str) -> bool:
    return (is_given_name(key) or is_surname(key)) and not in_dictionary(key)


@cache
def _dictionary(language: str) -> Any:
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory

    return DefaultDictionaryFactory().get_dictionary(language)
