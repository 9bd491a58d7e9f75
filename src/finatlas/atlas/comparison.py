"""`atlas.comparison`: two slices side by side, and trends."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import polars as pl

from finatlas.errors import NotFound, WrongCall
from finatlas.loader.languages.folding import LANGUAGES, fold
from finatlas.queries import comparison
from finatlas.queries.suggestions import near_matches
from finatlas.workspace.slices import EVERYTHING, Slice

if TYPE_CHECKING:
    from finatlas.atlas import Atlas
    from finatlas.exports.charts import Chart


def rest_of(first: Slice) -> Slice:
    """All other documents, in the same languages; or the other languages, if that is the only filter."""
    if not first.filters:
        raise WrongCall("Say which documents to compare with the rest, for example those of the sector bank.")
    if first.filters.keys() == {"language"}:
        return Slice(languages=[each for each in LANGUAGES if each not in first.filters["language"]])
    return replace(first, rest=not first.rest)


class Comparison:
    """Where `second` is left out, it is the rest of the corpus."""

    def __init__(self, atlas: "Atlas") -> None:
        self.atlas = atlas

    def terms(self, first: Slice, second: Slice | None = None, limit: int | None = 25) -> pl.DataFrame:
        """The `limit` most distinctive terms of each `side`. `keyness` is G², negative for the second."""
        found = comparison.distinctive_terms(self.atlas.network(first), self.atlas.network(second or rest_of(first)))
        return _each_side(found, limit)

    def concepts(self, first: Slice, second: Slice | None = None, limit: int | None = 25) -> pl.DataFrame:
        """As `terms`, counting each concept through the terms placed in it, in any language."""
        networks = self.atlas.network(first), self.atlas.network(second or rest_of(first))
        return _each_side(comparison.distinctive_concepts(*networks, self._placements()), limit)

    def communities(self, term: str, first: Slice, second: Slice | None = None) -> pl.DataFrame:
        """How a term's local community differs: each member's `side` (both, first or second) and two centralities."""
        whole = self.atlas.network()
        items = comparison.equivalents(whole).with_columns(id=whole.terms.filter(pl.col("status") != "rejected")["id"])
        sides = []
        for name, within in (("first", first), ("second", second or rest_of(first))):
            key = self.counterpart(term, within)
            members = self.atlas.community(key, within).terms.join(items["id", "item"], "id", maintain_order="left")
            sides.append(
                members.unique("item", keep="first").select("item", "term", "id", pl.col("centrality").alias(name))
            )
        both = sides[0].join(sides[1], "item", "full", coalesce=True)
        side = (
            pl.when(pl.col("second").is_null())
            .then(pl.lit("first"))
            .when(pl.col("first").is_null())
            .then(pl.lit("second"))
        )
        return both.select(
            term=pl.coalesce("term", "term_right"),
            side=side.otherwise(pl.lit("both")),
            first_centrality="first",
            second_centrality="second",
            id=pl.coalesce("id", "id_right"),
        ).sort(
            "side", pl.sum_horizontal("first_centrality", "second_centrality"), "id", descending=[False, True, False]
        )

    def counterpart(self, term: str, within: Slice) -> str:
        """The id of the term in a slice, or of its translation where the slice has that more often."""
        whole = self.atlas.network()
        present = (
            self.atlas.network(within).terms[comparison.with_translations(whole, whole.find(term))].filter("shown")
        )
        return present.sort("frequency", "id", descending=[True, False])["id"][0] if len(present) else term

    def trend(
        self, terms: Sequence[str] = (), concepts: Sequence[str] = (), within: Slice = EVERYTHING
    ) -> pl.DataFrame:
        """Mentions of each term (with its translations) or concept, by company and year, as counts and rates."""
        if not terms and not concepts:
            raise WrongCall("Name a term or a concept to count.")
        whole, items = self.atlas.network(), {}
        for term in map(whole.find, [terms] if isinstance(terms, str) else terms):
            items[whole.terms["label"][term]] = comparison.with_translations(whole, term)
        if concepts:
            placements = self._placements()
            names = {fold(name): name for name in placements["item"].unique().sort()}
            for concept in [concepts] if isinstance(concepts, str) else concepts:
                if fold(concept) not in names:
                    raise NotFound("concept with terms called", concept, near_matches(concept, list(names.values())))
                items[names[fold(concept)]] = placements.filter(item=names[fold(concept)])["term"].to_numpy()
        return comparison.trend(self.atlas.network(within), items)

    def by_year(self, trend: pl.DataFrame) -> pl.DataFrame:
        """A `trend` with its companies added up."""
        years = trend.drop_nulls("year").group_by("item", "year").agg(pl.sum("count", "words"))
        return comparison.with_rate(years.sort("item", "year"))

    def bar_chart(self, found: pl.DataFrame, first: Slice, second: Slice) -> "Chart":
        """The result of `terms` or `concepts` as a figure."""
        from finatlas.exports.charts import bar_chart

        label = found.columns[0]
        title, caption = f"Distinctive {label}s: {first} against {second}", "Keyness is the log-likelihood ratio, G²."
        return bar_chart(title, found, label=label, value="keyness", sides=(str(second), str(first)), caption=caption)

    def line_chart(self, trend: pl.DataFrame, within: Slice = EVERYTHING) -> "Chart":
        """A `trend` as a figure, its companies added up."""
        from finatlas.exports.charts import line_chart

        axes = {"x": "year", "y": "per_10k_words", "series": "item", "unit": "mentions per 10,000 words"}
        return line_chart("Mentions by year", self.by_year(trend), caption=f"In {within}.", **axes)

    def concept_names(self) -> list[str]:
        """The concepts that have terms, and so can be counted."""
        return self._placements()["item"].unique().sort().to_list()

    def _placements(self) -> pl.DataFrame:
        lists = self.atlas.graph.read("terms/concepts", taxonomy=None)
        placed = pl.DataFrame({"id": lists["id"][0], "item": lists["concept"][0]}).cast(pl.String).unique()
        return self.atlas.network().terms.filter("shown").join(placed, "id").select("term", "item")


def _each_side(found: pl.DataFrame, limit: int | None) -> pl.DataFrame:
    kept = found.filter(pl.int_range(pl.len()).over("side") < (limit or len(found)))
    return kept.sort("side", maintain_order=True)
