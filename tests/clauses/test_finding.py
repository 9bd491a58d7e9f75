"""The shipped models and the segmenter, on text that neither model has learnt from."""

import random

import pytest

from finatlas.errors import FinatlasError, WrongCall
from finatlas.loader.clauses.annotate import annotate, find_clauses
from finatlas.loader.clauses.finder import CLAUSES, shipped_finder
from finatlas.loader.clauses.segments import Contract
from finatlas.loader.clauses.tagsets import SHIPPED, is_contract, load_tagset
from finatlas.loader.document import Document
from finatlas.loader.reading.blocks import Block
from finatlas.loader.reading.paragraphs import to_paragraphs
from finatlas.loader.record import Profile

KINDS = {"#": "heading", "@": "contents", "|": "table"}


def document(*lines, language="es", kind="contract"):
    """A paragraph to a page; a first character among KINDS gives its kind."""
    blocks = [Block(line.lstrip("#@|"), KINDS.get(line[:1], "prose"), page) for page, line in enumerate(lines, 1)]
    return Document("test.pdf", Profile(kind=kind, language=language), to_paragraphs(blocks))


TENDER = document(
    "@Resolución del contrato 9",
    "Penalidades por demora .............. 7",
    "#1. Presentación de ofertas",
    "Las ofertas se entregarán en sobre cerrado, junto con el resguardo de la garantía provisional.",
    "#2. Garantía definitiva",
    "La empresa elegida constituirá una garantía del 4 % del precio, en cualquiera de estas formas:",
    "a) Mediante aval de una entidad bancaria.",
    "b) Mediante un seguro de caución.",
    "#3. Plazo de garantía",
    "El plazo de garantía es el que figura en el apartado 9 del Anexo I.",
    "Artículo 4°.- Atrasos: El proveedor pagará una multa por mora del 2 % por cada semana de atraso.",
    "#ANEXO I",
    "|Tramitación | Urgente\nPlazo de ejecución | 9 meses\nCódigo CPV | 45000000",
)


def test_spanish_clauses_nest_and_span_paragraphs_and_lookalikes_are_left_out():
    clauses = find_clauses(TENDER)
    assert clauses["label", "page"].rows() == [
        ("guarantee", 6),
        ("bank_guarantee", 7),
        ("surety_bond", 8),
        ("delay_penalty", 11),
        ("contract_duration", 13),
    ]
    assert clauses["text"][0].endswith("bancaria.\nb) Mediante un seguro de caución.")
    assert clauses["text"][3].startswith("El proveedor")
    assert clauses["text"][4] == "Plazo de ejecución | 9 meses"
    assert clauses["score"].is_between(0.5, 1).all()


def test_english_contracts_get_cuads_categories():
    contract = document(
        "7.1 Notices. Each notice must be in writing and sent to the address above.",
        "7.2 Governing Law. This Agreement shall be governed by the laws of the State of Ohio. Headings are for ease.",
        "7.3 Assignment. Neither party may assign this Agreement without the prior written consent of the other.",
        language="en",
    )
    clauses = find_clauses(contract)
    assert clauses["label"].to_list() == ["Governing Law", "Anti-Assignment"]
    assert clauses["text"][0] == "This Agreement shall be governed by the laws of the State of Ohio."
    assert clauses["heading"][0] == "7.2 Governing Law."


@pytest.mark.parametrize(("tagset", "count"), [("3cel", 19), ("cuad", 37)])
def test_the_shipped_models_know_every_label(tagset, count):
    assert sorted(load_tagset(tagset).labels) == shipped_finder(tagset).card.labels
    assert len(load_tagset(tagset).labels) == count


def test_add_looks_only_in_contracts_and_places_clauses_in_their_paragraphs():
    spans = annotate(TENDER, None)["spans"]
    texts = TENDER.paragraphs["text"]
    for row in spans.iter_rows(named=True):
        assert texts[row["first"]][row["start"] :].startswith(row["text"].split("\n")[0])
        assert texts[row["last"]][: row["end"]].endswith(row["text"].split("\n")[-1])
    report = Document("report.pdf", Profile(kind="annual_report", language="es"), TENDER.paragraphs)
    assert annotate(report, None)["spans"].equals(spans.clear())
    assert annotate(report, None)["spans"].schema == spans.schema
    assert len(find_clauses(report)) == len(spans) > 0


def test_short_names_are_read_from_the_preamble():
    preamble = document(
        'This Supply Agreement (the "Agreement") is between Acme Ltd ("Buyer") and Zenith Inc. (the “Main Supplier”).',
        "De otra parte, Ejemplo, S.L., en adelante EL CONTRATISTA, con domicilio en Soria.",
    )
    found = annotate(preamble, None)["short_names"]
    assert found["short_name"].to_list() == ["buyer", "main supplier", "contratista"]
    assert found["before"][1] == ") and zenith inc."


def test_kinds_in_anybodys_spelling():
    assert all(map(is_contract, ["contract", "Contrato", "en-contracts", "loan_agreement", "Licitación"]))
    assert not any(map(is_contract, [None, "other", "contractor report"]))


def test_french_gives_a_warning_and_no_clauses(caplog):
    assert find_clauses(document("Le contrat dure deux ans.", language="fr")).schema == CLAUSES
    assert "neither in Spanish nor in English" in caplog.text


def test_wrong_models_are_explained(tmp_path):
    with pytest.raises(FinatlasError, match="not a clause model"):
        find_clauses(TENDER, model=tmp_path)
    with pytest.raises(WrongCall, match="for the tag set cuad"):
        find_clauses(TENDER, "3cel", SHIPPED / "cuad")


def test_items_are_not_titles_and_statements_are_not_headings():
    lines = ["#5. Causas", "Se rescindirá por:", "#1. Quiebra", "#2. Fraude", "#6. Precio", "#Importe: 900 €"]
    segments = Contract(document(*lines).paragraphs).segments
    assert segments["is_title"].to_list() == [True, False, False, False, True, False]
    assert segments["lead"].to_list() == [-1, -1, 1, 1, -1, -1]
    assert segments["heading"][-1] == "6. Precio | Importe"


def test_segments_are_ordered_slices_of_any_text():
    generator = random.Random(0)
    pieces = ["Art. 3.-", "PRIMERA.", "1.2", "a)", "Multas:", "Plazo.", "el precio", "será", "|", "\n", "9 €", "ñ", ":"]
    for number in range(60):
        lines = [
            generator.choice(["", "", *KINDS]) + " ".join(generator.choices(pieces, k=generator.randrange(1, 9)))
            for _ in range(generator.randrange(1, 6))
        ]
        contract = Contract(document(*lines).paragraphs)
        done = 0
        for start, end, text in contract.segments["start", "end", "text"].iter_rows():
            assert done <= start < end
            assert contract.text[start:end] == text
            assert text.strip()
            done = end
        if number % 10 == 0:
            assert shipped_finder("3cel").find(contract).schema == CLAUSES


def test_a_clause_goes_on_past_a_caption_but_not_into_the_next_article():
    blocks = [
        Block("3. Presupuesto", "heading"),
        Block("El presupuesto base de licitación asciende a 121.000 euros, IVA incluido."),
        Block("Desglose del presupuesto", "heading"),
        Block("El importe sin IVA es de 100.000 euros, y el IVA asciende a 21.000 euros."),
        Block("4. Valor estimado", "heading"),
        Block("El valor estimado del contrato asciende a 200.000 euros, IVA excluido."),
    ]
    found = shipped_finder("3cel").find(Contract(to_paragraphs(blocks)))
    assert found["label"].to_list() == ["contract_price"] * 2
    assert "121.000" in found["text"][0] and "100.000" in found["text"][0]


def test_a_bare_period_is_no_numbered_title():
    blocks = [Block("Plazo de ejecución", "heading"), Block("18 Mes(es)"), Block("CAPÍTULO II. LICITACIÓN")]
    assert Contract(to_paragraphs(blocks)).segments["is_title"].to_list() == [True, False, True]
