"""The step that all formats share: blocks become mended paragraphs of bounded length, under their headings."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import polars as pl

from finatlas.loader.reading.blocks import PAGE_BREAK, Block
from finatlas.loader.reading.limits import MAX_PARAGRAPH_CHARACTERS
from finatlas.loader.reading.mending import mend
from finatlas.loader.record import PARAGRAPHS

BULLETS = r"•●○◦▪■□▫‣⁃∙·►▶➢➤→✓✔❖◆♦\ue000-\uf8ff"
_MAX_HEADING_CHARACTERS = 300
# Where to cut a long paragraph, best first: a row's end, a sentence's, a clause's, a word's.
_CUTS = [re.compile(cut) for cut in (r"\n", r"(?<=[a-zà-ÿ)”]{3}[.!?]) (?=[A-ZÀ-Ý¿“«(])", r"(?<=[;:.]) ", " ")]
_COLUMNS = {name: PARAGRAPHS[name] for name in ("text", "kind", "page")}


def to_paragraphs(blocks: Sequence[Block]) -> pl.DataFrame:
    """record.PARAGRAPHS, with no language yet."""
    texts = [_mark_breaks(block) if block.page_breaks else block.text for block in blocks]
    rows = pl.DataFrame([texts, [b.kind for b in blocks], [b.page for b in blocks]], schema=_COLUMNS, orient="col")
    text, kind = pl.col("text"), pl.col("kind")
    bullet = f"^[{BULLETS}][{BULLETS} ]*"
    tidy = text.str.replace_all(r" \n ?|\n ", "\n").str.strip_chars(" \n")
    rows = (
        rows.with_columns(text=mend(rows["text"]))
        .with_columns(text=tidy)
        .with_columns(
            text=pl.when(kind == "table").then(text).otherwise(text.str.replace_all("\n", " ", literal=True)),
            kind=pl.when((kind == "prose") & text.str.contains(bullet))
            .then(pl.lit("list_item"))
            .when((kind == "heading") & (text.str.len_chars() > _MAX_HEADING_CHARACTERS))
            .then(pl.lit("prose"))
            .otherwise(kind),
        )
        .with_columns(text.str.replace(bullet, ""))
        .filter(text.str.contains(r"[\p{L}\p{N}]"))
    )
    return _cut_and_page(rows).select(
        pl.int_range(pl.len(), dtype=pl.UInt32).alias("position"),
        "page",
        "page_breaks",
        "kind",
        pl.when(kind == "heading").then(text).shift().forward_fill().alias("heading"),
        pl.lit(None, pl.String).alias("language"),
        "text",
    )


def _mark_breaks(block: Block) -> str:
    edges = [0, *block.page_breaks, len(block.text)]
    return PAGE_BREAK.join(block.text[start:end] for start, end in pairwise(edges))


def _cut_and_page(rows: pl.DataFrame) -> pl.DataFrame:
    """Only the few paragraphs that are too long or cross a page are handled one by one."""
    text = pl.col("text")
    special = (text.str.len_chars() > MAX_PARAGRAPH_CHARACTERS) | text.str.contains(PAGE_BREAK, literal=True)
    rows = rows.with_row_index("block").with_columns(page_breaks=pl.lit([], PARAGRAPHS["page_breaks"]))
    pieces = [
        (block, piece, kind, piece_page, breaks)
        for block, whole, kind, page, _ in rows.filter(special).iter_rows()
        for piece, piece_page, breaks in _paged(_cut(whole), page)
    ]
    cut = pl.DataFrame(pieces, schema=rows.schema, orient="row")
    return pl.concat([rows.filter(~special), cut]).sort("block", maintain_order=True)


def _cut(text: str) -> Iterator[str]:
    start, limit = 0, MAX_PARAGRAPH_CHARACTERS
    while len(text) - start > limit:
        # Cutting a little early keeps the last piece from being a stub.
        earliest = start + min((len(text) - start) // 2, limit * 2 // 3)
        found = next(filter(None, (cut.search(text, earliest, start + limit) for cut in _CUTS)), None)
        end, following = found.span() if found else (start + limit, start + limit)
        yield text[start:end]
        start = following
    yield text[start:]


def _paged(pieces: Iterator[str], page: int | None) -> Iterator[tuple[str, int | None, list[int]]]:
    for piece in pieces:
        text, breaks = "", []
        for part in piece.split(PAGE_BREAK):
            text += part.lstrip() if not text or text[-1].isspace() else part
            breaks.append(len(text))
        text = text.rstrip()
        breaks.pop()
        if text:
            inside = [offset for offset in breaks if 0 < offset < len(text)]
            yield (text, None, []) if page is None else (text, page + breaks.count(0), inside)
        page = None if page is None else page + len(breaks)
