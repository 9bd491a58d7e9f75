"""What each piece is: prose, a list item, a footnote, a heading, part of a table or figure, or of the contents."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import median

from finatlas.loader.reading.pdf.cells import mark_cells
from finatlas.loader.reading.pdf.page import BULLET, CELL, ITEM_MARK, LETTER, WORD, Page
from finatlas.loader.reading.pdf.pieces import Piece, ends_in_company_form, ends_in_link, is_bold, is_finished

_LEADER = re.compile(r"(?:[._·…] ?){5}")
_PAGE_REFERENCE = re.compile(r"[^\W\d_][^|]{0,3}(?: \| | |[._·…] ?)(?:p\. ?)?(\d{1,3})$")
_SECTION_NUMBER = re.compile(r"(?:\d\d?(?:\.\d\d?){0,5}|[IVX]{1,5}|[A-Z])[.)]?-? ")
_CAPTION = re.compile(
    r"(?i)(?:table|tabla|cuadro|tableau|figure|figura|gr[aá]fic[oa]|graphique|chart|note|nota|item|section|article|"
    r"art[ií]culo|cl[aá]usula|anexo|annexe|cap[ií]tulo|chapitre) \(?[\dIVX]"
)
_NAMED_CLAUSE = re.compile(r"\w+(?: \w+)?(?:\.-?|:) [A-ZÀ-Ý]")  # "Quinta. Precios."
_SOURCE = re.compile(r"(?i)(?:sources?|fuentes?) ?:")
_LOWER_CASE_WORD = re.compile(r" [a-zà-ÿ]")


@dataclass(frozen=True)
class BodyType:
    size: float
    font: bytes
    column: float  # the usual length of a full line

    @classmethod
    def of(cls, pages: list[Page]) -> "BodyType":
        """The type in which most of the running text is set."""
        characters: Counter[tuple[float, bytes]] = Counter()
        for page in pages:
            for line in page.lines:
                weight = 0.05 if line.is_row or len(line.text) < 30 else 1
                characters[round(line.size, 1), line.font] += int(20 * weight * len(line.text))
        size, font = max(characters, key=characters.__getitem__, default=(10.0, b""))
        lines = (line for page in pages for line in page.lines if line.font == font and len(line.text) >= 30)
        return cls(size, font, median([line.right - line.left for line in lines if not line.is_row] or [0.0]))


def classify(pieces: list[Piece], page: Page, body: BodyType) -> None:
    """Set the kind of each piece of a page."""
    for piece in pieces:
        piece.kind = _kind(piece, page, body)
    written = sorted(pieces, key=lambda piece: piece.order)
    mark_cells(written, page, min(0.8 * body.column, 0.33 * page.width), body.size)
    _mark_labels(written, body)
    _mark_plain_headings(written, body)
    _mark_numbered_items(written, body)
    _mark_contents(written)


def _kind(piece: Piece, page: Page, body: BodyType) -> str:
    first, text, words = piece.lines[0], piece.text, piece.words
    if first.is_row or not WORD.search(text):
        return "table"
    finished, is_small = is_finished(text), piece.size < 0.9 * body.size
    is_marked = first.is_item or bool(ITEM_MARK.match(text))
    lower_case = len(_LOWER_CASE_WORD.findall(text, 0, 400))
    is_numbered = (is_marked and text[0] != BULLET) or (text[0].isdigit() and piece.top > 0.7 * page.height)
    if first.is_note or (is_small and is_numbered and (finished or lower_case >= 3)):
        return "footnote"
    if _is_heading(piece, body, finished, lower_case):
        return "heading"
    if is_small and not finished and words < 8:  # a legend
        return "table"
    if is_marked and (finished or words > 2 or text[0] == BULLET):
        return "list_item"
    if _SOURCE.match(text) and words < 20:
        return "table"
    is_sentence = finished and (lower_case or words > 6) and not (words < 4 and text[0].isdigit())
    is_like_prose = piece.size >= 0.97 * body.size and len(piece.lines) > 1 and first.font == body.font
    is_wordy = words > (10 if is_like_prose else 15) and lower_case > min(words, 60) / 2
    if is_sentence or is_wordy or words > max(30, 4 * len(piece.lines)):
        return "footnote" if piece.size < 0.8 * body.size and piece.top > 0.8 * page.height else "prose"
    return "table"


def _is_heading(piece: Piece, body: BodyType, finished: bool, lower_case: int) -> bool:
    text, first, last = piece.text, piece.lines[0], piece.lines[-1]
    if (
        piece.words > (45 if _SECTION_NUMBER.match(text) and is_bold(last.font) else 28)
        or len(piece.lines) > 7
        or (text[0].islower() and not ITEM_MARK.match(text))
    ):
        return False
    is_large = piece.size > 1.12 * body.size
    is_strong = is_bold(first.font) and is_bold(last.last_font) and not is_bold(body.font)
    is_numbered = bool(_SECTION_NUMBER.match(text) or _CAPTION.match(text))
    if finished and not ((is_large or is_strong) and piece.words < 12 and ends_in_company_form(text)):
        is_title = text.isupper() or (is_numbered and (is_large or is_strong)) or (is_strong and lower_case < 2)
        is_title |= bool(_CAPTION.match(text)) and lower_case <= piece.words / 3 and ". " not in text[16:]
        is_title |= is_strong and bool(_NAMED_CLAUSE.match(text))
        return is_title and piece.words <= 16
    if text[0] == BULLET:
        return (is_large or is_strong or text.isupper()) and not ends_in_link(text)
    if piece.size < 0.85 * body.size and not _CAPTION.match(text):
        return False
    is_distinct = first.font == last.last_font != body.font and piece.words <= 16
    return (is_large or is_strong or is_distinct or text.isupper() or is_numbered) and not ends_in_link(text)


def _mark_labels(written: list[Piece], body: BodyType) -> None:
    """What looks like a heading or a lead-in, but stands among the labels of a figure or the rows of a table."""
    for (kind, _), group in groupby(written, lambda piece: (piece.kind, round(piece.size))):
        run = list(group)
        if kind == "heading" and len(run) > 3 and run[0].size < 1.3 * body.size:
            for piece in run:
                piece.kind = "heading" if _SECTION_NUMBER.match(piece.text) else "table"
    for piece, following in pairwise(written):
        is_row_next = following.lines[0].is_row and 0 < following.top - piece.bottom < piece.size
        if is_row_next and piece.kind == "prose" and len(piece.lines) == 1 and piece.words < 7:
            piece.kind = "table"


def _mark_plain_headings(written: list[Piece], body: BodyType) -> None:
    """A short line right over prose heads it, even in the body's own type or in a section of small type."""
    for before, piece, following in zip([None, *written], written, written[1:], strict=False):
        first, last = piece.lines[0], piece.lines[-1]
        if following.kind not in ("prose", "list_item") or first.is_row or piece.words > 14 or piece.text[0] == BULLET:
            continue
        is_over = (
            -1 < (following.left - piece.left) / piece.size < 5 and 0 < following.top - piece.bottom < 2.2 * piece.size
        )
        if not is_over or piece.size < 0.98 * following.size:
            continue
        is_strong = is_bold(last.last_font) and not is_bold(body.font)
        if piece.kind == "table" and piece.text[0].isupper() and first.font == last.last_font:
            is_alone = len(piece.lines) == 1 and (before is None or before.kind != "table")
            piece.kind = "heading" if is_strong or is_alone or piece.size > 1.1 * following.size else "table"
        elif piece.kind == "list_item" and following.kind == "prose" and is_strong and piece.text[-1] != ":":
            piece.kind = "heading" if is_bold(first.font) or not is_finished(piece.text) else "list_item"


def _mark_numbered_items(written: list[Piece], body: BodyType) -> None:
    """A numbered line without a stop is an item, not a heading, where a lead-in or other items surround it."""
    for before, piece, following in zip(written, written[1:], [*written[2:], None], strict=False):
        if piece.kind != "heading" or not ITEM_MARK.match(piece.text):
            continue
        stands_out = is_bold(piece.lines[-1].last_font) or piece.size > 1.05 * body.size or piece.text.isupper()
        is_in_list = before.kind == "list_item" and (following is None or following.kind != "prose")
        if not stands_out and (before.text.endswith(":") or is_in_list):
            piece.kind = "list_item"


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
    is_varied = len({entry[1] for entry in entries}) >= max(3, len(entries) / 5)
    if is_varied and rising >= (0.7 if has_leaders else 0.85) and len(entries) > 0.3 * lettered:
        for piece in spanned:
            piece.kind = "contents"
