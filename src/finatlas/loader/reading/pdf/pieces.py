"""From lines to pieces: paragraphs, or the part of a paragraph that one column of one page holds."""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from finatlas.loader.reading.pdf.page import BULLET, ITEM_MARK, Line

_WIDEST_PITCH = 2.7  # in type sizes: double spacing
_STOP = re.compile(r"""[.!?:;…](?: ?["'”’»)\]]){0,3}[\d¹²³*]{0,2}$""")
_LAST_ITEM_BUT_ONE = re.compile(r"[;,] (?:and|or|plus|y|e|o|et|ou)$")
_LINKING_WORD = re.compile(
    r"(?:[,&/(–-]|\b(?:of|the|and|or|to|in|for|by|with|on|at|an?|as|from|that|its|our|de|del|la|las|el|los|y|o|en|al|"
    r"por|para|con|que|una?|sus?|le|les|du|des|et|ou|aux?|à|par|pour|sur|dans|une))$"
)
_COMPANY_FORM = re.compile(r"(?:\b[A-Z]\.[A-Za-z]{1,2}|\b(?:Inc|Ltd|Corp|Co))\.$")
_BOLD = re.compile(rb"(?i)bold|black|heavy|demi|medi|semi|[-,_](?:bd|md|sb|b$)|[6-9]00")


@dataclass(slots=True)
class Piece:
    lines: list[Line]
    text: str  # with a space for each line end
    left: float
    right: float
    top: float
    bottom: float
    size: float
    is_full: bool  # the last line reaches the edge of its column
    page: int
    kind: str = ""

    @classmethod
    def of(cls, lines: list[Line], is_full: bool, page: int) -> "Piece":
        text = " ".join([line.text for line in lines])
        left, right = min([line.left for line in lines]), max([line.right for line in lines])
        return cls(lines, text, left, right, lines[0].top, lines[-1].base, lines[len(lines) // 2].size, is_full, page)

    @property
    def order(self) -> int:
        return self.lines[0].order

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def words(self) -> int:
        return self.text.count(" ") + 1


def is_finished(text: str) -> bool:
    return bool(_STOP.search(text[-10:]))


def is_last_item_but_one(text: str) -> bool:
    return bool(_LAST_ITEM_BUT_ONE.search(text[-8:]))


def ends_in_company_form(text: str) -> bool:
    """The full stop of "S.A." or "Inc." says nothing about where the sentence ends."""
    return bool(_COMPANY_FORM.search(text[-8:]))


def ends_in_link(text: str) -> bool:
    """Whether it ends in a comma, an article, a preposition or the like, which more words must follow."""
    return bool(_LINKING_WORD.search(text[-7:]))


def is_bold(font: bytes) -> bool:
    return bool(_BOLD.search(font))


def find_pieces(lines: list[Line], page: int) -> list[Piece]:
    """`lines` run from the top of the page down."""
    stacks = _stacks(lines)
    pitches = [_pitches(stack) for stack in stacks]
    on_page: dict[int, list[float]] = defaultdict(list)
    for found in pitches:
        for size, values in found.items():
            on_page[size] += values
    pieces = []
    for stack, found in zip(stacks, pitches, strict=True):
        usual = {size: median(found.get(size) or on_page[size]) for size in on_page} if len(stack) > 1 else {}
        start = 0
        for at in range(1, len(stack) + 1):
            if at == len(stack) or _breaks(stack, start, at, usual):
                is_full = _right_edge(stack, at) - stack[at - 1].right < 6 * stack[at - 1].size
                pieces.append(Piece.of(stack[start:at], is_full, page))
                start = at
    return pieces


def _stacks(lines: list[Line]) -> list[list[Line]]:
    """Runs of lines in which each is the only one right under the one before."""
    above: list[int | None] = []
    below = [0] * len(lines)
    for at, line in enumerate(lines):
        found: list[int] = []
        reach = line.base - _WIDEST_PITCH * line.size
        for before in range(at - 1, max(-1, at - 200), -1):
            other = lines[before]
            if other.base < reach - line.size:
                break
            if other.left < line.right and line.left < other.right and reach < other.base < line.base - 0.5 * line.size:
                found.append(before)
                reach = max(reach, other.base - 0.5 * line.size)
        if len(found) > 1:  # of several, the one that the file wrote just before
            found = [i for i in found if _runs_on(lines[i], line) and abs(lines[i].left - line.left) < 1][:1]
        above.append(found[0] if found else None)
        for before in found:
            below[before] += 1
    stacks: list[list[Line]] = []
    open_ends: dict[int, list[Line]] = {}
    for at, (line, upper) in enumerate(zip(lines, above, strict=True)):
        if upper in open_ends and (below[upper] == 1 or _runs_on(lines[upper], line)):
            stack = open_ends.pop(upper)
        else:
            stacks.append(stack := [])
        stack.append(line)
        open_ends[at] = stack
    return stacks


def _runs_on(upper: Line, lower: Line) -> bool:
    is_close = lower.base - upper.base < 1.6 * upper.size and abs(upper.size - lower.size) < 0.3
    return is_close and 0 < lower.order - upper.order < len(upper.text) + 8


def _pitches(stack: list[Line]) -> dict[int, list[float]]:
    """By type size, the distances between lines that plainly are in one sentence."""
    pitches = defaultdict(list)
    for upper, lower in pairwise(stack):
        if lower.text[0].islower() and upper.text[-1].isalpha() and not (lower.is_item or upper.is_row or lower.is_row):
            pitches[round(lower.size)].append(lower.base - upper.base)
    return pitches


def _right_edge(stack: list[Line], at: int) -> float:
    near = [line.right for line in stack[max(0, at - 4) : at + 3] if not line.is_row]
    return max(near, default=stack[at - 1].right)


def _follows(mark: str, item: str) -> bool:
    """Whether `mark` is the one after that which opens `item`: the same dash, or "2." after "1."."""
    earlier = ITEM_MARK.match(item)
    if not earlier or len(earlier[0]) != len(mark):
        return False
    steps = [ord(new) - ord(old) for old, new in zip(earlier[0], mark, strict=True) if old != new]
    return steps == [1] or (not steps and mark in "-–—−*")


def _is_one_title(upper: Line, lower: Line) -> bool:
    """Titles are often broken by hand, and spaced more widely than the text."""
    is_alike = upper.font == upper.last_font == lower.font == lower.last_font and len(upper.text) > 12
    stands_out = is_bold(upper.font) or (upper.text.isupper() and lower.text.isupper())
    return is_alike and stands_out and lower.base - upper.base < 1.6 * lower.size


def _breaks(stack: list[Line], start: int, at: int, pitches: dict[int, float]) -> bool:
    """Whether `stack[at]` opens a new piece after the one that began at `start`."""
    upper, lower = stack[at - 1], stack[at]
    size, is_lower_case = lower.size, lower.text[0].islower()
    if lower.is_row or upper.is_row or lower.is_note or lower.text[0] == BULLET:
        return True
    if abs(upper.size - size) > (0.2 if is_lower_case else 0.07) * size:
        return True
    spacing = (lower.base - upper.base) / pitches.get(round(size), 1.3 * size)
    finished = is_finished(upper.text)
    mark = ITEM_MARK.match(lower.text)
    if is_lower_case and not finished and not mark and spacing < 1.15:
        return False
    first_word = len(lower.text.partition(" ")[0]) * (lower.right - lower.left) / len(lower.text)
    is_short = upper.right + 1.15 * first_word + 1.5 * size < _right_edge(stack, at)
    closes_item = finished or is_last_item_but_one(upper.text)
    if mark or lower.is_item:
        is_sibling = mark and _follows(mark[0], stack[start].text) and not ends_in_link(upper.text.rstrip(","))
        return bool(lower.is_item or closes_item or is_short or is_sibling or spacing > 1.15)
    if not finished and _is_one_title(upper, lower):
        return False
    runs_on = not closes_item and (is_lower_case or ends_in_link(upper.text))
    if spacing > 1.15:
        return not (runs_on and not is_short and upper.text[-1] != "," and spacing < 1.9 and len(upper.text) > 30)
    if runs_on:
        return False
    is_centred = abs(upper.left + upper.right - lower.left - lower.right) < size < abs(upper.left - lower.left)
    if is_short and (closes_item or not is_centred):
        return True
    if upper.font == upper.last_font != lower.font and stack[start].font == upper.font and not is_lower_case:
        return finished or (is_bold(upper.font) and not is_bold(lower.font) and at - start < 4)
    if finished and not is_lower_case and not is_centred:
        shift = lower.left - upper.left
        return abs(shift) > 0.8 * size if at - start > 1 else upper.is_item and shift < -0.8 * size
    return False
