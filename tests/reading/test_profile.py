from pathlib import Path

import pytest

import finatlas
from finatlas.loader.reading.metadata import read_metadata
from finatlas.loader.reading.profile import complete_from_name
from finatlas.loader.reading.read import read_record
from finatlas.loader.record import Profile

SAMPLE = Path(finatlas.__file__).parent / "sample"
STATED = read_metadata(SAMPLE / "metadata.csv")

SPANISH = "El banco mide el riesgo de crédito de los clientes con un modelo que se revisa cada año."
ENGLISH = "The bank measures the credit risk of its customers with a model that is reviewed in each year."
FRENCH = "La banque mesure le risque de crédit des clients avec un modèle qui est revu par les auditeurs."
GERMAN = "Die Bank misst das Risiko der Kunden mit einem Modell, das auch von den Prüfern nicht kritisiert wird."
PORTUGUESE = "O banco mede o risco dos clientes com um modelo que não foi criticado pelo auditor em nenhum ano."
POLISH = (
    "Bank mierzy ryzyko kredytowe swoich klientów przy pomocy modelu który jest co roku sprawdzany przez audytorów."
)
RUSSIAN = "Банк оценивает кредитный риск своих клиентов с помощью модели."


def read(*paragraphs):
    return read_record("a.txt", "\n\n".join(paragraphs).encode())


def test_the_sample_table_lists_every_sample_document():
    assert sorted(STATED) == sorted(path.name for path in (SAMPLE / "documents").iterdir())


@pytest.mark.parametrize("name", STATED)
def test_the_sample_is_guessed_from_its_content(name):
    record = read_record("neutral" + Path(name).suffix, (SAMPLE / "documents" / name).read_bytes())
    assert {field: getattr(record.profile, field) for field in STATED[name]} == STATED[name]
    assert set(record.paragraphs["language"]) == {record.profile.language}
    assert record.warnings == []


def test_a_report_that_mentions_agreements_is_no_contract():
    text = "The company signed a credit agreement in May, and its profit and cash flow rose."
    assert read("Laputa plc Annual Report 2024", *[text] * 30).profile.kind == "annual_report"


def test_the_name_fills_only_what_the_content_left_open():
    named = complete_from_name(Profile(kind="other"), "banco-quimera_2023_informe-anual.pdf")
    assert (named.company, named.year, named.kind) == ("Banco Quimera", 2023, "annual_report")
    known = Profile(title="Results", company="Laputa", year=2024, kind="contract")
    assert complete_from_name(known, "banco-quimera_2023_informe-anual.pdf") == known
    assert complete_from_name(Profile(), "scan0001.pdf") == Profile(title="scan0001")


def test_each_paragraph_of_a_mixed_document_has_its_language():
    record = read("Riesgos", SPANISH, SPANISH, SPANISH, FRENCH, SPANISH, "Risks", ENGLISH, ENGLISH, GERMAN)
    assert record.paragraphs["language"].to_list() == ["es"] * 4 + ["fr", "es"] + ["en"] * 3 + [None]
    assert record.profile.language == "es"
    assert record.warnings == ["1 of its 10 paragraphs are in German, and give no terms."]


@pytest.mark.parametrize(
    ("text", "named"), [(GERMAN, "German"), (PORTUGUESE, "Portuguese"), (POLISH, "another"), (RUSSIAN, "another")]
)
def test_another_language_is_reported(text, named):
    record = read("2024", text, text)
    assert record.profile.language is None
    assert record.paragraphs["language"].null_count() == len(record.paragraphs)
    assert named in record.warnings[0]
