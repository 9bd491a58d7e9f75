"""Commands for organisations and their roles."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from finatlas.cli.options import FILE, OUTPUT, format_option, limit_option, with_atlas, with_slice
from finatlas.cli.output import print_limited, print_table, say
from finatlas.workspace.slices import Slice

if TYPE_CHECKING:
    from finatlas.atlas import Atlas

_APPLY = "Run `finatlas apply` to count again."


@click.command()
@click.option("--role", multiple=True, help="Only this role, such as trustee; may be repeated.")
@click.option("--entity", help="Only the roles that this organisation holds.")
@click.option("--filer", help="Only the roles held for this organisation.")
@click.option("--validated", is_flag=True, help="Only relationships that a passage confirms.")
@click.option("--shared", is_flag=True, help="Only roles held for more than one company.")
@click.option("--evidence", is_flag=True, help="A row for each passage instead of each relationship.")
@click.option("--output", type=OUTPUT, help="Save the network, or the table as .csv or .xlsx; the extension picks.")
@limit_option
@with_slice
@format_option
@with_atlas
def roles(
    atlas: Atlas,
    role: tuple[str, ...],
    entity: str | None,
    filer: str | None,
    validated: bool,
    shared: bool,
    evidence: bool,
    output: Path | None,
    limit: int | None,
    within: Slice,
    output_format: str,
) -> None:
    """List who holds which role for whom: roles --role trustee --shared."""
    from finatlas.exports.files import export

    filters = {"role": role, "entity": entity, "filer": filer, "validated": validated, "shared": shared}
    table = atlas.entities.roles(within, role=role, entity=entity, filer=filer, validated=validated, shared=shared)
    brief = ["entity", "role", "filer", "score", "validated", "years", "passages", "document", "page"]
    if evidence:
        passages = atlas.entities.evidence(within, role=role, entity=entity, filer=filer)
        table = passages.join(table, ["filer_id", "role", "entity_id"], "semi", maintain_order="left")
        brief = ["entity", "role", "filer", "score", "validated", "document", "page", "text"]
    if not output:
        print_limited(table, output_format, limit, brief)
        return
    is_table = evidence or output.suffix.lower() in (".csv", ".xlsx")
    export(table if is_table else atlas.entities.role_scene(within, at_most=limit or 40, **filters), output)
    say(f"Saved {output}.")


class _ListingByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        is_named = bool(args) and (args[0] in self.commands or args[0] in ctx.help_option_names)
        return super().parse_args(ctx, args if is_named else ["list", *args])


@click.group(cls=_ListingByDefault)
def entities() -> None:
    """List, merge and identify organisations. Without a command, list them."""


@entities.command("list")
@click.argument("text", required=False)
@limit_option
@with_slice
@format_option
@with_atlas
def list_entities(atlas: Atlas, text: str | None, limit: int | None, within: Slice, output_format: str) -> None:
    """List the organisations, or those with TEXT in a name or number."""
    table = atlas.entities.table(within, text)
    numbers = [column for column in ("lei", "cik", "rssd") if table[column].is_not_null().any()]
    print_limited(table, output_format, limit, ["name", "mentions", "documents", *numbers, "aliases"])


@entities.command()
@click.argument("name")
@limit_option
@format_option
@with_atlas
def terms(atlas: Atlas, name: str, limit: int | None, output_format: str) -> None:
    """List the terms that occur with an organisation."""
    print_limited(atlas.entities.terms(name), output_format, limit, ["term", "language", "count", "pmi", "weight"])


@entities.command()
@click.argument("names", nargs=-1, required=True)
@click.option("--into", required=True, help="The organisation whose name stays.")
@with_atlas
def merge(atlas: Atlas, names: tuple[str, ...], into: str) -> None:
    """Make several organisations one."""
    decision = atlas.entities.merge(names, into)
    say(f"Decision {decision.id}: merged into {atlas.entities.describe(into)['name']}. {_APPLY}")


@entities.command()
@click.argument("name")
@click.argument("aliases", nargs=-1, required=True)
@with_atlas
def split(atlas: Atlas, name: str, aliases: tuple[str, ...]) -> None:
    """Make some ALIASES of an organisation into organisations of their own."""
    say(f"Decision {atlas.entities.split(name, aliases).id}: split. {_APPLY}")


@entities.command()
@limit_option
@format_option
@with_atlas
def suggest(atlas: Atlas, limit: int | None, output_format: str) -> None:
    """List pairs that may be one organisation."""
    print_limited(atlas.entities.suggestions(), output_format, limit, ["name", "other", "reason", "mentions"])


@entities.command()
@click.argument("name")
@click.argument("other")
@with_atlas
def apart(atlas: Atlas, name: str, other: str) -> None:
    """Record that a suggested pair is two organisations."""
    say(f"Decision {atlas.entities.keep_apart(name, other).id}: they will not be suggested again.")


@entities.command()
@click.argument("file", type=FILE)
@with_atlas
def identify(atlas: Atlas, file: Path) -> None:
    """Take LEI, CIK and RSSD numbers from a list: GLEIF's CSV, the SEC's tickers JSON, or your own table."""
    decision = atlas.entities.identify(file)
    say(f"Decision {decision.id}: kept {decision.value['rows']:,} rows of {file.name}.")
    if atlas.size()["documents"]:
        table = atlas.entities.table()
        counts = ", ".join(f"{table[column].count():,} with {column.upper()}" for column in ("lei", "cik", "rssd"))
        say(f"Of {len(table):,} organisations: {counts}.")


@entities.command()
@click.argument("file", type=FILE)
@click.argument("names", nargs=-1, required=True)
@click.option("--limit", type=click.IntRange(1), default=3, show_default=True, help="Rows for each name.")
@format_option
def match(file: Path, names: tuple[str, ...], limit: int, output_format: str) -> None:
    """Look NAMES up in a list of identifiers, best first. Needs no workspace."""
    from finatlas.loader.entities.identifiers import match_names, read_identifiers

    print_table(match_names(names, read_identifiers(file), limit), output_format)
