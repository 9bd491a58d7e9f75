"""The fast scorer: a small network and boosted trees that judge each distinct candidate once."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl

from finatlas.errors import FinatlasError
from finatlas.loader.bag_of_words import model_arrays, save_arrays
from finatlas.loader.terms.candidates import Candidates
from finatlas.loader.terms.features import VERSION, describe, neighbourhood
from finatlas.loader.terms.hashing import Array
from finatlas.loader.terms.known import KnownTerms, shipped_glossary
from finatlas.loader.terms.learners import Network, Trees

SHIPPED_MODEL = Path(__file__).with_name("model")
WEIGHTS = "term_scorer.npz"
_FLAGS = ("trusts_terms", "uses_shipped", "uses_encoder")
TERMS = pl.Schema({"language": pl.String(), "text": pl.String()})


@dataclass(frozen=True)
class Scorer:
    first: Network  # judges a candidate alone
    second: Trees  # judges it again, knowing what the first made of its parts and of the phrases that hold it
    threshold: float
    terms: pl.DataFrame  # TERMS: those that it was trained on
    refused: pl.DataFrame = field(default_factory=TERMS.to_frame)  # phrases that were judged to be no terms
    trusts_terms: bool = False  # whether `terms` are terms wherever they occur, as a glossary's are
    uses_shipped: bool = False  # whether the shipped glossary is among them
    uses_encoder: bool = False
    _known: dict[str, KnownTerms] = field(default_factory=dict, init=False, repr=False)

    def known(self, language: str) -> KnownTerms:
        if language not in self._known:
            terms = pl.concat([shipped_glossary().select(*TERMS), self.terms]) if self.uses_shipped else self.terms
            self._known[language] = KnownTerms(terms.filter(language=language)["text"], language)
        return self._known[language]

    def probabilities(self, candidates: Candidates) -> Array:
        features = describe(candidates, self.known(candidates.text.language), use_encoder=self.uses_encoder)
        around = neighbourhood(features, self.first.logits(features.matrix))
        return 1 / (1 + np.exp(-self.second.logits(features.matrix, around)))

    def save(self, folder: Path) -> None:
        arrays = vars(self.first) | vars(self.second)
        arrays |= {name: np.array(getattr(self, name)) for name in ("threshold", *_FLAGS)}
        arrays |= {"terms": _packed(self.terms), "refused": _packed(self.refused), "version": np.array(VERSION)}
        save_arrays(folder / WEIGHTS, arrays)


def load_scorer(folder: Path | None = None) -> Scorer:
    """The model in a folder that `train terms` wrote, or else the shipped one."""
    return _read(folder) if folder else _shipped()


@cache
def _shipped() -> Scorer:
    return _read(SHIPPED_MODEL)


def _read(folder: Path) -> Scorer:
    with model_arrays(folder / WEIGHTS) as arrays:
        if arrays["version"] != VERSION:
            raise FinatlasError(f"The model in {folder} was trained by another version of finatlas. Train it again.")
        return Scorer(
            Network(arrays["hidden"], arrays["output"]),
            Trees(arrays["columns"], arrays["limits"], arrays["cleared"], arrays["values"]),
            float(arrays["threshold"]),
            _unpacked(arrays["terms"]),
            _unpacked(arrays["refused"]),
            *(bool(arrays[name]) for name in _FLAGS),
        )


def _packed(terms: pl.DataFrame) -> Array:
    lines = "\n".join(f"{language}\t{' '.join(text.split())}" for language, text in terms.iter_rows())
    return np.frombuffer(lines.encode(), np.uint8)


def _unpacked(lines: Array) -> pl.DataFrame:
    return pl.DataFrame([line.split("\t") for line in lines.tobytes().decode().splitlines()], TERMS, orient="row")
