"""A Scene as one interactive web page, made with pyvis, that needs no network.

pyvis's own template calls a CDN, and shows tooltips as HTML once any of them contains "href"; so this has its own.
"""

from importlib.resources import files
from pathlib import Path
from typing import Any

from finatlas.exports import svg
from finatlas.exports.figure import describe, edge_heading, edge_style, edge_widths
from finatlas.exports.scene import Scene

_SCALE = 2  # pixels to the point
_MOST_LABELLED = 10  # vis.js lets edge labels pile up; with more edges they show on hover
_OPTIONS = {
    "physics": {"enabled": False},
    "layout": {"improvedLayout": False},
    "interaction": {"hover": True, "tooltipDelay": 150},
}


def webpage(scene: Scene) -> str:
    from pyvis.network import Network

    network = Network(directed=scene.directed, cdn_resources="in_line")
    for node in scene.nodes.iter_rows(named=True):
        network.add_node(node["id"], **_node_options(scene, node))
    network.edges = _edges(scene)  # `add_edge` takes quadratic time, and drops parallel edges
    network.options = _OPTIONS
    library = next(Path(network.template_dir).glob("lib/vis-9.1*/vis-network.min.js")).read_text(encoding="utf-8")
    network.set_template_dir(str(files("finatlas.exports")), "webpage.html")
    network.templateEnv.autoescape = True
    network.templateEnv.globals.update(scene=scene, library=library.partition("//# sourceMappingURL")[0])
    return str(network.generate_html())


def _node_options(scene: Scene, node: dict[str, Any]) -> dict[str, Any]:
    label, key = scene.labels[node["id"]], scene.groups[node["group"]]
    lift = -2 * (label.radius - label.rise) * _SCALE - 4 if label.above else 0
    return {
        "label": "\n".join(label.lines) or " ",
        "title": describe(node["label"], node),
        "x": node["x"] * _SCALE,
        "y": node["y"] * _SCALE,
        "size": label.radius * _SCALE,
        "shape": "dot" if key.shape == "circle" else "square",
        "color": {"background": key.colour, "border": svg.INK if label.bold else "#ffffff"},
        "borderWidth": 2,
        "font": {"size": label.type_size * _SCALE, "color": svg.INK, "strokeWidth": 4, "vadjust": lift - 4},
    }


def _edges(scene: Scene) -> list[dict[str, Any]]:
    names, groups = (dict(scene.nodes.select("id", column).iter_rows()) for column in ("label", "group"))
    drawn = scene.edges.filter("drawn").to_dicts()
    edges, parallel = [], dict[frozenset[str], int]()
    for edge, width in zip(drawn, edge_widths([edge["weight"] for edge in drawn]), strict=True):
        key, pair = edge_style(scene, edge, groups), frozenset((edge["source"], edge["target"]))
        parallel[pair] = parallel.get(pair, 0) + 1
        edges.append(
            {
                "from": edge["source"],
                "to": edge["target"],
                "title": describe(edge_heading(scene, edge, names), edge),
                "label": str(edge.get("label") or "") if len(drawn) <= _MOST_LABELLED else "",
                "width": width * _SCALE,
                "color": key.colour,
                "dashes": key.shape == "dashes",
                "arrows": {"to": {"enabled": scene.directed, "scaleFactor": 0.6}},
                "smooth": {"type": "curvedCW", "roundness": 0.2 * parallel[pair] - 0.12},
            }
        )
    return edges
