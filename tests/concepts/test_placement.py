import polars as pl
import pytest

from finatlas.loader.concepts.classifier import shipped_classifier
from finatlas.loader.concepts.corrections import PLACE
from finatlas.loader.concepts.placement import Placer
from finatlas.loader.concepts.prediction import predict_concepts
from finatlas.loader.concepts.scoring import score_terms
from finatlas.loader.concepts.spelling import Spelled, spelling_keys
from finatlas.loader.concepts.taxonomy import ESG, FINANCE, IMPORT, Concept, Scheme, shipped_scheme
from finatlas.loader.concepts.vectors import Vectors
from finatlas.workspace.decisions import Decision


def terms(*labels):
    return pl.DataFrame({"id": labels, "label": labels}, {"id": pl.String, "label": pl.String})


def first_places(placer, taxonomy, *labels):
    return dict(placer.place(terms(*labels), [taxonomy]).filter(rank=1)["id", "concept"].iter_rows())


def correction(label, concept, number=1):
    return Decision(number, "", PLACE, [label], {"taxonomy": ESG, "concept": concept, "labels": [label]})


@pytest.mark.parametrize("name", [ESG, FINANCE])
def test_every_concept_is_complete_and_known_to_its_classifier(name):
    scheme = shipped_scheme(name)
    assert all(set(each.labels) == set(each.definitions) == {"en", "es", "fr"} for each in scheme.concepts)
    assert all({seed.language for seed in each.seeds} == {"en", "es", "fr"} for each in scheme.places)
    assert shipped_classifier(name).concepts == [concept.name for concept in scheme.places]


def test_the_esg_taxonomy_has_three_pillars_and_the_papers_24_concepts():
    scheme = shipped_scheme(ESG)
    own = {concept.name for concept in scheme.places if not concept.counts_as}
    assert len(own) == 24
    assert {concept.counts_as for concept in scheme.places} <= own | {None}
    assert {concept.broader for concept in scheme.places} == {"Environment", "Social", "Governance"}


@pytest.mark.parametrize(
    ("term", "esg", "finance"),
    [
        ("convenio colectivo", "Employee engagement", None),
        ("tipo de interés", None, "Market risk"),
        ("Land and Buildings", None, "Assets"),
        ("EBITDA", None, "Performance measures"),
        ("emisión de obligaciones", None, "Bonds and debt securities"),
        ("Corrupción", "Business ethics and corruption", None),
        ("préservation des oiseaux marins", "Biodiversity", None),
        ("", None, None),
        ("12 %", None, None),
    ],
)
def test_places(term, esg, finance):
    assert predict_concepts([term])["placement", "finance"].row(0) == (esg, finance)


def test_three_of_the_24_are_predicted_even_without_a_place():
    own = {concept.name for concept in shipped_scheme(ESG).places if not concept.counts_as}
    for predicted in predict_concepts(["deuda neta", "gender pay gap", "soborno"])["predicted"]:
        assert len(set(predicted) & own) == 3
    assert predict_concepts([]).is_empty()


def test_the_nearest_seeds_explain_a_place():
    (row,) = predict_concepts(["small wind turbines"]).iter_rows(named=True)
    assert row["nearest"][0] == "wind turbine"
    assert 0.5 < row["score"] <= 1


def test_a_place_depends_on_the_term_alone_and_is_what_predict_gives(tmp_path):
    labels = ["otter habitat", "staff canteen", "zloty swap", "eaux de lavage", "plan de formación anual"]
    together = Placer([], tmp_path / "a").place(terms(*labels))
    placer = Placer([], tmp_path / "b")
    apart = pl.concat(placer.place(terms(label)) for label in reversed(labels))
    assert together.sort("id", "taxonomy", "rank").equals(apart.sort("id", "taxonomy", "rank"))
    places = first_places(placer, ESG, *labels)
    assert [places.get(label) for label in labels] == predict_concepts(labels)["placement"].to_list()


def test_only_the_first_terms_in_doubt_are_encoded():
    spelled = Spelled(["net debt", "kingfisher", "bream", "narwhal"])
    assert list(score_terms(spelled, shipped_classifier(ESG), Vectors(), most_encoded=2).meanings) == [1, 2]


def test_a_correction_wins_and_teaches_like_terms_only(tmp_path):
    labels = "loan moratorium", "loan moratorium scheme", "moratoria de préstamos", "net debt", "wind farm"
    assert first_places(Placer([], tmp_path), ESG, *labels).keys() == {"wind farm"}
    placer = Placer([correction("loan moratorium", "Community")], tmp_path)
    placed = placer.place(terms(*labels), [ESG]).filter(rank=1, concept="Community")
    assert dict(placed["id", "source"].iter_rows()) == dict(zip(labels, ["person", "model", "model"], strict=False))
    assert placed["nearest"][1][0] == "loan moratorium"


def test_the_last_correction_holds_even_against_a_seed(tmp_path):
    decisions = [correction("wind farm", "Community"), correction("wind farm", None, 2)]
    assert first_places(Placer(decisions, tmp_path), ESG, "wind farm") == {}


def test_names_alone_make_a_taxonomy(tmp_path):
    scheme = Scheme("own", [Concept(name) for name in ("Fishing", "Taxes", "Tourism")])
    placer = Placer([Decision(1, "", IMPORT, ["own"], scheme.to_json())], tmp_path)
    found = first_places(placer, "own", "flota pesquera", "income tax", "séjours touristiques", "board of directors")
    assert found == {"flota pesquera": "Fishing", "income tax": "Taxes", "séjours touristiques": "Tourism"}


def test_spelling_keys_ignore_case_accents_plurals_and_links():
    assert spelling_keys(["Gestión de los Riesgos", "gestion del riesgo", "loss"]).to_list() == [
        "gestion riesgo"
    ] * 2 + ["loss"]
