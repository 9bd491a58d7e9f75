"""Each format, read back by a library that had no part in writing it."""

import csv
import io
import json
import zipfile

import igraph
import openpyxl
import polars as pl
import pypdfium2
import pytest
from awkward import AWKWARD, PASSAGES, TITLE, awkward_scene, role_scene
from lxml import etree
from PIL import Image

from finatlas.errors import WrongCall
from finatlas.exports.files import SCENE_FORMATS, export, file_bytes
from finatlas.exports.scene import make_scene


@pytest.fixture(scope="module")
def scene():
    return awkward_scene()


def squeezed(text):
    return "".join(text.split())


def word_paragraphs(content):
    root = etree.fromstring(zipfile.ZipFile(io.BytesIO(content)).read("word/document.xml"))
    return ["".join(text.text for text in paragraph.iter("{*}t")) for paragraph in root.iter("{*}p")]


def test_svg_has_real_text_and_no_script(scene):
    root = etree.fromstring(file_bytes(scene, "svg"))
    written = squeezed("".join(text.text for text in root.iter("{*}text")))
    assert all(squeezed(text) in written for text in [*AWKWARD, TITLE, "<i>a</i>", scene.caption])
    assert not [*root.iter("{*}script"), *root.iter("{*}img")]


def test_pdf_has_real_text(scene):
    page = pypdfium2.PdfDocument(file_bytes(scene, "pdf"))[0]
    written = squeezed(page.get_textpage().get_text_range())
    assert all(squeezed(text) in written for text in [*AWKWARD, TITLE])
    assert page.get_width() == pytest.approx(16 / 2.54 * 72, abs=0.5)


def test_png_is_the_same_picture_at_print_resolution(scene):
    picture = Image.open(io.BytesIO(file_bytes(scene, "png"))).convert("RGB")
    assert picture.width / picture.info["dpi"][0] * 2.54 == pytest.approx(16, abs=0.02)
    body = scene.figure().find("g[@class='body']").get("transform")
    left, top = map(float, body.removeprefix("translate(").rstrip(")").split())
    scale = picture.width / 453
    for node in scene.nodes.to_dicts():
        pixel = picture.getpixel((round((left + node["x"]) * scale), round((top + node["y"]) * scale)))
        assert "#" + bytes(pixel).hex() == node["colour"]


@pytest.mark.filterwarnings("ignore:Could not add vertex ids")
def test_graphml(scene, tmp_path):
    network = igraph.Graph.Read_GraphML(str(export(scene, tmp_path / "n.graphml")))
    assert [label.replace("&#38;", "&") for label in network.vs["label"]] == AWKWARD
    assert sorted(network.es["weight"]) == [1, 1.5, 2, 3, 4]
    assert not network.is_directed()
    assert (network.vs[0]["r"], network.vs[0]["g"], network.vs[0]["b"]) == (0x00, 0x72, 0xB2)
    highest = scene.nodes["y"].arg_min()
    assert network.vs[highest]["y"] == max(network.vs["y"])


def test_graphml_keeps_direction_and_parallel_edges(tmp_path):
    network = igraph.Graph.Read_GraphML(str(export(role_scene(), tmp_path / "n.graphml")))
    roles = {(edge.source_vertex["label"], edge["kind"], edge.target_vertex["label"]) for edge in network.es}
    assert network.is_directed()
    assert roles == set(role_scene().edges.select("source", "kind", "target").iter_rows())


def test_gexf(scene):
    root = etree.fromstring(file_bytes(scene, "gexf"))
    nodes = list(root.iter("{*}node"))
    assert [node.get("label") for node in nodes] == AWKWARD
    assert len({(node.find("{*}position").get("x"), node.find("{*}position").get("y")) for node in nodes}) == 7
    assert nodes[0].find("{*}color").get("b") == str(0xB2)
    assert {edge.get("source") for edge in root.iter("{*}edge")} <= {node.get("id") for node in nodes}
    assert sorted(float(edge.get("weight")) for edge in root.iter("{*}edge")) == [1, 1.5, 2, 3, 4]


def test_vosviewer_json(scene):
    network = json.loads(file_bytes(scene, "json"))["network"]
    assert [item["label"] for item in network["items"]] == AWKWARD
    assert [item["cluster"] for item in network["items"]] == [1, 1, 1, 1, 2, 2, 3]
    assert network["links"][0] == {"source_id": 1, "target_id": 2, "strength": 4}
    assert [link["strength"] for link in json.loads(file_bytes(role_scene(), "json"))["network"]["links"]] == [2, 1]


def test_csv_lists_edges_and_lone_nodes(scene):
    rows = list(csv.DictReader(io.StringIO(file_bytes(scene, "csv").decode("utf-8-sig"))))
    assert {row[end].removeprefix("'") for row in rows for end in ("source", "target")} == {*AWKWARD, ""}
    assert (rows[0]["source"], rows[0]["target"], rows[0]["pmi"]) == ("'=SUM(A1:A9)", "deuda neta", "-0.5")


def test_workbook(scene):
    workbook = openpyxl.load_workbook(io.BytesIO(file_bytes(scene, "xlsx")))
    assert workbook.sheetnames == ["Nodes", "Edges", "Passages", "About"]
    assert [cell.value for cell in workbook["Nodes"]["B"]] == ["label", *AWKWARD]
    assert "f" not in {cell.data_type for sheet in workbook for row in sheet for cell in row}


def test_brief_has_figure_terms_and_cited_passages(scene):
    content = file_bytes(scene, "docx")
    assert {TITLE, *AWKWARD, PASSAGES["text"][0], "acme-2024.pdf, p. 12"} <= set(word_paragraphs(content))
    assert zipfile.ZipFile(io.BytesIO(content)).read("word/media/image1.png") == file_bytes(scene, "png")


def test_passages_alone_make_a_brief():
    assert word_paragraphs(file_bytes(PASSAGES, "docx", "Debt"))[-2:] == [PASSAGES["text"][0], "acme-2024.pdf, p. 12"]


@pytest.mark.parametrize("file_format", SCENE_FORMATS)
def test_every_format_takes_empty_scenes_roles_and_control_characters(file_format, tmp_path):
    odd = pl.DataFrame({"id": ["a\x00", "b"], "type": ["x\x0b", None], "score": [float("nan"), 1.0], "a b`": [1, 2]})
    loop = pl.DataFrame({"source": ["b", "b"], "target": ["b", "a\x00"], "id": [7, 7]})
    for scene in (make_scene("", pl.DataFrame(), pl.DataFrame()), make_scene("\x01", odd, loop), role_scene()):
        content = export(scene, tmp_path / f"n.{file_format}").read_bytes()
        assert content
        if file_format in ("svg", "graphml", "gexf"):
            etree.fromstring(content)


def test_a_wrong_extension_lists_the_right_ones_and_writes_nothing(scene, tmp_path):
    with pytest.raises(WrongCall, match=r"\.svg, .*\.gexf, .*\.docx"):
        export(scene, tmp_path / "n.jpg")
    with pytest.raises(WrongCall, match="a table"):
        export(PASSAGES, tmp_path / "n.svg")
    assert not list(tmp_path.iterdir())
