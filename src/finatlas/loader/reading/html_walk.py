"""Walk an HTML tree and collect its visible text, in pieces that end where a browser would start a new line."""

import re
from dataclasses import dataclass, replace

from selectolax.lexbor import LexborHTMLParser, LexborNode

from finatlas.loader.reading.html_tables import Cell, Piece, flatten_table
from finatlas.loader.reading.plain_text import read_plain_text
from finatlas.loader.reading.styles import Style, Styles

_UNSEEN = re.compile("head|title|script|style|noscript|template|nav|svg|select|button|iframe|del|ix:header|-comment")
_BLOCK = re.compile(
    "p|div|h[1-6]|li|[uod]l|d[td]|t[drh]|table|caption|blockquote|section|article|aside|header|footer|main"
    "|figure|figcaption|address|center|hr|form|summary|details|body|page"
)
_KINDS = {f"h{level}": "heading" for level in range(1, 7)} | {"li": "list_item", "dt": "heading", "aside": "footnote"}
_EMPHASIS = frozenset({"b", "strong", "i", "em", "u"})
_PAGE_NAME = re.compile(r"(?:^|\s)(?:pf[0-9a-f]*|p(?:age|g)?[-_]?[0-9]+|page|pageView)(?:\s|$)", re.IGNORECASE)
_NOTE_MARK = re.compile(r"[\s,]*(?:(?:[(\[]?[0-9]{1,2}[)\]]?|\([a-z]\)|[*†‡]+)[\s,]*){1,4}")
_TAKES_EXPONENT = re.compile(r"(?:\b[kc]?m|CO|\b10)$")


@dataclass(frozen=True, slots=True)
class _Context:
    kind: str = "prose"
    emphasised: bool = False
    size: float | None = None
    linked: bool = False  # inside a link to another place in the document
    top: float | None = None  # inside an absolutely positioned element


class _Walk:
    def __init__(self, tree: LexborHTMLParser) -> None:
        self.styles = Styles(tree)
        self.cells: list[Cell] = [[]]  # the innermost is being filled; the outermost is the document
        self.tables: list[list[list[Cell]]] = []
        self.runs: list[tuple[str, _Context]] = []
        self.page_elements = self.page_breaks = 0

    @property
    def page(self) -> int:
        """A converter's page elements, where there are any, also carry breaks for the printer."""
        return self.page_elements if self.page_elements > 1 else self.page_breaks + 1

    def run(self, root: LexborNode) -> list[Piece]:
        # A stack, because unclosed tags in old filings nest thousands deep.
        stack: list[tuple[LexborNode | None, _Context, tuple[str, Style] | None]] = [(root, _Context(), None)]
        while stack:
            node, context, closing = stack.pop()
            if closing:
                self.close(*closing)
            elif node is not None:
                stack.append((node.next, context, None))
                if (tag := node.tag or "") == "-text":
                    self.runs.append(((node.text_content or "").replace("\n", " "), context))
                elif opened := self.open(node, tag, context):
                    stack += [(None, context, opened[1]), (node.child, opened[0], None)]
        self.flush()
        return self.cells[0]

    def open(self, node: LexborNode, tag: str, outer: _Context) -> tuple[_Context, tuple[str, Style] | None] | None:
        """The context for the element's children and, for a block, what closes it. None skips the children."""
        if _UNSEEN.fullmatch(tag):
            return None
        attributes = node.attributes
        style = self.styles.of(attributes)
        if style.hidden or attributes.get("role") == "navigation" or self.read_whole(node, tag, style, outer):
            return None
        placed = style.absolute and style.top is not None
        context = _Context(
            _KINDS.get(tag, outer.kind),
            bool(outer.emphasised or style.emphasised or tag in _EMPHASIS),
            style.size or outer.size,
            outer.linked or (tag == "a" and (attributes.get("href") or "").startswith("#")),
            (outer.top or 0) + (style.top or 0) if placed else outer.top,
        )
        is_block = _BLOCK.fullmatch(tag) if style.block is None or tag != "div" else style.block
        if not (is_block or placed or style.block or style.break_before or style.break_after):
            return context, None
        self.flush()
        names = f"{attributes.get('id') or ''} {attributes.get('class') or ''}"
        if tag == "div" and _PAGE_NAME.search(names):
            self.page_elements += 1
        elif style.break_before or tag == "page":
            self.page_breaks += 1
        if tag == "table":
            self.tables.append([])
        elif tag == "tr" and self.tables:
            self.tables[-1].append([])
        elif tag in ("td", "th"):
            self.cells.append([])
        return context, (tag, style)

    def read_whole(self, node: LexborNode, tag: str, style: Style, context: _Context) -> bool:
        """Deal with the elements whose children need no walk."""
        if tag == "br" and not (style.break_before or style.break_after):
            self.break_line(context)
        elif tag == "pre":
            self.flush()
            self.cells[-1] += [Piece(block.text, block.kind, self.page) for block in read_plain_text(node.text())]
        elif (tag == "sup" or style.raised) and _NOTE_MARK.fullmatch(mark := node.text()):
            before = "".join(text for text, _ in self.runs[-3:]).strip()
            if not before:
                self.runs.append((f"({mark.strip('()[] ')}) ", context))
            elif _TAKES_EXPONENT.search(before[-4:]):
                self.runs.append((mark, context))
            elif mark[-1].isspace():
                self.runs.append((" ", context))
        else:
            return False
        return True

    def break_line(self, context: _Context) -> None:
        """A line break ends a paragraph if it is the second in a row, or follows a sentence or a bold title."""
        recent = [(text, run) for text, run in self.runs[-6:] if text == "\n" or text.strip()]
        if not recent:
            return
        is_title = context.kind != "heading" and not context.emphasised and all(run.emphasised for _, run in recent)
        if is_title or recent[-1][0].rstrip(" \xa0").endswith((".", ":", ";", "?", "!", "\n")):
            self.flush()
        else:
            self.runs.append(("\n", context))

    def close(self, tag: str, style: Style) -> None:
        self.flush()
        self.page_breaks += style.break_after
        if tag == "table":
            self.cells[-1] += flatten_table(self.tables.pop())
        elif tag in ("td", "th"):
            cell = self.cells.pop()
            if self.tables and self.tables[-1]:
                self.tables[-1][-1].append(cell)
            else:
                self.cells[-1] += cell

    def flush(self) -> None:
        runs, self.runs = self.runs, []
        text = "".join(text for text, _ in runs).replace("\u200b", "").replace("\f", " ").strip()
        if not text:
            return
        worded = [context for run, context in runs if len(run.strip()) > 1] or [runs[0][1]]
        main = max(runs, key=lambda run: len(run[0].strip()))[1]
        piece = Piece(text, main.kind, self.page, all(run.emphasised for run in worded), main.size, main.top)
        is_link = main.kind != "heading" and len(text) < 200 and all(run.linked for run in worded)
        self.cells[-1].append(replace(piece, kind="contents") if is_link else piece)


def visible_pieces(tree: LexborHTMLParser) -> list[Piece]:
    return _Walk(tree).run(tree.body) if tree.body else []
