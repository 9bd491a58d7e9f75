"""What each piece is: prose, a list item, a footnote, a heading, part of a table or figure, or of the contents."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from finatlas.loader.reading.pdf.page import BULLET, CELL, ITEM_MARK, LETTER, WORD, Page
from finatlas.loader.reading.pdf.pieces import Piece, ends_in_link, is_bold, is_finished

_LEADER = re.compile(r"(?:[._·…] ?){5}")
_PAGE_REFERENCE = re.compile(r"[^\W\d_][^|]{0,3}(?: \| | |[._·…] ?)(?:p\. ?)?(\d{1,3})$")
_SECTION_NUMBER = re.compile(r"(?:\d\d?(?:\.\d\d?){0,5}|[IVX]{1,5}|[A-Z])[.)]?-? ")
_CAPTION = re.compile(
    r"(?i)(?:table|tabla|cuadro|tableau|figure|figura|gr[aá]fic[oa]|graphique|chart|note|nota|item|section|article|"
    r"art[ií]culo|cl[aá]usula|anexo|annexe|cap[ií]tulo|chapitre) [\dIVX]"
)
_SOURCE = re.compile(r"(?i)(?:sources?|fuentes?) ?:")
_LOWER_CASE_WORD = re.compile(r" [a-zà-ÿ]")
_LONGEST_CELL = 60  # words; more is prose that happens to stand in a grid


@dataclass(frozen=True)
class BodyType:
    size: float
    font: bytes

    @classmethod
    def of(cls, pages: list[Page]) -> "BodyType":
        """The type in which most of the running text is set."""
        characters: Counter[tuple[float, bytes]] = Counter()
        for page in pages:
            for line in page.lines:
                weight = 0.05 if line.is_row or len(line.text) < 30 else 1
                characters[round(line.size, 1), line.font] += int(20 * weight * len(line.text))
        return cls(*max(characters, key=characters.__getitem__, default=(10.0, b"")))


def classify(pieces: list[Piece], page: Page, body: BodyType) -> None:
    """Set the kind of each piece of a page."""
    for piece in pieces:
        piece.kind = _kind(piece, page, body)
    written = sorted(pieces, key=lambda piece: piece.lines[0].order)
    _mark_cells(written, page)
    _mark_contents(written)


def _kind(piece: Piece, page: Page, body: BodyType) -> str:
    first, text, words = piece.lines[0], piece.text, piece.words
    if first.is_row or not WORD.search(text):
        return "table"
    finished, is_small = is_finished(text), piece.size < 0.9 * body.size
    is_marked = first.is_item or bool(ITEM_MARK.match(text))
    lower_case = len(_LOWER_CASE_WORD.findall(text, 0, 400))
    if first.is_note or (is_small and text[0] != BULLET and (is_marked or text[0].isdigit())):
        is_low = first.is_note or is_marked or piece.top > 0.7 * page.height
        if is_low and (finished or lower_case >= 3):
            return "footnote"
    if _is_heading(piece, body, finished, lower_case):
        return "heading"
    if is_marked and (finished or words > 2 or text[0] == BULLET):
        return "list_item"
    if _SOURCE.match(text) and words < 20:
        return "table"
    if (finished and (lower_case or words > 6)) or (words > 15 and lower_case > words / 3) or words > 30:
        return "footnote" if piece.size < 0.8 * body.size and piece.top > 0.8 * page.height else "prose"
    return "table"


def _is_heading(piece: Piece, body: BodyType, finished: bool, lower_case: int) -> bool:
    text, first, last = piece.text, piece.lines[0], piece.lines[-1]
    if piece.words > 28 or len(piece.lines) > 4 or (text[0].islower() and not ITEM_MARK.match(text)):
        return False
    is_large = piece.size > 1.12 * body.size
    is_strong = is_bold(first.font) and is_bold(last.last_font) and not is_bold(body.font)
    is_numbered = bool(_SECTION_NUMBER.match(text) or _CAPTION.match(text))
    if finished:
        is_title = text.isupper() or (is_numbered and (is_large or is_strong)) or (is_strong and lower_case < 2)
        return is_title and piece.words <= 16
    if text[0] == BULLET:
        return (is_large or is_strong or text.isupper()) and not ends_in_link(text)
    if piece.size < 0.85 * body.size and not _CAPTION.match(text):
        return False
    is_distinct = first.font == last.last_font != body.font and piece.words <= 16
    return (is_large or is_strong or is_distinct or text.isupper() or is_numbered) and not ends_in_link(text)


def _mark_cells(written: list[Piece], page: Page) -> None:
    """Find tables of text: the file writes them row by row, so that pieces side by side follow each other."""
    rows: list[list[Piece]] = []
    for at, piece in enumerate(written[1:], 1):
        before = written[at - 1]
        if before.right > piece.left:
            continue
        cell = [before]  # the pieces of the cell to the left, from the bottom up
        for other in reversed(written[max(0, at - 6) : at - 1]):
            if other.right > piece.left or not piece.top - 2 < other.bottom < cell[-1].top:
                break
            cell.append(other)
        if cell[-1].top < piece.bottom + 3 * piece.size and piece.top < before.bottom + piece.size:
            if rows and any(rows[-1][-1] is other for other in cell):
                rows[-1] += [other for other in reversed(cell) if other is not rows[-1][-1]] + [piece]
            else:
                rows.append([*reversed(cell), piece])
    for row in rows:
        for piece in row:
            if piece.kind == "heading" and len(row) > 2:
                piece.kind = "table"
    rows = [row for row in rows if _could_be_cells(row, page)]
    for upper, lower in pairwise(rows):
        is_aligned = any(abs(a.left - b.left) < 2 * a.size for a in upper[1:][-6:] for b in lower[1:][-6:])
        if is_aligned and lower[0].top > upper[0].top:
            top, bottom = min(piece.top for piece in upper), max(piece.bottom for piece in lower)
            start, end = upper[0].lines[0].order, lower[-1].lines[0].order
            for piece in written:
                is_inside = start <= piece.lines[0].order <= end and top <= piece.top <= bottom
                if is_inside and piece.words <= _LONGEST_CELL and piece.right - piece.left < 0.6 * page.width:
                    piece.kind = "table"


def _could_be_cells(row: list[Piece], page: Page) -> bool:
    """Not two columns of prose, nor prose with its heading beside it."""
    first = row[0]
    is_label = first.right - first.left < 0.3 * page.width and first.words < 25
    has_three_columns = len({round(piece.left / 20) for piece in row}) > 2
    return is_label and (has_three_columns or max(piece.words for piece in row) <= _LONGEST_CELL)


def _mark_contents(written: list[Piece]) -> None:
    """A table of contents is a run of titles that end in rising page numbers."""
    entries = [
        (at, int(match[1]), bool(_LEADER.search(line.text)))
        for at, piece in enumerate(written)
        for line in piece.lines
        if line.text[-1].isdigit()
        and line.text.count(CELL) <= 2
        and (match := _PAGE_REFERENCE.search(re.sub(r"[._·… |]{4,}", " ", line.text)[-14:]))
    ]
    if len(entries) < 5:
        return
    rising = sum(before[1] <= after[1] for before, after in pairwise(entries)) / (len(entries) - 1)
    spanned = written[entries[0][0] : entries[-1][0] + 1]
    lettered = sum(bool(LETTER.search(line.text)) for piece in spanned for line in piece.lines)
    has_leaders = sum(entry[2] for entry in entries) > len(entries) / 2
    if rising >= (0.7 if has_leaders else 0.85) and len(entries) > 0.3 * lettered:
        for piece in spanned:
            piece.kind = "contents"
