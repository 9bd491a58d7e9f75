"""Everything personal in one text."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from finatlas.errors import FinatlasError
from finatlas.loader.anonymisation.addresses import Address, find_addresses
from finatlas.loader.anonymisation.identifiers import find_identifiers
from finatlas.loader.anonymisation.people import Reading, find_people, other_mentions
from finatlas.loader.anonymisation.tagger import WEIGHTS, Tagger
from finatlas.loader.anonymisation.words import Span, plain
from finatlas.loader.entities.organisations import survey

Model = Path | str | None  # a folder, or a name on Hugging Face

_THRESHOLDS = (0.5, 0.6)  # for a person and for a street
_PERSON = re.compile(r"(?i)per\b|pers|name|nombre|patient")
_STREET = re.compile(r"(?i)loc|street|addr|calle|direcc")


@dataclass(frozen=True)
class Findings:
    reading: Reading
    identifiers: list[Span]
    addresses: list[Address]
    names: list[list[int]]  # each mention of a person, as the tokens of its words

    def name_words(self) -> frozenset[str]:
        return frozenset(self.reading.key(at) for name in self.names for at in name)


def find_personal_data(text: str, language: str | None, model: Model = None, known: Collection[str] = ()) -> Findings:
    """`known` are folded words that name a person in the document which `text` belongs to."""
    text = plain(text)
    reading, identifiers = Reading(text), find_identifiers(text, language)
    people, streets = _tag(reading, model)
    tokens = reading.tokens
    tagged = [(tokens[run[0]].start, tokens[run[-1]].end) for run in reading.runs(streets)]
    taken = _mark(len(text), (span[:2] for span in identifiers))
    addresses = [each for each in find_addresses(text, tagged) if 1 not in taken[slice(*each.name)]]
    taken = _mark(len(text), [*(span[:2] for span in identifiers), *(each[:2] for each in addresses)])
    mentions = survey(text, language or "en").mentions
    firms = _mark(len(text), (mention[:2] for mention in mentions if mention.kind == "name"))
    names = find_people(reading, people, firms, taken)
    words = {*known, *(reading.key(at) for name in names for at in name)}
    chosen = {at for at in other_mentions(reading, names, words, firms) if not taken[tokens[at].start]}
    return Findings(reading, identifiers, addresses, list(reading.runs(chosen)))


def _mark(length: int, spans: Iterable[tuple[int, int]]) -> bytearray:
    marks = bytearray(length)
    for start, end in spans:
        marks[start:end] = b"\1" * (end - start)
    return marks


def _tag(reading: Reading, model: Model) -> tuple[set[int], set[int]]:
    """The tokens that name people, and those that name streets."""
    if model is not None and not (Path(model) / WEIGHTS).is_file():
        return _tag_with_transformer(reading, model)
    tagger = Tagger.load(Path(model)) if model else Tagger.load()
    is_found = tagger.probabilities(reading.tokens, reading.classes) > _THRESHOLDS
    return set(np.flatnonzero(is_found[:, 0]).tolist()), set(np.flatnonzero(is_found[:, 1]).tolist())


def _tag_with_transformer(reading: Reading, model: Path | str) -> tuple[set[int], set[int]]:
    from finatlas.loader.transformer import load_transformer

    transformer = load_transformer(model, per_word=True)
    if not any(map(_PERSON.search, transformer.labels)):
        raise FinatlasError(
            f'The model "{model}" has no label for people, only {", ".join(transformer.labels[:8])}. '
            "Choose a model for named entities."
        )
    paragraphs = list(re.finditer(r"(?:[^\n]+\n?)+", reading.text))
    starts = [token.start for token in reading.tokens]
    people: set[int] = set()
    streets: set[int] = set()
    for paragraph, spans in zip(paragraphs, transformer.named_spans([each[0] for each in paragraphs]), strict=True):
        for span in spans:
            tokens = range(*(bisect_left(starts, paragraph.start() + place) for place in (span.start, span.end)))
            if _PERSON.search(span.label):
                people.update(tokens)
            elif _STREET.search(span.label):  # such models do not tell streets from towns
                streets.update(at for at in tokens if reading.is_capitalised(at) and "p" not in reading.kind(at))
    return people, streets
