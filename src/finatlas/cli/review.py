"""`finatlas review`: decide on terms, in a spreadsheet or one command at a time."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from finatlas.cli.options import LANGUAGE, OUTPUT, with_atlas, with_slice
from finatlas.cli.output import say

if TYPE_CHECKING:
    from finatlas.atlas import Atlas
    from finatlas.workspace.decisions import Decision
    from finatlas.workspace.slices import Slice

STATUS = click.Choice(["candidate", "accepted", "rejected"], case_sensitive=False)

terms_argument = click.argument("terms", nargs=-1, required=True)


@click.group()
def review() -> None:
    """Review terms. One is named by its label, any of its forms, or its id."""


@review.command()
@click.argument("file", type=OUTPUT)
@click.option("--status", type=click.Choice([*STATUS.choices, "all"]), default="candidate", show_default=True)
@click.option("--containing", default="", help="Only terms with this text in one of their forms.")
@click.option("--community", help="Only this community, by id or label.")
@click.option("--minimum-frequency", type=click.IntRange(0), default=0)
@click.option("--order", type=click.Choice(["termhood", "frequency", "term"]), default="termhood", show_default=True)
@click.option("--limit", type=click.IntRange(0), default=500, show_default=True, help="0 is all.")
@with_slice
@with_atlas
def export(atlas: Atlas, file: Path, within: Slice, status: str, limit: int, **filters: Any) -> None:
    """Write terms to a .xlsx or .csv sheet with columns for the decisions."""
    from finatlas.exports.tables import write_table

    terms = atlas.review.terms(within, status=None if status == "all" else status, limit=limit or None, **filters)
    write_table(atlas.review.sheet(terms), file)
    say(f"Wrote {len(terms):,} terms to {file}. Write accept or reject under `decision`, then import it.")


@review.command("import")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--apply", is_flag=True, help="Rebuild the graph at once.")
@with_atlas
def import_sheet(atlas: Atlas, file: Path, apply: bool) -> None:
    """Make the decisions of a filled-in sheet: all of them, or none if a row is wrong."""
    decision = atlas.review.import_sheet(file)
    if decision:
        _confirm(decision, is_applied=apply)
    else:
        say(f"{file.name} changes nothing.")
    if apply:
        atlas.apply()


@review.command()
@terms_argument
@with_atlas
def accept(atlas: Atlas, terms: tuple[str, ...]) -> None:
    """Keep terms in every later build."""
    _confirm(atlas.review.accept(terms))


@review.command()
@terms_argument
@with_atlas
def reject(atlas: Atlas, terms: tuple[str, ...]) -> None:
    """Take terms out of the network."""
    _confirm(atlas.review.reject(terms))


@review.command()
@terms_argument
@click.option("--into", help="The term that stays. Default: the commonest.")
@with_atlas
def merge(atlas: Atlas, terms: tuple[str, ...], into: str | None) -> None:
    """Make one term of several."""
    _confirm(atlas.review.merge(terms, into))


@review.command()
@click.argument("term")
@click.argument("forms", nargs=-1, required=True)
@with_atlas
def split(atlas: Atlas, term: str, forms: tuple[str, ...]) -> None:
    """Take forms out of a term."""
    _confirm(atlas.review.split(term, forms))


@review.command()
@click.argument("term")
@click.argument("label")
@with_atlas
def rename(atlas: Atlas, term: str, label: str) -> None:
    """Change the label of a term."""
    _confirm(atlas.review.rename(term, label))


@review.command()
@click.argument("text")
@click.option("--language", type=LANGUAGE, required=True)
@with_atlas
def add(atlas: Atlas, text: str, language: str) -> None:
    """Make a phrase a term."""
    _confirm(atlas.review.add(text, language))


@review.command()
@click.argument("term")
@click.option("--definition")
@click.option("--source")
@with_atlas
def describe(atlas: Atlas, term: str, definition: str | None, source: str | None) -> None:
    """Set the definition or source of a term; "" clears it."""
    _confirm(atlas.review.describe(term, definition=definition, source=source))


def _confirm(decision: Decision, is_applied: bool = False) -> None:
    from finatlas.atlas.review import describe_decision

    waiting = " `finatlas apply` brings the counts up to date." * (decision.recount and not is_applied)
    say(f"Decided: {describe_decision(decision)}. `finatlas undo {decision.id}` takes it back.{waiting}")
