"""Scenes and charts on the page: the very figure that is exported, with hover, pan, zoom and clicks."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any
from xml.etree.ElementTree import Element

import streamlit as st

from finatlas.exports.charts import Chart
from finatlas.exports.scene import Scene


@dataclass(frozen=True)
class NodeClick:
    id: str


@dataclass(frozen=True)
class EdgeClick:
    source: str
    target: str
    row: dict[str, Any]  # of `scene.edges`


@dataclass(frozen=True)
class NodeDrag:
    id: str
    position: tuple[float, float]


@dataclass(frozen=True)
class CellClick:
    row: dict[str, Any]  # of `chart.table`


Event = NodeClick | EdgeClick | NodeDrag | CellClick


def draw(figure: Scene | Chart, key: str, *, movable: bool = False, selected: str | None = None) -> Event | None:
    """Show a figure, and return what the user did to it, on the one run that follows.

    Nodes can be dragged if `movable`, and the node whose id is `selected` is ringed.
    """
    data = {"svg": _as_json(figure.figure()), "movable": movable, "selected": selected}
    event = _component()(key=key, data=data, on_event_change=lambda: None).event
    return _read(event, figure) if event else None


@cache
def _component() -> Any:
    js, css = (files("finatlas.dashboard").joinpath(f"drawing.{kind}").read_text("utf-8") for kind in ("js", "css"))
    return st.components.v2.component("finatlas_drawing", js=js, css=css)


def _as_json(element: Element) -> list[Any]:
    return [element.tag, element.attrib, element.text, [_as_json(child) for child in element]]


def _read(event: dict[str, Any], figure: Scene | Chart) -> Event | None:
    """The event, unless the figure has changed since so that its subject is gone."""
    if isinstance(figure, Chart):
        row = int(event.get("cell", -1))
        return CellClick(figure.table.row(row, named=True)) if 0 <= row < figure.table.height else None
    if (node := event.get("node")) in figure.positions:
        return NodeDrag(node, (float(event["x"]), float(event["y"]))) if "x" in event else NodeClick(node)
    if 0 <= (row := int(event.get("edge", -1))) < figure.edges.height:
        edge = figure.edges.row(row, named=True)
        if (edge["source"], edge["target"]) == (event["source"], event["target"]):
            return EdgeClick(edge["source"], edge["target"], edge)
    return None
