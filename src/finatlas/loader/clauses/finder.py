"""From a model's view of each segment to clauses: spans that may overlap, each with a label and a score."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Protocol

import numpy as np
import polars as pl

from finatlas.errors import FinatlasError, WrongCall
from finatlas.loader.clauses.fast_model import FastModel
from finatlas.loader.clauses.segments import Contract
from finatlas.loader.clauses.tagsets import SHIPPED, load_tagset
from finatlas.workspace.files import write_text

CARD = "clauses.json"

CLAUSES = pl.Schema(
    {
        "label": pl.String(),
        "text": pl.String(),  # with a line end between paragraphs
        "page": pl.Int32(),
        "score": pl.Float64(),
        "tagset": pl.String(),
        "heading": pl.String(),
        "start": pl.UInt32(),  # characters in `Contract.text`
        "end": pl.UInt32(),
    }
)


class Judge(Protocol):
    def judge(self, contract: Contract) -> tuple[np.ndarray, np.ndarray | None]:
        """By segment and label: the probability, and whether a new clause begins there, if the model tells."""


@dataclass(frozen=True)
class Card:
    """What a model folder says about itself."""

    method: str  # fast or transformer
    tagset: str  # whose cues it reads
    language: str | None  # of the contracts that `add` gives it
    labels: list[str]
    thresholds: list[float]  # by label: a clause has a segment that reaches this
    extent: float  # and takes in the neighbours that reach this
    gap: int  # even across so many segments of its section that do not
    seen: list[str]  # fingerprints of the contracts it learnt from, so that a score on those can be flagged
    within: str = "section"  # or "article": the column of the segments that a clause never crosses

    def save(self, folder: Path) -> None:
        write_text(folder / CARD, json.dumps(asdict(self), ensure_ascii=False, indent=1) + "\n")


@dataclass(frozen=True)
class ClauseFinder:
    card: Card
    model: Judge

    def find(self, contract: Contract) -> pl.DataFrame:
        """CLAUSES, in reading order."""
        segments = contract.segments
        if segments.is_empty():
            return CLAUSES.to_frame()
        probabilities, begins = self.model.judge(contract)
        starts, ends, pages, headings = (segments[name].to_list() for name in ("start", "end", "page", "heading"))
        parts, rows = segments[self.card.within].to_numpy(), []
        body = ~segments["is_title"].to_numpy()
        for column, (label, threshold) in enumerate(zip(self.card.labels, self.card.thresholds, strict=True)):
            likely, opens = probabilities[:, column], None if begins is None else begins[:, column]
            for first, last in _runs(parts, body & (likely >= min(self.card.extent, threshold)), opens, self.card.gap):
                if (score := float(likely[first : last + 1].max())) >= threshold:
                    start, end, heading = starts[first], ends[last], headings[first].split(" | ")[0] or None
                    about = pages[first], round(score, 3), self.card.tagset, heading
                    rows.append((label, contract.text[start:end], *about, start, end))
        return pl.DataFrame(rows, CLAUSES, orient="row").sort("start", "label")


def _runs(parts: np.ndarray, marked: np.ndarray, begins: np.ndarray | None, gap: int) -> Iterator[tuple[int, int]]:
    """The first and last of each run of marked segments within one part of the contract."""
    rows = np.flatnonzero(marked)
    if len(rows):
        apart = (np.diff(rows) > 1 + gap) | (np.diff(parts[rows]) > 0)
        if begins is not None:
            apart |= begins[rows[1:]]
        for run in np.split(rows, np.flatnonzero(apart) + 1):
            yield int(run[0]), int(run[-1])


def shipped_finder(tagset: str) -> ClauseFinder:
    return load_finder(SHIPPED / load_tagset(tagset).name)


def choose_finder(tagset: str | None, model: Path | None) -> ClauseFinder:
    """The model in a folder, or else the shipped one for `tagset`."""
    if model and tagset and tagset != (own := read_card(model).tagset):
        raise WrongCall(f"The model in {model} is for the tag set {own}, not {tagset}. Leave the tag set out.")
    return load_finder(model) if model else shipped_finder(tagset or "")


def read_card(folder: Path) -> Card:
    try:
        return Card(**json.loads((folder / CARD).read_text(encoding="utf-8")))
    except (OSError, ValueError, TypeError) as error:
        raise FinatlasError(
            f"{folder} is not a clause model: it has no sound {CARD}. Give a folder that `train clauses` wrote."
        ) from error


@cache
def load_finder(folder: Path) -> ClauseFinder:
    card = read_card(folder)
    if card.method == "fast":
        return ClauseFinder(card, FastModel.load(folder, load_tagset(card.tagset), card.labels))
    from finatlas.loader.clauses.span_tagger import SpanTagger
    from finatlas.loader.transformer import load_transformer

    return ClauseFinder(card, SpanTagger(load_transformer(folder, per_word=True), card.labels))
