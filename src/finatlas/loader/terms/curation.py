"""What people have decided about terms: the decision log folded into the state in force.

| action            | targets               | value                                              |
|-------------------|-----------------------|----------------------------------------------------|
| `term.accept`     | terms                 |                                                    |
| `term.reject`     | terms                 |                                                    |
| `term.reopen`     | terms                 |                                                    |
| `term.merge`      | the terms that vanish | `{"into": id}`                                     |
| `term.split`      | one term              | `{"forms": {form: the id that it gets}}`           |
| `term.rename`     | one term              | `{"label": text}`                                  |
| `term.add`        | one term              | `{"text": text}`                                   |
| `term.describe`   | one term              | `{"definition": text, "source": text}`, or either  |
| `term.review`     | all that it touches   | `{"steps": [[action, targets, value], ...]}`       |
| `glossary.import` |                       | `{"file": path, "kept": name, "listing": [...]}`   |

`term.review` is several steps that one undo takes back. `loader.glossary.listing` makes the listing.
Decisions carry the ids that they need, so folding them loads no language data.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

import polars as pl

from finatlas.workspace.decisions import Decision

SUBJECTS = ("term", "glossary")

Step = tuple[str, list[str], Any]  # action, targets, value


@dataclass
class Curation:
    """Everything is by term id. The later of two decisions wins."""

    accepted: set[str] = field(default_factory=set)
    rejected: set[str] = field(default_factory=set)
    labels: dict[str, str] = field(default_factory=dict)
    # Phrases to match whatever their score, each under its own id, before any merge.
    added: dict[str, str] = field(default_factory=dict)
    # From a term to the one that takes its mentions and forms. There are no chains.
    merged: dict[str, str] = field(default_factory=dict)
    # From (language, lower-case form) to the term that it belongs to, whatever its lemmas say; before any merge.
    split: dict[tuple[str, str], str] = field(default_factory=dict)
    definitions: dict[str, str] = field(default_factory=dict)
    sources: dict[str, str] = field(default_factory=dict)
    # Each pair once, in the order of its ids, after merges.
    translations: set[tuple[str, str]] = field(default_factory=set)
    # (term, "label" | "synonyms" | "definition" | "source") where a person has changed what a glossary may have said.
    edited: set[tuple[str, str]] = field(default_factory=set)

    @classmethod
    def of(cls, decisions: Iterable[Decision]) -> "Curation":
        """Fold the decisions in force, oldest first. Those on other subjects are passed over."""
        curation, decisions = cls(), list(decisions)
        imports = {decision.id for decision in imports_in_force(decisions)}
        for decision in decisions:
            if decision.id in imports and decision.subject == "glossary":
                curation._import(decision.value["listing"])
            elif decision.subject == "term":
                for step in steps_of(decision):
                    curation._follow(*step)
        curation._settle()
        return curation

    @property
    def apart(self) -> set[str]:
        """Terms that were split off, and so must not be folded into another by any automatic rule."""
        return set(self.split.values())

    def status(self, term: str) -> str:
        return "rejected" if term in self.rejected else "accepted" if term in self.accepted else "candidate"

    def survivor(self, term: str) -> str:
        """The term that `term` is now part of."""
        while term in self.merged:
            term = self.merged[term]
        return term

    def _follow(self, action: str, targets: list[str], value: Any) -> None:
        for term in targets:
            match action:
                case "term.accept":
                    self._judge(term, "accepted")
                case "term.reject":
                    self._judge(term, "rejected")
                case "term.reopen":
                    self._judge(term, "candidate")
                case "term.merge":
                    self._merge(term, value["into"])
                    self.edited.add((self.survivor(term), "synonyms"))
                case "term.split":
                    self._split(term, value["forms"])
                case "term.rename":
                    self.labels[term] = value["label"]
                    self.edited.add((term, "label"))
                case "term.add":
                    self.added[term] = value["text"]
                    self._judge(self.survivor(term), "accepted")
                case "term.describe":
                    self._describe(term, value.get("definition"), value.get("source"))
                    self.edited.update((term, name) for name in value)

    def _judge(self, term: str, status: str) -> None:
        self.accepted.discard(term)
        self.rejected.discard(term)
        if status != "candidate":
            (self.accepted if status == "accepted" else self.rejected).add(term)

    def _merge(self, term: str, into: str) -> None:
        term, into = self.survivor(term), self.survivor(into)
        if term != into:
            self.merged[term] = into
            if term in self.accepted and into not in self.rejected:
                self.accepted.add(into)
            self._judge(term, "candidate")  # the survivor's status now speaks for it
            for texts in (self.definitions, self.sources):
                if term in texts:
                    texts.setdefault(into, texts[term])

    def _split(self, term: str, forms: dict[str, str]) -> None:
        language = term.partition(":")[0]
        for form, new in forms.items():
            self.split[language, form.lower()] = new
            self.merged.pop(new, None)
            self.added.setdefault(new, form)

    def _describe(self, term: str, definition: str | None, source: str | None) -> None:
        """None leaves a text as it is, and "" clears it."""
        for texts, text in ((self.definitions, definition), (self.sources, source)):
            if text:
                texts[term] = text
            elif text is not None:
                texts.pop(term, None)

    def _import(self, listing: list[list[dict[str, Any]]]) -> None:
        preferred = {next(iter(wording["phrases"])) for entry in listing for wording in entry}
        for entry in listing:
            equivalents = []
            for wording in entry:
                term = self._list(wording["phrases"], preferred)
                self._describe(term, wording.get("definition"), wording.get("source"))
                self.edited -= {(term, name) for name in wording}
                if wording.get("status") != "candidate":  # which decides nothing, so it undoes nothing
                    self._judge(term, wording.get("status", "accepted"))
                equivalents.append(term)
            self.translations.update(combinations(equivalents, 2))

    def _list(self, phrases: dict[str, str], preferred: set[str]) -> str:
        """Add a term and fold its synonyms in, except those that another entry prefers or a person has split off."""
        head = next(iter(phrases))
        for term, text in phrases.items():
            self.added.setdefault(term, text)
            if term not in preferred and term not in self.merged and (term[:2], text.lower()) not in self.split:
                self._merge(term, head)
        if (head, "label") not in self.edited:
            self.labels[head] = phrases[head]
        return self.survivor(head)

    def _settle(self) -> None:
        self.merged = {term: self.survivor(term) for term in self.merged}
        pairs = (sorted(map(self.survivor, pair)) for pair in self.translations)
        self.translations = {(first, second) for first, second in pairs if first != second}


def steps_of(decision: Decision) -> list[Step]:
    if decision.action == "term.review":
        return [(action, targets, value) for action, targets, value in decision.value["steps"]]
    return [(decision.action, decision.targets, decision.value)]


def imports_in_force(decisions: Iterable[Decision]) -> list[Decision]:
    """Oldest first. Importing a file again replaces what it held before."""
    latest = {decision.value["file"]: decision for decision in decisions if decision.action == "glossary.import"}
    return sorted(latest.values(), key=lambda decision: decision.id)


def by_id(texts: Mapping[str, str]) -> pl.Expr:
    """What was decided for each term of a table, or null."""
    if not texts:
        return pl.lit(None, pl.String)
    return pl.col("id").replace_strict(texts, default=None, return_dtype=pl.String)
