"""What the fast model knows of each segment and label: its words' score, its cues, and those of its surroundings."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import sparse

from finatlas.loader.bag_of_words import BagOfWords
from finatlas.loader.clauses.tagsets import Label, Tagset
from finatlas.loader.languages.folding import fold_column

_HEADING_WEIGHT = 0.5
_LEAD_WEIGHT = 0.4
_NO_SCORE = -1.2  # of a neighbour that is not there


def word_features(segments: pl.DataFrame, bag: BagOfWords) -> sparse.csr_array:
    """The words of each segment, beside those of its heading and those that introduce its list."""
    own, lead = bag.transform(segments["text"]), segments["lead"].to_numpy()
    leads = sparse.diags_array((lead >= 0) * np.float32(_LEAD_WEIGHT)) @ own[np.maximum(lead, 0)]
    return sparse.hstack([own + leads, bag.transform(segments["heading"]) * _HEADING_WEIGHT], format="csr")


@dataclass(frozen=True)
class Cues:
    """Where a tag set's patterns match: a row for each segment, and a column for each label or sign."""

    says: np.ndarray
    topic: np.ndarray
    unless: np.ndarray
    heading: np.ndarray
    chapter: np.ndarray
    heading_unless: np.ndarray
    signs: np.ndarray
    heading_signs: np.ndarray

    def __getitem__(self, rows: slice) -> "Cues":
        return Cues(*(matrix[rows] for matrix in vars(self).values()))


def find_cues(segments: pl.DataFrame, tagset: Tagset, labels: list[str]) -> Cues:
    # Plain ASCII keeps the regular expressions on their fast path.
    plain = fold_column(pl.col("text", "heading", "chapter").str.replace_all("€", " euros "))
    folded = segments.select(plain.str.replace_all(r"[^ -~]", " "))
    entries = [tagset.labels.get(label, Label(label)) for label in labels]

    def matches(column: str, patterns: list[str]) -> np.ndarray:
        found = [pl.col(column).str.contains(pattern or r"[^\s\S]").alias(str(n)) for n, pattern in enumerate(patterns)]
        return folded.select(found).to_numpy()

    says, topic, unless, heading = (
        [getattr(entry, use) for entry in entries] for use in ("says", "topic", "unless", "heading")
    )
    signs = list(tagset.signs.values())
    return Cues(
        matches("text", says),
        matches("text", topic),
        matches("text", unless),
        matches("heading", heading),
        matches("chapter", heading),
        matches("heading", unless),
        matches("text", signs),
        matches("heading", signs),
    )


def weigh_up(segments: pl.DataFrame, scores: np.ndarray, cues: Cues) -> np.ndarray:
    """Evidence by segment, label and kind, for one contract. `scores` are the margins that the words gave."""
    around = _Surroundings(segments)
    scores = scores.clip(-1.5, 1.5)
    clear = cues.says & ~cues.unless
    titled = cues.heading & ~cues.heading_unless
    best = np.sort(scores, axis=1)[:, -2:]
    rank = np.argsort(np.argsort(-scores, axis=0, kind="stable"), axis=0)
    by_label = [
        scores,
        scores.clip(min=-0.5),
        around.before(scores, _NO_SCORE),
        around.after(scores, _NO_SCORE),
        around.lead(scores, _NO_SCORE),
        around.most(scores, "position"),
        around.most(scores, "section"),
        around.mean(scores),
        scores - scores.max(axis=0),
        1 / (1 + rank),
        np.where(scores == best[:, -1:], best[:, :1], best[:, -1:]),  # the strongest rival
        *(cues.says, clear, cues.topic, cues.unless, cues.heading, titled, cues.chapter),
        titled & cues.says,
        titled & cues.topic,
        titled & around.opens,
        cues.heading.any(axis=1, keepdims=True) & ~cues.heading,
        clear.any(axis=1, keepdims=True) & ~cues.says,
        around.before(clear, 0),
        around.after(clear, 0),
        around.lead(clear, 0),
        around.most(clear, "position"),
        around.mean(clear),
        around.mean(cues.topic),
    ]
    length = np.log(segments["text"].str.len_chars().to_numpy() / 150)
    shape = [length, np.abs(length), segments["is_title"], segments["is_item"], around.opens]
    by_segment = np.column_stack([*shape, cues.signs, cues.heading_signs]).astype(np.float32)
    shared = np.broadcast_to(by_segment[:, None, :], (*scores.shape, by_segment.shape[1]))
    return np.concatenate([np.stack(by_label, axis=2, dtype=np.float32), shared], axis=2)


class _Surroundings:
    def __init__(self, segments: pl.DataFrame) -> None:
        # A row with a key of its own, as in an annex, is about something else than the row before.
        self._groups = {
            name: segments.select(name, "heading").to_struct().rle_id().to_numpy() for name in ("position", "section")
        }
        self._lead = segments["lead"].to_numpy()
        self._body = ~segments["is_title"].to_numpy()[:, None]
        self._follows = (np.diff(self._groups["section"].astype(int), prepend=-1) == 0)[:, None]
        self.opens = self._body & ~np.roll(self._body, 1)  # comes straight after a title

    def before(self, values: np.ndarray, missing: float) -> np.ndarray:
        return np.where(self._follows & ~self.opens, np.roll(values, 1, axis=0), missing)

    def after(self, values: np.ndarray, missing: float) -> np.ndarray:
        return np.where(np.roll(self._follows, -1), np.roll(values, -1, axis=0), missing)

    def lead(self, values: np.ndarray, missing: float) -> np.ndarray:
        return np.where(self._lead[:, None] >= 0, values[self._lead], missing)

    def most(self, values: np.ndarray, group: str) -> np.ndarray:
        return np.maximum.reduceat(values, self._starts(group))[self._groups[group]]

    def mean(self, values: np.ndarray) -> np.ndarray:
        """Over the section, without its title."""
        starts = self._starts("section")
        sizes = np.add.reduceat(self._body.astype(np.float32), starts).clip(min=1)
        return (np.add.reduceat(values * self._body.astype(np.float32), starts) / sizes)[self._groups["section"]]

    def _starts(self, group: str) -> np.ndarray:
        return np.unique(self._groups[group], return_index=True)[1]
