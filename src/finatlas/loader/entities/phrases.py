"""Organisation names within a run of capitalised words, judged from the words alone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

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
_POSSESSIVE = re.compile(r"(?<=..)['’][sS]?$")
_SERIES = re.compile(r"(?:19|20)\d\d-\w+|[IVX]{1,5}")
_EVERYDAY_FORMS = frozenset({"company", "companies", "corporation", "co", "cos"})
# Forms that are also words, and count only as the form is written.
_STRICT_FORMS = {"se": "SE", "sa": "SA", "na": "NA", "ab": "AB", "ag": "AG", "kg": "KG", "spa": "SpA", "sl": "SL"}
_NOT_NAMES_BEFORE = frozenset({"act", "acts", "rule", "rules", "index", "law", "partner", "partners", "partnership"})
_FORM_STARTS = frozenset(
    spelling.split()[0]
    for spellings in lexicon.rules("legal_forms")["forms"].values()
    for spelling in spellings.split("|")
)
_INNER_WORDS = frozenset(
    {"acquisition", "merger", "settlement", "advisor", "adviser", "agents", "issuer", "depositor", "member", "plan"}
)
_TAKE_OF = frozenset({"exchange", "department", "commission", "authority", "agency", "institute", "association"})
_AFTER_AND = frozenset({"trust", "savings", "loan", "company", "co", "sons", "associates", "partners", "cia", "cie"})
_FORMS = frozenset({"inc", "llc", "llp", "ltd", "plc", "lp", "corp", "co", "sa", "na", "incorporated"})
_MAX_WORDS = 14


def _known_names() -> dict[str, list[tuple[str, ...]]]:
    by_first_word: dict[str, list[tuple[str, ...]]] = {}
    for name in sorted((name for names in lexicon.WELL_KNOWN for name in names), key=len, reverse=True):
        words = tuple(bare(_POSSESSIVE.sub("", word)) for word in name.removeprefix("The ").split())
        by_first_word.setdefault(words[0], []).append(words)
    return by_first_word


_KNOWN = _known_names()
_KNOWN_POSSESSIVES = {bare(name[:-2]) for names in lexicon.WELL_KNOWN for name in names if name.endswith("'s")}
_CUES = (_FORM_STARTS - {"de", "s"}) | HEADS | _KNOWN.keys()


@dataclass
class _Phrase:
    """Words that may be one name."""

    spans: list[tuple[int, int]] = field(default_factory=list)
    written: list[str] = field(default_factory=list)
    words: list[str] = field(default_factory=list)  # bare
    form: int | None = None  # where the last legal form starts
    followed_by: str = ""

    def cut(self, start: int, end: int | None = None) -> "_Phrase":
        form = None if self.form is None or end is not None else self.form - start
        return _Phrase(self.spans[start:end], self.written[start:end], self.words[start:end], form, self.followed_by)


@lru_cache(100_000)
def names_in(run: str, language: str) -> tuple[str, ...]:
    """The names in a match of `RUN`, as they are written."""
    if _CUES.isdisjoint(map(bare, run.replace(",", " ").replace("’", " ").replace("'", " ").split())):
        return ()
    names = (_name_within(phrase, language) for phrase in _phrases(run))
    return tuple(_text(run, name) for name in names if name)


def cued_names(run: str, language: str, cue: str) -> list[str]:
    """The phrases of a run that can be the names that a cue beside it announces. See `[cues]` in `words/en.toml`."""
    phrases = list(_phrases(run))
    if cue.endswith("after"):
        phrases = [phrase for phrase in phrases[-1:] if phrase.spans[-1][1] == len(run)]
    elif cue not in ("list_before", "several_before"):
        phrases = [phrase for phrase in phrases[:1] if phrase.spans[0][0] == 0]
    return [_text(run, phrase) for phrase in phrases if _can_be_name(phrase, language, cue)]


def _can_be_name(phrase: _Phrase, language: str, cue: str) -> bool:
    telling = [written for written, word in zip(phrase.written, phrase.words, strict=True) if _tells(word)]
    if not telling or telling[0][0].islower() or len(phrase.words) > 7 or _name_within(phrase, language):
        return False
    kinds = [word_kind(word, language) for word in telling]
    if kinds[0] == "proper" and telling[0] == phrase.written[0] and len(phrase.words) in (2, 3):
        return False  # a person
    if "coined" in kinds or cue in ("before", "after", "several_before"):
        return "coined" in kinds
    if len(phrase.words) == 1:
        return kinds != ["common"]
    return cue != "sure_after" or not HEADS.isdisjoint(phrase.words)


def _tells(word: str) -> bool:
    """Whether a word helps to tell one organisation from another."""
    return (
        word[0].isalpha()
        and word not in _FORMS
        and not any(word in words for words in (GENERIC, PLACES, HEADS, LINKS, CONJUNCTIONS, ARTICLES))
    )


def _text(run: str, phrase: _Phrase) -> str:
    text = _POSSESSIVE.sub("", run[phrase.spans[0][0] : phrase.spans[-1][1]])
    return f"{text}’s" if bare(text) in _KNOWN_POSSESSIVES else text


def _phrases(run: str) -> Iterator[_Phrase]:
    """Cut a run at the words and commas that no name holds, and after legal forms."""
    tokens = list(_TOKEN.finditer(run))
    written = [token[0] for token in tokens]
    words = [bare(_POSSESSIVE.sub("", word)) or word for word in written]
    start = 0
    while start < len(words):
        if not _can_start(written, words, start):
            start += 1
            continue
        end, form = _extent(written, words, start)
        if written[start - 1 : start] in (["The"], ["THE"]):
            start -= 1
        yield _Phrase(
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
    if re.fullmatch(r"\d+-\w", word) or (word in GENERIC and _POSSESSIVE.search(written[at])):
        return False
    if word in STOP:
        return written[at].endswith(".") and len(word) < 3 and written[at][-2].isupper()  # an initial
    is_opener = word.endswith("ly") and len(word) > 8  # Separately, Ultimately
    if is_opener or (word.endswith("ing") and following in _KNOWN and following not in GENERIC):
        return word_kind(written[at], "en") != "common"
    if word in ARTICLES:
        return written[at][0].isupper() and following in BANKS - {"banco", "banque", "banca"}  # La Caixa
    return word[0].isalnum() and word not in LINKS and word not in CONJUNCTIONS and not _SERIES.fullmatch(written[at])


def _form_end(written: list[str], words: list[str], at: int) -> int:
    """Where the legal form at `at` ends, a comma before it included; `at` if there is none."""
    start = at + (words[at : at + 1] == [","])
    if start >= len(words) or words[start] not in _FORM_STARTS:
        return at
    end = form_at(words, start)[1]
    if (
        end == start + 1
        and "." not in written[start]
        and _STRICT_FORMS.get(words[start], written[start]) != written[start]
    ):
        return at
    is_everyday = start > at and end == start + 1 and words[start] in _EVERYDAY_FORMS and "." not in written[start]
    return at if end == start or is_everyday else end


def _extent(written: list[str], words: list[str], start: int) -> tuple[int, int | None]:
    """Where the phrase that begins at `start` ends, and where its last legal form starts."""
    known = next(
        (name for name in _KNOWN.get(words[start], ()) if tuple(words[start : start + len(name)]) == name), "-"
    )
    at, form = start + len(known), None
    while at < min(len(words), start + _MAX_WORDS):
        if (end := _form_end(written, words, at)) > at:
            form, at = at if form is None else form, end
        elif form is not None:
            if not (end := _after_form(written, words, at)):
                break
            if words[at] not in LINKS and words[end - 1] != "americas" and not _SERIES.fullmatch(written[end - 1]):
                form = None
            at = end
        elif _POSSESSIVE.search(written[at - 1]) and not _form_soon(written, words, at):
            break
        elif end := _step(written, words, start, at):
            at = end
        else:
            break
    return at, form


def _form_soon(written: list[str], words: list[str], at: int) -> bool:
    for place in range(at, min(len(words), at + 4)):
        if _form_end(written, words, place) > place:
            return words[place] not in _EVERYDAY_FORMS
        if words[place] in STOP or words[place] in CONJUNCTIONS or words[place] == ",":
            break
    return False


def _after_form(written: list[str], words: list[str], at: int) -> int:
    """How far a name goes on after a form: Trust Company of New York, GmbH & Co. KG, Inc. Trust 2007-1. Else 0."""
    rest = words[at : at + 5]
    if rest[:2] == ["&", "co"]:
        return at + 2
    if rest[0] == "trust" and any(_SERIES.fullmatch(word) for word in written[at + 1 : at + 2]):
        return at + 2
    if words[at - 1] not in _EVERYDAY_FORMS:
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
        return at + skip + (rest[skip - 1] not in _FORM_STARTS) if _joins(written, words, start, at) else 0
    if word[0].isdigit():
        return at + 1 if _SERIES.fullmatch(written[at]) or _form_soon(written, words, at + 1) else 0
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
        return before in BANKS or before in INSTITUTIONS or (before in HEADS and (after in PLACES or after == "new"))
    opens_name = after in BANKS or after in FIRMS or after in INSTITUTIONS or (after in _KNOWN and after not in GENERIC)
    if word in LINKS:
        return not opens_name and (words[start] in BANKS | INSTITUTIONS or any(map(_tells, words[start:at])))
    return not (opens_name and after not in _AFTER_AND) and _and_joins(written, words, start, at)


def _and_joins(written: list[str], words: list[str], start: int, at: int) -> bool:
    before, after = words[at - 1], words[at + 1]
    if after in ARTICLES or before in _EVERYDAY_FORMS:
        return False
    if after in _AFTER_AND:
        return at > start + 1 or _tells(before)
    if before in HEADS - TRADES or (before in _KNOWN and before not in GENERIC):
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
    if comma - start > 8 or words[comma - 1] in HEADS or not _tells(words[comma - 1]):
        return False
    for at in range(comma + 1, min(len(words) - 1, comma + 9), 2):
        if not _tells(words[at]) or words[at] in STOP or words[at + 1] not in (",", "&"):
            return False
        if words[at + 1] == "&":
            return words[at] not in _KNOWN or words[at] == "sachs"
    return False


def _name_within(phrase: _Phrase, language: str) -> _Phrase | None:
    if phrase.followed_by in _NOT_NAMES_BEFORE and phrase.words[-1] not in ("inc", "llc", "plc"):
        return None
    if phrase.form is not None:
        return phrase if _has_formal_name(phrase, language) else None
    start, end = _known_span(phrase)
    heads = [at for at, word in enumerate(phrase.words) if word in HEADS]
    if heads and (heads[-1] >= end or start > heads[0] or end == len(phrase.words)):
        name = phrase.cut(0 if not end or start > heads[0] else start, _head_end(phrase, heads))
        if (end and end <= len(name.words) + start and start <= heads[0]) or _has_head_name(name, language):
            return phrase.cut(0, len(name.words) + 1) if start == 1 and phrase.words[0] == "the" else name
    is_index = end < len(phrase.words) and phrase.words[start] in ("s&p", "dow", "msci", "nasdaq", "bloomberg", "isda")
    return phrase.cut(start, end) if end and not is_index else None


def _known_span(phrase: _Phrase) -> tuple[int, int]:
    for start, word in enumerate(phrase.words):
        for name in _KNOWN.get(word, ()):
            is_miscased = len(name) == 1 and len(word) < 4 and word != "eni" and not phrase.written[start][-1].isupper()
            if tuple(phrase.words[start : start + len(name)]) == name and not is_miscased:
                return start, start + len(name)
    return 0, 0


def _head_end(phrase: _Phrase, heads: list[int]) -> int:
    """A name ends at its last head word, unless that opens it (Banco Popular) or more belongs to it (Bank of X)."""
    end, rest = heads[-1] + 1, phrase.words[heads[-1] + 1 :]
    if heads[0] == (phrase.words[0] == "the") and phrase.words[heads[0]] not in TRADES | {
        "group",
        "holdings",
        "holding",
    }:
        return len(phrase.words)
    if rest and (rest[0] in LINKS or rest[0][0] == "("):
        return len(phrase.words)
    return end + bool(rest and _SERIES.fullmatch(phrase.written[end]))


def _has_formal_name(phrase: _Phrase, language: str) -> bool:
    assert phrase.form is not None
    pairs = [pair for pair in zip(phrase.written[: phrase.form], phrase.words, strict=False) if pair[1] != "the"]
    words, form = [word for _, word in pairs], phrase.words[phrase.form :]
    telling = [written for written, word in pairs if _tells(word)]
    kinds = {word_kind(word, language) for word in telling}
    shouted = phrase.written[-1].isupper() and pairs[0][0].isupper()
    if form[-1] in _EVERYDAY_FORMS and not phrase.written[-1].endswith(".") and "&" not in words:
        if shouted and not HEADS.intersection(words):
            return bool(kinds - {"common"})
        if len(words) > 2 and words[-1] in ("insurance", "assurance", "trust"):
            return True
        is_enough = len(words) > 1 if form[-1] == "company" else form[-1] == "corporation"
        return bool(kinds - {"common"}) or (bool(telling) and is_enough)
    if len(form) == 1 and (form[0] in ("limited", "incorporated", "sme", "spa") or form[0] in _STRICT_FORMS):
        if form[0] == "sme" or (shouted and form[0] in ("se", "na", "incorporated") and kinds <= {"common"}):
            return False
        return bool(telling) or len(words) > 1 or "." in phrase.written[-1]
    return bool(telling) or len(words) > 1 or words[0] not in HEADS | GENERIC | PLACES


def _has_head_name(phrase: _Phrase, language: str) -> bool:
    words = [word for word in phrase.words if word != "the"]
    telling = [written for written, word in zip(phrase.written, phrase.words, strict=True) if _tells(word)]
    kinds = {word_kind(word, language) for word in telling}
    has_place = not PLACES.isdisjoint(words)
    if len(words) < 2 or phrase.written[0][0].islower():
        return False
    if phrase.written[-1].isupper() and phrase.written[0].isupper() and kinds <= {"common"} and not has_place:
        # Most are headings, or clauses in capitals. SILICON VALLEY BANK has no verb in it.
        has_verb = any(word.endswith(("S", "ED", "ING", "LY")) for word in telling)
        return words[-1] == "bank" and len(telling) == len(words) - 1 in (2, 3) and not has_verb
    if not BANKS.isdisjoint(words):
        if words[0] in ("bank", "banks", "banca", "caja") and words[1] not in LINKS:  # Bank Holiday, but Bank Hapoalim
            return "coined" in kinds
        return bool(telling) or (has_place and not LINKS.isdisjoint(words))
    if not INSTITUTIONS.isdisjoint(words):
        content = [word for word in words if word not in LINKS and word not in ARTICLES]
        if words[0] in _TAKE_OF and words[1] not in LINKS:
            return False
        if words[-1] == "exchange" and kinds <= {"common"} and not has_place and "stock" not in words:
            return False
        if words[-1] == "department" or (words[0] == "comision" and not has_place and "nacional" not in words):
            return False
        return has_place or bool(kinds - {"common"}) or (bool(telling) and (len(content) > 2 or words[1] in LINKS))
    is_numbered = _SERIES.fullmatch(phrase.written[-1]) and "trust" in words and (telling or len(words) > 3)
    return bool(is_numbered) or "coined" in kinds or ("proper" in kinds and not FIRMS.isdisjoint(words))
