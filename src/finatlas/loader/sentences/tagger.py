"""The FinSBD task: mark the words that begin a sentence and those that end one, in an unsegmented list."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Protocol, Self

import numpy as np
import polars as pl
from scipy import sparse

from finatlas.errors import FinatlasError
from finatlas.loader.bag_of_words import look_up, model_arrays, save_arrays
from finatlas.loader.record import RUNNING_TEXT
from finatlas.loader.sentences.features import gap_features
from finatlas.loader.sentences.rules import sentence_spans
from finatlas.loader.sentences.splitting import split_sentences
from finatlas.loader.sentences.words import Boundaries, WordList
from finatlas.loader.transformer import is_transformer, load_transformer

SHIPPED = Path(__file__).parent / "shipped"
MODEL_FILE = "sentences.npz"
BEGIN, END = "BS", "ES"  # FinSBD's names for the tags
_BATCH_WORDS = 100_000


class Tagger(Protocol):
    def tag(self, texts: Sequence[WordList]) -> list[Boundaries]: ...


def load_tagger(folder: Path = SHIPPED) -> Tagger:
    """The shipped tagger, or one that `train sentences` wrote."""
    return TransformerTagger(folder) if is_transformer(folder) else LinearTagger.load(folder)


def tag_sentences(paragraphs: pl.DataFrame, tagger: Tagger) -> pl.DataFrame:
    """`split_sentences`, with a tagger in place of the rules."""
    texts = [WordList.of(text) for text in paragraphs.filter(pl.col("kind").is_in(RUNNING_TEXT))["text"]]
    spans = {text.text: text.spans(found) for text, found in zip(texts, tagger.tag(texts), strict=True)}
    return split_sentences(paragraphs, spans.__getitem__)


class RuleTagger:
    """The default splitter as a tagger. It takes only a blank line for the end of a paragraph."""

    def tag(self, texts: Sequence[WordList]) -> list[Boundaries]:
        return [self._tag(text) for text in texts]

    def _tag(self, text: WordList) -> Boundaries:
        bare = text.bare()
        cuts = [0, *(at for at, space in enumerate(text.spaces(), 1) if space.count("\n") > 1), len(text.words)]
        spans = [
            (bare.starts[first] + start, bare.starts[first] + end)
            for first, after in pairwise(cuts)
            for start, end in sentence_spans(" ".join(text.words[first:after]))
        ]
        return bare.mark(spans)


@dataclass(frozen=True)
class LinearTagger:
    """Two logistic regressions on each gap: does the word before end a sentence, does the word after begin one?"""

    known: dict[str, pl.Series]  # the values of each feature template
    weights: np.ndarray  # a row for each value; a column for "ends" and one for "begins"
    bias: np.ndarray

    def tag(self, texts: Sequence[WordList]) -> list[Boundaries]:
        batch_of = np.cumsum([len(text.words) for text in texts]) // _BATCH_WORDS
        batches = np.split(np.arange(len(texts)), np.flatnonzero(np.diff(batch_of)) + 1) if texts else []
        return [found for batch in batches for found in self._tag([texts[number] for number in batch])]

    def _tag(self, texts: Sequence[WordList]) -> list[Boundaries]:
        sizes = np.array([len(text.words) + 1 for text in texts])
        flags = np.zeros((sizes.sum(), 2), bool)
        gaps, features = gap_features(texts)
        flags[gaps] = encode(features, self.known) @ self.weights + self.bias > 0
        return [Boundaries(part[:-1, 1], part[1:, 0]) for part in np.split(flags, np.cumsum(sizes)[:-1])]

    def save(self, folder: Path) -> None:
        values = "\n".join(value for known in self.known.values() for value in known)
        arrays = {
            "templates": np.array(list(self.known)),
            "counts": np.array([len(known) for known in self.known.values()]),
            "values": np.frombuffer(values.encode(), np.uint8),
            "weights": self.weights.astype(np.float16),
            "bias": self.bias,
        }
        save_arrays(folder / MODEL_FILE, arrays)

    @classmethod
    def load(cls, folder: Path) -> Self:
        with model_arrays(folder / MODEL_FILE) as arrays:
            values = pl.Series(arrays["values"].tobytes().decode().split("\n"))
            counts = arrays["counts"].tolist()
            starts = np.cumsum([0, *counts]).tolist()
            known = {name: values.slice(starts[at], counts[at]) for at, name in enumerate(arrays["templates"].tolist())}
            return cls(known, arrays["weights"].astype(np.float32), arrays["bias"])


def encode(features: pl.DataFrame, known: dict[str, pl.Series]) -> sparse.csr_array:
    """A row for each gap, with a one for each known feature value."""
    places = np.column_stack([look_up(features[name], values) for name, values in known.items()])
    offsets = np.cumsum([0, *map(len, known.values())])
    columns = (places + offsets[:-1])[places >= 0].astype(np.int32)
    rows = np.append(0, np.cumsum((places >= 0).sum(axis=1))).astype(np.int32)
    return sparse.csr_array((np.ones(len(columns), np.float32), columns, rows), (len(places), offsets[-1]))


class TransformerTagger:
    """A fine-tuned encoder. It sees the bare words."""

    def __init__(self, folder: Path) -> None:
        self._model = load_transformer(folder, per_word=True)
        if self._model.labels != [BEGIN, END]:
            raise FinatlasError(f"The model in {folder} does not tag sentences. Give one from `train sentences`.")

    def tag(self, texts: Sequence[WordList]) -> list[Boundaries]:
        return [Boundaries(*(found > 0.5).T) for found in self._model.tag([text.words for text in texts])]
