import polars as pl
import pytest
from driving import settle

from finatlas import Slice
from finatlas.errors import NotFound, WrongCall

COMPANY = "Barataria Energía"


def test_a_concept_is_named_in_any_language_and_found_in_all(atlas):
    found = atlas.esg.sentences("emisiones", limit=None)
    assert found.equals(atlas.esg.sentences("esg:Emissions", limit=None))
    assert {name.split("-")[0] for name in found["document"]} >= {"barataria", "brobdingnag", "theleme"}
    assert found["concepts"].list.contains("Emissions").all()
    assert found.slice(2, 3).equals(atlas.esg.sentences("Emissions", limit=3, skip=2))


@pytest.mark.parametrize("within", [Slice(), Slice(years=[2024], languages=["es"]), Slice(sectors=["bank"], rest=True)])
def test_each_cell_opens_as_many_sentences_as_it_counts(atlas, within):
    cells = pl.concat([atlas.esg.rates(within), atlas.esg.pillar_rates(within)]).filter(company=COMPANY)
    assert cells["sentences"].sum() > 10
    for _, concept, count, words, rate in cells.iter_rows():
        assert len(atlas.esg.sentences(concept, within, None, COMPANY)) == count
        assert rate == pytest.approx(count / words * 10_000, abs=0.01)


def test_a_pillar_holds_the_sentences_of_its_concepts(atlas):
    governance = set(atlas.esg.sentences("Governance", limit=None)["text"])
    for concept in ("Board Make-Up", "Executive compensation", "Business ethics and corruption"):
        assert set(atlas.esg.sentences(concept, limit=None)["text"]) <= governance
    assert set() < governance < set(atlas.esg.sentences(limit=None)["text"])


@pytest.mark.parametrize("by", ["company", "sector", "year", "document"])
def test_every_word_and_sentence_is_counted_once(atlas, by):
    every = atlas.esg.pillar_rates(by=by).filter(concept="Any ESG factor")
    assert every["words"].sum() == atlas.size()["words"]
    assert every["sentences"].sum() == len(atlas.esg.sentences(limit=None))


def test_an_empty_slice_gives_empty_tables(atlas):
    nothing = Slice(companies=[COMPANY], sectors=["bank"])
    assert atlas.esg.rates(nothing).is_empty() and atlas.esg.pillar_rates(nothing).is_empty()
    assert atlas.esg.sentences("Emissions", nothing).schema == atlas.esg.sentences().schema


def test_unknown_names_are_explained(atlas):
    with pytest.raises(NotFound, match="Emissions"):
        atlas.esg.sentences("Emisions")
    with pytest.raises(NotFound, match=COMPANY):
        atlas.esg.sentences(company="Barataria Energi")
    with pytest.raises(WrongCall, match="sector"):
        atlas.esg.rates(by="colour")


def test_a_cell_of_the_heat_map_opens_its_sentences(atlas, page):
    cells = atlas.esg.heat_map(atlas.esg.rates()).table.with_row_index().filter(company=COMPANY, concept="Emissions")
    first = atlas.esg.sentences("Emissions", company=COMPANY)["text"][0]
    page.goto("/esg")
    settle(page)
    page.locator(f"[data-cell='{cells['index'].item()}']").click()
    page.get_by_role("heading", name=f"Emissions: {COMPANY}").wait_for()
    page.reload()
    assert page.locator(".passage p").first.inner_text() == first
    assert page.locator(".passage mark").count() > 0
