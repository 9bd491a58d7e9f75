"""`finatlas glossary`: import, export and report."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from finatlas.cli.options import LANGUAGE, OUTPUT, format_option, limit_option, with_atlas
from finatlas.cli.output import print_limited, print_table, say
from finatlas.cli.review import STATUS

if TYPE_CHECKING:
    import polars as pl

    from finatlas.atlas import Atlas


@click.group()
def glossary() -> None:
    """Import or export a glossary: CSV, Excel, TBX or SKOS."""


@glossary.command("import")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--language", type=LANGUAGE, help="Of the terms for which the file states none. Default: detected.")
@click.option("--apply/--no-apply", default=True, help="Rebuild the graph now, or wait for `finatlas apply`.")
@format_option
@limit_option
@with_atlas
def import_file(atlas: Atlas, file: Path, language: str | None, apply: bool, **printing: Any) -> None:
    """Match a glossary in the corpus, and list its matched and absent terms and the corpus's new ones."""
    decision = atlas.glossary.import_file(file, language, apply=apply)
    say(f"Imported {decision.value['entries']:,} entries from {file.name}; `finatlas undo {decision.id}` removes them.")
    if decision.value["listing"]:
        _print_report(atlas.glossary.report(decision), **printing)
    else:
        say("None is in Spanish, English or French, so they are only kept for export.")


@glossary.command()
@click.argument("name", required=False)
@format_option
@limit_option
@with_atlas
def report(atlas: Atlas, name: str | None, **printing: Any) -> None:
    """Compare the imported glossaries, or the one with this file name, with the corpus."""
    if atlas.glossary.imports().is_empty():
        say("No glossary has been imported. `finatlas glossary import FILE` does it.")
    else:
        _print_report(atlas.glossary.report(name), **printing)


@glossary.command("list")
@format_option
@with_atlas
def list_imports(atlas: Atlas, output_format: str) -> None:
    """List the imported glossaries."""
    print_table(atlas.glossary.imports(), output_format)


@glossary.command()
@click.argument("file", type=OUTPUT)
@click.option("--status", "statuses", type=STATUS, multiple=True, help="Only this status; may be repeated.")
@click.option("--language", "languages", type=LANGUAGE, multiple=True, help="Only this language; may be repeated.")
@click.option("--community", help="Only this community, by id or label.")
@click.option("--imported", is_flag=True, help="Only the imported entries.")
@click.option("--context/--no-context", default=True, help="Give each term a sentence from the corpus.")
@with_atlas
def export(atlas: Atlas, file: Path, **choices: Any) -> None:
    """Write the terms as .csv, .xlsx, .tbx, or SKOS (.rdf or .ttl)."""
    say(f"Wrote {atlas.glossary.export_file(file, **choices):,} entries to {file}.")


def _print_report(rows: pl.DataFrame, output_format: str, limit: int | None) -> None:
    print_limited(rows, output_format, limit, ("outcome", "term", "language", "frequency"))
    matched, absent, waiting, new = (
        (rows["outcome"] == outcome).sum() for outcome in ("matched", "absent", "waiting", "new")
    )
    if waiting:
        say(f"{matched:,} matched so far; {waiting:,} will be looked for at the next `finatlas add` or `apply`.")
    else:
        say(f"{matched:,} matched, {absent:,} absent from the corpus, {new:,} new in the corpus.")
