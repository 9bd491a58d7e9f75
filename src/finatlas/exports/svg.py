"""The page that every figure is drawn on. One unit is one point when the figure is 16 cm wide."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from xml.etree.ElementTree import Element, SubElement, tostring

POINTS_IN_16_CM = 16 / 2.54 * 72
WIDTH, MARGIN = 453.0, 8.0
INNER_WIDTH = WIDTH - 2 * MARGIN
SMALLEST_TYPE, TITLE_TYPE, LINE_HEIGHT = 8.0, 12.0, 1.15
INK, MUTED, FAINT, GREY = "#1f2328", "#59636e", "#dde1e6", "#9aa1a9"
FONT = "Arial, Helvetica, 'Liberation Sans', sans-serif"

# Okabe and Ito's colours, which colour-blind readers tell apart, with a darker yellow that shows on white.
PALETTE = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#6b5d00")

# Arial's advance widths in hundredths of the type size, rounded up; other characters count as a full square.
_ADVANCES = {
    23: "'‘’ijl",
    28: " !,./:;I[\\]ft|·",
    34: "()-r{}`“”",
    50: 'Jcksvxyz"*^',
    56: "#$0123456789?L_abdeghnopqu€£«»–",
    62: "FTZ+<=>~",
    67: "&ABEKPSVXY",
    73: "CDHNRUw",
    78: "GOQ",
    84: "Mm",
}
_ADVANCE = {character: width / 100 for width, characters in _ADVANCES.items() for character in characters}
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Key:
    """One entry of a legend. Once the colours run out they return with a second shape."""

    label: str
    colour: str
    shape: str = "circle"  # circle, square, line or dashes


def assign_keys(labels: Sequence[str], shapes: tuple[str, str], colours: Sequence[str] = PALETTE) -> dict[str, Key]:
    """A key for each label, in order; those that cannot have their own share a pale one."""
    styles = [(colour, shape) for shape in shapes for colour in colours]
    own = {label: Key(label, *style) for label, style in zip(labels, styles, strict=False)}
    return {label: own.get(label, other_key(shapes[0])) for label in labels}


def other_key(shape: str) -> Key:
    return Key("other", "#c3c8ce", shape)


def xml_text(text: str) -> str:
    """`text` without the control characters that XML cannot hold."""
    return _NOT_XML.sub(" ", text)


def text_width(text: str, size: float, bold: bool = False) -> float:
    return _unit_width(text) * size * (1.12 if bold else 1)


@lru_cache(maxsize=8192)
def _unit_width(text: str) -> float:
    letters = unicodedata.normalize("NFD", text)
    return sum(_ADVANCE.get(letter, 1.02) for letter in letters if not unicodedata.combining(letter))


def wrap(text: str, width: float, size: float, most: int, bold: bool = False) -> list[str]:
    """Break `text` into at most `most` lines that fit `width`, ending in an ellipsis if some is left over."""
    # NFKC keeps subscripts and ligatures within the font.
    rest = " ".join(unicodedata.normalize("NFKC", xml_text(text[:2000])).split())
    lines: list[str] = []
    while rest and len(lines) < most:
        if text_width(rest, size, bold) <= width:
            return [*lines, rest]
        is_last = len(lines) == most - 1
        end = _fitting(rest, width - size * is_last, size, bold)
        if not is_last and (space := max(rest.rfind(" ", 0, end + 1), rest.rfind("-", 0, end) + 1)) > 0:
            end = space
        lines.append(rest[:end].rstrip() + "…" * is_last)
        rest = rest[end:].lstrip()
    return lines


def _fitting(text: str, width: float, size: float, bold: bool) -> int:
    for count, letter in enumerate(text):
        width -= text_width(letter, size, bold)
        if width < 0:
            return max(count, 1)
    return len(text)


def add(parent: Element, tag: str, content: str | None = None, /, **attributes: object) -> Element:
    """Append an element; underscores in attribute names become hyphens, and None leaves an attribute out."""
    element = SubElement(parent, tag)
    for name, value in attributes.items():
        if value is not None:
            written = f"{round(value, 2):g}" if isinstance(value, float) else xml_text(str(value))
            element.set(name.rstrip("_").replace("_", "-"), written)
    element.text = content and xml_text(content)
    return element


def add_lines(parent: Element, lines: Sequence[str], x: float, top: float, size: float, **style: object) -> float:
    """Write lines of text downward from `top`, and return where they end."""
    for number, line in enumerate(lines):
        add(parent, "text", line, x=x, y=top + size * (0.88 + number * LINE_HEIGHT), font_size=size, **style)
    return top + len(lines) * size * LINE_HEIGHT


def add_mark(parent: Element, key: Key, x: float, y: float, radius: float, **style: object) -> None:
    """Draw a key's shape, centred on a point."""
    if key.shape == "circle":
        add(parent, "circle", cx=x, cy=y, r=radius, fill=key.colour, **style)
    elif key.shape == "square":
        half = radius * 0.88
        add(parent, "rect", x=x - half, y=y - half, width=2 * half, height=2 * half, rx=0.8, fill=key.colour, **style)
    else:
        ends = {"x1": x - 1.6 * radius, "x2": x + 1.6 * radius, "y1": y, "y2": y}
        add(parent, "line", **ends, stroke=key.colour, stroke_width=1.8, stroke_dasharray=dashes(key))


def dashes(key: Key) -> str | None:
    return "3 1.6" if key.shape == "dashes" else None


def tint(colour: str, strength: float) -> str:
    """`colour` mixed with white; a strength of 1 leaves it as it is."""
    return mix("#ffffff", colour, strength)


def mix(first: str, second: str, share: float) -> str:
    """The colour that lies `share` of the way from `first` to `second`."""
    channels = zip(bytes.fromhex(first[1:]), bytes.fromhex(second[1:]), strict=True)
    return "#" + bytes(round(start + (end - start) * share) for start, end in channels).hex()


def page(title: str, body: Element, height: float, legend: Sequence[Key], caption: str) -> Element:
    """A whole figure: the title, a body of `INNER_WIDTH` by `height`, the legend and the caption."""
    root = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "font-family": FONT, "fill": INK, "role": "img"})
    root.set("aria-label", xml_text(title))
    paper = add(root, "rect", width=WIDTH, fill="#ffffff")
    heading = wrap(title, INNER_WIDTH, TITLE_TYPE, 3, bold=True)
    top = add_lines(root, heading, MARGIN, MARGIN, TITLE_TYPE, font_weight="bold") + 6
    add(root, "g", transform=f"translate({MARGIN:g} {top:.2f})", class_="body").append(body)
    top += height + 6
    add(root, "line", x1=MARGIN, x2=WIDTH - MARGIN, y1=top, y2=top, stroke=FAINT, stroke_width=0.6)
    top = _add_legend(add(root, "g", class_="legend"), legend, top + 5)
    note = wrap(caption, INNER_WIDTH, SMALLEST_TYPE, 10)
    bottom = round(add_lines(root, note, MARGIN, top, SMALLEST_TYPE, fill=MUTED) + MARGIN)
    paper.set("height", str(bottom))
    root.attrib.update(viewBox=f"0 0 {WIDTH:g} {bottom}", width="16cm", height=f"{16 * bottom / WIDTH:.3f}cm")
    return root


def _add_legend(parent: Element, legend: Sequence[Key], top: float) -> float:
    x, row = MARGIN, SMALLEST_TYPE * 1.5
    for key in legend:
        label = wrap(key.label, INNER_WIDTH - 16, SMALLEST_TYPE, 1)
        width = 15 + text_width("".join(label), SMALLEST_TYPE)
        if x > MARGIN and x + width > WIDTH - MARGIN:
            x, top = MARGIN, top + row
        add_mark(parent, key, x + 5.5, top + 4.4, 3.4)
        add_lines(parent, label, x + 14, top, SMALLEST_TYPE)
        x += width + 9
    return top + row + 2 if legend else top


def svg_text(root: Element) -> str:
    return tostring(root, encoding="unicode")
