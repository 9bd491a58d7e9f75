"""Recall and precision of pseudonymisation on the model-labelled texts in labels/anonymisation, and on news."""

import json
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from benchmarks.quality import Figure
from finatlas.training.anonymisation import evaluate

LABELS = Path(__file__).parents[2] / "labels/anonymisation"
NOTE = "not trained on, but rules were mended after reading the errors"


def measure(shared: Path) -> Iterator[Figure]:
    texts = [path.read_text(encoding="utf-8") for path in sorted(LABELS.glob("held_out*.txt"))]
    scores = evaluate("\n---\n".join(texts))
    for kind, floor in (("identifier", 1.0), ("person", 0.92), ("address", None)):
        yield Figure(f"anonymisation: recall, {kind}", scores.recall(kind), floor, note=NOTE)
    yield Figure("anonymisation: precision by word", scores.precision, note=NOTE)
    news = evaluate(_marked_news(shared / "data/labelled/finer_ord/test.jsonl"))
    yield Figure("anonymisation: recall of people, FiNER-ORD news", news.recall("person"))
    yield Figure("anonymisation: precision by word, FiNER-ORD news", news.precision, note="only people are labelled")


def _marked_news(path: Path) -> str:
    rows = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    articles = groupby(rows, lambda row: row["doc"])
    return "\n---\n".join("\n\n".join(map(_marked_sentence, sentences)) for _, sentences in articles)


def _marked_sentence(row: dict) -> str:
    return " ".join(
        "[p:" * (tag == "B-PER") + word.replace("]", ")") + "]" * (tag.endswith("PER") and following != "I-PER")
        for word, tag, following in zip(row["tokens"], row["tags"], [*row["tags"][1:], "O"], strict=True)
    )
