"""A Scene: a small network, laid out once, from which the screen and every file are drawn."""

from __future__ import annotations

import html
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np
import polars as pl

from finatlas.exports import layout, svg
from finatlas.exports.figure import DRAWING_COLUMNS, Label, draw_network, label_for
from finatlas.exports.svg import Key

MOST_NODES = 200
LOWEST, HIGHEST = 150.0, 580.0  # the highest still fits an A4 page with its title and caption
FILL, FULLEST = 0.5, 0.58  # the share of the drawing that nodes and labels should cover, and may cover
EDGES_PER_NODE = 2
_BETWEEN_GROUPS = 2.0  # how much longer a link is when it leaves its group
_NEUTRALS = (svg.GREY, "#30363d")  # for nodes, when the colours are taken by the edges


@dataclass(frozen=True, eq=False)
class Scene:
    """Make one with `make_scene`. Lengths are points on a page 16 cm wide, from the drawing's top left corner."""

    title: str
    caption: str  # the settings, and what is hidden
    nodes: pl.DataFrame  # id, label, size, group, any attributes given, x, y, radius, colour; largest first
    edges: pl.DataFrame  # source, target, weight, any attributes given, drawn; strongest first
    labels: Mapping[str, Label]  # by node id
    groups: Mapping[str | None, Key]
    kinds: Mapping[str | None, Key]  # of edges
    height: float
    noun: str = "nodes"  # what the nodes are
    directed: bool = False
    passages: Callable[[], pl.DataFrame] | None = None  # read only for the formats that quote them

    @property
    def legend(self) -> list[Key]:
        return list(dict.fromkeys(key for key in [*self.groups.values(), *self.kinds.values()] if key.label))

    @property
    def positions(self) -> dict[str, tuple[float, float]]:
        return {node: (x, y) for node, x, y in self.nodes.select("id", "x", "y").iter_rows()}

    def node_table(self) -> pl.DataFrame:
        """The nodes as a reader wants them, without what only the drawing needs."""
        return self.nodes.drop(DRAWING_COLUMNS, strict=False)

    def edge_table(self) -> pl.DataFrame:
        """Every edge between the nodes, drawn or not, with the labels of its ends."""
        labels = dict(self.nodes.select("id", "label").iter_rows())
        ends = pl.col("source", "target")
        return self.edges.with_columns(ends.replace(labels), ends.name.suffix("_id"))

    def figure(self) -> Element:
        return svg.page(self.title, draw_network(self), self.height, self.legend, self.caption)

    def interactive(self) -> Frame:
        """The pyvis page, to show in a notebook."""
        from finatlas.exports.webpage import webpage

        return Frame(webpage(self))

    def _repr_svg_(self) -> str:
        return svg.svg_text(self.figure())

    def __repr__(self) -> str:
        return f"<Scene {self.title!r}: {self.nodes.height} nodes, {self.edges.height} edges>"


@dataclass(frozen=True, repr=False)
class Frame:
    """A web page that a notebook shows in a frame of its own."""

    page: str

    def _repr_html_(self) -> str:
        style = "width:100%;height:720px;border:0"
        return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{html.escape(self.page)}"></iframe>'


def make_scene(
    title: str,
    nodes: pl.DataFrame,
    edges: pl.DataFrame,
    *,
    caption: str = "",
    noun: str = "nodes",
    total: int | None = None,
    directed: bool = False,
    all_edges: bool = False,
    hidden: Collection[str] = (),
    positions: Mapping[str, Sequence[float]] | None = None,
    passages: Callable[[], pl.DataFrame] | None = None,
) -> Scene:
    """Lay a network out. The same tables always give the same picture, whatever the order of their rows.

    `nodes` has `id`, and may have `label`, `size`, `group` (its colour, named in the legend) and `focus` (true for
    those to stress). `edges` has `source` and `target`, and may have `weight`, `kind` (its colour, named in the
    legend) and `label`. Other columns show on hover and go into the files.

    The caption goes on to say how many of `total` nodes, called `noun`, are shown, and how many edges. Only each
    node's strongest edges are drawn, unless `all_edges` or `directed`. Neither `hidden` nodes nor those moved to
    `positions` disturb the layout of the rest; where two positions collide, the later wins.
    """
    nodes = _complete_nodes(nodes)
    total = max(total or 0, nodes.height)
    nodes = nodes.head(MOST_NODES)
    edges = _complete_edges(edges, nodes, directed)
    all_edges = all_edges or directed
    lengths = _lengths(nodes, _mark_drawn(edges, all_edges), directed)
    labels, centres, page = _fit(nodes, lengths, directed)
    labels = _clear_of_arrows(labels, lengths, centres) if directed else labels
    nodes = _place(nodes, labels, centres, page, hidden, positions or {})
    kinds = _keys(edges["kind"].cast(pl.String), ("line", "dashes")) if "kind" in edges.columns else {}
    groups = _keys(nodes["group"], ("circle", "square"), _NEUTRALS if kinds else svg.PALETTE)
    nodes = nodes.with_columns(colour=pl.Series([groups[group].colour for group in nodes["group"]], dtype=pl.String))
    by_id = dict(zip(nodes["id"], labels, strict=True))
    nodes = nodes.filter(~pl.col("id").is_in(list(hidden)))
    edges = _mark_drawn(_between(edges, nodes), all_edges)
    return Scene(
        title=title,
        caption=" ".join(filter(None, [caption, _counts(nodes, edges, by_id, noun, total)])),
        nodes=nodes,
        edges=edges,
        labels=by_id,
        groups={group: key for group, key in groups.items() if group in nodes["group"]},
        kinds={kind: key for kind, key in kinds.items() if kind in edges["kind"].cast(pl.String)},
        height=float(page[1]),
        noun=noun,
        directed=directed,
        passages=passages,
    )


def _with_defaults(table: pl.DataFrame, **defaults: Any) -> pl.DataFrame:
    missing = {name: pl.Series([value] * table.height) for name, value in defaults.items() if name not in table.columns}
    return table.with_columns(**missing).select(*defaults, pl.exclude(*defaults))


def _amount(column: str) -> pl.Expr:
    amount = pl.col(column).cast(pl.Float64)
    return pl.when(amount.is_finite()).then(amount).otherwise(0.0).alias(column)


def _complete_nodes(nodes: pl.DataFrame) -> pl.DataFrame:
    nodes = _with_defaults(nodes, id=None, label=None, size=1.0, group=None)
    nodes = nodes.with_columns(pl.col("id", "label", "group").cast(pl.String), _amount("size")).drop_nulls("id")
    first = [pl.col("focus").fill_null(False)] if "focus" in nodes.columns else []
    nodes = nodes.sort(*first, "size", "id", descending=[True] * len(first) + [True, False], maintain_order=True)
    return nodes.unique("id", keep="first", maintain_order=True).with_columns(pl.col("label").fill_null(pl.col("id")))


def _complete_edges(edges: pl.DataFrame, nodes: pl.DataFrame, directed: bool) -> pl.DataFrame:
    edges = _with_defaults(edges, source=None, target=None, weight=1.0)
    edges = _between(edges.with_columns(pl.col("source", "target").cast(pl.String), _amount("weight")), nodes)
    if not directed:
        edges = edges.with_columns(
            source=pl.min_horizontal("source", "target"), target=pl.max_horizontal("source", "target")
        )
    identity = [column for column in ("source", "target", "kind", "label") if column in edges.columns]
    edges = edges.sort("weight", *identity, descending=[True] + [False] * len(identity), maintain_order=True)
    return edges.unique(identity, keep="first", maintain_order=True)


def _between(edges: pl.DataFrame, nodes: pl.DataFrame) -> pl.DataFrame:
    ids = nodes["id"].to_list()
    return edges.filter(pl.col("source").is_in(ids) & pl.col("target").is_in(ids))


def _mark_drawn(edges: pl.DataFrame, all_edges: bool) -> pl.DataFrame:
    """Draw each node's strongest edges, and the strongest that keep together what is connected."""
    seen: Counter[str] = Counter()
    parts: dict[str, set[str]] = {}
    drawn = []
    for source, target in edges.select("source", "target").iter_rows():
        ours, theirs = parts.setdefault(source, {source}), parts.setdefault(target, {target})
        joins = ours is not theirs
        if joins:
            ours |= theirs
            parts.update(dict.fromkeys(theirs, ours))
        drawn.append(source != target and (all_edges or joins or min(seen[source], seen[target]) < EDGES_PER_NODE))
        seen[source] += 1
        seen[target] += 1
    return edges.with_columns(drawn=pl.Series(drawn, dtype=pl.Boolean))


def _fit(
    nodes: pl.DataFrame, lengths: layout.Floats, directed: bool
) -> tuple[list[Label], layout.Floats, layout.Floats]:
    """Labels, their centres and the page's size. Long labels pack badly, so each new try leaves more room."""
    for looseness in (1, 1.12, 1.25, 1.5, 2):
        labels = _labels(nodes, FULLEST / looseness)
        boxes = np.array([label.box for label in labels]).reshape(-1, 2)
        page = np.array([svg.INNER_WIDTH, _height(boxes, FILL / looseness, directed)])
        centres = layout.settle(layout.arrange(lengths, boxes, page), boxes, page, _largest_first(boxes))
        if not layout.any_overlap(centres, boxes):
            break
    return labels, centres, page


def _largest_first(boxes: layout.Floats) -> list[int]:
    return np.argsort(-boxes.prod(axis=1), kind="stable").tolist()


def _labels(nodes: pl.DataFrame, fullest: float) -> list[Label]:
    """Each node's radius and lines of text. On a full page the smallest nodes go without text."""
    sizes = nodes["size"].to_numpy().clip(0)
    varies = len(sizes) and np.ptp(sizes) > 0
    weights = np.sqrt((sizes - sizes.min()) / np.ptp(sizes)) if varies else np.full(len(sizes), 0.3)
    roomy = float(np.clip((70 - nodes.height) / 50, 0, 1))
    labels = [label_for(*node, roomy) for node in zip(nodes["label"], weights.tolist(), _focus(nodes), strict=True)]
    excess = sum(label.area for label in labels) - fullest * svg.INNER_WIDTH * HIGHEST
    for index in reversed(range(len(labels))):
        if excess <= 0:
            break
        bare = replace(labels[index], lines=())
        excess -= labels[index].area - bare.area
        labels[index] = bare
    return labels


def _focus(nodes: pl.DataFrame) -> list[bool]:
    return nodes["focus"].fill_null(False).to_list() if "focus" in nodes.columns else [False] * nodes.height


def _clear_of_arrows(labels: list[Label], lengths: layout.Floats, centres: layout.Floats) -> list[Label]:
    """Put a label above its node when most of the node's edges run downward."""
    downward = (np.sign(centres[:, 1] - centres[:, 1, None]) * np.isfinite(lengths)).sum(axis=1)
    return [replace(label, above=bool(balance > 0)) for label, balance in zip(labels, downward, strict=True)]


def _height(boxes: layout.Floats, fill: float, directed: bool) -> float:
    # Edges that are few, or are arrows, are read one by one and need more room.
    needed = boxes.prod(axis=1).sum() / fill / svg.INNER_WIDTH * (1.25 if directed else 1)
    return float(np.clip(round(max(needed, min(62 * len(boxes) ** 0.5, 330))), LOWEST, HIGHEST))


def _lengths(nodes: pl.DataFrame, edges: pl.DataFrame, directed: bool) -> layout.Floats:
    rows = {node: row for row, node in enumerate(nodes["id"])}
    groups = nodes["group"].rank("dense").cast(pl.Float64).to_numpy()
    gather = not directed and nodes["group"].n_unique() > 1  # in a directed network a group is a type, not a cluster
    together = groups[:, None] == groups
    # Unseen ties keep each group together, and what is in focus in the middle.
    lengths = np.where(together & gather, 1.4 + 0.55 * np.sqrt(together.sum(axis=1)), np.inf)
    if sum(_focus(nodes)) == 1 and not directed:
        lengths[0] = lengths[:, 0] = np.minimum(lengths[0], 0.8 + 0.36 * nodes.height**0.5)
    drawn = edges.filter("drawn")
    for rank, (source, target) in enumerate(drawn.select("source", "target").iter_rows()):
        a, b = rows[source], rows[target]
        length = (1 + 0.3 * rank / drawn.height) * (_BETWEEN_GROUPS if gather and not together[a, b] else 1)
        lengths[a, b] = lengths[b, a] = min(lengths[a, b], length)
    return lengths


def _place(
    nodes: pl.DataFrame,
    labels: list[Label],
    centres: layout.Floats,
    page: layout.Floats,
    hidden: Collection[str],
    positions: Mapping[str, Sequence[float]],
) -> pl.DataFrame:
    rows = {node: row for row, node in enumerate(nodes["id"])}
    boxes = np.array([label.box for label in labels]).reshape(-1, 2)
    radii = np.array([label.radius for label in labels])
    rise = np.array([(0, label.rise) for label in labels]).reshape(-1, 2)
    moved = [node for node in reversed(list(positions)) if node in rows]
    for node in moved:
        centres[rows[node]] = positions[node] + rise[rows[node]]
    if moved:
        turns = dict.fromkeys([*moved, *nodes["id"].gather(_largest_first(boxes))])
        order = [rows[node] for node in turns if node not in hidden]
        centres = layout.settle(centres, boxes, page, order)
    x, y = (centres - rise).round(2).T
    return nodes.with_columns(x=pl.Series(x), y=pl.Series(y), radius=pl.Series(radii.round(2), dtype=pl.Float64))


def _keys(values: pl.Series, shapes: tuple[str, str], colours: Sequence[str] = svg.PALETTE) -> dict[str | None, Key]:
    """The commonest value gets the first colour. What has no value is grey, unless nothing has one."""
    named = [value for value, _ in Counter(values.drop_nulls()).most_common()]
    if all(value.partition(".")[0].isdecimal() for value in named):  # numbered topics, or years
        named.sort(key=lambda value: int(value.partition(".")[0]))
    keys: dict[str | None, Key] = dict(svg.assign_keys(named, shapes, colours).items())
    if values.null_count():
        keys[None] = svg.other_key(shapes[0]) if named else Key("", colours[0], shapes[0])
    return keys


def _counts(nodes: pl.DataFrame, edges: pl.DataFrame, labels: Mapping[str, Label], noun: str, total: int) -> str:
    drawn, bare = int(edges["drawn"].sum()), sum(not labels[node].lines for node in nodes["id"])
    shown = f"{nodes.height:,} of {total:,} {noun} ({total - nodes.height:,} hidden)"
    links = f"the strongest {drawn:,} of their {edges.height:,} links ({edges.height - drawn:,} hidden)"
    return (
        f"Shown: {shown if total > nodes.height else f'all {noun} ({total:,})'}"
        f" and {links if edges.height > drawn else f'all their links ({drawn:,})'}."
        + (f" There is no room for the {bare} smallest labels." if bare else "")
    )
