"""From pieces in reading order to blocks: paragraphs joined across columns and pages, and tables put together."""

import re
from dataclasses import dataclass
from itertools import groupby

from finatlas.loader.reading.blocks import PAGE_BREAK, Block
from finatlas.loader.reading.pdf.page import BULLET, CELL, ITEM_MARK, WORD
from finatlas.loader.reading.pdf.pieces import (
    Piece,
    ends_in_company_form,
    ends_in_link,
    is_finished,
    is_last_item_but_one,
)

_RUNNING = ("prose", "list_item")
_LEADER = re.compile(r"(?: ?[._·…]){4,}")
_NOTE_NUMBER = re.compile(r"\(?(\d\d?)\)? ?(?=[A-ZÀ-Ý])")
_DASH = re.compile(r"^[-–—−] ")


@dataclass(slots=True)
class _Paragraph:
    kind: str
    pieces: list[Piece]
    is_closed: bool = False  # a heading has come since


def to_blocks(pieces: list[Piece]) -> list[Block]:
    """`pieces` are those of the whole document."""
    blocks: list[Block] = []
    for (kind, page), group in groupby(_join(pieces), lambda paragraph: (paragraph.kind, paragraph.pieces[0].page)):
        if kind == "table":
            blocks.append(Block(_table_text([piece for cell in group for piece in cell.pieces]), kind, page))
        elif kind == "contents":
            blocks += [Block(_LEADER.sub("", _text(entry).replace(CELL, " ")), kind, page) for entry in group]
        else:
            blocks += [Block(_text(paragraph), kind, page) for paragraph in group]
    return blocks


def _join(pieces: list[Piece]) -> list[_Paragraph]:
    paragraphs: list[_Paragraph] = []
    recent: list[_Paragraph] = []  # those that a later piece may continue
    for piece in pieces:
        continued = _continued(recent, piece, paragraphs[-1]) if recent else None
        if continued:
            continued.pieces.append(piece)
            continued.is_closed = False
            if continued.kind not in (*_RUNNING, "footnote"):
                continued.kind = "prose"
            recent = [*(other for other in recent if other is not continued), continued]
            continue
        for paragraph in recent if piece.kind == "heading" else ():
            paragraph.is_closed = True
        paragraphs.append(_Paragraph(piece.kind, [piece]))
        if piece.kind in (*_RUNNING, "footnote") or _could_open_prose(piece):
            recent = [*recent[-7:], paragraphs[-1]]
    return paragraphs


def _could_open_prose(piece: Piece) -> bool:
    """One line at the foot of a column looks like a label until its sequel turns up."""
    return piece.words >= 6 and not piece.lines[0].is_row and not piece.text.isupper() and piece.kind != "contents"


def _continued(recent: list[_Paragraph], piece: Piece, latest: _Paragraph) -> _Paragraph | None:
    """The paragraph that this piece takes up again after a column's end, a page's end or a figure."""
    first = piece.lines[0]
    if first.is_row or first.is_item or first.is_note or piece.text[0] == BULLET or piece.kind == "contents":
        return None
    if not WORD.search(piece.text) or (piece.kind == "table" and not is_finished(piece.text) and piece.words < 6):
        return None
    is_lower_case = piece.text.lstrip('(“«" ')[:1].islower() and not ITEM_MARK.match(piece.text)
    for paragraph in reversed(recent):
        last = paragraph.pieces[-1]
        if piece.page - last.page > 1:
            break
        if abs(last.size - piece.size) > 0.06 * piece.size:
            continue
        is_adjacent = paragraph is latest or len(paragraph.pieces) > 1
        has_moved = piece.page > last.page or (piece.top < last.bottom and piece.left > last.right - last.size)
        if paragraph.kind not in (*_RUNNING, "footnote"):
            if has_moved and piece.kind == "prose" and (is_lower_case or (ends_in_link(last.text) and is_adjacent)):
                return paragraph
            continue
        if _runs_on(paragraph, piece, is_lower_case, has_moved, is_adjacent):
            return paragraph
        if not is_lower_case or not has_moved:
            break
    return None


def _runs_on(paragraph: _Paragraph, piece: Piece, is_lower_case: bool, has_moved: bool, is_adjacent: bool) -> bool:
    last = paragraph.pieces[-1]
    if is_finished(last.text):
        is_pause = last.text[-1] == ";" and paragraph.kind == "prose" and len(last.lines) > 1
        return is_lower_case and has_moved and last.is_full and (is_pause or ends_in_company_form(last.text))
    is_item_end = last.text.endswith(",") or is_last_item_but_one(last.text)
    if is_lower_case:
        return (has_moved and (last.is_full or not is_item_end)) or (
            not is_item_end and (last.is_full or ends_in_link(last.text))
        )
    is_item = ITEM_MARK.match(piece.text) and not (has_moved and ends_in_link(last.text) and not is_item_end)
    if piece.kind == "heading" or is_item:
        return False
    if piece.kind == "table" and not is_finished(piece.text):
        return False
    same_font = piece.lines[0].font == last.lines[-1].last_font
    if not has_moved:
        return same_font and is_adjacent and last.is_full and last.text[-1].isalpha() and ends_in_link(last.text)
    is_cut = not paragraph.is_closed and last.is_full and same_font and (len(last.lines) > 1 or last.words > 8)
    return ends_in_link(last.text) or (is_cut and (paragraph.kind == "prose" or is_finished(piece.text)))


def _text(paragraph: _Paragraph) -> str:
    parts, page = [], paragraph.pieces[0].page
    for piece in paragraph.pieces:
        parts.append(PAGE_BREAK * (piece.page - page) + "\n".join([line.text for line in piece.lines]))
        page = piece.page
    text = "\n".join(parts)
    if paragraph.kind == "footnote" and (number := _NOTE_NUMBER.match(text)):
        return text[number.end() :]
    return _DASH.sub("", text) if paragraph.kind == "list_item" else text


def _table_text(cells: list[Piece]) -> str:
    """Cells whose tops are level make a row. A cell's own lines stay together, so that its phrases survive."""
    rows: list[list[Piece]] = []
    for cell in sorted(cells, key=lambda cell: cell.top):
        if rows and cell.top < rows[-1][0].bottom:
            rows[-1].append(cell)
        else:
            rows.append([cell])
    return "\n".join(CELL.join(map(_cell_text, sorted(row, key=lambda cell: cell.left))) for row in rows)


def _cell_text(cell: Piece) -> str:
    text = "".join([line.text + ("\n" if line.text[-1] == "-" and not line.is_row else " ") for line in cell.lines])
    return _LEADER.sub("", text).strip(f"{BULLET} \n")
