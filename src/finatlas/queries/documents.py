"""The documents of a workspace, and which of them a slice means."""

import re
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import polars as pl

from finatlas.errors import NotFound, WrongCall
from finatlas.loader.languages.folding import fold, fold_column
from finatlas.queries.suggestions import near_matches
from finatlas.workspace.catalogue import name_entries
from finatlas.workspace.folder import Workspace
from finatlas.workspace.slices import Slice

GUESSED = ("company", "year", "sector", "kind")
_COLUMNS = ("name", *GUESSED, "language", "title", "pages")


def list_documents(workspace: Workspace) -> pl.DataFrame:
    """With people's corrections, applied or not. `guessed` names the fields that nobody has confirmed."""
    from finatlas.loader.intake import corrections_by_document, profile_of

    corrections, rows = corrections_by_document(workspace.decisions.entries()), []
    for name, entry in name_entries(workspace.catalogue().entries).items():
        profile, given = asdict(profile_of(entry, corrections)), corrections.get(entry.id, {})
        guessed = [field for field in GUESSED if profile[field] is not None and field not in given]
        rows.append({"name": name, **profile, "guessed": guessed})
    schema = {field: pl.Int32 if field in ("year", "pages") else pl.String for field in _COLUMNS}
    return pl.DataFrame(rows, {**schema, "guessed": pl.List(pl.String)})


def in_slice(documents: pl.DataFrame, within: Slice) -> pl.Series:
    """Whether each document passes the filters other than language. A value that no document has is an error."""
    passes = pl.Series([True] * len(documents), dtype=pl.Boolean)
    for field, values in within.filters.items():
        if field == "language":
            continue
        column = documents[field].cast(pl.String)
        folded = pl.select(fold_column(pl.lit(column))).to_series()
        for value in values:
            if fold(value) not in folded:
                known = column.drop_nulls().unique().sort().to_list()
                near = near_matches(value, known) or known[:8]
                raise NotFound(f"document with the {field}", value, near, "`finatlas documents` lists them.")
        passes &= folded.is_in([fold(value) for value in values]).fill_null(False)
    return ~passes if within.rest else passes


def select_documents(documents: pl.DataFrame, within: Slice) -> pl.DataFrame:
    chosen = documents.filter(in_slice(documents, within))
    return chosen.filter(pl.col("language").is_in(within.filters["language"])) if within.languages else chosen


def checked(fields: Mapping[str, Any]) -> dict[str, Any]:
    """A person's metadata for one document, tidied. An empty value says that the field is unknown."""
    if unknown := fields.keys() - {"title", *GUESSED}:
        raise WrongCall(f'A document has no field "{unknown.pop()}". The fields are title, {", ".join(GUESSED)}.')
    tidy: dict[str, Any] = {name: " ".join(str(value or "").split()) or None for name, value in fields.items()}
    if year := tidy.get("year"):
        if not re.fullmatch(r"[12][0-9]{3}", year):
            raise WrongCall(f'"{year}" is not a year. Give four digits, such as 2024.')
        tidy["year"] = int(year)
    return tidy
