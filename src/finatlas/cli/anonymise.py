"""The `anonymise` command."""

import secrets
import sys
from dataclasses import replace
from pathlib import Path

import click

from finatlas.cli.options import FILE, FOLDER


@click.command()
@click.argument("file", type=FILE)
@click.option("--workspace", type=FOLDER, help="An anonymised workspace, whose pseudonyms to use. Default: new ones.")
@click.option(
    "--model", help="A Hugging Face model for named entities, by name or folder. Default: the shipped tagger."
)
def anonymise(file: Path, workspace: Path | None, model: str | None) -> None:
    """Print a document with its people, addresses and identifiers replaced by fakes."""
    from finatlas.loader.anonymisation import Pseudonymiser
    from finatlas.loader.anonymisation.files import anonymise_file

    pseudonymiser: Pseudonymiser | None = Pseudonymiser(secrets.token_bytes(32))
    if workspace:
        from finatlas.atlas.building import pseudonymiser_of
        from finatlas.workspace.folder import Workspace

        opened = Workspace(workspace)
        pseudonymiser = pseudonymiser_of(opened, opened.settings())
    if pseudonymiser is None:
        from finatlas.cli.output import say

        say(f"Warning: {workspace} is not an anonymised workspace, so these pseudonyms are new and will not be kept.")
        pseudonymiser = Pseudonymiser(secrets.token_bytes(32))
    text = anonymise_file(file, replace(pseudonymiser, tagger=model) if model else pseudonymiser)
    sys.stdout.buffer.write(text.encode(errors="replace"))  # line ends stay as they are, also on Windows
