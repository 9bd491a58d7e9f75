"""Pages whose text layer is missing or is garbage, so that only OCR can read them."""

import re
from typing import Literal

import numpy as np
import pypdfium2
import pypdfium2.raw as pdfium

from finatlas.loader.reading.pdf.glyphs import Glyphs
from finatlas.loader.reading.pdf.page import Page

_NO_TEXT = 20  # characters: a page number or a stamp
_LITTLE_TEXT = 600  # a signature's margin note, or a header added to a scan
_THUMBNAIL_PIXELS = 500
_UNMAPPED, _SYMBOL, _VOWEL, _LETTER, _UPPER = 1, 2, 4, 8, 16
_CLASSES = np.zeros(0x10000, dtype=np.uint8)
_CLASSES[[*range(0x20), *range(0x7F, 0xA0), *range(0xE000, 0xF900), 0xFFFD]] = _UNMAPPED
_CLASSES[[*map(ord, '<>@\\^`{}~#=!?"&;')]] = _SYMBOL
_CLASSES[ord("a") : ord("z") + 1], _CLASSES[ord("A") : ord("Z") + 1] = _LETTER, _LETTER | _UPPER
_CLASSES[[*map(ord, "aeiouyAEIOUY")]] |= _VOWEL
_CONTROL = re.compile(r"[\x01-\x1f]")
_WORD_WITH_GAP = re.compile(r"\b([A-Za-zà-ÿ][a-zà-ÿ]{0,20})[\x01-\x1f]([a-zà-ÿ]+)|(?<!\S)()[\x01-\x1f]([a-zà-ÿ]{2,})")
_LIGATURES = ("fi", "fl", "ff", "ffi", "ti", "ft")


def is_garbled(glyphs: Glyphs) -> bool:
    """Fonts without a map to Unicode give control codes, or letters that no language would put together."""
    classes = _CLASSES[np.minimum(glyphs.codes, 0xFFFF)]
    inked = classes[glyphs.inked]
    if len(inked) < _NO_TEXT:
        return False
    unmapped = glyphs.codes[glyphs.inked][inked == _UNMAPPED]
    letters = np.count_nonzero(inked & _LETTER)
    # Bullets and tick boxes are unmapped too, but they are few codes used often.
    if len(unmapped) > 0.06 * len(inked) and (len(set(unmapped.tolist())) > 6 or len(unmapped) > 0.6 * len(inked)):
        return True
    if letters < max(100, 0.3 * len(inked)):
        return False
    capitals_inside = np.count_nonzero((classes[:-1] & (_LETTER | _UPPER) == _LETTER) & (classes[1:] & _UPPER > 0))
    symbols, vowels = np.count_nonzero(inked == _SYMBOL), np.count_nonzero(inked & _VOWEL)
    return bool(vowels < 0.23 * letters or capitals_inside > 0.12 * letters or symbols > 0.25 * letters)


def repair_unmapped(pages: list[Page]) -> list[int]:
    """Restore ligatures that a font leaves unmapped, and drop lines in a font that maps nothing. Gives their pages."""
    faulty = [(page, line) for page in pages for line in page.lines if _CONTROL.search(line.text)]
    if not faulty:
        return []
    known = {word for page in pages for line in page.lines for word in line.text.lower().split()}

    def fill(gap: re.Match[str]) -> str:
        head, tail = gap[1] or "", gap[2] or gap[4]
        spellings = [head + ligature + tail for ligature in _LIGATURES]
        return next((spelling for spelling in spellings if spelling.lower() in known), spellings[0])

    spoilt = {}
    for page, line in faulty:
        is_space_unmapped = " " not in line.text and len(_CONTROL.findall(line.text)) > 1
        line.text = _CONTROL.sub(" ", line.text) if is_space_unmapped and _reads(line.text, known) else line.text
        line.text = line.text if is_space_unmapped else _WORD_WITH_GAP.sub(fill, line.text)
        if _CONTROL.search(line.text) and len(line.text) > 3 and not _reads(line.text, known):
            line.text, spoilt[page.number] = "", page
        line.text = line.text.strip()
    for page in {page.number: page for page, _ in faulty}.values():
        page.lines = [line for line in page.lines if line.text]
    return sorted(spoilt)


def _reads(text: str, known: set[str]) -> bool:
    words = _CONTROL.sub(" ", text).lower().split()
    return sum(word in known for word in words) > len(words) / 2


def appearance(page: pypdfium2.PdfPage, glyphs: Glyphs) -> Literal["text", "scan", "picture"]:
    """A scan shows print on paper that it has no text for; a picture may be a photograph or a cover."""
    if len(glyphs.inked) > _LITTLE_TEXT or not pdfium.FPDFPage_CountObjects(page):
        return "text"
    if len(glyphs.inked) > _NO_TEXT and _pictured_area(page) < 0.7 * glyphs.width * glyphs.height:
        return "text"
    bitmap = page.render(scale=_THUMBNAIL_PIXELS / max(page.get_size()), grayscale=True)
    shades = bitmap.to_numpy().astype(np.int16)
    edges = np.count_nonzero(np.abs(np.diff(shades, axis=1)) > 40)
    if edges < 100 + 15 * len(glyphs.inked):  # no more than the text itself draws
        return "text"
    paper = np.median(shades)
    return "scan" if paper > 170 and np.mean(np.abs(shades - paper) < 20) > 0.6 and edges > 1000 else "picture"


def _pictured_area(page: pypdfium2.PdfPage) -> float:
    bounds = (image.get_bounds() for image in page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE], max_depth=2))
    return sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
