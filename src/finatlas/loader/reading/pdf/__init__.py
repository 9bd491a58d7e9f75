"""PDF files: from glyphs on pages to paragraphs in reading order."""

import re
from dataclasses import dataclass

import pypdfium2

from finatlas.errors import UnreadableFile
from finatlas.loader.reading.blocks import Block


@dataclass(frozen=True)
class PdfContent:
    blocks: list[Block]
    pages: int
    title: str | None
    warnings: list[str]
    complete: bool


def read_pdf(name: str, content: bytes) -> PdfContent:
    try:
        pdf = pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        raise UnreadableFile(name, "the PDF is damaged or encrypted.") from error
    blocks = [
        Block(" ".join(text.replace("\ufffe", "").split()), page=number)
        for number, page in enumerate(pdf, 1)
        for text in re.split(r"(?<=[.:]) ?\r\n", page.get_textpage().get_text_range())
        if text.strip()
    ]
    return PdfContent(blocks, len(pdf), None, [], True)
