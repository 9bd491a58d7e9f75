"""What a term's spelling says: its words, pairs of words and runs of letters, weighted by rarity."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from scipy import sparse

from finatlas.loader.bag_of_words import look_up
from finatlas.loader.languages.folding import fold_column

_RUN = 5  # letters; runs catch inflections, compounds and the roots that the three languages share
_LONGEST = 400
_LINKS = "and at by for in of on s the to a al con de del e el en la las los para por y au aux d des du et l le les"
# Read by both Python and polars. An indicator is placed by its subject: "number of fatalities" by "fatalities".
FRAME = (
    r"(?i)^\s*(?:(?:total )?(?:disclosure|description|explanation|information|number|percentage|proportion|amount"
    r"|divulgaci[oó]n|descripci[oó]n|explicaci[oó]n|informaci[oó]n|n[uú]mero|porcentaje|proporci[oó]n|cantidad"
    r"|publication|explication|informations|nombre|pourcentage|quantit[eé]) (?:total )?"
    r"(?:of |about |on |de |del |sobre |acerca de |du |des |sur |d['’])(?:whether |and |how |why |si |y |c[oó]mo )*)+\b"
)


class Spelled:
    """Texts, taken apart once for all the models that read them."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = list(texts)
        words = _words(self.texts)
        self.keys = words.list.join(" ")
        found = _features(words).sort("feature", "row")
        self.features = found["feature"].unique(maintain_order=True)
        places = found["row"].to_numpy(), found["feature"].rle_id().to_numpy()
        shape = len(self.texts), len(self.features)
        self.presence = sparse.csr_array((np.ones(len(found), np.float32), places), shape)

    def __len__(self) -> int:
        return len(self.texts)


@dataclass(frozen=True)
class Spelling:
    """A fixed list of features, each with its weight."""

    features: pl.Series
    idf: np.ndarray

    @classmethod
    def learn(cls, texts: Spelled, kept: np.ndarray | slice = slice(None)) -> Self:
        idf = 1 + np.log((1 + len(texts)) / (1 + texts.presence.sum(axis=0)[kept]))
        rounded = idf.astype(np.float16).astype(np.float32)  # as it is saved
        return cls(texts.features.gather(np.arange(len(texts.features))[kept]), rounded)

    def transform(self, texts: Spelled) -> sparse.csr_array:
        """A row for each text. Unknown features count towards its unit length, so that strange text says little."""
        columns = look_up(texts.features, self.features)
        known = np.flatnonzero(columns >= 0)
        weights = np.append(self.idf, self.idf.max(initial=1))[columns]
        lengths = np.sqrt(texts.presence @ weights.astype(np.float64) ** 2).astype(np.float32)
        chosen = sparse.csr_array((weights[known], (known, columns[known])), (len(columns), len(self.features)))
        matrix = texts.presence @ chosen
        matrix.sort_indices()
        matrix.data /= np.repeat(lengths, np.diff(matrix.indptr))
        return matrix

    def to_arrays(self) -> dict[str, np.ndarray]:
        return {"features": np.frombuffer("\n".join(self.features).encode(), np.uint8), "idf": self.idf.astype("f2")}

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray]) -> Self:
        features = pl.Series(arrays["features"].tobytes().decode().splitlines(), dtype=pl.String)
        return cls(features, arrays["idf"].astype(np.float32))


def spelling_keys(texts: Sequence[str]) -> pl.Series:
    """The same key for texts that differ only in case, accents, punctuation, plurals and linking words."""
    return _words(texts).list.join(" ")


def _words(texts: Sequence[str]) -> pl.Series:
    words = fold_column(pl.col("text").str.head(_LONGEST).str.replace(FRAME, "")).str.extract_all(r"[\p{L}\d]+")
    content = pl.element().filter(~pl.element().is_in(_LINKS.split())).str.replace(r"^(.{3,}[^s])s$", "$1")
    return pl.Series("text", texts, pl.String).to_frame().select(words.list.eval(content))["text"]


def _features(word_lists: pl.Series) -> pl.DataFrame:
    """`row` and `feature`, each pair once."""
    word, marked = pl.col("word"), "<" + pl.col("word") + ">"
    words = word_lists.to_frame("word").with_row_index("row").explode("word").drop_nulls()
    pairs = words.select("row", feature=pl.when(pl.col("row") == pl.col("row").shift()).then(word.shift() + " " + word))
    alone = words.filter(pl.col("row").is_unique()).select("row", feature="=" + word)
    starts = pl.int_ranges((word.str.len_chars().cast(pl.Int32) + 3 - _RUN).clip(0))
    runs = words.select(word.unique()).with_columns(start=starts).explode("start")
    runs = runs.select(word, feature=marked.str.slice(pl.col("start"), _RUN))
    parts = [words.select("row", feature=marked), pairs, alone, words.join(runs, "word").drop("word")]
    return pl.concat(parts).drop_nulls().unique()
