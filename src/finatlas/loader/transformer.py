"""Run a Hugging Face encoder that labels words or whole texts. `training.transformer` makes such models."""

import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from finatlas.errors import FinatlasError

log = logging.getLogger(__name__)

WORD = re.compile(r"\w+|[^\w\s]")
MULTI_LABEL = "multi_label_classification"
_MOST_TOKENS = 512
_BATCH_TOKENS = 4096


@dataclass(frozen=True)
class Window:
    """A stretch of one input that fits the model."""

    row: int  # which input
    token_ids: list[int]
    words: list[int]  # the words of the input that this window answers for
    tokens: list[int]  # the place in `token_ids` of each one's first piece


@dataclass(frozen=True)
class NamedSpan:
    label: str  # without "B-" or "I-"
    start: int  # characters
    end: int
    score: float


class Transformer:
    """A model with its tokenizer. All results are probabilities, with a column for each of `labels`."""

    def __init__(self, model: Any, tokenizer: Any) -> None:
        self.model, self.tokenizer = model, tokenizer
        self.labels: list[str] = [model.config.id2label[number] for number in range(model.config.num_labels)]
        self.multi_label: bool = model.config.problem_type == MULTI_LABEL
        # RoBERTa's family spends two positions on padding.
        positions = getattr(model.config, "max_position_embeddings", _MOST_TOKENS + 2) - 2
        self.max_tokens: int = min(tokenizer.model_max_length, positions, _MOST_TOKENS)

    def tag(self, texts: Sequence[Sequence[str]]) -> list[np.ndarray]:
        """For each list of words, of any length, a matrix with a row for each word."""
        results = [np.zeros((len(words), len(self.labels)), np.float32) for words in texts]
        if "O" in self.labels:  # for a word that the tokenizer drops, such as a zero-width space
            for result in results:
                result[:, self.labels.index("O")] = 1
        windows = self.windows(texts)
        for number, probabilities in self._run([window.token_ids for window in windows]):
            window = windows[number]
            results[window.row][window.words] = probabilities[window.tokens]
        return results

    def classify(self, texts: Sequence[str]) -> np.ndarray:
        """A row for each text, judged by its first `max_tokens` tokens."""
        results = np.zeros((len(texts), len(self.labels)), np.float32)
        for number, probabilities in self._run(self.token_ids(texts)):
            results[number] = probabilities
        return results

    def named_spans(self, texts: Sequence[str]) -> list[list[NamedSpan]]:
        """The entities that a BIO tagger, such as any NER model, finds in each text."""
        words = [list(WORD.finditer(text)) for text in texts]
        tagged = self.tag([[word[0] for word in row] for row in words])
        return [self._decode(row, probabilities) for row, probabilities in zip(words, tagged, strict=True)]

    def token_ids(self, texts: Sequence[str]) -> list[list[int]]:
        return self.tokenizer(list(texts), truncation=True, max_length=self.max_tokens)["input_ids"] if texts else []

    def windows(self, texts: Sequence[Sequence[str]]) -> list[Window]:
        """Cut long inputs into overlapping windows. Each word is answered for once, away from a window's edge."""
        rows = [row for row, words in enumerate(texts) if words]
        if not rows:
            return []
        encoded = self.tokenizer(
            [list(texts[row]) for row in rows], is_split_into_words=True, truncation=False, verbose=False
        )
        return [
            window
            for number, row in enumerate(rows)
            for window in _cut(row, encoded["input_ids"][number], encoded.word_ids(number), self.max_tokens)
        ]

    def _run(self, inputs: list[list[int]]) -> Iterator[tuple[int, np.ndarray]]:
        import torch

        self.model.eval()
        order = sorted(range(len(inputs)), key=lambda number: -len(inputs[number]))
        start = 0
        while start < len(order):
            batch = order[start : start + max(1, _BATCH_TOKENS // len(inputs[order[start]]))]
            start += len(batch)
            with torch.no_grad():
                logits = self.model(**self.pad([inputs[number] for number in batch]).to(self.model.device)).logits
                probabilities = logits.float().sigmoid() if self.multi_label else logits.float().softmax(-1)
            yield from zip(batch, probabilities.cpu().numpy(), strict=True)

    def pad(self, inputs: list[list[int]]) -> Any:
        return self.tokenizer.pad({"input_ids": inputs}, padding_side="right", return_tensors="pt")

    def _decode(self, words: list[re.Match[str]], probabilities: np.ndarray) -> list[NamedSpan]:
        spans: list[NamedSpan] = []
        previous = "O"
        for word, best, score in zip(words, probabilities.argmax(1), probabilities.max(1).tolist(), strict=True):
            tag = self.labels[best]
            label = re.sub("^[BIESLU]-", "", tag)
            if label != "O" and label == previous and not tag.startswith(("B-", "S-", "U-")):
                spans[-1] = NamedSpan(label, spans[-1].start, word.end(), min(spans[-1].score, score))
            elif label != "O":
                spans.append(NamedSpan(label, word.start(), word.end(), score))
            previous = label
        return spans


def _cut(row: int, token_ids: list[int], word_ids: list[int | None], limit: int) -> Iterator[Window]:
    body = [place for place, word in enumerate(word_ids) if word is not None]
    if not body:
        return
    first, last = body[0], body[-1] + 1
    opening, closing = token_ids[:first], token_ids[last:]
    room = limit - len(opening) - len(closing)
    margin = room // 8
    start = done = first
    while done < last:
        end = min(start + room, last)
        until = last if end == last else end - margin
        places = [place for place in range(done, until) if place == first or word_ids[place] != word_ids[place - 1]]
        if places:
            words = [word_ids[place] or 0 for place in places]
            yield Window(row, opening + token_ids[start:end] + closing, words, [p - start + first for p in places])
        start, done = until - margin, until


def is_transformer(folder: Path) -> bool:
    """Whether a model folder holds a transformer rather than one of the fast models."""
    return (folder / "config.json").is_file()


@cache
def load_transformer(name: str | Path, *, per_word: bool) -> Transformer:
    """A trained model by name or folder, on the GPU if there is one. `per_word` is for `tag` and `named_spans`."""
    import torch

    model, tokenizer = load_pretrained(name, per_word=per_word)
    head = "ForTokenClassification" if per_word else "ForSequenceClassification"
    if not any(kind.endswith(head) for kind in model.config.architectures or [head]):
        raise FinatlasError(
            f'The model "{name}" is a {model.config.architectures[0]}, which does not label '
            f"{'words' if per_word else 'texts'}. Choose one that was trained for this task."
        )
    return Transformer(model.to("cuda" if torch.cuda.is_available() else "cpu"), tokenizer)


def load_pretrained(name: str | Path, *, per_word: bool, **configuration: Any) -> tuple[Any, Any]:
    """A model and its tokenizer, downloaded if need be."""
    import torch
    from transformers import AutoModelForSequenceClassification, AutoModelForTokenClassification

    tokenizer = load_tokenizer(name)
    loader = AutoModelForTokenClassification if per_word else AutoModelForSequenceClassification
    with _explained(name):
        return loader.from_pretrained(name, dtype=torch.float32, trust_remote_code=False, **configuration), tokenizer


def load_tokenizer(name: str | Path) -> Any:
    import transformers
    from huggingface_hub import try_to_load_from_cache

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    with _explained(name):
        if not Path(name).is_dir() and not isinstance(try_to_load_from_cache(str(name), "config.json"), str):
            log.info("Downloading the model %s from Hugging Face; this happens once.", name)
        transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)  # its errors are the clearest
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, add_prefix_space=True, trust_remote_code=False)
    if tokenizer.pad_token is None or len(tokenizer) <= len(tokenizer.all_special_tokens):
        raise FinatlasError(
            f'The model "{name}" has no tokenizer of the kind that encoders have. Choose an encoder such as BERT.'
        )
    return tokenizer


@contextmanager
def _explained(name: str | Path) -> Iterator[None]:
    from safetensors import SafetensorError

    try:
        yield
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        cause = str(error).strip().partition("\n")[0][:300]
        raise FinatlasError(
            f'The model "{name}" could not be loaded: {cause}\n'
            "Give the name of an encoder on Hugging Face, and be online the first time, or a folder that holds one."
        ) from error
