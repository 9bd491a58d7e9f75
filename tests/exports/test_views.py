import json

import polars as pl
import pytest
from awkward import AWKWARD, awkward_scene, role_scene
from lxml import etree

from finatlas import Slice
from finatlas.atlas.views import View
from finatlas.errors import NotFound, WrongCall
from finatlas.exports.files import file_bytes

SPANISH = Slice(languages=["es"])


@pytest.fixture
def terms(atlas):
    """The two common Spanish terms with the largest communities."""
    common = atlas.terms(SPANISH, order="frequency", limit=40)["id"]
    return sorted(common, key=lambda term: -len(atlas.community(term).terms))[:2]


def test_a_community_shows_its_seed_and_most_central_terms(atlas, terms):
    members = atlas.community(terms[0]).terms
    scene = atlas.views.community(terms[0], size=6)
    assert scene.nodes["id"][0] == terms[0]
    assert set(scene.nodes["id"]) == {terms[0], *members.filter(pl.col("id") != terms[0])["id"][:5]}
    assert len(scene.edges) == len(atlas.links(scene.nodes["id"]))
    assert f"6 of {len(members)} terms" in scene.caption


def test_several_terms_share_a_figure(atlas, terms):
    scene = atlas.views.community(terms, SPANISH, size=12, colour_by="term")
    assert set(scene.nodes.filter("focus")["id"]) == set(terms)
    for term in terms:
        assert scene.nodes["id"].is_in(atlas.community(term).terms["id"].to_list()).sum() >= 5
        assert any(atlas.term(term)["term"] in key.label for key in scene.legend)
    assert scene.caption.startswith("All documents in es.")


def test_colours_follow_renamed_communities_and_concepts(atlas):
    term = atlas.term("cambio climático")
    atlas.communities.rename(term["community"], "The <climate>")
    assert "The <climate>" in [key.label for key in atlas.views.community(term["id"], colour_by="community").legend]
    assert atlas.views.group(term["community"]).title == "Community: The <climate>"
    atlas.taxonomy.place(term["id"], "Biodiversity")
    assert atlas.views.community(term["id"], colour_by="concept").nodes["group"][0].lower() == "biodiversity"


def test_a_hidden_term_names_no_theme(atlas, terms):
    before = atlas.views.community(terms[0])
    label = before.legend[0].label.split(", ")[1]
    after = atlas.views.community(terms[0], hidden=[label])
    assert label not in after.legend[0].label.split(", ")
    assert after.positions.items() < before.positions.items()


def test_hidden_terms_leave_the_figure_and_the_passages(atlas, terms, caplog):
    label = atlas.views.community(terms[0]).edge_table().filter(pl.col("source_id") != terms[0])["source"][0]
    scene = atlas.views.community(terms[0], hidden=[label.upper(), "no such term"])
    passages = scene.passages()
    assert label not in scene.nodes["label"]
    assert label not in passages["about"].str.split(" and ").explode()
    assert passages["document"].is_in(atlas.documents()["name"].to_list()).all()
    assert '"no such term" is not in the figure' in caplog.text


def test_every_topic_is_drawn(atlas):
    scene = atlas.views.topics("riesgo", size=12, at_most=4)
    assert len(scene.nodes) == 12
    assert len(scene.legend) == atlas.topics("riesgo", at_most=4).terms["topic"].n_unique()


def test_the_overview_shows_the_largest_communities(atlas):
    communities = atlas.communities.table()
    scene = atlas.views.overview(size=5)
    assert set(scene.nodes["id"]) == set(communities["id"][:5])
    assert f"5 of {len(communities)} communities" in scene.caption


def test_a_path_runs_from_left_to_right(atlas, terms):
    terms[1] = atlas.community(terms[0]).terms.filter(pl.col("id") != terms[0])["id"][-1]
    scene = atlas.views.path(*terms)
    order = scene.nodes.sort("x")["id"]
    assert [order[0], order[-1]] == terms
    assert len(scene.passages()) == scene.edges["drawn"].sum() == len(order) - 1


def test_wrong_settings_are_explained(atlas, terms):
    for settings, message in [({"size": 0}, "1 to 200"), ({"colour_by": "mood"}, "theme"), ({"terms": []}, "one term")]:
        with pytest.raises(WrongCall, match=message):
            atlas.views.community(**{"terms": terms} | settings)


def test_a_saved_view_comes_back_as_it_was_and_can_be_undone(atlas, terms):
    nodes = atlas.views.community(terms, SPANISH, 12).nodes["id"]
    view = View(terms, SPANISH, 12, hidden=[nodes[3]], positions={nodes[4]: (200, 60)}, title="Mine")
    atlas.views.save("Año 1", view)
    assert atlas.views.scene("ano 1")._repr_svg_() == atlas.views.scene(view)._repr_svg_()
    atlas.views.save("Año 1", View(terms, title="Newer"))
    assert atlas.views.load("Año 1").title == "Newer"
    atlas.undo()
    assert atlas.views.load("Año 1").title == "Mine"
    atlas.views.delete("Año 1")
    with pytest.raises(NotFound):
        atlas.views.load("Año 1")


@pytest.mark.parametrize("scene", [awkward_scene(), role_scene()], ids=["terms", "roles"])
def test_the_cypher_script_makes_the_network_once(atlas, scene):
    script = file_bytes(scene, "cypher").decode()

    def run_and_roll_back(session):
        with session.begin_transaction() as transaction:
            for _ in range(2):
                transaction.run(script).consume()
            nodes = transaction.run("MATCH (n:Term|Entity) WHERE n.radius > 0 RETURN n.label").value()
            weights = transaction.run("MATCH (n:Term|Entity)-[r]->() WHERE n.radius > 0 AND r.drawn RETURN r.weight")
            found = sorted(nodes), sorted(weights.value())
            transaction.rollback()
            return found

    labels, weights = atlas.graph.with_session(run_and_roll_back, write=True)
    assert labels == sorted(AWKWARD if scene.noun == "terms" else scene.nodes["label"])
    assert weights == sorted(scene.edges.filter("drawn")["weight"])


def test_the_command_combines_terms_in_a_slice(cli, atlas, terms, tmp_path):
    options = ["--term", terms[0], "--term", terms[1], "--language", "es", "--size", 9, "--title", "Both"]
    assert cli("export", *options, "--output", tmp_path / "n.svg").code == 0
    root = etree.parse(tmp_path / "n.svg")
    assert set(root.xpath("//@data-node")) == set(atlas.views.community(terms, SPANISH, 9).nodes["id"])
    assert next(root.iter("{*}text")).text == "Both"


def test_the_command_exports_saved_views_and_the_overview(cli, atlas, terms, tmp_path):
    atlas.views.save("Mine", View(terms, size=7))
    for options, count in [(["--view", "mine"], 7), (["--overview", "--size", 3], 3)]:
        assert cli("export", *options, "-o", tmp_path / "n.json").code == 0
        assert len(json.loads((tmp_path / "n.json").read_bytes())["network"]["items"]) == count


@pytest.mark.parametrize(
    ("options", "file", "code", "message"),
    [
        (["--term", "riesgo"], "n.jpg", 2, ".svg, .png, .pdf"),
        ([], "n.svg", 2, "--term, --view"),
        (["--overview", "--colour-by", "concept"], "n.svg", 2, "does not go with --overview"),
        (["--term", "zzyzx"], "n.svg", 1, 'no term "zzyzx"'),
    ],
)
def test_the_command_explains_mistakes_and_writes_nothing(cli, tmp_path, options, file, code, message):
    outcome = cli("export", *options, "--output", tmp_path / file)
    assert (outcome.code, message in outcome.err, list(tmp_path.iterdir())) == (code, True, [])
