"""The shipped tagger: a logistic regression that says of each capitalised word whether it names a person or a street.

It sees the classes of words, and the words themselves only where they are context, so that it cannot learn names by
heart. `training.anonymisation` makes it.
"""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Self

import numpy as np
from scipy import sparse
from scipy.special import expit

from finatlas.loader.anonymisation.words import (
    PARTICLES,
    SHIPPED,
    TITLES,
    Token,
    in_dictionary,
    is_given_name,
    is_surname,
    listed,
)
from finatlas.loader.bag_of_words import model_arrays, save_arrays

LABELS = ("person", "street")
WEIGHTS = "names.npz"
_MARGIN = 3
_LONGEST_RUN = 12


def word_class(token: Token, everyday: Container[str]) -> str:
    """T or U for a word's case, then: given name, surname, place, and everyday word or else dictionary word."""
    text, key = token.text, token.key
    if not text[0].isalpha():
        return f"0{min(len(text), 6)}" if text.isdigit() else key
    if key in TITLES and key != "me":
        return "title"
    if len(text) == 1 and text.isupper():
        return "I"
    if key in PARTICLES:
        return "particle"
    if not text[0].isupper():
        return "l"
    marks = "g" * is_given_name(key) + "s" * is_surname(key) + "p" * (key in listed("places"))
    return ("U" if text.isupper() else "T") + marks + ("w" if key in everyday else "d" * in_dictionary(text))


def describe(keys: Sequence[str], classes: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
    """The place and the features of each capitalised word."""
    keys, classes = (["¶"] * _MARGIN + list(each) + ["¶"] * _MARGIN for each in (keys, classes))
    bare = [each.lstrip("TU") + "W" if each[0] in "TU" else each for each in classes]
    for run in _runs(classes):
        first, last = run[0], run[-1]
        around = [f"<{keys[first - 1]}", f"<<{keys[first - 2]} {keys[first - 1]}", f"<2{keys[first - 2]}"]
        around += [f">{keys[last + 1]}", f">>{keys[last + 1]} {keys[last + 2]}", f">2{keys[last + 2]}"]
        around += [f"<3{keys[first - 3]}", f">3{keys[last + 3]}", f"^{keys[first]}", f"${keys[last]}"]
        around += [f"({bare[first - 1]} {bare[last + 1]} {bare[last + 2]}"]
        for at in run:
            own, before, after = bare[at], bare[at - 1], bare[at + 1]
            features = [f"={keys[at]}", f"c{classes[at]}", f"n{min(len(run), 5)} {own}", f"#{min(len(keys[at]), 5)}"]
            features += [f"{step}k{keys[at + step]}" for step in (-2, -1, 1, 2)]
            features += [f"b{before} {own}", f"a{own} {after}", f"t{before} {own} {after}"]
            features += [f"B{bare[at - 2]} {before} {own}", f"A{own} {after} {bare[at + 2]}"]
            features += [f"-{before}", f"+{after}", f"--{bare[at - 2]} {before}", f"++{after} {bare[at + 2]}"]
            features += [f"C{classes[at - 1][0]}{classes[at][0]}{classes[at + 1][0]}", f"f{bare[first]} {own}"]
            # What surrounds a run says less about the everyday words in it.
            yield at - _MARGIN, features + [("w" in own) * "w" + each for each in around]


def _runs(classes: Sequence[str]) -> Iterator[list[int]]:
    run: list[int] = []
    for at, kind in enumerate(classes):
        is_link = kind in ("particle", "I", "-", "'") or (kind == "." and classes[at - 1] == "I")
        if kind[0] in "TU":
            run.append(at)
        if run and (len(run) == _LONGEST_RUN or not (is_link or kind[0] in "TU")):
            yield run
            run = []


def to_matrix(rows: Sequence[Sequence[str]], columns: dict[str, int]) -> sparse.csr_array:
    known = [[columns[feature] for feature in row if feature in columns] for row in rows]
    indices = np.array([column for row in known for column in row], np.int32)
    starts = np.cumsum([0, *map(len, known)]).astype(np.int32)
    return sparse.csr_array((np.ones(len(indices), np.float32), indices, starts), (len(rows), len(columns)))


@dataclass(frozen=True)
class Tagger:
    columns: dict[str, int]  # by feature
    weights: np.ndarray  # a column for each of LABELS
    bias: np.ndarray

    def probabilities(self, tokens: Sequence[Token], classes: Sequence[str]) -> np.ndarray:
        """A row for each token and a column for each of LABELS."""
        result = np.zeros((len(tokens), len(LABELS)), np.float32)
        described = describe([token.key for token in tokens], classes)
        while batch := dict(islice(described, 10_000)):
            result[list(batch)] = expit(to_matrix(list(batch.values()), self.columns) @ self.weights + self.bias)
        return result

    def save(self, folder: Path) -> None:
        features = np.frombuffer("\n".join(self.columns).encode(), np.uint8)
        arrays: dict[str, np.ndarray] = {
            "features": features,
            "weights": self.weights.astype(np.float16),
            "bias": self.bias,
        }
        save_arrays(folder / WEIGHTS, arrays)

    @classmethod
    @cache
    def load(cls, folder: Path = SHIPPED) -> Self:
        with model_arrays(folder / WEIGHTS) as arrays:
            features = arrays["features"].tobytes().decode().split("\n")
            columns = {feature: column for column, feature in enumerate(features)}
            return cls(columns, arrays["weights"].astype(np.float32), arrays["bias"])
