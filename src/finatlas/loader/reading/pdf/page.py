"""A page as lines of text. Lengths are in points, from the top left corner of the page as it is read."""

import re
from dataclasses import dataclass, field

BULLET = "•"
CELL = " | "

_NUMBERING = r"(?:\d{1,3}(?:\.\d{1,3}){0,5}|[A-Za-z]|[ivxl]{2,6}|[IVXL]{2,6})"
# What opens a list item or a note, but could also be running text that happens to start a line.
ITEM_MARK = re.compile(
    rf"(?:[-–—−*†‡]|\*{{2,4}}|\(\*+\)|\({_NUMBERING}\)|{_NUMBERING}(?:\.?\)|\.-?)|\d\d?\.?[ºª°]\.?|"
    r"\d\d?(?:\.\d\d?){1,5})(?= |$)|[a-z]\.(?=[A-ZÀ-Ý][a-zà-ÿ])"
)
LETTER = re.compile(r"[^\W\d_]")
WORD = re.compile(r"[^\W\d_]{2}")


@dataclass(slots=True)
class Line:
    text: str
    left: float
    right: float
    base: float  # the baseline
    size: float  # of the type
    order: int  # where it comes in the file, which often but not always follows the reading order
    font: bytes = b""  # of the first word
    last_font: bytes = b""
    is_item: bool = False  # it certainly opens a list item or a note
    is_note: bool = False  # it opens with a raised number
    is_row: bool = False  # of a table, with CELL between its cells

    @property
    def top(self) -> float:
        return self.base - 0.75 * self.size


@dataclass(slots=True)
class Page:
    number: int  # physical, from 1
    width: float
    height: float
    lines: list[Line]
    sideways: list[str] = field(default_factory=list)  # labels set at a right angle to the rest
