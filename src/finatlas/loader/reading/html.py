"""HTML, XHTML and inline XBRL, whether it flows or was converted from a PDF line by line."""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise
from statistics import median

import polars as pl
from selectolax.lexbor import LexborHTMLParser

from finatlas.loader.reading.blocks import PAGE_BREAK, Block, Content
from finatlas.loader.reading.contents_page import is_contents
from finatlas.loader.reading.html_tables import Piece
from finatlas.loader.reading.html_walk import visible_pieces
from finatlas.loader.reading.plain_text import ENDS_OPEN, ENDS_SENTENCE, NUMBERED_TITLE, read_plain_text
from finatlas.loader.reading.running_lines import drop_running_lines
from finatlas.loader.record import Profile

# XHTML may close any element in its start tag. An HTML parser would put the rest of the file inside it.
_SELF_CLOSED = re.compile(r"<(?!br|hr|img|meta|link|col|input)([a-zA-Z][\w:]*+)([^<>]*+)(?<=/)>")
_FACTS = {
    "company": ("dei:EntityRegistrantName", "ifrs-full:NameOfReportingEntityOrOtherMeansOfIdentification"),
    "cik": ("dei:EntityCentralIndexKey",),
    "form": ("dei:DocumentType",),
    "year": ("dei:DocumentFiscalYearFocus",),
}


def read_html(markup: str) -> Content:
    tree = LexborHTMLParser(_SELF_CLOSED.sub(r"<\1\2 ></\1>", markup))
    pieces = visible_pieces(tree)
    stated = _stated(tree)
    opened = re.search("<html", markup[:5000], re.IGNORECASE)
    cut_short = opened and not re.search("</(?:html|body)", markup[-50_000:], re.IGNORECASE)
    warnings = ["It has no closing </html> tag, so it may be cut short."] if cut_short else []
    if not _is_positioned(pieces):
        return Content(_flowing(pieces), stated, warnings)
    text = _as_lines(pieces)
    pages = text.count(PAGE_BREAK) + 1 if PAGE_BREAK in text else None
    return Content(read_plain_text(text), replace(stated, pages=pages), warnings)


def _stated(tree: LexborHTMLParser) -> Profile:
    facts = {}
    for field, names in _FACTS.items():
        if node := tree.css_first(", ".join(f'[name="{name}"]' for name in names)):
            facts[field] = " ".join(node.text().split())
    title = tree.css_first("title")
    year, cik = facts.get("year", ""), facts.get("cik", "")
    return Profile(
        title=" ".join(title.text().split()) if title else None,
        company=facts.get("company") or None,
        year=int(year) if re.fullmatch("[0-9]{4}", year) else None,
        cik=cik.zfill(10) if cik.isdigit() else None,
        form=facts.get("form") or None,
    )


def _is_positioned(pieces: list[Piece]) -> bool:
    placed = sum(len(piece.text) for piece in pieces if piece.top is not None and len(piece.text) < 250)
    return placed > sum(len(piece.text) for piece in pieces) / 2


def _as_lines(pieces: list[Piece]) -> str:
    """The text as its pages show it, with a blank line at each wider gap and each change of size."""
    pairs = list(pairwise(pieces))
    drops = [(piece.top or 0) - (above.top or 0) for above, piece in pairs]
    leading = median([drop for drop in drops if drop > 2] or [12])
    parts = [PAGE_BREAK * (pieces[0].page - 1), pieces[0].text]
    for (above, piece), drop in zip(pairs, drops, strict=True):
        if piece.page != above.page:
            parts.append(PAGE_BREAK * (piece.page - above.page))
        elif abs(drop) < leading / 3:
            parts.append(" ")
        else:
            restyled = piece.size != above.size or piece.emphasised != above.emphasised
            parts.append("\n\n" if restyled or not 0 < drop < 1.35 * leading else "\n")
        parts.append(piece.text)
    return "".join(parts)


def _flowing(pieces: list[Piece]) -> list[Block]:
    """Page breaks here are hints for a printer: they show where the headers are, and give no page numbers."""
    sizes: Counter[float] = Counter()
    for piece in pieces:
        sizes[piece.size or 0] += len(piece.text)
    body_size = max(sizes, key=lambda size: sizes[size], default=0)
    rows = pl.DataFrame(
        [
            (piece.text, piece.kind, piece.page, piece.emphasised, (piece.size or 0) > 1.15 * body_size > 0)
            for piece in pieces
        ],
        schema={"text": pl.String, "kind": pl.String, "page": pl.Int32, "emphasised": pl.Boolean, "large": pl.Boolean},
        orient="row",
    )
    if rows["page"].n_unique() > 2:
        rows = drop_running_lines(rows.with_columns(gap=0), only_at_edges=True)
    text, kind = pl.col("text"), pl.col("kind")
    listed = is_contents(rows["text"]) & (rows["kind"] != "table")
    rows = rows.with_columns(kind=pl.when(listed).then(pl.lit("contents")).otherwise(_kind()))
    broken_off = ~text.str.contains(ENDS_SENTENCE) & (text.str.len_chars() > 40) & (kind != "heading")
    goes_on = text.str.contains(r"^\p{Ll}+[^).]") | (text.str.contains(ENDS_OPEN).shift() & (kind.shift() == "prose"))
    joined = (kind == "prose") & kind.shift().is_in(["prose", "list_item"]) & broken_off.shift() & goes_on
    paragraphs = rows.group_by((~joined.fill_null(False)).cum_sum().alias("paragraph"), maintain_order=True)
    return [Block(*row[1:]) for row in paragraphs.agg(text.str.join("\n"), kind.first()).iter_rows()]


def _kind() -> pl.Expr:
    """Filings mark no headings or lists: a heading is a short line that stands out."""
    text, kind = pl.col("text"), pl.col("kind")
    length = text.str.len_chars()
    numbered = text.str.contains(NUMBERED_TITLE)
    capitals = ~text.str.contains(r"\p{Ll}")
    stands_out = pl.col("emphasised") | pl.col("large") | ((capitals | numbered) & (length < 90) & (kind == "prose"))
    is_sentence = text.str.contains(r"[.;,]$") & ((length > 60) | ~(numbered | capitals | pl.col("emphasised")))
    return (
        pl.when(~kind.is_in(["prose", "list_item"]))
        .then(kind)
        .when(stands_out & (length < 160) & ~is_sentence & text.str.contains(r"\p{L}{2}"))
        .then(pl.lit("heading"))
        .when(text.str.contains(r"^\([0-9]{1,2}\)") & kind.shift().is_in(["table"]))
        .then(pl.lit("footnote"))
        .when(text.str.contains(r"^\(?(?:[a-z]|[ivx]{1,4}|[0-9]{1,2})\)\s"))
        .then(pl.lit("list_item"))
        .otherwise(kind)
    )
