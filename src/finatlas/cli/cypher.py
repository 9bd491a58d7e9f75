"""The read-only Cypher command."""

from __future__ import annotations

import json
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from finatlas.cli.options import OUTPUT, format_option, with_atlas
from finatlas.cli.output import print_json_lines, print_table, say

if TYPE_CHECKING:
    from finatlas.atlas import Atlas

_TABLE_CAP, _FILE_CAP = 1_000, 1_000_000


def _parameters(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> dict[str, Any]:
    parameters: dict[str, Any] = {}
    for name, equals, value in (each.partition("=") for each in values):
        if not name or not equals:
            raise click.BadParameter("write it as NAME=VALUE, such as term=deuda.")
        parameters[name] = value
        with suppress(ValueError):
            parameters[name] = json.loads(value)
    return parameters


@click.command()
@click.argument("query", required=False)
@click.option(
    "-p",
    "--param",
    "parameters",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_parameters,
    help="VALUE is JSON, or else text.",
)
@click.option(
    "--limit", type=click.IntRange(0), help=f"The row cap: {_TABLE_CAP:,} in a table, else {_FILE_CAP:,}. 0 lifts it."
)
@click.option("--timeout", type=click.FloatRange(0.1, 86_400), default=30, show_default=True, help="In seconds.")
@click.option("--output", type=OUTPUT, help="Save the rows, or their nodes as a figure; the extension picks which.")
@click.option("--save", metavar="NAME", help="Also keep the query under this name.")
@click.option("--list", "listing", flag_value="queries", help="List the named queries.")
@click.option("--schema", "listing", flag_value="schema", help="List the graph's patterns and properties.")
@format_option
@with_atlas
def cypher(
    atlas: Atlas,
    query: str | None,
    parameters: dict[str, Any],
    limit: int | None,
    timeout: float,
    output: Path | None,
    save: str | None,
    listing: str | None,
    output_format: str,
) -> None:
    """Run read-only Cypher. QUERY is the text, the name of a query, or - to read it from standard input."""
    if listing:
        print_table(atlas.console.schema() if listing == "schema" else atlas.console.catalogue(), output_format)
        return
    if query is None:
        raise click.UsageError("Give a query, or --list to see the named ones.")
    query = sys.stdin.buffer.read().decode("utf-8-sig", "replace") if query == "-" else query
    if limit is None:
        limit = _TABLE_CAP if output_format == "table" and not output else _FILE_CAP
    result = atlas.console.run(query, parameters, limit=limit or None, seconds=timeout)
    if save:
        atlas.console.save(save, query, parameters)
    if output:
        from finatlas.exports.scene import MOST_NODES

        scene = output.suffix.lower() not in (".csv", ".xlsx") and atlas.console.scene(result, MOST_NODES)
        atlas.views.export(scene or result.table, output)
        if scene and len(scene.nodes) < len(result.nodes):
            say(f"Warning: a network holds only the first {len(scene.nodes)} of the {len(result.nodes):,} nodes.")
    elif output_format == "json":
        print_json_lines(result.rows)
    else:
        print_table(result.table, output_format)
    if result.truncated:
        say(f"Warning: the result was cut at the cap of {len(result.rows):,} rows. --limit raises it.")
