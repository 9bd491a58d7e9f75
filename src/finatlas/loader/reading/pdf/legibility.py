"""Pages whose text layer is missing or is garbage, so that only OCR can read them."""

import numpy as np
import pypdfium2
import pypdfium2.raw as pdfium

from finatlas.loader.reading.pdf.glyphs import Glyphs

_NO_TEXT = 20  # characters: a page number or a stamp
_LITTLE_TEXT = 600  # a signature's margin note, or a header added to a scan
_THUMBNAIL_PIXELS = 500
_UNMAPPED, _SYMBOL, _VOWEL, _LETTER, _UPPER = 1, 2, 4, 8, 16
_CLASSES = np.zeros(0x10000, dtype=np.uint8)
_CLASSES[[*range(0x20), *range(0x7F, 0xA0), *range(0xE000, 0xF900), 0xFFFD]] = _UNMAPPED
_CLASSES[[*map(ord, '<>@\\^`{}~#=!?"&;')]] = _SYMBOL
_CLASSES[ord("a") : ord("z") + 1], _CLASSES[ord("A") : ord("Z") + 1] = _LETTER, _LETTER | _UPPER
_CLASSES[[*map(ord, "aeiouyAEIOUY")]] |= _VOWEL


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


def is_scan(page: pypdfium2.PdfPage, glyphs: Glyphs, *, among_scans: bool) -> bool:
    """Whether it shows print that it has no text for. In a document that has text, a photograph is not a scan."""
    if len(glyphs.inked) > _LITTLE_TEXT or not pdfium.FPDFPage_CountObjects(page):
        return False
    if len(glyphs.inked) > _NO_TEXT and _pictured_area(page) < 0.55 * glyphs.width * glyphs.height:
        return False
    bitmap = page.render(scale=_THUMBNAIL_PIXELS / max(page.get_size()), grayscale=True)
    shades = bitmap.to_numpy().astype(np.int16)
    edges = np.count_nonzero(np.abs(np.diff(shades, axis=1)) > 40)
    if edges < 150 + 15 * len(glyphs.inked):  # no more than the text itself draws
        return False
    paper = np.median(shades)
    return among_scans or bool(paper > 170 and np.mean(shades > paper - 25) > 0.6 and edges > 1000)


def _pictured_area(page: pypdfium2.PdfPage) -> float:
    bounds = (image.get_bounds() for image in page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE], max_depth=2))
    return sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
