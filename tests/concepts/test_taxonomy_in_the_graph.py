import pytest
from driving import settle

from finatlas.errors import NotFound, WrongCall
from finatlas.loader.concepts.vectors import Vectors
from finatlas.workspace.slices import Slice


def first_places(atlas, term):
    placed = atlas.taxonomy.placements(atlas.term(term)["id"]).filter(rank=1)
    return dict(placed["taxonomy", "concept"].iter_rows())


def test_terms_of_the_sample_have_their_places(atlas):
    assert first_places(atlas, "convenio colectivo") == {"esg": "Employee engagement"}
    assert first_places(atlas, "deuda neta") == {"finance": "Performance measures"}
    assert first_places(atlas, "bono verde")["finance"] == "Sustainable finance"


def test_the_sample_needs_no_download(atlas, monkeypatch):
    """If this fails: python scripts/build_concept_models.py SHARED --only-vectors"""
    monkeypatch.setattr("finatlas.loader.concepts.vectors.is_downloaded", lambda model: False)
    monkeypatch.delattr("finatlas.loader.concepts.vectors.encode")
    assert Vectors(optional=True).of(atlas.terms()["term"].to_list())[0].mean() > 0.9


def test_a_pillar_counts_its_concepts_within_the_slice(atlas):
    concepts = atlas.taxonomy.concepts(within=Slice(languages=["fr"]))
    terms = atlas.taxonomy.terms("medio ambiente", Slice(languages=["fr"]))
    assert set(terms["language"]) == {"fr"}
    assert concepts.filter(concept="Environment")["mentions"][0] == terms["frequency"].sum()
    assert concepts.filter(broader="Environment")["terms"].sum() == len(terms)


def test_concepts_have_pmi_edges_to_terms(atlas):
    associated = atlas.taxonomy.associated("Emissions")
    assert len(associated)
    assert associated["pmi"].min() > 0


def test_a_correction_shows_at_once_and_its_undo_too(atlas):
    term = atlas.term("convenio colectivo")["id"]
    before = atlas.taxonomy.placements(term)
    atlas.taxonomy.place("convenios colectivos", "derechos humanos")
    assert atlas.taxonomy.placements(term)["concept", "source"].rows() == [("Human Rights", "person")]
    atlas.taxonomy.place(term, None)
    assert atlas.taxonomy.placements(term).is_empty()
    atlas.undo()
    atlas.undo()
    assert atlas.taxonomy.placements(term).equals(before)


def test_wrong_names_are_explained(atlas):
    with pytest.raises(NotFound, match="Did you mean: Biodiversity"):
        atlas.taxonomy.terms("biodiversty")
    with pytest.raises(WrongCall, match="shipped"):
        atlas.taxonomy.remove("esg")


def test_an_import_can_be_filled_exported_and_removed(atlas, cli, tmp_path):
    (tmp_path / "Mis Temas.csv").write_text("concepto;padre\nDeuda;Finanzas\n", encoding="utf-8")
    assert cli("taxonomy", "import", str(tmp_path / "Mis Temas.csv"), "--no-apply").code == 0
    atlas.taxonomy.place("deuda neta", "Deuda", "mis-temas")
    assert atlas.taxonomy.terms("Finanzas", taxonomy="mis-temas")["term"].to_list() == ["deuda neta"]
    assert "deuda neta,es,person" in atlas.taxonomy.export_bytes("csv", "mis-temas").decode()
    atlas.taxonomy.remove("mis-temas")
    assert "mis-temas" not in first_places(atlas, "deuda neta")


def test_the_page_shows_evidence_and_accepts_a_suggestion(atlas, page):
    page.goto("/taxonomy?concept=Emissions&suggestions=True")
    settle(page)
    assert page.locator(".passage").count() > 0
    suggested = atlas.taxonomy.terms("Emissions").filter(source="model")["id"][0]
    page.locator("[data-testid=stDataFrame]").nth(1).click(position={"x": 16, "y": 53})
    page.get_by_role("link", name="Explore “").wait_for()
    page.get_by_role("button", name="Accept").click()
    page.get_by_role("link", name="Explore “").wait_for(state="detached")
    assert atlas.taxonomy.placements(suggested).filter(taxonomy="esg")["source"].to_list() == ["person"]
