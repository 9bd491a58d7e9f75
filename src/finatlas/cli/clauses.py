"""The `clauses` command."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from finatlas.cli.options import format_option, limit_option, with_atlas, with_slice
from finatlas.cli.output import print_limited, say
from finatlas.workspace.slices import Slice

if TYPE_CHECKING:
    from finatlas.atlas import Atlas

_OPENING = 110  # characters of a clause in a table for a person


@click.command()
@click.option("--label", "labels", multiple=True, help="Only this label, by id or title; may be repeated.")
@click.option("--coverage", is_flag=True, help="Count each label in each contract instead.")
@click.option("--missing", is_flag=True, help="List the labels that each contract lacks instead.")
@limit_option
@with_slice
@format_option
@with_atlas
def clauses(
    atlas: Atlas,
    labels: tuple[str, ...],
    coverage: bool,
    missing: bool,
    limit: int | None,
    within: Slice,
    output_format: str,
) -> None:
    """List the clauses of the contracts in reading order. csv and json give their whole text, parties and terms."""
    import polars as pl

    if atlas.contracts.documents(within).is_empty():
        say("No document here is of the kind contract. Correct a kind with `add --metadata`, or in the dashboard.")
    if coverage or missing:
        table = atlas.contracts.coverage(labels, within)
        print_limited(table.filter(clauses=0).drop("clauses") if missing else table, output_format, limit)
        return
    table, text = atlas.contracts.clauses(labels, within), pl.col("text")
    if output_format == "table" and not labels:
        table = table.with_columns(
            pl.when(text.str.len_chars() > _OPENING).then(text.str.head(_OPENING) + "…").otherwise(text)
        )
    print_limited(table, output_format, limit, ("document", "page", "label", "score", "text"))
