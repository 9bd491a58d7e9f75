"""Clauses in the sample's graph, on the command line and in the dashboard."""

import pytest
from driving import settle

from finatlas.errors import NotFound
from finatlas.workspace.slices import Slice

MAINTENANCE = "barataria-contrato-mantenimiento-2024.md"
CAFETERIA = "quimera-contrato-cafeteria-2023.txt"
SUPPLY = "brobdingnag-supply-agreement-2024.md"


def test_only_contracts_have_clauses_and_they_mention_their_own_terms(atlas):
    clauses = atlas.contracts.clauses()
    assert set(clauses["document"]) == {MAINTENANCE, CAFETERIA, SUPPLY}
    (canon,) = atlas.contracts.clauses("canon").iter_rows(named=True)
    assert canon["document"] == CAFETERIA
    assert "24.000 euros" in canon["text"]
    assert clauses["terms"].list.len().sum() > len(clauses) / 2


def test_parties_are_known_by_the_short_names_that_the_contract_gives_them(atlas):
    parties = dict(atlas.contracts.clauses(within=Slice(documents=[MAINTENANCE]))["label", "parties"].rows())
    assert [name.split()[0] for name in parties["object"]] == ["Barataria"]  # "la Sociedad"
    assert any(name.startswith("Molinos Gigantes") for name in parties["confidentiality"])  # "el contratista"


def test_coverage_counts_each_label_of_a_contracts_language(atlas):
    coverage = atlas.contracts.coverage()
    assert dict(coverage.group_by("document").len().rows()) == {MAINTENANCE: 19, CAFETERIA: 19, SUPPLY: 37}
    assert coverage.filter(document=MAINTENANCE, clauses=0)["label"].to_list() == ["canon", "exclusivity"]
    assert coverage["clauses"].sum() == len(atlas.contracts.clauses())
    assert set(atlas.contracts.coverage(within=Slice(languages=["en"]))["document"]) == {SUPPLY}


def test_labels_go_by_id_or_title_and_unknown_ones_get_a_suggestion(atlas):
    assert set(atlas.contracts.clauses(["RESOLUCION", "governing_law"])["label"]) == {"termination", "Governing Law"}
    with pytest.raises(NotFound, match="Did you mean: delay_penalty"):
        atlas.contracts.clauses("delay penality")
    with pytest.raises(NotFound, match="contract"):
        atlas.contracts.text("quimera-informe-anual-2023.md")


def test_the_marked_text_holds_exactly_the_clauses(atlas):
    pieces = [piece for paragraph in atlas.contracts.text(MAINTENANCE) for piece in paragraph.pieces]
    clauses = atlas.contracts.clauses(within=Slice(documents=[MAINTENANCE]))
    for (label,), rows in clauses.group_by("label"):
        assert "".join(text for text, labels in pieces if label in labels) == "".join(rows["text"]).replace("\n", "")
    assert any({"guarantee", "bank_guarantee"} <= set(labels) for _, labels in pieces)


def test_the_command_lists_clauses_and_what_is_missing(cli):
    (row,) = cli("clauses", "--label", "canon", "--format", "json").rows
    assert row.keys() >= {"document", "label", "text", "page", "score", "parties", "terms"}
    missing = cli("clauses", "--missing", "--document", MAINTENANCE, "--format", "json").rows
    assert [row["label"] for row in missing] == ["canon", "exclusivity"]


def test_a_cell_of_the_table_opens_the_text(page):
    page.goto("/contracts?language=es")
    settle(page)
    table = page.locator("[data-testid=stDataFrame]")
    table.locator("canvas").first.wait_for()
    box = table.bounding_box()
    page.mouse.click(box["x"] + box["width"] - 60, box["y"] + 35 + 27 * 2.5)  # the last contract, the third label
    page.wait_for_selector(".contract mark")
    settle(page)
    assert "label=canon" in page.url
    assert "24.000 euros" in page.inner_text(".contract mark")
    assert page.locator(".contract .tag").count() == 1

    page.goto(f"/contracts?contract={MAINTENANCE}&label=canon")
    page.wait_for_selector(".contract mark.several")
    assert "clause was found" in page.inner_text("[data-testid=stAlert]")
