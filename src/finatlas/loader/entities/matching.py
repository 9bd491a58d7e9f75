"""Look a name up in a register, which may spell it otherwise: "A. O. Smith" is "Smith A O Corp" to the SEC."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from rapidfuzz import fuzz, process

from finatlas.loader.entities.names import name_key, split_name

SURE = 0.9  # the least score at which a match is trusted without a person

# Words that people leave off a company's name.
_DESCRIPTORS = frozenset(
    {"and", "co", "corp", "group", "holdings", "holding", "international", "companies", "grupo", "groupe", "com"}
    | {"worldwide", "industries", "enterprises", "technologies", "platforms", "communications", "inc", "ltd", "plc"}
)
_SHORTENED = {"intl": "international", "natl": "national", "hldgs": "holdings", "svcs": "services", "grp": "group"}
_SHORTENED |= {"bancorporation": "bancorp", "labs": "laboratories", "finl": "financial", "mfg": "manufacturing"}


class Match(NamedTuple):
    row: int
    score: float


class Register:
    def __init__(self, names: Sequence[str], tickers: Sequence[Sequence[str]] = ()) -> None:
        self._names = names
        self._words = [_words(name) for name in names]
        self._rows: dict[str, list[int]] = defaultdict(list)
        for row, words in enumerate(self._words):
            for clue in {*_clues(words), name_key(names[row]).partition(":")[0]}:
                self._rows[clue].append(row)
        self._tickers = {ticker.lower(): row for row, each in enumerate(tickers) for ticker in each}

    def sure_matches(self, name: str) -> list[Match]:
        """The rows that score `SURE` or more, best first."""
        words = _words(name)
        rows = {row for clue in (*_clues(words), name_key(name).partition(":")[0]) for row in self._rows.get(clue, ())}
        return _ranked(match for row in rows if (match := Match(row, self._sure_score(name, words, row))).score)

    def matches(self, name: str, limit: int = 3) -> list[Match]:
        """The likeliest rows, best first, for a person to choose among."""
        words = _words(name)
        if not words:
            return []
        spelled = " ".join(words)
        near = process.extract(spelled, self._spelled, scorer=fuzz.token_set_ratio, limit=40)
        opening = (row for row, other in enumerate(self._spelled) if other.replace(" ", "").startswith("".join(words)))
        rarest = min(
            (word for word in words if word in self._holding), key=lambda word: len(self._holding[word]), default=""
        )
        rows = {row for _, _, row in near} | {*opening, *self._holding.get(rarest, ())[:500]}
        scores = {row: 0.85 * self._likeness(words, self._words[row]) for row in rows}
        if name.isupper() and "".join(words) in self._tickers:
            scores[self._tickers["".join(words)]] = 0.86
        scores |= dict(self.sure_matches(name))
        return _ranked(Match(*item) for item in scores.items())[:limit]

    @cached_property
    def _holding(self) -> dict[str, list[int]]:
        """The rows that hold each word."""
        rows = defaultdict(list)
        for row, words in enumerate(self._words):
            for word in set(words):
                rows[word].append(row)
        return dict(rows)

    @cached_property
    def _spelled(self) -> list[str]:
        return [" ".join(words) for words in self._words]

    def _sure_score(self, name: str, words: list[str], row: int) -> float:
        other, forms, other_forms = self._words[row], split_name(name)[1], split_name(self._names[row])[1]
        if name_key(name) == name_key(self._names[row]):
            return 1.0
        if forms and other_forms and forms[-1] != other_forms[-1] and not set(forms) & set(other_forms):
            return 0.0  # Bank of America, N.A. is not Bank of America Corp
        is_bank = words[-1:] == ["bank"] or name.lower().startswith("the bank")
        if is_bank and other_forms == ("corp",) and not forms:
            return 0.0  # nor is a bank its holding company
        if "".join(words) == "".join(other) or name_key(name) == name_key(self._names[row]).partition(":")[0]:
            return 0.98
        if sorted(words) == sorted(other) and any(len(word) == 1 or word == "and" for word in words):
            return 0.95
        is_shorter = len(words) < len(other) and "".join(words) == "".join(_without_descriptors(other))
        return SURE if is_shorter and not forms else 0.0

    def _likeness(self, words: list[str], other: list[str]) -> float:
        """Mostly how much of the name the row holds, by rarity; then how little it adds, and whether it opens alike."""

        def held(ours: list[str], theirs: list[str]) -> float:
            weights = [math.log(2 + len(self._names) / (1 + len(self._holding.get(word, ())))) for word in ours]
            shares = [max((_word_likeness(word, each) for each in theirs), default=0) for word in ours]
            return sum(weight * share for weight, share in zip(weights, shares, strict=True)) / (sum(weights) or 1)

        ours, theirs = _without_descriptors(words), _without_descriptors(other)
        opens = "".join(other).startswith("".join(ours))
        return (
            0.6 * max(held(ours, other), 0.8 * opens)
            + 0.25 * held(theirs, words)
            + 0.15 * (opens or words[0] in other[:1])
        )


def _words(name: str) -> list[str]:
    return [_SHORTENED.get(word, word) for word in split_name(re.sub(r"\((?:The|Class \w)\)", "", name).strip())[0]]


def _without_descriptors(words: list[str]) -> list[str]:
    end = len(words)
    while end > 1 and words[end - 1] in _DESCRIPTORS:
        end -= 1
    return words[:end]


def _clues(words: list[str]) -> set[str]:
    return {"".join(words), "".join(_without_descriptors(words)), " ".join(sorted(words))} - {""}


def _word_likeness(word: str, other: str) -> float:
    if word == other:
        return 1.0
    is_cut = min(len(word), len(other)) > 2 and (word.startswith(other) or other.startswith(word))
    return 0.7 if is_cut else fuzz.ratio(word, other, score_cutoff=85) / 125


def _ranked(matches: Iterable[Match]) -> list[Match]:
    return sorted(matches, key=lambda match: (-match.score, match.row))
