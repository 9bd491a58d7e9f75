"""Features that count cues: groups of words and phrases that speak for or against an ESG factor.

A word's own weight learns little from a few thousand sentences, while a group's learns from all its members. Cues also
tell "environmental" from "economic environment", which the bag's short stems cannot.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from scipy import sparse

from finatlas.loader.bag_of_words import BagOfWords, Texts

_STEPS = (1, 2, 3)  # a group has a feature for holding at least so many different cues
_USUAL_LENGTH, _SHORTEST, _LONGEST = 180, 30, 700  # characters
_SHARE = 0.15  # beside the bag's row of length one


@dataclass(frozen=True)
class Cues:
    """`source` has "# name" before each group's cues, which commas or lines part. A final * stands for any ending."""

    source: str

    def features(self, texts: Texts) -> np.ndarray:
        """A row for each text: the steps that each group reaches, then the logarithm of its length."""
        spaced = _spaced(texts)
        # At each place the longest cue wins, and its words count for no other.
        cues = spaced.str.extract_many(sorted(self._groups, key=len, reverse=True), leftmost=True)
        found = cues.to_frame("cue").with_row_index("row").explode("cue").drop_nulls().unique()
        groups = found["cue"].replace_strict(self._groups, return_dtype=pl.Int32)
        counts = np.zeros((len(spaced), self.source.count("#")), np.int32)
        np.add.at(counts, (found["row"].to_numpy(), groups.to_numpy()), 1)
        length = np.log(spaced.str.len_bytes().to_numpy().clip(_SHORTEST, _LONGEST) / _USUAL_LENGTH)
        return np.column_stack([*(counts >= step for step in _STEPS), length]).astype(np.float32)

    @cached_property
    def _groups(self) -> dict[str, int]:
        """The number of each cue's group, by its spaced spelling."""
        bodies = (group.partition("\n")[2].strip().replace("\n", ",") for group in self.source.split("#")[1:])
        cues = [(cue, number) for number, body in enumerate(bodies) for cue in body.split(",")]
        spellings = _spaced([cue.strip(" *") for cue, _ in cues])
        return {
            spelling.rstrip() if cue.endswith("*") else spelling: number
            for spelling, (cue, number) in zip(spellings, cues, strict=True)
        }


def _spaced(texts: Texts) -> pl.Series:
    """Bare words, each between two spaces of its own, so that a plain search finds whole words even side by side."""
    bare = pl.Series(texts, dtype=pl.String).fill_null("").str.to_lowercase()
    accented = bare.str.contains(r"[\p{L}\p{M}\p{No}--a-z]").arg_true()  # normalising is slow and often needless
    bare.scatter(accented, bare.gather(accented).str.normalize("NFKD").str.replace_all(r"\p{M}", ""))
    words = bare.str.replace_all(r"[^a-z0-9 ]+ ?", " ")
    return " " + words.str.replace_all(" ", "  ", literal=True) + " "


@dataclass(frozen=True)
class CuedBag(BagOfWords):
    """The bag's features, then those of the cues."""

    cues: Cues

    @classmethod
    def of(cls, bag: BagOfWords, cues: Cues) -> "CuedBag":
        return cls(bag.words, bag.pairs, bag.idf, bag.letters, cues)

    def transform(self, texts: Texts) -> sparse.csr_array:
        cued = sparse.csr_array(_SHARE * self.cues.features(texts))
        return sparse.hstack([super().transform(texts), cued], format="csr")

    def to_arrays(self) -> dict[str, np.ndarray]:
        return super().to_arrays() | {"cues": np.frombuffer(self.cues.source.encode(), np.uint8)}
