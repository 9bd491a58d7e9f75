"""Options that several commands share."""

import functools
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import click

from finatlas.errors import WrongCall
from finatlas.workspace.slices import Slice

Command = Callable[..., Any]

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)
OUTPUT = click.Path(dir_okay=False, path_type=Path)
LANGUAGE = click.Choice(["es", "en", "fr"], case_sensitive=False)

format_option = click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", "csv", "json"], case_sensitive=False),
    default="table",
    help="json is one object a line.",
)
limit_option = click.option(
    "--limit", type=click.IntRange(0), help="Rows at most; 0 is all. Default: 50 in a table, all in csv and json."
)
workspace_option = click.option(
    "--workspace", type=FOLDER, help="Default: FINATLAS_WORKSPACE, or a folder in your user data."
)
# Missing paths are reported with the other unreadable inputs, so that the rest still load.
inputs_argument = click.argument("inputs", nargs=-1, required=True, type=click.Path(path_type=Path))
model_option = click.option(
    "--model", type=click.Path(exists=True, file_okay=False, path_type=Path), help="A folder written by `train`."
)


def training_options(command: Command) -> Command:
    """Give the command `output`, `seed` and `base_model`."""
    command = click.option("--base-model", help="A Hugging Face encoder, by name or folder.")(command)
    command = click.option("--seed", type=click.IntRange(0, 2**31 - 1), default=0, show_default=True)(command)
    return click.option("--output", type=FOLDER, required=True, help="The folder for the model.")(command)


def settle_method(
    method: str | None, base_model: str | None, schedule: Mapping[str, float | None]
) -> tuple[str, dict[str, float]]:
    """The training method, and the transformer's options that were given. The fast method refuses those."""
    given = {name: value for name, value in schedule.items() if value is not None}
    method = method or ("transformer" if base_model else "fast")
    if method == "fast" and (base_model or given):
        raise WrongCall("--base-model, --epochs, --minutes and --learning-rate are for --method transformer.")
    return method, given


def with_atlas(command: Command) -> Command:
    """Give the command `atlas`, opened on `--workspace`, with progress bars."""

    @workspace_option
    @functools.wraps(command)
    def run(workspace: Path | None, **arguments: Any) -> Any:
        from finatlas.atlas import Atlas
        from finatlas.cli.output import ProgressBars

        with ProgressBars() as progress, Atlas(workspace, progress=progress) as atlas:
            return command(atlas=atlas, **arguments)

    return run


def with_slice(command: Command) -> Command:
    """Give the command `within`, a Slice made from the filter options."""
    filters: dict[str, tuple[str, Any]] = {
        "documents": ("--document", str),
        "kinds": ("--kind", str),
        "years": ("--year", int),
        "sectors": ("--sector", str),
        "companies": ("--company", str),
        "languages": ("--language", LANGUAGE),
    }

    @functools.wraps(command)
    def run(**arguments: Any) -> Any:
        within = Slice(**{name: arguments.pop(name) for name in filters})
        return command(within=within, **arguments)

    for name, (flag, kind) in filters.items():
        click.option(flag, name, type=kind, multiple=True, help=f"Only this {flag[2:]}; may be repeated.")(run)
    return run
