"""Train and score the sentence tagger, on character spans or on FinSBD's word indexes."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from finatlas.errors import FinatlasError, UnreadableFile
from finatlas.loader.rows import Row, read_rows
from finatlas.loader.sentences.features import gap_features
from finatlas.loader.sentences.tagger import BEGIN, END, LinearTagger, Tagger, encode
from finatlas.loader.sentences.words import Boundaries, WordList
from finatlas.progress import Progress, silent
from finatlas.training.bag_of_words import fit_logistic
from finatlas.training.metrics import Counts
from finatlas.training.transformer import Settings, train_tagger
from finatlas.workspace.files import write_text

_SEEN_FILE = "trained-on.txt"
_CLOSENESS = 0.1  # logistic regression's C
_LEAST_WEIGHT = 0.01
_PUNCTUATION = re.compile(r"(\w{3,}|\))([.,;:!?])")
_SHAPES = 'Give "sentences" as [start, end] characters, or FinSBD\'s "begin_sentence" and "end_sentence".'


@dataclass(frozen=True)
class Example:
    text: WordList
    boundaries: Boundaries

    def bare(self) -> "Example":
        return Example(self.text.bare(), self.boundaries)

    def tokenised(self) -> "Example":
        """With punctuation as words of its own, as FinSBD has it."""
        split = [match.groups() if (match := _PUNCTUATION.fullmatch(word)) else (word,) for word in self.text.words]
        sizes = np.array([len(parts) for parts in split], int)
        text, after = WordList.of(" ".join(part for parts in split for part in parts)), np.cumsum(sizes)
        return Example(text, text.flag((after - sizes)[self.boundaries.begins], (after - 1)[self.boundaries.ends]))

    @property
    def fingerprint(self) -> str:
        return sha256(" ".join(self.text.words).encode(errors="replace")).hexdigest()[:12]


@dataclass(frozen=True)
class Scores:
    begin: Counts
    end: Counts

    @property
    def mean_f1(self) -> float:
        return (self.begin.f1 + self.end.f1) / 2


def read_examples(paths: Iterable[Path]) -> list[Example]:
    """JSON objects, in lines, in an array or one to a file, with `text` and its boundaries in either shape."""
    examples = [_example(row, path, number) for path in paths for number, row in enumerate(_rows(path), 1)]
    if not any(example.boundaries.ends.any() for example in examples):
        raise FinatlasError(f"The data holds no sentences. {_SHAPES}")
    return examples


def _rows(path: Path) -> list[Row]:
    try:
        return read_rows([path], {"text": (str, list)})
    except UnreadableFile as error:
        try:  # FinSBD's one object may be spread over many lines
            whole = json.loads(path.read_bytes())
        except (OSError, ValueError):
            raise error from None
        if isinstance(whole, dict) and isinstance(whole.get("text"), str | list):
            return [whole]
        raise


def _example(row: Row, path: Path, number: int) -> Example:
    if "begin_sentence" in row and "end_sentence" in row:
        words = row["text"].split(" ") if isinstance(row["text"], str) else list(map(str, row["text"]))
        indexes = [row["begin_sentence"], row["end_sentence"]]
        if not all(_are_places(side, len(words) - 1) for side in indexes):
            raise UnreadableFile(path.name, f"text {number} has a word index outside 0 to {len(words) - 1}.")
        # Indexes count single spaces, and a "word" may be empty or a line end.
        starts = np.cumsum([0, *(len(word) + 1 for word in words)])
        text = WordList.of(" ".join(words))
        firsts, lasts = (text.mark((starts[at], starts[at + 1] - 1) for at in side) for side in indexes)
        return Example(text, Boundaries(firsts.begins, lasts.ends))
    spans = row.get("sentences")
    if not isinstance(spans, list) or not isinstance(row["text"], str):
        raise UnreadableFile(path.name, f"text {number} has no sentence boundaries. {_SHAPES}")
    for span in spans:
        if not _are_places(span, len(row["text"])) or len(span) != 2 or span[0] > span[1]:
            raise UnreadableFile(path.name, f"text {number} has {span!r:.60}, which is not a span of it. {_SHAPES}")
    text = WordList.of(row["text"])
    return Example(text, text.mark(spans))


def _are_places(values: Any, last: int) -> bool:
    return isinstance(values, list) and all(isinstance(value, int) and 0 <= value <= last for value in values)


def train(
    examples: Sequence[Example],
    output: Path,
    *,
    seed: int = 0,
    base_model: str | None = None,
    progress: Progress = silent,
) -> None:
    """Save a tagger in `output`: a linear one, or `base_model` fine-tuned."""
    output.mkdir(parents=True, exist_ok=True)
    if base_model:
        tagged = [(example.text.words, _tags(example.boundaries)) for example in examples]
        settings = Settings(base_model, seed, epochs=3)
        train_tagger(tagged, [BEGIN, END], output, settings, multi_label=True, progress=progress)
    elif (output / "config.json").exists():
        raise FinatlasError(f"{output} holds a transformer, which would be used instead. Choose another folder.")
    else:
        progress("Training")
        fit(examples, seed).save(output)
    write_text(output / _SEEN_FILE, "\n".join(sorted({example.fingerprint for example in examples})) + "\n")


def _tags(boundaries: Boundaries) -> list[list[str]]:
    return [[BEGIN] * bool(b) + [END] * bool(e) for b, e in zip(boundaries.begins, boundaries.ends, strict=True)]


def fit(examples: Sequence[Example], seed: int = 0) -> LinearTagger:
    """Each text is learnt as given and as a bare word list, so that the tagger needs no line ends."""
    copies = [example.tokenised() if at % 3 == 2 else example.bare() for at, example in enumerate(examples)]
    examples = [*examples, *copies]
    gaps, features = gap_features([example.text for example in examples])
    ends = np.concatenate([np.append(False, example.boundaries.ends) for example in examples])
    begins = np.concatenate([np.append(example.boundaries.begins, False) for example in examples])
    counts = {column.name: column.rename("value").value_counts() for column in features}
    known = {name: found.filter(pl.col("count") > 1)["value"].sort() for name, found in counts.items()}
    targets = np.column_stack([ends, begins])[gaps]
    weights, bias = fit_logistic(encode(features, known), targets, c=_CLOSENESS, seed=seed)
    is_kept = np.abs(weights).max(axis=1, initial=0) > _LEAST_WEIGHT
    parts = np.split(is_kept, np.cumsum([len(values) for values in known.values()])[:-1])
    kept = {name: values.filter(part) for (name, values), part in zip(known.items(), parts, strict=True)}
    return LinearTagger(kept, weights[is_kept], bias)


def evaluate(tagger: Tagger, examples: Sequence[Example]) -> Scores:
    """FinSBD's measure: the F1 of the words tagged as beginnings, and that of the words tagged as ends."""
    return score(tagger.tag([example.text for example in examples]), examples)


def score(found: Sequence[Boundaries], examples: Sequence[Example]) -> Scores:
    begin, end = Counts(), Counts()
    for predicted, example in zip(found, examples, strict=True):
        begin += Counts.of_sets(np.flatnonzero(predicted.begins), np.flatnonzero(example.boundaries.begins))
        end += Counts.of_sets(np.flatnonzero(predicted.ends), np.flatnonzero(example.boundaries.ends))
    return Scores(begin, end)


def count_seen(examples: Sequence[Example], model: Path) -> int:
    """How many of the texts the model was trained on."""
    listed = model / _SEEN_FILE
    seen = set(listed.read_text(encoding="utf-8").split()) if listed.exists() else set()
    return sum(example.fingerprint in seen for example in examples)
