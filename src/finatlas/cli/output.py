"""Results on stdout; progress and failures on stderr."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Self

import click

if TYPE_CHECKING:
    import polars as pl
    import rich.progress

    from finatlas.errors import UnreadableFile


def print_table(table: pl.DataFrame, output_format: str) -> None:
    ProgressBars.clear()
    if output_format == "json":
        print_json_lines(table.iter_rows(named=True))
    elif output_format == "csv":
        from finatlas.exports.tables import csv_text

        sys.stdout.write(csv_text(table))
    else:
        _print_aligned(table)


def print_limited(table: pl.DataFrame, output_format: str, limit: int | None, brief: Sequence[str] = ()) -> None:
    """Obey `limit_option`. For a person, print only the `brief` columns."""
    is_for_a_person = output_format == "table"
    shown = table.slice(0, 50 if limit is None and is_for_a_person else limit or None)
    print_table(shown.select(brief) if brief and is_for_a_person else shown, output_format)
    if limit is None and len(shown) < len(table):
        say(f"{len(table) - len(shown):,} more rows: --limit 0 shows them.")


def say(message: str, *, result: bool = False) -> None:
    """Tell the person something: on stderr, unless it is the command's result."""
    ProgressBars.clear()
    sys.stdout.flush()
    click.echo(message, err=not result)


def print_json_lines(rows: Iterable[Mapping[str, Any]]) -> None:
    ProgressBars.clear()
    sys.stdout.writelines(json.dumps(row, ensure_ascii=False, default=str) + "\n" for row in rows)


def exit_on_failures(failures: Iterable[UnreadableFile]) -> None:
    """Name each file that could not be read, and exit with 1 if there is any."""
    ProgressBars.clear()
    messages = [f"Error: {failure}" for failure in failures]
    if messages:
        click.echo("\n".join(messages), err=True)
        sys.exit(1)


def _print_aligned(table: pl.DataFrame) -> None:
    rows = [table.columns, *([_cell(value) for value in row] for row in table.iter_rows())]
    # A long passage sticks out rather than pushing every other row's columns off the screen.
    widths = [min(max(map(len, column)), 60) for column in zip(*rows, strict=True)]
    aligners = [str.rjust if kind.is_numeric() else str.ljust for kind in table.dtypes]
    for row in rows:
        print("  ".join(align(cell, width) for align, cell, width in zip(aligners, row, widths, strict=True)).rstrip())


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    if isinstance(value, list):
        return "; ".join(map(_cell, value))
    return "" if value is None else re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", str(value))  # no terminal escapes


class ProgressBars:
    """A `Progress`: a bar for each stage on a terminal, a line for each elsewhere."""

    _bars: ClassVar[rich.progress.Progress | None] = None

    def __init__(self) -> None:
        self._stage = ""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.clear()

    def __call__(self, stage: str, done: int = 0, total: int | None = None) -> None:
        is_new, self._stage = stage != self._stage, stage
        if not sys.stderr.isatty():
            if is_new:
                print(f"{stage}...", file=sys.stderr)
            return
        if is_new or ProgressBars._bars is None:
            from rich.console import Console
            from rich.progress import Progress, TimeElapsedColumn

            self.clear()
            columns = (*Progress.get_default_columns()[:3], TimeElapsedColumn())
            ProgressBars._bars = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
            ProgressBars._bars.add_task(stage, total=total)
            ProgressBars._bars.start()
        ProgressBars._bars.update(ProgressBars._bars.task_ids[0], completed=done, total=total)

    @classmethod
    def clear(cls) -> None:
        if cls._bars is not None:
            cls._bars.stop()
            cls._bars = None
