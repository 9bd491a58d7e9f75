"""The term network as one slice sees it, with PMI recomputed there and people's decisions laid over it."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import polars as pl
from scipy import sparse

from finatlas.errors import NotFound, WrongCall
from finatlas.graph.snapshot import Snapshot
from finatlas.loader.cooccurrence import counted_paragraphs, edge_table
from finatlas.loader.languages.folding import LANGUAGES, fold, fold_column
from finatlas.loader.terms.curation import Curation, by_id
from finatlas.network.association import associate_by_language, symmetric
from finatlas.queries.documents import in_slice
from finatlas.queries.suggestions import near_matches
from finatlas.workspace.slices import Slice


class TermNetwork:
    """Terms are row numbers of `terms`. Each part is worked out when first needed, and then kept."""

    def __init__(self, snapshot: Snapshot, within: Slice, curation: Curation, minimum_count: int | None) -> None:
        self.snapshot, self.within, self.curation, self.minimum_count = snapshot, within, curation, minimum_count
        self.languages = within.filters.get("language", LANGUAGES)
        if unknown := set(self.languages) - set(LANGUAGES):
            raise WrongCall(f'"{unknown.pop()}" is not a language of finatlas. Choose es, en or fr.')
        self.has_document = in_slice(snapshot.documents, within)

    @cached_property
    def in_view(self) -> np.ndarray:
        """Whether each paragraph is in the slice."""
        paragraphs = self.snapshot.paragraphs
        chosen = self.has_document.gather(paragraphs["document"])
        if self.within.languages:
            chosen &= paragraphs["language"].is_in(self.languages).fill_null(False)
        return chosen.to_numpy()

    @cached_property
    def paragraphs(self) -> pl.DataFrame:
        return self.snapshot.paragraphs.filter(self.in_view)

    @cached_property
    def terms(self) -> pl.DataFrame:
        """Every term, with its label and status as decided, its `frequency` in the slice, and whether it is `shown`."""
        terms, decided = self.snapshot.terms, self.curation
        if not self.has_document.all():
            terms = terms.with_columns(frequency=pl.Series(self.snapshot.mentions.T @ self.in_view.astype(np.int32)))
        statuses = dict.fromkeys(decided.accepted, "accepted") | dict.fromkeys(decided.rejected, "rejected")
        # Not from what was built, which may rest on a decision that has been undone since.
        terms = terms.with_columns(
            label=pl.coalesce(by_id(decided.labels), pl.col("forms").list.first(), "label"),
            folded=pl.coalesce(pl.concat_str(pl.lit("|"), fold_column(by_id(decided.labels)), "folded"), "folded"),
            definition=by_id(decided.definitions),
            source=by_id(decided.sources),
            status=by_id(statuses).fill_null("candidate"),
        )
        present = (pl.col("frequency") > 0) | bool(self.has_document.all())
        return terms.with_columns(
            shown=present & pl.col("language").is_in(self.languages) & (pl.col("status") != "rejected")
        )

    @cached_property
    def adjacency(self) -> sparse.csr_array:
        """Weights among the terms that are shown."""
        weights = self.snapshot.adjacency
        if not self.has_document.all():
            pairs = associate_by_language(self.snapshot.mentions.tocsr(), None, self._counted, self.minimum_count)
            weights = symmetric(pairs.start, pairs.end, pairs.weight, len(self.terms))
        shown = self.terms["shown"].to_numpy()
        if np.diff(weights.indptr)[~shown].any():
            weights = weights.copy()
            weights.data *= shown[weights.indices] & np.repeat(shown, np.diff(weights.indptr))
            weights.eliminate_zeros()
        return weights

    @cached_property
    def by_document(self) -> sparse.csc_array:
        """Mentions in the slice, every copy counted: documents by terms."""
        places = (self.paragraphs["document"].to_numpy(), self.paragraphs["paragraph"].to_numpy())
        shape = (len(self.snapshot.documents), len(self.snapshot.paragraphs))
        return sparse.csc_array((np.ones(len(self.paragraphs), np.int32), places), shape=shape) @ self.snapshot.mentions

    def links(self, terms: Sequence[int] | np.ndarray) -> pl.DataFrame:
        """The edges among `terms`: `source`, `target` (ids), `count`, `pmi`, `npmi`, `weight`; strongest first."""
        terms = np.unique(np.asarray(terms, int))
        mentions, ids = self.snapshot.mentions[:, terms].tocsr(), self.terms["id"].gather(terms)
        edges = edge_table(associate_by_language(mentions, None, self._counted, self.minimum_count))
        ends = {"source": ids.gather(edges["start"]), "target": ids.gather(edges["end"])}
        return (
            pl.DataFrame(ends).hstack(edges.drop("start", "end")).sort("weight", descending=True, maintain_order=True)
        )

    def rows(self, terms: Sequence[int] | np.ndarray, **measures: np.ndarray) -> pl.DataFrame:
        """How `terms` are listed: `term` (the label), any `measures`, `frequency`, `language`, `community` and `id`."""
        chosen = self.terms[np.asarray(terms, int)]
        return chosen.select(
            pl.col("label").alias("term"),
            *(pl.Series(name, values) for name, values in measures.items()),
            *("frequency", "language", "community", "id"),
        )

    def find(self, text: str) -> int:
        """The term with this id, label or form, whatever its case, accents or number. Of several, the commonest."""
        candidates = self.terms.filter(pl.col("id") == text)
        if candidates.is_empty():
            candidates = self.terms.filter(pl.col("folded").str.contains(f"|{fold(text)}|", literal=True))
        if not candidates["shown"].any() and text.strip():
            from finatlas.loader.terms.keys import term_id

            ids = [self.curation.survivor(key) for key in (text, *(term_id(text, each) for each in self.languages))]
            candidates = pl.concat([candidates, self.terms.filter(pl.col("id").is_in(ids))])
        if candidates["shown"].any():
            best = candidates.sort("shown", pl.col("label") == text, "frequency", descending=True, maintain_order=True)
            return best["term"][0]
        advice = "`finatlas search --passages` finds any phrase."
        if len(candidates):
            is_rejected = (candidates["status"] == "rejected").all()
            advice = (
                "It was rejected in review." if is_rejected else f"It does not occur in this slice ({self.within})."
            )
        raise NotFound("term", text, self.suggest(text), advice)

    def suggest(self, text: str) -> list[str]:
        shown = self.terms.filter("shown").sort("frequency", descending=True, maintain_order=True)
        return near_matches(
            text, shown["label"].to_list(), shown.select(fold_column(pl.col("label"))).to_series().to_list()
        )

    @cached_property
    def _counted(self) -> list[np.ndarray]:
        return counted_paragraphs(self.paragraphs)
