"""Word documents: a figure with its table and the passages behind it, ready to paste into a report."""

import io
from typing import Any

import polars as pl
from docx import Document
from docx.document import Document as Brief
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Cm, Pt

from finatlas.errors import FinatlasError
from finatlas.exports.figure import readable
from finatlas.exports.svg import xml_text
from finatlas.exports.tables import plain_value

MOST_ROWS = 5000
_CITED_BY = ("company", "year", "document", "heading")


def brief(
    title: str,
    *,
    picture: bytes | None = None,
    caption: str = "",
    tables: dict[str, pl.DataFrame] | None = None,
    passages: pl.DataFrame | None = None,
) -> bytes:
    """A DOCX file. `passages` has `text`, and is cited by whichever of document, company, year and page it has."""
    document = _blank(title)
    if picture:
        shape = document.add_picture(io.BytesIO(picture), width=Cm(16))
        shape._inline.docPr.set("descr", xml_text(f"{title}. {caption}"))  # for screen readers
    for heading, table in (tables or {}).items():
        document.add_heading(heading, 1)
        _add_table(document, table)
    if passages is not None and passages.height:
        document.add_heading("Passages", 1)
        for passage in _checked(passages).iter_rows(named=True):
            _add_passage(document, passage)
    content = io.BytesIO()
    document.save(content)
    return content.getvalue()


def _blank(title: str) -> Brief:
    document = Document()
    section = document.sections[0]
    section.page_width, section.page_height = Cm(21), Cm(29.7)
    section.left_margin = section.right_margin = Cm(2.5)
    section.top_margin = section.bottom_margin = Cm(1.5)
    properties = document.core_properties
    properties.title, properties.author, properties.comments = xml_text(title)[:255], "", ""
    document.styles["Normal"].font.name, document.styles["Normal"].font.size = "Calibri", Pt(10)
    document.styles["Title"].font.size = Pt(16)
    document.add_heading(xml_text(title), 0)
    return document


def _checked(table: pl.DataFrame) -> pl.DataFrame:
    if table.height > MOST_ROWS:
        raise FinatlasError(f"{table.height:,} rows are more than the {MOST_ROWS:,} of a brief. Export them as XLSX.")
    return table


def _add_table(document: Brief, frame: pl.DataFrame) -> None:
    table = document.add_table(0, frame.width, style="Light List Accent 1")
    rows = [[name.replace("_", " ") for name in frame.columns]]
    rows += [[xml_text(readable(plain_value(value))) for value in row] for row in _checked(frame).iter_rows()]
    shares = [min(max(map(len, column)), 40) + 3 for column in zip(*rows, strict=True)]
    for column, share in zip(table.columns, shares, strict=True):
        column.width = Cm(16 * share / sum(shares))
    for texts in rows:
        for cell, text, kind in zip(table.add_row().cells, texts, frame.dtypes, strict=True):
            cell.text = text
            if kind.is_numeric():
                cell.paragraphs[0].alignment = WD_ALIGN_PARAGRAPH.RIGHT


def _add_passage(document: Brief, passage: dict[str, Any]) -> None:
    quote = document.add_paragraph(xml_text(passage["text"] or ""), style="Quote").paragraph_format
    quote.keep_with_next, quote.space_after = True, Pt(2)
    source = [str(passage[column]) for column in _CITED_BY if passage.get(column)]
    source += [f"p. {passage['page']}"] if passage.get("page") else []
    about = f"On {passage['about']}. " if passage.get("about") else ""
    document.add_paragraph(xml_text(about + ", ".join(source)), style="Caption")
