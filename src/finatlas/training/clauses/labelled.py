"""Contracts with labelled clauses, from the shapes of JSON lines that people have."""

import hashlib
import logging
import random
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from finatlas.errors import FinatlasError, UnreadableFile
from finatlas.loader.clauses.finder import Card
from finatlas.loader.clauses.segments import Contract
from finatlas.loader.clauses.tagsets import TAGSET_OF_LANGUAGE, labels_meant, load_tagset
from finatlas.loader.reading.read import read_record
from finatlas.loader.rows import Row, read_rows

log = logging.getLogger(__name__)

_NOT_CLAUSES = ("Document Name", "Parties", "Agreement Date", "Effective Date")  # CUAD's names and dates
_SHAPES = (
    'Each row needs "text" and a list of "spans" or "clauses" with "start", "end" and "label"; '
    'or "file" and "clauses" with "label", "first" and "last".'
)
_ANCHOR = 40  # letters by which each end of a passage is found again


@dataclass(frozen=True)
class Span:
    label: str
    start: int  # characters in `Contract.text`; an empty span is a clause that was not found in the text as read
    end: int

    def overlap(self, start: int, end: int) -> int:
        return max(0, min(self.end, end) - max(self.start, start))


@dataclass(frozen=True)
class LabelledContract:
    name: str  # rows of one name are parts of one contract, and are never split between training and testing
    contract: Contract
    spans: list[Span]
    borderline: list[Span]  # arguable: neither right nor wrong

    @property
    def fingerprint(self) -> str:
        """From the wording of its clauses, so that it outlasts a new name and most changes in reading."""
        openings = sorted(_letters(self.contract.text[span.start : span.end])[:_ANCHOR] for span in self.spans)
        return hashlib.sha256((" ".join(openings) or self.contract.text).encode()).hexdigest()[:8]

    def targets(self, labels: Sequence[str]) -> np.ndarray:
        """By segment and label: 1 where a clause and the segment share half of the shorter, NaN where arguable."""
        starts, ends = (self.contract.segments[name].to_numpy().astype(int) for name in ("start", "end"))
        targets = np.zeros((len(starts), len(labels)), np.float32)
        for value, spans in ((np.nan, self.borderline), (1, self.spans)):
            for span in spans:
                if span.label in labels and span.end > span.start:
                    shared = np.minimum(ends, span.end) - np.maximum(starts, span.start)
                    targets[
                        2 * shared >= np.minimum(ends - starts, span.end - span.start), labels.index(span.label)
                    ] = value
        return targets


def read_labelled(paths: Iterable[Path], documents: Path | None = None) -> list[LabelledContract]:
    """Read Prodigy spans, CUAD-style offsets, or pointers into files under `documents` (default: beside the labels)."""
    contracts = []
    for path in paths:
        for number, row in enumerate(read_rows([path]), 1):
            if row.get("answer", "accept") != "accept" or not str(row.get("text")).strip():
                continue
            try:
                is_pointer = "text" not in row
                contracts.append(
                    _from_file(row, documents or path.parent) if is_pointer else _from_text(row, path, number)
                )
            except (KeyError, TypeError, AttributeError, ValueError, OverflowError) as error:
                raise UnreadableFile(path.name, f"row {number} is not a labelled contract. {_SHAPES}") from error
    if not any(each.spans for each in contracts):
        raise FinatlasError(f"The data holds no labelled clause. {_SHAPES}")
    if lost := sum(span.start == span.end for each in contracts for span in each.spans):
        log.warning("%d labelled clauses were not found in the text as it was read. They count as missed.", lost)
    return contracts


def new_card(method: str, contracts: Sequence[LabelledContract]) -> Card:
    """The card of a model that is to learn from `contracts`."""
    tagset, labels = load_tagset(tagset_of(contracts)), labels_of(contracts)
    thresholds, seen = [tagset.threshold] * len(labels), sorted({each.fingerprint for each in contracts})
    language = _language_of(contracts)
    return Card(method, tagset.name, language, labels, thresholds, tagset.extent, tagset.gap, seen, tagset.within)


def tagset_of(contracts: Sequence[LabelledContract]) -> str:
    """The one that has most of their labels or, for labels of one's own, the one for their language."""
    labels, usual = set(labels_of(contracts)), TAGSET_OF_LANGUAGE.get(_language_of(contracts) or "")
    return max(
        TAGSET_OF_LANGUAGE.values(), key=lambda name: (len(labels & set(load_tagset(name).labels)), name == usual)
    )


def _language_of(contracts: Sequence[LabelledContract]) -> str | None:
    counts = Counter(language for each in contracts for language in each.contract.paragraphs["language"] if language)
    return counts.most_common(1)[0][0] if counts else None


def labels_of(contracts: Sequence[LabelledContract]) -> list[str]:
    return sorted({span.label for each in contracts for span in each.spans if span.end > span.start})


def deal(contracts: Sequence[LabelledContract], folds: int, seed: int) -> np.ndarray:
    """A fold for each, at random but by contract."""
    names = sorted({each.name for each in contracts})
    if len(names) < 2:
        raise FinatlasError("Training needs two contracts at least, to check on one what it learns from the other.")
    random.Random(seed).shuffle(names)
    fold_of = {name: number % folds for number, name in enumerate(names)}
    return np.array([fold_of[each.name] for each in contracts])


def _from_text(row: Row, path: Path, number: int) -> LabelledContract:
    text, place = row["text"], f"{path.name}, row {number}"
    contract = Contract(read_record(f"{place}.txt", text.encode("utf-8", "replace")).paragraphs)
    finder = _Finder(contract.text)

    def locate(span: Row) -> Span:
        start, end = round(span["start"]), round(span["end"])
        if not 0 <= start < end <= len(text):
            fault = f"has a span from {start} to {end} in a text of {len(text)} characters"
            raise UnreadableFile(path.name, f"row {number} {fault}.")
        return Span(_label(span), *finder.find_passage(_letters(text[start:end]), start / len(text)))

    meta = row.get("meta") or {}
    names = (row.get("id"), row.get("file"), *(meta.get(key) for key in ("contract", "document", "file", "source")))
    clauses = [span for span in row.get("spans") or row.get("clauses") or [] if _label(span) not in _NOT_CLAUSES]
    name = next((str(name) for name in names if name is not None), place)
    return LabelledContract(name, contract, [*map(locate, clauses)], [*map(locate, row.get("borderline", []))])


def _from_file(row: Row, folder: Path) -> LabelledContract:
    path = folder / row["file"]
    if not path.is_file():
        raise UnreadableFile(row["file"], f"it is not in {folder}. Name the folder of the contracts with --documents.")
    contract = Contract(read_record(path.name, path.read_bytes()).paragraphs)
    finder = _Finder(contract.text)

    def locate(span: Row) -> Span:
        last_page = pl.col("page") + pl.col("page_breaks").list.len()
        after = contract.outline.select(pl.col("offset").filter(last_page >= (span.get("page") or 0)).min()).item() or 0
        return Span(_label(span), *finder.find_between(_letters(span["first"]), _letters(span["last"]), after))

    return LabelledContract(
        row["file"], contract, [*map(locate, row["clauses"])], [*map(locate, row.get("borderline", []))]
    )


def _label(span: dict[str, Any]) -> str:
    """The label's id, if it is a known one in another spelling, such as "PRECIO_DEL_CONTRATO"."""
    given = span.get("label") or span["category"]
    known = [label for name in TAGSET_OF_LANGUAGE.values() for label in load_tagset(name).labels]
    return given if given in known else next(iter(labels_meant(given, known)), given)


def _letters(text: str) -> str:
    return re.sub("[^A-Za-z0-9]", "", text).lower()


class _Finder:
    """Finds passages by their plain letters and digits, since reading changes spaces, hyphens and running lines."""

    def __init__(self, text: str) -> None:
        self._text, self._letters = text, _letters(text)

    @cached_property
    def _offsets(self) -> np.ndarray:
        codes = np.frombuffer(self._text.encode("ascii", "replace"), np.uint8)
        return np.flatnonzero(np.isin(codes, [code for code in range(128) if chr(code).isalnum()]))

    def find_passage(self, letters: str, share: float) -> tuple[int, int]:
        """The occurrence nearest to `share` of the way through the text."""
        for size in (len(letters), _ANCHOR, _ANCHOR // 2):
            starts = [match.start() for match in re.finditer(letters[:size], self._letters)] if letters else []
            if starts:
                start = min(starts, key=lambda start: abs(start - share * len(self._letters)))
                tail = letters[-_ANCHOR // 2 :]
                last = self._letters.rfind(tail, start, start + len(letters))
                return self._in_text(start, last + len(tail) if last >= 0 else start + len(letters))
        return 0, 0

    def find_between(self, first: str, last: str, after: int) -> tuple[int, int]:
        """From the first `first` past character `after` to the next `last`, or to half of it if a footer cut in."""
        start = self._letters.find(first, int(np.searchsorted(self._offsets, after)))
        for tail in (last, last[len(last) // 2 :]):
            if first and tail and start >= 0 and (end := self._letters.find(tail, start)) >= 0:
                return self._in_text(start, end + len(tail))
        return 0, 0

    def _in_text(self, start: int, end: int) -> tuple[int, int]:
        return int(self._offsets[start]), int(self._offsets[min(end, len(self._offsets)) - 1]) + 1
