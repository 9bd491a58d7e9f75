"""The parts of a document that guesses look at, so that their cost does not grow with its length."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import polars as pl
from ahocorasick_rs import AhoCorasick, Implementation

_OPENING_CHARACTERS = 6_000
_SAMPLE_CHARACTERS = 120_000


@dataclass(frozen=True)
class Excerpts:
    opening: str  # the first paragraphs, one to a line
    labels: str  # the title in the file's properties, and the running headers
    sample: str  # paragraphs taken evenly from the whole

    @classmethod
    def of(cls, paragraphs: pl.DataFrame, labels: Sequence[str]) -> "Excerpts":
        texts = paragraphs.filter(pl.col("kind") != "contents")["text"]
        ends = texts.str.len_chars().cum_sum()
        opening = texts.head(int((ends < _OPENING_CHARACTERS).sum()) + 1)
        sample = texts.gather_every(int(texts.str.len_chars().sum()) // _SAMPLE_CHARACTERS + 1)
        return cls("\n".join(opening), "\n".join(labels), "\n".join(sample))

    @property
    def thousands_of_words(self) -> float:
        """In the sample. A very short text counts as longer, so that one word in it proves nothing."""
        return max(len(self.sample) / 6_500, 0.5)


def find_all(text: str, pattern: str) -> list[str]:
    """`re.findall` in linear time, with Unicode classes."""
    return pl.Series([text]).str.extract_all(pattern).explode().drop_nulls().to_list()


def count_phrases(text: str, phrases: Collection[str]) -> Counter[str]:
    search = AhoCorasick(phrases, implementation=Implementation.NoncontiguousNFA)  # the quickest to build
    return Counter(search.find_matches_as_strings(text, overlapping=True))
