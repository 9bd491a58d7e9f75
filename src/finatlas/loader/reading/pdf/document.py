"""Opening a PDF, getting the lines of each page one way or another, and saying which pages could not be read."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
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
from finatlas.loader.reading.pdf.legibility import is_garbled, is_scan
from finatlas.loader.reading.pdf.lines import whole_lines
from finatlas.loader.reading.pdf.page import Page
from finatlas.loader.reading.pdf.text_layer import read_text_layer

MAX_PAGES = 20_000
_OCR_THREADS = min(4, os.cpu_count() or 1)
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

    pages: list[Page] = field(default_factory=list)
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
    pages = sorted(reading.pages, key=lambda page: page.number)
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
        elif is_scan(page, glyphs, among_scans=len(reading.scans) * 2 >= number):
            reading.scans.append(number)
        else:
            reading.pages.append(read_text_layer(glyphs, number))
        page.close()
    return reading


def _read_pictures(pdf: pypdfium2.PdfDocument, reading: _Reading) -> None:
    """OCR the scans and the garbled pages, or say why they are left out."""
    waiting = sorted(reading.scans + reading.garbled)
    languages = ocr.installed_languages()
    advice = f"Install OCR with `{ocr.install_command()}` and add the file again."
    if not languages:
        faults = {"Scanned": reading.scans, "The text layer is garbage": reading.garbled}
        found = [f"{fault}, and so not read: {_listed(numbers)}." for fault, numbers in faults.items() if numbers]
        reading.warnings.append(" ".join([*found, advice]))
        reading.complete = False
        return
    failed = []
    with ThreadPoolExecutor(_OCR_THREADS) as threads:
        for start in range(0, len(waiting), _OCR_THREADS):
            # PDFium is not thread-safe, so only Tesseract runs side by side.
            pictures = [ocr.Picture.of(pdf[number - 1], number) for number in waiting[start : start + _OCR_THREADS]]
            wanted = ocr.LANGUAGES.get(_recent_language(reading.pages) or "")
            chosen = [wanted] if wanted in languages else languages  # one language is faster than three
            for picture, job in [(picture, threads.submit(ocr.recognise, picture, chosen)) for picture in pictures]:
                try:
                    reading.pages.append(job.result())
                except ocr.OcrFailed:
                    failed.append(picture.number)
    if len(failed) < len(waiting):
        read = sorted(set(waiting) - set(failed))
        reading.warnings.append(f"Read by OCR, which makes mistakes: {_listed(read)}.")
    if failed:
        reading.warnings.append(f"OCR failed, so there is no text for {_listed(failed)}.")
    wanted = ocr.LANGUAGES.get(_recent_language(reading.pages) or "")
    if wanted and wanted not in languages:
        reading.warnings.append(f'OCR lacks the language "{wanted}", so accents may be wrong. {advice}')
        reading.complete = False


def _recent_language(pages: list[Page]) -> str | None:
    lines = [line.text for page in pages[-4:] for line in page.lines if len(line.text) > 40]
    return detect_languages(pl.Series(lines)).document if len(lines) >= 8 else None


def _listed(numbers: list[int]) -> str:
    """Such as "pages 1-3, 7"."""
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    listed = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"pages {listed}" if len(numbers) > 1 else f"page {listed}"
