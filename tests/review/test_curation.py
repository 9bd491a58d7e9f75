"""Decisions, from a reviewer's wish through the log to a rebuilt vocabulary, without a database."""

import polars as pl
import pytest

from finatlas.atlas.review_sheet import read_sheet
from finatlas.atlas.review_steps import ReviewSteps
from finatlas.errors import NotFound, UnreadableFile, WrongCall
from finatlas.loader.corpus import Corpus, temporary_corpus
from finatlas.loader.document import Document
from finatlas.loader.glossary.entries import Entry, Wording
from finatlas.loader.glossary.listing import listing_of
from finatlas.loader.reading.read import read_record
from finatlas.loader.terms.curation import Curation
from finatlas.loader.terms.vocabulary import build_vocabulary
from finatlas.queries.reviewed_terms import ReviewedTerms
from finatlas.workspace.decisions import Decision

TEXT = """La deuda neta del grupo bajó en el año, y la deuda neta es ya menor que el patrimonio neto de la sociedad.

El endeudamiento de la sociedad se mide cada mes con el cuaderno azul, y los cuadernos azules se guardan en la sede.

El valor de la empresa ha crecido, y el valor es alto. Los valores de la casa son los de siempre para el cliente.

The net debt of the group fell in the year, and it is now lower than the equity that we have in all of our accounts.
"""


class Sitting:
    def __init__(self, corpus):
        self.corpus, self.decisions = corpus, []
        self.rebuild()

    def rebuild(self):
        self.vocabulary = build_vocabulary(Corpus(self.corpus.stored, self.corpus.cache, self.decisions))

    def decide(self, steps):
        self.decisions.append(Decision(len(self.decisions) + 1, "", "term.review", [], {"steps": steps}))

    def import_glossary(self, *entries, file="own.csv"):
        value = {"file": file, "listing": listing_of(entries)}
        self.decisions.append(Decision(len(self.decisions) + 1, "", "glossary.import", [], value))

    @property
    def terms(self):
        built = self.vocabulary.terms.with_columns(community=pl.lit(None))
        return ReviewedTerms(built, Curation.of(self.decisions))

    @property
    def review(self):
        return ReviewSteps(self.terms)


@pytest.fixture(scope="module")
def corpus():
    record = read_record("report.txt", TEXT.encode())
    with temporary_corpus([Document("report.txt", record.profile, record.paragraphs)], ["terms"]) as corpus:
        yield corpus


@pytest.fixture
def sitting(corpus):
    return Sitting(corpus)


def test_a_merge_shows_at_once_and_after_a_rebuild(sitting):
    sitting.decide(sitting.review.merge(["endeudamiento", "deuda neta"], None))
    for _ in ("waiting", "rebuilt"):
        term = sitting.terms.get("endeudamiento")
        assert (term["term"], term["frequency"], term["forms"]) == ("deuda neta", 3, ["deuda neta", "endeudamiento"])
        sitting.rebuild()


def test_a_split_takes_a_merge_apart(sitting):
    sitting.decide(sitting.review.merge(["endeudamiento"], "deuda neta"))
    sitting.rebuild()
    sitting.decide(sitting.review.split("deuda neta", ["endeudamiento"]))
    assert sitting.terms.get("deuda neta")["forms"] == ["deuda neta"]
    sitting.rebuild()
    assert [sitting.terms.get(term)["frequency"] for term in ("deuda neta", "endeudamiento")] == [2, 1]


def test_an_inflection_can_become_a_term_of_its_own(sitting):
    sitting.decide(sitting.review.split("valor", ["Valores"]))
    assert (sitting.terms.get("valores")["forms"], sitting.terms.get("valores")["frequency"]) == (["valores"], None)
    sitting.rebuild()
    assert sitting.terms.get("valores")["frequency"] == 1
    assert sitting.terms.get("valor")["forms"] == ["valor"]


def test_an_added_term_is_counted_in_all_its_inflections(sitting):
    sitting.decide(sitting.review.add(" cuaderno  azul ", "es"))
    assert sitting.terms.get("cuaderno azul")["status"] == "accepted"
    sitting.rebuild()
    assert sitting.terms.get("cuadernos azules")["frequency"] == 2


def test_an_undone_rename_goes_even_if_it_was_built(sitting):
    sitting.decide(sitting.review.rename("deuda neta", "Deuda neta (DN)"))
    sitting.rebuild()
    assert sitting.terms.get("es:deuda neta")["term"] == "Deuda neta (DN)"
    sitting.decisions.pop()
    assert sitting.terms.get("es:deuda neta")["term"] == "deuda neta"


def test_merging_back_and_forth_makes_no_cycle():
    merges = [("es:a", "es:b"), ("es:b", "es:c"), ("es:c", "es:a")]
    decisions = [Decision(number, "", "term.merge", [a], {"into": b}) for number, (a, b) in enumerate(merges)]
    assert Curation.of(decisions).merged == {"es:a": "es:c", "es:b": "es:c"}


@pytest.mark.parametrize(
    ("wish", "error", "message"),
    [
        (lambda review: review.merge(["deuda neta", "net debt"], None), WrongCall, "different languages"),
        (lambda review: review.merge(["valor", "valores"], None), WrongCall, "two different terms"),
        (lambda review: review.split("valor", ["valor", "valores"]), WrongCall, "keep one form"),
        (lambda review: review.split("valor", ["deuda"]), NotFound, "valores"),
        (lambda review: review.rename("valor", " – "), WrongCall, "cannot be a term"),
        (lambda review: review.add("Schuld", "de"), WrongCall, "not a language"),
        (lambda review: review.judge(["deuda nta"], "accepted"), NotFound, "deuda neta"),
    ],
)
def test_a_wrong_wish_is_explained(sitting, wish, error, message):
    with pytest.raises(error, match=message):
        wish(sitting.review)


def test_a_glossary_folds_synonyms_and_links_equivalents(sitting):
    spanish = Wording(["cuaderno azul", "endeudamiento"], definition="Un libro.")
    sitting.import_glossary(Entry(wordings={"es": spanish, "en": Wording(["equity"]), "fr": Wording(["cahier bleu"])}))
    sitting.rebuild()
    term = sitting.terms.get("endeudamiento")
    assert (term["term"], term["frequency"], term["definition"]) == ("cuaderno azul", 3, "Un libro.")
    assert sitting.terms.get("cahier bleu")["frequency"] == 0
    ids = sitting.vocabulary.terms["id"]
    assert ("en:equity", term["id"]) in [(ids[a], ids[b]) for a, b in sitting.vocabulary.translations.iter_rows()]


def test_a_glossary_typed_in_capitals_matches_ordinary_text(sitting):
    sitting.import_glossary(*(Entry(wordings={"es": Wording([term])}) for term in ("SEDE", "CUADERNO AZUL", "IVA")))
    sitting.rebuild()
    listed = sitting.terms.table.filter(status="accepted")
    assert dict(listed["term", "frequency"].iter_rows()) == {"cuaderno azul": 2, "IVA": 0, "sede": 1}


def test_a_synonym_that_another_entry_prefers_stays_apart(sitting):
    sitting.import_glossary(
        Entry(wordings={"es": Wording(["deuda neta", "endeudamiento"])}),
        Entry(wordings={"es": Wording(["endeudamiento"])}),
    )
    assert sitting.terms.get("endeudamiento")["id"] == "es:endeudamiento"


def test_importing_a_file_again_replaces_it_but_not_a_rename(sitting):
    sitting.import_glossary(Entry(wordings={"es": Wording(["deuda neta", "endeudamiento"], definition="Antes.")}))
    sitting.decide(sitting.review.rename("deuda neta", "DN"))
    sitting.import_glossary(Entry(wordings={"es": Wording(["deuda neta"])}))
    term = sitting.terms.get("es:deuda neta")
    assert (term["term"], term["definition"], term["forms"]) == ("DN", None, ["deuda neta"])


SHEET = """Revisión de términos;;;;;;

term;decision;rename_to;merge_into;split_off;language;definition
deuda neta;Sí;DN;;;es;Deuda menos caja.
endeudamiento;;;deuda neta;;es;
cliente;rechazar;;;;es;
valor;;;;valores;es;
cuaderno azul;accept;;;;es;Un libro.
"""


def test_a_sheet_makes_every_kind_of_decision_and_only_once(sitting, tmp_path):
    (tmp_path / "sheet.csv").write_text(SHEET, encoding="cp1252")
    sitting.decide(read_sheet(tmp_path / "sheet.csv", sitting.review))
    sitting.rebuild()
    term = sitting.terms.get("endeudamiento")
    assert (term["term"], term["status"], term["definition"]) == ("DN", "accepted", "Deuda menos caja.")
    assert sitting.terms.get("cliente")["status"] == "rejected"
    assert sitting.terms.get("valores")["id"] != sitting.terms.get("valor")["id"]
    assert sitting.terms.get("cuaderno azul")["definition"] == "Un libro."
    assert read_sheet(tmp_path / "sheet.csv", sitting.review) == []


def test_a_sheet_with_faults_names_them_all(sitting, tmp_path):
    text = "term,decision\nvalor,perhaps\ncliente,accept\ncliente,reject\nunicornio,reject\n"
    (tmp_path / "sheet.csv").write_text(text, encoding="utf-8")
    with pytest.raises(UnreadableFile, match=r'(?s)"perhaps" is not a decision.*Another row.*no such term'):
        read_sheet(tmp_path / "sheet.csv", sitting.review)
