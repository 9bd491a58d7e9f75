import polars as pl

from finatlas.loader.terms.keys import term_id
from finatlas.loader.terms.known import SHIPPED, shipped_glossary


def test_every_row_has_three_cells():
    for file in SHIPPED.glob("*.tsv"):
        header, *rows = file.read_text(encoding="utf-8").splitlines()
        assert header == "es\ten\tfr"
        assert [row for row in rows if row.count("\t") != 2 or not row.strip()] == []


def test_no_term_is_in_two_entries_of_a_language():
    """It would be linked to the translations of both."""
    verbs = len((SHIPPED / "verbs.tsv").read_text(encoding="utf-8").splitlines()) - 1
    nouns = shipped_glossary().filter(pl.col("entry") <= pl.max("entry") - verbs)
    entries = {}
    for entry, language, text in nouns.iter_rows():
        assert entries.setdefault(term_id(text, language), entry) == entry, text
