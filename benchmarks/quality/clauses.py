"""Contract clauses: real Spanish tenders, CUAD contracts held out, and the time for a 40-page contract."""

import time
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.quality import Figure
from finatlas.loader.clauses.finder import shipped_finder
from finatlas.loader.clauses.segments import Contract
from finatlas.training.clauses.evaluation import count_matches, macro
from finatlas.training.clauses.fast import train_fast
from finatlas.training.clauses.labelled import read_labelled
from finatlas.training.metrics import Counts

_TRAINING_SHARDS = 6


def measure(shared: Path) -> Iterable[Figure]:
    data = shared / "data"
    tenders = read_labelled([data / "model-labelled/clauses_es.jsonl"], data / "documents")
    counts = count_matches(shipped_finder("3cel"), tenders)
    note = "not trained on these six tenders, but cues, thresholds and training examples were tuned on them"
    for match, floor in (("overlap", 0.68), ("half", None), ("sentence", None)):
        yield Figure(
            f"Spanish clauses, micro F1 by {match}", sum(counts[match].values(), Counts()).f1, floor, note=note
        )

    longest = max((each.contract.paragraphs for each in tenders), key=lambda paragraphs: paragraphs["page"].max())
    began = time.perf_counter()
    shipped_finder("3cel").find(Contract(longest.filter(longest["page"] <= 40)))
    yield Figure("seconds for the clauses of 40 pages, warm", time.perf_counter() - began, 3)

    # The shipped English model has learnt from every shard, so one is trained here without the last ones.
    shards = sorted((data / "labelled/cuad").glob("contracts_*.jsonl"))
    with TemporaryDirectory() as folder:
        finder = train_fast(read_labelled(shards[:_TRAINING_SHARDS]), Path(folder))
    counts = count_matches(finder, read_labelled(shards[_TRAINING_SHARDS:]))
    note = "trained and tuned on shards 0 to 5, scored on the others"
    yield Figure("CUAD, macro F1 per sentence", macro(counts["sentence"]), 0.55, "TF-IDF 0.45", note)
