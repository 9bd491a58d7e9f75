"""The 3CEL paper's kind of model: a transformer that gives each word any number of B- and I- tags."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from finatlas.loader.clauses.segments import Contract
from finatlas.loader.transformer import Transformer


def tags_of(labels: list[str]) -> list[str]:
    return [f"{prefix}-{label}" for label in labels for prefix in "BI"]


def chunks(tokens: list[int], limit: int, joined: np.ndarray) -> Iterator[range]:
    """Runs of segments of `limit` tokens at most. One that is `joined` to the last stays with it if it can."""
    start, size, last_break = 0, 0, 0
    for number, count in enumerate(tokens):
        if not joined[number]:
            last_break = number
        while size + count > limit and number > start:
            cut = last_break if last_break > start else number
            yield range(start, cut)
            start, size = cut, sum(tokens[cut:number])
        size += count
    if tokens:
        yield range(start, len(tokens))


def token_counts(tokenizer: Any, texts: list[str]) -> list[int]:
    return [len(ids) for ids in tokenizer(texts, add_special_tokens=False, verbose=False)["input_ids"]]


@dataclass(frozen=True)
class SpanTagger:
    transformer: Transformer
    labels: list[str]

    def judge(self, contract: Contract) -> tuple[np.ndarray, np.ndarray]:
        """For each segment and label: its words' mean probability, and whether its first word is more B than I."""
        segments = contract.segments
        texts = segments["text"].to_list()
        words = [text.split() for text in texts]
        same_paragraph = np.diff(segments["position"].to_numpy().astype(int), prepend=-1) == 0
        runs = chunks(token_counts(self.transformer.tokenizer, texts), self.transformer.max_tokens - 2, same_paragraph)
        tagged = np.concatenate(self.transformer.tag([[word for row in run for word in words[row]] for run in runs]))
        begin, inside = tagged[:, 0::2], tagged[:, 1::2]
        sizes = np.array([len(row) for row in words])
        firsts = np.cumsum(sizes) - sizes
        return np.add.reduceat((begin + inside).clip(max=1), firsts) / sizes[:, None], begin[firsts] > inside[firsts]
