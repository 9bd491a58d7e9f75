"""Cut a run of capitalised words into the phrases that may each be one name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from finatlas.loader.entities import lexicon
from finatlas.loader.entities.lexicon import (
    ARTICLES,
    BANKS,
    CONJUNCTIONS,
    FIRMS,
    GENERIC,
    HEADS,
    INSTITUTIONS,
    LINKS,
    PLACES,
    STOP,
    TRADES,
    bare,
    word_kind,
)
from finatlas.loader.entities.names import form_at

_LETTER = "A-Za-zÀ-ÖØ-öø-ž0-9"
_REST = rf"[{_LETTER}]*(?:[&/.+-][{_LETTER}]+|['’][A-ZÀ-Þa-rt-zà-ÿ][{_LETTER}]*)*"
_SHORTENED = (
    r"S\.[pàa]\.[Ar]\.(?:l\.)?|(?:[A-Z]\.){1,5}(?:[A-Z] \.|[A-Z](?-u:\b))?"
    r"|(?:Inc|INC|Corp|CORP|Co|CO|Ltd|LTD|St|Bros|Cía|No|Pty|Pte)\."
)
_FIRST = rf"(?:(?-u:\b)(?:{_SHORTENED}|(?:[ei]|[0-9]{{1,4}} ?)?[A-Z]{_REST}|[0-9]i(?-u:\b))|[À-ÖØ-Þ]{_REST})"
_NEXT = (
    rf"(?:{_SHORTENED}|(?:[dl]['’])?[A-ZÀ-ÖØ-Þ0-9]{_REST}|p\.l\.c\.?|(?:plc|llp|ltd|inc|limited)(?-u:\b)"
    rf"|\([A-Z][{_LETTER}. ]{{1,20}}\))"
)
_SMALL_WORDS = rf"(?:&|{'|'.join(sorted(LINKS | CONJUNCTIONS))}) (?:(?:{'|'.join(sorted(ARTICLES))}) )?"
_JOIN = rf"(?:['’][sS]?)?(?: ?,)? (?:{_SMALL_WORDS})?"
# For Rust's engine. Words with a capital, and the small words and commas that may join them in a name.
RUN = rf"{_FIRST}(?:{_JOIN}{_NEXT})*"

_TOKEN = re.compile(r"\([^()]*\)|,|\b(?:[dlD]|L(?!['’]Or))['’]|[^\s,]+")
POSSESSIVE = re.compile(r"(?<=..)['’][sS]?$")
SERIES = re.compile(r"(?:19|20)\d\d-\w+|[IVX]{1,5}")
EVERYDAY_FORMS = frozenset({"company", "companies", "corporation", "co", "cos"})
# Forms that are also words, and count only as the form is written.
STRICT_FORMS = {"se": "SE", "sa": "SA", "na": "NA", "ab": "AB", "ag": "AG", "kg": "KG", "spa": "SpA", "sl": "SL"}

FORM_STARTS = frozenset(
    spelling.split()[0]
    for spellings in lexicon.rules("legal_forms")["forms"].values()
    for spelling in spellings.split("|")
)
_INNER_WORDS = frozenset(
    {"acquisition", "merger", "settlement", "advisor", "adviser", "agents", "issuer", "depositor", "member", "plan"}
)

_AFTER_AND = frozenset(
    {"trust", "savings", "loan", "company", "co", "sons", "associates", "investment", "traders", "cia", "cie"}
)
_FORMS = frozenset({"inc", "llc", "llp", "ltd", "plc", "lp", "corp", "co", "sa", "na", "incorporated"})
_MAX_WORDS = 14


def _known_names() -> dict[str, list[tuple[str, ...]]]:
    by_first_word: dict[str, list[tuple[str, ...]]] = {}
    for name in sorted((name for names in lexicon.WELL_KNOWN for name in names), key=len, reverse=True):
        words = tuple(bare(POSSESSIVE.sub("", word)) for word in name.removeprefix("The ").split())
        by_first_word.setdefault(words[0], []).append(words)
    return by_first_word


KNOWN = _known_names()


@dataclass
class Phrase:
    """Words that may be one name."""

    spans: list[tuple[int, int]] = field(default_factory=list)
    written: list[str] = field(default_factory=list)
    words: list[str] = field(default_factory=list)  # bare
    form: int | None = None  # where the last legal form starts
    followed_by: str = ""

    def cut(self, start: int, end: int | None = None) -> "Phrase":
        form = None if self.form is None or end is not None else self.form - start
        return Phrase(self.spans[start:end], self.written[start:end], self.words[start:end], form, self.followed_by)


def tells(word: str) -> bool:
    """Whether a word helps to tell one organisation from another."""
    return (
        word[0].isalpha()
        and word not in _FORMS
        and not any(word in words for words in (GENERIC, PLACES, HEADS, LINKS, CONJUNCTIONS, ARTICLES))
    )


def phrases_of(run: str) -> Iterator[Phrase]:
    """Cut a run at the words and commas that no name holds, and after legal forms."""
    tokens = list(_TOKEN.finditer(run))
    written = [token[0] for token in tokens]
    words = [bare(POSSESSIVE.sub("", word)) or word for word in written]
    start = 0
    while start < len(words):
        if not _can_start(written, words, start):
            start += 1
            continue
        end, form = _extent(written, words, start)
        if written[start - 1 : start] in (["The"], ["THE"]):
            start -= 1
        yield Phrase(
            [token.span() for token in tokens[start:end]],
            written[start:end],
            words[start:end],
            None if form is None else form - start,
            "".join(words[end : end + 1]),
        )
        start = end


def _can_start(written: list[str], words: list[str], at: int) -> bool:
    word, following = words[at], "".join(words[at + 1 : at + 2])
    if word.isdigit():  # 1895 Bancorp, but not "in 2009 Barclays"
        return following.startswith("banc") and following != "banco"
    if re.fullmatch(r"\d+-\w", word) or (word in GENERIC and POSSESSIVE.search(written[at])):
        return False
    if word in STOP:
        return written[at].endswith(".") and len(word) < 3 and written[at][-2].isupper()  # an initial
    is_opener = word.endswith("ly") and len(word) > 8  # Separately, Ultimately
    if is_opener or (word.endswith("ing") and following in KNOWN and following not in GENERIC):
        return word_kind(written[at], "en") != "common"
    if word in ARTICLES:
        return written[at][0].isupper() and following in BANKS - {"banco", "banque", "banca"}  # La Caixa
    return word[0].isalnum() and word not in LINKS and word not in CONJUNCTIONS and not SERIES.fullmatch(written[at])


def _form_end(written: list[str], words: list[str], at: int) -> int:
    """Where the legal form at `at` ends, a comma before it included; `at` if there is none."""
    start = at + (words[at : at + 1] == [","])
    if start >= len(words) or words[start] not in FORM_STARTS:
        return at
    end = form_at(words, start)[1]
    if (
        end == start + 1
        and "." not in written[start]
        and STRICT_FORMS.get(words[start], written[start]) != written[start]
    ):
        return at
    is_everyday = start > at and end == start + 1 and words[start] in EVERYDAY_FORMS and "." not in written[start]
    return at if end == start or is_everyday else end


def _extent(written: list[str], words: list[str], start: int) -> tuple[int, int | None]:
    """Where the phrase that begins at `start` ends, and where its last legal form starts."""
    known = next((name for name in KNOWN.get(words[start], ()) if tuple(words[start : start + len(name)]) == name), "-")
    at, form = start + len(known), None
    while at < min(len(words), start + _MAX_WORDS):
        if (end := _form_end(written, words, at)) > at:
            form, at = at if form is None else form, end
        elif form is not None:
            if not (end := _after_form(written, words, at)):
                break
            if words[at] not in LINKS and words[end - 1] != "americas" and not SERIES.fullmatch(written[end - 1]):
                form = None
            at = end
        elif POSSESSIVE.search(written[at - 1]) and not _form_soon(written, words, at):
            break
        elif end := _step(written, words, start, at):
            at = end
        else:
            break
    return at, form


def _form_soon(written: list[str], words: list[str], at: int) -> bool:
    for place in range(at, min(len(words), at + 4)):
        if _form_end(written, words, place) > place:
            return words[place] not in EVERYDAY_FORMS
        if words[place] in STOP or words[place] in CONJUNCTIONS or words[place] == ",":
            break
    return False


def _after_form(written: list[str], words: list[str], at: int) -> int:
    """How far a name goes on after a form: Trust Company of New York, GmbH & Co. KG, Inc. Trust 2007-1. Else 0."""
    rest = words[at : at + 5]
    if rest[:2] == ["&", "co"]:
        return at + 2
    if rest[0] == "trust" and any(SERIES.fullmatch(word) for word in written[at + 1 : at + 2]):
        return at + 2
    if words[at - 1] not in EVERYDAY_FORMS:
        return 0
    if rest[0] == "americas":
        return at + 1
    if rest[0] == "of":
        places = next(
            (count for count, word in enumerate(rest[1:]) if word not in PLACES and word != "new"), len(rest) - 1
        )
        return at + 1 + places if places else 0
    is_word = rest[0][0].isalpha() and rest[0] not in STOP and rest[0] not in CONJUNCTIONS and rest[0] not in LINKS
    return at + 1 if is_word and rest[0] in HEADS and _form_soon(written, words, at + 1) else 0


def _step(written: list[str], words: list[str], start: int, at: int) -> int:
    """Where the phrase has got to if it takes in the word at `at`, or 0 if it ends before it."""
    word, before, rest = words[at], words[at - 1], words[at + 1 : at + 7]
    if before == "exchange" and word not in HEADS and word not in LINKS:
        return 0
    if word == ",":
        return at + 1 if _is_partnership(words, start, at) else 0
    if word[0] == "(":
        inner = word.strip("()").split()
        is_place = bool(inner) and all(part in PLACES or part in GENERIC for part in inner)
        return at + 1 if _form_end(written, words, at + 1) > at + 1 or (is_place and inner[-1] in PLACES) else 0
    if word in LINKS or word in CONJUNCTIONS or word == "&":
        skip = 2 if rest and rest[0] in ARTICLES else 1
        if len(rest) < skip or rest[skip - 1] in STOP or not rest[skip - 1][0].isalnum():
            return 0
        return at + skip + (rest[skip - 1] not in FORM_STARTS) if _joins(written, words, start, at) else 0
    if word[0].isdigit():
        return at + 1 if SERIES.fullmatch(written[at]) or _form_soon(written, words, at + 1) else 0
    if word in STOP:
        is_initial = len(word) == 1 and (written[at].endswith(".") or before in TRADES)
        is_inner = word in _INNER_WORDS and _form_soon(written, words, at + 1)
        return at + 1 if is_initial or is_inner else 0
    return at + 1


def _joins(written: list[str], words: list[str], start: int, at: int) -> bool:
    """Whether the small word at `at` is inside a name."""
    word, before, after = words[at], words[at - 1], words[at + 1]
    if word == "&":
        return True
    if word in ("for", "on"):
        return before in INSTITUTIONS or (
            before in BANKS and word == "for" and after in ("international", "reconstruction")
        )
    if word == "of":
        is_bank = before in BANKS or (before.endswith("bank") and after in PLACES)
        return is_bank or before in INSTITUTIONS or (before in HEADS and (after in PLACES or after == "new"))
    opens_name = after in BANKS or after in FIRMS or after in INSTITUTIONS or (after in KNOWN and after not in GENERIC)
    if word in LINKS:
        return not opens_name and (words[start] in BANKS | INSTITUTIONS or any(map(tells, words[start:at])))
    return not (opens_name and after not in _AFTER_AND) and _and_joins(written, words, start, at)


def _and_joins(written: list[str], words: list[str], start: int, at: int) -> bool:
    before, after = words[at - 1], words[at + 1]
    if after in ARTICLES or before in EVERYDAY_FORMS:
        return False
    if after in _AFTER_AND:
        return at > start + 1 or tells(before)
    if before in HEADS - TRADES or (before in KNOWN and before not in GENERIC):
        return False
    # Acme Oil and Gas Limited, Seguros y Reaseguros, S.A.: ordinary words, and then the end of a name.
    ends = _form_end(written, words, at + 2) > at + 2 or "".join(words[at + 2 : at + 3]) in INSTITUTIONS
    if words[at] != "and":
        return ends and (before in TRADES or after in TRADES or at == start + 1)
    is_ordinary = word_kind(written[at - 1], "en") == word_kind(written[at + 1], "en") == "common"
    opens_name = after in ("first", "general", "national", "new", "international", "global")
    return is_ordinary and (ends or (at > start + 1 and not opens_name and _form_soon(written, words, at + 2)))


def _is_partnership(words: list[str], start: int, comma: int) -> bool:
    """Whether a comma is one of those in "Merrill Lynch, Pierce, Fenner & Smith"."""
    if comma - start > 8 or words[comma - 1] in HEADS or not tells(words[comma - 1]):
        return False
    for at in range(comma + 1, min(len(words) - 1, comma + 9), 2):
        if not tells(words[at]) or words[at] in STOP or words[at + 1] not in (",", "&"):
            return False
        if words[at + 1] == "&":
            return words[at] not in KNOWN or words[at] == "sachs"
    return False
