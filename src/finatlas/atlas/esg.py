"""`atlas.esg`: the ESG sentences, and how much each company says about each concept."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import polars as pl

from finatlas.errors import NotFound, WrongCall
from finatlas.loader.concepts.taxonomy import ESG, FINANCE, Scheme, find_concept, schemes_in_force
from finatlas.loader.esg.classifier import PILLARS, SUSTAINABLE
from finatlas.loader.languages.folding import fold, fold_column
from finatlas.queries.suggestions import near_matches
from finatlas.workspace.slices import EVERYTHING, Slice

if TYPE_CHECKING:
    from finatlas.atlas import Atlas
    from finatlas.exports.charts import Chart

ANY_FACTOR = "Any ESG factor"
GROUPINGS = ("company", "sector", "year", "document")
UNKNOWN = "(unknown)"

_LABEL_OF = {pillar: label for label, pillar in PILLARS.items()} | {ANY_FACTOR: SUSTAINABLE}
_SENTENCES = pl.Schema(
    {
        **dict.fromkeys(("text", "document"), pl.String()),
        "page": pl.Int32(),
        **dict.fromkeys(("heading", "company"), pl.String()),
        "year": pl.Int32(),
        **dict.fromkeys(PILLARS, pl.Boolean()),
        "score": pl.Float64(),
        **dict.fromkeys(("concepts", "terms"), pl.List(pl.String)),
    }
)
_COUNTS = pl.Schema({"name": pl.String(), "concept": pl.String(), "sentences": pl.Int64()})
_ALL = 2**31 - 1


class Esg:
    """A concept is named by its id, or its name in any language.

    A pillar stands for the sentences that have its flag or are about one of its concepts.
    """

    def __init__(self, atlas: "Atlas") -> None:
        self.atlas = atlas

    def sentences(
        self,
        concept: str | None = None,
        within: Slice = EVERYTHING,
        limit: int | None = 50,
        company: str | None = None,
        *,
        skip: int = 0,
        by: str = "company",
    ) -> pl.DataFrame:
        """The ESG sentences about a concept or any below it, clearest first. `terms` has the ids that link them.

        `company` is a row of `rates(by=by)`, so that a cell's count and its sentences agree.
        """
        parameters = self._filters(within) | {"skip": skip, "limit": _ALL if limit is None else limit}
        if company is not None:
            parameters["documents"] = self._documents_of(str(company), within, by)
        scheme, name = self._find(concept)
        if scheme == ESG and name in _LABEL_OF:
            rows = self.atlas.graph.read("esg/sentences", label=_LABEL_OF[name], pillar=name, **parameters)
        else:
            rows = self.atlas.graph.read("esg/sentences_about", concept=name, taxonomy=scheme, **parameters)
        return rows.cast(_SENTENCES)

    def rates(self, within: Slice = EVERYTHING, *, by: str = "company", taxonomy: str = ESG) -> pl.DataFrame:
        """For each company (or other of GROUPINGS) and concept: `sentences`, `words` and `per_10k_words`.

        Concepts come in the taxonomy's order, and those that no sentence is about have zeros.
        """
        if taxonomy not in (names := self.taxonomies()):
            raise NotFound("taxonomy with sentences called", taxonomy, names)
        concepts = [concept.name for concept in self._schemes()[taxonomy].places]
        counts = self.atlas.graph.read(
            "esg/concept_counts", taxonomy=taxonomy, concepts=concepts, **self._filters(within)
        )
        return self._rates(counts.cast(_COUNTS), concepts, within, by)

    def pillar_rates(self, within: Slice = EVERYTHING, *, by: str = "company") -> pl.DataFrame:
        """As `rates`, for the three pillars and for any factor. These count sentences with no concept too."""
        counts = self.atlas.graph.read("esg/pillar_counts", labels=_LABEL_OF, **self._filters(within))
        return self._rates(counts.cast(_COUNTS), _LABEL_OF, within, by)

    def heat_map(self, rates: pl.DataFrame, within: Slice = EVERYTHING) -> "Chart":
        """`rates` or `pillar_rates` as a figure, without the concepts that nobody mentions."""
        from finatlas.exports.charts import heat_map

        by, unit = rates.columns[0], "sentences per 10,000 words"
        said = rates.filter(pl.col("sentences").sum().over("concept") > 0)
        title, caption = f"ESG sentences by {by}", f"In {within}. A sentence may count in several cells."
        return heat_map(title, said, row="concept", column=by, value="per_10k_words", unit=unit, caption=caption)

    def taxonomies(self) -> list[str]:
        """Those that sentences are linked to: the ESG taxonomy and the user's own."""
        return [name for name in self._schemes() if name != FINANCE]

    def _rates(self, counts: pl.DataFrame, concepts: Iterable[str], within: Slice, by: str) -> pl.DataFrame:
        documents = self._groups(within, by)
        totals = counts.join(documents, "name").group_by("group", "concept").agg(pl.sum("sentences"))
        groups = documents.group_by("group").agg(pl.sum("words"))
        groups = groups.sort("group") if by == "year" else groups.sort("words", "group", descending=[True, False])
        return (
            groups.join(pl.DataFrame({"concept": list(concepts)}), how="cross", maintain_order="left_right")
            .join(totals, ["group", "concept"], "left", maintain_order="left")
            .select(pl.col("group").alias(by), "concept", pl.col("sentences").fill_null(0), "words")
            .with_columns(per_10k_words=(pl.col("sentences") * 10_000 / pl.col("words")).round(2))
        )

    def _groups(self, within: Slice, by: str) -> pl.DataFrame:
        """Each document of the slice: its `name`, its `words` there, and its `group`."""
        if by not in GROUPINGS:
            raise WrongCall(f'Sentences cannot be counted by "{by}". Choose one of {", ".join(GROUPINGS)}.')
        network = self.atlas.network(within)
        words = network.paragraphs.group_by("document").agg(pl.col("words").cast(pl.Int64).sum())
        # A document of no known company stands for itself, since pooling such would make a company up.
        group = {"company": pl.coalesce("company", "name"), "document": pl.col("name")}.get(by, pl.col(by))
        documents = network.snapshot.documents.drop("words").join(words, "document", maintain_order="left")
        documents = documents.select("name", "words", group=group.cast(pl.String).fill_null(UNKNOWN))
        # As in slices, spellings that differ only in case or accents are one.
        return (
            documents
            if by == "document"
            else documents.with_columns(pl.first("group").over(fold_column(pl.col("group"))))
        )

    def _documents_of(self, group: str, within: Slice, by: str) -> list[str]:
        documents = self._groups(within, by)
        chosen = documents.filter(group=group)
        if chosen.is_empty():
            chosen = documents.filter(fold_column(pl.col("group")) == fold(group))
        if chosen.is_empty():
            known = self._groups(EVERYTHING, by)["group"].unique().sort().to_list()
            if fold(group) not in map(fold, known):
                raise NotFound(by, group, near_matches(group, known))
        return chosen["name"].to_list()

    def _find(self, concept: str | None) -> tuple[str, str]:
        if concept is None or concept in (ANY_FACTOR, f"{ESG}:{ANY_FACTOR}"):
            return ESG, ANY_FACTOR
        scheme, found = find_concept(self._schemes().values(), concept)
        return scheme.name, found.name

    def _schemes(self) -> dict[str, Scheme]:
        return schemes_in_force(self.atlas.decisions("taxonomy"))

    def _filters(self, within: Slice) -> dict[str, Any]:
        chosen = self.atlas.network(within)
        names = chosen.snapshot.documents.filter(chosen.has_document)["name"].to_list() if within.filters else None
        return {"documents": names, "languages": within.filters.get("language")}
