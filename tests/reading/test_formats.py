import io

import docx
import pytest

from finatlas.errors import UnreadableFile
from finatlas.loader.reading import limits
from finatlas.loader.reading.read import read_record


def kinds_and_texts(name, content):
    content = content.encode() if isinstance(content, str) else content
    return read_record(name, content).paragraphs.select("kind", "text").rows()


def test_html_gives_only_what_a_reader_sees():
    page = """<html><head><title/><script>var hidden</script></head><body><nav>Home</nav>
    <div style="font-weight:700">Credit risk</div>
    <p>Net <b>de</b>bt<sup>1</sup> fell, as did CO<sup>2</sup>
       output.<span style="display:none">secret</span></p>
    <ul><li>First &amp; best.</li></ul>
    <table><tr><td>&#149;</td><td>A bullet laid out as a table.</td></tr></table>
    <table><tr><th>Item</th><th></th><th>2024</th></tr><tr><td>Loss</td><td>$</td><td>(12</td><td>)</td></tr></table>
    </body></html>"""
    assert kinds_and_texts("a.html", page) == [
        ("heading", "Credit risk"),
        ("prose", "Net debt fell, as did CO2 output."),
        ("list_item", "First & best."),
        ("list_item", "A bullet laid out as a table."),
        ("table", "Item | 2024\nLoss | $(12)"),
    ]


def test_html_headers_go_and_a_paragraph_crosses_the_page_break():
    bodies = ["Sales rose.", "Costs fell in every region in which the bank has", "branches of its own.", "Debt fell."]
    pages = [
        f'<p>Quimera 10-K</p><p>{body}</p><p>{n}</p><hr style="page-break-after:always">'
        for n, body in enumerate(bodies)
    ]
    assert [text for _, text in kinds_and_texts("a.htm", "".join(pages))] == [
        "Quimera 10-K",
        "Sales rose.",
        "Costs fell in every region in which the bank has branches of its own.",
        "Debt fell.",
    ]


def test_unclosed_tags_may_nest_deeply():
    assert kinds_and_texts("a.html", "<body>" + "<span>" * 3000 + "Sales rose.") == [("prose", "Sales rose.")]


def test_inline_xbrl_states_the_filer_and_hides_its_hidden_facts():
    page = """<?xml version="1.0"?><html><body><ix:header><ix:hidden>
    <ix:nonNumeric name="dei:EntityCentralIndexKey">1234</ix:nonNumeric>
    <ix:nonNumeric name="dei:DocumentFiscalYearFocus">2024</ix:nonNumeric>
    <ix:nonNumeric name="dei:DocumentType">10-Q</ix:nonNumeric></ix:hidden></ix:header>
    <p><ix:nonNumeric name="dei:EntityRegistrantName">Laputa Mining, Inc.</ix:nonNumeric> earned
    $<ix:nonFraction name="us-gaap:Revenues">5</ix:nonFraction> million.</p></body></html>"""
    record = read_record("a.xhtml", page.encode())
    assert record.paragraphs["text"].to_list() == ["Laputa Mining, Inc. earned $5 million."]
    profile = record.profile
    assert (profile.company, profile.cik, profile.year) == ("Laputa Mining", "0000001234", 2024)
    assert (profile.form, profile.kind) == ("10-Q", "interim_report")


def test_xhtml_converted_from_a_pdf_gets_its_paragraphs_and_pages_back():
    style = "@media print{.pf{page-break-after:always}}"
    style += ".t{position:absolute}.fs0{font-size:10px}.fs1{font-size:16px}.pc{display:none}"
    style += "".join(f".y{line}{{bottom:{800 - 12 * line}px}}" for line in range(9))
    pages = [
        [(0, 1, "Riesgo de crédito"), (2, 0, "El banco mide cada año la probabi-"), (3, 0, "lidad de impago de todos")],
        [(0, 0, "sus clientes."), (2, 0, 'La mor<span class="_ _0"/>osidad bajó en el conjunto'), (3, 0, "del año.")],
    ]
    body = "".join(
        f'<div id="pf{number}" class="pf"><div class="pc">'
        + "".join(f'<div class="t y{line} fs{size}">{text}</div>' for line, size, text in lines)
        + "</div></div>"
        for number, lines in enumerate(pages, 1)
    )
    record = read_record("a.xhtml", f"<html><head><style>{style}</style></head><body>{body}</body></html>".encode())
    assert record.paragraphs.select("kind", "page", "text").rows() == [
        ("heading", 1, "Riesgo de crédito"),
        ("prose", 1, "El banco mide cada año la probabilidad de impago de todos sus clientes."),
        ("prose", 2, "La morosidad bajó en el conjunto del año."),
    ]


HEADERS = [
    "<SEC-DOCUMENT>1.txt\n<SEC-HEADER>\n{}</SEC-HEADER>\n",
    "-----BEGIN PRIVACY-ENHANCED MESSAGE-----\n<IMS-DOCUMENT>1.txt\n<IMS-HEADER>\n{}</IMS-HEADER>\n",
    "<SUBMISSION>\n<TYPE>10-K\n<PERIOD>19951231\n<FILING-DATE>19960301\n<FILER>\n"
    "<CONFORMED-NAME>LAPUTA SAVINGS INC /DE/\n<CIK>0000001234\n<ASSIGNED-SIC>6035\n",
]
FIELDS = """CONFORMED SUBMISSION TYPE:\t10-K\nCONFORMED PERIOD OF REPORT:\t19951231\nFILED AS OF DATE:\t19960301\nFILER:
\tCOMPANY CONFORMED NAME:\tLAPUTA SAVINGS INC /DE/\n\tCENTRAL INDEX KEY:\t0000001234
\tSTANDARD INDUSTRIAL CLASSIFICATION:\tSAVINGS INSTITUTION [6035]\n"""
DOCUMENTS = "".join(
    f"<DOCUMENT>\n<TYPE>{kind}\n<TEXT>\n{body}\n</TEXT>\n</DOCUMENT>\n"
    for kind, body in [
        ("10-K", "Laputa Savings lends to the people of the island and\n<PAGE> 2\ntakes their deposits."),
        ("GRAPHIC", "begin 644 logo.jpg\nM_]C_X  02D9)1@ !\nend"),
        ("EX-99", "<PDF>\nbegin 644 letter.pdf\nM_]C_X"),
        ("EX-21", "<html><p>It has no subsidiaries.</p></html>"),
    ]
)


@pytest.mark.parametrize("header", HEADERS)
def test_an_edgar_submission_gives_its_header_and_its_text_documents(header):
    record = read_record("a.txt", (header.format(FIELDS) + DOCUMENTS).encode())
    assert record.paragraphs["text"].to_list() == [
        "Laputa Savings lends to the people of the island and takes their deposits.",
        "Exhibit 21",
        "It has no subsidiaries.",
    ]
    profile = record.profile
    assert (profile.company, profile.cik, profile.form) == ("Laputa Savings", "0000001234", "10-K")
    assert (profile.year, profile.sector, record.warnings) == (1995, "bank", [])


@pytest.mark.parametrize("text", [HEADERS[2] + DOCUMENTS[:70], "<html><body><p>Sales rose and then"])
def test_markup_that_is_cut_short_is_read_with_a_warning(text):
    assert len(read_record("a.txt", text.encode()).warnings) == 1


def word_file():
    document = docx.Document()
    document.core_properties.title = "Contrato de limpieza"
    document.add_heading("Objeto")
    paragraph = document.add_paragraph("El contratista limpiará ")
    paragraph.add_run("<todas>").bold = True
    paragraph.add_run(" oculto").font.hidden = True
    paragraph.add_run(" las oficinas.")
    document.add_paragraph("Los lunes.", style="List Bullet")
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, ["Precio", "1.200"], strict=True):
        cell.text = text
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()


def test_word_files_keep_their_structure():
    assert kinds_and_texts("a.docx", word_file()) == [
        ("heading", "Objeto"),
        ("prose", "El contratista limpiará <todas> las oficinas."),
        ("list_item", "Los lunes."),
        ("table", "Precio | 1.200"),
    ]
    assert read_record("a.docx", word_file()).profile.title == "Contrato de limpieza"


def test_markdown_loses_its_marks():
    text = "---\ntitle: Annual letter\n---\n# Debt\n\n**Net debt** [fell](x.html).\n\n- One.\n\n|a|b|\n|-|-|\n|1|2|\n"
    expected = [("heading", "Debt"), ("prose", "Net debt fell."), ("list_item", "One."), ("table", "a | b\n1 | 2")]
    assert kinds_and_texts("a.md", text) == expected
    assert read_record("a.md", text.encode()).profile.title == "Annual letter"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_is_read_as_windows_saves_it(encoding):
    text = "La compañía pagó 5 € por “acción”."
    assert kinds_and_texts("a.txt", text.encode(encoding)) == [("prose", text)]


def test_the_content_decides_the_format():
    assert kinds_and_texts("a.txt", word_file())[0] == ("heading", "Objeto")
    assert kinds_and_texts("a.txt", "<html><h1>Debt</h1></html>") == [("heading", "Debt")]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"", "empty"),
        ("a.txt", b"\xef\xbb\xbf \n", "no text"),
        ("a.html", b"<html><script>draw()</script></html>", "no text"),
        ("a.pdf", b"<html><body>404 Not Found</body></html>", "web page"),
        ("a.docx", word_file()[:900], "cut short"),
        ("a.docx", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "encrypted"),
        ("a.txt", b"\x89PNG\r\n\x1a\n", "PNG image"),
        ("a.txt", bytes(range(128)) * 9, "binary"),
        ("a.txt", bytes(range(256)) * 9, "not text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_its_cause(name, content, cause):
    with pytest.raises(UnreadableFile, match=f"^{name}: .*{cause}"):
        read_record(name, content)


def test_text_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CHARACTERS", 10)
    with pytest.raises(UnreadableFile, match="limit is 10"):
        read_record("a.txt", b"Sales rose a great deal.")
