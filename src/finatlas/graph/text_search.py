"""The corpus's text without case or accents, kept beside a generation for finding any phrase.

A scan of it is exact and takes milliseconds. Neo4j's full-text index drops stop words, keeps l'entreprise as one
word, and would take a third of the time that publishing does.
"""

from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from finatlas.errors import FinatlasError

_FILE = "text.arrow"


def searchable(text: pl.Series) -> pl.Series:
    lower = text.str.to_lowercase().str.replace_many(["’", "-", "\n", "œ"], ["'", " ", " ", "oe"])
    lower = lower.str.replace_all("  +", " ")
    accented = (lower.str.len_bytes() != lower.str.len_chars()).arg_true()
    return lower.scatter(accented, lower.gather(accented).str.normalize("NFKD").str.replace_all(r"\p{Mn}", ""))


class TextSearch:
    def __init__(self, folder: Path) -> None:
        self.file = folder / _FILE

    def save(self, text: pl.Series) -> None:
        """`text` has a row for each paragraph."""
        self.file.parent.mkdir(parents=True, exist_ok=True)
        parts = (searchable(batch.to_series()) for batch in text.to_frame().iter_slices(100_000))
        pl.concat([text.clear(), *parts], rechunk=False).to_frame("text").write_ipc(self.file, compression="lz4")

    def find(self, phrase: str) -> np.ndarray:
        """The paragraphs that hold the phrase as whole words."""
        wanted = " ".join(searchable(pl.Series([phrase]))[0].split())
        holding = self._text.str.contains(wanted, literal=True).arg_true()
        whole = self._text.gather(holding).str.contains(rf"(?:^|\W){pl.escape_regex(wanted)}(?:\W|$)")
        return holding.filter(whole).to_numpy()

    @cached_property
    def _text(self) -> pl.Series:
        try:
            return pl.read_ipc(self.file.read_bytes()).to_series()
        except FileNotFoundError as error:
            raise FinatlasError("The graph has just been rebuilt. Search again.") from error
