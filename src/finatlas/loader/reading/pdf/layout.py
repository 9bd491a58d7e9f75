"""The layout analysis of a whole document, whether its lines come from the text layer or from OCR."""

from finatlas.loader.reading.blocks import Block
from finatlas.loader.reading.pdf.flow import to_blocks
from finatlas.loader.reading.pdf.kinds import BodyType, classify
from finatlas.loader.reading.pdf.order import in_reading_order
from finatlas.loader.reading.pdf.page import BULLET, Line, Page
from finatlas.loader.reading.pdf.pieces import Piece, find_pieces


def lay_out(pages: list[Page]) -> list[Block]:
    """The blocks of pages that hold whole lines and no furniture."""
    body = BodyType.of(pages)
    return to_blocks([piece for page in pages for piece in page_pieces(page, body)])


def page_pieces(page: Page, body: BodyType) -> list[Piece]:
    pieces = find_pieces([line for line in page.lines if line.text != BULLET], page.number)
    classify(pieces, page, body)
    return in_reading_order(pieces) + [_label(text, page) for text in page.sideways]


def _label(text: str, page: Page) -> Piece:
    piece = Piece.of([Line(text, 0, 0, page.height, 1, 0, is_row=True)], False, page.number)
    piece.kind = "table"
    return piece
