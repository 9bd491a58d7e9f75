"""Reading a page from its image, with the Tesseract program."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from statistics import median

import numpy as np
import pypdfium2

from finatlas.loader.reading.pdf.page import BULLET, WORD, Line, Page

LANGUAGES = {"es": "spa", "en": "eng", "fr": "fra"}
_PIXELS = 2600  # along the longer side: 220 dpi on A4
_SECONDS = 120
_LEAST_CONFIDENCE = 45
_MISREAD_BULLET = re.compile(r"[•·*+»«>=°©®¢■e]")
_INSTALL = {
    "darwin": "brew install tesseract tesseract-lang",
    "win32": "winget install UB-Mannheim.TesseractOCR",
    "linux": "sudo apt install tesseract-ocr tesseract-ocr-spa tesseract-ocr-fra",
}


class OcrFailed(Exception):
    """Tesseract crashed or hung on one page."""


@dataclass(frozen=True)
class Picture:
    number: int
    shades: np.ndarray
    scale: float  # pixels to a point

    @classmethod
    def of(cls, pdf: pypdfium2.PdfDocument, number: int) -> "Picture":
        # Closed here, or the collector might call PDFium from one of the OCR threads.
        with closing(pdf[number - 1]) as page:
            scale = _PIXELS / max(page.get_size())
            with closing(page.render(scale=scale, grayscale=True)) as bitmap:
                return cls(number, bitmap.to_numpy().copy(), scale)


@dataclass(frozen=True)
class _Word:
    line: tuple[str, ...]
    text: str
    left: int
    top: int
    right: int
    bottom: int
    confidence: float


def install_command() -> str:
    return _INSTALL.get(sys.platform, _INSTALL["linux"])


def installed_languages() -> list[str]:
    """Tesseract's names for those of the three languages that it has; none if it is not installed."""
    program = shutil.which("tesseract")
    return _languages_of(program) if program else []


@cache
def _languages_of(program: str) -> list[str]:
    try:
        listed = _run([program, "--list-langs"], b"").split()
    except OcrFailed:
        return []
    return [name for name in LANGUAGES.values() if name in listed]


def recognise(picture: Picture, languages: list[str]) -> Page:
    """The page's fragments. A page that was scanned on its side or upside down is turned first."""
    shades = picture.shades
    words = _read_words(shades, languages)
    if words and not _reads_well(words) and (turns := _turns(shades)):
        shades = np.rot90(shades, -turns)
        words = _read_words(shades, languages)
    height, width = (side / picture.scale for side in shades.shape[:2])
    return Page(picture.number, width, height, _even_sizes(list(_fragments(words, picture.scale))))


def _run(command: list[str], image: bytes) -> str:
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}  # its own threads slow it down
    try:
        done = subprocess.run(command, input=image, capture_output=True, check=True, timeout=_SECONDS, env=environment)
    except (subprocess.SubprocessError, OSError) as error:
        raise OcrFailed from error
    return done.stdout.decode("utf-8", "replace")


def _tesseract(shades: np.ndarray, *options: str) -> str:
    image = b"P5 %d %d 255\n" % (shades.shape[1], shades.shape[0]) + shades.tobytes()
    return _run(["tesseract", "stdin", "stdout", "--dpi", "220", *options], image)


def _read_words(shades: np.ndarray, languages: list[str]) -> list[_Word]:
    table = _tesseract(shades, "-l", "+".join(languages), "-c", "tessedit_create_tsv=1")
    words = []
    for row in (line.split("\t") for line in table.splitlines()[1:]):
        if len(row) == 12 and row[11].strip():
            left, top, width, height = map(int, row[6:10])
            words.append(_Word(tuple(row[2:5]), row[11].strip(), left, top, left + width, top + height, float(row[10])))
    return words


def _reads_well(words: list[_Word]) -> bool:
    upright = sum(word.right - word.left > word.bottom - word.top for word in words)
    return median(word.confidence for word in words) > 70 and upright > len(words) / 2


def _turns(shades: np.ndarray) -> int:
    try:
        found = re.search(r"Rotate: (\d+)", _tesseract(shades, "--psm", "0"))
    except OcrFailed:  # too little text to tell
        return 0
    return int(found[1]) // 90 if found else 0


def _fragments(words: list[_Word], scale: float) -> Iterator[Line]:
    order = 0
    for _, group in groupby(words, key=lambda word: word.line):
        line = list(group)
        # Most words have an ascender and no descender, so the usual height is that of a capital.
        size = median(word.bottom - word.top for word in line) / 0.75
        base = sorted(word.bottom for word in line)[len(line) // 3]
        cuts = [at for at in range(1, len(line)) if line[at].left - line[at - 1].right > 1.5 * size]
        for start, end in zip([0, *cuts], [*cuts, len(line)], strict=True):
            part = line[start:end]
            texts = [word.text for word in part if word.text != "|"]  # a table's rule
            if not texts or median(word.confidence for word in part) < _LEAST_CONFIDENCE:
                continue  # a signature, a stamp or a photograph
            is_item = bool(_MISREAD_BULLET.fullmatch(texts[0])) and "".join(texts[1:2])[:1].isupper()
            text = " ".join([BULLET, *texts[1:]] if is_item else texts)
            left, right = part[0].left / scale, part[-1].right / scale
            yield Line(text, left, right, base / scale, size / scale, order, is_item=is_item)
            order += len(text) + 1


def _even_sizes(lines: list[Line]) -> list[Line]:
    """Measured sizes wander with the letters in a line; those near the page's usual size are that size."""
    usual = median([line.size for line in lines if WORD.search(line.text)] or [1.0])
    for line in lines:
        if 0.68 < line.size / usual < 1.35:
            line.size = usual
    return lines
