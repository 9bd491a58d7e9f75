"""Accuracy, as FinSim4-ESG reports it, and macro F1 over yes and no, as ESGBERT does."""

import polars as pl

from finatlas.loader.esg.classifier import LABELS, Model, flags, score_with
from finatlas.training.metrics import Counts, macro_f1


def evaluate_esg(examples: pl.DataFrame, model: Model) -> pl.DataFrame:
    """A row for each label that the examples have."""
    texts = examples["text"].unique(maintain_order=True)
    predicted = texts.to_frame().hstack(flags(score_with(model, texts)))
    return compare_flags(examples.select("text").join(predicted, "text", maintain_order="left"), examples)


def compare_flags(predicted: pl.DataFrame, examples: pl.DataFrame) -> pl.DataFrame:
    """`precision`, `recall` and `f1` are those of "yes". `majority` is the accuracy of always giving one answer."""
    rows = []
    for label in (label for label in LABELS if examples[label].count()):
        known = examples[label].is_not_null()
        found, wanted = predicted[label].filter(known), examples[label].filter(known).cast(pl.Float64) >= 0.5
        yes, no = Counts.of_flags(found, wanted), Counts.of_flags(~found, ~wanted)
        rows.append(
            {
                "label": label,
                "sentences": len(wanted),
                "positive": yes.support,
                "accuracy": (yes.true_positives + no.true_positives) / len(wanted),
                "macro_f1": macro_f1([yes, no]),
                **yes.scores(),
                "majority": max(yes.support, no.support) / len(wanted),
            }
        )
    return pl.DataFrame(rows)
