import polars as pl
import pytest

from finatlas import Slice
from finatlas.errors import FinatlasError, NotFound, WrongCall

BANKS = Slice(sectors=["bank"])


@pytest.mark.parametrize(
    "spelling", ["riesgo de crédito", " RIESGO  DE CREDITO", "riesgos de crédito", "es:riesgo de credito"]
)
def test_a_term_is_found_however_it_is_spelled(atlas, spelling):
    assert atlas.term(spelling)["term"] == "riesgo de crédito"


def test_an_unknown_term_suggests_near_ones_and_one_outside_the_slice_says_so(atlas):
    with pytest.raises(NotFound, match="Did you mean: riesgo de crédito"):
        atlas.community("riesgo de cerdito")
    with pytest.raises(NotFound, match="does not occur in this slice"):
        atlas.community("riesgo de crédito", Slice(languages=["fr"]))
    with pytest.raises(NotFound, match="Did you mean: Banco Quimera"):
        atlas.terms(Slice(companies=["Banco Kimera"]))


def test_search_puts_the_equal_term_first(atlas):
    found = atlas.search("CORRUPCION")["term"]
    assert found[0] == "corrupción"
    assert all("corrupción" in term for term in found)


def test_a_community_keeps_its_seed_and_is_part_of_the_neighbourhood(atlas):
    found = atlas.community("convenio colectivo")
    assert {"convenio colectivo", "tablas salariales"} <= set(found.terms["term"])
    assert found.terms["centrality"][0] == 1
    assert found.terms["centrality"].is_sorted(descending=True)
    assert len(found.terms) < found.neighbourhood_terms
    assert found.cohesion > 0 > found.adhesion


def test_a_term_without_edges_is_its_own_community(atlas):
    lonely = atlas.terms().filter(pl.col("community").is_null()).row(0, named=True)
    assert atlas.community(lonely["id"]).terms["term", "centrality"].rows() == [(lonely["term"], 1.0)]


def test_topics_respect_their_limit_and_each_has_a_top(atlas):
    found = atlas.topics("riesgo", at_most=3)
    assert found.terms.group_by("topic").agg(pl.max("centrality")).sort("topic").rows() == [(1, 1), (2, 1), (3, 1)]
    assert found.energy < 0


def test_an_edges_passages_hold_both_terms_and_pages_do_not_overlap(atlas):
    pair = ["convenio colectivo", "comité de empresa"]
    every = atlas.passages(pair, limit=None)
    assert every.total == len(every.rows) >= 2
    assert all(term in text.lower() for term in pair for text in every.rows["text"])
    assert atlas.passages(pair, limit=1, skip=1).rows["id"].to_list() == [every.rows["id"][1]]


@pytest.mark.parametrize("phrase", ["board of directors", "CONVENIO colectivo", "administration", "credito", "of the"])
def test_phrase_search_finds_what_a_scan_finds(atlas, phrase):
    import re

    from finatlas.loader.languages.folding import fold

    paragraphs = atlas.console.run("MATCH (p:Paragraph) RETURN p.id AS id, p.text AS text", limit=None).rows
    expected = {row["id"] for row in paragraphs if re.search(rf"\b{fold(phrase)}\b", fold(row["text"]))}
    found = atlas.search_passages(phrase, limit=None)
    assert set(found.rows["id"]) == expected != set()
    assert found.total == len(expected)


@pytest.mark.parametrize("phrase", ['"', "a\\", "riesgo OR deuda", "text:*", "(riesgo", "x~2^3"])
def test_search_syntax_is_only_text(atlas, phrase):
    try:
        assert all("riesgo or" not in text for text in atlas.search_passages(phrase).rows["text"])
    except WrongCall:
        assert not any(map(str.isalnum, phrase))


def test_a_path_has_evidence_for_each_step(atlas):
    steps = atlas.path("riesgo de crédito", "corrupción")
    assert (steps["term"][0], steps["next"][-1]) == ("riesgo de crédito", "corrupción")
    assert steps["next"][:-1].to_list() == steps["term"][1:].to_list()
    assert steps["evidence"].str.len_chars().min() > 10
    with pytest.raises(FinatlasError, match="only within a language"):
        atlas.path("riesgo de crédito", "credit risk")


def test_a_renamed_community_shows_at_once_and_can_be_undone(atlas):
    key, query = atlas.term("corrupción")["community"], "MATCH (c:Community {id: $id}) RETURN c.label AS label"
    before = atlas.console.run(query, {"id": key}).rows
    atlas.communities.rename(key, "Ética")
    assert atlas.console.run(query, {"id": key}).rows == [{"label": "Ética"}]
    assert "corrupción" in atlas.communities.terms("etica")["term"]
    assert "sostenibilidad" in atlas.communities.documents(key)["document"][0]
    atlas.undo()
    assert atlas.console.run(query, {"id": key}).rows == before


def test_a_correction_shows_at_once_and_waits_for_apply(atlas):
    name = atlas.documents()["name"][0]
    decision = atlas.describe_documents({name: {"year": "1999"}})
    assert (atlas.documents()["year"][0], atlas.pending()) == (1999, [decision])
    atlas.undo(decision)
    assert atlas.pending() == []
    with pytest.raises(WrongCall, match="not a year"):
        atlas.describe_documents({name: {"year": "last"}})


def test_banks_are_told_from_the_rest(atlas):
    found = atlas.comparison.terms(BANKS, limit=None)
    assert "margen de intereses" in found.filter(side="first")["term"]
    assert (found["keyness"].sign() == found["log_ratio"].sign()).all()
    assert (found.filter(side="second")["keyness"] < 0).all()
    sides = set(atlas.comparison.communities("convenio colectivo", BANKS)["side"])
    assert "both" in sides
    assert len(atlas.comparison.concepts(BANKS))


def test_across_languages_only_translated_terms_are_compared(atlas):
    found = atlas.comparison.terms(Slice(languages=["es"]), Slice(languages=["en"]), limit=None)
    assert len(found)
    assert all(atlas.term(key)["translations"] for key in found["id"])


def test_a_trend_counts_every_mention_of_a_term_and_its_translations(atlas):
    term = atlas.term("deuda neta")
    trend = atlas.comparison.trend(["deuda neta"])
    assert trend["count"].sum() == sum(atlas.term(key)["frequency"] for key in [term["id"], *term["translations"]])
    assert trend["per_10k_words"].to_list() == pytest.approx((10_000 * trend["count"] / trend["words"]).to_list())
    assert atlas.comparison.by_year(trend)["year"].to_list() == [2023, 2024]
