"""Review on the built sample: what shows before any rebuild."""

import csv

import pytest

from finatlas import Slice
from finatlas.errors import NotFound


def node(atlas, term):
    def read(session):
        return dict(session.run("MATCH (t:Term {id: $id}) RETURN t", id=term).single()["t"])

    return atlas.graph.with_session(read)


def test_a_rejection_shows_everywhere_and_can_be_undone(atlas):
    decision = atlas.review.reject("Deuda Neta")
    assert node(atlas, "es:deuda neta")["status"] == "rejected"
    assert atlas.review.terms(status="rejected")["term"].to_list() == ["deuda neta"]
    assert atlas.pending() == [decision]
    assert len(atlas.review.concordance("deuda neta"))
    with pytest.raises(NotFound, match="rejected"):
        atlas.community("deuda neta")
    atlas.undo(decision)
    assert node(atlas, "es:deuda neta")["status"] == "candidate"


def test_edits_reach_the_graph_and_need_no_rebuild(atlas):
    before = node(atlas, "es:deuda neta")
    atlas.review.edit("deuda neta", label="Deuda 'neta' {x}", definition="Deuda menos caja.", source="")
    after = node(atlas, "es:deuda neta")
    assert (after["label"], after["definition"]) == ("Deuda 'neta' {x}", "Deuda menos caja.")
    assert not atlas.pending()
    atlas.undo()
    assert node(atlas, "es:deuda neta") == before


def test_a_merge_is_marked_in_the_graph_while_it_waits(atlas):
    atlas.review.merge(["bono verde"], into="deuda neta")
    assert node(atlas, atlas.decisions()[-1].targets[0])["merged_into"] == "es:deuda neta"
    assert atlas.review.terms(containing="bono verde", order="frequency")["term"][0] == "deuda neta"


def test_the_concordance_centres_on_the_term_within_a_slice(atlas):
    lines = atlas.review.concordance("riesgo de crédito", Slice(years=[2024]))
    assert {match.lower() for match in lines["match"]} <= {"riesgo de crédito", "riesgos de crédito"}
    assert set(lines["document"]) <= set(atlas.documents_in(Slice(years=[2024])))
    assert len(lines)


def test_a_sheet_goes_out_and_comes_back(atlas, cli, tmp_path):
    sheet = tmp_path / "sheet.csv"
    assert cli("review", "export", sheet, "--language", "es", "--limit", "30").code == 0
    assert atlas.review.import_sheet(sheet) is None
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert all(any(form.lower() in row["context"].lower() for form in row["forms"].split("; ")) for row in rows)
    for number, row in enumerate(rows):
        row["decision"] = "reject" if number < 10 else "accept"
    with sheet.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=";").writerows([rows[0].keys(), *(row.values() for row in rows)])
    assert "accept 20, reject 10" in cli("review", "import", sheet).err
    assert set(atlas.review.terms(status="rejected")["id"]) == {row["id"] for row in rows[:10]}
    atlas.undo()
    assert atlas.review.terms(status="accepted").is_empty()
