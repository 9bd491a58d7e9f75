"""Small PDFs for tests, with every line placed by hand. `y` is measured from the top of an A4 page."""

import io

import pypdfium2
from reportlab.lib.utils import ImageReader, simpleSplit
from reportlab.pdfgen.canvas import Canvas

WIDTH, HEIGHT = 595, 842


class Typesetter:
    def __init__(self, scale=1, **options):
        self._file = io.BytesIO()
        self.canvas = Canvas(self._file, (WIDTH * scale, HEIGHT * scale), invariant=True, **options)
        self._scale = scale
        self.canvas.scale(scale, scale)

    def line(self, x, y, text, size=10, font="Helvetica"):
        """Gives the x at which the text ends."""
        self.canvas.setFont(font, size)
        self.canvas.drawString(x, HEIGHT - y, text)
        return x + self.canvas.stringWidth(text, font, size)

    def heading(self, x, y, text, size=14):
        self.line(x, y, text, size, "Helvetica-Bold")

    def lines(self, x, y, lines, size=10, pitch=1.25):
        """Gives the y of a next paragraph."""
        for text in lines:
            self.line(x, y, text, size)
            y += pitch * size
        return y + size

    def paragraph(self, x, y, text, width=480, size=10, pitch=1.25):
        return self.lines(x, y, wrap(text, width, size), size, pitch)

    def new_page(self):
        self.canvas.showPage()
        self.canvas.scale(self._scale, self._scale)

    def finish(self):
        self.canvas.save()
        return self._file.getvalue()


def wrap(text, width, size=10):
    return simpleSplit(text, "Helvetica", size, width)


def add_scan(pdf, content, degrees=0):
    """Fill the current page with a picture of the first page of `content`."""
    image = pypdfium2.PdfDocument(content)[0].render(scale=2, grayscale=True, rotation=degrees).to_pil()
    pdf.canvas.drawImage(ImageReader(image), 0, 0, WIDTH, HEIGHT)
