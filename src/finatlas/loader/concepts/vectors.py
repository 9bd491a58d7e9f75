"""The encoder's vectors of terms. Each is computed once: the sample's are shipped, and the others are cached."""

import hashlib
import logging
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import polars as pl

from finatlas.loader.bag_of_words import look_up
from finatlas.loader.concepts.spelling import FRAME
from finatlas.loader.concepts.taxonomy import SHIPPED
from finatlas.loader.encoder import ENCODER, EncoderUnavailable, encode, is_downloaded
from finatlas.workspace.files import replacing

log = logging.getLogger(__name__)

SHIPPED_VECTORS = SHIPPED / "vectors.parquet"
_FEW = 100  # terms that the shipped vectors may lack without a download being worth it


class Vectors:
    """`cache` is a folder. Where the encoder is `optional`, work goes on without it."""

    def __init__(self, cache: Path | None = None, *, optional: bool = False) -> None:
        self.cache, self.optional = cache, optional
        self._failed = False
        self._known: dict[str, pl.DataFrame | None] = {}

    def of(self, texts: Sequence[str], encoder: str = ENCODER) -> tuple[np.ndarray, np.ndarray]:
        """Which texts have a vector, and the vectors of those, as whole numbers of any length."""
        plain = pl.Series([plain_subject(text) for text in texts], dtype=pl.String)
        known = self._known[encoder] if encoder in self._known else self._read(encoder)
        missing = (plain if known is None else plain.filter(look_up(plain, known["text"]) < 0)).unique().sort()
        if len(missing) and (new := self._encode(missing.to_list(), encoder, len(texts))) is not None:
            known = new if known is None else pl.concat([known, new])
            self._write(known, encoder)
        self._known[encoder] = known
        if known is None:
            return np.zeros(len(texts), bool), np.zeros((0, 0), np.int8)
        places = look_up(plain, known["text"])
        return places >= 0, known["vector"].gather(places[places >= 0]).to_numpy()

    def _encode(self, texts: list[str], encoder: str, asked: int) -> pl.DataFrame | None:
        is_slight = self.optional and encoder == ENCODER and len(texts) <= min(_FEW, asked / 3)
        if not self._failed and not (is_slight and not is_downloaded(encoder)):
            try:
                return vector_table(texts, encoder)
            except EncoderUnavailable as error:
                if not self.optional:
                    raise
                log.warning("%s Until then, terms are placed by their spelling alone, which is less accurate.", error)
                self._failed = True
        return None

    def _file(self, encoder: str) -> Path | None:
        return self.cache and self.cache / f"vectors-{hashlib.sha256(encoder.encode()).hexdigest()[:16]}.parquet"

    def _read(self, encoder: str) -> pl.DataFrame | None:
        tables = []
        for file in (SHIPPED_VECTORS if encoder == ENCODER else None, self._file(encoder)):
            with suppress(OSError, pl.exceptions.PolarsError):  # the cache is disposable
                tables += [pl.read_parquet(file.read_bytes())] if file else []
        return pl.concat(tables).unique("text", keep="first", maintain_order=True) if tables else None

    def _write(self, known: pl.DataFrame, encoder: str) -> None:
        if file := self._file(encoder):
            file.parent.mkdir(parents=True, exist_ok=True)
            with replacing(file) as draft:
                known.write_parquet(draft, compression="lz4")


def vector_table(texts: Sequence[str], encoder: str = ENCODER) -> pl.DataFrame:
    """`text` and `vector`. Rounding to bytes at once makes a cached vector the same as a fresh one."""
    vectors = encode(texts, encoder)
    steps = np.rint(vectors * 127 / np.abs(vectors).max(axis=1, keepdims=True)).astype(np.int8)
    return pl.DataFrame({"text": pl.Series(texts, dtype=pl.String), "vector": steps})


def plain_subject(text: str) -> str:
    """What is encoded. The encoder would take "Waste Management" for a name, so only acronyms keep their capitals."""
    text = re.sub(FRAME, "", text)
    is_shouted = text.isupper() and max(map(len, text.split())) > 5
    return " ".join(word if word[1:] != word[1:].lower() and not is_shouted else word.lower() for word in text.split())


def centred(vectors: np.ndarray, centre: np.ndarray) -> np.ndarray:
    """Unit vectors without `centre`, the part that all terms share."""
    return _unit(_unit(vectors.astype(np.float32)) - centre)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
