import csv
import datetime
import io

import openpyxl
import polars as pl
import pytest

from finatlas.errors import FinatlasError, WrongCall
from finatlas.exports.tables import csv_text, write_table

FORMULAS = ["=1+1", "+34 600", "-2+3", "@SUM(A1)", "\t=1", "{=1}"]
PLAIN = ['a "b", c', "año\nfiscal", "old\rmac", "<r>x & y</r>", "https://example.org", "007", "-5"]


def read_csv(text):
    return list(csv.reader(io.StringIO(text, newline="")))


def test_csv_keeps_text_and_disarms_formulas():
    rows = read_csv(csv_text(pl.DataFrame({"=head": FORMULAS[:5] + PLAIN})))
    assert [row[0] for row in rows] == ["'=head", *(f"'{text}" for text in FORMULAS[:5]), *PLAIN]


def test_csv_keeps_negative_numbers_and_joins_lists():
    table = pl.DataFrame(
        {"pmi": [-1.5, float("nan")], "forms": [["a", "b"], None], "day": [datetime.date(2024, 1, 2)] * 2}
    )
    assert csv_text(table) == "pmi,forms,day\n-1.5,a; b,2024-01-02\n,,2024-01-02\n"


def test_only_files_have_a_byte_order_mark(tmp_path):
    table = pl.DataFrame({"term": ["año"]})
    write_table(table, tmp_path / "new" / "terms.CSV")
    assert (tmp_path / "new" / "terms.CSV").read_bytes() == b"\xef\xbb\xbfterm\r\na\xc3\xb1o\r\n"
    assert csv_text(table) == "term\naño\n"


def test_excel_cells_have_the_right_types(tmp_path):
    texts = FORMULAS + PLAIN[:2] + PLAIN[3:]
    write_table(pl.DataFrame({"text": texts, "amount": [-1.5] * len(texts)}), tmp_path / "t.xlsx")
    rows = list(openpyxl.load_workbook(tmp_path / "t.xlsx").active.iter_rows(min_row=2))
    assert [(text.value, text.data_type, text.hyperlink) for text, _ in rows] == [(text, "s", None) for text in texts]
    assert {(amount.value, amount.data_type) for _, amount in rows} == {(-1.5, "n")}


def test_text_too_long_for_excel_is_cut_with_a_warning(tmp_path, caplog):
    write_table(pl.DataFrame({"text": ["x" * 40_000]}), tmp_path / "t.xlsx")
    assert len(openpyxl.load_workbook(tmp_path / "t.xlsx").active["A2"].value) == 32_767
    assert "CSV keeps them whole" in caplog.text


def test_wrong_extension_and_unwritable_place_are_explained(tmp_path):
    with pytest.raises(WrongCall, match=r"\.csv, \.xlsx"):
        write_table(pl.DataFrame(), tmp_path / "t.xls")
    (tmp_path / "file").touch()
    with pytest.raises(FinatlasError, match="cannot be written"):
        write_table(pl.DataFrame(), tmp_path / "file" / "t.csv")
