"""Commands that change the corpus, and the decisions that shape its graph."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from finatlas.cli.options import FILE, Command, format_option, inputs_argument, with_atlas, with_slice
from finatlas.cli.output import exit_on_failures, print_table, say
from finatlas.progress import counted

if TYPE_CHECKING:
    from finatlas.atlas import Atlas
    from finatlas.loader.intake import Changes
    from finatlas.workspace.slices import Slice


def _models(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> dict[str, str | None]:
    pairs = [value.partition("=") for value in values]
    if not all(task and folder for task, _, folder in pairs):
        raise click.BadParameter("write it as TASK=FOLDER, such as terms=my-model.")
    return {task: None if folder == "shipped" else folder for task, _, folder in pairs}


def _build_options(command: Command) -> Command:
    for option in (
        click.option("--scheduler", metavar="ADDRESS", help="Read and annotate on this Dask cluster."),
        click.option(
            "--model",
            "models",
            multiple=True,
            metavar="TASK=FOLDER",
            callback=_models,
            help="Use a model of your own from now on; TASK=shipped goes back.",
        ),
        click.option(
            "--min-count",
            "minimum_count",
            type=click.IntRange(0),
            help="Paragraphs that two terms must share, from now on. 0, the default, is 2 or more by corpus size.",
        ),
    ):
        command = option(command)
    return command


@click.command()
@inputs_argument
@click.option("--metadata", type=FILE, help="A CSV or Excel table with file, company, year, sector, kind and title.")
@click.option("--anonymise", is_flag=True, help="Replace personal data in this empty workspace, for good.")
@_build_options
@with_atlas
def add(atlas: Atlas, inputs: tuple[Path, ...], metadata: Path | None, **options: Any) -> None:
    """Add files, folders and ZIP archives, and bring the graph up to date."""
    changes = atlas.add(inputs, metadata, **options)
    report(atlas, changes)
    exit_on_failures(changes.failures)


@click.command()
@click.argument("names", nargs=-1, required=True)
@with_atlas
def remove(atlas: Atlas, names: tuple[str, ...]) -> None:
    """Remove documents, by the names that `documents` lists, and bring the graph up to date."""
    report(atlas, atlas.remove(names))


@click.command()
@with_slice
@format_option
@with_atlas
def documents(atlas: Atlas, within: Slice, output_format: str) -> None:
    """List the documents. `guessed` names the fields that were guessed rather than given."""
    table = atlas.documents(within)
    if atlas.workspace.catalogue().generation is None:
        say("The workspace is empty. Add documents with `finatlas add PATH`, or try `finatlas demo`.")
    print_table(table.drop("title") if output_format == "table" else table, output_format)


@click.command()
@click.option("--force", is_flag=True, help="Rebuild even if nothing has changed.")
@_build_options
@with_atlas
def apply(atlas: Atlas, force: bool, **options: Any) -> None:
    """Rebuild the graph with the decisions that are waiting. No document is read again."""
    atlas.apply(force=force, **options)
    report(atlas)


@click.command()
@format_option
@with_atlas
def decisions(atlas: Atlas, output_format: str) -> None:
    """List the decisions in force, oldest first."""
    print_table(atlas.history(), output_format)


@click.command()
@click.argument("number", type=int, required=False)
@with_atlas
def undo(atlas: Atlas, number: int | None) -> None:
    """Take back the decision with this NUMBER, or the last one."""
    decision = atlas.undo(number)
    say(
        f"Undid decision {decision.id}, {decision.action}."
        + " Run `finatlas apply` to recount." * bool(atlas.pending())
    )


def report(atlas: Atlas, changes: Changes | None = None) -> None:
    size = {noun: counted(number, noun[:-1]) for noun, number in atlas.size().items()}
    summary = "The graph has {documents}, {terms} and {edges}.".format(**size)
    say(f"Documents: {changes.summary}. {summary}" if changes and changes.summary else summary, result=True)
