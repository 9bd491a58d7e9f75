import io
import random

import pypdfium2
import pytest
from reportlab.lib.pdfencrypt import StandardEncryption
from typesetting import Typesetter, add_scan

from finatlas.errors import UnreadableFile
from finatlas.loader.reading.pdf import document, ocr, read_pdf
from finatlas.loader.reading.pdf.legibility import repair_unmapped
from finatlas.loader.reading.pdf.page import Line, Page
from finatlas.loader.reading.read import read_record

TEXT = (
    "The bank kept its net debt within the limits that the board set at the start of the year. "
    "Its capital ratio rose, and the cost of credit risk fell in all of the markets in which it lends. "
    "The directors propose the same dividend as last year, to be paid in the first week of June."
)
needs_ocr = pytest.mark.skipif("eng" not in ocr.installed_languages(), reason="Tesseract is not installed")


def report(text=TEXT, pages=1, **options):
    pdf = Typesetter(**options)
    for _ in range(pages):
        pdf.paragraph(60, 200, text, size=13)
        pdf.new_page()
    return pdf.finish()


def report_with_scans(degrees=0):
    pdf = Typesetter()
    pdf.line(60, 200, "This page has a text layer.")
    pdf.new_page()
    pdf.new_page()
    add_scan(pdf, report(), degrees)
    return pdf.finish()


@pytest.fixture
def no_ocr(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (report(encrypt="secret"), "encrypted"),
        (report()[:700], "truncated"),
        (b"%PDF-1.4\nnothing\n%%EOF", "damaged"),
    ],
    ids=["encrypted", "truncated", "damaged"],
)
def test_a_bad_file_is_named_with_its_cause(content, cause):
    with pytest.raises(UnreadableFile, match=rf"^bad\.pdf: .*{cause}"):
        read_pdf("bad.pdf", content)


def test_a_file_that_opens_without_a_password_is_read():
    content = report(encrypt=StandardEncryption("", ownerPassword="secret"))
    assert read_record("a.pdf", content).paragraphs["text"].item() == TEXT


def test_too_many_pages_are_refused():
    pdf, file = pypdfium2.PdfDocument.new(), io.BytesIO()
    for _ in range(document.MAX_PAGES + 1):
        pdf.new_page(10, 10).close()
    pdf.save(file)
    with pytest.raises(UnreadableFile, match="20,001 pages, and the limit is 20,000"):
        read_pdf("long.pdf", file.getvalue())


@pytest.mark.parametrize("seed", range(30))
def test_corrupted_bytes_give_text_or_a_message(seed, no_ocr):
    chance, content = random.Random(seed), bytearray(report(pages=2, pageCompression=0))
    for _ in range(15):
        content[chance.randrange(8, len(content))] = chance.choice(b"0123456789-. /<>()\0")
    try:
        assert read_pdf("a.pdf", bytes(content)).pages >= 1
    except UnreadableFile as error:
        assert error.name == "a.pdf"


def test_without_ocr_scans_are_reported_by_page(no_ocr):
    found = read_pdf("a.pdf", report_with_scans())
    assert [block.text for block in found.blocks] == ["This page has a text layer."]
    assert "not read: page 3." in found.warnings[0]
    assert ocr.install_command() in found.warnings[0]
    assert not found.complete


def test_without_ocr_garbage_is_not_loaded(no_ocr):
    shifted = "".join(chr(ord(letter) - 29) if letter.isalpha() else letter for letter in TEXT)
    with pytest.raises(UnreadableFile, match=r"garbage.*pages 1-2.*Install OCR"):
        read_record("a.pdf", report(shifted, pages=2))


def test_another_language_is_not_garbage(no_ocr):
    german = "Die Nettofinanzschulden des Konzerns sind im Geschäftsjahr durch Rückzahlungen deutlich gesunken. " * 3
    assert read_pdf("a.pdf", report(german)).warnings == []


@needs_ocr
@pytest.mark.parametrize("degrees", [0, 180])
def test_scans_go_through_ocr(degrees):
    record = read_record("a.pdf", report_with_scans(degrees))
    assert record.paragraphs.select("page", "text").rows() == [(1, "This page has a text layer."), (3, TEXT)]
    assert record.warnings == ["Read by OCR, which makes mistakes: page 3."]
    assert record.complete


def test_unmapped_ligatures_are_restored_and_unmapped_lines_dropped():
    texts = ["The cash flow is the \x0enal test", "Cash \x0fow and bene\x0ets", "7P\x03FGU\x03NGCFGTU"]
    page = Page(4, 595, 842, [Line(text, 0, 100, 0, 10, 0) for text in texts])
    assert repair_unmapped([page]) == [4]
    assert [line.text for line in page.lines] == ["The cash flow is the final test", "Cash flow and benefits"]
