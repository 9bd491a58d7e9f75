"""Glossaries as people and other tools write them."""

import pytest

from finatlas.errors import UnreadableFile
from finatlas.loader.glossary.columns import column_of
from finatlas.loader.glossary.files import read_glossary
from finatlas.loader.glossary.listing import phrases_of


@pytest.fixture
def read(tmp_path):
    def read(name, text, encoding="utf-8", language=None):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return read_glossary(tmp_path / name, language)

    return read


def terms(entries):
    return [{language: wording.terms for language, wording in entry.wordings.items()} for entry in entries]


def test_a_csv_from_a_spanish_excel(read):
    text = (
        "Glosario financiero 2024;;;;\r\n;;;;\r\nTérmino;Sinónimos;Inglés;Definición;Área\r\n"
        'deuda neta;"DFN; endeudamiento neto";net debt;"Deuda, menos caja; en €";Tesorería\r\n;;;;\r\n'
        "riesgo de crédito;;credit risk;;\r\n"
    )
    entries = read("glosario.csv", text, "cp1252")
    assert terms(entries) == [
        {"es": ["deuda neta", "DFN", "endeudamiento neto"], "en": ["net debt"]},
        {"es": ["riesgo de crédito"], "en": ["credit risk"]},
    ]
    assert entries[0].definition_in("es") == "Deuda, menos caja; en €"
    assert entries[0].notes == {"Área": "Tesorería"}


@pytest.mark.parametrize(
    ("header", "meaning"),
    [
        ("Español", ("term", "es")),
        ("en-GB", ("term", "en")),
        ("Término (EN)", ("term", "en")),
        ("Término en francés", ("term", "fr")),
        ("English definition", ("definition", "en")),
        ("definition_en", ("definition", "en")),
        ("#Título", ("term", None)),
        ("Siglas", ("synonyms", None)),
        ("ID", ("id", None)),
        ("No.", ("note", None)),
        ("source_url", ("note", None)),
    ],
)
def test_headers(header, meaning):
    column = column_of(header)
    assert (column.field, column.language) == meaning


def test_rows_with_one_id_are_one_entry(read):
    text = "id,language,term,definition\n1,es,aval,Garantía\n1,English,guarantee,\n1,es,fianza,\n2,fr,dette,\n"
    entries = read("long.csv", text)
    assert terms(entries) == [{"es": ["aval", "fianza"], "en": ["guarantee"]}, {"fr": ["dette"]}]
    assert (entries[0].definition_in("es"), entries[0].definition_in("en")) == ("Garantía", None)


@pytest.mark.parametrize(
    ("language", "words"),
    [("es", "dividendo\npago\nhipoteca"), ("en", "dividend\npayment\nloan"), ("fr", "dividende\npaiement\nemprunt")],
)
def test_a_bare_list_keeps_its_first_line_and_gets_a_language(read, language, words):
    assert terms(read("list.txt", words)) == [{language: [word]} for word in words.split()]


def test_the_language_can_be_given(read):
    assert terms(read("list.csv", "term\nEBITDA\n", language="fr")) == [{"fr": ["EBITDA"]}]


def test_commas_separate_synonyms_unless_they_belong_to_one(read):
    text = 'en,synonyms\nloan,"credit, advance"\nPPE,"property, plant and equipment"\n'
    assert terms(read("a.csv", text)) == [
        {"en": ["loan", "credit", "advance"]},
        {"en": ["PPE", "property, plant and equipment"]},
    ]


def test_synonyms_of_no_stated_language_go_with_the_column_on_their_left(read, caplog):
    assert terms(read("a.csv", "en,es,synonyms\nnet debt,deuda neta,DFN\n")) == [
        {"en": ["net debt"], "es": ["deuda neta", "DFN"]}
    ]
    assert '"synonyms" is read as being in "es"' in caplog.text


def test_an_acronym_in_brackets_is_a_phrase_of_its_own():
    phrases = phrases_of(["VAT (value added tax)", "security (finance)"], "en")
    assert list(phrases.values()) == ["value added tax", "VAT", "security (finance)"]


def test_a_function_word_is_not_matched_unless_it_is_an_acronym():
    assert list(phrases_of(["son", "bruit", "CE"], "fr").values()) == ["bruit", "CE"]


def test_tbx_2019_with_a_deprecated_term_first(read):
    text = """<tbx xmlns="urn:iso:std:iso:30042:ed-2" xmlns:b="http://www.tbxinfo.net/ns/basic"><text><body>
      <conceptEntry id="c1"><langSec xml:lang="en-GB">
        <descripGrp><b:definition>Money <hi>owed</hi>.</b:definition><admin type="source">Manual</admin></descripGrp>
        <termSec><term>dues</term><termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote></termSec>
        <termSec><term>debt</term><termNote type="partOfSpeech">noun</termNote></termSec>
      </langSec></conceptEntry></body></text></tbx>"""
    wording = read("new.tbx", text, "utf-16")[0].wordings["en"]
    assert (wording.terms, wording.definition, wording.source) == (["debt", "dues"], "Money owed.", "Manual")
    assert wording.status is None
    assert wording.notes["partOfSpeech #1"] == "noun"
    assert wording.notes["locale #1"] == "en-GB"


def test_skos_xl_and_narrower_in_turtle(read):
    text = """@prefix s: <http://www.w3.org/2004/02/skos/core#> . @prefix x: <http://www.w3.org/2008/05/skos-xl#> .
      <urn:a> a s:Concept ; s:prefLabel "debt"@en ; s:narrower <urn:b> .
      <urn:b> a s:Concept ; x:prefLabel [ x:literalForm "net debt"@en ] ; s:scopeNote "Less cash."@en ."""
    debt, net_debt = read("a.ttl", text)
    assert (net_debt.wordings["en"].terms, net_debt.broader) == (["net debt"], [debt.id])
    assert net_debt.definition_in("en") == "Less cash."


ONTOLOGY = """<?xml version="1.0"?><!DOCTYPE rdf:RDF [{}]>
  <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:owl="http://www.w3.org/2002/07/owl#"
           xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#">
    <owl:Class rdf:about="https://example.org/Loan"><rdfs:label>&label;</rdfs:label></owl:Class>
    <owl:ObjectProperty rdf:about="https://example.org/has"><rdfs:label>has lender</rdfs:label></owl:ObjectProperty>
  </rdf:RDF>"""


def test_an_ontology_gives_its_classes_and_may_define_entities(read):
    assert terms(read("a.rdf", ONTOLOGY.format('<!ENTITY label "secured loan">'))) == [{"en": ["secured loan"]}]


def test_xml_cannot_read_another_file(read, tmp_path):
    (tmp_path / "private.txt").write_text("private words")
    with pytest.raises(UnreadableFile, match="not well-formed"):
        read("a.rdf", ONTOLOGY.format(f'<!ENTITY label SYSTEM "{(tmp_path / "private.txt").as_uri()}">'))


def test_entities_cannot_multiply_without_limit(read):
    levels = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(10))
    with pytest.raises(UnreadableFile, match="not well-formed"):
        read("a.rdf", ONTOLOGY.format(f'<!ENTITY e0 "loan">{levels}<!ENTITY label "&e10;">'))


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", "", "empty"),
        ("a.csv", "term,definition\n", "no terms"),
        ("a.csv", "deuda,debt\npago,payment\n", "no column is headed"),
        ("a.csv", "term,language\ndeuda,Klingon\n", '"Klingon" is not a language'),
        ("a.txt", "viðskiptakröfur\nsölugengi\n", "--language"),
        ("a.tbx", "<martif><text>", "not well-formed"),
        ("a.xml", "<html/>", "neither TBX nor SKOS"),
        ("a.ttl", "@prefix broken", "not valid RDF"),
        ("a.pdf", "x", "not a glossary format"),
    ],
)
def test_bad_files_name_their_fault(read, name, text, cause):
    with pytest.raises(UnreadableFile, match=cause):
        read(name, text)
