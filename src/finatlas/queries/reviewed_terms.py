"""The terms as people have decided them, with the merges, splits and additions that wait for a rebuild."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property

import polars as pl

from finatlas.errors import NotFound, WrongCall
from finatlas.loader.languages.folding import LANGUAGES, fold, fold_column
from finatlas.loader.rows import Row
from finatlas.loader.terms.curation import Curation
from finatlas.loader.terms.keys import term_id
from finatlas.queries.suggestions import near_matches

BUILT = pl.Schema(
    {
        "id": pl.String(),
        "label": pl.String(),
        "forms": pl.List(pl.String),
        "frequency": pl.Int64(),
        "termhood": pl.Float64(),
        "community": pl.String(),
    }
)


class ReviewedTerms:
    """`table` has `term`, `status`, `language`, `frequency`, `termhood`, `forms`, `definition`, `source`, `community`
    and `id`. A term that was added or split off has no frequency until the graph is rebuilt."""

    def __init__(self, built: pl.DataFrame, curation: Curation) -> None:
        self.curation = curation
        terms = _merged(_with_new_terms(built.select(*BUILT).cast(BUILT), curation), curation)
        statuses = dict.fromkeys(curation.accepted, "accepted") | dict.fromkeys(curation.rejected, "rejected")
        self.table = terms.select(
            # The built label may be one that has since been undone.
            term=pl.coalesce(_decided(curation.labels), pl.col("forms").list.first(), "label"),
            status=_decided(statuses).fill_null("candidate"),
            language=pl.col("id").str.head(2),
            frequency="frequency",
            termhood="termhood",
            forms="forms",
            definition=_decided(curation.definitions),
            source=_decided(curation.sources),
            community="community",
            id="id",
        ).sort("id")

    def row(self, term: str) -> Row | None:
        """The row of the term with this id."""
        number = self._numbers.get(term)
        return None if number is None else self.table.row(number, named=True)

    def get(self, text: str, language: str | None = None) -> Row:
        """The row of the one term with this id, label or form."""
        if row := self.row(self.curation.survivor(text)):
            return row
        languages = [language] if language else LANGUAGES
        found = [term for term in self._spellings.get(fold(text), ()) if term[:2] in languages]
        found = found or [self.curation.survivor(term_id(text, each)) for each in languages]
        rows = [row for term in found if (row := self.row(term))]
        rows = [row for row in rows if row["term"] == text] or rows
        if not rows:
            raise NotFound("term", text, near_matches(text, self.table["term"].to_list()))
        if len(rows) > 1:
            raise WrongCall(f'"{text}" is several terms. Name one by its id: {", ".join(row["id"] for row in rows)}.')
        return rows[0]

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {term: number for number, term in enumerate(self.table["id"])}

    @cached_property
    def _spellings(self) -> dict[str, list[str]]:
        spellings = self.table.select("id", text=pl.concat_list("term", "forms")).explode("text")
        by_text = spellings.group_by(fold_column(pl.col("text"))).agg(pl.col("id").unique().sort())
        return dict(by_text.iter_rows())


def _with_new_terms(terms: pl.DataFrame, curation: Curation) -> pl.DataFrame:
    moved: dict[str, list[str]] = defaultdict(list)
    if curation.split:
        split = {f"{language}:{form}": curation.survivor(term) for (language, form), term in curation.split.items()}
        own = pl.coalesce(_decided(curation.merged), "id")
        owner = pl.concat_str(pl.col("id").str.head(3), pl.col("forms").str.to_lowercase())
        forms = terms["id", "forms"].explode("forms").with_columns(owner=owner.replace_strict(split, default=own))
        for form, term in forms.filter(pl.col("owner") != own)["forms", "owner"].iter_rows():
            moved[term].append(form)
        staying = forms.filter(pl.col("owner") == own).group_by("id").agg(pl.col("forms").drop_nulls())
        terms = terms.drop("forms").join(staying, "id", "left").with_columns(pl.col("forms").fill_null([]))
    built = set(terms["id"])
    new = [
        (term, text, moved.get(term, []), None, None, None)
        for term, text in curation.added.items()
        if term not in built and term not in curation.merged
    ]
    return pl.concat([terms.select(*BUILT), pl.DataFrame(new, BUILT, orient="row")])


def _merged(terms: pl.DataFrame, curation: Curation) -> pl.DataFrame:
    survivor = _decided(curation.merged)
    if terms.select(survivor.is_null().all()).item():
        return terms
    ordered = terms.sort(survivor.is_not_null(), "id").with_columns(id=pl.coalesce(survivor, "id"))
    return ordered.group_by("id").agg(
        pl.first("label", "community"),
        pl.col("forms").explode().drop_nulls().unique(maintain_order=True),
        pl.sum("frequency"),
        pl.max("termhood"),
    )


def _decided(values: Mapping[str, str]) -> pl.Expr:
    return pl.col("id").replace_strict(list(values), pl.Series(values.values(), dtype=pl.String), default=None)
