"""Fine-tune any Hugging Face encoder to label words or texts: the one wrapper over the Trainer.

Importing this is cheap; torch is loaded when training starts.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from finatlas.errors import FinatlasError
from finatlas.loader.transformer import MULTI_LABEL, Transformer, load_pretrained
from finatlas.progress import Progress, silent

# Words, and for each a tag, or a collection of tags if several may hold. None is unknown.
TaggedWords = tuple[Sequence[str], Sequence[str | Collection[str] | None]]
# A text, and how far each label holds. A label that is missing or None is unknown, and costs no loss.
LabelledText = tuple[str, Mapping[str, bool | float | None]]
# Scores the model in training on the caller's validation data; higher is better.
Metric = Callable[[Transformer], float]


@dataclass(frozen=True)
class Settings:
    base_model: str  # a name on Hugging Face, or a folder
    seed: int = 0
    epochs: float = 10
    patience: int = 3  # stop after so many checks without a better score
    checks_per_epoch: int = 1
    minutes: float | None = None  # stop after so long and keep the best model; the learning rate decays to meet it
    learning_rate: float = 5e-5
    head_learning_rate: float = 1e-3  # the new output layer starts from nothing, so it can move faster
    weight_decay: float = 0.01
    batch_size: int = 8
    max_tokens: int = 512
    positive_weight: float = 1  # of a label that holds against one that does not; for rare labels, if several may hold
    freeze_embeddings: bool | None = None  # None: on a CPU, where updating them takes longer than all the rest
    frozen_layers: int = 0  # from the bottom
    bf16: bool | None = None  # None: where the hardware has it
    cpu: bool = False  # even if there is a GPU


@dataclass(frozen=True)
class Outcome:
    score: float | None  # the best that the metric gave
    epochs: float  # how far training went
    steps: int
    seconds: float
    history: list[tuple[float, float]]  # epoch and score at each check


def train_tagger(
    examples: Sequence[TaggedWords],
    labels: Sequence[str],
    output: Path,
    settings: Settings,
    metric: Metric | None = None,
    *,
    multi_label: bool = False,
    progress: Progress = silent,
) -> Outcome:
    """Learn to tag words, and save the model that `metric` likes best (or else the last) in `output`.

    Examples may be of any length. Load the result with `load_transformer(output, per_word=True)`.
    """
    transformer = _start(settings, labels, per_word=True, multi_label=multi_label)
    columns = {label: column for column, label in enumerate(labels)}
    rows = []
    for window in transformer.windows([words for words, _ in examples]):
        targets = np.full((len(window.token_ids), len(labels)), np.nan, np.float16)
        for word, token in zip(window.words, window.tokens, strict=True):
            if (tags := examples[window.row][1][word]) is not None:
                targets[token] = 0
                targets[token, [columns[tag] for tag in ([tags] if isinstance(tags, str) else tags)]] = 1
        rows.append({"input_ids": window.token_ids, "labels": targets})
    return _train(transformer, rows, output, settings, metric, progress)


def train_classifier(
    examples: Sequence[LabelledText],
    labels: Sequence[str],
    output: Path,
    settings: Settings,
    metric: Metric | None = None,
    *,
    multi_label: bool = True,
    progress: Progress = silent,
) -> Outcome:
    """`train_tagger`, for whole texts. Load the result with `load_transformer(output, per_word=False)`."""
    transformer = _start(settings, labels, per_word=False, multi_label=multi_label)
    rows = [
        {"input_ids": token_ids, "labels": np.array([known.get(label) for label in labels], np.float32)}
        for token_ids, (_, known) in zip(transformer.token_ids([text for text, _ in examples]), examples, strict=True)
    ]
    return _train(transformer, rows, output, settings, metric, progress)


def _start(settings: Settings, labels: Sequence[str], *, per_word: bool, multi_label: bool) -> Transformer:
    from transformers import set_seed

    set_seed(settings.seed)  # before the output layer is made
    model, tokenizer = load_pretrained(
        settings.base_model,
        per_word=per_word,
        id2label=dict(enumerate(labels)),
        label2id={label: column for column, label in enumerate(labels)},
        problem_type=MULTI_LABEL if multi_label else "single_label_classification",
        ignore_mismatched_sizes=True,  # a base model that has an output layer for other labels
    )
    tokenizer.model_max_length = min(tokenizer.model_max_length, settings.max_tokens)  # saved, so inference agrees
    return Transformer(model, tokenizer)


def _train(
    transformer: Transformer,
    rows: list[dict[str, Any]],
    output: Path,
    settings: Settings,
    metric: Metric | None,
    progress: Progress,
) -> Outcome:
    from finatlas.training.trainer import run_trainer

    if not rows:
        raise FinatlasError("There are no examples to learn from. Check that the data holds labelled text.")
    output.mkdir(parents=True, exist_ok=True)  # fail before the work, not after
    outcome = run_trainer(transformer, rows, settings, metric, progress)
    transformer.model.save_pretrained(output)
    transformer.tokenizer.save_pretrained(output)
    return outcome
