"""PDF files: from characters on pages to paragraphs in reading order.

glyphs and text_layer (or ocr) give fragments; then come lines, furniture, pieces, kinds, order and flow.
"""

from finatlas.loader.reading.pdf.document import MAX_PAGES, PdfContent, read_pdf

__all__ = ["MAX_PAGES", "PdfContent", "read_pdf"]
