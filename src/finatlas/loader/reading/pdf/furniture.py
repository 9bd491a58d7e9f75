"""Running headers and footers, side tabs, watermarks and page numbers: what repeats in one place from page to page."""

import re
from collections import Counter, defaultdict
from statistics import median

from finatlas.loader.reading.pdf.page import CELL, ITEM_MARK, Line, Page

_HEAD, _FOOT, _SIDE = 0.14, 0.87, 0.12  # the margins, as shares of the page
_NUMBERS = re.compile(r"[\d\s|]+")
_PAGE_NUMBER = re.compile(
    r"(?i)[-–—|\[( ]*(?:(?:p|pp|p[aá]g|page|p[aá]gina|hoja|folio)\.? ?)?(?:[a-z]{1,2}-)?(?:\d{1,4}|[ivx]{1,6})"
    r"(?: ?(?:/|of|de|sur) ?\d{1,4})?[-–—|\]) ]*"
)

Place = tuple[int, int]  # baseline in hundredths of the page's height, and type size


def remove_furniture(pages: list[Page]) -> list[str]:
    """Take the furniture off the pages. Gives its distinct texts, most widespread first."""
    repeats = _Repeats(pages)
    marked = [{id(line) for line in page.lines if repeats.is_furniture(line, page)} for page in pages]
    slots = _running_slots(pages, marked)
    removed: Counter[str] = Counter()
    for page, found in zip(pages, marked, strict=True):
        found.update(
            id(line)
            for line in page.lines
            if (_in_margin(line, page) and _place(line, page) in slots) or _is_page_number(line, page)
        )
        found -= _part_of_the_text(page, found)
        removed.update(line.text for line in page.lines if id(line) in found)
        page.lines = [line for line in page.lines if id(line) not in found]
    return [text for text, _ in removed.most_common()]


class _Repeats:
    """On how many pages each line stands in the same place, its numbers aside."""

    def __init__(self, pages: list[Page]) -> None:
        self._wording = {id(line): _NUMBERS.sub("", line.text) for page in pages for line in page.lines}
        self._seen: dict[str, Counter[Place]] = defaultdict(Counter)
        times = Counter(self._wording.values())
        for page in pages:
            worded = ((self._wording[id(line)], line) for line in page.lines)
            for wording, place in {(text, _place(line, page)) for text, line in worded if times[text] > 1}:
                self._seen[wording][place] += 1
        self._exact = Counter(line.text for page in pages for line in page.lines)
        self._pages = sum(bool(page.lines) for page in pages)
        sizes = [line.size for page in pages for line in page.lines if len(line.text) > 30]
        self._body_size = median(sizes or [10.0])
        # In a file of forms or of standard letters, the text itself repeats.
        self._is_form = sum(len(text) for text, count in times.items() if count < self._pages / 2) < 100 * self._pages

    def is_furniture(self, line: Line, page: Page) -> bool:
        if (places := self._seen.get(self._wording[id(line)])) is None:
            return False
        level, size = _place(line, page)
        count = sum(places.get((near, size), 0) for near in (level - 1, level, level + 1))
        is_outermost = not 0.075 < line.base / page.height < 0.93
        if count < 2 or (not is_outermost and self._is_content(line)):
            return False
        is_widespread = count >= max(4, 0.5 * self._pages)
        if line.is_note or (len(line.text) > 60 and ITEM_MARK.match(line.text)) or line.text.count(CELL) > 2:
            return is_widespread and _in_margin(line, page)  # several pages may need one note, or one row
        is_at_side = line.right < _SIDE * page.width or line.left > (1 - _SIDE) * page.width
        if _in_margin(line, page) or (is_at_side and not line.is_row):
            return count >= 3 or is_outermost or self._pages <= 3
        return is_widespread and not line.is_row and not self._is_form

    def _is_content(self, line: Line) -> bool:
        """Such as "Note 4" and "Note 5" at the top of their pages, or sentences that differ only in a figure."""
        is_sentence = line.text.endswith(".") and line.text.count(" ") > 4 and line.size > 0.95 * self._body_size
        if self._exact[line.text] > 1:
            return is_sentence and self._is_form
        return is_sentence or (line.size > 1.1 * self._body_size and len(self._wording[id(line)]) > 2)


def _place(line: Line, page: Page) -> Place:
    return round(100 * line.base / page.height), round(line.size)


def _in_margin(line: Line, page: Page) -> bool:
    return not _HEAD * page.height < line.base < _FOOT * page.height


def _running_slots(pages: list[Page], marked: list[set[int]]) -> set[Place]:
    """Places in the margins that nearly always hold repeated text, such as the name of the current section."""
    counts: dict[Place, list[int]] = defaultdict(lambda: [0, 0])
    for page, found in zip(pages, marked, strict=True):
        for line in page.lines:
            if _in_margin(line, page):
                counts[_place(line, page)][id(line) in found] += 1
    enough = max(4, len(pages) // 5)
    return {place for place, (unique, repeats) in counts.items() if repeats >= max(enough, 2 * unique)}


def _is_page_number(line: Line, page: Page) -> bool:
    if len(line.text) > 24 or not _PAGE_NUMBER.fullmatch(line.text):
        return False
    is_last = line.base > 0.75 * page.height and line.base > page.lines[-1].base - line.size
    return is_last or not 0.09 < line.base / page.height < 0.91


def _part_of_the_text(page: Page, marked: set[int]) -> set[int]:
    """Marked lines that run on into a line that stays: the same paragraph, by chance in the same place twice."""
    kept: set[int] = set()
    candidates = [(at, line) for at, line in enumerate(page.lines) if id(line) in marked and len(line.text) > 25]
    for at, line in [*candidates, *reversed(candidates)]:
        for other in page.lines[max(0, at - 3) : at + 4]:
            is_aligned = abs(other.left - line.left) < 1 and abs(other.size - line.size) < 0.1
            is_next = 0 < abs(other.base - line.base) < 1.45 * line.size and other.font == line.font
            if is_aligned and is_next and not line.is_row and (id(other) not in marked or id(other) in kept):
                kept.add(id(line))
    return kept
