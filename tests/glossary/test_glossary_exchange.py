"""Glossaries into and out of a workspace."""

import pytest

from finatlas import Atlas
from finatlas.errors import EmptyWorkspace
from finatlas.loader.glossary.files import read_glossary

GLOSSARY = """es;en;de;Definición;Área
Deuda neta;net debt;Nettoverschuldung;Deuda menos caja.;Tesorería
unicornio contable;;;;
"""


@pytest.fixture
def file(tmp_path):
    (tmp_path / "own.csv").write_text(GLOSSARY, encoding="utf-8")
    return tmp_path / "own.csv"


def test_a_workspace_without_documents_gives_back_what_it_was_given(file, tmp_path):
    with Atlas(tmp_path / "workspace") as atlas:
        with pytest.raises(EmptyWorkspace):
            atlas.glossary.export_file(tmp_path / "out.tbx")
        atlas.glossary.import_file(file)
        atlas.glossary.import_file(file)
        assert len(atlas.decisions()) == 1
        atlas.glossary.export_file(tmp_path / "out.tbx")
    assert read_glossary(tmp_path / "out.tbx") == read_glossary(file)


def test_two_glossaries_that_number_their_entries_alike_stay_apart(tmp_path):
    (tmp_path / "a.csv").write_text("id,es\n1,deuda\n", encoding="utf-8")
    (tmp_path / "b.csv").write_text("id,es,broader\n1,riesgo,\n2,riesgo país,1\n", encoding="utf-8")
    with Atlas(tmp_path / "workspace") as atlas:
        for name in ("a.csv", "b.csv"):
            atlas.glossary.import_file(tmp_path / name)
        atlas.glossary.export_file(tmp_path / "out.csv")
    debt, risk, country_risk = read_glossary(tmp_path / "out.csv")
    assert (debt.id, risk.id, country_risk.broader) == ("1", "1-2", ["1-2"])


def test_an_import_shows_at_once_and_can_be_undone(atlas, file):
    decision = atlas.glossary.import_file(file, apply=False)
    outcomes = dict(atlas.glossary.report()["term", "outcome"].iter_rows())
    assert [outcomes[term] for term in ("Deuda neta", "unicornio contable", "credit risk")] == [
        "matched",
        "waiting",
        "new",
    ]
    assert "risque de crédit" not in outcomes
    defined = "MATCH (t:Term) WHERE t.definition IS NOT NULL RETURN t.id ORDER BY t.id"
    assert atlas.graph.with_session(lambda session: session.run(defined).value()) == ["en:net debt", "es:deuda neta"]
    atlas.undo(decision)
    assert atlas.graph.with_session(lambda session: session.run(defined).value()) == []


def test_an_imported_entry_goes_out_with_its_edits_and_its_notes(atlas, file):
    atlas.glossary.import_file(file, apply=False)
    atlas.review.edit("es:deuda neta", label="endeudamiento ajustado", definition="Otra.", source="Manual")
    (entry,) = [entry for entry in atlas.glossary.entries() if "de" in entry.wordings]
    spanish = entry.wordings["es"]
    assert (spanish.terms, spanish.definition, spanish.source) == (
        ["endeudamiento ajustado", "Deuda neta"],
        "Otra.",
        "Manual",
    )
    assert "deuda neta" in spanish.context.lower()
    assert (entry.definition_in("en"), entry.notes) == ("Deuda menos caja.", {"Área": "Tesorería"})


def test_translations_share_an_entry(atlas):
    heads = [{each.terms[0] for each in entry.wordings.values()} for entry in atlas.glossary.entries(context=False)]
    assert {"riesgo de crédito", "credit risk", "risque de crédit"} in heads


def test_export_by_status_language_and_community(atlas, cli, tmp_path):
    atlas.review.accept(["bono verde", "credit risk"])
    atlas.review.reject("deuda neta")
    assert cli("glossary", "export", tmp_path / "out.rdf", "--status", "accepted", "--language", "es").code == 0
    (entry,) = read_glossary(tmp_path / "out.rdf")
    assert "verde" in entry.wordings["es"].context
    assert "es:deuda neta" not in [entry.id for entry in atlas.glossary.entries(context=False)]
    community = atlas.communities.table()["id"][0]
    members = set(atlas.communities.terms(community)["id"])
    assert {entry.id for entry in atlas.glossary.entries(community=community, context=False)} == members
