"""The tagger's view of a text: a list of words, of which some begin a sentence and some end one."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from finatlas.loader.sentences.rules import Span

_WORD = re.compile(r"\S+")


@dataclass(frozen=True)
class Boundaries:
    """A flag for each word."""

    begins: np.ndarray
    ends: np.ndarray


@dataclass(frozen=True)
class WordList:
    """The words of a text are what white space separates, as in FinSBD."""

    text: str
    words: list[str]
    starts: np.ndarray  # characters
    stops: np.ndarray

    @classmethod
    def of(cls, text: str) -> Self:
        spans = np.array([word.span() for word in _WORD.finditer(text)], np.int64).reshape(-1, 2)
        return cls(text, _WORD.findall(text), spans[:, 0], spans[:, 1])

    def bare(self) -> Self:
        """The same words, without the line ends that give headings away."""
        return self.of(" ".join(self.words))

    def spaces(self) -> list[str]:
        """The white space before each word but the first."""
        return [self.text[stop:start] for stop, start in zip(self.stops[:-1], self.starts[1:], strict=True)]

    def mark(self, spans: Iterable[Span]) -> Boundaries:
        """The first and the last word that each span touches."""
        edges = np.array(list(spans), np.int64).reshape(-1, 2)
        firsts = np.searchsorted(self.stops, edges[:, 0], side="right")
        lasts = np.searchsorted(self.starts, edges[:, 1], side="left") - 1
        return self.flag(firsts[firsts <= lasts], lasts[firsts <= lasts])

    def flag(self, firsts: Iterable[int], lasts: Iterable[int]) -> Boundaries:
        begins, ends = np.zeros((2, len(self.words)), bool)
        begins[list(firsts)], ends[list(lasts)] = True, True
        return Boundaries(begins, ends)

    def spans(self, boundaries: Boundaries) -> list[Span]:
        """From each beginning to the next end. No word is lost where the two kinds of flag disagree."""
        cuts = np.flatnonzero(boundaries.ends[:-1] | boundaries.begins[1:]) + 1
        firsts, lasts = np.append(0, cuts), np.append(cuts, len(self.words)) - 1
        if not self.words:
            return []
        is_sentence = boundaries.begins[firsts] | boundaries.ends[lasts] | (lasts - firsts > 3)
        return list(
            zip(self.starts[firsts[is_sentence]].tolist(), self.stops[lasts[is_sentence]].tolist(), strict=True)
        )
