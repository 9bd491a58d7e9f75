"""Every phrase that the grammar allows as a term, and what surrounds its occurrences."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from finatlas.loader.languages.grammar import Kind
from finatlas.loader.terms.hashing import Array, HashTable
from finatlas.loader.terms.known import KnownTerms
from finatlas.loader.terms.phrases import longest
from finatlas.loader.terms.tokens import Stream, Text
from finatlas.loader.terms.words import CAPITALS, LOWER, is_open

WIDTH = 8  # tokens
_BUDGET = 12
# What each kind of word takes from the budget, for languages with the head last and first. So English has four nouns
# at most, and Spanish "modelo de prevención de riesgos legales" but one preposition other than "de", or one "y".
_COSTS = {
    False: {Kind.NOUN: 3, Kind.OF: 3, Kind.PREPOSITION: 3, Kind.CONJUNCTION: 3, Kind.ARTICLE: 2},
    True: {Kind.NOUN: 2, Kind.OF: 1, Kind.PREPOSITION: 3, Kind.CONJUNCTION: 4, Kind.ARTICLE: 1},
}
# The columns of `Candidates.marks`. An occurrence is "cut" where a known term runs across its edge.
MARKS = (
    "cut_left",
    "cut_right",
    "whole_chunk",
    "whole_cell",
    "all_lower",
    "capital_inside",
    "capitals",
    "in_name",
    "abbreviated",
    "bracketed",
)


@dataclass(frozen=True)
class Candidates:
    text: Text
    hashes: Array
    table: HashTable
    counts: Array
    phrases: Array  # the tokens of one occurrence of each, padded with 0
    left: Array  # the share of occurrences after each Kind
    right: Array
    marks: Array  # the share of occurrences with each of MARKS

    def __len__(self) -> int:
        return len(self.hashes)


def least_frequency(tokens: int) -> int:
    """How often a phrase must occur to be scored. It rises with the corpus, which keeps the vocabulary sublinear."""
    return 1 if tokens < 250_000 else max(2, round((tokens / 500_000) ** 0.4))


def collect_candidates(text: Text, known: KnownTerms) -> Candidates:
    hashes, counts = _frequent(text)
    table, size, kinds = HashTable(hashes), len(hashes), len(Kind)
    phrases = np.zeros((size, WIDTH), np.int32)
    left, right = np.zeros((2, size * kinds), np.float32)
    marks = np.zeros((size, len(MARKS)), np.float32)
    for stream in text.streams:
        starts, ends, rows = _occurrences(stream, table)
        around = stream.kinds()
        left += np.bincount(rows * kinds + around.take(starts - 1), minlength=len(left))
        right += np.bincount(rows * kinds + around.take(ends), minlength=len(right))
        for column, marked in enumerate(_marks(stream, known, starts, ends)):
            marks[:, column] += np.bincount(rows[marked], minlength=size)
        example = np.full(size, -1)
        example[rows[::-1]] = np.arange(len(rows))[::-1]
        new = np.flatnonzero((example >= 0) & (phrases[:, 0] == 0))
        phrases[new] = stream.phrases(starts[example[new]], ends[example[new]], WIDTH)
    left, right, total = left.reshape(size, kinds), right.reshape(size, kinds), counts[:, None].astype(np.float32)
    return Candidates(text, hashes, table, counts, phrases, left / total, right / total, marks / total)


def _frequent(text: Text) -> tuple[Array, Array]:
    hashes = np.concatenate([hashes for stream in text.streams for _, _, hashes in _allowed(stream)])
    hashes.sort()
    firsts = np.flatnonzero(np.append(True, hashes[1:] != hashes[:-1])[: len(hashes)])
    counts = np.diff(firsts, append=len(hashes))
    frequent = counts >= least_frequency(text.size)
    return hashes[firsts[frequent]], counts[frequent]


def _occurrences(stream: Stream, table: HashTable) -> tuple[Array, Array, Array]:
    found = []
    for starts, length, hashes in _allowed(stream):
        rows = table.find(hashes)
        kept = np.flatnonzero(rows >= 0)
        found.append((starts[kept], starts[kept] + length, rows[kept].astype(np.int64)))
    starts, ends, rows = (np.concatenate(column) for column in zip(*found, strict=True))
    return starts, ends, rows


def _allowed(stream: Stream) -> Iterator[tuple[Array, int, Array]]:
    """For each length, the starts and hashes of the spans that begin and end on an open word, with links between."""
    values, shifts = stream.hashes()
    kinds, prices = stream.kinds(), _COSTS[stream.words.grammar.head_first]
    costs = np.array([prices.get(min(kind, Kind.NOUN), 99) for kind in Kind], np.int8).take(kinds)
    costs[(kinds == Kind.ARTICLE) & (values != 0)] = 99
    links = stream.words.is_link.take(stream.tokens)
    costs[1:][links[1:] & links[:-1]] += 2
    opens = is_open(kinds)
    starts = np.flatnonzero(opens)
    hashes, spent = values[starts], costs[starts]
    yield starts, 1, hashes
    for length in range(2, WIDTH + 1):
        spent = spent + costs.take(starts + length - 1)
        alive = np.flatnonzero(spent <= _BUDGET)
        starts, spent = starts[alive], spent[alive]
        last = starts + length - 1
        hashes = hashes[alive] * shifts.take(last) + values.take(last)
        whole = np.flatnonzero(opens.take(last))
        yield starts[whole], length, hashes[whole]


def _marks(stream: Stream, known: KnownTerms, starts: Array, ends: Array) -> Iterator[Array]:
    kinds, cases = stream.kinds(), stream.words.cases.take(stream.tokens)
    listed = known.index.find(stream)
    listed = longest(listed[listed.ends - listed.starts > 1], np.zeros(len(known.keys)), len(kinds))
    joined = np.zeros(len(kinds), bool)  # to the token before
    joined[listed.tokens()[0]] = True
    joined[listed.starts] = False
    yield joined.take(starts)
    yield joined.take(ends)
    before, after = kinds.take(starts - 1), kinds.take(ends)
    yield ~is_open(before) & ~is_open(after)
    yield (before == Kind.BREAK) & (after == Kind.BREAK)
    first, last = cases.take(starts), cases.take(ends - 1)
    yield (first == LOWER) & (last == LOWER)
    yield (last != LOWER) & (first != LOWER) & (before != Kind.BREAK)
    yield (first == CAPITALS) & (last == CAPITALS)
    named = (cases != LOWER) & (kinds >= Kind.NAME)
    yield ((first != LOWER) & named.take(starts - 1)) | ((last != LOWER) & named.take(ends))
    opening = (stream.words.surfaces == "(").to_numpy().take(stream.tokens)
    yield opening.take(ends) & (cases.take(ends + 1, mode="clip") == CAPITALS)
    yield opening.take(starts - 1) & (after == Kind.BREAK)
