"""Scoring an extractor's list of surface forms against a labelled one."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

from finatlas.loader.terms.keys import phrase_key, split_words
from finatlas.loader.terms.scorer import load_scorer
from finatlas.loader.terms.tagger import is_tagger
from finatlas.loader.terms.vocabulary import extract_terms
from finatlas.training.metrics import Counts
from finatlas.training.terms.data import Annotated
from finatlas.training.terms.tagger import TRAINING_TERMS


@dataclass(frozen=True)
class TermScores:
    counts: Counts
    unseen: Counts  # of the labelled terms that the model met in no form in training
    # An error is partial where it holds, or lies within, a term of the other list: "deuda" for "deuda neta".
    partial_false_positives: int
    partial_false_negatives: int

    def row(self) -> dict[str, float]:
        return self.counts.scores() | {
            "unseen_recall": self.unseen.recall,
            "terms": self.counts.support,
            "unseen_terms": self.unseen.support,
            "partial_false_positives": self.partial_false_positives,
            "whole_false_positives": self.counts.false_positives - self.partial_false_positives,
            "partial_false_negatives": self.partial_false_negatives,
            "whole_false_negatives": self.counts.false_negatives - self.partial_false_negatives,
        }


def evaluate_terms(file: Annotated, model: Path | None = None) -> TermScores:
    """Extract the terms of the file's documents as one corpus, exactly as `add` would, and compare the two lists."""
    forms = extract_terms(file.documents, model)["forms"].explode().drop_nulls()
    languages = {language for document in file.documents if (language := document.profile.language)}
    seen = {language: _training_keys(model, language) for language in languages}
    unseen = [term for term in file.all_terms if not any(phrase_key(term, each) in seen[each] for each in seen)]
    return compare_terms(forms, file.all_terms, unseen)


def compare_terms(predicted: Iterable[str], expected: Iterable[str], unseen: Iterable[str] = ()) -> TermScores:
    """Forms are equal if their words are, case and the shape of apostrophes aside."""
    found, wanted, new = ({_words(form) for form in forms} for forms in (predicted, expected, unseen))
    return TermScores(
        Counts.of_sets(found, wanted),
        Counts.of_sets(found & new, new),
        _partial(found - wanted, wanted),
        _partial(wanted - found, found),
    )


def _words(form: str) -> tuple[str, ...]:
    return tuple(split_words(form.lower().replace("’", "'")))


def _partial(errors: Collection[tuple[str, ...]], others: Collection[tuple[str, ...]]) -> int:
    inside_others = {part for other in others for part in _parts(other)}
    return sum(error in inside_others or any(part in others for part in _parts(error)) for error in errors)


def _parts(words: tuple[str, ...]) -> list[tuple[str, ...]]:
    return [words[start:end] for end in range(len(words) + 1) for start in range(end)]


def _training_keys(model: Path | None, language: str) -> set[str]:
    if model is None or not is_tagger(model):
        return set(load_scorer(model).known(language).keys)
    listed = model / TRAINING_TERMS
    rows = [line.partition("\t") for line in listed.read_text(encoding="utf-8").splitlines()] if listed.exists() else []
    return {phrase_key(text, language) for each, _, text in rows if each == language}
