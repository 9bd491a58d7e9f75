"""Tables of text. A file writes a table row by row, so that pieces side by side follow each other in it."""

from itertools import pairwise

from finatlas.loader.reading.pdf.page import Page
from finatlas.loader.reading.pdf.pieces import Piece, is_finished

_LONGEST_CELL = 90  # words; more is prose that happens to stand in a grid

Row = list[Piece]


def mark_cells(written: list[Piece], page: Page, prose_width: float, body_size: float) -> None:
    """Mark the cells among pieces in the file's order. What is as wide and as large as prose stays prose."""

    def may_be_cell(piece: Piece) -> bool:
        is_wide = piece.width > (prose_width if piece.size > 0.88 * body_size else 0.4 * page.width)
        is_text = piece.kind != "table" and (is_wide or piece.size > 1.2 * body_size)
        return piece.words <= _LONGEST_CELL and not is_text

    rows = _rows(written)
    for row in rows:
        _mark_beside_figures(row, body_size)
    rows = [row for row in rows if _opens_with_label(row, body_size) and may_be_cell(row[0])]
    for upper, lower in pairwise(rows):
        if _is_grid(upper, lower):
            top, bottom = min(piece.top for piece in upper), max(piece.bottom for piece in lower)
            for piece in written:
                is_inside = piece.order >= upper[0].order and piece.left >= min(upper[0].left, lower[0].left) - 1
                is_inside &= piece.order <= lower[-1].order or piece.left >= lower[-1].left - 1
                if is_inside and top <= piece.top <= bottom and may_be_cell(piece):
                    piece.kind = "table"


def _rows(written: list[Piece]) -> list[Row]:
    rows: list[Row] = []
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
    return rows


def _mark_beside_figures(row: Row, body_size: float) -> None:
    """Column headers look like headings, and numbered rows like footnotes."""
    if all(piece.kind in ("heading", "table") for piece in row) and len(row) > 2:
        for piece in row:
            piece.kind = "heading" if piece.kind == "heading" and piece.size > 1.2 * body_size else "table"
    elif row[-1].kind == "table":
        for piece in row:
            if piece.size < 0.9 * body_size and not is_finished(piece.text):
                piece.kind = "table"


def _opens_with_label(row: Row, body_size: float) -> bool:
    """Not a heading over its column of prose, nor one beside it."""
    first = row[0]
    heads_prose = first.kind == "heading" and row[1].left < first.right and row[1].kind == "prose"
    return not heads_prose and (first.words < 25 or first.size < 0.95 * body_size)


def _is_grid(upper: Row, lower: Row) -> bool:
    gap = min(piece.top for piece in lower) - max(piece.bottom for piece in upper)
    columns = [[piece for piece in row[-12:] if piece.left > row[0].right] for row in (upper, lower)]
    is_aligned = any(a.left < b.right and b.left < a.right for a in columns[0] for b in columns[1])
    return is_aligned and lower[0].top > upper[0].top and gap < 8 * lower[0].size
