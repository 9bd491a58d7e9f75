"""Word documents, by way of the plain HTML that they amount to."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from html import escape

from lxml import etree
from lxml.etree import _Element as Element

from finatlas.errors import UnreadableFile
from finatlas.loader.reading import limits
from finatlas.loader.reading.blocks import Content
from finatlas.loader.reading.html import read_html
from finatlas.loader.reading.sources import ARCHIVE_ERRORS, SUPPORTED
from finatlas.loader.record import Profile

_CONTAINERS = {"tbl": "table", "tr": "tr", "tc": "td", "footnote": "aside", "endnote": "aside"}
_CHARACTERS = {"tab": " ", "br": "<br>", "cr": "<br>", "noBreakHyphen": "-"}
# Fallback repeats a text box for old versions of Word; del and moveFrom are tracked changes.
_UNSEEN = frozenset({"Fallback", "del", "moveFrom", "pPr", "rPr", "sectPr"})


def read_docx(name: str, content: bytes) -> Content:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as package:
            main = next((part for part in package.namelist() if re.fullmatch(r"word/document\d*\.xml", part)), None)
            if main is None:
                cause = "it is a ZIP archive or another kind of Office file, not a Word document."
                raise UnreadableFile(name, f"{cause} Give it its right extension. {SUPPORTED}")
            body, styles, footnotes, endnotes, properties = (
                _part(name, package, path)
                for path in (main, "word/styles.xml", "word/footnotes.xml", "word/endnotes.xml", "docProps/core.xml")
            )
    except (*ARCHIVE_ERRORS, RuntimeError, OSError, etree.XMLSyntaxError) as error:
        raise UnreadableFile(name, "the Word file is damaged or cut short. Get a new copy.") from error
    tags = _style_tags(styles)
    markup = "".join(piece for part in (body, footnotes, endnotes) for piece in _to_html(part, tags))
    return replace(read_html(markup), stated=Profile(title=properties.findtext("{*}title")))


def _part(name: str, package: zipfile.ZipFile, path: str) -> Element:
    if path not in package.namelist():
        return etree.Element("missing")
    member = package.getinfo(path)
    limits.check_size(name, member.file_size, member.compress_size)
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    return etree.fromstring(package.read(path), parser)


def _attribute(element: Element | None, name: str = "val") -> str | None:
    """None without the element, and "" without the attribute. Strict and transitional files differ in namespace."""
    if element is None:
        return None
    return next((str(value) for key, value in element.items() if key.endswith("}" + name)), "")


def _is_on(run: Element, flag: str) -> bool:
    return _attribute(run.find(f"{{*}}rPr/{{*}}{flag}")) not in (None, "0", "false", "none")


def _style_tags(styles: Element) -> dict[str | None, str]:
    """Word stores the names of its own styles in English, whatever its language."""
    tags = {}
    for style in styles.iterfind("{*}style"):
        name = (_attribute(style.find("{*}name")) or "").lower()
        if re.match("heading|title|subtitle", name) or _is_outlined(style):
            tags[_attribute(style, "styleId")] = "h2"
        elif name.startswith("toc "):
            tags[_attribute(style, "styleId")] = "contents"
        elif name.startswith(("list bullet", "list number")):
            tags[_attribute(style, "styleId")] = "li"
    return tags


def _is_outlined(element: Element) -> bool:
    return _attribute(element.find("{*}pPr/{*}outlineLvl")) not in (None, "9")


def _wrapping(element: Element, name: str, tags: dict[str | None, str]) -> tuple[str, str]:
    if name == "r":
        tag = "b" if _is_on(element, "b") or _is_on(element, "u") else None
        if _attribute(element.find("{*}rPr/{*}vertAlign")) == "superscript":
            tag = "sup"
    elif name == "p":
        listed = _attribute(element.find("{*}pPr/{*}numPr/{*}numId")) not in (None, "0")
        tag = tags.get(_attribute(element.find("{*}pPr/{*}pStyle")), "li" if listed else "p")
        if tag == "contents":
            return '<p><a href="#">', "</a></p>"
        # Authors also set whole paragraphs in a heading's style, to get its numbering.
        if tag == "h2" or _is_outlined(element):
            tag = "h2" if len("".join(element.itertext())) < 200 else "p"
    else:
        tag = _CONTAINERS.get(name)
    return (f"<{tag}>", f"</{tag}>") if tag else ("", "")


def _to_html(element: Element, tags: dict[str | None, str]) -> Iterator[str]:
    name = str(element.tag).rpartition("}")[2]
    if name == "t":
        yield escape(element.text or "")
    elif name in _CHARACTERS:
        yield _CHARACTERS[name]
    elif name not in _UNSEEN and not (name == "r" and _is_on(element, "vanish")):
        opening, closing = _wrapping(element, name, tags)
        yield opening
        for child in element:
            yield from _to_html(child, tags)
        yield closing
