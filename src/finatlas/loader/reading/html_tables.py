"""Tell tables of figures from the tables that only lay out bullets, titles and prose."""

import re
from dataclasses import dataclass, replace
from itertools import groupby

from finatlas.loader.reading.paragraphs import BULLETS


@dataclass(frozen=True, slots=True)
class Piece:
    """A run of text between two of a browser's line starts, with how it looks."""

    text: str
    kind: str
    page: int
    emphasised: bool = False
    size: float | None = None
    top: float | None = None  # if absolutely positioned


Cell = list[Piece]

_BULLET = re.compile(rf"[{BULLETS}\x95*o§Ÿl–—-]")
_NUMBERING = re.compile(
    r"(?i:item|note|section|art[ií]culo|article)?\s*\(?(?:[0-9.]{1,8}[A-C]?|[a-z]|[ivx]{1,5})[.)]|\*+"
)
_FIGURE = re.compile(r"[-–—$€£(\s]*[0-9][0-9.,\s%)–-]*")
_SYMBOL_CELLS = re.compile(r"(?<=[$€£(]) \| | \| (?=[%)]+(?: \||$))")
_PAGE_AT_END = re.compile(r"\| (?:[A-Z]-)?([0-9]{1,3})$")


def flatten_table(rows: list[list[Cell]]) -> list[Piece]:
    rows = [cells for row in rows if (cells := [cell for cell in row if cell])]
    read = [_as_running_text(row) for row in rows]
    has_columns = any(pieces is None and len(row) > 1 for row, pieces in zip(rows, read, strict=True))
    flat: list[Piece] = []
    for is_data, group in groupby(zip(rows, read, strict=True), key=lambda pair: pair[1] is None):
        if is_data and has_columns:
            flat.append(_table([row for row, _ in group]))
        else:
            flat += [piece for row, pieces in group for piece in pieces or row[0]]
    return flat


def _as_running_text(row: list[Cell]) -> list[Piece] | None:
    first = row[0][0]
    if len(row) == 2 and len(row[0]) == 1 and not _FIGURE.fullmatch(row[1][0].text):
        body, *rest = row[1]
        if _BULLET.fullmatch(first.text):
            return [replace(body, kind="list_item"), *rest]
        if _NUMBERING.fullmatch(first.text):
            return [replace(body, text=f"{first.text} {body.text}"), *rest]
    pieces = [piece for cell in row for piece in cell]
    has_figures = sum(bool(_FIGURE.fullmatch(cell[0].text)) for cell in row) > 1
    if any(piece.kind == "table" for piece in pieces) or (not has_figures and any(map(_is_prose, pieces))):
        # The short cell beside a text is its title, as in a glossary or a summary of terms.
        titled = len(row) > 1 and len(row[0]) == 1 and first.kind == "prose" and not _is_prose(first)
        return [replace(first, emphasised=True), *pieces[1:]] if titled else pieces
    return None


def _is_prose(piece: Piece) -> bool:
    return len(piece.text) > 200 or (len(piece.text) > 60 and piece.text.endswith("."))


def _table(rows: list[list[Cell]]) -> Piece:
    cells = ([" ".join(" ".join(piece.text for piece in cell).split()) for cell in row] for row in rows)
    lines = [_SYMBOL_CELLS.sub("", " | ".join(row)) for row in cells]
    pages = [int(found[1]) for line in lines if line.count("|") <= 2 and (found := _PAGE_AT_END.search(line))]
    is_contents = len(pages) >= max(5, 0.6 * len(lines)) and pages == sorted(pages)
    first = rows[0][0][0]
    return (
        Piece(" ".join(lines), "contents", first.page) if is_contents else Piece("\n".join(lines), "table", first.page)
    )
