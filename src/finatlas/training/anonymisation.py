"""Train the tagger of people and streets on sentences filled with generated names, and score the whole."""

import random
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from finatlas.loader.anonymisation.edits import edits_for
from finatlas.loader.anonymisation.fakes import Fakes
from finatlas.loader.anonymisation.finding import Model, find_personal_data
from finatlas.loader.anonymisation.tagger import LABELS, Tagger, describe, to_matrix, word_class
from finatlas.loader.anonymisation.words import PARTICLES, Span, common_words, tokenise
from finatlas.training.bag_of_words import fit_logistic

Fillers = Mapping[str, Callable[[], str]]  # by slot

_LABEL_OF = {"person": "person", "surname": "person", "inverted": "person", "street": "street"}
_FORGOTTEN = 0.25  # how often the lists pretend not to know a word, as they will not know many real ones


def fill(template: str, fillers: Fillers) -> tuple[str, list[Span]]:
    text, spans = "", []
    for number, part in enumerate(re.split(r"\{(\w+)\}", template)):
        value = fillers[part]() if number % 2 else part
        if number % 2:
            spans.append(Span(len(text), len(text) + len(value), _LABEL_OF.get(part, "other")))
        text += value
    return text, spans


def train(examples: Sequence[tuple[str, Sequence[Span]]], seed: int = 0) -> Tagger:
    """Spans of the kinds in LABELS are positive. The words of any span are hidden behind their classes."""
    chance = random.Random(seed)
    rows, targets = [], []
    for text, spans in examples:
        tokens = tokenise(text)
        kinds = [next((span.kind for span in spans if span.start <= token.start < span.end), "") for token in tokens]
        keys, classes = [token.key for token in tokens], [word_class(token, common_words()) for token in tokens]
        for at, kind in enumerate(kinds):
            if kind and classes[at][0] in "TU":
                keys[at] = keys[at] if kind == "other" and "w" in classes[at] else "\0" * len(keys[at])
                classes[at] = _blur(classes[at], kind, chance)
        for at, features in describe(keys, classes):
            rows.append([feature for feature in features if "\0" not in feature])
            targets.append([kinds[at] == label for label in LABELS])
    counts = Counter(feature for row in rows for feature in row)
    columns = {feature: at for at, feature in enumerate(sorted(each for each, count in counts.items() if count >= 6))}
    return Tagger(columns, *fit_logistic(to_matrix(rows, columns), np.array(targets, float), c=0.1, seed=seed))


def _blur(word_class: str, kind: str, chance: random.Random) -> str:
    if chance.random() > _FORGOTTEN:
        return word_class
    return word_class.replace("w", "d") if kind == "other" else re.sub("[gs]", "", word_class)


@dataclass
class Scores:
    labelled: Counter[str] = field(default_factory=Counter)  # by kind
    missed: list[tuple[str, str]] = field(default_factory=list)  # kind and text
    replaced: int = 0  # words and numbers
    needless: list[str] = field(default_factory=list)

    def recall(self, kind: str) -> float:
        return 1 - sum(each == kind for each, _ in self.missed) / self.labelled[kind]

    @property
    def precision(self) -> float:
        return 1 - len(self.needless) / self.replaced


def read_marked(marked: str) -> tuple[str, list[Span]]:
    """A text in which [p:...] is a person, [a:...] an address and [i:...] an identifier."""
    kinds = {"p": "person", "a": "address", "i": "identifier"}
    text, *rest = re.split(r"\[([pai]):([^]]+)]", marked)
    spans = []
    for kind, value, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        spans.append(Span(len(text), len(text) + len(value), kinds[kind]))
        text += value + after
    return text, spans


def evaluate(marked: str, model: Model = None) -> Scores:
    """Lines of --- divide the documents. A person counts only if every word of the name is replaced."""
    scores = Scores()
    for text, spans in map(read_marked, marked.split("\n---\n")):
        edits = edits_for(find_personal_data(text, None, model), Fakes(b"evaluation"))
        changed = {at for edit in edits if edit.text != text[edit.start : edit.end] for at in range(*edit[:2])}
        for start, end, kind in spans:
            tokens = [token for token in tokenise(text[start:end]) if token.text.isalnum()]
            if kind == "person":
                is_hidden = all(
                    start + each.start in changed for each in tokens if each.key[1:] and each.key not in PARTICLES
                )
            else:  # prefixes stay; an address also needs a word replaced
                numbers = [each for each in tokens if each.text.isdigit()] or tokens
                is_hidden = any(start + each.start in changed for each in numbers[-2:])
                is_hidden &= kind != "address" or any(
                    start + each.start in changed for each in tokens if each.text.isalpha()
                )
            scores.labelled[kind] += 1
            scores.missed += [] if is_hidden else [(kind, text[start:end])]
        scores.replaced += len(edits)
        scores.needless += [text[start:end] for start, end, _ in edits if not any(s <= start < e for s, e, _ in spans)]
    return scores
