"""Score a clause finder on labelled contracts, label by label."""

import logging
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from finatlas.loader.clauses.finder import ClauseFinder
from finatlas.progress import Progress, silent
from finatlas.training.clauses.labelled import LabelledContract, Span
from finatlas.training.metrics import Counts, macro_f1

log = logging.getLogger(__name__)


def by_overlap(labelled: LabelledContract, found: list[Span], label: str, least: float = 0) -> Counts:
    """Pair found and true clauses one to one, where they share more than `least` of the two together.

    A clause left over is a false positive, unless it lies on a borderline one.
    """
    true = [span for span in labelled.spans if span.label == label]
    pairs = [
        (shared / (max(a.end, b.end) - min(a.start, b.start)), first, second)
        for first, a in enumerate(found)
        for second, b in enumerate(true)
        if (shared := a.overlap(b.start, b.end))
    ]
    unused, missed = set(range(len(found))), set(range(len(true)))
    for share, first, second in sorted(pairs, reverse=True):
        if share > least and first in unused and second in missed:
            unused.remove(first)
            missed.remove(second)
    arguable = [span for span in labelled.borderline if span.label == label]
    wrong = sum(not any(span.overlap(found[n].start, found[n].end) for span in arguable) for n in unused)
    return Counts(len(true) - len(missed), wrong, len(missed))


def by_half(labelled: LabelledContract, found: list[Span], label: str) -> Counts:
    return by_overlap(labelled, found, label, 0.5)


def by_sentence(labelled: LabelledContract, found: list[Span], label: str) -> Counts:
    """Count each sentence or table row. A clause that reading lost counts as one missed."""
    true, marked = labelled.targets([label]), replace(labelled, spans=found, borderline=[]).targets([label]) == 1
    lost = sum(span.label == label and span.start == span.end for span in labelled.spans)
    counts = (marked & (true == 1), marked & (true == 0), ~marked & (true == 1))
    return Counts(*(int(np.sum(flags)) for flags in counts)) + Counts(false_negatives=lost)


MATCHES: dict[str, Callable[[LabelledContract, list[Span], str], Counts]] = {
    "overlap": by_overlap,
    "half": by_half,
    "sentence": by_sentence,
}


def count_matches(
    finder: ClauseFinder, contracts: Sequence[LabelledContract], progress: Progress = silent
) -> dict[str, dict[str, Counts]]:
    """Counts by way of matching and by label."""
    counts: dict[str, dict[str, Counts]] = {match: defaultdict(Counts) for match in MATCHES}
    for done, labelled in enumerate(contracts):
        progress("Finding clauses", done, len(contracts))
        found = [Span(*row) for row in finder.find(labelled.contract).select("label", "start", "end").iter_rows()]
        for label in {span.label for span in (*found, *labelled.spans)}:
            for match, count in MATCHES.items():
                counts[match][label] += count(labelled, [span for span in found if span.label == label], label)
    return counts


def macro(counts: dict[str, Counts]) -> float:
    """The mean F1 of the labels that the data has."""
    return macro_f1([each for each in counts.values() if each.support])


def evaluate_clauses(
    finder: ClauseFinder, contracts: Sequence[LabelledContract], match: str = "overlap", progress: Progress = silent
) -> pl.DataFrame:
    """`label`, `precision`, `recall`, `f1` and `support`, for each label and then for "micro" and "macro"."""
    if seen := sum(each.fingerprint in finder.card.seen for each in contracts):
        log.warning("The model learnt from %d of these %d contracts, so its score is too high.", seen, len(contracts))
    counts = count_matches(finder, contracts, progress)[match]
    named = [*sorted(counts.items()), ("micro", sum(counts.values(), Counts()))]
    table = pl.DataFrame([{"label": label, **each.scores(), "support": each.support} for label, each in named])
    means = pl.col("precision", "recall", "f1").mean()
    present = table.head(-1).filter(pl.col("support") > 0)
    return table.vstack(present.select(pl.lit("macro").alias("label"), means, pl.sum("support")))
