"""Opening a PDF, getting the lines of each page one way or another, and saying which pages could not be read."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import groupby

import polars as pl
import pypdfium2
import pypdfium2.raw as pdfium

from finatlas.errors import UnreadableFile
from finatlas.loader.languages.detection import detect_languages
from finatlas.loader.reading import limits
from finatlas.loader.reading.blocks import Block
from finatlas.loader.reading.pdf import ocr
from finatlas.loader.reading.pdf.furniture import remove_furniture
from finatlas.loader.reading.pdf.glyphs import Glyphs
from finatlas.loader.reading.pdf.layout import lay_out
from finatlas.loader.reading.pdf.legibility import appearance, is_garbled, repair_unmapped
from finatlas.loader.reading.pdf.lines import whole_lines
from finatlas.loader.reading.pdf.page import Page
from finatlas.loader.reading.pdf.text_layer import read_text_layer

MAX_PAGES = 20_000
_OCR_BATCH = 4  # the same everywhere, since each batch chooses its language from the pages before
_OCR_THREADS = min(_OCR_BATCH, os.cpu_count() or 1)
_FILE_NAME = re.compile(r"(?i)^microsoft \w+ - |\.(?:docx?|pdf|indd|qx[dp]|xlsx?|pptx?|rtf|html?)$|_|^untitled|^sin t")


@dataclass(frozen=True)
class PdfContent:
    blocks: list[Block]
    pages: int
    title: str | None  # from the file's properties
    warnings: list[str]
    complete: bool  # False if installing OCR would read more
    furniture: list[str] = field(default_factory=list)  # running headers and footers, most widespread first


@dataclass
class _Reading:
    """The pages read so far, and the numbers of those that were not."""

    pages: dict[int, Page] = field(default_factory=dict)
    scans: list[int] = field(default_factory=list)
    garbled: list[int] = field(default_factory=list)
    damaged: list[int] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    complete: bool = True


def read_pdf(name: str, content: bytes) -> PdfContent:
    """Raises UnreadableFile if the file is truncated, damaged, locked or past MAX_PAGES."""
    with _open(name, content) as pdf:
        count = len(pdf)
        if count > MAX_PAGES:
            raise UnreadableFile(name, f"it has {count:,} pages, and the limit is {MAX_PAGES:,}. Split it.")
        reading = _read_text_layers(name, pdf)
        if reading.scans or reading.garbled:
            _read_pictures(pdf, reading)
        title = " ".join(pdf.get_metadata_value("Title").split())
    if reading.damaged:
        reading.warnings.append(f"Damaged, and not read: {_listed(reading.damaged)}. Get a new copy of the file.")
    if b"%%EOF" not in content[-4096:].rstrip(b"\0") and b"%%EOF" not in content.rstrip(b"\0")[-4096:]:
        reading.warnings.append("The file is cut short, so text may be missing. Download it again.")
    pages = sorted(reading.pages.values(), key=lambda page: page.number)
    if spoilt := repair_unmapped(pages):
        reading.warnings.append(f"Some lines have a garbage text layer, and were left out: {_listed(spoilt)}.")
    for page in pages:
        page.lines = whole_lines(page.lines)
    furniture = remove_furniture(pages)
    stated_title = title if title and not _FILE_NAME.search(title) else None
    return PdfContent(lay_out(pages), count, stated_title, reading.warnings, reading.complete, furniture[:10])


def _open(name: str, content: bytes) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            cause = "it is encrypted. Open it with its password and save a copy without one."
        elif b"%%EOF" not in content[-4096:]:
            cause = "the PDF is truncated, as by an interrupted download. Download it again."
        else:
            cause = "the PDF is damaged or has no pages. Get a new copy, or print it to a new PDF."
        raise UnreadableFile(name, cause) from error


def _read_text_layers(name: str, pdf: pypdfium2.PdfDocument) -> _Reading:
    reading, characters = _Reading(), 0
    looks: dict[str, list[int]] = defaultdict(list)
    for number in range(1, len(pdf) + 1):
        try:
            page = pdf[number - 1]
            glyphs = Glyphs(page)
        except pypdfium2.PdfiumError:
            reading.damaged.append(number)
            continue
        characters += len(glyphs.text)
        limits.check_length(name, characters)
        if is_garbled(glyphs):
            reading.garbled.append(number)
        else:
            reading.pages[number] = read_text_layer(glyphs, number)
            looks[appearance(page, glyphs)].append(number)
        page.close()
    # Among pages of text a picture is a photograph, and not worth the seconds that OCR takes.
    is_scanned = len(looks["scan"]) + len(looks["picture"]) > len(looks["text"])
    reading.scans = sorted(looks["scan"] + (looks["picture"] if is_scanned else []))
    return reading


def _read_pictures(pdf: pypdfium2.PdfDocument, reading: _Reading) -> None:
    """OCR the scans and the garbled pages, or say why they are left out."""
    languages = ocr.installed_languages()
    advice = f"Install OCR with `{ocr.install_command()}` and add the file again."
    if not languages:
        faults = {"Scanned": reading.scans, "The text layer is garbage": reading.garbled}
        found = [f"{fault}, and so not read: {_listed(numbers)}." for fault, numbers in faults.items() if numbers]
        reading.warnings.append(" ".join([*found, advice]))
        reading.complete = False
        return
    waiting = sorted(reading.scans + reading.garbled)
    read = []
    for page in _recognise(pdf, waiting, languages, reading):
        read.append(page.number)
        if page.number not in reading.pages or _length(page) > 2 * _length(reading.pages[page.number]):
            reading.pages[page.number] = page
    if read:
        reading.warnings.append(f"Read by OCR, which makes mistakes: {_listed(read)}.")
    if failed := sorted(set(waiting) - set(read)):
        reading.warnings.append(f"OCR failed, so there is no text for {_listed(failed)}.")
        reading.complete = False
    if (wanted := _language_near(waiting[-1], reading)) and wanted not in languages:
        reading.warnings.append(f'OCR lacks the language "{wanted}", so accents may be wrong. {advice}')
        reading.complete = False


def _recognise(
    pdf: pypdfium2.PdfDocument, numbers: list[int], languages: list[str], reading: _Reading
) -> Iterator[Page]:
    with ThreadPoolExecutor(_OCR_THREADS) as threads:
        for start in range(0, len(numbers), _OCR_BATCH):
            wanted = _language_near(numbers[start], reading)
            chosen = [wanted] if wanted in languages else languages  # one language is faster than three
            # PDFium is not thread-safe, so only Tesseract runs side by side.
            pictures = (ocr.Picture.of(pdf, number) for number in numbers[start : start + _OCR_BATCH])
            for job in [threads.submit(ocr.recognise, picture, chosen) for picture in pictures]:
                with suppress(ocr.OcrFailed):
                    yield job.result()


def _length(page: Page) -> int:
    return sum(len(line.text) for line in page.lines)


def _language_near(number: int, reading: _Reading) -> str | None:
    """Tesseract's name for the language of the pages around this one, if they have enough text to tell."""
    pages = (reading.pages[near] for near in range(number - 8, number + 9) if near in reading.pages)
    lines = [line.text for page in pages for line in page.lines if len(line.text) > 40]
    return ocr.LANGUAGES.get(detect_languages(pl.Series(lines)).document or "") if len(lines) >= 8 else None


def _listed(numbers: list[int]) -> str:
    """Such as "pages 1-3, 7"."""
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    listed = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"pages {listed}" if len(numbers) > 1 else f"page {listed}"
