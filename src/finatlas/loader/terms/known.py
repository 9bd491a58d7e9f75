"""The terms that a model knows before it reads any text: the shipped glossary, or the list that it was trained on."""

from collections.abc import Iterable
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import polars as pl

from finatlas.loader.languages.grammar import Kind, grammar_of
from finatlas.loader.terms.hashing import BASE, Array, HashTable, hash_keys, pick
from finatlas.loader.terms.keys import phrase_key, word_key
from finatlas.loader.terms.phrases import PhraseIndex
from finatlas.loader.terms.words import zipf

COMMON = 3.3  # the Zipf frequency from which a string of letters is an ordinary word
SHIPPED = Path(__file__).with_name("shipped")


@cache
def shipped_glossary() -> pl.DataFrame:
    """`entry`, `language` and `text`. The texts of one entry are synonyms and equivalents."""
    files = [
        pl.read_csv(file.read_bytes(), separator="\t", quote_char=None, infer_schema=False)
        for file in sorted(SHIPPED.glob("*.tsv"))
    ]
    cells = pl.concat(files).with_row_index("entry").unpivot(index="entry", variable_name="language", value_name="text")
    texts = cells.with_columns(pl.col("text").str.split("|")).explode("text")
    return texts.with_columns(pl.col("text").str.strip_chars()).filter(pl.col("text") != "")


def is_acronym(text: str) -> bool:
    return " " not in text and sum(map(str.isupper, text)) >= max(2, len(text) / 3)


class KnownTerms:
    """A list of terms in one language, and how it uses each word."""

    def __init__(self, texts: Iterable[str], language: str) -> None:
        self.language = language
        self.spellings: dict[str, str] = {}  # by key
        for text in texts:
            key = phrase_key(text, language)
            first = self.spellings.setdefault(key, text) if key else text
            if is_acronym(first) and not is_acronym(text) and zipf(text.lower(), language) >= COMMON:
                self.spellings[key] = text  # "cap" must match although "CAP" is listed too
        self.keys = list(self.spellings)
        self.index = PhraseIndex(self.keys)

    def holds(self, hashes: Array) -> Array:
        return self.index.table.find(hashes) >= 0

    def uses(self, role: str, hashes: Array) -> Array:
        """How many terms have each word as their "head" or as a "modifier", or have each "pair" of adjacent words."""
        table, counts = self._uses[role]
        return pick(counts, table.find(hashes))

    @cached_property
    def _uses(self) -> dict[str, tuple[HashTable, Array]]:
        grammar = grammar_of(self.language)
        closed = {word_key(word, self.language) for word, kind in grammar.kinds.items() if kind <= Kind.CONJUNCTION}
        terms = [words for key in self.keys if (words := [word for word in key.split(" ") if word not in closed])]
        values = hash_keys([word for words in terms for word in words]).values
        lengths = np.array([len(words) for words in terms], np.int64)
        is_last, is_first = np.zeros((2, len(values)), bool)
        is_last[np.cumsum(lengths) - 1] = is_first[np.cumsum(lengths) - lengths] = True
        is_head = is_first if grammar.head_first else is_last
        roles = {
            "head": values[is_head],
            "modifier": values[~is_head],
            "pair": values[~is_last] * BASE + values[~is_first],
        }
        counted = {role: np.unique(hashes, return_counts=True) for role, hashes in roles.items()}
        return {role: (HashTable(hashes), counts) for role, (hashes, counts) in counted.items()}
