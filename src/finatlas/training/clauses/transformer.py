"""The 3CEL paper's method: fine-tune an encoder to give each word any number of B- and I- tags."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from finatlas.loader.clauses.finder import ClauseFinder
from finatlas.loader.clauses.span_tagger import SpanTagger, chunks, tags_of, token_counts
from finatlas.loader.transformer import Transformer, load_tokenizer
from finatlas.progress import Progress, silent
from finatlas.training.clauses.evaluation import count_matches, macro
from finatlas.training.clauses.labelled import LabelledContract, deal, new_card
from finatlas.training.transformer import Outcome, Settings, TaggedWords, train_tagger

BASE_MODEL = "FacebookAI/xlm-roberta-base"
_HELD_BACK_ONE_IN = 4  # the paper's 75 to 25


def paper_settings(base_model: str | None = None, **changes: Any) -> Settings:
    """The paper's 30 epochs and four chunks a step. Tags are rare, and unweighted a short run marks nothing."""
    return replace(
        Settings(base_model or BASE_MODEL, epochs=30, patience=5, batch_size=4, positive_weight=5), **changes
    )


def train_transformer(
    contracts: Sequence[LabelledContract], output: Path, settings: Settings, progress: Progress = silent
) -> Outcome:
    """Save in `output` the model with the best macro F1 per sentence on a quarter of the contracts, held back."""
    card = new_card("transformer", contracts)
    card = replace(card, thresholds=[0.5] * len(card.labels), extent=0.5)
    folds = deal(contracts, _HELD_BACK_ONE_IN, settings.seed)
    held_back = [each for each, fold in zip(contracts, folds, strict=True) if fold == 0]
    tokenizer = load_tokenizer(settings.base_model)
    limit = min(settings.max_tokens, tokenizer.model_max_length) - tokenizer.num_special_tokens_to_add()
    examples = [
        example
        for each, fold in zip(contracts, folds, strict=True)
        if fold
        for example in tagged_chunks(each, tokenizer, limit)
    ]

    def metric(model: Transformer) -> float:
        return macro(count_matches(ClauseFinder(card, SpanTagger(model, card.labels)), held_back)["sentence"])

    outcome = train_tagger(
        examples, tags_of(card.labels), output, settings, metric, multi_label=True, progress=progress
    )
    card.save(output)
    return outcome


def tagged_chunks(labelled: LabelledContract, tokenizer: Any, limit: int) -> Iterator[TaggedWords]:
    """Chunks of whole segments and `limit` tokens at most. A clause is cut only if it is longer than that."""
    segments = labelled.contract.segments
    texts, starts, ends = (segments[name].to_list() for name in ("text", "start", "end"))
    joined = np.zeros(len(texts), bool)
    for span in labelled.spans:
        joined[1:] |= (np.array(ends[:-1]) > span.start) & (np.array(starts[1:]) < span.end)
    for run in chunks(token_counts(tokenizer, texts), limit, joined):
        words = [(word[0], starts[row] + word.end()) for row in run for word in re.finditer(r"\S+", texts[row])]
        yield [word for word, _ in words], _tags(labelled, words, ends[run.start - 1] if run.start else 0)


def _tags(labelled: LabelledContract, words: list[tuple[str, int]], before: int) -> list[set[str] | None]:
    tags: list[set[str] | None] = []
    for word, end in words:
        start = end - len(word)
        own = {
            f"{'B' if before <= span.start else 'I'}-{span.label}"
            for span in labelled.spans
            if span.overlap(start, end)
        }
        tags.append(None if not own and any(span.overlap(start, end) for span in labelled.borderline) else own)
        before = end
    return tags
