"""A contract as one text, cut into the pieces that get labels: sentences, table rows and titles."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from finatlas.loader.sentences import sentence_spans

SEGMENTS = pl.Schema(
    {
        "position": pl.UInt32(),  # of the paragraph
        "start": pl.UInt32(),  # characters in the contract's text
        "end": pl.UInt32(),
        "page": pl.Int32(),
        "text": pl.String(),
        "is_title": pl.Boolean(),
        "is_item": pl.Boolean(),
        "section": pl.UInt32(),  # goes up at each title
        "article": pl.UInt32(),  # the same, but not at an unnumbered title under a numbered one
        "heading": pl.String(),  # the section's title, and the row's own key if it has one
        "chapter": pl.String(),  # the title above that one
        "lead": pl.Int32(),  # for an item of a list, the segment that introduces the list; else -1
    }
)

_ORDINAL = (
    r"(?:(?:d[eé]cim|vig[eé]sim|trig[eé]sim)[oa]? ?)?"
    r"(?:primer|segund|tercer|cuart|quint|sext|s[eé]p?tim|octav|noven|(?:un|duo)?d[eé]cim|vig[eé]sim|trig[eé]sim)[oa]"
)
_ARTICLE = r"(?:art[ií]culo|art\.|cl[aá]usula|base|article|section|clause)"
_FIGURES = r"\d{1,3}(?:\.\d{1,2}){0,3}"
_NUMBERING = re.compile(
    rf"(?i:{_ARTICLE} ?(?:n[°º.]{{1,2}} ?)?(?:{_FIGURES}|{_ORDINAL}|[ivxl]{{1,6}}\b)[°ºª]?[ .:)–—-]+"
    rf"|{_ORDINAL} ?[.:–—-][ .–—-]*)|{_FIGURES}[°ºª]?[ .)–—-]+|[IVX]{{1,5}}\.[ –—-]+"
)
_PART = re.compile(r"(?:T[IÍ]TULO|CAP[IÍ]TULO|ANEXO) (?:[IVX]{1,5}|\d{1,2})\b[^a-z]{0,90}$")
_SUBSECTION = re.compile(r"\d+\.\d|[a-zA-Z]\)")
_ITEM = re.compile(r"\(?(?:[a-zA-Z]|[ivx]{1,4}|\d{1,2})[°º]?\)|[a-z]\.[ -]|[-–—*] ")
_ITEM_NUMBER = re.compile(r"(\d{1,2})\.[ -]")
_RUN_IN = re.compile(r"[^\W\d_][^.:|]{2,90}?(?:[.:][-–—]?(?: |$)|$)|[A-ZÀ-Ý][A-ZÀ-Ý ,]{5,90} (?=[A-Z][a-z])")
_KEY = re.compile(r"[^:|]{3,70}(?=: | \| )")
_VERB = re.compile(r"\b(?:\w+r[aá]n|\w+rá|se|es|son|debe|deben|puede|shall|will|may|is|are|means|agrees?)\b", re.I)
# Bold lines pass for headings, though "Plazo: 12 meses" is the clause itself.
_STATES_SOMETHING = re.compile(
    r"\d ?(?:€|%|euros|eur\b)|\$ ?\d|\w: .{0,40}\d\)? (?:años?|mes|días)|(?:[;,]| or| and)$"
    r"|^(?:objeto|título)[^:]{0,30}: .{20}",
    re.I,
)
# "12 Meses" is no twelfth section.
_PERIOD = re.compile(r"\w+ (?:\(\w+\) )?(?:años?|mes|meses|días?|semanas?)\b", re.I)
_LEADERS = r"(?:\. ?|…){5}\s*\d{1,3}$|…{8}"
_RUNNING_LINE_REPEATS = 5
_TITLE_WORDS = 12
_MAX_LIST_SEGMENTS = 60
_PARAGRAPH_FIELDS = ["position", "offset", "page", "page_breaks", "kind", "text"]


@dataclass(frozen=True)
class Contract:
    paragraphs: pl.DataFrame  # record.PARAGRAPHS

    @cached_property
    def text(self) -> str:
        """The paragraphs, without contents pages, with a line end between each two. Offsets refer to this."""
        return "\n".join(self.outline["text"])

    @cached_property
    def outline(self) -> pl.DataFrame:
        """The paragraphs in `text`, each with its `offset`."""
        length = pl.col("text").str.len_chars() + 1
        return self.paragraphs.filter(pl.col("kind") != "contents").with_columns(offset=length.cum_sum() - length)

    @cached_property
    def segments(self) -> pl.DataFrame:
        return pl.DataFrame(list(_segments(self.outline)), SEGMENTS, orient="row")


class _Place:
    """Where the reading has got to: under which titles, and in which list."""

    def __init__(self) -> None:
        self.count = self.section = self.article = 0
        self.heading = self.chapter = self._printed = ""
        self.lead, self._mark = -1, 0  # the segment that opens the list, and the number of its last item
        self._after_title = self._after_colon = self._in_numbered = False

    def enter_paragraph(self, text: str, kind: str) -> bool:
        """Return whether it is plainly an item of the open list, and so no title, however it is printed."""
        if self._after_colon:
            self.lead, self._mark = self.count - 1, 0
        goes_on = kind in ("list_item", "table") or text[0].islower() or _ITEM.match(text) or _NUMBERING.match(text)
        if not (goes_on or self._after_colon) or self.count - self.lead > _MAX_LIST_SEGMENTS:
            self.lead = -1
        number = _ITEM_NUMBER.match(text)
        is_next = bool(number and int(number[1]) == self._mark + 1)
        self._mark += is_next
        return self.lead >= 0 and not text.isupper() and (is_next or bool(_ITEM.match(text)))

    def pass_segment(self, text: str, kind: str, is_title: bool) -> None:
        if is_title:
            above = self.heading if self._after_title else self.chapter if _SUBSECTION.match(text) else ""
            self.chapter = above or ("" if kind == "heading" else self._printed)
            self.heading, self.section, self.lead = text, self.section + 1, -1
            is_numbered = bool(_NUMBERING.match(text))
            self._in_numbered = is_numbered or (self._in_numbered and not _PART.match(text))
            self.article += is_numbered or not self._in_numbered
            self._printed = text if kind == "heading" else self._printed
        self.count += 1
        self._after_title, self._after_colon = is_title, text.endswith(":") and not is_title


def _segments(outline: pl.DataFrame) -> Iterator[tuple]:
    furniture = (pl.col("kind") == "heading") & (pl.len().over("text") >= _RUNNING_LINE_REPEATS)
    body = outline.filter(~furniture & ~pl.col("text").str.contains(_LEADERS))
    place = _Place()
    for position, offset, page, breaks, kind, text in body[_PARAGRAPH_FIELDS].iter_rows():
        is_listed = place.enter_paragraph(text, kind)
        is_item = is_listed or kind == "list_item" or bool(_ITEM.match(text))
        for start, end, looks_like_title in _pieces(text, kind):
            piece, is_title = text[start:end], looks_like_title and not is_listed
            place.pass_segment(piece, kind, is_title)
            key = None if is_title else _KEY.match(piece)
            heading = f"{place.heading} | {key[0]}" if key and _is_title(key[0]) else place.heading
            where = position, offset + start, offset + end, page and page + bisect_right(breaks, start)
            yield *where, piece, is_title, is_item, place.section, place.article, heading, place.chapter, place.lead


def _pieces(text: str, kind: str) -> Iterator[tuple[int, int, bool]]:
    """Start, end and whether it is a title, for each segment of a paragraph."""
    if _PART.match(text) or (kind == "heading" and not (_STATES_SOMETHING.search(text) or _PERIOD.match(text))):
        yield 0, len(text), True
        return
    for line in re.finditer(r"[^\n]+", text):
        body = _title_end(text, line.start(), line.end())
        if body > line.start():
            yield line.start(), body - (text[body - 1] == " "), True
        if kind in ("table", "heading") and line.end() - body < 300:
            spans = [(0, line.end() - body)] if body < line.end() else []
        else:
            spans = sentence_spans(text[body : line.end()])
        for start, end in spans:
            yield body + start, body + end, _is_english_title(text[body + start : body + end])


def _title_end(text: str, start: int, end: int) -> int:
    """Where the text goes on after a numbered title, as in "Art. 12.- Multas: Si la obra..."; else `start`."""
    number = not _PERIOD.match(text, start, end) and _NUMBERING.match(text, start, end)
    title = number and _RUN_IN.match(text, number.end(), end)
    return title.end() if title and title[0][0].isupper() and _is_title(title[0]) else start


def _is_title(text: str) -> bool:
    return text.count(" ") <= _TITLE_WORDS and not _VERB.search(text)


def _is_english_title(sentence: str) -> bool:
    """Such as "Limitation of Liability.", in the middle of a paragraph."""
    if len(sentence) > 60 or not sentence.endswith(".") or not _is_title(sentence):
        return False
    words = re.findall(r"[^\W\d_]{4,}", sentence)
    return bool(words) and all(word[0].isupper() for word in words) and not re.search(r"[:|]|\d{3}", sentence)
