"""A Scene as files for other network tools: Gephi, Cytoscape, VOSviewer and Neo4j."""

import html
import io
import json
import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import polars as pl

from finatlas.exports import svg
from finatlas.exports.scene import Scene
from finatlas.exports.tables import plain_value

if TYPE_CHECKING:
    import networkx as nx

# The node label and relationship type that each kind of scene has in the graph.
_GRAPH_NAMES = {"terms": ("Term", "CO_OCCURS"), "organisations": ("Entity", "HAS_ROLE")}
_GEPHI_SCALE = 3  # Gephi's labels are large for a drawing measured in points


def graphml(scene: Scene) -> bytes:
    import networkx as nx

    network = _network(scene)
    network.graph["description"] = svg.xml_text(scene.caption)
    for _, node in network.nodes(data=True):
        node.update(_colour(node["colour"]), **_gephi_place(scene, node), size=node.pop("radius") * _GEPHI_SCALE)
    content = io.BytesIO()
    nx.write_graphml(network, content, named_key_ids=False)
    return content.getvalue()


def gexf(scene: Scene) -> bytes:
    import networkx as nx

    network = _network(scene)
    for _, node in network.nodes(data=True):
        place = _gephi_place(scene, {"x": node.pop("x"), "y": node.pop("y")}) | {"z": 0.0}
        colour = _colour(node.pop("colour")) | {"a": 1.0}
        node["viz"] = {"position": place, "color": colour, "size": node.pop("radius") * _GEPHI_SCALE}
    for *_, edge in network.edges(data=True):
        if scene.kinds:
            edge["viz"] = {"color": _colour(scene.kinds[edge.get("kind")].colour) | {"a": 1.0}}
    content = io.BytesIO()
    nx.write_gexf(network, content)
    return content.getvalue()


def vosviewer(scene: Scene) -> bytes:
    """The JSON that VOSviewer and VOSviewer Online open. Their links have no direction and one strength a pair."""
    numbers = {node: number for number, node in enumerate(scene.nodes["id"], 1)}
    clusters = {key: number for number, key in enumerate(dict.fromkeys(scene.groups.values()), 1)}
    amounts = [name for name, kind in scene.node_table().schema.items() if kind.is_numeric()]
    weights = [name for name in amounts if not (scene.nodes[name].fill_null(-1) < 0).any()]
    items = [
        {
            "id": numbers[node["id"]],
            "label": node["label"],
            "x": round(2 * node["x"] / svg.INNER_WIDTH - 1, 4),
            "y": round((scene.height - 2 * node["y"]) / svg.INNER_WIDTH, 4),
            "cluster": clusters[scene.groups[node["group"]]],
            "weights": {name.capitalize(): plain_value(node[name]) or 0 for name in weights},
        }
        for node in scene.nodes.iter_rows(named=True)
    ]
    strengths: dict[tuple[int, ...], float] = {}
    for source, target, weight in scene.edges.select("source", "target", "weight").iter_rows():
        pair = tuple(sorted((numbers[source], numbers[target])))
        strengths[pair] = strengths.get(pair, 0) + max(weight, 0)
    links = [{"source_id": a, "target_id": b, "strength": weight} for (a, b), weight in strengths.items() if a != b]
    named = [{"cluster": number, "label": key.label or scene.noun} for key, number in clusters.items()]
    colours = [{"cluster": number, "color": key.colour} for key, number in clusters.items()]
    document = {
        "network": {"items": items, "links": links, "clusters": named},
        "config": {"color_schemes": {"cluster_colors": colours}},
        "info": {"title": scene.title, "description": html.escape(scene.caption)},  # a description is read as HTML
    }
    return json.dumps(document, ensure_ascii=False, indent=1).encode()


def cypher_script(scene: Scene) -> bytes:
    """One statement that makes the network in any Neo4j database, and changes nothing when run again."""
    label, relationship = _GRAPH_NAMES.get(scene.noun, ("Node", "LINKED_TO"))
    # Neo4j reads \u escapes even in comments, where one could end the line.
    comments = [
        f"// {' '.join(svg.xml_text(text).split())}".replace("\\", "/") for text in (scene.title, scene.caption)
    ]
    identity = ", ".join(f"{name}: coalesce(row.{name}, '')" for name in ("kind", "label") if name in scene.edges)
    lines = [
        *comments,
        f"FOREACH (row IN {_cypher_rows(scene.nodes)} |",
        f"  MERGE (node:{label} {{id: row.id}}) SET node += row)",
        f"FOREACH (row IN {_cypher_rows(scene.edges)} |",
        f"  MERGE (a:{label} {{id: row.source}}) MERGE (b:{label} {{id: row.target}})",
        f"  MERGE (a)-[link:{relationship} {{{identity}}}]{'->' if scene.directed else '-'}(b)",
        "  SET link += row REMOVE link.source, link.target);\n",
    ]
    return "\n".join(lines).encode()


def _network(scene: Scene) -> "nx.Graph":
    import networkx as nx

    is_multiple = scene.edges.select("source", "target").is_duplicated().any()
    kinds = (nx.DiGraph, nx.MultiDiGraph) if scene.directed else (nx.Graph, nx.MultiGraph)
    network = kinds[is_multiple](name=svg.xml_text(scene.title))
    # `size` is the drawn size to Gephi, and these other names mean something to GEXF.
    renamed = {"size": "importance", **{name: f"{name}_" for name in ("type", "start", "end", "pid", "parents", "key")}}
    for node in map(_attributes, scene.nodes.rename(renamed, strict=False).iter_rows(named=True)):
        network.add_nodes_from([(node.pop("id"), node)])
    for number, edge in enumerate(map(_attributes, scene.edges.rename(renamed, strict=False).iter_rows(named=True))):
        ends = (edge.pop("source"), edge.pop("target"))
        network.add_edges_from([(*ends, number, edge) if is_multiple else (*ends, edge)])
    return network


def _attributes(row: Mapping[str, Any]) -> dict[str, Any]:
    values = {name: value for name, cell in row.items() if (value := plain_value(cell)) is not None}
    return {name: svg.xml_text(value) if isinstance(value, str) else value for name, value in values.items()}


def _gephi_place(scene: Scene, node: Mapping[str, Any]) -> dict[str, float]:
    """Gephi's origin is in the middle, and its y runs upward."""
    x, y = node["x"] - svg.INNER_WIDTH / 2, scene.height / 2 - node["y"]
    return {"x": round(x * _GEPHI_SCALE, 2), "y": round(y * _GEPHI_SCALE, 2)}


def _colour(colour: str) -> dict[str, float]:
    return dict(zip("rgb", bytes.fromhex(colour[1:]), strict=True))


def _cypher_rows(table: pl.DataFrame) -> str:
    # JSON's strings, numbers and booleans are Cypher's too.
    names = [re.sub(r"\W", "_", name) or "_" for name in table.columns]
    rows = (
        ", ".join(
            f"`{name}`: {json.dumps(value, ensure_ascii=False)}"
            for name, value in zip(names, map(plain_value, row), strict=True)
            if value is not None
        )
        for row in table.iter_rows()
    )
    return "[" + ",".join(f"\n  {{{row}}}" for row in rows) + "\n]"
