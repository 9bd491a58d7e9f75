"""The method of Porta-Zamorano et al.: fine-tune an encoder as a BIO tagger, and stop early on F1.5."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from finatlas.errors import FinatlasError
from finatlas.loader.terms.tagger import TAGS, find_tagged
from finatlas.loader.transformer import Transformer
from finatlas.progress import Progress, silent
from finatlas.training.metrics import Counts
from finatlas.training.terms.data import Sentence
from finatlas.training.transformer import Outcome, Settings, train_tagger

BASE_MODEL = "google-bert/bert-base-multilingual-cased"
TRAINING_TERMS = "training_terms.txt"  # in the model's folder, so that `evaluate` can tell which terms are new
_TAG_OF = {tag[0]: tag for tag in TAGS}


@dataclass(frozen=True)
class TaggerReport:
    training_words: int
    development_words: int
    outcome: Outcome  # its score is F1.5 over the distinct terms of the development set

    def row(self) -> dict[str, float]:
        sizes = {"training_words": self.training_words, "development_words": self.development_words}
        return sizes | {"f1.5": self.outcome.score or 0, "epochs": self.outcome.epochs, "seconds": self.outcome.seconds}


def fine_tune(
    sentences: Sequence[Sentence],
    output: Path,
    settings: Settings,
    max_words: int | None = None,
    progress: Progress = silent,
) -> TaggerReport:
    """Learn from four fifths of a random sample of `sentences`; the other fifth decides when to stop."""
    sample = _sample(sentences, max_words, settings.seed)
    held_out = len(sample) // 5
    development, training = sample[:held_out], sample[held_out:]
    seen, expected = (_terms(part) for part in (training, development))
    if not seen or not expected:
        raise FinatlasError(
            f"Too few terms were marked in the {len(sample)} passages to both train and validate. "
            "Give more text, or a longer term list in its language."
        )

    def f_score(model: Transformer) -> float:
        spans = find_tagged(model, [each.words for each in development], [each.language for each in development])
        return Counts.of_sets(((language, text.lower()) for language, text, _ in spans), expected).f_beta(1.5)

    examples = [(each.words, [_TAG_OF[letter] for letter in each.tags]) for each in training]
    outcome = train_tagger(examples, TAGS, output, settings, f_score, progress=progress)
    (output / TRAINING_TERMS).write_text("".join(f"{a}\t{b}\n" for a, b in sorted(seen)), encoding="utf-8")
    training_words, development_words = (sum(len(each.words) for each in part) for part in (training, development))
    return TaggerReport(training_words, development_words, outcome)


def _sample(sentences: Sequence[Sentence], max_words: int | None, seed: int) -> list[Sentence]:
    """Each distinct passage once, or boilerplate would be in both sets."""
    distinct = list({tuple(each.words): each for each in sentences}.values())
    random.Random(seed).shuffle(distinct)
    words = 0
    for number, sentence in enumerate(distinct):
        if max_words is not None and words >= max_words:
            return distinct[:number]
        words += len(sentence.words)
    return distinct


def _terms(sentences: Sequence[Sentence]) -> set[tuple[str, str]]:
    return {(sentence.language, term.lower()) for sentence in sentences for term in sentence.terms()}
