"""`atlas.glossary`: the user's own glossaries in, and the corpus's terminology out."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from finatlas.atlas.glossary_entries import as_decided, combined, corpus_entries, head_ids
from finatlas.errors import FinatlasError, NotFound, WrongCall
from finatlas.exports.glossary.files import GLOSSARY_FORMATS, write_glossary
from finatlas.exports.tables import format_of
from finatlas.loader.glossary.entries import STATUSES, Entry
from finatlas.loader.glossary.files import read_glossary
from finatlas.loader.glossary.listing import listing_of
from finatlas.loader.languages.folding import LANGUAGES
from finatlas.loader.terms.curation import imports_in_force
from finatlas.queries.graph import current_generation
from finatlas.workspace.decisions import Decision
from finatlas.workspace.files import write_text

if TYPE_CHECKING:
    from finatlas.atlas import Atlas

OUTCOMES = ("matched", "absent", "waiting", "new")

_IMPORTS = pl.Schema(
    {"glossary": pl.String(), "entries": pl.Int64(), "languages": pl.List(pl.String), "decision": pl.Int64()}
)


class Glossary:
    def __init__(self, atlas: "Atlas") -> None:
        self.atlas = atlas
        self._folder = atlas.workspace.folder / "imports"

    def import_file(
        self, path: Path | str, language: str | None = None, *, apply: bool = True, origin: str | None = None
    ) -> Decision:
        """Import a CSV, Excel, TBX or SKOS glossary, and match it in the corpus unless `apply` is false.

        `language` is that of terms for which the file states none. An earlier import of the same `origin`, which is
        by default the file's path, is replaced.
        """
        entries = read_glossary(path, language)
        content = json.dumps([entry.to_json() for entry in entries], ensure_ascii=False)
        kept = f"glossary-{hashlib.sha256(content.encode()).hexdigest()[:16]}.json"
        self.atlas.workspace.create()
        self._folder.mkdir(exist_ok=True)
        write_text(self._folder / kept, content)
        value = {
            "file": origin or Path(path).resolve().as_posix(),
            "kept": kept,
            "entries": len(entries),
            "languages": sorted({language for entry in entries for language in entry.wordings}),
            "listing": listing_of(entries),
        }
        last = self.atlas.decisions("glossary")[-1:]
        is_repeat = last and last[0].value == value
        decision = last[0] if is_repeat else self.atlas.decide("glossary.import", [], value, recount=True)
        if apply and self._is_built:
            self.atlas.apply()
        return decision

    def imports(self) -> pl.DataFrame:
        """The glossaries in force, each with the number of the `decision` that `atlas.undo` takes it out by."""
        rows = [(_name(each), each.value["entries"], each.value["languages"], each.id) for each in self._imports()]
        return pl.DataFrame(rows, _IMPORTS, orient="row")

    def report(self, glossary: str | Decision | None = None) -> pl.DataFrame:
        """One glossary, or all, against the corpus: `outcome`, `term`, `language`, `frequency`, `forms` and `id`.

        A listed term is "matched" or "absent", or "waiting" for a rebuild. "new" terms are in the corpus, in a language
        of the glossary, and not listed.
        """
        terms = self.atlas.review.current()
        listed = {terms.curation.survivor(term) for each in self._imports(glossary) for term in _listed_ids(each)}
        frequency = pl.col("frequency")
        outcome = (
            pl.when(~pl.col("id").is_in(list(listed)))
            .then(pl.when(frequency > 0, pl.col("status") != "rejected").then(pl.lit("new")))
            .when(frequency.is_null())
            .then(pl.lit("waiting"))
            .otherwise(pl.when(frequency > 0).then(pl.lit("matched")).otherwise(pl.lit("absent")))
        )
        report = terms.table.filter(pl.col("language").is_in([term[:2] for term in listed])).with_columns(
            outcome=outcome
        )
        order = (pl.col("outcome").cast(pl.Enum(OUTCOMES)), -frequency, "id")
        return (
            report.drop_nulls("outcome").sort(order).select("outcome", "term", "language", "frequency", "forms", "id")
        )

    def entries(
        self,
        *,
        statuses: Sequence[str] = (),
        languages: Sequence[str] = (),
        community: str | None = None,
        imported: bool = False,
        context: bool = True,
    ) -> list[Entry]:
        """The imported entries as since edited, then the other terms of the corpus, with translations side by side.

        Rejected terms of the corpus come only if `statuses` asks for them. `imported` leaves out the corpus's terms.
        """
        if not self._imports():
            current_generation(self.atlas.workspace)
        terms = self.atlas.review.current()
        wanted = self._chosen(statuses, languages, community)
        entries = [as_decided(entry, terms) for entry in self._imported_entries()]
        listed = {term for entry in entries for term in head_ids(entry, terms).values()}
        if statuses or languages or community:
            ids = set(wanted["id"])
            entries = [entry for entry in entries if not ids.isdisjoint(head_ids(entry, terms).values())]
        if not imported and self._is_built:
            others = wanted.filter(~pl.col("id").is_in(list(listed)), (pl.col("status") != "rejected") | bool(statuses))
            entries = combined(entries, corpus_entries(others, self._translations()))
        for entry in entries if languages else ():
            entry.wordings = {language: each for language, each in entry.wordings.items() if language in languages}
        if context and self._is_built:
            self._add_contexts(entries)
        return entries

    def export_file(self, path: Path | str, **choices: Any) -> int:
        """Write `entries(**choices)` in the format of the extension, and give their number."""
        format_of(Path(path), GLOSSARY_FORMATS, "a glossary")
        entries = self.entries(**choices)
        if not entries:
            raise FinatlasError("No term fits these filters, so nothing was written.")
        write_glossary(entries, path)
        return len(entries)

    def reflect(self, decision: Decision) -> None:
        versions = [each for each in self.atlas.decisions("glossary") if each.value["file"] == decision.value["file"]]
        self.atlas.review.show(term for each in (decision, *versions) for term in _listed_ids(each))

    @property
    def _is_built(self) -> bool:
        return self.atlas.workspace.catalogue().generation is not None

    def _imports(self, glossary: str | Decision | None = None) -> list[Decision]:
        if isinstance(glossary, Decision):
            return [glossary]
        imports = imports_in_force(self.atlas.decisions("glossary"))
        chosen = [each for each in imports if glossary in (None, _name(each), each.value["file"])]
        if glossary is not None and not chosen:
            raise NotFound("imported glossary", glossary, [_name(each) for each in imports])
        return chosen

    def _imported_entries(self) -> list[Entry]:
        entries: list[Entry] = []
        for decision in self._imports():
            try:
                saved = json.loads((self._folder / decision.value["kept"]).read_text(encoding="utf-8"))
            except (OSError, ValueError) as error:
                raise FinatlasError(
                    f"The workspace has lost its copy of {_name(decision)}. Import it again."
                ) from error
            entries = combined(entries, [Entry.from_json(each) for each in saved])
        return entries

    def _chosen(self, statuses: Sequence[str], languages: Sequence[str], community: str | None) -> pl.DataFrame:
        for given, known in ((statuses, STATUSES), (languages, LANGUAGES)):
            if isinstance(given, str) or not set(given) <= set(known):
                raise WrongCall(f"{given!r} is not a list of any of: {', '.join(known)}.")
        terms = self.atlas.review.terms(community=community) if community else self.atlas.review.current().table
        return terms.filter(
            pl.col("status").is_in(list(statuses or STATUSES)), pl.col("language").is_in(list(languages or LANGUAGES))
        )

    def _translations(self) -> list[tuple[str, str]]:
        network = self.atlas.network()
        ids, pairs, survivor = network.snapshot.terms["id"], network.snapshot.translations, network.curation.survivor
        return list(zip(*(map(survivor, ids.gather(pairs[end])) for end in ("start", "end")), strict=True))

    def _add_contexts(self, entries: list[Entry]) -> None:
        terms = self.atlas.review.current()
        wordings = [(entry.wordings[each], term) for entry in entries for each, term in head_ids(entry, terms).items()]
        contexts = self.atlas.review.contexts(term for wording, term in wordings if not wording.context)
        for wording, term in wordings:
            wording.context = wording.context or contexts.get(term)


def _name(decision: Decision) -> str:
    return decision.value["file"].rpartition("/")[2]


def _listed_ids(decision: Decision) -> list[str]:
    return [term for entry in decision.value["listing"] for wording in entry for term in wording["phrases"]]
