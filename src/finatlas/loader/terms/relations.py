"""NARROWER_THAN and TRANSLATES, between the terms of a vocabulary."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import combinations

import polars as pl

from finatlas.loader.languages.grammar import LINKS, Kind, grammar_of
from finatlas.loader.terms.keys import term_id, word_key
from finatlas.loader.terms.known import is_acronym, shipped_glossary

EDGES = pl.Schema({"start": pl.UInt32(), "end": pl.UInt32()})


def narrower_terms(numbers: Mapping[str, int]) -> pl.DataFrame:
    """From each term to the longest one that it adds modifiers to. `numbers` has the number of the term of each id."""
    links = {language: _link_keys(language) for language in {term.partition(":")[0] for term in numbers}}
    pairs = []
    for term, number in numbers.items():
        language, _, key = term.partition(":")
        for broader in _shortenings(key.split(" "), links[language], grammar_of(language).head_first):
            if (other := numbers.get(f"{language}:{' '.join(broader)}")) is not None:
                pairs.append((number, other))
                break
    return _edges(pairs)


def _link_keys(language: str) -> dict[str, Kind]:
    kinds = grammar_of(language).kinds
    return {word_key(word, language): kind for word, kind in kinds.items() if kind in LINKS} | {",": Kind.CONJUNCTION}


def _shortenings(words: list[str], links: Mapping[str, Kind], head_first: bool) -> Iterable[list[str]]:
    """The phrases that keep the head and lose modifiers, longest first."""
    joints = [place for place, word in enumerate(words) if word in links]
    if any(links[words[place]] == Kind.CONJUNCTION for place in joints):
        return []  # "profit and loss" is no kind of loss
    if head_first:
        return (words[:end] for end in range(len(words) - 1, 0, -1))
    end = joints[0] if joints else len(words)  # in "net cost of debt" the head is "cost"
    shorter = [words[start:] for start in range(1, end)]
    return shorter + [words[start:end] for start in range(end)] if joints else shorter


def translations(numbers: Mapping[str, int], decided: Iterable[tuple[str, str]]) -> pl.DataFrame:
    """Equivalents by the shipped glossary and by people's own, each pair once. Nothing is guessed from spelling."""
    pairs = [(numbers[first], numbers[second]) for first, second in decided if first in numbers and second in numbers]
    languages = sorted({term.partition(":")[0] for term in numbers})
    if len(languages) > 1:
        entries: dict[int, set[tuple[str, int]]] = defaultdict(set)
        for entry, language, text in shipped_glossary().filter(pl.col("language").is_in(languages)).iter_rows():
            number = numbers.get(term_id(text, language))
            if number is not None and not (is_acronym(text) and len(text) < 3):
                entries[entry].add((language, number))
        for terms in entries.values():
            pairs += [(first, second) for (one, first), (other, second) in combinations(terms, 2) if one != other]
    return _edges((min(pair), max(pair)) for pair in pairs)


def _edges(pairs: Iterable[tuple[int, int]]) -> pl.DataFrame:
    return pl.DataFrame(sorted({(start, end) for start, end in pairs if start != end}), EDGES, orient="row")
