"""`finatlas export`."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from finatlas.cli.options import OUTPUT, with_atlas, with_slice
from finatlas.cli.output import say
from finatlas.errors import WrongCall

if TYPE_CHECKING:
    from finatlas.atlas import Atlas
    from finatlas.exports.scene import Scene
    from finatlas.workspace.slices import Slice

# What can be drawn, and the settings that each takes.
_SETTINGS = {
    "term": ("title", "size", "hidden", "colour_by"),
    "view": ("title", "size", "hidden", "colour_by"),
    "topics": ("title", "size", "hidden"),
    "overview": ("title", "size", "hidden"),
    "community": ("title", "size", "hidden", "colour_by"),
    "path": ("title",),
}
_FLAGS = {"size": "--size", "hidden": "--hide", "colour_by": "--colour-by"}


@click.command()
@click.option("--term", multiple=True, help="The local community of this term; repeat it to combine several.")
@click.option("--view", help="A view saved on the Figures page.")
@click.option("--topics", metavar="TEXT", help="The topics around this text.")
@click.option("--overview", is_flag=True, help="The map of the communities.")
@click.option("--community", help="One community of the map, by label or id.")
@click.option("--path", nargs=2, metavar="TERM TERM", help="The strongest path between two terms.")
@click.option("--output", "-o", type=OUTPUT, required=True, help="The file to write.")
@click.option("--title")
@click.option("--size", type=int, help="The number of nodes, up to 200. Default: 40, or 50 for topics.")
@click.option("--hide", "hidden", multiple=True, metavar="LABEL", help="Leave this node out; may be repeated.")
@click.option("--colour-by", "--color-by", type=click.Choice(["theme", "community", "concept", "term"]))
@with_slice
@with_atlas
def export(atlas: Atlas, within: Slice, output: Path, **options: Any) -> None:
    """Save a subgraph as a figure, a table or a network file. The extension picks the format:

    \b
      .svg .png .pdf    a figure with title and legend
      .html             an interactive page that opens offline
      .graphml .gexf    for Gephi and Cytoscape
      .json             for VOSviewer
      .cypher           a script for another Neo4j database
      .csv .xlsx        the links; in a workbook also terms and passages
      .docx             a brief with figure, terms and cited passages
    """
    from finatlas.exports.files import SCENE_FORMATS
    from finatlas.exports.tables import format_of

    format_of(output, SCENE_FORMATS, "a network")
    given = {name: value for name, value in options.items() if value is not None and value is not False and value != ()}
    subjects = [name for name in _SETTINGS if name in given]
    if len(subjects) != 1:
        raise WrongCall(f"Say what to export with one of {', '.join(f'--{name}' for name in _SETTINGS)}.")
    subject, wanted = subjects[0], given.pop(subjects[0])
    if needless := [_FLAGS[name] for name in given if name not in _SETTINGS[subject]]:
        raise WrongCall(f"{needless[0]} does not go with --{subject}. Leave it out.")
    scene = _scene(atlas, subject, wanted, within, given)
    say(f"Wrote {atlas.views.export(scene, output)}: {len(scene.nodes)} nodes and {len(scene.edges)} links.")


def _scene(atlas: Atlas, subject: str, wanted: Any, within: Slice, settings: dict[str, Any]) -> Scene:
    views = atlas.views
    match subject:
        case "term":
            return views.community(wanted, within, **settings)
        case "topics":
            return views.topics(wanted, within, **settings)
        case "community":
            return views.group(wanted, within, **settings)
        case "overview":
            return views.overview(within, **settings)
        case "path":
            return views.path(wanted[0], wanted[1], within, **settings)
    view = views.load(wanted)
    settings |= {
        "hidden": [*view.hidden, *settings.get("hidden", ())],
        "within": within if within.filters else view.within,
    }
    return views.scene(replace(view, **settings))
