"""The phrases to look for in one language, and the term that each counts for, after acronyms and people's decisions."""

from collections import Counter, defaultdict

import polars as pl

from finatlas.loader.languages.grammar import grammar_of
from finatlas.loader.terms.curation import Curation
from finatlas.loader.terms.keys import phrase_key
from finatlas.loader.terms.known import COMMON, is_acronym
from finatlas.loader.terms.matching import Matcher, Matches, idiom_keys
from finatlas.loader.terms.selection import PHRASES, needs_capitals
from finatlas.loader.terms.tokens import Text
from finatlas.loader.terms.words import zipf

_DEFINED_SCORE = 0.8  # of a phrase that the scorer passed over, but that the text gives an acronym


class Lexicon:
    def __init__(self, language: str, phrases: pl.DataFrame, acronyms: pl.DataFrame, curation: Curation) -> None:
        """`phrases` are PHRASES; `acronyms` has `acronym` and `expansion`, once for each document that defines one."""
        self.language, self._curation, self._apart = language, curation, curation.apart
        self._rows = {key: list(rest) for key, *rest in phrases.select(*PHRASES).iter_rows()}
        self.expansions: dict[str, str] = {}  # from the id of an acronym or other variant to that of its term
        self._add_acronyms(acronyms)
        for key in idiom_keys(language):
            self._rows.pop(key, None)
        self._add_plurals()
        self._add_feminines()
        decided = self._add_decided()
        table = pl.DataFrame([(key, *rest) for key, rest in self._rows.items()], PHRASES, orient="row")
        ids = [self._resolve(f"{language}:{key}") for key in self._rows]
        capitals = [bool(spelling) and needs_capitals(spelling, language) for spelling in table["spelling"]]
        table = table.with_columns(id=pl.Series(ids, dtype=pl.String), capitals=pl.Series(capitals, dtype=pl.Boolean))
        splits = [phrase_key(form, language) for each, form in curation.split if each == language]
        silent = pl.col("id").is_in(list(curation.rejected)) & ~pl.col("key").is_in(splits)
        self._matcher = Matcher(table.with_columns(silent=silent, decided=pl.col("key").is_in(decided)), language)

    def match(self, text: Text, *, nested: bool = True) -> Matches:
        """The forms also get the `id` of their term, and the `score` and `spelling` of their phrase."""
        matches = self._matcher.match(text, nested=nested)
        forms = matches.forms.hstack(self._matcher.phrases["id", "score", "spelling"][matches.forms["phrase"]])
        curation = self._curation
        split = {form: curation.survivor(to) for (each, form), to in curation.split.items() if each == self.language}
        if split:
            moved = pl.col("text").str.to_lowercase().replace_strict(split, default=None)
            forms = forms.with_columns(id=moved.fill_null(pl.col("id")))
        return Matches(forms, matches.mentions)

    def _resolve(self, term: str) -> str:
        for _ in range(2):  # from a plural to its acronym, and on to what that stands for
            term = self._curation.survivor(term)
            term = self.expansions.get(term, term)
        return self._curation.survivor(term)

    def _add_acronyms(self, acronyms: pl.DataFrame) -> None:
        meanings: dict[str, Counter[str]] = defaultdict(Counter)
        spellings: dict[str, str] = {}
        in_lower_case = set()
        for acronym, expansion in acronyms.select("acronym", "expansion").sort("acronym", "expansion").iter_rows():
            short, long = phrase_key(acronym.removesuffix("s"), self.language), phrase_key(expansion, self.language)
            meanings[short][long] += 1
            spellings.setdefault(short, acronym.removesuffix("s"))
            if expansion[1:].islower():
                in_lower_case.add(long)
        for short, counts in meanings.items():
            ((long, count),) = counts.most_common(1)
            listed = self._rows.get(short, [0, None])[1]
            is_other_word = listed is not None and not is_acronym(listed)
            # An expansion with capitals that nothing else vouches for is the name of an organisation.
            if count / counts.total() > 0.6 and not is_other_word and (long in self._rows or long in in_lower_case):
                score = self._rows.setdefault(long, [_DEFINED_SCORE, None, True])[0]
                self._rows[short] = [score, spellings[short], True]
                self._fold(short, long)

    def _fold(self, short: str, long: str) -> None:
        """People's decisions on an acronym outrank the text, and must not be lost when a new document defines it."""
        curation, acronym, term = self._curation, f"{self.language}:{short}", f"{self.language}:{long}"
        decisions = (curation.accepted, curation.rejected, curation.merged, curation.labels, curation.definitions)
        is_short_decided, is_long_decided = (any(one in each for each in decisions) for one in (acronym, term))
        if acronym in self._apart:
            return
        if not is_short_decided:
            self.expansions[acronym] = term
        elif not is_long_decided and acronym not in curation.rejected:
            self.expansions[term] = acronym

    def _add_plurals(self) -> None:
        """The rules for words take "CGUs" and "IFRSs" for singulars."""
        for key, (score, spelling, _) in list(self._rows.items()):
            if spelling and len(spelling) > 2 and spelling.isupper() and is_acronym(spelling):
                plural = phrase_key(f"{spelling}s", self.language)
                is_taken = (self._rows.get(plural, [0, None])[1] or "").isupper()
                if plural != key and not is_taken and zipf(plural, self.language) < COMMON:
                    self._rows[plural] = [score, f"{spelling}s", False]
                    self._fold(plural, key)

    def _add_feminines(self) -> None:
        masculine = grammar_of(self.language).masculine
        for key, row in list(self._rows.items()):
            if (other := masculine(key)) != key:
                self._rows.setdefault(other, [row[0], None, False])
                self._fold(key, other)

    def _add_decided(self) -> list[str]:
        curation, prefix, keys = self._curation, f"{self.language}:", []
        wanted = {*curation.accepted, *curation.merged, *curation.merged.values(), *curation.labels}
        for term in sorted(wanted | curation.rejected | set(curation.added)):
            if term.startswith(prefix):
                text = curation.added.get(term)
                key = phrase_key(text, self.language) if text else term.removeprefix(prefix)
                score, spelling, _ = self._rows.get(key, [0.0 if term in curation.rejected else 1.0, None, True])
                self._rows[key] = [score, text or spelling, True]
                keys.append(key)
        return keys
