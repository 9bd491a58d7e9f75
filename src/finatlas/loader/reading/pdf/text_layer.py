"""From a page's characters to fragments: stretches of one line without a wide gap."""

import math
import re
from itertools import compress

import numpy as np

from finatlas.loader.reading.pdf.glyphs import Glyphs
from finatlas.loader.reading.pdf.page import BULLET, ITEM_MARK, LETTER, WORD, Line, Page

_WIDE_GAP = 0.75  # in character heights; a word space is about 0.25
_SIDE_MARGIN = 0.1  # of the page
_BULLETS = re.compile(
    r"[•·∙‣⁃■-◿☐-☒★☆♦❖✓✔✗✘➔-➿→⇒⇨⮚⬛⬤⚫⦁❑❒¬\ue000-\uf8ff\x01-\x1f\x7f-\x9f\ufffd\U0001f780-\U0001f8ff]"
)
_SYMBOL_FONT = re.compile(rb"(?i)dings|dingbat")
_CALL = re.compile(r"(?:[(\[]?(?:\d\d?|[a-z]|[ivx]{2,4}|[*†‡]{1,4})[)\]]?[, ]{0,2}){1,5}")
_ORDINAL = re.compile(r"e|er|re|es|ers|ème|eme|nde?|st|rd|th|me|lle|[oa]s?|ro|do")
_SUPERSCRIPT = re.compile(r"[¹²³⁴-⁹][⁰¹²³⁴-⁹]?")
_UNIT = re.compile(r"(?:\b|\d)[kcMNh]?m$")


class _Characters:
    """The inked characters, in the file's order, cut into fragments `starts[i]:ends[i]`."""

    def __init__(self, glyphs: Glyphs) -> None:
        self.index = glyphs.inked
        self.left, self.top, self.right, self.bottom = glyphs.boxes(self.index)
        self.height = self.bottom - self.top
        self.gap = self.left[1:] - self.right[:-1]
        taller = np.maximum(self.height[1:], self.height[:-1])
        middle = (self.top + self.bottom) / 2
        cut = (
            (self.gap > _WIDE_GAP * taller)
            | (self.left[1:] < self.left[:-1] - 0.7 * taller)
            | (np.abs(np.diff(middle)) > 0.55 * taller)
        )
        self.starts = np.flatnonzero(np.concatenate(([True], cut)))
        self.ends = np.append(self.starts[1:], len(self.index))
        # Of three characters, the middling one is neither a bullet, a drop capital nor a footnote call.
        samples = self.starts + ((self.ends - self.starts) * np.array([[0.2], [0.5], [0.7]])).astype(int)
        self.typical = samples[np.argsort(self.height[samples], axis=0, kind="stable")[1], np.arange(len(self.starts))]

    def raised(self, glyphs: Glyphs) -> np.ndarray:
        """The places of superscripts."""
        typical = np.repeat(self.typical, self.ends - self.starts)
        height = self.height[typical]
        found = np.flatnonzero((self.height < 0.86 * height) & (self.bottom[typical] - self.bottom > 0.2 * height))
        if not len(found):
            return found
        # In some fonts the boxes follow the ink, so that any short letter looks raised beside a "p".
        rise = glyphs.baselines(self.index[typical[found]]) - glyphs.baselines(self.index[found])
        return found[rise > 0.1 * height[found]]


def read_text_layer(glyphs: Glyphs, number: int) -> Page:
    """The page's fragments, without footnote calls and with each bullet as BULLET."""
    page = Page(number, glyphs.width, glyphs.height, [])
    if not len(glyphs.inked):
        return page
    chars = _Characters(glyphs)
    text, notes = _without_calls(glyphs, chars)
    angles, sizes = glyphs.angles_and_sizes(chars.index[chars.typical])
    lefts, rights = np.minimum.reduceat(chars.left, chars.starts), np.maximum.reduceat(chars.right, chars.starts)
    bases = glyphs.baselines(chars.index[chars.typical])
    heights = chars.height[chars.typical]
    sizes = np.where((sizes > heights / 4) & (sizes < heights * 4), sizes, heights)  # Type 3 fonts have their own scale
    visible = (rights > 0) & (lefts < page.width) & (bases > 0) & (bases < page.height + 1) & (sizes > 0)
    upright = np.abs(angles) < 0.12
    firsts, lasts = chars.index[chars.starts], chars.index[chars.ends - 1]
    columns = (firsts, lasts, lefts, rights, bases, sizes)
    for first, last, left, right, base, size in zip(*(c[visible & upright].tolist() for c in columns), strict=True):
        if words := text[first : last + 1].replace("\0", "").split():
            line = Line(" ".join(words), left, right, base, size, first, is_note=first in notes)
            if len(line.text) == 1 or LETTER.search(line.text):
                _read_type(line, glyphs, chars, last)
            page.lines.append(line)
    _mark_drawn_bullets(page.lines, glyphs)
    # Sideways text in a margin is a tab or a stamp, and slanted text is a watermark.
    inside = (np.abs(lefts / page.width - 0.5) < 0.5 - _SIDE_MARGIN) & (np.abs(bases / page.height - 0.5) < 0.44)
    sideways = np.flatnonzero(inside & (np.abs(np.abs(angles) - math.pi / 2) < 0.05))
    for run in _runs(sideways, set()):
        label = " ".join(glyphs.text[firsts[run[0]] : lasts[run[-1]] + 1].split())
        page.sideways += [label] if WORD.search(label) else []
    return page


def _mark_drawn_bullets(lines: list[Line], glyphs: Glyphs) -> None:
    """Browsers and designers draw bullets as small shapes. A legend's keys look the same, but label fewer words."""
    wordy = [line for line in lines if line.text.count(" ") > 2 or line.text.endswith((".", ";"))]
    if len(wordy) < 2:
        return
    left, top, right, bottom = glyphs.drawings()
    width, height = right - left, bottom - top
    dots = np.flatnonzero(
        (height > 0.002 * glyphs.width) & (height < 0.02 * glyphs.width) & (abs(width - height) < height)
    )
    if not 0 < len(dots) < 200:
        return
    starts, bases, sizes = np.array([(line.left, line.base, line.size) for line in wordy]).T[:, :, None]
    gaps, rises = (starts - right[dots]) / sizes, (bases - (top + bottom)[dots] / 2) / sizes
    is_beside = (gaps > 0.1) & (gaps < 2.2) & (rises > 0.05) & (rises < 0.6) & (height[dots] < 0.8 * sizes)
    for line in compress(wordy, is_beside.any(axis=1)):
        if not line.is_item and not ITEM_MARK.match(line.text) and WORD.search(line.text):
            line.text, line.is_item = f"{BULLET} {line.text}", True


def _runs(places: np.ndarray, starts: set[int]) -> list[list[int]]:
    """Consecutive places; a new run also begins at each of `starts`."""
    runs: list[list[int]] = []
    for place in places.tolist():
        if runs and runs[-1][-1] == place - 1 and place not in starts:
            runs[-1].append(place)
        else:
            runs.append([place])
    return runs


def _without_calls(glyphs: Glyphs, chars: _Characters) -> tuple[str, set[int]]:
    """The text with NUL in place of footnote calls and false spaces, and the indexes at which notes start."""
    codes, notes = glyphs.codes.copy(), set()
    # PDFium breaks the line around a raised or lowered character.
    touching = np.flatnonzero((np.diff(chars.index) == 3) & (chars.gap < 0.1 * chars.height[1:]))
    for at in chars.index[touching[codes[chars.index[touching] + 1] == 13]].tolist():
        codes[at + 1 : at + 3] = 0
    raised = chars.raised(glyphs)
    starts = set(chars.starts.tolist()) if len(raised) else set()
    for run in _runs(raised, starts):
        first, end = int(chars.index[run[0]]), int(chars.index[run[-1]]) + 1
        mark, before = glyphs.text[first:end], glyphs.text[max(0, first - 6) : first].rstrip("\r\n")
        if not _CALL.fullmatch(mark) or _ORDINAL.fullmatch(mark) or (mark in "23" and _UNIT.search(before)):
            continue
        if run[0] in starts:
            notes.add(first)
        following = glyphs.text[end : end + 3].lstrip("\r\n")[:1]
        codes[first:end] = 0
        if following.isalpha():
            codes[first] = 32
        elif following in (".", ",") and before.endswith(" "):
            codes[first - 1] = 0
    for call in _SUPERSCRIPT.finditer(glyphs.text):  # characters that are raised by design
        before = glyphs.text[max(0, call.start() - 6) : call.start()]
        if not _UNIT.search(before) and not before[-1:].isdigit():
            codes[call.start() : call.end()] = 0
            notes.add(call.start())
    return codes.tobytes().decode("utf-32-le", "replace"), notes


def _read_type(line: Line, glyphs: Glyphs, chars: _Characters, last: int) -> None:
    """Note the fonts at both ends, and find a bullet: a symbol, or a lone character in a font of its own."""
    line.font, line.last_font = glyphs.font(line.order), glyphs.font(last)
    text, is_bullet = line.text, bool(_BULLETS.match(line.text) or _SYMBOL_FONT.search(line.font))
    if len(text) == 1:
        line.text = BULLET if is_bullet else text
    elif is_bullet or text[1] == " " or (text[0].islower() and text[1].isupper()):
        second = min(int(np.searchsorted(chars.index, line.order)) + 1, len(chars.index) - 1)
        font = glyphs.font(int(chars.index[second]))
        is_odd = font[:4] != line.font[:4] and not text[0].isdigit() and text[0] not in '«“"(€$£§©'
        if (is_bullet or is_odd) and not line.is_note and not _SYMBOL_FONT.search(font):
            line.text, line.is_item = f"{BULLET} {text[1:].lstrip()}", True
            line.font = font
