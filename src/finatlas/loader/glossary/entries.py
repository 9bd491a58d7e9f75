"""A glossary entry: one concept, with its wording in each language. Every format is read into it and written from it.

Whatever finatlas has no use for is kept as notes, so that it goes out again. A note with several values has one on
each line; a link is "<target>" at the end of its line; a note on a wording's second term is named "name #2".
"""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any

STATUSES = ("candidate", "accepted", "rejected")

TERM_NOTE = re.compile(r"(.+) #([1-9]\d{0,3})")
LINK = re.compile(r"(?:(.+) )?<([^\s<>]+)>")

_NOT_IN_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")

Notes = dict[str, str]


@dataclass
class Wording:
    """An entry in one language."""

    terms: list[str] = field(default_factory=list)  # the preferred one, then its synonyms
    definition: str | None = None
    source: str | None = None
    context: str | None = None
    status: str | None = None  # one of STATUSES; a term that has none is accepted
    notes: Notes = field(default_factory=dict)

    def add_term(self, text: str) -> int:
        """Add a term unless it is there, and give its number: from 1, or 0 for a blank."""
        term = one_line(text)
        if term and term not in self.terms:
            self.terms.append(term)
        return self.terms.index(term) + 1 if term else 0

    def prefer(self, text: str) -> None:
        """Put a term first. Notes stay with their terms."""
        first = self.add_term(text)
        self.terms.insert(0, self.terms.pop(first - 1))

        def renumbered(name: str) -> str:
            if not (match := TERM_NOTE.fullmatch(name)):
                return name
            number = int(match[2])
            return f"{match[1]} #{1 if number == first else number + (number < first)}"

        self.notes = {renumbered(name): value for name, value in self.notes.items()}


@dataclass
class Entry:
    id: str | None = None
    wordings: dict[str, Wording] = field(default_factory=dict)  # by language
    definition: str | None = None  # in no stated language
    source: str | None = None
    broader: list[str] = field(default_factory=list)  # ids
    notes: Notes = field(default_factory=dict)

    def wording(self, language: str) -> Wording:
        return self.wordings.setdefault(language, Wording())

    def definition_in(self, language: str) -> str | None:
        """Thesauri often define a concept in its scope note."""
        wording = self.wordings[language]
        return wording.definition or self.definition or wording.notes.get("scopeNote")

    def source_in(self, language: str) -> str | None:
        return self.wordings[language].source or self.source

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "Entry":
        return cls(**{**saved, "wordings": {language: Wording(**each) for language, each in saved["wordings"].items()}})


def add_text(owner: Entry | Wording, name: str, text: str) -> None:
    """Add to the definition, source or context. A second one follows the first on a new line."""
    text, earlier = clean(text), getattr(owner, name)
    if text and text != earlier:
        setattr(owner, name, f"{earlier}\n{text}" if earlier else text)


def add_note(owner: Entry | Wording, name: str, value: str) -> None:
    if lines := [line for line in map(one_line, value.splitlines()) if line]:
        earlier = owner.notes[name].split("\n") if name in owner.notes else []
        owner.notes[name] = "\n".join(dict.fromkeys(earlier + lines))


def tidied(entries: Iterable[Entry]) -> list[Entry]:
    """The entries that have a term, in the one shape that every format gives back."""
    kept = []
    for entry in entries:
        entry.wordings = {language: each for language, each in entry.wordings.items() if each != Wording()}
        entry.broader = list(dict.fromkeys(entry.broader))
        if len(entry.wordings) == 1:
            (wording,) = entry.wordings.values()
            for name in ("definition", "source"):
                add_text(wording, name, getattr(entry, name) or "")
                setattr(entry, name, None)
        if any(re.search(r"\w", term) for wording in entry.wordings.values() for term in wording.terms):
            kept.append(entry)
    return kept


def clean(text: str) -> str:
    """Text that every format can hold."""
    lines = unicodedata.normalize("NFC", text).replace("\xa0", " ").replace("\u200b", "").splitlines()
    return _NOT_IN_XML.sub("", "\n".join(lines)).strip()


def one_line(text: str) -> str:
    return " ".join(clean(text).split())
