"""Commands that read the term network."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from finatlas.cli.options import format_option, limit_option, with_atlas, with_slice
from finatlas.cli.output import print_limited, print_table, say

if TYPE_CHECKING:
    from finatlas.atlas import Atlas
    from finatlas.workspace.slices import Slice

_BRIEF = ("term", "language", "frequency", "termhood", "status")


@click.command()
@click.option("--order", type=click.Choice(["termhood", "frequency", "eigenvector"]), default="termhood")
@click.option("--status", type=click.Choice(["candidate", "accepted", "rejected"]))
@limit_option
@with_slice
@format_option
@with_atlas
def terms(atlas: Atlas, order: str, status: str | None, limit: int | None, within: Slice, output_format: str) -> None:
    """List the terms, best first."""
    print_limited(atlas.terms(within, order=order, status=status), output_format, limit, _BRIEF)


@click.command()
@click.argument("text")
@click.option("--passages", is_flag=True, help="Search the documents' text instead, for any phrase.")
@click.option("--counts", is_flag=True, help="Count those passages by document.")
@limit_option
@with_slice
@format_option
@with_atlas
def search(
    atlas: Atlas, text: str, passages: bool, counts: bool, limit: int | None, within: Slice, output_format: str
) -> None:
    """Find the terms that contain TEXT, whatever its case and accents."""
    if passages or counts:
        wanted = 20 if limit is None and output_format == "table" else limit or None
        found = atlas.search_passages(text, within, 0 if counts else wanted)
        say(f"{found.summary}.")
        brief = found.rows["document", "page", "heading", "text"] if output_format == "table" else found.rows
        print_table(found.by_document if counts else brief, output_format)
        return
    rows = atlas.search(text, within, None)
    if rows.is_empty():
        near = ", ".join(atlas.network(within).suggest(text))
        say(f'No term contains "{text}". {f"Did you mean: {near}? " * bool(near)}--passages finds any phrase.')
    print_limited(rows, output_format, limit, _BRIEF)


@click.command()
@click.argument("term")
@limit_option
@with_slice
@format_option
@with_atlas
def community(atlas: Atlas, term: str, limit: int | None, within: Slice, output_format: str) -> None:
    """Show the local community of TERM, most central first."""
    found = atlas.community(term, within)
    say(
        f"{found.label}: {len(found.terms):,} of the {found.neighbourhood_terms:,} terms around it "
        f"({found.neighbourhood_edges:,} edges). Cohesion {found.cohesion:.2f}, adhesion {found.adhesion:.2f}."
    )
    rows = found.terms.with_columns(cohesion=found.cohesion, adhesion=found.adhesion)
    print_limited(rows, output_format, limit, ("term", "centrality", "link", "frequency"))


@click.command()
@click.argument("text")
@click.option("-k", "--groups", type=click.IntRange(1, 100), default=10, show_default=True, help="Topics at most.")
@click.option("--limit", type=click.IntRange(0), default=5, show_default=True, help="Terms of each topic; 0 is all.")
@with_slice
@format_option
@with_atlas
def topics(atlas: Atlas, text: str, groups: int, limit: int, within: Slice, output_format: str) -> None:
    """Group the terms around all those that contain TEXT, and show each group's most central terms."""
    import polars as pl

    found = atlas.topics(text, within, groups)
    beyond = f" {found.left_out:,} weaker neighbours were left out." * bool(found.left_out)
    say(f"{len(found.terms):,} terms and {found.edges:,} edges, energy {found.energy:.4f}.{beyond}")
    rows = found.terms.with_columns(size=pl.len().over("topic"))
    rows = rows.filter(pl.int_range(pl.len()).over("topic") < (limit or len(rows)))
    if output_format == "table":
        listed = pl.format("{} ({})", "term", pl.col("centrality").round(2)).str.join(", ")
        rows = rows.group_by("topic", "size", maintain_order=True).agg(terms=listed)
    print_table(rows, output_format)


@click.command()
@click.argument("name", required=False)
@click.option("--documents", "list_documents", is_flag=True, help="List the named community's top documents.")
@click.option("--rename", metavar="NEW", help="Give the named community a name that follows it through rebuilds.")
@limit_option
@with_slice
@format_option
@with_atlas
def communities(
    atlas: Atlas,
    name: str | None,
    list_documents: bool,
    rename: str | None,
    limit: int | None,
    within: Slice,
    output_format: str,
) -> None:
    """List the Leiden communities of the graph, or the terms of the one with this NAME or id."""
    if name is None and (list_documents or rename is not None):
        raise click.UsageError("Name the community, by its label or its id.")
    if name is None:
        print_limited(atlas.communities.table(within), output_format, limit)
    elif rename is not None:
        atlas.communities.rename(name, rename)
    else:
        listing = atlas.communities.documents if list_documents else atlas.communities.terms
        print_limited(listing(name, within), output_format, limit)


@click.command()
@click.option("--degrees", is_flag=True, help="List the degree distribution instead.")
@with_slice
@format_option
@with_atlas
def statistics(atlas: Atlas, degrees: bool, within: Slice, output_format: str) -> None:
    """Describe the term network: nodes, edges, clustering coefficient and mean path length."""
    import polars as pl

    figures = asdict(atlas.statistics(within))
    distribution = figures.pop("degree_distribution")
    table = {"degree": list(distribution), "terms": list(distribution.values())} if degrees else [figures]
    print_table(pl.DataFrame(table), output_format)


@click.command()
@click.argument("first")
@click.argument("last")
@with_slice
@format_option
@with_atlas
def path(atlas: Atlas, first: str, last: str, within: Slice, output_format: str) -> None:
    """Show the strongest path between two terms, with a passage for each step."""
    brief = ("term", "next", "count", "pmi", "document", "page", "evidence")
    print_limited(atlas.path(first, last, within), output_format, 0, brief)
