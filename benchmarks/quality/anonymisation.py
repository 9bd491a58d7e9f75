"""Recall and precision of pseudonymisation on the model-labelled texts in labels/anonymisation."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.quality import Figure
from finatlas.training.anonymisation import evaluate

LABELS = Path(__file__).parents[2] / "labels/anonymisation"
SETS = {
    "held_out.txt": "not trained on, but rules were mended after reading its errors",
    "held_out_later.txt": "written after the rules; not trained on",
}


def measure(shared: Path) -> Iterator[Figure]:
    for file, note in SETS.items():
        scores = evaluate((LABELS / file).read_text(encoding="utf-8"))
        for kind, floor in (("identifier", 1.0), ("person", 0.92), ("address", None)):
            yield Figure(f"anonymisation, {file}: recall, {kind}", scores.recall(kind), floor, note=note)
        yield Figure(f"anonymisation, {file}: precision by word", scores.precision, note=note)
