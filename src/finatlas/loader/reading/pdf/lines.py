"""From fragments to whole lines: rows of figures, justified lines, and items with their bullets."""

import re
from itertools import pairwise

from finatlas.loader.reading.pdf.page import BULLET, CELL, ITEM_MARK, WORD, Line

_FIGURE = re.compile(
    r"(?i)[-–—−+(<>$€£ ]{0,4}\d[-–\d.,'’/% ()$€£]*(?:p\.?[pb]\.?|bps?|pbs|pts?|x|m€?|bn|k€?)?\)?"
    r"|[-–—−$€£%)]{1,3}|n[./]?[admsc]\.?"
)
_LONE_MARK = re.compile(r"\S|\d\d?")
_LONGEST_TAB = 7  # from a list number to its text, in type sizes


def whole_lines(fragments: list[Line]) -> list[Line]:
    """Join the fragments that belong to one line. The result runs from the top of the page down."""
    lines = [line for row in _written_rows(_attach_drop_capitals(fragments)) for line in _join_written(row)]
    return [line for level in levels(lines) for line in _join_neighbours(level)]


def levels(lines: list[Line]) -> list[list[Line]]:
    """The lines that share a baseline, each group from left to right."""
    groups: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.base):
        if groups and line.base - groups[-1][0].base < 0.4 * min(line.size, groups[-1][0].size):
            groups[-1].append(line)
        else:
            groups.append([line])
    return [sorted(group, key=lambda line: line.left) if len(group) > 1 else group for group in groups]


def _attach_drop_capitals(fragments: list[Line]) -> list[Line]:
    """A paragraph's large first letter belongs to the highest of the lines beside it."""
    attached = set()
    for capital in [line for line in fragments if len(line.text) == 1 and line.size > 16 and line.text.isupper()][:20]:
        beside = [
            line
            for line in fragments
            if line.size < 0.6 * capital.size
            and capital.top < line.base < capital.base + line.size
            and capital.left < line.left < capital.right + 1.5 * line.size
        ]
        first = min(beside, key=lambda line: line.base, default=None)
        if first and len(first.text) > 15 and (first.text[0].islower() or first.text[:2].isupper()):
            first.text = capital.text + first.text
            attached.add(id(capital))
    return [line for line in fragments if id(line) not in attached]


def _written_rows(fragments: list[Line]) -> list[list[Line]]:
    """Fragments that follow each other in the file and along one line."""
    rows: list[list[Line]] = []
    for fragment in fragments:
        last = rows[-1][-1] if rows else None
        if last and abs(fragment.base - last.base) < 0.6 * last.size and fragment.left > last.right - last.size:
            rows[-1].append(fragment)
        else:
            rows.append([fragment])
    return rows


def _join_written(row: list[Line]) -> list[Line]:
    if len(row) == 1:
        return row
    if _is_mark(row[0], row[1]):
        row = [_open_item(row[0], row[1]), *row[2:]]
    figures = sum(bool(_FIGURE.fullmatch(cell.text)) for cell in row[1:])
    if _is_justified(row):
        separator = " "
    elif figures > 1 or (figures and _FIGURE.fullmatch(row[-1].text)):
        separator = CELL
    else:
        return _join_close(row)
    for cell in row[1:]:
        _append(row[0], cell, " " if row[0].text[-1] in "$€£" and len(cell.text) > 1 and figures > 1 else separator)
    row[0].is_row = separator == CELL
    return row[:1]


def _is_justified(row: list[Line]) -> bool:
    """Single words at equal distances, as justification leaves them."""
    gaps = [after.left - before.right for before, after in pairwise(row)]
    figures = sum(bool(_FIGURE.fullmatch(word.text)) for word in row)
    if len(gaps) < (3 if figures else 2) or figures >= len(row) / 2:
        return False
    is_even = max(gaps) < 5 * row[0].size and max(gaps) - min(gaps) < 0.3 * row[0].size
    return is_even and sum(word.text.count(" ") for word in row) <= max(2, len(row))


def _join_close(row: list[Line]) -> list[Line]:
    """Two spaces after a full stop, or a loose line, leave gaps that are still narrower than a gutter."""
    joined = row[:1]
    for fragment in row[1:]:
        last = joined[-1]
        limit = 1.9 if last.text[-1] in ".:" or len(last.text) < 15 or len(fragment.text) < 15 else 1.1
        if fragment.left - last.right < limit * last.size and not fragment.is_item and fragment.text != BULLET:
            _append(last, fragment, " ")
        else:
            joined.append(fragment)
    return joined


def _join_neighbours(level: list[Line]) -> list[Line]:
    """Bullets, and words in another font, are often written apart from the rest of their line."""
    joined = level[:1]
    for line in level[1:]:
        last = joined[-1]
        gap = (line.left - last.right) / min(line.size, last.size)
        if line.text == last.text and abs(line.left - last.left) < line.size:
            continue  # printed twice, for a shadow or a false bold
        if _is_mark(last, line):
            joined[-1] = _open_item(last, line)
        elif -0.5 < gap < 0.6 and not line.is_item and line.text != BULLET:
            _append(last, line, " " if gap > 0.12 else "")
        else:
            joined.append(line)
    return joined


def _is_mark(mark: Line, line: Line) -> bool:
    if len(mark.text) > 12 or line.is_item or not 0.2 < (line.left - mark.right) / line.size < _LONGEST_TAB:
        return False
    is_close = line.left - mark.right < 3 * line.size
    is_mark = mark.text == BULLET or ITEM_MARK.fullmatch(mark.text) or (is_close and _LONE_MARK.fullmatch(mark.text))
    if mark.text.isalpha() and mark.font == line.font and mark.text not in "oO" and " " not in line.text:
        return False  # a one-letter word in a loose line
    return bool(is_mark and WORD.search(line.text))


def _open_item(mark: Line, line: Line) -> Line:
    if mark.text.isdigit() and mark.size < 0.85 * line.size:
        line.is_note = True
    elif mark.text.isdigit():
        line.text = f"{mark.text}. {line.text}"
    else:
        line.text = f"{mark.text if ITEM_MARK.fullmatch(mark.text) else BULLET} {line.text}"
    line.left, line.is_item = mark.left, True
    return line


def _append(line: Line, fragment: Line, separator: str) -> None:
    if len(fragment.text) > len(line.text):
        line.size, line.base = fragment.size, fragment.base
    line.text += separator + fragment.text
    line.right, line.last_font = max(line.right, fragment.right), fragment.last_font or line.last_font
    line.font = line.font or fragment.font
    line.is_row |= fragment.is_row
