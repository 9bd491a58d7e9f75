"""Find the statements that give an organisation a role.

Most role words name nobody, so each is only a starting point: one of the `forms` must link it to a name.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import polars as pl

from finatlas.loader.entities.forms import Forms, forms_of
from finatlas.loader.entities.names import split_name
from finatlas.loader.entities.organisations import Mention

_REACH = 420  # characters on either side of a role word
_TABLE_ROWS = 80


class Holding(NamedTuple):
    """One statement that an organisation holds a role."""

    mention: Mention
    role: str
    form: str
    word: int  # where the role word is in the text
    towards: Mention | None = None  # "as trustee for X", "an affiliate of X"
    former: bool = False
    in_general: bool = False  # "X, a leading insurer" says what X does, and not for whom


class _Link(NamedTuple):
    holders: list[Mention]
    form: str
    phrase: str = ""  # the words of the role's phrase that come before it


class _Masked:
    """A text with "§" for each organisation."""

    def __init__(self, text: str, mentions: Sequence[Mention]) -> None:
        self.mentions = [mention for mention in mentions if mention.kind != "role"]
        self.source = text
        self.places: list[int] = []
        pieces, end, length = [], 0, 0
        text = text.replace("§", "¶")
        for mention in self.mentions:
            pieces.append(text[end : mention.start])
            length += mention.start - end
            self.places.append(length)
            length, end = length + 1, mention.end
        self.text = "§".join([*pieces, text[end:]])

    def between(self, start: int, end: int) -> list[Mention]:
        return self.mentions[bisect_left(self.places, start) : bisect_left(self.places, end)]

    def before(self, offset: int, length: int = 40) -> str:
        return self.text[max(0, offset - length) : offset]

    def original(self, offset: int) -> int:
        before = bisect_left(self.places, offset) - 1
        return offset if before < 0 else self.mentions[before].end + offset - self.places[before] - 1


def find_holdings(text: str, mentions: Sequence[Mention], language: str) -> list[Holding]:
    """Every statement in `text` that gives one of `mentions` a role, in reading order."""
    masked, forms = _Masked(text, mentions), forms_of(language)
    if not masked.mentions:
        return []
    # Python's engine is slow to search, so it sees only the lines that Rust's has picked.
    lines = pl.Series([masked.text]).str.split("\n")[0]
    ends = (lines.str.len_chars().cast(pl.Int64) + 1).cum_sum()
    picked = lines.str.contains(forms.trigger)
    holdings: dict[tuple[Mention, str], Holding] = {}
    for end, length in zip(ends.filter(picked), lines.filter(picked).str.len_chars(), strict=True):
        for holding in _in_line(masked, forms, end - length - 1, end - 1):
            holdings.setdefault((holding.mention, holding.role), holding)
    return sorted(holdings.values(), key=lambda holding: (holding.mention.start, holding.role))


def _in_line(masked: _Masked, forms: Forms, start: int, end: int) -> Iterator[Holding]:
    text = masked.text
    if text.find("§", max(0, start - _REACH), end + 3 * _REACH) < 0:
        return
    for word in forms.words.finditer(text, start, end):
        if forms.denied.search(masked.before(word.start(), 16)):
            continue
        link = _among_affiliates(masked, word) or _to_the_left(masked, forms, word)
        link = link or _to_the_right(masked, forms, word) or _in_table(masked, word, start, end)
        if link:
            yield from _holdings(masked, forms, word, link)
    for verb in forms.verbs.finditer(text, start, end):
        if listed := forms.listed.match(text, verb.end(), end):
            for mention in masked.between(*listed.span()):
                yield Holding(mention, str(verb.lastgroup), "verb", masked.original(verb.start()))


def _holdings(masked: _Masked, forms: Forms, word: re.Match[str], link: _Link) -> Iterator[Holding]:
    role = str(word.lastgroup)
    towards = forms.towards.match(masked.text, word.end(), word.end() + 80)
    other = masked.between(*towards.span(1))[0] if towards else None
    describes = link.form in ("is", "apposition") and forms.indefinite.match(link.phrase)
    is_general = role in ("insurer", "issuer", "seller") and bool(describes or link.form == "examples")
    for mention in link.holders:
        if mention != other:
            former = bool(forms.former.search(link.phrase))
            yield Holding(mention, role, link.form, masked.original(word.start()), other, former, is_general)


def _is_plural(word: re.Match[str]) -> bool:
    return bool(re.search(r"(?:s|ux)\b", word[0], re.IGNORECASE))


def _to_the_left(masked: _Masked, forms: Forms, word: re.Match[str]) -> _Link | None:
    text = masked.text
    start = text.find("§", max(0, word.start() - _REACH), word.start())
    if start < 0 or not forms.ends.match(text, word.end(), word.end() + 30):
        return None
    if word.lastgroup == "underwriter" and (match := forms.representative.search(text, start, word.start())):
        return _Link(masked.between(*match.span("holders")), "representative")
    for form, pattern in forms.left.items():
        match = pattern.search(text, start, word.start())
        if not match or not _precedes(form, masked, forms, match, word):
            continue
        holders = masked.between(*match.span("holders"))
        is_pair = len(holders) == 2 and re.search(r"\b(?:between|entre)\b", masked.before(match.start(), 14))
        if is_pair or not (_is_plural(word) or "each" in match[0]):
            holders = holders[-1:]
        return _Link(
            [each for each in holders if each.kind != "capacity" or form in ("as", "is")], form, match["phrase"]
        )
    return None


def _precedes(form: str, masked: _Masked, forms: Forms, match: re.Match[str], word: re.Match[str]) -> bool:
    """What the patterns cannot see: the words before the name and after the role."""
    before, after = masked.before(match.start()).lower(), masked.text[word.end() : word.end() + 120]
    if form == "cover":
        return word[0][0].isupper() and bool(forms.cover_ends.match(after)) and _is_cover(masked, forms, match)
    if form == "defined":
        is_closed = re.match(r"""(?: [^()"“”«»]{1,30}?)?[,.]? ?["”»’']|\)""", after)
        is_owner = re.search(r"(?:subsidiaries|trustees?|agents?|affiliates) (?:of|for)(?: the)? $", before)
        return bool(is_closed) and word.lastgroup != "affiliate" and not is_owner
    if form == "apposition":
        return _describes(before, match["phrase"], word, after)
    # "A director of § is a trustee" and "if § is the servicer" do not say that it is.
    is_object = re.search(r"(?<!each )\b(?:of|de|du|by|with|at|in|to|for|from)(?: the)? $", before)
    is_relative = re.match(r"[^,]*, (?:which|who|que|qui)\b", match[0])
    return form != "is" or not ((is_object and not is_relative) or forms.supposed.search(before))


def _describes(before: str, phrase: str, word: re.Match[str], after: str) -> bool:
    """Whether this is like "§, the trustee under the indenture," and not a list: "§, the Trustee and the Servicer"."""
    if word[0].lower().startswith("filial") and not _is_plural(word):
        return not re.match(r"(?:su|sa) ", phrase) or not after.startswith(" §")
    is_term = word[0][0].isupper() and not phrase.lower().startswith(("a ", "an ", "our ", "un"))
    if is_term and not (phrase.startswith("the") and re.match(r"\.| (?:under|for)\b", after)):
        return False
    if phrase.startswith("one of"):
        return True
    is_listed = re.match(
        r",? (?:and|or|y|o|et|ou)\b|, (?:the|an?|any)\b| (?:will|shall|may|must|has|is|§)(?!\w)", after
    )
    if phrase.startswith(("a ", "an ")) and after.startswith(", and §"):
        is_listed = None
    in_list = re.search(r"(?:§,|\bneither|\beach of|\bnone of)(?: the)? $", before) or "," in phrase
    return bool(phrase) and not (is_listed or in_list or _is_plural(word) or re.match(r"(?:its|their|his)\b", phrase))


def _is_cover(masked: _Masked, forms: Forms, match: re.Match[str]) -> bool:
    """Whether a role belongs to the name before it. Where names and roles take turns, the first line decides."""
    between = masked.text[match.end("holders") : match.start("phrase")]
    lines = masked.before(match.start(), 1500).split("\n")
    holder = masked.between(*match.span("holders"))[0]
    is_formal = bool(split_name(masked.source[holder.start : holder.end])[1]) or ("," in between and ":" in holder.key)
    if "\n" not in between:
        return is_formal and match["phrase"][:1] != "t" and not re.search(r"[a-z] $", lines[-1].removesuffix("and "))
    if lines[-1] not in ("", "and ") or (len(between) > 2 and between.endswith(".\n")):
        return False
    above = [line for line in reversed(lines[:-1]) if line.lower() not in ("and", "y", "et")]
    turns = 0
    while turns < len(above) and len(above[turns]) < 120:
        if not (above[turns].startswith("§") if turns % 2 else forms.capacities_line.fullmatch(above[turns])):
            break
        turns += 1
    return turns % 2 == 0


def _to_the_right(masked: _Masked, forms: Forms, word: re.Match[str]) -> _Link | None:
    text = masked.text
    if text.find("§", word.end(), word.end() + 160) < 0:
        return None
    lead = forms.lead.search(("~" if word.start() > 90 else "") + masked.before(word.start(), 90))
    for form, pattern in forms.right.items():
        match = pattern.match(text, word.end(), word.end() + _REACH)
        is_inverted = form == "introduces" and forms.inverted.search(masked.before(word.start()))
        if match and (is_inverted or _follows(form, masked, lead, word, match)):
            holders = masked.between(*match.span("holders"))[: None if _is_plural(word) else 1]
            named = [each for each in holders if each.kind != "capacity" or form in ("means", "names")]
            return _Link(named, form, lead["phrase"] if lead else "")
    return None


def _follows(form: str, masked: _Masked, lead: re.Match[str] | None, word: re.Match[str], match: re.Match[str]) -> bool:
    gap, after = masked.text[word.end() : match.start("holders")], masked.text[match.end() : match.end() + 60]
    if re.match(r"['’]s?\b|-\w", after) or (re.match(r",?\sas (?!successor)", after) and form != "means"):
        return False
    if form in ("label", "heading"):
        # A heading with a full stop opens a paragraph; a role word that ends a sentence does not.
        opens = lead and (lead["line"] in ("", "\n") if gap == ". " else lead["line"] is not None)
        if gap.startswith(":") and word[0][0].isupper() and not re.search(r"\b[a-z]+ $", masked.before(word.start())):
            return True  # a term sheet that has lost its line ends
        is_header_row = gap.strip() == "|" and lead and lead["line"] == "| "
        return (
            bool(opens) and not is_header_row and (word[0][0].isupper() or bool(lead and lead["phrase"][:1].isupper()))
        )
    if form == "examples":
        return _is_plural(word) and not masked.before(word.start(), 5).endswith(("and ", "or "))
    if form == "introduces":
        return _introduces(masked.before(word.start(), 100), lead["phrase"] if lead else None, word, gap, after)
    return lead is not None or gap[0] in '"”»'


def _introduces(before: str, phrase: str | None, word: re.Match[str], gap: str, after: str) -> bool:
    """Whether this is like "our affiliate §" or "the trustee, §,", and not a list: "the Trustee, § and others"."""
    is_set_off = gap.endswith((", ", ": "))
    if not is_set_off and re.search(r"\b(?:de|del|du|des|en|au|d['’])\b(?! un \d)", gap):
        return False  # the subsidiary of §, not the subsidiary §
    if gap.endswith("(") and not after.startswith(")"):
        return False
    if word[0].lower().startswith("filial"):
        return not (is_set_off and re.search(r"\b(?:y|et|o|ou) (?:de )?(?:sus |ses )?$", before))
    if phrase is None:
        return _is_plural(word) and is_set_off and bool(re.search(r"owned $", before)) and word[0].islower()
    is_ours = re.match(r"(?:our|its|su|sa|son|notre|nuestr[oa])\b", phrase, re.IGNORECASE) and not _is_plural(word)
    is_listed = re.search(r"(?:§,|\band|\bor|\bof|[A-Z]\w+,) (?:certain |any )?$", before.removesuffix(phrase))
    if "," in phrase or " and " in phrase or (is_listed and not (is_ours and not is_set_off)):
        return False
    is_closed = is_set_off and bool(re.match(r"(?: \([^()]*\))?(?:, (?!the|and|or|any|§)|\.)", after))
    if word[0][0].isupper():
        return is_closed and (len(gap) > 8 or phrase.startswith("The"))
    return bool(is_ours) or is_closed or (len(phrase.split()) > 1 and len(gap) < 3)


def _among_affiliates(masked: _Masked, word: re.Match[str]) -> _Link | None:
    """ "§, an underwriter, and §, the trustee, are affiliates"."""
    sentence = re.split(r"[.;] |\n", masked.before(word.start(), 250))[-1]
    if word[0] != "affiliates" or not sentence.endswith(" are ") or masked.text.startswith(" of", word.end()):
        return None
    return _Link(
        [each for each in masked.between(word.start() - len(sentence), word.start()) if each.kind != "capacity"],
        "mutual",
    )


def _in_table(masked: _Masked, word: re.Match[str], start: int, end: int) -> _Link | None:
    """The organisations in the column that the role word heads, or in the list that it announces."""
    text = masked.text
    announces = _is_plural(word) and re.match(
        r" (?:named|listed) (?:below|in the (?:following )?table)", text[word.end() : word.end() + 40]
    )
    if announces:
        return _Link(_column(masked, end + 1, 0, 6), "table")
    cells = text[max(start, word.start() - 400) : word.start()].split("|")
    opens_cell = re.fullmatch(r" ?(?:(?:Names? of(?: the)?|Initial|Entidad(?:es)?|Swap) )?", cells[-1], re.IGNORECASE)
    rest = r" ?(?:\(\w\) ?)?(?:\||$)" if "|" in text[start:end] else r"$| (?:principal|number|amount|class|of notes)"
    if (
        end - start > 600
        or not word[0][0].isupper()
        or not opens_cell
        or not re.match(rest, text[word.end() : end], re.IGNORECASE)
    ):
        return None
    if "|" not in text[start:end] and word.lastgroup != "underwriter":
        return None
    return _Link(_column(masked, end + 1, len(cells) - 1, 2), "table")


def _column(masked: _Masked, place: int, column: int, patience: int) -> list[Mention]:
    """The names that fill the cells of a column, from the row at `place` until `patience` rows hold none."""
    found = []
    for row in masked.text[place : place + 200 * _TABLE_ROWS].split("\n")[:_TABLE_ROWS]:
        cells = row.split("|")
        offset = place + sum(len(cell) + 1 for cell in cells[:column])
        # A table set with spaces may have come as one line, so a cell can hold several names with their amounts.
        entries = re.match(
            r" ?(?:§(?:\(\w\)|[^\w§]|\d)*+)+(?:$|total)", "".join(cells[column : column + 1]), re.IGNORECASE
        )
        if entries:
            found += masked.between(offset, offset + entries.end())
            patience = 1
        elif (patience := patience - 1) < 0 or (found and len(row) > 300):
            break
        if re.search(r"(?:^|[\d$] )total", row, re.IGNORECASE):
            break
        place += len(row) + 1
    return [mention for mention in found if mention.kind != "capacity"]
