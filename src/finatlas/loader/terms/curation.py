"""What people have decided about terms: the decision log folded into the state in force.

| action            | targets               | value                                                      |
|-------------------|-----------------------|------------------------------------------------------------|
| `term.accept`     | terms                 |                                                            |
| `term.reject`     | terms                 |                                                            |
| `term.reopen`     | terms                 |                                                            |
| `term.merge`      | the terms that vanish | `{"into": id}`                                             |
| `term.split`      | one term              | `{"forms": {form: the id that it gets}}`                   |
| `term.rename`     | one term              | `{"label": text}`                                          |
| `term.add`        | one term              | `{"text": text}`                                           |
| `term.describe`   | one term              | `{"definition": text, "source": text}`, or either          |
| `glossary.import` |                       | `{"file": name, "entries": [...], "ids": {language: {text: id}}}` |

Decisions carry the ids that they need, so folding them loads no language data.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

from finatlas.workspace.decisions import Decision

SUBJECTS = ("term", "glossary")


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

    @classmethod
    def of(cls, decisions: Iterable[Decision]) -> "Curation":
        """Fold the decisions in force, oldest first. Those on other subjects are passed over."""
        curation = cls()
        for decision in decisions:
            if decision.subject in SUBJECTS:
                curation._follow(decision)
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

    def _follow(self, decision: Decision) -> None:
        value = decision.value
        if decision.action == "glossary.import":
            self._import(value["entries"], value["ids"])
        for term in decision.targets:
            match decision.action:
                case "term.accept":
                    self._judge(term, "accepted")
                case "term.reject":
                    self._judge(term, "rejected")
                case "term.reopen":
                    self._judge(term, "candidate")
                case "term.merge":
                    self._merge(term, value["into"])
                case "term.split":
                    self._split(term, value["forms"])
                case "term.rename":
                    self.labels[term] = value["label"]
                case "term.add":
                    self.added[term] = value["text"]
                    self._judge(self.survivor(term), "accepted")
                case "term.describe":
                    self._describe(term, value.get("definition"), value.get("source"))

    def _judge(self, term: str, status: str) -> None:
        self.accepted.discard(term)
        self.rejected.discard(term)
        if status != "candidate":
            (self.accepted if status == "accepted" else self.rejected).add(term)

    def _merge(self, term: str, into: str) -> None:
        term, into = self.survivor(term), self.survivor(into)
        if term != into:
            self.merged[term] = into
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
        for texts, text in ((self.definitions, definition), (self.sources, source)):
            if text is not None:
                texts[term] = text

    def _import(self, entries: list[dict[str, Any]], ids: dict[str, dict[str, str]]) -> None:
        heads = [{language: wording["terms"][0] for language, wording in _matchable(entry, ids)} for entry in entries]
        preferred = {ids[language][text] for head in heads for language, text in head.items()}
        for entry in entries:
            equivalents = []
            for language, wording in _matchable(entry, ids):
                term = self._list(wording["terms"], ids[language], preferred)
                self._describe(term, wording.get("definition"), wording.get("source") or entry.get("source"))
                self._judge(term, wording.get("status", "accepted"))
                equivalents.append(term)
            self.translations.update(combinations(equivalents, 2))

    def _list(self, texts: list[str], ids: dict[str, str], preferred: set[str]) -> str:
        """Add a term and fold its synonyms in, except those that another entry prefers or has claimed."""
        head = ids[texts[0]]
        for text in texts:
            self.added.setdefault(ids[text], text)
            if ids[text] not in preferred and ids[text] not in self.merged:
                self._merge(ids[text], head)
        self.labels.setdefault(head, texts[0])
        return self.survivor(head)

    def _settle(self) -> None:
        self.merged = {term: self.survivor(term) for term in self.merged}
        pairs = (sorted(map(self.survivor, pair)) for pair in self.translations)
        self.translations = {(first, second) for first, second in pairs if first != second}


def _matchable(entry: dict[str, Any], ids: dict[str, dict[str, str]]) -> list[tuple[str, dict[str, Any]]]:
    """An entry's wordings in the languages of the graph."""
    return [(language, each) for language, each in entry["wordings"].items() if language in ids and each.get("terms")]
