import random
import textwrap

import pytest

from finatlas.loader.reading.blocks import Block
from finatlas.loader.reading.limits import MAX_PARAGRAPH_CHARACTERS
from finatlas.loader.reading.mending import mend_texts
from finatlas.loader.reading.paragraphs import to_paragraphs
from finatlas.loader.reading.read import read_record
from finatlas.loader.record import PARAGRAPHS

RISK = (
    "The bank measures the credit risk of every borrower once a year, and more often where the loan is large or the "
    "borrower has been late with a payment. Limits are set by the Board."
)
PEOPLE = (
    "Most of our employees are covered by a collective agreement, which sets their pay and their working hours and "
    "gives each of them five days of training in every year of service with us."
)


def read(text, name="report.txt"):
    return read_record(name, text.encode()).paragraphs


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("width", "within", "between"), [(55, 1, 1), (55, 1, 2), (55, 2, 4), (999, 1, 1), (999, 1, 2)])
def test_paragraphs_are_restored_however_the_lines_were_broken(width, within, between, newline):
    written = ["Credit risk", RISK, PEOPLE, "Our people", PEOPLE, RISK]
    paragraphs = read((newline * between).join((newline * within).join(textwrap.wrap(p, width)) for p in written))
    assert paragraphs["text"].to_list() == written
    assert paragraphs["kind"].to_list() == ["heading", "prose", "prose"] * 2
    assert paragraphs["heading"][-1] == "Our people"
    assert paragraphs["page"].null_count() == len(written)


def test_tables_lists_and_contents_are_told_from_prose():
    contents = ["2 Highlights", "5 Our markets", "9 Strategy", "14 Financial review", "22 Governance", "31 Accounts"]
    table = ["Net debt at 31 March 1,204 (980)", "Cash 12.5 –"]
    paragraphs = read("\n".join([*contents, RISK, *table, PEOPLE, "• lower costs;", "• higher sales."]))
    assert paragraphs["kind"].to_list() == ["contents"] * 6 + ["prose", "table", "prose", "list_item", "list_item"]
    assert paragraphs["text"][7] == "Net debt at 31 March | 1,204 | (980)\nCash | 12.5 | –"
    assert paragraphs["text"][-1] == "higher sales."


def test_form_feeds_are_pages_and_a_paragraph_runs_across_their_headers():
    cut = RISK.index("borrower has")
    bodies = [f"{PEOPLE}\n{RISK[:cut]}", f"{RISK[cut:]}", "Sales rose.", "Costs fell."]
    text = "\f".join(f"Quimera plc | Review\n{body}\n{number}\n" for number, body in enumerate(bodies, 1))
    record = read_record("report.txt", text.encode())
    assert record.paragraphs.select("text", "page", "page_breaks").rows() == [
        ("Quimera plc | Review", 1, []),
        (PEOPLE, 1, []),
        (RISK, 1, [cut]),
        ("Sales rose.", 3, []),
        ("Costs fell.", 4, []),
    ]
    assert record.profile.pages == 4


def test_a_footer_glued_to_the_next_page_is_cut_off():
    pages = [f"Quimera plc Annual Report 2024 Sales in region {letter} rose.\n{RISK}" for letter in "ABCDEFGH"]
    text = " ".join(read("\n".join(pages))["text"])
    assert text.count("Annual Report") == 1
    assert text.count("Sales in region") == 8


@pytest.mark.parametrize(
    ("broken", "elsewhere", "mended"),
    [
        ("la finan-\nciación", "", "la financiación"),
        ("our co-\noperation", "in co-operation with", "our co-operation"),
        ("our co-\noperation", "in cooperation with", "our cooperation"),
        ("long-\nterm debt", "", "long-term debt"),
        ("short-\nand long-term", "", "short- and long-term"),
        ("Anglo-\nFrench", "", "Anglo-French"),
        ("de\xadri\xad\nvados", "", "derivados"),
        ("ﬁnancial eﬀort", "", "financial effort"),
        ("cre\u0301dito", "", "crédito"),
        ("Y ou may vote", "as you like", "You may vote"),
        ("T otal energy , gas", "", "Total energy, gas"),
        ("the B shares", "all shares", "the B shares"),
        ("grades B and C", "this and that and a band and more", "grades B and C"),
        ("profi t and cash ﬂ ow", "the fi nal dividend", "profit and cash flow"),
        ("un défi de taille", "les fl ux fi nanciers", "un défi de taille"),
        ("rose 1 .2 times", "", "rose 1.2 times"),
    ],
)
def test_words_are_mended_by_the_documents_own_spelling(broken, elsewhere, mended):
    assert mend_texts([broken, elsewhere])[0] == mended


def test_a_long_paragraph_is_cut_between_sentences_and_keeps_its_pages():
    first = " ".join([RISK] * 20)
    paragraphs = to_paragraphs([Block(f"{first} {PEOPLE * 1} {first}", page=7, page_breaks=(len(first) + 1,))])
    assert " ".join(paragraphs["text"]) == f"{first} {PEOPLE} {first}"
    assert all(len(text) <= MAX_PARAGRAPH_CHARACTERS and text.endswith(".") for text in paragraphs["text"])
    assert (paragraphs["page"][0], paragraphs["page"][-1]) == (7, 8)
    [(text, [offset])] = [row for row in paragraphs.select("text", "page_breaks").rows() if row[1]]
    assert text[offset:].startswith(PEOPLE[:20])


@pytest.mark.parametrize("name", ["noise.txt", "noise.md", "noise.html"])
def test_any_text_gives_well_formed_paragraphs(name):
    atoms = [
        "risk",
        "Deuda",
        "T",
        "é",
        "12",
        "3.5",
        "-",
        ".",
        "•",
        "\xad",
        "ﬁ",
        " ",
        " ",
        "  ",
        "\n",
        "\n\n",
        "\f",
        "\t",
    ]
    atoms += ["|", "#", "<p>", "<td>", "<table>", "</table>", "<br>", "<sup>", "<pre>", "x" * 700, "Annual Report"]
    for seed in range(25):
        rng = random.Random(seed)
        paragraphs = read("Start " + "".join(rng.choices(atoms, k=rng.choice([0, 3, 30, 300]))), name)
        assert paragraphs.schema == PARAGRAPHS
        for text, kind, breaks in paragraphs.select("text", "kind", "page_breaks").rows():
            assert 0 < len(text) <= MAX_PARAGRAPH_CHARACTERS
            lines = text.split("\n") if kind == "table" else [text]
            assert all(line == " ".join(line.split()) for line in lines), seed
            assert all(0 < offset < len(text) for offset in breaks)


def test_prose_that_ends_in_a_stray_number_is_no_table():
    assert read(f"{RISK}   12\n\n{PEOPLE}")["kind"].to_list() == ["prose", "prose"]
