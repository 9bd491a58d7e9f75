import random

import numpy as np
import polars as pl
import pytest

from finatlas.errors import WrongCall
from finatlas.loader.terms.acronyms import defined_acronyms
from finatlas.loader.terms.hashing import HashTable
from finatlas.loader.terms.keys import phrase_key, split_words, term_id, term_ids
from finatlas.loader.terms.phrases import PhraseIndex, Spans, longest
from finatlas.loader.terms.tokens import read_texts, tokenise


@pytest.mark.parametrize(
    ("language", "variants"),
    [
        (
            "es",
            ["área de negocio", "Áreas de Negocios", "AREA DE NEGOCIO", "área del negocio", "áreas de los negocios"],
        ),
        ("es", ["tipo de interés", "tipos de intereses"]),
        ("es", ["sociedad matriz", "sociedades matrices"]),
        ("es", ["índice bursátil", "índices bursátiles"]),
        ("en", ["long-term liability", "Long term liabilities"]),
        ("en", ["shareholders' equity", "shareholder’s equity", "shareholders equity"]),
        ("en", ["amortised loss", "amortized losses"]),
        ("fr", ["chiffre d'affaires", "Chiffres d’affaires"]),
        ("fr", ["capital social", "capitaux sociaux"]),
    ],
)
def test_variants_share_an_id(language, variants):
    assert term_ids(variants, language).n_unique() == 1


@pytest.mark.parametrize(
    ("language", "first", "second"),
    [("es", "pago", "pagó"), ("fr", "charge", "chargé"), ("en", "accounting", "account"), ("en", "goods", "good")],
)
def test_different_words_keep_different_ids(language, first, second):
    assert term_id(first, language) != term_id(second, language)


def test_an_id_is_readable_and_needs_a_known_language():
    assert term_id(" Deudas  netas ", "es") == "es:deuda neta"
    with pytest.raises(WrongCall, match='"de"'):
        term_id("Schulden", "de")


def random_phrases(count):
    chance = random.Random(0)
    pieces = [
        "deuda",
        "Netas",
        "de",
        "la",
        "l'",
        "d’",
        "été",
        "R&D",
        "I+D",
        "1,5",
        "(",
        ")",
        ",",
        "-",
        "long-term",
        "the",
        "of",
        "s'",
        "GRI-305",
        "/",
        "€",
        "中",
        "ß",
        "İ",
        "_",
        "x's",
    ]
    return [" ".join(chance.choices(pieces, k=chance.randint(1, 5))) for _ in range(count)]


def test_the_bulk_tokeniser_agrees_with_the_plain_one():
    texts = random_phrases(500)
    words, tokens = tokenise(pl.Series(texts))
    assert [words.gather(row).to_list()[:-1] for row in tokens] == [split_words(text) for text in texts]


@pytest.mark.parametrize("language", ["es", "en", "fr"])
def test_any_phrase_is_found_in_its_own_text(language):
    phrases = [f"x {phrase} x" for phrase in random_phrases(300)]
    keys = [phrase_key(phrase, language) for phrase in phrases]
    (text,) = read_texts(pl.DataFrame({"language": language, "text": phrases}))
    (stream,) = text.streams
    spans = PhraseIndex(keys).find(stream)
    found = {
        (row, keys[phrase])
        for row, phrase in zip(stream.spread(stream.paragraphs)[spans.starts], spans.rows, strict=True)
    }
    assert found >= set(enumerate(keys))


def test_the_hash_table_finds_what_it_holds_and_nothing_else():
    hashes = np.random.default_rng(0).integers(0, 2**64, 20_000, np.uint64)
    assert HashTable(hashes[:10_000]).find(hashes).tolist() == [*range(10_000), *[-1] * 10_000]


def test_the_longest_span_wins_and_then_the_best():
    spans = Spans(*np.array([(1, 2, 0), (5, 6, 0), (7, 8, 0), (2, 4, 1), (5, 7, 1), (6, 8, 2), (1, 4, 0)]).T)
    won = longest(spans, np.array([0.1, 0.5, 0.9]), 10)
    assert sorted(zip(won.starts, won.ends, strict=True)) == [(1, 4), (5, 6), (6, 8)]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "We raised the return on equity (ROE).", [("ROE", "return on equity")]),
        ("en", "Each cash-generating unit (“CGU”) is tested.", [("CGU", "cash-generating unit")]),
        ("en", "Our TSR (total shareholder return) rose.", [("TSR", "total shareholder return")]),
        (
            "es",
            "Los activos ponderados por riesgo (en adelante, APR) bajan.",
            [("APR", "activos ponderados por riesgo")],
        ),
        ("fr", "Les émissions de gaz à effet de serre (GES).", [("GES", "gaz à effet de serre")]),
        ("en", "Sales rose in our main market (UK).", []),
    ],
)
def test_acronym_definitions(language, text, expected):
    assert defined_acronyms(pl.DataFrame({"language": [language], "text": [text]})).drop("language").rows() == expected
