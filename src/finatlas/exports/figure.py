"""A Scene's nodes, edges and labels as SVG."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any
from xml.etree.ElementTree import Element

import numpy as np

from finatlas.exports import svg
from finatlas.exports.svg import Key
from finatlas.exports.tables import plain_value

if TYPE_CHECKING:
    from finatlas.exports.scene import Scene

LABEL_GAP = 1.5  # the clear space around a node with its label
DRAWING_COLUMNS = ("x", "y", "radius", "colour", "drawn", "focus")
_UNTOLD = (*DRAWING_COLUMNS, "id", "label", "source", "target", "size")
_LINE_WIDTH, _WIDEST_LINE = 68.0, 104.0
_BENDS = np.array([0.09, -0.09, 0.2, -0.2, 0.32, -0.32, 0.44, -0.44])  # as a share of the edge's length
_STEPS = np.linspace(0, 1, 17)


@dataclass(frozen=True)
class Label:
    """How a node is set: a circle, with lines of text below or above it."""

    radius: float
    lines: tuple[str, ...]
    type_size: float
    bold: bool
    above: bool = False

    @cached_property
    def widths(self) -> list[float]:
        return [svg.text_width(line, self.type_size, self.bold) for line in self.lines]

    @property
    def box(self) -> tuple[float, float]:
        height = 2 * self.radius + len(self.lines) * self.type_size * svg.LINE_HEIGHT
        return max([2 * self.radius, *self.widths]) + 4 * LABEL_GAP, height + 2 * LABEL_GAP

    @property
    def rise(self) -> float:
        """How far the circle's centre lies above the box's."""
        return len(self.lines) * self.type_size * svg.LINE_HEIGHT / 2 * (-1 if self.above else 1)

    @property
    def area(self) -> float:
        return math.prod(self.box)


def label_for(text: str, weight: float, focus: bool, roomy: float) -> Label:
    """Set a node of `weight` between 0 and 1; type and circles grow as the page is `roomy`, also from 0 to 1."""
    type_size = round(svg.SMALLEST_TYPE + 0.5 * roomy + (2.5 if focus else (1 + 0.6 * roomy) * weight**3), 1)
    scale = type_size / svg.SMALLEST_TYPE * (1 + 0.2 * roomy)
    radius = 2.4 + roomy + (4.4 + 3 * roomy) * weight
    return Label(radius, tuple(_break_lines(text, type_size, focus, scale)), type_size, focus)


def _break_lines(text: str, type_size: float, focus: bool, scale: float) -> list[str]:
    if " · " in text:  # a community's leading terms: the first two get a line each, and the rest show on hover
        first, second, *_ = text.split(" · ")
        return [
            line for part in (f"{first},", second) for line in svg.wrap(part, _WIDEST_LINE * scale, type_size, 2, focus)
        ]
    whole = svg.text_width(text[:200], type_size, focus)
    # The narrowest box that needs no more lines, and splits no word, looks best.
    most = 1 if whole <= _LINE_WIDTH * scale else 2 if whole <= 1.8 * _WIDEST_LINE * scale else 3
    longest = max((svg.text_width(word, type_size, focus) for word in text[:200].split()), default=0)
    width = min(max(whole / most, longest) + 0.5, _WIDEST_LINE * scale)
    while (lines := svg.wrap(text, width, type_size, most, focus)) and lines[-1].endswith("…"):
        if width >= _WIDEST_LINE * scale:
            return svg.wrap(text, width, type_size, 3, focus)
        width += 6
    return lines


def describe(heading: str, row: Mapping[str, Any], left_out: Collection[str] = _UNTOLD) -> str:
    """A node or edge in a few lines, to show on hover."""
    values = {name: plain_value(value) for name, value in row.items() if name not in left_out}
    lines = [f"{name}: {readable(value)[:300]}" for name, value in values.items() if value not in (None, "")]
    return "\n".join([heading, *lines])


def readable(value: object) -> str:
    """A value as a reader wants it: three significant digits, and thousands marked in large amounts."""
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return "" if value is None else str(value)


def edge_heading(scene: Scene, edge: Mapping[str, Any], names: Mapping[str, str]) -> str:
    heading = f"{names[edge['source']]} {'→' if scene.directed else '–'} {names[edge['target']]}"
    return f"{heading}: {edge['label']}" if edge.get("label") else heading


def edge_style(scene: Scene, edge: Mapping[str, Any], groups: Mapping[str, str | None]) -> Key:
    """An edge has its kind's colour, or else a pale one of the group that it stays within."""
    if scene.kinds:
        return scene.kinds[None if edge["kind"] is None else str(edge["kind"])]
    group = groups[edge["source"]]
    within = group == groups[edge["target"]] and not scene.directed
    return Key("", svg.tint(scene.groups[group].colour, 0.42) if within else svg.tint(svg.GREY, 0.7), "line")


def edge_widths(weights: list[float]) -> list[float]:
    low, high = min(weights, default=0), max(weights, default=0)
    return [0.5 + 1.3 * (weight - low) / (high - low) if high > low else 0.9 for weight in weights]


def draw_network(scene: Scene) -> Element:
    body = Element("g", {"class": "network"})
    nodes = {node["id"]: node for node in scene.nodes.iter_rows(named=True)}
    _draw_edges(body, scene, nodes)
    for node in reversed(nodes.values()):
        _draw_node(body, scene, node)
    if not nodes:
        svg.add_lines(body, ["Nothing to draw."], svg.INNER_WIDTH / 2, 60, 10, text_anchor="middle", fill=svg.MUTED)
    return body


def _draw_node(body: Element, scene: Scene, node: Mapping[str, Any]) -> None:
    label, x, y = scene.labels[node["id"]], node["x"], node["y"]
    group = svg.add(body, "g", data_node=node["id"], data_x=x, data_y=y)
    svg.add(group, "title", describe(node["label"], node))
    _draw_text(group, label, x, y - label.radius + 2 * label.rise - 0.8 if label.above else y + label.radius + 0.4)
    outline = {"stroke": svg.INK, "stroke_width": 1.2} if label.bold else {"stroke": "#ffffff", "stroke_width": 0.7}
    svg.add_mark(group, scene.groups[node["group"]], x, y, label.radius, **outline)


def _draw_text(parent: Element, label: Label, x: float, top: float, **style: object) -> None:
    # Edges fade behind a backing rather than a halo, which word processors drop or paint over the letters.
    line = label.type_size * svg.LINE_HEIGHT
    for number, width in enumerate(label.widths):
        corner = {"x": x - width / 2 - 1, "y": top + number * line}
        svg.add(parent, "rect", **corner, width=width + 2, height=line, rx=2, fill="#ffffff", fill_opacity=0.78)
    weight = "bold" if label.bold else None
    svg.add_lines(parent, label.lines, x, top, label.type_size, text_anchor="middle", font_weight=weight, **style)


def _draw_edges(body: Element, scene: Scene, nodes: Mapping[str, Mapping[str, Any]]) -> None:
    edges = [(row, edge) for row, edge in enumerate(scene.edges.iter_rows(named=True)) if edge["drawn"]]
    names, groups = ({id_: node[column] for id_, node in nodes.items()} for column in ("label", "group"))
    points = np.array([complex(node["x"], node["y"]) for node in nodes.values()])
    taken = [_corners(scene.labels[id_], node["x"], node["y"] + scene.labels[id_].rise) for id_, node in nodes.items()]
    bends: Counter[frozenset[str]] = Counter()
    lines, captions = svg.add(body, "g", fill="none"), svg.add(body, "g")
    for (row, edge), width in zip(edges, edge_widths([edge["weight"] for _, edge in edges]), strict=True):
        source, target = edge["source"], edge["target"]
        pair = frozenset((source, target))
        start, end = (complex(nodes[id_]["x"], nodes[id_]["y"]) for id_ in (source, target))
        bend = _bends(start, end, points, scene.height)[bends[pair] % len(_BENDS)]
        bends[pair] += 1
        key = edge_style(scene, edge, groups)
        element = svg.add(lines, "g", data_edge=row, data_source=source, data_target=target)
        svg.add(element, "title", describe(edge_heading(scene, edge, names), edge))
        _draw_curve(element, start, bend, end, key, width, nodes[target]["radius"] if scene.directed else None)
        if edge.get("label"):
            _draw_edge_label(captions, str(edge["label"]), _curve(start, bend, end, _STEPS), taken, scene.height, row)
    lines[:] = lines[::-1]  # the strongest on top


def _curve(start: Any, bend: Any, end: Any, at: Any) -> Any:
    return (1 - at) ** 2 * start + 2 * at * (1 - at) * bend + at**2 * end


def _bends(start: complex, end: complex, nodes: Any, height: float) -> list[complex]:
    """Control points for an edge, best first: gently curved, on the page, and not seeming to touch other nodes."""
    across = (end - start) * 1j * (1 if (start.real, start.imag) < (end.real, end.imag) else -1)
    bends = (start + end) / 2 + across * _BENDS
    curves = _curve(start, bends[:, None], end, _STEPS)
    others = nodes[(nodes != start) & (nodes != end) & (abs(nodes - (start + end) / 2) < abs(across) / 2 + 8)]
    touched = (abs(curves[:, :, None] - others).min(axis=1) < 8).sum(axis=1)
    outside = (curves.real < 0) | (curves.real > svg.INNER_WIDTH) | (curves.imag < 0) | (curves.imag > height)
    return bends[np.argsort(touched + 5 * abs(_BENDS) + 9 * outside.any(axis=1), kind="stable")].tolist()


def _draw_curve(
    parent: Element, start: complex, bend: complex, end: complex, key: Key, width: float, arrow_gap: float | None
) -> None:
    if arrow_gap is not None:
        heading = (end - bend) / (abs(end - bend) or 1)
        tip, length = end - heading * (arrow_gap + 1), 4 + 1.5 * width
        end = tip - heading * length
        corners = (tip, end + heading * 0.4j * length, end - heading * 0.4j * length)
        svg.add(parent, "polygon", points=" ".join(map(_pair, corners)), fill=key.colour)
    path = f"M{_pair(start)} Q{_pair(bend)} {_pair(end)}"
    svg.add(parent, "path", d=path, stroke=key.colour, stroke_width=width, stroke_dasharray=svg.dashes(key))


def _pair(point: complex) -> str:
    return f"{point.real:.1f},{point.imag:.1f}"


def _corners(label: Label, x: float, y: float) -> tuple[float, float, float, float]:
    width, height = label.box
    return x - width / 2 + LABEL_GAP, y - height / 2 + LABEL_GAP, x + width / 2 - LABEL_GAP, y + height / 2 - LABEL_GAP


def _draw_edge_label(
    parent: Element, text: str, curve: Any, taken: list[tuple[float, float, float, float]], height: float, row: int
) -> None:
    """Write `text` as near the middle of the curve as there is room; without room it shows only on hover."""
    label = Label(0, tuple(svg.wrap(text, _WIDEST_LINE, svg.SMALLEST_TYPE, 1)), svg.SMALLEST_TYPE, False)
    for step in sorted(range(3, len(curve) - 3), key=lambda step: abs(step - len(curve) // 2)):
        x, y = float(curve[step].real), float(curve[step].imag)
        left, top, right, bottom = corners = _corners(label, x, y)
        is_inside = left >= 0 and top >= 0 and right <= svg.INNER_WIDTH and bottom <= height
        if is_inside and not any(left < c and a < right and top < d and b < bottom for a, b, c, d in taken):
            taken.append(corners)
            _draw_text(svg.add(parent, "g", data_edge_label=row), label, x, top, fill=svg.MUTED, font_style="italic")
            return
