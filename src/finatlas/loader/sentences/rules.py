"""Sentence boundaries within one paragraph, by rules that serve Spanish, English and French alike."""

import re

from finatlas.loader.languages.abbreviations import BEFORE_NUMBER, NEVER_LAST, OPENERS, SOMETIMES_LAST

Span = tuple[int, int]

_BULLETS = "•▪■●◦►➢✓◆"
# A stop with its closing quotes, perhaps a footnote call ("growth.3 The"), and a look at the next word.
_STOP = re.compile(
    rf"""[.!?…{_BULLETS}](?P<closers>(?:["'”’»)\]]|\ [»”]){{0,4}})"""
    r"(?P<call>\d\d?|\(\d\d?\)|\[\d\d?\]|[*†]{1,3}|-)?\ "
    r"""(?=(?:[¿¡"'“‘«(\[£$€]\ ?){0,3}(?P<next>\w{1,30})(?P<after>.?))"""
)
_NUMBERING = r"(?:\d{1,3}(?:\.\d{1,3}){0,5}|[A-Za-z]|[ivx]{2,5}|[IVX]{2,5})"
_MARKER = re.compile(
    rf"(?:[{_BULLETS}] ?|[-–—*·] |\({_NUMBERING}\) |{_NUMBERING}(?:\)|\.-|\.?[ºª°]\.?|\.\)) "
    r"|(?:\d{1,3}(?:\.\d{1,3}){0,5}|[a-z]|[ivx]{2,5}|[IVX]{2,5})\. |\d\d?(?:\.\d\d?){1,5} (?=[A-ZÀ-Ý][a-zà-ÿ])"
    r"|[a-z]\.(?=[A-ZÀ-Ý][a-zà-ÿ]{2})){1,3}"
)
_DOTTED = re.compile(r"(?:[^\W\d]{1,2}\.)+[^\W\d]{1,2}|s\.[aà]\.?r\.?l")
_CODE = re.compile(r"\d|[IVXL]+$|[A-Z]\d*$")
_WORD = re.compile(r"[^\W\d_]{2}")
_ELISION = re.compile(r"^(?:[a-z]|qu)['’]", re.IGNORECASE)
_CLAUSE_NUMBER = re.compile(
    r"(?i)(?:section|article|clause|item|note|art[ií]culo|art\.|cl[aá]usula|secci[oó]n|nota) [\dIVXL][\d.A-CIVXL-]{0,9}"
)
_LONGEST_ABBREVIATION = 12


def sentence_spans(text: str) -> list[Span]:
    """The `[start, end)` of each sentence in a single-spaced paragraph, without bullets and list numbers."""
    spans = []
    start = _skip_marker(text, 0)
    for stop in _STOP.finditer(text):
        at = stop.start()
        if at < start:
            continue
        if text[at] in _BULLETS:
            end = at - (text[at - 1] == " ")
        elif _ends_sentence(text, start, stop):
            end = stop.end("closers")
        else:
            continue
        spans.append((start, end))
        start = _skip_marker(text, stop.end())
    spans.append((start, len(text)))
    return [span for span in spans if _WORD.search(text, *span)]


def _skip_marker(text: str, start: int) -> int:
    marker = _MARKER.match(text, start)
    return marker.end() if marker else start


def _ends_sentence(text: str, start: int, stop: re.Match[str]) -> bool:
    at, following = stop.start(), stop["next"]
    if following[0].islower() and not following[1:2].isupper():  # "eBay" may open a sentence
        return stop["after"] == ")" and text[at - 4 : at].isalpha() and bool(_MARKER.match(text, stop.end()))
    if text[at] != ".":
        return True
    if at - start < 22 and _CLAUSE_NUMBER.fullmatch(text, start, at):
        return False
    window = text[max(start, at - _LONGEST_ABBREVIATION) : at]
    written = window.rpartition(" ")[2].lstrip("([\"“‘«'")
    if "’" in written or "'" in written:
        written = _ELISION.sub("", written)
    word = written.lower()
    if stop["call"]:
        return (len(word) > 3 and not word[-1].isdigit()) or word.endswith((")", "%"))
    if word in NEVER_LAST and not (written.isupper() and _opens(stop)):
        return False
    if word in BEFORE_NUMBER and _CODE.match(following) and not (following.isalpha() and _opens(stop)):
        return False
    if word in SOMETIMES_LAST or (len(word) == 1 and word.isalpha()) or _DOTTED.fullmatch(word) or written == "MM":
        return _opens(stop) or (word == "etc" and following.istitle())
    return True


def _opens(stop: re.Match[str]) -> bool:
    """Whether the next word is one that typically opens a sentence, rather than an initial or a name."""
    following = stop["next"]
    is_initial = len(following) == 1 and stop["after"] in (".", ")", "-")
    return following.lower() in OPENERS and not is_initial and following[1:] == following[1:].lower()
