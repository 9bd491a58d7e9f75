"""`finatlas taxonomy`: browse, correct, import and export."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from finatlas.cli.options import OUTPUT, format_option, limit_option, with_atlas, with_slice
from finatlas.cli.output import print_limited, say
from finatlas.errors import WrongCall

if TYPE_CHECKING:
    from finatlas.atlas import Atlas
    from finatlas.workspace.slices import Slice

_BRIEF = ("concept", "broader", "terms", "mentions")
taxonomy_option = click.option("--taxonomy", "name", help="esg, finance, or the name of an imported one.")


@click.group()
def taxonomy() -> None:
    """Browse and correct the placement of terms, or import or export a taxonomy."""


@taxonomy.command()
@taxonomy_option
@format_option
@with_slice
@with_atlas
def concepts(atlas: Atlas, name: str | None, within: Slice, output_format: str) -> None:
    """List the concepts of a taxonomy, by default the ESG one, with their numbers of terms and mentions."""
    print_limited(atlas.taxonomy.concepts(name or "esg", within), output_format, 0, _BRIEF)
    if name is None:
        say(f"Taxonomies: {', '.join(atlas.taxonomy.names())}. --taxonomy chooses one.")


@taxonomy.command()
@click.argument("concept")
@taxonomy_option
@format_option
@limit_option
@with_slice
@with_atlas
def terms(atlas: Atlas, concept: str, name: str | None, within: Slice, output_format: str, limit: int | None) -> None:
    """List the terms of a concept, commonest first, with the seeds that each is nearest to."""
    brief = ("term", "language", "frequency", "score", "source", "nearest")
    print_limited(atlas.taxonomy.terms(concept, within, name), output_format, limit, brief)


@taxonomy.command()
@click.argument("terms", nargs=-1, required=True)
@click.option("--concept", help="Where the terms belong.")
@click.option("--none", is_flag=True, help="They have no concept in the taxonomy.")
@taxonomy_option
@with_atlas
def place(atlas: Atlas, terms: tuple[str, ...], concept: str | None, none: bool, name: str | None) -> None:
    """Correct or confirm the concept of terms."""
    if bool(concept) == none:
        raise WrongCall("Give either --concept NAME or --none.")
    decision = atlas.taxonomy.place(terms, concept, name)
    where = f"{decision.value['concept'] or 'no concept'} ({decision.value['taxonomy']})"
    say(f"Placed {', '.join(decision.value['labels'])} in {where}; `finatlas undo {decision.id}` takes it back.")
    say("Terms like these follow at `finatlas apply`.")


@taxonomy.command("import")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--name", help="Default: the file's name. An earlier import of that name is replaced.")
@click.option("--apply/--no-apply", default=True, help="Place the terms now, or wait for `finatlas apply`.")
@format_option
@with_atlas
def import_file(atlas: Atlas, file: Path, name: str | None, apply: bool, output_format: str) -> None:
    """Place the terms in a taxonomy of your own: CSV, Excel, SKOS or JSON rows. Concept names alone are enough."""
    decision = atlas.taxonomy.import_file(file, name, apply=apply)
    print_limited(atlas.taxonomy.concepts(decision.targets[0]), output_format, 0, _BRIEF)
    say(f'Imported {len(decision.value):,} concepts as "{decision.targets[0]}"; `finatlas taxonomy remove` undoes it.')
    if not apply or not atlas.size()["documents"]:
        say("Terms will be placed in it at the next `finatlas add` or `finatlas apply`.")


@taxonomy.command()
@click.argument("file", type=OUTPUT)
@taxonomy_option
@with_slice
@with_atlas
def export(atlas: Atlas, file: Path, name: str | None, within: Slice) -> None:
    """Write a taxonomy with its seeds and the terms placed in it: .csv, .xlsx, or SKOS (.rdf or .ttl).

    Without --taxonomy it is the one imported last, or else the ESG one.
    """
    name = name or next(reversed(atlas.taxonomy.names()[2:]), "esg")
    atlas.taxonomy.export_file(file, name, within)
    say(f'Wrote the taxonomy "{name}" to {file}.')


@taxonomy.command()
@click.argument("name")
@with_atlas
def remove(atlas: Atlas, name: str) -> None:
    """Remove an imported taxonomy."""
    decision = atlas.taxonomy.remove(name)
    say(f'Removed "{decision.targets[0]}"; `finatlas undo {decision.id}` brings it back.')
