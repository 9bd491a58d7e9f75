"""TF-IDF over words and pairs of words, and a linear model on it. `training.bag_of_words` makes both."""

import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl
from scipy import sparse
from scipy.special import expit

from finatlas.errors import FinatlasError
from finatlas.loader.languages.folding import fold_column
from finatlas.workspace.files import replacing

Texts = pl.Series | Sequence[str]


def split_words(texts: Texts, letters: int) -> tuple[pl.Series, np.ndarray, np.ndarray]:
    """Spellings, and for each word in reading order its text's number and its place among those spellings.

    Words are folded and cut to `letters`, and every number is "0". That work is done once for each distinct chunk.
    """
    chunks = pl.Series("chunk", texts, pl.String).fill_null("").str.split(" ").to_frame().with_row_index("row")
    chunks = chunks.explode("chunk")
    word = pl.element().str.replace(r"^\d.*", "0").str.head(letters)
    distinct = chunks.select(pl.col("chunk").unique()).with_row_index("number")
    words = distinct.select(fold_column(pl.col("chunk")).str.extract_all(r"\p{L}+|\d[\d.,]*|[%€$£]").list.eval(word))
    sizes = words["chunk"].list.len().to_numpy().astype(np.int64)
    numbers = chunks.join(distinct, "chunk", "left", maintain_order="left")["number"].to_numpy()
    counts = sizes[numbers]
    places = np.arange(counts.sum()) + np.repeat(np.cumsum(sizes)[numbers] - np.cumsum(counts), counts)
    return words["chunk"].explode().drop_nulls(), np.repeat(chunks["row"].to_numpy(), counts), places


def adjacent_pairs(rows: np.ndarray, words: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """The text and the code, first * size + second, of each two known words in a row."""
    kept = (rows[1:] == rows[:-1]) & (words[1:] >= 0) & (words[:-1] >= 0)
    return rows[1:][kept], words[:-1][kept].astype(np.int64) * size + words[1:][kept]


def look_up(values: pl.Series | np.ndarray, known: pl.Series | np.ndarray) -> np.ndarray:
    """The place of each value in `known`, or -1."""
    places = pl.DataFrame({"value": known}).with_columns(place=pl.int_range(pl.len(), dtype=pl.Int32))
    found = pl.DataFrame({"value": values}).join(places, "value", "left", maintain_order="left")
    return found["place"].fill_null(-1).to_numpy()


@dataclass(frozen=True)
class BagOfWords:
    """Features are the `words`, then the `pairs`. A row is (1 + log count) * idf, scaled to length one."""

    words: pl.Series
    pairs: np.ndarray  # as `adjacent_pairs` codes them
    idf: np.ndarray
    letters: int  # words are cut to so many, which is stemming enough for three languages

    def transform(self, texts: Texts) -> sparse.csr_array:
        spellings, rows, places = split_words(texts, self.letters)
        words = look_up(spellings, self.words)[places]
        pair_rows, codes = adjacent_pairs(rows, words, len(self.words))
        pairs = look_up(codes, self.pairs)
        rows = np.concatenate([rows[words >= 0], pair_rows[pairs >= 0]]).astype(np.int32)
        columns = np.concatenate([words[words >= 0], pairs[pairs >= 0] + len(self.words)])
        # By column, rows arrive in order, so that summing repeats needs no sort.
        matrix = sparse.csc_array((np.ones(len(rows), np.float32), (rows, columns)), (len(texts), len(self.idf)))
        matrix = matrix.tocsr()
        matrix.data = (1 + np.log(matrix.data)) * self.idf[matrix.indices]
        return unit_rows(matrix)

    def names(self) -> list[str]:
        """The text of each feature."""
        first, second = np.divmod(self.pairs, max(1, len(self.words)))
        return [*self.words, *(self.words.gather(first) + " " + self.words.gather(second))]

    def to_arrays(self) -> dict[str, np.ndarray]:
        return {
            "words": np.frombuffer(" ".join(self.words).encode(), np.uint8),
            "pair_steps": np.diff(self.pairs, prepend=0),  # small numbers compress well
            "idf": self.idf.astype(np.float16),
            "letters": np.array(self.letters),
        }

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray]) -> Self:
        words = pl.Series(arrays["words"].tobytes().decode().split(), dtype=pl.String)
        return cls(words, arrays["pair_steps"].cumsum(), arrays["idf"].astype(np.float32), int(arrays["letters"]))


def unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    """Scale each row to length one, in place."""
    squares = sparse.csr_array((matrix.data**2, matrix.indices, matrix.indptr), matrix.shape)
    matrix.data /= np.repeat(np.sqrt(squares.sum(axis=1)), np.diff(matrix.indptr))
    return matrix


@dataclass(frozen=True)
class LinearModel:
    bag: BagOfWords
    labels: list[str]
    weights: np.ndarray  # a row for each feature, a column for each label
    bias: np.ndarray

    def logits(self, texts: Texts) -> np.ndarray:
        return self.bag.transform(texts) @ self.weights + self.bias

    def probabilities(self, texts: Texts) -> np.ndarray:
        """A row for each text and a column for each label; labels do not exclude each other."""
        return expit(self.logits(texts))

    def save(self, path: Path) -> None:
        own = {"labels": np.array(self.labels), "weights": self.weights.astype(np.float16), "bias": self.bias}
        save_arrays(path, self.bag.to_arrays() | own)

    @classmethod
    def load(cls, path: Path) -> Self:
        with model_arrays(path) as arrays:
            weights = np.ascontiguousarray(arrays["weights"], np.float32)
            return cls(BagOfWords.from_arrays(arrays), arrays["labels"].tolist(), weights, arrays["bias"])


def save_arrays(path: Path, arrays: dict[str, np.ndarray]) -> None:
    """Write an .npz file, which holds no pickles."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft, draft.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, **arrays)


@contextmanager
def model_arrays(path: Path) -> Iterator[dict[str, np.ndarray]]:
    """Read an .npz file. A missing or damaged one, or an array that it lacks, is explained to the user."""
    try:
        with np.load(path, allow_pickle=False) as file:
            yield dict(file)
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
        fault = "is damaged or of another kind" if path.exists() else "is missing"
        raise FinatlasError(
            f"The model file {path} {fault}. Give a folder that `finatlas train` wrote for this task."
        ) from error
