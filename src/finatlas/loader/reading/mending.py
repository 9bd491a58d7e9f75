"""Undo what typesetting and text extraction do to words. The document's own spelling settles doubtful cases."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

import polars as pl

LIGATURES = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
# Old filings write Windows punctuation with the numbers of control characters.
_WINDOWS = {chr(code): bytes([code]).decode("cp1252") for code in (0x80, 0x85, *range(0x91, 0x98), 0x99, 0x9C)}
_SPACES = "\t\v\r\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
_REPLACEMENTS = LIGATURES | _WINDOWS | dict.fromkeys(_SPACES, " ") | {"\u2010": "-", "\u2011": "-"}
_INVISIBLE = r"[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060\ufeff\ufffd-\uffff]+"

_BROKEN = r"\p{L}+- *\n[ \f]*\p{L}+"
# Beginnings and ends of compounds that keep their hyphen when the document gives no other example.
_OPENS_COMPOUND = re.compile(
    "all|anti|cross|full|half|high|long|low|market|medium|mid|non|one|post|risk|self|semi|short|socio|third|two"
    "|vice|well|year|sous|quasi|celles?|celui|ceux"
)
_CLOSES_COMPOUND = re.compile(
    "based|related|term|wide|owned|free|making|specific|driven|year|looking|backed|linked|generating"
    "|mêmes?|dessus|dessous|après|delà"
)
_CONJUNCTIONS = frozenset({"and", "or", "y", "o", "et", "ou"})

_LOOSE_CAPITAL = r"(?:^| )[B-HJ-Z] [a-zà-ÿ]+"
_LOOSE_LIGATURE = r"(\p{L}f[il]|(?:^| )f[il]) ([a-zà-ÿ])"
_ENDS_LIKE_LIGATURE = r"(?i)\b(défi|wifi|hifi|sanofi|suffi|[a-z]{2,3}-fi) "
_KERNED = "FPTVWY"


def mend(texts: pl.Series) -> pl.Series:
    """All the mending, for all the paragraphs of one document. Line ends and page breaks stay."""
    return mend_split_words(_mend_hyphens(_mend_characters(texts)))


def mend_texts(texts: Sequence[str]) -> list[str]:
    return mend(pl.Series(texts, dtype=pl.String)).to_list()


def _mend_characters(texts: pl.Series) -> pl.Series:
    texts = texts.str.replace_many(_REPLACEMENTS)
    # A soft hyphen only ever breaks a word. PDFium writes U+FFFE or U+0002 for any hyphen at a line's end.
    texts = texts.str.replace_all(r"\xad *\n *", "").str.replace_all(r"[\x02\ufffe]\n?(\f?\p{L})", "-\n${1}")
    texts = texts.str.replace_all(_INVISIBLE, "").str.replace_all("  +", " ")
    return texts.str.normalize("NFC") if texts.str.contains(r"[\u0300-\u036f]").any() else texts


def _mend_hyphens(texts: pl.Series) -> pl.Series:
    rows = texts.str.contains(r"- ?\n").arg_true()
    broken = _found(texts.gather(rows), _BROKEN)
    if not broken:
        return texts
    halves = {found: (found.split("-")[0], found.split()[-1]) for found in broken}
    spellings = {f"{head}{link}{tail}".lower() for head, tail in halves.values() for link in ("", "-")}
    seen = _count_words(texts, spellings)
    mended = {
        found: head + _link(head, tail, seen) + "\f" * found.count("\f") + tail
        for found, (head, tail) in halves.items()
    }
    return texts.scatter(rows, texts.gather(rows).str.replace_many(mended, leftmost=True))


def _link(head: str, tail: str, seen: Counter[str]) -> str:
    """What belongs between the two halves of a word that a line's end cut."""
    solid, hyphenated = seen[(head + tail).lower()], seen[f"{head}-{tail}".lower()]
    if solid != hyphenated:
        return "" if solid > hyphenated else "-"
    if tail in _CONJUNCTIONS:  # short- and long-term
        return "- "
    changes_case = tail[0].isupper() != head[-1].isupper()
    is_compound = _OPENS_COMPOUND.fullmatch(head.lower()) or _CLOSES_COMPOUND.fullmatch(tail.lower())
    return "-" if changes_case or is_compound or len(head) == 1 else ""


def mend_split_words(texts: pl.Series) -> pl.Series:
    """Close the gaps that extraction leaves after kerned letters and ligatures: "Y ou", "profi t", "energy ,"."""
    if texts.str.count_matches(r" f[il] [a-z]").sum() >= 2:
        guarded = texts.str.replace_all(_ENDS_LIKE_LIGATURE, "${1}\0 ")
        texts = guarded.str.replace_all(_LOOSE_LIGATURE, "${1}${2}").str.replace_all("\0", "", literal=True)
    # The second pattern is "1 .2" and "1 ,500".
    texts = texts.str.replace_all(r"([a-zà-ÿ]) ([,.](?:\s|$))", "${1}${2}").str.replace_all(r"1 ([,.][0-9])", "1${1}")
    loose = Counter(found.strip() for found in _found(texts, _LOOSE_CAPITAL))
    if not loose:
        return texts
    tails: Counter[str] = Counter()
    for found, count in loose.items():
        tails[found[2:]] += count
    seen = _count_words(texts, {*tails, *(found.replace(" ", "").lower() for found in loose)})

    def close_gap(match: re.Match[str]) -> str:
        letter, tail = match.groups()
        alone = seen[tail] - tails[tail]  # "B shares" has "shares" elsewhere; "T otal" has no other "otal"
        is_split = seen[letter.lower() + tail] > max(alone, 0) or (alone <= 0 and letter in _KERNED)
        return letter + tail if is_split and not (letter == "Y" and alone > 0) else match[0]

    rows = texts.str.contains(_LOOSE_CAPITAL).arg_true()
    pattern = re.compile(r"([B-HJ-Z])(?<!\S.) ([a-zà-ÿ]+)")
    return texts.scatter(rows, [pattern.sub(close_gap, text) for text in texts.gather(rows)])


def _found(texts: pl.Series, pattern: str) -> list[str]:
    return texts.str.extract_all(pattern).explode().drop_nulls().to_list()


def _count_words(texts: pl.Series, words: Collection[str]) -> Counter[str]:
    """How often each of these lower-case words stands whole in the texts."""
    patterns = [f"{before}{word}{after}" for word in words for before in " \n" for after in " \n,."]
    whole = pl.Series([f" {texts.str.join(' ').item()} "])
    found = whole.str.extract_many(patterns, ascii_case_insensitive=True, overlapping=True).explode().drop_nulls()
    return Counter(dict(found.str.strip_chars(" \n,.").str.to_lowercase().value_counts().iter_rows()))
