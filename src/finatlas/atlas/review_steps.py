"""A reviewer's wishes, checked against the terms and turned into the steps that the decision log holds."""

from collections.abc import Sequence

from finatlas.errors import NotFound, WrongCall
from finatlas.loader.glossary.entries import clean, one_line
from finatlas.loader.languages.folding import LANGUAGES, fold
from finatlas.loader.terms.curation import Step
from finatlas.loader.terms.keys import term_id
from finatlas.queries.reviewed_terms import ReviewedTerms

MAX_TERM_CHARACTERS = 200

_ACTIONS = {"accepted": "term.accept", "rejected": "term.reject", "candidate": "term.reopen"}


class ReviewSteps:
    def __init__(self, terms: ReviewedTerms) -> None:
        self.terms = terms

    def judge(self, terms: Sequence[str], status: str) -> list[Step]:
        return [(_ACTIONS[status], self._ids(terms), None)]

    def merge(self, terms: Sequence[str], into: str | None) -> list[Step]:
        ids = self._ids([*terms, into] if into else terms)
        if len(ids) < 2:
            raise WrongCall("A merge needs two different terms at least.")
        if len({term[:2] for term in ids}) > 1:
            advice = "Import a glossary to link them as translations."
            raise WrongCall(f"Terms of different languages cannot be merged ({', '.join(ids[:5])}). {advice}")
        survivor = self.terms.get(into or max(ids, key=lambda term: self.terms.get(term)["frequency"] or 0))["id"]
        return [("term.merge", [term for term in ids if term != survivor], {"into": survivor})]

    def split(self, term: str, forms: Sequence[str]) -> list[Step]:
        row = self.terms.get(term)
        held = {fold(form): form for form in row["forms"]} | {form.lower(): form for form in row["forms"]}
        leaving = [held.get(form.lower()) or held.get(fold(form)) for form in forms]
        if None in leaving:
            raise NotFound(f'form of "{row["term"]}"', forms[leaving.index(None)], row["forms"])
        chosen = list(dict.fromkeys(filter(None, leaving)))
        if {form.lower() for form in chosen} == {form.lower() for form in row["forms"]}:
            raise WrongCall(f'"{row["term"]}" must keep one form at least.')
        # An inflection has the id of the term that it leaves, so it needs one of its own.
        ids = {form: term_id(form, row["language"]) for form in chosen}
        inflections = [form for form in chosen if ids[form] == row["id"]]
        ids |= {form: f"{row['language']}:={inflections[0].lower()}" for form in inflections}
        return [("term.split", [row["id"]], {"forms": ids})]

    def rename(self, term: str, label: str) -> list[Step]:
        return [("term.rename", self._ids([term]), {"label": _phrase(label)})]

    def add(self, text: str, language: str) -> list[Step]:
        if language not in LANGUAGES:
            raise WrongCall(f'"{language}" is not a language of finatlas. Choose es, en or fr.')
        text = _phrase(text)
        try:
            return self.judge([self.terms.get(text, language)["id"]], "accepted")
        except NotFound:
            return [("term.add", [term_id(text, language)], {"text": text})]

    def describe(self, term: str, definition: str | None, source: str | None) -> list[Step]:
        texts = {"definition": definition, "source": source}
        given = {name: clean(text) for name, text in texts.items() if text is not None}
        if not given:
            raise WrongCall("Give a definition, a source or both.")
        return [("term.describe", self._ids([term]), given)]

    def edit(self, term: str, label: str | None, definition: str | None, source: str | None) -> list[Step]:
        """Steps for those that are given and differ from what the term has."""
        row = self.terms.get(term)
        steps = self.rename(term, label) if label is not None and one_line(label) != row["term"] else []
        texts = {"definition": definition, "source": source}
        new = {name: text for name, text in texts.items() if text is not None and clean(text) != (row[name] or "")}
        return steps + self.describe(term, new.get("definition"), new.get("source")) if new else steps

    def _ids(self, terms: Sequence[str]) -> list[str]:
        return list(dict.fromkeys(self.terms.get(term)["id"] for term in terms))


def _phrase(text: str) -> str:
    text = one_line(text)
    if not any(map(str.isalnum, text)) or len(text) > MAX_TERM_CHARACTERS:
        raise WrongCall(
            f'"{text[:40]}" cannot be a term: one has letters, and {MAX_TERM_CHARACTERS} characters at most.'
        )
    return text
