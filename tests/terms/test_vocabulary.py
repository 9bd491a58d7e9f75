import polars as pl
import pytest
from terms.term_texts import by_id, document, edges, vocabulary_of

from finatlas.loader.terms.candidates import least_frequency

SPANISH = document(
    "es",
    "La deuda neta de Zentalia bajó en Madrid durante el mes de marzo, y la deuda se refinanció.",
    "Las deudas netas de las filiales se suman a la Deuda Neta de Zentalia.",
    "El consejo de administración aprobó el modelo de prevención de riesgos legales.",
    "Hay que tener en cuenta los activos ponderados por riesgo (APR), ya que los APR crecen.",
    "La consejera delegada sucedió al consejero delegado.",
    company="Zentalia",
)
ENGLISH = document(
    "en",
    "Net debt fell, and we aim to repay the debt that is listed on AIM.",
    "We will audit the figures, and the cost of debt is low.",
    "Each cash-generating unit (CGU) is tested, and two CGUs were impaired.",
)


@pytest.fixture(scope="module")
def vocabulary():
    return vocabulary_of(SPANISH, ENGLISH)


def test_inflections_and_case_fold_under_the_commonest_form(vocabulary):
    term = by_id(vocabulary)["es:deuda neta"]
    assert (term["label"], term["forms"], term["frequency"]) == ("deuda neta", ["deuda neta", "deudas netas"], 3)
    assert set(by_id(vocabulary)["es:consejero delegado"]["forms"]) == {"consejera delegada", "consejero delegado"}


def test_a_nested_term_is_mentioned_only_where_it_stands_alone(vocabulary):
    assert by_id(vocabulary)["es:deuda"]["frequency"] == 1
    assert {("es:deuda neta", "es:deuda"), ("en:net debt", "en:debt")} <= edges(vocabulary, vocabulary.narrower)
    assert ("en:cost of debt", "en:debt") not in edges(vocabulary, vocabulary.narrower)


def test_defined_acronyms_fold_into_their_term(vocabulary):
    terms = by_id(vocabulary)
    assert terms["es:activo ponderado por riesgo"]["forms"] == ["APR", "activos ponderados por riesgo"]
    assert set(terms["en:cash generating unit"]["forms"]) == {"cash-generating unit", "CGU", "CGUs"}
    assert "es:apr" not in terms


def test_names_dates_idioms_and_verbs_are_no_terms(vocabulary):
    forms = set(vocabulary.terms["forms"].explode())
    assert not [form for form in forms if any(word in form.lower() for word in ("zentalia", "madrid", "marzo"))]
    assert not forms & {"cuenta", "aim", "audit"}


def test_equivalents_are_linked(vocabulary):
    assert edges(vocabulary, vocabulary.translations) == {("en:net debt", "es:deuda neta"), ("en:debt", "es:deuda")}


def test_a_term_in_no_list_is_found():
    text = "La Sociedad revisó el riesgo de liquidez intradiaria, y el riesgo de liquidez intradiaria fue menor."
    assert "es:riesgo de liquidez intradiaria" in by_id(vocabulary_of(document("es", text)))


def test_a_long_term_is_kept_whole(vocabulary):
    assert "es:modelo de prevencion de riesgo legal" in by_id(vocabulary)


def test_mentions_add_up_and_find_agrees(vocabulary):
    totals = dict(vocabulary.mentions.group_by("term").agg(pl.sum("count")).iter_rows())
    assert totals == dict(vocabulary.terms.select("term", "frequency").iter_rows())
    texts = pl.DataFrame({"language": ["en", None, "es", "fr"], "text": ["", "net debt", "DEUDAS NETAS", "dette"]})
    assert vocabulary.find(texts).rows() == [(2, by_id(vocabulary)["es:deuda neta"]["term"], 1)]


def test_a_rejected_term_stays_listed_and_frees_its_words():
    vocabulary = vocabulary_of(SPANISH, decisions=[("term.reject", ["es:deuda neta"])])
    terms = by_id(vocabulary)
    assert (terms["es:deuda neta"]["status"], terms["es:deuda"]["frequency"]) == ("rejected", 4)
    assert terms["es:deuda neta"]["term"] not in vocabulary.mentions["term"]


def test_merges_renames_additions_and_definitions_are_obeyed():
    decisions = [
        ("term.merge", ["es:deuda"], {"into": "es:deuda neta"}),
        ("term.rename", ["es:deuda neta"], {"label": "DN"}),
        ("term.describe", ["es:deuda neta"], {"definition": "Deuda menos caja."}),
        ("term.add", ["es:mes de marzo"], {"text": "mes de marzo"}),
        ("term.add", ["fr:dette nette"], {"text": "dette nette"}),
    ]
    terms = by_id(vocabulary_of(SPANISH, decisions=decisions))
    merged = terms["es:deuda neta"]
    assert (merged["label"], merged["frequency"], merged["definition"]) == ("DN", 4, "Deuda menos caja.")
    assert "es:deuda" not in terms
    assert (terms["es:mes de marzo"]["status"], terms["es:mes de marzo"]["frequency"]) == ("accepted", 1)
    assert (terms["fr:dette nette"]["frequency"], terms["fr:dette nette"]["forms"]) == (0, [])


def test_split_forms_get_their_own_terms():
    decisions = [
        ("term.split", ["es:deuda neta"], {"forms": {"deudas netas": "es:=deudas netas"}}),
        ("term.split", ["es:activo ponderado por riesgo"], {"forms": {"APR": "es:apr"}}),
    ]
    terms = by_id(vocabulary_of(SPANISH, decisions=decisions))
    ids = ("es:deuda neta", "es:=deudas netas", "es:apr", "es:activo ponderado por riesgo")
    assert [terms[each]["frequency"] for each in ids] == [2, 1, 2, 1]


def test_a_decision_on_an_acronym_survives_a_document_that_defines_it():
    terms = by_id(vocabulary_of(SPANISH, decisions=[("term.accept", ["es:apr"])]))
    assert (terms["es:apr"]["status"], terms["es:apr"]["frequency"]) == ("accepted", 3)


@pytest.mark.parametrize(
    "empty", [document("es"), document("en", "1 2 3 ."), document("fr", "de"), document(None, "Ja")]
)
def test_text_without_terms_gives_empty_tables(empty, vocabulary):
    nothing = vocabulary_of(empty)
    assert nothing.terms.is_empty() and nothing.mentions.is_empty()
    assert (nothing.terms.schema, nothing.mentions.schema) == (vocabulary.terms.schema, vocabulary.mentions.schema)


def test_the_result_does_not_depend_on_batches(vocabulary, monkeypatch):
    more = document("es", "La deuda neta y la caja.", name="z.txt")
    whole = vocabulary_of(SPANISH, ENGLISH, more)
    monkeypatch.setattr("finatlas.loader.corpus.BATCH_WORDS", 5)
    assert vocabulary_of(SPANISH, ENGLISH, more).mentions.equals(whole.mentions)


def test_larger_corpora_ask_for_more_occurrences():
    assert [least_frequency(tokens) for tokens in (500, 10**6, 10**7, 10**8)] == [1, 2, 3, 8]
