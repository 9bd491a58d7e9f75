"""Turn findings into replacements. Each covers one word or number, so the layout around it stays."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from finatlas.loader.anonymisation.addresses import Address
from finatlas.loader.anonymisation.fakes import Fakes
from finatlas.loader.anonymisation.finding import Findings
from finatlas.loader.anonymisation.people import initials_beside
from finatlas.loader.anonymisation.words import LETTERS, PARTICLES, key_of, word_set

_KEPT_IN_STREETS = PARTICLES | word_set("north south east west of the dels gral dr st sta sto pte th nd rd")
_MONOGRAM = re.compile(r"(?<![\w.])(?:[A-ZÁÉÍÓÚ]\. ?){1,4}[A-ZÁÉÍÓÚ]\b")
_ABBREVIATIONS = word_set("sa sl sau slu srl sas na us usa uk ue lp llc dni nif nie cif cp da rd iva am pm dl")


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def edits_for(findings: Findings, fakes: Fakes) -> list[Edit]:
    """In order, and never overlapping."""
    text = findings.reading.text
    proposed = [*_identifiers(text, findings, fakes), *_names(findings, fakes)]
    proposed += [edit for address in findings.addresses for edit in _address(text, address, fakes)]
    edits: list[Edit] = []
    for edit in sorted(proposed, key=lambda edit: edit.start):
        if not edits or edit.start >= edits[-1].end:
            edits.append(edit)
    return edits


def apply_edits(text: str, edits: Iterable[Edit], start: int = 0, end: int | None = None) -> str:
    parts = []
    for edit in edits:
        parts += [text[start : edit.start], edit.text]
        start = edit.end
    return "".join([*parts, text[start:end]])


def _identifiers(text: str, findings: Findings, fakes: Fakes) -> Iterator[Edit]:
    for start, end, kind in findings.identifiers:
        if kind == "email":
            yield Edit(start, end, fakes.email(text[start:end]))
        else:
            fake = fakes.identifier(kind, text[start:end])
            yield from (Edit(start + part.start(), start + part.end(), part[0]) for part in re.finditer(r"\w+", fake))


def _address(text: str, address: Address, fakes: Fakes) -> Iterator[Edit]:
    words = [word for word in LETTERS.finditer(text, *address.name) if key_of(word[0]) not in _KEPT_IN_STREETS]
    street = key_of(words[-1][0]) if words else ""
    yield from (Edit(*word.span(), fakes.surname(word[0])) for word in words if len(word[0]) > 1)
    for number in re.finditer(r"\d+", text[address.start : address.end]):
        yield Edit(address.start + number.start(), address.start + number.end(), fakes.digits(number[0], street))
    if address.postcode:
        start, end = address.postcode
        code = text[start:end]
        kept = 2 if code[0].isdigit() else code.index(code.split()[-1])  # the province or district
        fake = fakes.identifier("number", "1" + code[kept:])[1:]
        yield Edit(start, end, code[:kept] + fake)


def _names(findings: Findings, fakes: Fakes) -> Iterator[Edit]:
    reading = findings.reading
    # An initial follows the fake of the name that it stands for, where the text gives that name in full.
    initials: dict[tuple[str, str], str] = {}
    monograms: dict[str, str] = {}
    for name in findings.names:
        words = [reading.tokens[at] for at in name]
        replaced = [fakes.name(word.text) for word in words]
        yield from (Edit(word.start, word.end, fake) for word, fake in zip(words, replaced, strict=True))
        monograms["".join(word.key[0] for word in words)] = "".join(fake[0] for fake in replaced).upper()
        for word, fake in zip(words[:2], replaced, strict=False):
            initials |= {(word.key[0], other.key): fake[0].upper() for other in words[1:6] if other.start > word.start}
    for at in (at for name in findings.names for at in name):
        for letter in initials_beside(reading, at):
            fake = initials.get((letter.key, reading.key(at))) or fakes.letter(letter.text)
            yield Edit(letter.start, letter.end, fake)
    for found in _MONOGRAM.finditer(reading.text):
        letters = list(LETTERS.finditer(reading.text, *found.span()))
        key = "".join(key_of(letter[0]) for letter in letters)
        if key in monograms and key not in _ABBREVIATIONS:
            yield from (Edit(*letter.span(), fake) for letter, fake in zip(letters, monograms[key], strict=True))
