import random

import polars as pl
import pytest

from finatlas.loader.corpus import temporary_corpus
from finatlas.loader.document import Document
from finatlas.loader.record import PARAGRAPHS, Profile


def groups(texts, languages=None):
    rows = [
        {"position": at, "kind": "prose", "language": languages[at] if languages else "en", "text": text}
        for at, text in enumerate(texts)
    ]
    with temporary_corpus([Document("a.txt", Profile(), pl.DataFrame(rows, PARAGRAPHS))]) as corpus:
        return corpus.paragraphs["duplicate_group"].to_list()


@pytest.mark.parametrize("seed", range(5))
def test_small_changes_keep_a_copy_in_its_group_and_other_text_stays_out(seed):
    draw = random.Random(seed)
    words = ["".join(draw.choices("abcdefghij", k=6)) for _ in range(300)]
    original = draw.choices(words, k=80)
    edited = [*original[:30], "changed", *original[31:], "in 2024."]
    half_shared = original[:35] + draw.choices(words, k=45)
    texts = [original, draw.choices(words, k=80), edited, half_shared]
    assert groups([*map(" ".join, texts), " ".join(original).upper()]) == [0, 1, 0, 3, 0]


def test_languages_do_not_share_groups_and_figures_alone_do_no_harm():
    assert groups(["Total capital", "Total capital", "12 | 14"], ["en", "es", "es"]) == [0, 1, 2]
    assert groups(["12", "13"]) == [0, 0]
