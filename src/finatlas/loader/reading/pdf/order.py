"""Reading order: cut the page along its white space, into columns where it has them and into bands elsewhere."""

from collections.abc import Callable

from finatlas.loader.reading.pdf.pieces import Piece

_DEEPEST = 40
Extent = Callable[[Piece], tuple[float, float]]


def in_reading_order(pieces: list[Piece], depth: int = 0) -> list[Piece]:
    if len(pieces) < 2:
        return pieces
    parts = _sections(pieces)
    if len(parts) == 1:
        parts = _split(pieces, _across)
    if len(parts) == 1 or depth > _DEEPEST:
        return _untangle(pieces)
    return [piece for part in parts for piece in in_reading_order(part, depth + 1)]


def _across(piece: Piece) -> tuple[float, float]:
    return piece.left, piece.right


def _down(piece: Piece) -> tuple[float, float]:
    return piece.top, piece.bottom


def _split(pieces: list[Piece], extent: Extent) -> list[list[Piece]]:
    """The groups that white space separates along one axis."""
    groups: list[list[Piece]] = []
    reach = float("-inf")
    for piece in sorted(pieces, key=extent):
        start, end = extent(piece)
        if start > reach:
            groups.append([])
        groups[-1].append(piece)
        reach = max(reach, end)
    return groups


def _merge_spans(spans: list[tuple[float, float]]) -> list[tuple[float, float]]:
    """Merge overlapping spans; gutters lie between those that remain."""
    merged: list[tuple[float, float]] = []
    for left, right in sorted(spans):
        if merged and left <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(right, merged[-1][1]))
        else:
            merged.append((left, right))
    return merged


def _sections(pieces: list[Piece]) -> list[list[Piece]]:
    """Bands of the page, put together again where columns run through the white space between them."""
    bands = _split(pieces, _down)
    sections = [bands[0]]
    columns = _merge_spans([_across(piece) for piece in bands[0]])
    for at, band in enumerate(bands[1:], 1):
        own = [_across(piece) for piece in band]
        together = _merge_spans(columns + own)
        if len(together) > 1 and not (len(columns) > 1 and _restarts(sections[-1], bands[at : at + 3], together)):
            sections[-1], columns = sections[-1] + band, together
        else:
            sections.append(band)
            columns = _merge_spans(own)
    return sections


def _restarts(above: list[Piece], bands: list[list[Piece]], columns: list[tuple[float, float]]) -> bool:
    """Whether the columns start again at `bands[0]`, under a heading too short to cross the gutter."""
    edge = columns[0][1]
    earlier = [piece for piece in above[-40:] if piece.left > edge and piece.kind != "table"]
    opening = [piece for piece in bands[0] if piece.right <= edge]
    if not earlier or not opening:
        return False
    first = min(opening, key=_down)
    bottom = max(piece.bottom for piece in above[-40:])
    if first.kind == "footnote" and first.top - bottom > first.size:
        return True
    # The file's own order tells, unless it runs line by line across the columns.
    left = [piece for piece in above[-40:] if piece.right <= edge]
    written_last = max(piece.lines[-1].order for piece in left) if left else -1
    if all(written_last < piece.lines[0].order < first.lines[0].order for piece in earlier):
        return len(left) != 1 or len(left[0].lines) > 1 or left[0].kind == "heading"
    body = max(earlier, key=lambda piece: len(piece.text))
    is_alone = all(piece.kind == "heading" and piece.right <= edge for piece in bands[0])
    resumes = any(piece.left > edge for band in bands[1:] for piece in band)
    is_level = abs(max(piece.bottom for piece in earlier) - bottom) < 4 * body.size
    return is_alone and resumes and is_level and first.size > 1.15 * body.size and first.top - bottom > 1.2 * body.size


def _untangle(pieces: list[Piece]) -> list[Piece]:
    """No straight cut exists, as when text flows round a box: trust the file, which tends to keep a story together."""
    return sorted(pieces, key=lambda piece: piece.lines[0].order)
