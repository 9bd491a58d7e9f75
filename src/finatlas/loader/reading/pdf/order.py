"""Reading order: cut the page along its white space, into columns where it has them and into bands elsewhere."""

from collections.abc import Callable

from finatlas.loader.reading.pdf.pieces import Piece

_DEEPEST = 40
_RUNNING = ("prose", "list_item")
Span = tuple[float, float]
Extent = Callable[[Piece], Span]


def in_reading_order(pieces: list[Piece], depth: int = 0) -> list[Piece]:
    if len(pieces) < 2:
        return pieces
    parts = _sections(pieces)
    if len(parts) == 1:
        parts = _split(pieces, _across)
    if len(parts) == 1 or depth > _DEEPEST:
        return _untangle(pieces)
    return [piece for part in parts for piece in in_reading_order(part, depth + 1)]


def _across(piece: Piece) -> Span:
    return piece.left, piece.right


def _down(piece: Piece) -> Span:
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


def _merge_spans(spans: list[Span]) -> list[Span]:
    """Merge overlapping spans; gutters lie between those that remain."""
    merged: list[Span] = []
    for left, right in sorted(spans):
        if merged and left <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(right, merged[-1][1]))
        else:
            merged.append((left, right))
    return merged


def _sections(pieces: list[Piece]) -> list[list[Piece]]:
    """Bands of the page, put together again where columns run through the white space between them."""
    bands = _split(pieces, _down)
    sections = [list(bands[0])]
    columns = _merge_spans([_across(piece) for piece in bands[0]])
    for at, band in enumerate(bands[1:], 1):
        own = [_across(piece) for piece in band]
        together = _merge_spans(columns + own)
        if len(together) > 1 and not (len(columns) > 1 and _restarts(sections[-1][-60:], bands[at : at + 3], together)):
            sections[-1] += band
            columns = together
        else:
            is_headed = len(sections[-1]) > 1 and len(bands[at - 1]) == 1 and bands[at - 1][0].kind == "heading"
            if is_headed:  # it heads what follows, rather than ending its column
                sections.append([sections[-1].pop()])
            sections.append(list(band))
            columns = _merge_spans(own)
    return sections


def _restarts(above: list[Piece], bands: list[list[Piece]], columns: list[Span]) -> bool:
    """Whether the columns start again at `bands[0]`, as under a heading too short to cross the gutter."""
    edge, next_edge = columns[0][1], columns[1][1]
    opening = [piece for piece in bands[0] if piece.right <= edge]
    if not opening:
        return False
    first, bottom = min(opening, key=_down), max(piece.bottom for piece in above)
    left = [piece for piece in above if piece.right <= edge and piece.kind in _RUNNING]
    right = [piece for piece in above if piece.left > edge and piece.kind in _RUNNING]
    if not right:
        return not left and len(above) > 5 and first.kind in _RUNNING  # text under a figure
    if first.kind == "footnote" and first.top - bottom > first.size:
        return True
    is_alone = all(piece.kind == "heading" and piece.right <= edge for piece in bands[0])
    below = [piece for band in bands[: 1 + is_alone] for piece in band if piece.kind in _RUNNING]
    second, second_below = ([piece for piece in part if edge < piece.left < next_edge] for part in (right, below))
    by_wording = _wording_restarts(left, second, second_below) if second else None
    if by_wording is not None:
        return by_wording
    # The file's own order tells, unless it runs line by line across the columns.
    sequel = min((piece.order for piece in below if piece.right <= edge), default=first.order)
    written_last = max((piece.lines[-1].order for piece in left), default=-1)
    if all(written_last < piece.order < sequel for piece in right):
        return True
    body = max(right, key=lambda piece: len(piece.text))
    resumes = any(piece.left > edge for band in bands[1:] for piece in band)
    is_level = abs(max(piece.bottom for piece in right) - bottom) < 4 * body.size
    return is_alone and resumes and is_level and first.size > 1.15 * body.size and first.top - bottom > 1.2 * body.size


def _wording_restarts(left: list[Piece], right: list[Piece], right_below: list[Piece]) -> bool | None:
    """A column that starts in mid-sentence must follow one that stops in mid-sentence. None if none does."""
    if left and _is_sequel(min(right, key=_down)):
        last = max(left, key=_down)
        if last.text.endswith("."):
            return False
        return True if last.is_full and last.text[-1] not in ":;" and right_below else None
    if right_below and _is_sequel(min(right_below, key=_down)) and max(right, key=_down).text.endswith("."):
        return True
    return None


def _is_sequel(piece: Piece) -> bool:
    return piece.kind == "prose" and piece.text[0].islower()


def _untangle(pieces: list[Piece]) -> list[Piece]:
    """No straight cut exists, as when text flows round a box: trust the file, which tends to keep a story together."""
    return sorted(pieces, key=lambda piece: piece.order)
