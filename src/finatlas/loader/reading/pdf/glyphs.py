"""What PDFium knows of a page's characters, as arrays."""

import ctypes
import math
from collections import deque
from collections.abc import Callable
from itertools import compress, repeat
from typing import Any

import numpy as np
import pypdfium2
import pypdfium2.raw as pdfium


def _bind(function: Any, result: Any, *arguments: Any) -> Callable[..., Any]:
    """A PDFium function of a handle and `arguments`, on plain addresses so that it can write into an array."""
    prototype = ctypes.PYFUNCTYPE(result, ctypes.c_void_p, *arguments)
    return prototype(ctypes.cast(function, ctypes.c_void_p).value or 0)


_INT, _ADDRESS = ctypes.c_int, ctypes.c_void_p
_box = _bind(pdfium.FPDFText_GetLooseCharBox, _INT, _INT, _ADDRESS)
_matrix = _bind(pdfium.FPDFText_GetMatrix, _INT, _INT, _ADDRESS)
_origin = _bind(pdfium.FPDFText_GetCharOrigin, _INT, _INT, _ADDRESS, _ADDRESS)
_size = _bind(pdfium.FPDFText_GetFontSize, ctypes.c_double, _INT)
_font = _bind(pdfium.FPDFText_GetFontInfo, ctypes.c_ulong, _INT, _ADDRESS, ctypes.c_ulong, _ADDRESS)
_unicode = _bind(pdfium.FPDFText_GetUnicode, ctypes.c_uint, _INT)
_object = _bind(pdfium.FPDFPage_GetObject, _ADDRESS, _INT)
_object_type = _bind(pdfium.FPDFPageObj_GetType, _INT)
_bounds = _bind(pdfium.FPDFPageObj_GetBounds, _INT, _ADDRESS, _ADDRESS, _ADDRESS, _ADDRESS)

_IS_INK = np.ones(0x2100, bool)
_IS_INK[[0, 9, 10, 13, 32, 0xA0, *range(0x2000, 0x200C), 0x202F]] = False
_DRAWN = frozenset({pdfium.FPDF_PAGEOBJ_PATH, pdfium.FPDF_PAGEOBJ_IMAGE})
_MOST_OBJECTS = 20_000  # beyond these the page is a map or a chart


class Glyphs:
    """The characters of one page, turned so that most of them read from left to right. Indexes are into `text`."""

    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self._owner = page.get_textpage()
        self._handle = ctypes.cast(self._owner.raw, ctypes.c_void_p).value
        self._page = ctypes.cast(page.raw, ctypes.c_void_p).value
        self._objects = min(pdfium.FPDFPage_CountObjects(page), _MOST_OBJECTS)
        self._name = ctypes.create_string_buffer(256)
        self.text = self._read_text()
        self.codes = np.frombuffer(self.text.encode("utf-32-le", "surrogatepass"), dtype=np.uint32)
        self.inked = np.flatnonzero(_IS_INK[np.minimum(self.codes, len(_IS_INK) - 1)])
        self._turns = 0
        sample = self.inked[:: max(1, len(self.inked) // 15)]
        turns = np.rint(self.angles_and_sizes(sample)[0] / (math.pi / 2)).astype(int) % 4
        self._turns = int(np.bincount(turns, minlength=1).argmax())
        self._corner = (0.0, 0.0)
        left, top, right, bottom = (float(edge[0]) for edge in self._turn_boxes(np.array([page.get_bbox()])))
        self._corner, self.width, self.height = (left, top), right - left, bottom - top

    def boxes(self, indexes: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """Left, top, right and bottom of the cell that each character takes up, whatever its ink."""
        return self._turn_boxes(self._fill(_box, indexes, 4))

    def angles_and_sizes(self, indexes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Radians from the page's reading direction, and the type size as printed."""
        a, b, c, d = self._fill(_matrix, indexes, 6)[:, :4].T
        nominal = np.array(list(map(_size, repeat(self._handle), indexes.tolist())), dtype=float)
        angles = np.arctan2(b, a) + np.where(nominal < 0, math.pi, 0) - self._turns * math.pi / 2
        scale = np.abs(a * d - b * c) / np.maximum(np.hypot(a, b), 1e-9)
        return (angles + math.pi) % (2 * math.pi) - math.pi, np.abs(nominal) * scale

    def baselines(self, indexes: np.ndarray) -> np.ndarray:
        points = np.zeros((len(indexes), 2))
        xs, ys = (range(start, start + points.nbytes, 16) for start in (points.ctypes.data, points.ctypes.data + 8))
        deque(map(_origin, repeat(self._handle), indexes.tolist(), xs, ys), maxlen=0)
        return self._turn(points[:, 0], points[:, 1])[1]

    def drawings(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """The boxes of the page's paths and images."""
        handles = list(map(_object, repeat(self._page), range(self._objects)))
        is_drawn = map(_DRAWN.__contains__, map(_object_type, handles))
        drawn = list(compress(handles, is_drawn))
        rows = np.zeros((len(drawn), 4), dtype=np.float32)
        edges = (range(rows.ctypes.data + offset, rows.ctypes.data + rows.nbytes, 16) for offset in (0, 4, 8, 12))
        deque(map(_bounds, drawn, *edges), maxlen=0)
        return self._turn_boxes(np.nan_to_num(rows.astype(float), posinf=0, neginf=0))

    def font(self, index: int) -> bytes:
        self._name[0] = b"\0"
        _font(self._handle, index, self._name, len(self._name), None)
        return self._name.value.rpartition(b"+")[2]  # without the subset's tag

    def _read_text(self) -> str:
        count = self._owner.count_chars()
        text = self._owner.get_text_range(errors="replace") if count > 0 else ""
        if len(text) != count:  # PDFium left characters out, or made one of two: indexes would be off
            codes = map(_unicode, repeat(self._handle), range(count))
            text = "".join("\ufffd" if code > 0x10FFFF or 0xD800 <= code < 0xE000 else chr(code) for code in codes)
            text = text.replace("\x02", "\ufffe")
        return text.replace("\ufffe", "-")  # PDFium's mark for a hyphen that ends a line

    def _fill(self, function: Callable[..., Any], indexes: np.ndarray, floats: int) -> np.ndarray:
        rows = np.zeros((len(indexes), floats), dtype=np.float32)
        addresses = range(rows.ctypes.data, rows.ctypes.data + rows.nbytes, 4 * floats)
        deque(map(function, repeat(self._handle), indexes.tolist(), addresses), maxlen=0)
        return np.nan_to_num(rows.astype(float), copy=False, posinf=0, neginf=0)

    def _turn(self, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        for _ in range(self._turns):
            x, y = y, -x
        return x - self._corner[0], -y - self._corner[1]

    def _turn_boxes(self, boxes: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        (x0, y0), (x1, y1) = self._turn(boxes[:, 0], boxes[:, 1]), self._turn(boxes[:, 2], boxes[:, 3])
        return np.minimum(x0, x1), np.minimum(y0, y1), np.maximum(x0, x1), np.maximum(y0, y1)
