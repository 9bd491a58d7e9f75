"""Fine-tune an encoder on ESG sentences, as the best systems of FinSim4-ESG did."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from finatlas.loader.encoder import ENCODER
from finatlas.loader.transformer import Transformer
from finatlas.progress import Progress, silent
from finatlas.training.esg.evaluation import evaluate_esg
from finatlas.training.esg.examples import by_sentence, learnable_labels
from finatlas.training.transformer import Outcome, Settings, train_classifier

VALIDATION_SPLITS = ("dev", "val", "valid", "validation")
_FEWEST_HELD_BACK = 10


def default_settings(base_model: str | None = None, **changes: Any) -> Settings:
    """The multilingual MiniLM carries what it learns in one language over to the others, and trains on a CPU."""
    return replace(Settings(base_model or ENCODER, epochs=4, patience=2, batch_size=16, max_tokens=128), **changes)


def train_transformer(examples: pl.DataFrame, output: Path, settings: Settings, progress: Progress = silent) -> Outcome:
    """Keep the epoch with the best mean macro F1 on the validation split, or else on a tenth that is held back."""
    is_validation = pl.col("split").is_in(VALIDATION_SPLITS).fill_null(False)
    training, validation = by_sentence(examples.filter(~is_validation)), by_sentence(examples.filter(is_validation))
    if training.is_empty() or validation.is_empty():
        shuffled = by_sentence(examples).sample(fraction=1, shuffle=True, seed=settings.seed)
        held_back = len(shuffled) // 10 if len(shuffled) >= 10 * _FEWEST_HELD_BACK else 0
        training, validation = shuffled.slice(held_back), shuffled.head(held_back)
    labels = learnable_labels(training)

    def metric(model: Transformer) -> float:
        scores = evaluate_esg(validation, model).filter(pl.col("label").is_in(labels))["macro_f1"]
        return sum(scores) / max(len(scores), 1)

    rows = [(row["text"], row) for row in training.iter_rows(named=True)]
    return train_classifier(rows, labels, output, settings, metric if len(validation) else None, progress=progress)
