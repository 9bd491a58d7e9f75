import random

import polars as pl
import pytest

from finatlas.loader.document import Document
from finatlas.loader.esg.annotate import annotate
from finatlas.loader.esg.assemble import link_concepts
from finatlas.loader.esg.classifier import LABELS, PILLARS, flags, score_sentences
from finatlas.loader.esg.cues import Cues
from finatlas.loader.reading.read import read_record
from finatlas.training.esg.pointers import resolve, with_pointers


def found_in(text):
    return {label for label, holds in flags(score_sentences([text])).row(0, named=True).items() if holds}


@pytest.mark.parametrize(
    ("text", "pillar"),
    [
        ("Our mills burned less coal, so their carbon emissions dropped.", "environmental"),
        ("La bodega reutiliza el agua y recicla sus residuos de vidrio.", "environmental"),
        ("Le port finance la restauration de la biodiversité du littoral.", "environmental"),
        ("Warehouse employees were trained in health and safety.", "social"),
        ("El plan de igualdad se negoció con los representantes de los trabajadores.", "social"),
        ("Les salariés ont été formés à la prévention des accidents du travail.", "social"),
        ("The board reviewed compliance with the anti-bribery code.", "governance"),
        ("El consejo aprobó una política anticorrupción y un canal ético.", "governance"),
        ("Le comité d'audit évalue le contrôle interne et le dispositif anticorruption.", "governance"),
    ],
)
def test_a_pillar_is_found_in_each_language(text, pillar):
    assert found_in(text) == {pillar, "sustainable"}


def test_ethics_is_governance_and_may_be_social_too_as_in_esgbert():
    found = found_in("Le comité d'éthique contrôle le programme de lutte contre la corruption.")
    assert found - {"social"} == {"governance", "sustainable"}


@pytest.mark.parametrize(
    "text",
    [
        "Margins held up in a tough trading environment.",
        "La emisión de cédulas hipotecarias se amortizará en 2031.",
        "Le capital social a été porté à douze millions d'euros.",
        "The purchaser shall pay the price on the closing date.",
        "",
        "12 345 €",
        "これは日本語です",
    ],
)
def test_other_text_has_no_factor(text):
    assert found_in(text) == set()


def test_a_score_depends_on_its_own_text_alone_and_a_pillar_is_a_factor():
    chance = random.Random(0)
    words = ["água", "CO2", "l'éthique", "board", "staff", "deuda", "3,5%", "\n", "—", "\0", "ﬁ", "🌍", ""]
    texts = [" ".join(chance.choices(words, k=chance.randrange(8))) for _ in range(100)]
    scores = score_sentences(texts)
    assert scores.head(20).equals(pl.concat(score_sentences([text]) for text in texts[:20]))
    assert scores.select((pl.col("sustainable") >= pl.max_horizontal(*PILLARS)).all()).item()


@pytest.mark.parametrize(
    ("text", "for_and_against"),
    [
        ("L’ÉTHIQUE, (recyclage) environment", [3, 0]),
        ("ethique ethique", [1, 0]),
        ("e\u0301thique recycled", [2, 0]),
        ("The economic environment", [0, 1]),
        ("Environments, bioéthique and upcycling", [0, 0]),
        ("", [0, 0]),
    ],
)
def test_different_cues_are_counted_by_whole_word_and_the_longest_wins(text, for_and_against):
    cues = Cues("# for\nenvironment, recycl*\néthique\n# against\neconomic environment\n")
    assert cues.features([text])[0, :-1].reshape(-1, 2).sum(0).tolist() == for_and_against


def test_a_document_keeps_its_esg_sentences_only():
    text = "Revenue rose by 4% in the year. We cut our greenhouse gas emissions and our waste. Net debt was stable."
    record = read_record("report.txt", text.encode())
    found = annotate(Document("report.txt", record.profile, record.paragraphs), None)["sentences"]
    assert found["text", "start"].rows() == [("We cut our greenhouse gas emissions and our waste.", 32)]
    empty = annotate(Document("empty.txt", record.profile, record.paragraphs.clear()), None)["sentences"]
    assert empty.schema == found.schema and set(LABELS) <= set(empty.columns)


def test_a_concept_must_agree_with_the_pillars_of_its_sentence():
    scores = [(0, 0.9, 0.1, 0.1), (1, 0.1, 0.2, 0.4), (2, 0.6, 0.7, 0.1)]
    sentences = pl.DataFrame(scores, ["key", *PILLARS], orient="row")
    placed = [
        (10, "Environment", "water"),
        (10, "Environment", "river"),
        (11, "Social", "staff"),
        (12, "Governance", "pay"),
        (13, None, "own"),
    ]
    mentions = sentences.select("key").join(pl.DataFrame(placed, ["end", "pillar", "id"], orient="row"), how="cross")
    edges = link_concepts(sentences, mentions)
    assert edges["start", "end"].rows() == [(0, 10), (0, 13), (1, 12), (1, 13), (2, 10), (2, 11), (2, 13)]
    assert edges["terms"][0].to_list() == ["river", "water"]


def test_pointers_outlive_small_changes_in_reading():
    def sentences(*texts):
        return with_pointers(pl.DataFrame({"text": texts}).with_columns(file=pl.lit("a.pdf"), language=pl.lit("en")))

    first = "The efficient boilers of the northern plant were replaced by heat pumps in the course of the spring."
    second = "All the drivers of the company attended a course on road safety before they went back to work."
    pointers = sentences(first, second, "This sentence is gone.").drop("text", "language")
    now = [f"Our people {second}", first.replace("ffi", "ﬃ").replace("northern", "north- ern") + "3"]
    assert (
        resolve(pointers, sentences(*now, f"{second[:60]} and so on {first * 2} again."))["text"].to_list() == now[::-1]
    )
