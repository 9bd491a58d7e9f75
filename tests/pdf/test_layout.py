import random
import re
from itertools import zip_longest

import pytest
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from typesetting import HEIGHT, WIDTH, Typesetter, wrap

from finatlas.loader.reading.read import read_record
from finatlas.loader.sentences import split_sentences

SUBJECTS = ["board", "auditor", "treasury", "committee", "lender", "trustee", "regulator", "insurer", "tenant"]
TEXTS = [
    f"The {who} reviewed the net debt of the group and found that the {other} had kept it within the limits "
    f"that the {who} set at the start of the year, as the {other} had promised."
    for who, other in zip(SUBJECTS, SUBJECTS[1:] + SUBJECTS[:1], strict=True)
]


def read(pdf):
    return read_record("report.pdf", pdf.finish()).paragraphs


def kinds_and_texts(pdf):
    return read(pdf).select("kind", "text").rows()


@pytest.mark.parametrize("columns", [2, 3])
@pytest.mark.parametrize("written", ["by column", "across", "shuffled"])
@pytest.mark.parametrize("scale", [1, 3])
def test_columns_are_read_in_turn_however_the_file_writes_them(columns, written, scale):
    pdf, width, placed = Typesetter(scale), 500 // columns, []
    for column in range(columns):
        lines = [line for text in TEXTS[3 * column : 3 * column + 3] for line in [*wrap(text, width - 18), ""]]
        placed.append([(50 + column * width, 150 + 12.5 * at, line) for at, line in enumerate(lines) if line])
    groups = zip_longest(*placed) if written == "across" else placed
    lines = [line for group in groups for line in group if line]
    if written == "shuffled":
        random.Random(0).shuffle(lines)
    for line in lines:
        pdf.line(*line)
    assert read(pdf)["text"].to_list() == TEXTS[: 3 * columns]


@pytest.mark.parametrize("heading", ["Outlook", "The outlook for the group and its markets in the coming year"])
@pytest.mark.parametrize("upper_first", [True, False])
def test_columns_restart_under_a_heading(heading, upper_first):
    pdf = Typesetter()
    places = [(50, 150, TEXTS[0]), (310, 150, TEXTS[1]), (50, 260, TEXTS[2]), (310, 260, TEXTS[3])]
    for x, y, text in places if upper_first else sorted(places):
        pdf.paragraph(x, y, text, 235)
    pdf.heading(50, 235, heading)
    paragraphs = read(pdf)
    assert paragraphs["text"].to_list() == [*TEXTS[:2], heading, *TEXTS[2:4]]
    assert paragraphs["heading"].to_list()[3:] == [heading, heading]


def test_a_paragraph_runs_over_columns_a_footnote_and_a_page():
    pdf, whole = Typesetter(), " ".join(TEXTS[:4])
    lines = wrap(whole, 235)
    pdf.lines(50, 650, lines[:5])
    pdf.lines(310, 650, lines[5:9])
    pdf.line(50, 760, "(1) Net debt leaves out the leases.", 7)
    pdf.new_page()
    pdf.lines(50, 150, lines[9:])
    paragraphs = read(pdf)
    assert paragraphs.select("kind", "page").rows() == [("prose", 1), ("footnote", 1)]
    assert split_sentences(paragraphs).select("page", "text").rows() == [
        *zip([1, 1, 1, 2], TEXTS[:4], strict=True),
        (1, "Net debt leaves out the leases."),
    ]


@pytest.mark.parametrize("pages", [2, 9])
def test_furniture_is_removed(pages):
    pdf = Typesetter()
    for number, text in enumerate(TEXTS[:pages], 1):
        pdf.line(50, 40, "Quimera Bank annual report 2024", 8)
        if pages > 2:
            pdf.line(400, 40, "Risk" if number < 5 else "Outlook" if number < 9 else "Glossary", 8)
        pdf.line(280, 810, f"Page {number} of {pages}", 8)
        pdf.line(560, 400, "Risk", 8)
        pdf.paragraph(50, 150, text)
        pdf.canvas.rotate(90)
        pdf.canvas.drawString(300, -20, "Corporate governance")
        pdf.canvas.rotate(-45)
        pdf.canvas.drawString(400, 0, "Draft for the board")
        pdf.new_page()
    assert read(pdf)["text"].to_list() == TEXTS[:pages]


@pytest.mark.parametrize(
    "sentence", ["The net debt of the group fell by {} million.", "The same form is on each page."]
)
def test_text_that_repeats_is_not_furniture(sentence):
    pdf = Typesetter()
    for number in range(1, 7):
        pdf.heading(72, 72, f"Note {number}")
        pdf.line(72, 100, sentence.format(number))
        pdf.line(72, 400, sentence.format(number))
        pdf.new_page()
    assert read(pdf)["kind"].to_list() == ["heading", "prose", "prose"] * 6


@pytest.mark.parametrize(
    ("bullet", "font"), [("•", "Helvetica"), ("–", "Helvetica"), ("■", "ZapfDingbats"), ("o", "Courier")]
)
def test_bullets_open_list_items(bullet, font):
    pdf, items = Typesetter(), ["credit risk in the loan book;", "market risk, and", "liquidity risk"]
    pdf.line(50, 150, "The bank faces three risks:")
    for at, item in enumerate(items):
        pdf.line(60, 163 + 13 * at, bullet, font=font)
        pdf.line(72, 163 + 13 * at, item)
    assert kinds_and_texts(pdf) == [("prose", "The bank faces three risks:"), *(("list_item", item) for item in items)]


def test_footnote_calls_go_but_units_and_ordinals_stay():
    pdf, x = Typesetter(), 50
    parts = [("Net debt", -4, "1"), (" fell on the 2", -4, "nd"), (" day, as did CO", 2, "2"), (" for each m", -4, "2")]
    for text, shift, small in [*parts, (" that we let.", -4, "(12)")]:
        x = pdf.line(pdf.line(x, 150, text), 150 + shift, small, 6)
    pdf.line(pdf.line(50, 757, "1", 5), 760, " Before leases", 8)
    assert kinds_and_texts(pdf) == [
        ("prose", "Net debt fell on the 2nd day, as did CO2 for each m2 that we let."),
        ("footnote", "Before leases"),
    ]


def test_line_end_hyphens_are_mended():
    pdf = Typesetter()
    pdf.lines(
        50,
        150,
        ["The consolidated accounts show that amor-", "tisation rose, and so did the cost of long-", "term debt."],
    )
    assert (
        read(pdf)["text"].item()
        == "The consolidated accounts show that amortisation rose, and so did the cost of long-term debt."
    )


def test_double_spaced_text_is_parted_by_its_indents():
    pdf, y = Typesetter(), 150
    for text in TEXTS[:3]:
        first, *rest = wrap(text, 300)
        pdf.line(90, y, first)
        y = pdf.lines(60, y + 23, rest, pitch=2.3) - 10
    assert read(pdf)["text"].to_list() == TEXTS[:3]


def test_a_table_of_figures_keeps_its_rows():
    pdf = Typesetter()
    y = pdf.paragraph(50, 150, TEXTS[0])
    rows = [["Millions", "2024", "2023"], ["Net interest income", "8,924", "(1,200)"], ["Fees", "12.5%", "-"]]
    for at, row in enumerate(rows):
        for x, cell in zip((50, 350, 450), row, strict=True):
            pdf.line(x, y + 14 * at, cell)
    assert kinds_and_texts(pdf) == [("prose", TEXTS[0]), ("table", "\n".join(" | ".join(row) for row in rows))]


def test_a_table_of_text_gives_no_sentences():
    pdf = Typesetter()
    y = pdf.paragraph(50, 150, " ".join(TEXTS))
    for at, who in enumerate(SUBJECTS[:3]):
        cells = [
            who.title(),
            f"It is the {who} that sets the limits for each desk.",
            "They are reviewed at least once in a year.",
        ]
        for x, cell in zip((50, 200, 380), cells, strict=True):
            pdf.paragraph(x, y + 40 * at, cell, 140)
    paragraphs = read(pdf)
    assert split_sentences(paragraphs)["text"].to_list() == TEXTS
    assert "Auditor | It is the auditor that sets the limits for each desk. | They" in paragraphs["text"][-1]


@pytest.mark.parametrize("leader", ["", " " + "." * 60])
def test_contents_are_told_from_prose(leader):
    pdf = Typesetter()
    for at, who in enumerate(SUBJECTS):
        pdf.line(50, 150 + 16 * at, f"Report of the {who}{leader}")
        pdf.line(500, 150 + 16 * at, str(3 + 4 * at))
    assert set(read(pdf)["kind"]) == {"contents"}


@pytest.mark.parametrize("turn", ["page", 90, 180, 270])
def test_turned_pages_are_read(turn):
    pdf = Typesetter()
    if turn == "page":
        pdf.canvas._pageRotation = 180
    else:
        pdf.canvas.translate(WIDTH / 2, HEIGHT / 2)
        pdf.canvas.rotate(turn)
        pdf.canvas.translate(-WIDTH / 2, -HEIGHT / 2)
    pdf.paragraph(310, 300, TEXTS[1], 235)
    pdf.paragraph(50, 300, TEXTS[0], 235)
    assert read(pdf)["text"].to_list() == TEXTS[:2]


def test_a_drop_capital_joins_its_word():
    pdf = Typesetter()
    pdf.line(50, 175, "T", 42)
    pdf.paragraph(78, 150, TEXTS[0][1:], 235)
    assert read(pdf)["text"].to_list() == TEXTS[:1]


@pytest.mark.parametrize("seed", range(5))
def test_scattered_words_are_never_lost(seed):
    chance, pdf = random.Random(seed), Typesetter()
    words = [f"{who}{letter}" for who in SUBJECTS for letter in "abcdefgh"]
    for word in words:
        text = chance.choice(["{}", "• {}", "(a) {}.", "{} 12", "A {} of"]).format(word)
        pdf.line(chance.uniform(20, 480), chance.uniform(20, 820), text, chance.choice([6, 10, 14]))
    found = " ".join(read(pdf)["text"])
    assert [word for word in words if word not in found] == []


def test_drawn_bullets_and_superscript_characters():
    pdf, items = Typesetter(), ["the cost of credit risk¹ for each m²;", "the cost of market risk in the year"]
    for at, item in enumerate(items):
        pdf.canvas.circle(62, HEIGHT - 147 - 13 * at, 1.5, fill=True)
        pdf.line(72, 150 + 13 * at, item)
    assert kinds_and_texts(pdf) == [("list_item", item.replace("¹", "")) for item in items]


@pytest.mark.parametrize("heading", ["Section 3.10 Servicing Compensation.", "Nota (25) Impuestos", "Net debt"])
def test_headings_in_the_body_type(heading):
    pdf = Typesetter()
    pdf.line(50, 150, heading)
    pdf.paragraph(50, 172, TEXTS[0])
    assert kinds_and_texts(pdf) == [("heading", heading), ("prose", TEXTS[0])]


def test_numbered_lines_after_a_lead_in_are_items():
    pdf = Typesetter()
    pdf.lines(
        50, 150, ["The bidder loses its deposit if it:", "1. Does not sign the contract", "2. Withdraws its offer"]
    )
    assert read(pdf)["kind"].to_list() == ["prose", "list_item", "list_item"]


def test_a_font_without_ascent_and_descent_loses_no_letters():
    pdf = Typesetter(pageCompression=0)
    pdfmetrics.registerFont(TTFont("Vera", "Vera.ttf"))
    text = "Apply a happy gap policy as a paying group pays a jumpy agency."
    pdf.line(50, 150, text, font="Vera")
    content = re.sub(rb"(/(?:As|De)scent )(\S+)", lambda m: m[1] + b"1".ljust(len(m[2])), pdf.finish())
    assert read_record("a.pdf", content).paragraphs["text"].item() == text
