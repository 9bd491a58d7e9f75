"""Commands for the dashboard and the database."""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from finatlas.cli.options import Command, format_option, with_atlas, workspace_option
from finatlas.cli.output import ProgressBars, print_table, say

if TYPE_CHECKING:
    from finatlas.atlas import Atlas


def _listening_options(command: Command) -> Command:
    sharing = "Any address but loopback shares the dashboard, read-only and behind a token."
    command = click.option("--no-browser", is_flag=True, help="Only print the address.")(command)
    command = click.option("--host", default="127.0.0.1", show_default=True, help=sharing)(command)
    return click.option("--port", type=click.IntRange(1, 65535), help="Default: 8501, or any free one.")(command)


@click.command()
@click.option("--no-serve", is_flag=True, help="Only build it.")
@_listening_options
@workspace_option
def demo(no_serve: bool, port: int | None, host: str, no_browser: bool, workspace: Path | None) -> None:
    """Build the sample corpus, about fictional companies, and open the dashboard.

    In the default workspace, the sample gives way to the first documents that you add.
    """
    from finatlas.atlas import Atlas
    from finatlas.cli.corpus import report
    from finatlas.dashboard.server import choose_port

    if port and not no_serve:
        choose_port(host, port)  # a taken port is better known before the build
    with ProgressBars() as progress, Atlas(workspace, progress=progress) as atlas:
        report(atlas, atlas.add_sample())
        if not no_serve:
            _serve(atlas, host, port, no_browser)


@click.command()
@_listening_options
@with_atlas
def serve(atlas: Atlas, port: int | None, host: str, no_browser: bool) -> None:
    """Open the dashboard. Ctrl-C closes it; the database stays up until `finatlas stop`."""
    _serve(atlas, host, port, no_browser)


@click.command()
@click.option("--start", is_flag=True, help="Start the database first, for another Bolt client to connect to.")
@format_option
@with_atlas
def status(atlas: Atlas, start: bool, output_format: str) -> None:
    """Show the state of the workspace, and how other Bolt clients connect to its database."""
    import polars as pl

    from finatlas.dashboard.server import running_dashboards

    urls = [service.address for service in running_dashboards(atlas.workspace)]
    state = {**atlas.status(start=start), "dashboard": " ".join(urls) or None}
    if output_format != "table":
        print_table(pl.DataFrame([state]), output_format)
        return
    for name, value in state.items():
        if value is not None:
            say(
                f"{name.replace('_', ' '):<19}{value:,}"
                if type(value) is int
                else f"{name.replace('_', ' '):<19}{value}",
                result=True,
            )
    if not state["documents"]:
        say("The workspace is empty. Add documents with `finatlas add PATH`, or try `finatlas demo`.")
    elif state["database"] == "stopped":
        say("The database starts when a command needs it, or with `finatlas status --start`.")


@click.command()
@workspace_option
def stop(workspace: Path | None) -> None:
    """Stop the workspace's dashboard and database."""
    from finatlas.dashboard.server import stop_dashboards
    from finatlas.graph.generations import recover
    from finatlas.graph.server import ManagedServer
    from finatlas.workspace.folder import Workspace

    recover(folder := Workspace(workspace))
    stopped = {"dashboard": stop_dashboards(folder), "database": ManagedServer(folder).stop()}
    names = " and the ".join(name for name, was_running in stopped.items() if was_running)
    say(f"Stopped the {names}." if names else "Nothing was running.", result=True)


def _serve(atlas: Atlas, host: str, port: int | None, no_browser: bool) -> None:
    from finatlas.dashboard import server

    port = server.choose_port(host, port)
    if atlas.workspace.catalogue().generation:
        atlas.graph.address()

    def ready(url: str, is_shared: bool) -> None:
        say(f"The dashboard is at {url}", result=True)
        say(
            "It is shared read-only, over plain HTTP, with anyone who has that link. " * is_shared + "Ctrl-C closes it."
        )
        has_screen = sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
        if has_screen and not no_browser:
            import webbrowser

            webbrowser.open(url)

    ProgressBars.clear()
    server.serve(atlas.workspace, host, port, ready)
