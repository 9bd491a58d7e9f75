"""Pseudonymise a text, a record, a title or a path."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

import polars as pl

from finatlas.loader.anonymisation.edits import Edit, apply_edits, edits_for
from finatlas.loader.anonymisation.fakes import Fakes
from finatlas.loader.anonymisation.finding import Model, find_personal_data
from finatlas.loader.anonymisation.paths import edits_in_name
from finatlas.loader.languages.detection import detect_languages
from finatlas.loader.record import PARAGRAPHS, Record

_EXTENSION = re.compile(r"\.(?:[A-Za-z]{2,4}|xhtml|markdown)\Z", re.IGNORECASE)
_TAG = re.compile(r"~([b-z]{7})(?:\.\w+)?\Z")
_BREAK = "\n\n"


@dataclass(frozen=True)
class Pseudonymiser:
    """The same secret gives the same fakes. `tagger` is a Hugging Face model to use in place of the shipped one."""

    secret: bytes = field(repr=False)
    tagger: Model = None

    def text(self, text: str) -> str:
        """One document, with its layout as it is."""
        language = detect_languages(pl.Series([text[:20_000]])).document
        text = unicodedata.normalize("NFC", text)
        return apply_edits(text, self._edits(text, language)[0])

    def record(self, record: Record) -> Record:
        return self.record_and_names(record)[0]

    def record_and_names(self, record: Record) -> tuple[Record, frozenset[str]]:
        """Also the folded words of the names that were found, for `label` and `title`. They must not be stored."""
        paragraphs, profile = record.paragraphs, record.profile
        texts = paragraphs["text"].to_list()
        own = set(texts)
        others = [*paragraphs["heading"].unique(maintain_order=True), profile.title, profile.company, *record.warnings]
        texts += [text for text in dict.fromkeys(others) if text and text not in own]
        whole = _BREAK.join(texts)
        edits, names = self._edits(whole, profile.language)
        starts, start = [edit.start for edit in edits], 0
        hidden, page_breaks = [], paragraphs["page_breaks"].to_list()
        for row, text in enumerate(texts):
            inside = edits[bisect_left(starts, start) : bisect_left(starts, start + len(text))]
            hidden.append(apply_edits(whole, inside, start, start + len(text)))
            if inside and row < len(page_breaks) and page_breaks[row]:
                page_breaks[row] = [_moved(start + place, inside) - start for place in page_breaks[row]]
            start += len(text) + len(_BREAK)
        # A line that is repeated may be recognised in one place only.
        changed = {text: new for text, new in zip(texts, hidden, strict=True) if new != text}
        paragraphs = paragraphs.with_columns(
            pl.col("heading").replace(changed),
            text=pl.Series(hidden[: len(paragraphs)], dtype=pl.String),
            page_breaks=pl.Series(page_breaks, dtype=PARAGRAPHS["page_breaks"]),
        )
        title = profile.title and changed.get(profile.title, profile.title)
        company = None if profile.company in changed else profile.company  # a person, then
        warnings = [changed.get(warning, warning) for warning in record.warnings]
        return Record(paragraphs, replace(profile, title=title, company=company), warnings, record.complete), names

    def title(self, text: str, names: Collection[str] = ()) -> str:
        """A title or a company's name, as a person gave it for the document in which `names` were found."""
        text = unicodedata.normalize("NFC", text)
        return apply_edits(text, self._edits(text, None, names)[0])

    def label(self, text: str, names: Collection[str] = ()) -> str:
        """A POSIX path. Each part that changes gets a tag, which keeps Perez.pdf apart from Pérez.pdf."""
        return "/".join(self._part(part, names) for part in text.split("/"))

    def details(self, details: Mapping[str, str], names: Collection[str] = ()) -> dict[str, str]:
        """A document's "origin", by `label`, and its other details, by `title`."""
        return {key: (self.label if key == "origin" else self.title)(text, names) for key, text in details.items()}

    def identity(self, label: str) -> str:
        """What all labels of one path have in common, whichever `names` were known."""
        tags = ((part, _TAG.search(part)) for part in label.split("/"))
        return "/".join(tag[1] if tag else Fakes(self.secret).tag(part) for part, tag in tags)

    def _part(self, part: str, names: Collection[str]) -> str:
        fakes, whole = Fakes(self.secret), unicodedata.normalize("NFC", part)
        stem = _EXTENSION.sub("", whole) if "@" not in whole or whole.count(".", whole.find("@")) > 1 else whole
        edits = edits_in_name(stem, names, fakes)
        if not edits and not _TAG.search(part):
            return part
        return f"{apply_edits(stem, edits)}~{fakes.tag(part)}{whole[len(stem) :]}"

    def _edits(self, text: str, language: str | None, names: Collection[str] = ()) -> tuple[list[Edit], frozenset[str]]:
        findings = find_personal_data(text, language, self.tagger, names)
        return edits_for(findings, Fakes(self.secret)), findings.name_words()


def _moved(place: int, edits: list[Edit]) -> int:
    """Where a character is after the edits. One inside an edit goes to its start."""
    place = next((edit.start for edit in edits if edit.start < place < edit.end), place)
    return place + sum(len(edit.text) - (edit.end - edit.start) for edit in edits if edit.end <= place)
