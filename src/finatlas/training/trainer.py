"""The part of `training.transformer` that needs torch: loss, schedule, checks and the Trainer itself."""

import logging
import math
import time
from functools import partial
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.nn.utils.rnn import pad_sequence
from transformers import PrinterCallback, Trainer, TrainerCallback, TrainingArguments

from finatlas.loader.transformer import Transformer
from finatlas.progress import Progress
from finatlas.training.transformer import Metric, Outcome, Settings

log = logging.getLogger(__name__)

_WARM_UP = 0.06


def run_trainer(
    transformer: Transformer, rows: list[dict[str, Any]], settings: Settings, metric: Metric | None, progress: Progress
) -> Outcome:
    """Train in place, and leave the best weights in the model. `labels` in a row are NaN where unknown."""
    model = transformer.model
    on_cpu = settings.cpu or not torch.accelerator.is_available()
    _freeze(model, settings, on_cpu)
    if transformer.multi_label:
        _start_at_base_rates(model, rows, settings.positive_weight)
    watch = _Watch(transformer, settings, metric, progress, math.ceil(len(rows) / settings.batch_size))
    optimiser = _optimiser(model, settings)
    with TemporaryDirectory(prefix="finatlas-") as scratch:
        trainer = Trainer(
            model,
            _arguments(scratch, settings, watch.steps, on_cpu),
            data_collator=partial(_collate, transformer),
            train_dataset=rows,
            compute_loss_func=partial(_loss, transformer.multi_label, settings.positive_weight),
            callbacks=[watch],
            optimizers=(optimiser, torch.optim.lr_scheduler.LambdaLR(optimiser, watch.rate)),
        )
        trainer.remove_callback(PrinterCallback)
        trainer.train()
    model.load_state_dict(watch.best_weights, strict=False)
    best = max((score for _, score in watch.history), default=None)
    return Outcome(best, trainer.state.epoch, trainer.state.global_step, watch.seconds(), watch.history)


class _Watch(TrainerCallback):
    """Keeps the best weights in memory, where the Trainer's checkpoints would write gigabytes and pickles."""

    def __init__(
        self, transformer: Transformer, settings: Settings, metric: Metric | None, progress: Progress, per_epoch: int
    ) -> None:
        self.transformer, self.settings, self.metric, self.progress = transformer, settings, metric, progress
        self.steps = math.ceil(per_epoch * settings.epochs)
        self.between_checks = math.ceil(per_epoch / settings.checks_per_epoch)
        self.history: list[tuple[float, float]] = []
        self.best_weights: dict[str, Any] = {}
        self._began, self._stale = time.monotonic(), 0

    def seconds(self) -> float:
        return time.monotonic() - self._began

    def share_done(self, step: float) -> float:
        return max(step / self.steps, self.seconds() / (60 * (self.settings.minutes or math.inf)))

    def rate(self, step: int) -> float:
        done = self.share_done(step + 0.5)
        return max(0, min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP)))

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        done = self.share_done(state.global_step)
        self.progress("Training", min(self.steps, round(done * self.steps)), self.steps)
        if self.metric and (done >= 1 or state.global_step % self.between_checks == 0):
            self._check(self.metric(self.transformer), state.epoch)
        if done >= 1 or self._stale >= self.settings.patience:
            control.should_training_stop = True

    def _check(self, score: float, epoch: float) -> None:
        self.transformer.model.train()
        log.info("Epoch %.1f: validation score %.3f", epoch, score)
        best = max((earlier for _, earlier in self.history), default=-math.inf)
        self.history.append((epoch, score))
        # Scores stay at zero until a model starts to mark rare labels; that is no reason to give up.
        self._stale = 0 if score > best or best == 0 else self._stale + 1
        if score >= best:
            weights = self.transformer.model.named_parameters()
            self.best_weights = {name: w.detach().to("cpu", copy=True) for name, w in weights if w.requires_grad}


def _arguments(scratch: str, settings: Settings, steps: int, on_cpu: bool) -> TrainingArguments:
    has_bf16 = (
        bool(torch.cpu.get_capabilities().get("avx512_bf16"))
        if on_cpu
        else torch.cuda.is_available() and torch.cuda.is_bf16_supported(including_emulation=False)
    )
    return TrainingArguments(
        scratch,
        max_steps=steps,
        per_device_train_batch_size=settings.batch_size,
        seed=settings.seed,
        use_cpu=on_cpu,
        bf16=has_bf16 if settings.bf16 is None else settings.bf16,
        train_sampling_strategy="group_by_length",
        remove_unused_columns=False,
        dataloader_pin_memory=False,
        save_strategy="no",
        logging_strategy="no",
        report_to="none",
        disable_tqdm=True,
    )


def _freeze(model: Any, settings: Settings, on_cpu: bool) -> None:
    if settings.frozen_layers:
        stack = next(part for part in model.base_model.modules() if isinstance(part, torch.nn.ModuleList))
        stack[: settings.frozen_layers].requires_grad_(False)
    if settings.frozen_layers or (on_cpu if settings.freeze_embeddings is None else settings.freeze_embeddings):
        getattr(model.base_model, "embeddings", model.get_input_embeddings()).requires_grad_(False)


def _start_at_base_rates(model: Any, rows: list[dict[str, Any]], positive_weight: float) -> None:
    """Spare the first epochs the job of learning that most labels are rare."""
    layer = [part for part in model.modules() if isinstance(part, torch.nn.Linear)][-1]
    holds = sum(np.nansum(np.atleast_2d(row["labels"]), 0, np.float64) for row in rows)
    fails = sum(np.nansum(1 - np.atleast_2d(row["labels"]), 0, np.float64) for row in rows)
    if layer.bias is not None and layer.out_features == model.config.num_labels:
        layer.bias.data = torch.tensor(np.log(positive_weight * (holds + 1) / (fails + 1)), dtype=layer.bias.dtype)


def _optimiser(model: Any, settings: Settings) -> Any:
    pretrained = {id(weights) for weights in model.base_model.parameters()}
    groups = [
        {
            "params": [weights],
            "lr": settings.learning_rate if id(weights) in pretrained else settings.head_learning_rate,
            "weight_decay": settings.weight_decay if weights.ndim > 1 else 0,
        }
        for weights in model.parameters()
        if weights.requires_grad
    ]
    return torch.optim.AdamW(groups, fused=True)


def _collate(transformer: Transformer, rows: list[dict[str, Any]]) -> dict[str, Any]:
    targets = [torch.from_numpy(row["labels"]).float() for row in rows]
    inputs = transformer.pad([row["input_ids"] for row in rows])
    return {**inputs, "labels": pad_sequence(targets, batch_first=True, padding_value=math.nan)}


def _loss(multi_label: bool, positive_weight: float, outputs: Any, targets: Any, **_: Any) -> Any:
    logits, known = outputs.logits.float(), ~targets.isnan()
    targets = targets.nan_to_num()
    if multi_label:
        weight = logits.new_tensor(positive_weight)
        losses = binary_cross_entropy_with_logits(logits, targets, pos_weight=weight, reduction="none") * known
    else:
        losses = -targets * logits.log_softmax(-1)
    return losses.sum() / known.any(-1).sum().clamp(min=1)
