import itertools
import math
import random

import numpy as np
import polars as pl
import pypdfium2
import pytest
from awkward import awkward_scene, role_scene
from scipy.spatial import KDTree

from finatlas.exports import svg
from finatlas.exports.files import file_bytes
from finatlas.exports.scene import MOST_NODES, make_scene

WORDS = ["net", "debt", "impairment", "of", "Wärmeversorgungsunternehmen", "CO₂", "amortización", "WWW", "illiquid"]


def network(count, seed, density=0.3):
    chance = random.Random(seed)
    nodes = [
        {
            "id": f"n{number:03}",
            "label": " ".join(chance.choices(WORDS, k=chance.choice([1, 2, 2, 3, 12]))),
            "size": chance.random(),
            "group": f"group {number % 4}",
        }
        for number in range(count)
    ]
    edges = [
        {"source": a["id"], "target": b["id"], "weight": chance.random()}
        for a, b in itertools.combinations(nodes, 2)
        if chance.random() < density * (1 if a["group"] == b["group"] else 0.05)
    ]
    return pl.DataFrame(nodes), pl.DataFrame(edges)


def assert_legible(scene):
    """Measure the letters where a PDF reader finds them, with the real font."""
    page = pypdfium2.PdfDocument(file_bytes(scene, "pdf"))[0]
    letters = np.array([text.get_bounds() for text in page.get_objects(filter=[pypdfium2.raw.FPDF_PAGEOBJ_TEXT])])
    assert len(letters) > sum(len(line) for node in scene.nodes["id"] for line in scene.labels[node].lines)
    low, high = letters[:, :2], letters[:, 2:]
    assert (low > 0).all() and (high < page.get_size()).all()
    # Kerning lets the letters of one line overlap a little, and no others.
    for a, b in KDTree((low + high) / 2).query_pairs(6):
        assert min(np.minimum(high[a], high[b]) - np.maximum(low[a], low[b])) < 1.5


@pytest.mark.parametrize(
    ("count", "density"), [(1, 1), (2, 1), (3, 0), (12, 1), (40, 0), (60, 0.3), (130, 0.1), (250, 0.1)]
)
def test_labels_neither_overlap_nor_leave_the_page(count, density):
    scene = make_scene("A title " * 30, *network(count, count, density))
    assert scene.nodes.height == min(count, MOST_NODES)
    assert_legible(scene)


def test_edge_labels_have_room_too():
    scene = role_scene()
    assert_legible(scene)
    assert [key.label for key in scene.legend] == ["other", "filer", "servicer", "trustee", "auditor"]
    assert len({path.get("d") for path in scene.figure().iter("path")}) == 3


def test_type_is_at_least_eight_points_at_sixteen_centimetres():
    figure = make_scene("Title", *network(100, 1)).figure()
    points_per_unit = 16 / 2.54 * 72 / float(figure.get("viewBox").split()[2])
    assert figure.get("width") == "16cm"
    assert min(float(text.get("font-size")) for text in figure.iter("text")) * points_per_unit >= 8


def test_the_order_of_rows_does_not_matter():
    nodes, edges = network(40, 2)
    turned = edges.reverse().rename({"source": "target", "target": "source"})
    assert make_scene("T", nodes, edges)._repr_svg_() == make_scene("T", nodes.reverse(), turned)._repr_svg_()


def test_groups_lie_together():
    scene = make_scene("T", *network(48, 3))
    apart = {True: [], False: []}
    for a, b in itertools.combinations(scene.nodes.to_dicts(), 2):
        apart[a["group"] == b["group"]].append(math.dist((a["x"], a["y"]), (b["x"], b["y"])))
    assert sum(apart[True]) / len(apart[True]) < 0.6 * sum(apart[False]) / len(apart[False])


def test_only_the_strongest_edges_are_drawn_and_the_caption_counts_the_rest():
    scene = make_scene("T", *network(40, 4, density=1), noun="terms", total=1200, caption="Banks.")
    drawn = scene.edges.filter("drawn")
    assert drawn.height <= 3 * 40 < scene.edges.height
    for node in scene.nodes["id"]:
        assert scene.edges.filter((pl.col("source") == node) | (pl.col("target") == node))["drawn"][0]
    assert scene.caption.startswith("Banks. Shown: 40 of 1,200 terms (1,160 hidden)")
    assert f"({scene.edges.height - drawn.height} hidden)" in scene.caption


def test_hiding_a_node_leaves_the_others_in_place():
    before, after = awkward_scene(), awkward_scene(hidden=["es:deuda neta", "unknown"])
    assert after.positions == {node: at for node, at in before.positions.items() if node != "es:deuda neta"}
    assert after.edges.height == 2
    assert "6 of 7 terms" in after.caption


def test_a_moved_node_keeps_its_place_and_others_make_room():
    nodes, edges = network(30, 5)
    before = make_scene("T", nodes, edges)
    middle = min(before.positions, key=lambda node: math.dist(before.positions[node], (218, before.height / 2)))
    moved = "n001" if middle != "n001" else "n002"
    after = make_scene("T", nodes, edges, positions={moved: before.positions[middle], "gone": (1, 1)})
    assert after.positions[moved] == pytest.approx(before.positions[middle], abs=0.02)
    assert sum(after.positions[node] != at for node, at in before.positions.items()) <= 6
    assert_legible(after)
    assert_legible(make_scene("T", nodes, edges, positions={moved: (-500, 9000)}))


def test_groups_beyond_the_palette_change_shape_and_then_share_a_key():
    nodes = pl.DataFrame({"id": range(20), "group": range(20)})
    legend = make_scene("T", nodes, pl.DataFrame()).legend
    assert len({(key.colour, key.shape) for key in legend}) == len(legend) == 2 * len(svg.PALETTE) + 1


def test_nothing_is_drawn_as_such():
    assert "Nothing to draw" in make_scene("T", pl.DataFrame(), pl.DataFrame())._repr_svg_()


def test_wrapping_keeps_within_the_width():
    chance = random.Random(0)
    for _ in range(300):
        text = "".join(chance.choices("aW é-\n\x00漢", k=chance.randrange(60)))
        lines = svg.wrap(text, 50, 8, 3)
        assert len(lines) <= 3
        assert all(svg.text_width(line, 8) <= 50.2 for line in lines)
