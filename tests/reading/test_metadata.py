import csv
import io
import random

import pytest
import xlsxwriter

from finatlas.errors import UnreadableFile
from finatlas.loader.reading.metadata import read_metadata
from finatlas.loader.reading.tabular import read_table

EXPECTED = {"a.pdf": {"company": "Compañía, S.A.", "year": 2024}, "b.pdf": {"year": 2023}}


@pytest.fixture
def table(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "table.csv").write_bytes(text.encode(encoding))
        return tmp_path / "table.csv"

    return write


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ('file,company,year\na.pdf,"Compañía, S.A.",2024\nb.pdf,,2023\n', "utf-8"),
        ("Informes de 2024;;\r\n\r\nAÑO;Empresa;Archivo\r\n2.024;Compañía, S.A.;a.pdf\r\n;;\r\n2023;-;b.pdf", "cp1252"),
        ("Nom du fichier\tSociété\tExercice\tNotes\n a.pdf \tCompañía, S.A.\t2024\nb.pdf\tN/A\t2023\tok\n", "utf-16"),
        ("sep=;\nFile_Name;Company;Fiscal year\na.pdf;Compañía, S.A.;FY24\nb.pdf;;2023.0\n", "utf-8-sig"),
    ],
)
def test_a_table_is_read_as_people_save_it(table, text, encoding):
    assert read_metadata(table(text, encoding)) == EXPECTED


def test_the_right_sheet_of_a_workbook_is_found(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "table.xlsx") as workbook:
        workbook.add_worksheet("Empty")
        workbook.add_worksheet("Notes").write_row(0, 0, ["Made", "by", "the", "finance", "team"])
        sheet = workbook.add_worksheet("Files")
        rows = [["Reports"], ["File", "Company", "Year"], ["a.pdf", "Compañía, S.A.", 2024], ["b.pdf", None, 2023]]
        for number, row in enumerate(rows):
            sheet.write_row(number + 2, 1, row)
    assert read_metadata(tmp_path / "table.xlsx") == EXPECTED


@pytest.mark.parametrize("year", ["2024", "2,024", "2 024", "FY 2024", "2023/24", "2023-2024", "31/12/2024", "2024-03"])
def test_years_are_read_as_people_spell_them(table, year):
    assert read_metadata(table(f"file;year\na.pdf;{year}"))["a.pdf"] == {"year": 2024}


def test_usual_names_of_kinds_are_understood_and_others_kept(table):
    found = read_metadata(table("file,tipo\na,Contrato\nb,Annual report\nc,en-contracts\nd,Press release"))
    assert [fields["kind"] for fields in found.values()] == ["contract", "annual_report", "contract", "Press release"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("company,year\nQuimera,2024", 'no "file" column'),
        ("file,colour\na.pdf,red", "none of the columns"),
        ("file,year\na.pdf,last", 'year of a.pdf is "last"'),
        ("file,year\na.pdf,2023\na.pdf,2024", "one row for each file"),
        ("file,company\na.pdf,Quimera, S.A.", "line 2 has more cells"),
        ('file,company\na.pdf,"Quimera\nb.pdf,Laputa', "line 2 is not valid CSV"),
    ],
)
def test_an_unclear_table_is_refused_with_the_cause(table, text, cause):
    with pytest.raises(UnreadableFile, match=cause):
        read_metadata(table(text))


@pytest.mark.parametrize("separator", ",;\t|")
def test_any_cells_survive_being_written_and_read(table, separator):
    rng = random.Random(0)
    rows = [tuple("x" + "".join(rng.choices('a,;|"\n é', k=6)) + "y" for _ in range(2)) for _ in range(50)]
    csv.writer(text := io.StringIO(), delimiter=separator).writerows([("Término", "Other"), *rows])
    read = read_table(table(text.getvalue()), {"term": ["termino"]}, required=["term"])
    assert (read.columns, read.rows()) == (["term", "Other"], rows)


def test_spellings_of_one_sector_make_one_slice(table):
    found = read_metadata(table("file,sector\na,Banca\nb,BANK\nc,Energía\nd,energia"))
    assert [fields["sector"] for fields in found.values()] == ["bank", "bank", "Energía", "Energía"]
