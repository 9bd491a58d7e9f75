"""`atlas.contracts`: the clauses of the workspace's contracts, and those that each lacks."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import polars as pl

from finatlas.errors import NotFound
from finatlas.loader.clauses.tagsets import TAGSET_OF_LANGUAGE, is_contract, label_title, labels_meant, load_tagset
from finatlas.loader.languages.folding import LANGUAGES
from finatlas.queries.documents import select_documents
from finatlas.queries.suggestions import near_matches
from finatlas.workspace.slices import EVERYTHING, Slice

if TYPE_CHECKING:
    from finatlas.atlas import Atlas

_PLACE = ("first", "start", "last", "end")
_CLAUSES = pl.Schema(
    {
        "document": pl.String(),
        "label": pl.String(),
        "page": pl.Int64(),
        "score": pl.Float64(),
        "heading": pl.String(),
        "text": pl.String(),
        "parties": pl.List(pl.String()),
        "terms": pl.List(pl.String()),
        **dict.fromkeys(_PLACE, pl.Int64()),
    }
)
_COUNTS = pl.Schema({"document": pl.String(), "label": pl.String(), "clauses": pl.Int64()})
_TERMS_LISTED = 8


@dataclass(frozen=True)
class MarkedParagraph:
    position: int
    page: int | None
    kind: str
    pieces: list[tuple[str, list[str]]]  # its text in order, each piece with the labels of the clauses that cover it
    opens: list[tuple[str, float]]  # the label and score of each clause that begins in it


class Contracts:
    def __init__(self, atlas: Atlas) -> None:
        self._atlas = atlas

    def documents(self, within: Slice = EVERYTHING) -> pl.DataFrame:
        """The `name`, `language` and `company` of the graph's documents whose kind is a contract."""
        documents = select_documents(self._atlas.network().snapshot.documents, within)
        chosen = pl.Series([is_contract(kind) for kind in documents["kind"]], dtype=pl.Boolean)
        return documents.filter(chosen).select("name", "language", "company")

    def clauses(self, labels: str | Sequence[str] = (), within: Slice = EVERYTHING) -> pl.DataFrame:
        """`document`, `label`, `page`, `score`, `heading`, `text`, `parties` and the main `terms`, in reading order.

        A label is given by its id or its title, in any case.
        """
        return self._read(self._atlas.documents_in(within), self._known(labels)).drop(_PLACE)

    def coverage(self, labels: str | Sequence[str] = (), within: Slice = EVERYTHING) -> pl.DataFrame:
        """`document`, `language`, `label`, `title` and the number of `clauses`, 0 included, for each label sought."""
        contracts, wanted = self.documents(within), self._known(labels)
        sought = {language: self._labels_sought(language) for language in set(contracts["language"])}
        rows = [
            (name, language, label, label_title(label))
            for name, language in contracts["name", "language"].iter_rows()
            for label in sought[language]
            if wanted is None or label in wanted
        ]
        grid = pl.DataFrame(rows, dict.fromkeys(("document", "language", "label", "title"), pl.String), orient="row")
        counts = self._atlas.graph.read("clauses/count", documents=contracts["name"].to_list()).cast(_COUNTS)
        return grid.join(counts, ["document", "label"], "left", maintain_order="left").with_columns(
            pl.col("clauses").fill_null(0)
        )

    def text(self, document: str) -> list[MarkedParagraph]:
        """A contract in reading order, cut where its clauses begin and end."""
        if document not in (names := self.documents()["name"].to_list()):
            raise NotFound("contract", document, near_matches(document, names))
        over: dict[int, list[dict[str, Any]]] = defaultdict(list)
        for clause in self._read([document], None).iter_rows(named=True):
            for position in range(clause["first"], clause["last"] + 1):
                over[position].append(clause)
        return [
            MarkedParagraph(
                position,
                page,
                kind,
                list(_cut(text, position, over[position])),
                [(clause["label"], clause["score"]) for clause in over[position] if clause["first"] == position],
            )
            for position, page, kind, text in self._atlas.graph.read(
                "clauses/paragraphs", document=document
            ).iter_rows()
        ]

    def _read(self, documents: list[str] | None, labels: list[str] | None) -> pl.DataFrame:
        rows = self._atlas.graph.read("clauses/list", documents=documents, labels=labels, terms=_TERMS_LISTED)
        return rows.cast(_CLAUSES)

    def _labels_sought(self, language: str | None) -> list[str]:
        workspace = self._atlas.workspace
        if model := workspace.settings().models.get("clauses"):
            from finatlas.loader.clauses.finder import read_card

            if (card := read_card(workspace.models / model)).language == language:
                return card.labels
        return list(load_tagset(TAGSET_OF_LANGUAGE[language]).labels) if language in TAGSET_OF_LANGUAGE else []

    def _known(self, labels: str | Sequence[str]) -> list[str] | None:
        if not labels:
            return None
        known = [label for language in LANGUAGES for label in self._labels_sought(language)]
        found = []
        for label in [labels] if isinstance(labels, str) else labels:
            if not (meant := labels_meant(label, known)):
                raise NotFound("clause label", label, near_matches(label, known), "`clauses --coverage` lists them.")
            found += meant
        return found


def _cut(text: str, position: int, clauses: list[dict[str, Any]]) -> Iterator[tuple[str, list[str]]]:
    spans = [
        (c["start"] if c["first"] == position else 0, c["end"] if c["last"] == position else len(text), c["label"])
        for c in clauses
    ]
    for left, right in pairwise(sorted({0, len(text), *(edge for span in spans for edge in span[:2])})):
        yield text[left:right], [label for start, end, label in spans if start <= left < end]
