"""Commands that compare slices of the corpus."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from finatlas.cli.options import OUTPUT, format_option, with_atlas, with_slice
from finatlas.cli.output import print_limited, print_table, say
from finatlas.workspace.slices import Slice

if TYPE_CHECKING:
    from finatlas.atlas import Atlas

_output_option = click.option(
    "--output", type=OUTPUT, help="Save it as a figure or a table; the extension picks which."
)


@click.command()
@click.option(
    "--against", multiple=True, metavar="FIELD=VALUE", help="The second slice, such as year=2016. Default: the rest."
)
@click.option("--concepts", is_flag=True, help="Compare concepts instead of terms.")
@click.option("--term", help="Show how this term's community differs instead.")
@click.option("--limit", type=click.IntRange(0), default=25, show_default=True, help="Rows for each side; 0 is all.")
@_output_option
@with_slice
@format_option
@with_atlas
def compare(
    atlas: Atlas,
    against: tuple[str, ...],
    concepts: bool,
    term: str | None,
    limit: int,
    output: Path | None,
    within: Slice,
    output_format: str,
) -> None:
    """Show what tells the slice that the filters give from another: compare --sector bank."""
    from finatlas.atlas.comparison import rest_of

    pairs = [(field, value) for field, _, value in (each.partition("=") for each in against)]
    if all(field != "language" for field, _ in pairs):
        pairs += [("language", language) for language in within.languages]
    second = Slice.of(pairs) if against else rest_of(within)
    if term:
        table = atlas.comparison.communities(term, within, second)
    else:
        table = (atlas.comparison.concepts if concepts else atlas.comparison.terms)(within, second, limit or None)
    say(f"First: {within}. Second: {second}." + " Nothing differs significantly." * table.is_empty())
    if output:
        atlas.views.export(table if term else atlas.comparison.bar_chart(table, within, second), output)
    else:
        print_limited(table, output_format, 0, [column for column in table.columns if column != "id"])


@click.command()
@click.argument("terms", nargs=-1)
@click.option("--concept", "concepts", multiple=True, help="Count the terms placed in this concept; may be repeated.")
@click.option("--by-year", is_flag=True, help="Add the companies up.")
@_output_option
@with_slice
@format_option
@with_atlas
def trend(
    atlas: Atlas,
    terms: tuple[str, ...],
    concepts: tuple[str, ...],
    by_year: bool,
    output: Path | None,
    within: Slice,
    output_format: str,
) -> None:
    """Count TERMS, with their translations, by company and year, as counts and per 10,000 words."""
    table = atlas.comparison.trend(terms, concepts, within)
    if output:
        is_table = output.suffix.lower() in (".csv", ".xlsx") and not by_year
        atlas.views.export(table if is_table else atlas.comparison.line_chart(table, within), output)
    else:
        print_table(atlas.comparison.by_year(table) if by_year else table, output_format)
