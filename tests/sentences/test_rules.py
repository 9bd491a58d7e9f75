import random
from itertools import pairwise

import pytest

from finatlas.loader.reading.blocks import Block
from finatlas.loader.reading.paragraphs import to_paragraphs
from finatlas.loader.sentences import sentence_spans, split_sentences


def split(text):
    return [text[start:end] for start, end in sentence_spans(text)]


@pytest.mark.parametrize(
    "marked",
    [
        "Banco Quimera, S.A. ganó 8.924 millones.|El ROE subió 2 p.p. en el año.",
        "El margen subió 1,2 p.p.|La mora bajó.",
        "Lo compró Barataria, S.A.|El precio no se conoce.",
        "Según el art. 5 y el Art. 7.2 de la Ley núm. 3, firma el Sr. D. Alonso Quijano.",
        "Vende en EE. UU. y en Canadá.|¿Por qué?|Porque crece.",
        "Véase el Anexo A.|En él consta el precio.",
        "Cláusula 21. Penalidades por demora.",
        "Mr. J. A. Gulliver joined Lilliput Inc. in 2019.|He left the U.S. Treasury, i.e. Washington.",
        "It is filed under No. 5.|No dividend is due.",
        'He said "we will grow."|Sales rose to £4.2m.|45% came from Lloyd’s.|eBay sold the rest.',
        "M. Pantagruel cite l’art. L. 225-37 (cf. Annexe 2).|« Le risque baisse. »|Il reste élevé.",
        "Le groupe vend du ciment, du béton, etc.|Thélème en achète.",
    ],
)
def test_boundaries(marked):
    assert split(marked.replace("|", " ")) == marked.split("|")


@pytest.mark.parametrize("marker", ["1. ", "a) ", "(iv) ", "2.º ", "• ", "- ", "3.1. ", "A. ", "1.- "])
def test_a_list_marker_is_no_part_of_the_sentence(marker):
    assert split(f"{marker}El licitador paga. La entidad cobra.") == ["El licitador paga.", "La entidad cobra."]


def test_bullets_and_footnote_calls_inside_a_paragraph():
    assert split("Sales grew.3 We face: • credit risk • fraud") == ["Sales grew.", "We face:", "credit risk", "fraud"]


def test_only_running_text_is_split_and_each_sentence_has_its_page():
    blocks = [
        Block("Debt", "heading", 1),
        Block("It fell. It will \fnot rise. We hope so.", page=1),
        Block("a | 1", "table", 2),
    ]
    sentences = split_sentences(to_paragraphs(blocks))
    assert sentences.select("position", "page", "text").rows() == [
        (1, 1, "It fell."),
        (1, 1, "It will not rise."),
        (1, 2, "We hope so."),
    ]


def test_spans_are_ordered_trimmed_and_lose_no_word():
    chance = random.Random(0)
    parts = ["Deuda", "neta", "neta.", "S.A.", "•", "(a)", "1.", "...", "»", "art.", "¿Qué?", "-", "”", "neta.2", "El"]
    for _ in range(3000):
        text = " ".join(chance.choices(parts, k=chance.randrange(12)))
        assert all(before[1] <= after[0] for before, after in pairwise(sentence_spans(text)))
        assert all(sentence == sentence.strip() for sentence in split(text))
        assert " ".join(split(text)).count("neta") == text.count("neta")
