"""Running headers and footers, side tabs, watermarks and page numbers: what repeats in one place from page to page."""

import re
from collections import defaultdict

from finatlas.loader.reading.pdf.page import CELL, ITEM_MARK, Line, Page

_HEAD, _FOOT, _SIDE = 0.14, 0.87, 0.1  # the margins, as shares of the page
_NUMBERS = re.compile(r"[\d\s|]+")
_PAGE_NUMBER = re.compile(
    r"(?i)[-–—|\[( ]*(?:(?:p|pp|p[aá]g|page|p[aá]gina|hoja|folio)\.? ?)?(?:[a-z]{1,2}-)?(?:\d{1,4}|[ivx]{1,6})"
    r"(?: ?(?:/|of|de|sur) ?\d{1,4})?[-–—|\]) ]*"
)

Place = tuple[int, int]  # baseline in hundredths of the page's height, and type size


def remove_furniture(pages: list[Page]) -> list[str]:
    """Take the furniture off the pages. Gives its distinct texts, most widespread first."""
    seen: dict[tuple[str, Place], set[int]] = defaultdict(set)
    keyed = [[(line, _key(line, page)) for line in page.lines] for page in pages]
    for page, lines in zip(pages, keyed, strict=True):
        for _, key in lines:
            seen[key].add(page.number)
    with_text = sum(bool(page.lines) for page in pages)
    repeated = [
        [_repeats(line, page, _pages_with(key, seen), with_text) for line, key in lines]
        for page, lines in zip(pages, keyed, strict=True)
    ]
    slots = _running_slots(pages, keyed, repeated)
    removed: dict[str, int] = defaultdict(int)
    for page, lines, flags in zip(pages, keyed, repeated, strict=True):
        marked = {
            id(line)
            for (line, key), flag in zip(lines, flags, strict=True)
            if flag or (key[1] in slots and _in_margin(line, page)) or _is_page_number(line, page)
        }
        marked -= _part_of_the_text(page, marked)
        for line in page.lines:
            if id(line) in marked:
                removed[line.text] += 1
        page.lines = [line for line in page.lines if id(line) not in marked]
    return sorted(removed, key=lambda text: -removed[text])


def _key(line: Line, page: Page) -> tuple[str, Place]:
    return _NUMBERS.sub("", line.text), (round(100 * line.base / page.height), round(line.size))


def _pages_with(key: tuple[str, Place], seen: dict[tuple[str, Place], set[int]]) -> int:
    text, (level, size) = key
    return sum(len(seen.get((text, (near, size)), ())) for near in (level - 1, level, level + 1))


def _in_margin(line: Line, page: Page) -> bool:
    return not _HEAD * page.height < line.base < _FOOT * page.height


def _repeats(line: Line, page: Page, count: int, page_count: int) -> bool:
    if count < 2:
        return False
    is_wide_spread = count >= max(4, 0.5 * page_count)
    if line.is_note or (len(line.text) > 60 and ITEM_MARK.match(line.text)) or line.text.count(CELL) > 2:
        return is_wide_spread and _in_margin(line, page)  # several pages may need one note, or one row
    is_outermost = not 0.075 < line.base / page.height < 0.93
    is_at_side = line.right < _SIDE * page.width or line.left > (1 - _SIDE) * page.width
    if _in_margin(line, page) or (is_at_side and not line.is_row):
        return count >= 3 or is_outermost or page_count <= 3
    return is_wide_spread and not line.is_row


def _running_slots(
    pages: list[Page], keyed: list[list[tuple[Line, tuple[str, Place]]]], repeated: list[list[bool]]
) -> set[Place]:
    """Places in the margins that nearly always hold repeated text, such as the name of the current section."""
    counts: dict[Place, list[int]] = defaultdict(lambda: [0, 0])
    for page, lines, flags in zip(pages, keyed, repeated, strict=True):
        for (line, key), flag in zip(lines, flags, strict=True):
            if _in_margin(line, page):
                counts[key[1]][flag] += 1
    enough = max(4, len(pages) // 5)
    return {place for place, (unique, repeats) in counts.items() if repeats >= max(enough, 2 * unique)}


def _is_page_number(line: Line, page: Page) -> bool:
    if len(line.text) > 24 or not _PAGE_NUMBER.fullmatch(line.text):
        return False
    is_last = line.base > 0.75 * page.height and line.base > page.lines[-1].base - line.size
    return is_last or not 0.09 < line.base / page.height < 0.91


def _part_of_the_text(page: Page, marked: set[int]) -> set[int]:
    """Marked lines that run on into a line that stays: the same paragraph, by chance in the same place twice."""
    kept = set()
    for at, line in enumerate(page.lines):
        if id(line) in marked and len(line.text) > 25:
            for other in page.lines[max(0, at - 3) : at + 4]:
                is_aligned = abs(other.left - line.left) < 1 and abs(other.size - line.size) < 0.1
                is_next = 0 < abs(other.base - line.base) < 1.45 * line.size and other.font == line.font
                if is_aligned and is_next and id(other) not in marked and not line.is_row:
                    kept.add(id(line))
    return kept
