"""Organisations and roles through the API, the command line and the dashboard, on the sample."""

import json

import pytest
from driving import settle

from finatlas.errors import NotFound, WrongCall
from finatlas.workspace.slices import Slice

TRUSTEE, CLIENTS = "Laputa Trust Company", ["Brobdingnag Foods plc", "Lilliput Bank plc"]


def test_who_is_trustee_for_more_than_one_company(cli):
    rows = cli("roles", "--role", "Trustees", "--shared", "--format", "json").rows
    assert [(row["entity"], row["filer"], row["companies"]) for row in rows] == [(TRUSTEE, each, 2) for each in CLIENTS]
    assert all("Laputa" in row["evidence"] and row["document"] for row in rows)


def test_a_slice_narrows_roles_and_counts(atlas):
    within = Slice(companies=["Lilliput Bank"])
    assert atlas.entities.roles(within, role="trustee")["filer"].to_list() == CLIENTS[1:]
    assert atlas.entities.roles(within, shared=True).is_empty()
    counts = (atlas.entities.table(each, "LAPUTA")["mentions"].item() for each in (within, Slice()))
    assert 0 < next(counts) < next(counts)


def test_the_filers_own_role_is_listed_but_not_validated(atlas):
    own = atlas.entities.roles(entity="lilliput bank", filer="LILLIPUT BANK PLC")
    assert own["role", "validated"].rows() == [("seller", False)]


def test_evidence_and_terms_are_ranked(atlas):
    assert atlas.entities.evidence(entity=TRUSTEE)["score"].is_sorted(descending=True)
    terms = atlas.entities.terms(TRUSTEE, "pmi")
    assert terms["pmi"].is_sorted(descending=True)
    assert "trustee" in terms["term"]


def test_mistakes_are_explained(atlas):
    with pytest.raises(NotFound, match=TRUSTEE):
        atlas.entities.roles(entity="Laputta")
    with pytest.raises(WrongCall, match="Choose among: affiliate"):
        atlas.entities.roles(role="banker")
    with pytest.raises(WrongCall, match="already"):
        atlas.entities.merge("LAPUTA TRUST CO", TRUSTEE)
    with pytest.raises(WrongCall, match="cannot be split"):
        atlas.entities.split(TRUSTEE, "Erewhon")


def test_merges_and_splits_wait_for_apply(atlas):
    merge = atlas.entities.merge("Lilliput Leasing", "Lilliput Bank")
    split = atlas.entities.split("Barataria Energía", "Barataria")
    assert {merge.id, split.id} <= {decision.id for decision in atlas.pending()}


def test_identifiers_show_at_once_and_go_with_undo(atlas, tmp_path):
    tickers = {"0": {"cik_str": 42, "ticker": "LPT", "title": "LAPUTA TRUST CO"}}
    (path := tmp_path / "company_tickers.json").write_text(json.dumps(tickers), encoding="utf-8")
    decision = atlas.entities.identify(path)
    assert atlas.entities.describe("42")["name"] == TRUSTEE
    atlas.undo(decision)
    assert atlas.entities.describe(TRUSTEE)["cik"] is None


def test_the_network_is_exported_like_any_other(cli, tmp_path):
    assert cli("roles", "--role", "trustee", "--output", tmp_path / "roles.svg").code == 0
    assert "Laputa" in (tmp_path / "roles.svg").read_text(encoding="utf-8")


def test_from_the_network_to_an_organisation_and_its_evidence(page):
    page.goto("/roles?role=trustee&shared=True")
    page.get_by_text(f"{TRUSTEE} is trustee for {'; '.join(CLIENTS)}").wait_for()
    page.locator("[data-node='laputatrust:co'] circle").first.click()
    page.get_by_role("heading", name="Roles it holds").wait_for()
    settle(page)
    assert page.locator(".passage mark").first.inner_text().lower() == TRUSTEE.lower()
