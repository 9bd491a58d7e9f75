import polars as pl
import pytest

from finatlas.graph.text_search import TextSearch

TEXTS = ["Medium- and long-term debt", "Scope 1 - direct emissions", "L’ÉNERGIE de l'entreprise", "I+D (a.k.a. R&D)"]


@pytest.mark.parametrize(
    ("phrase", "rows"),
    [
        *((text, [row]) for row, text in enumerate(TEXTS)),
        ("long term", [0]),
        ("energie", [2]),
        ("l'energie", [2]),
        ("mission", []),
        ("a.k.a", [3]),
        ("d.rect", []),
    ],
)
def test_whole_words_are_found_whatever_their_case_accents_or_hyphens(tmp_path, phrase, rows):
    TextSearch(tmp_path).save(pl.Series(TEXTS))
    assert TextSearch(tmp_path).find(phrase).tolist() == rows
