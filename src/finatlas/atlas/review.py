"""`atlas.review`: accept, reject, merge, split, rename, add and describe terms. `atlas.undo` takes any of it back."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from finatlas.atlas.review_steps import ReviewSteps
from finatlas.errors import NotFound, WrongCall
from finatlas.loader.glossary.entries import STATUSES
from finatlas.loader.languages.folding import fold, fold_column
from finatlas.loader.terms.curation import SUBJECTS, Curation, Step, steps_of
from finatlas.queries.communities import find_community
from finatlas.queries.contexts import concordance, context_sentences
from finatlas.queries.reviewed_terms import BUILT, ReviewedTerms
from finatlas.workspace.decisions import Decision
from finatlas.workspace.slices import EVERYTHING, Slice

if TYPE_CHECKING:
    from finatlas.atlas import Atlas

Terms = str | Iterable[str]


ORDERS = ("termhood", "frequency", "term")


class Review:
    """A term is named by its id, its label or any of its forms."""

    def __init__(self, atlas: "Atlas") -> None:
        self.atlas = atlas
        self._current = lru_cache(1)(lambda _generation, _log: self._read())

    def current(self) -> ReviewedTerms:
        """All terms as now decided; before any document is added, only the people's own."""
        workspace = self.atlas.workspace
        generation = workspace.catalogue().generation
        return self._current(generation and generation.name, workspace.decisions.version())

    def terms(
        self,
        within: Slice = EVERYTHING,
        *,
        status: str | None = None,
        containing: str = "",
        community: str | None = None,
        minimum_frequency: int = 0,
        order: str = "termhood",
        limit: int | None = None,
    ) -> pl.DataFrame:
        """Terms with every decision shown, those that wait for `apply` too. Frequencies are of the whole corpus."""
        if status not in (None, *STATUSES) or order not in ORDERS:
            raise WrongCall(f"The status is one of {', '.join(STATUSES)}, and the order one of {', '.join(ORDERS)}.")
        network, terms = self.atlas.network(within), self.current().table
        tests = [pl.col("language").is_in(network.languages), pl.col("frequency").fill_null(0) >= minimum_frequency]
        if status:
            tests.append(pl.col("status") == status)
        if containing.strip():
            spellings = fold_column(pl.concat_list("term", "forms").list.join("|"))
            tests.append(spellings.str.contains(fold(containing), literal=True))
        if community:
            tests.append(pl.col("community") == find_community(self.atlas.communities.table(), community))
        if not network.has_document.all():
            tests.append(pl.col("id").is_in(network.terms.filter(pl.col("frequency") > 0)["id"].implode()))
        key = fold_column(pl.col("term")) if order == "term" else -pl.col(order)
        return terms.filter(tests).sort(key, -pl.col("frequency"), "id").slice(0, limit)

    def concordance(self, term: str, within: Slice = EVERYTHING, limit: int = 20) -> pl.DataFrame:
        """The term in its passages: `before`, `match`, `after`, `document` and `page`."""
        row = self.current().get(term)
        try:
            passages = self.atlas.passages(row["id"], within, limit) if row["frequency"] else None
        except NotFound:  # rejected, or absent from the slice
            passages = None
        return concordance(passages or self.atlas.search_passages([*row["forms"], row["term"]][0], within, limit))

    def contexts(self, ids: Iterable[str]) -> dict[str, str]:
        """A sentence from the corpus for each of these terms that has one."""
        return context_sentences(self.atlas.graph, self.atlas.network().snapshot, ids)

    def accept(self, terms: Terms) -> Decision:
        """Keep them in every later build, whatever their score."""
        return self._decide(self._steps().judge(_several(terms), "accepted"))

    def reject(self, terms: Terms) -> Decision:
        return self._decide(self._steps().judge(_several(terms), "rejected"))

    def reopen(self, terms: Terms) -> Decision:
        """Make them candidates again."""
        return self._decide(self._steps().judge(_several(terms), "candidate"))

    def merge(self, terms: Terms, into: str | None = None) -> Decision:
        """Make one term of several in one language. It is `into`, or else the commonest."""
        return self._decide(self._steps().merge(_several(terms), into))

    def split(self, term: str, forms: Terms) -> Decision:
        """Take forms out of a term: an acronym with another meaning, or "valores" from "valor"."""
        return self._decide(self._steps().split(term, _several(forms)))

    def rename(self, term: str, label: str) -> Decision:
        return self._decide(self._steps().rename(term, label))

    def add(self, text: str, language: str) -> Decision:
        """Make a phrase an accepted term. Its mentions, in all its inflections, are counted at `apply`."""
        return self._decide(self._steps().add(text, language))

    def describe(self, term: str, *, definition: str | None = None, source: str | None = None) -> Decision:
        """None leaves a text as it is, and "" clears it."""
        return self._decide(self._steps().describe(term, definition, source))

    def edit(self, term: str, *, label: str, definition: str, source: str) -> Decision | None:
        """Rename and describe as one decision, which holds only what differs. None if nothing does."""
        steps = self._steps().edit(term, label, definition, source)
        return self._decide(steps) if steps else None

    def sheet(self, terms: pl.DataFrame) -> pl.DataFrame:
        """Rows of `terms` as a table to fill in and hand to `import_sheet`."""
        from finatlas.atlas.review_sheet import sheet_of

        return sheet_of(terms, self.contexts(terms["id"]))

    def import_sheet(self, path: Path | str) -> Decision | None:
        """Make all the decisions of a filled-in sheet as one, or none if a row is wrong. None if it changes nothing."""
        from finatlas.atlas.review_sheet import read_sheet

        steps = read_sheet(Path(path), self._steps())
        return self._decide(steps) if steps else None

    def reflect(self, decision: Decision) -> None:
        terms = set(decision.targets)
        for action, _, value in steps_of(decision):
            terms |= {value["into"]} if action == "term.merge" else set()
            terms |= set(value["forms"].values()) if action == "term.split" else set()
        self.show(terms)

    def show(self, ids: Iterable[str]) -> None:
        """Write what is now decided of these terms to their nodes."""
        decided = self.atlas.network().curation
        terms = [
            {
                "id": term,
                "status": decided.status(term),
                "label": decided.labels.get(term),
                "definition": decided.definitions.get(term),
                "source": decided.sources.get(term),
                "merged_into": decided.merged.get(term),
            }
            for term in sorted({each for term in ids for each in (term, decided.survivor(term))})
        ]
        self.atlas.graph.write("review/show", terms=terms)

    def _read(self) -> ReviewedTerms:
        if self.atlas.workspace.catalogue().generation is None:
            return ReviewedTerms(BUILT.to_frame(), Curation.of(self.atlas.decisions(*SUBJECTS)))
        network = self.atlas.network()
        return ReviewedTerms(network.snapshot.terms, network.curation)

    def _steps(self) -> ReviewSteps:
        return ReviewSteps(self.current())

    def _decide(self, steps: Sequence[Step]) -> Decision:
        rejected = self.current().curation.rejected
        recount = any(
            action in ("term.reject", "term.merge", "term.split", "term.add")
            or (action in ("term.accept", "term.reopen") and not rejected.isdisjoint(targets))
            for action, targets, _ in steps
        )
        if len(steps) == 1:
            return self.atlas.decide(*steps[0], recount=recount)
        touched = sorted({term for _, targets, _ in steps for term in targets})
        return self.atlas.decide("term.review", touched, {"steps": steps}, recount=recount)


def describe_decision(decision: Decision) -> str:
    """Such as "accept 120, reject 31"."""
    counts = Counter(action.removeprefix("term.") for action, targets, _ in steps_of(decision) for _ in targets)
    return ", ".join(f"{verb} {count:,}" for verb, count in counts.items())


def _several(terms: Terms) -> list[str]:
    listed = [terms] if isinstance(terms, str) else list(terms)
    if not listed:
        raise WrongCall("Give one term at least.")
    return listed
