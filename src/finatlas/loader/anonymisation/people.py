"""Find people: first the mentions that a model, a title or the name lists vouch for, then all others of their names."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import takewhile

from finatlas.loader.anonymisation.tagger import word_class
from finatlas.loader.anonymisation.words import (
    MONTHS,
    PARTICLES,
    TITLES,
    Token,
    common_words,
    everyday_words,
    listed,
    tokenise,
    word_set,
)

Name = list[int]  # the tokens of its words and initials

_TITLE = re.compile(
    r"(?:(?<![^\W_])(?:(?i:don|doña|dña|sr|sra|sres|srta|señora?|mr|mrs|monsieur"
    r"|madame|mme|mlle|maître|dra)|D\.?[ªº]|Ms|Miss|Dr)\b\.?"
    r"|/[sS]/)[\s*_]{0,4}\Z"
)
_WEAK_TITLE = re.compile(
    r"(?:(?<![\w.])(?:D|M|Lic|Ing|Cra?)\.|\b(?:Fdo\.?:?|Dear|Estimad[oa]|Querid[oa]))[\s*_]{0,4}\Z"
)
_DOCUMENT = re.compile(
    r"[*,( ]{1,4}(?:mayor de edad|(?:con|provist[oa] del?|titular del?) )?(?:D\.?N\.?I|N\.?I\.?E\b|mayor de edad)"
)
_LEGAL_FORM = re.compile(
    r"(?: e [Hh]ijos| y Asociados| Hermanos)?,? (?:S\.? ?[LA]\.?(?:[ULSP]\.?)?|S\.?R\.?L|SARL|C\.B"
    r"|Inc|INC|LL[CP]|Ltd|Limited|PLC|plc|GmbH|& [A-Z][A-Za-z]+"
    r"|Corp(?:oration)?|N\.A)(?![^\W_]| [A-Z][a-zá-ú]+\b(?<=[.] ))"
)
# Things are named after people, and those names stay.
_NAMESAKES = word_set(
    "san santa santo sant saint sainte st hospital colegio instituto universidad fundacion museo teatro parque premio "
    "aeropuerto estadio ceip ies fort lake port lycee"
)
_CELL_START = re.compile(r"(?:\A|[\n|:;*-]|  |\d[.)]) *\Z")
_CELL_END = re.compile(r" ?(?:\Z|[\r\n|;*(]|  |,? ?(?:\d|[XYZ]-?\d|con |DNI|NI[EF]))")
_JOINS_A_FIRM = word_set("de del y e of and et for , (")


class Reading:
    """A text's tokens with their classes."""

    def __init__(self, text: str) -> None:
        self.text, self.tokens = text, tokenise(text)
        self.everyday = everyday_words(self.tokens)
        known: dict[str, str] = {}
        self.classes = [
            known.get(token.text) or known.setdefault(token.text, word_class(token, self.everyday))
            for token in self.tokens
        ]

    @cached_property
    def written_in_lower_case(self) -> set[str]:
        return {token.key for token in self.tokens if token.text.islower()}

    def kind(self, at: int) -> str:
        return self.classes[at] if 0 <= at < len(self.tokens) else "¶"

    def key(self, at: int) -> str:
        return self.tokens[at].key if 0 <= at < len(self.tokens) else "¶"

    def is_capitalised(self, at: int) -> bool:
        return self.kind(at)[0] in "TU"

    def is_listed(self, at: int) -> bool:
        return self.is_capitalised(at) and ("g" in self.kind(at) or "s" in self.kind(at))

    def could_be_name(self, at: int) -> bool:
        return self.is_capitalised(at) and (self.is_listed(at) or "w" not in self.kind(at))

    def is_only_a_name(self, at: int) -> bool:
        return self.is_capitalised(at) and "w" not in self.kind(at) and (self.is_listed(at) or "d" not in self.kind(at))

    def is_namesake(self, at: int) -> bool:
        return self.key(at - 1) in _NAMESAKES or (self.key(at - 1) == "." and self.key(at - 2) in ("st", "sta", "sto"))

    def is_in_place(self, at: int) -> bool:
        """In North Dakota, or a town that opens the line under a name."""
        pairs = (f"{self.key(at - 1)}_{self.key(at)}", f"{self.key(at)}_{self.key(at + 1)}")
        if any(pair in listed("places") for pair in pairs) and self.is_capitalised(
            at - 1 + (pairs[1] in listed("places")) * 2
        ):
            return True
        opens_line = self.text[self.tokens[at].start - 1] == "\n" and self.is_capitalised(at - 2)
        return opens_line and "p" in self.kind(at) and self.key(at + 1) == "," and "p" in self.kind(at + 2)

    def precedes(self, pattern: re.Pattern[str], at: int) -> bool:
        start = self.tokens[at - (self.kind(at - 1) == "particle" and self.tokens[at - 1].text[0].isupper())].start
        return bool(pattern.search(self.text, max(0, start - 16), start))

    def next_word(self, at: int) -> int:
        """The next token past particles, initials, hyphens and apostrophes."""
        after = at + 1
        while after < at + 7 and (
            (self.kind(after) in ("particle", "I") and (self.key(after) != "y" or self.key(after + 1) not in PARTICLES))
            or (self.key(after) == "." and self.kind(after - 1) == "I")
            or (self.key(after) in ("-", "'") and self.tokens[after - 1].end == self.tokens[after].start)
        ):
            after += 1
        return after

    def runs(self, chosen: Collection[int]) -> Iterator[Name]:
        run: Name = []
        for at in sorted(chosen):
            if run and at > self.next_word(run[-1]):
                yield run
                run = []
            run.append(at)
        if run:
            yield run


def find_people(reading: Reading, tagged: Collection[int], firms: bytearray, taken: bytearray) -> list[Name]:
    """`firms` and `taken` mark the characters of organisations, and of what is being replaced already."""
    words = {at for at in tagged if reading.could_be_name(at)}
    words |= {at for at in tagged if at - 1 in words and "g" in reading.kind(at - 1) and reading.is_capitalised(at)}
    words |= {at for at in range(len(reading.tokens)) if reading.is_capitalised(at) and _opens_name(reading, at)}
    # A word that no list or dictionary knows, right before a name, is its beginning.
    unknown = (at for at, kind in enumerate(reading.classes) if kind == "T" and reading.key(at + 1) not in PARTICLES)
    words |= {at for at in unknown if reading.next_word(at) in words and "g" not in reading.kind(reading.next_word(at))}
    for at in sorted(words):
        for _ in range(4):
            if not _continues_name(reading, at, after := reading.next_word(at)):
                break
            words.add(at := after)
    words |= {
        at for comma in range(len(reading.tokens)) if reading.key(comma) == "," for at in _inverted(reading, comma)
    }
    words = {at for at in words if not taken[reading.tokens[at].start] and not reading.is_in_place(at)}
    names = [name for name in reading.runs(words) if _is_person(reading, name, firms)]
    # Without a cue or a given name, words that are mostly not taken for a name were taken for one by mistake.
    uses = Counter(token.key for token in reading.tokens)
    in_names = Counter(reading.key(at) for name in names for at in name)
    return [
        name
        for name in names
        if _is_announced(reading, name)
        or _has_given_name(reading, name)
        or all(2 * in_names[reading.key(at)] > uses[reading.key(at)] for at in name)
        or (len(name) > 1 and all(reading.is_only_a_name(at) and not _is_acronym(reading, at) for at in name))
    ]


def _is_announced(reading: Reading, name: Name) -> bool:
    return reading.precedes(_TITLE, name[0]) or bool(_DOCUMENT.match(reading.text, reading.tokens[name[-1]].end))


def _has_given_name(reading: Reading, name: Name) -> bool:
    return any("g" in reading.kind(at) for at in name) and (len(name) > 1 or reading.precedes(_WEAK_TITLE, name[0]))


def _is_acronym(reading: Reading, at: int) -> bool:
    return reading.kind(at) == "U" and len(reading.key(at)) < 5


def _opens_name(reading: Reading, at: int) -> bool:
    kind, after = reading.kind(at), reading.next_word(at)
    if reading.could_be_name(at) and reading.precedes(_TITLE, at):
        return True
    if reading.is_only_a_name(at) and reading.precedes(_WEAK_TITLE, at):
        return True
    if "g" in kind and "p" not in kind and after == at + 1 and reading.is_listed(after):  # Blanca León
        pair = {reading.key(at), reading.key(after)}
        if pair <= listed("names_es") and pair.isdisjoint(MONTHS) and "s" not in kind:
            return True
    is_given = "g" in kind and "w" not in kind and not ("p" in kind and "p" in reading.kind(after))
    return is_given and reading.is_only_a_name(after) and (reading.is_listed(after) or after == at + 1)


def _inverted(reading: Reading, comma: int) -> list[int]:
    """The words of "Gil Soto, Ana" where that fills a line or a cell, so that it cannot be a list of things."""
    before = list(takewhile(reading.could_be_name, range(comma - 1, comma - 5, -1)))
    after = list(takewhile(reading.could_be_name, range(comma + 1, comma + 4)))
    if not before or not after or not all("p" not in reading.kind(at) for at in after):
        return []
    start, end = reading.tokens[before[-1]].start, reading.tokens[after[-1]].end
    is_alone = _CELL_START.search(reading.text, max(0, start - 4), start) and _CELL_END.match(reading.text, end)
    is_usual = "g" in reading.kind(after[0]) or (
        len(before) > 1 and sum(map(reading.is_only_a_name, before + after)) > 1
    )
    return before + after if is_alone and is_usual and any(map(reading.is_only_a_name, before + after)) else []


def _continues_name(reading: Reading, at: int, after: int) -> bool:
    if not reading.could_be_name(after):
        return False
    between = reading.text[reading.tokens[at].end : reading.tokens[after].start]
    if between in (" ", "-"):
        is_alike = reading.kind(at)[0] == reading.kind(after)[0]
        return reading.is_only_a_name(after) or (is_alike and reading.key(after) not in MONTHS)
    if reading.kind(after) in ("T", "U") and "g" in reading.kind(at) and reading.key(at + 1) != "y":
        return "\n" not in between and not _is_acronym(reading, after)
    is_place = "p" in reading.kind(after)
    return reading.is_listed(after) and not is_place and "  " not in between and "w" not in reading.kind(after)


def _is_person(reading: Reading, name: Name, firms: bytearray) -> bool:
    first, last = reading.tokens[name[0]], reading.tokens[name[-1]]
    if _is_announced(reading, name):
        return True
    is_titled = reading.precedes(_WEAK_TITLE, name[0])
    if _LEGAL_FORM.match(reading.text, last.end) or reading.is_namesake(name[0]):
        return is_titled and "g" in reading.kind(name[0])
    if firms[first.start] and not is_titled:  # but "Ana Gil de Acme, S.L." is a person and a firm
        is_full = len(name) > 1 and "g" in reading.kind(name[0]) and not firms[max(0, first.start - 2)]
        return (
            is_full
            and reading.key(name[-1] + 1) in _JOINS_A_FIRM
            and bool(firms[last.end + 6 : last.end + 7].strip(b"\0"))
        )
    return _can_stand_alone(reading, name[0], is_titled) if len(name) == 1 else _is_plausible(reading, name)


def _can_stand_alone(reading: Reading, at: int, is_titled: bool) -> bool:
    kind = reading.kind(at)
    if "w" in kind or "p" in kind:
        return False
    has_initial = reading.kind(at - 2) == "I" and reading.key(at - 1) == "." and len(reading.key(at)) > 3
    is_inverted = any(reading.key(at + step) == "," and reading.is_listed(at + 2 * step) for step in (-1, 1))
    if is_titled or has_initial or (reading.key(at - 1) == "," and _inverted(reading, at - 1)):
        return True
    opens_sentence = "d" in kind and "s" not in kind and reading.key(at - 1) in (".", "¶")
    return not opens_sentence and not _is_acronym(reading, at) and (is_inverted or reading.is_listed(at))


def _is_plausible(reading: Reading, name: Name) -> bool:
    kinds, listed_words = [reading.kind(at) for at in name], sum(map(reading.is_listed, name))
    if any(_is_acronym(reading, at) for at in name) and not listed_words:
        return False
    if "g" in kinds[0]:
        return True
    if all("p" in kind for kind in kinds):
        return False
    sure = [at for at in name if reading.is_only_a_name(at)]
    is_plain = all("w" not in kind for kind in kinds) and any(kind[0] == "T" for kind in kinds)
    is_inverted = listed_words == len(name) and "g" in kinds[-1]
    return is_inverted or any(map(reading.is_listed, sure)) or len(sure) >= (1 if is_plain else 2)


def other_mentions(reading: Reading, names: Sequence[Name], known: Collection[str], firms: bytearray) -> set[int]:
    """The tokens of `names`, and those elsewhere that spell one of the `known` words of names."""
    chosen = {at for name in names for at in name}
    for at, token in enumerate(reading.tokens):
        if token.key in known and not firms[token.start] and _is_mention(reading, at, known):
            chosen.add(at)
    for at in sorted(chosen):  # "Gil Soto, Ana", or a second surname that is given only here
        after = at + 2 if reading.key(at + 1) == "," else at + 1
        is_inverted = after > at + 1 and "g" in reading.kind(after) and not reading.is_capitalised(after + 1)
        if "p" not in reading.kind(after) and (is_inverted or (after == at + 1 and reading.is_listed(after))):
            chosen.update([after] * reading.is_only_a_name(after))
        before = at - 2 if reading.key(at - 1) == "," and "g" in reading.kind(at) and at + 1 not in chosen else at - 1
        for each in (before, before - 1):
            if not (reading.is_only_a_name(each) and reading.is_listed(each)) or "p" in reading.kind(each):
                break
            chosen.update([each] * (not firms[reading.tokens[each].start]))
    return chosen


def _is_mention(reading: Reading, at: int, known: Collection[str]) -> bool:
    token = reading.tokens[at]
    if token.key in PARTICLES or token.key in TITLES or len(token.key) < 2 or reading.is_namesake(at):
        return False
    if reading.is_in_place(at):
        return False
    neighbours = [at - 1, reading.next_word(at), *(at + 2 * step for step in (-1, 1) if reading.key(at + step) in ",-")]
    if any(reading.key(each) in known and reading.key(each) != token.key for each in neighbours):
        return reading.is_capitalised(at) or token.key not in common_words() or token.key not in MONTHS
    if not reading.is_capitalised(at):
        return token.key not in reading.everyday and len(token.key) > 3
    if reading.precedes(_TITLE, at):
        return True
    if "p" in reading.kind(at) and reading.key(at - 1) in ("en", "de", "in", "of", "a", "(", ","):
        return reading.key(at - 1) == "a"
    if "w" not in reading.kind(at):
        return True
    # Blanco or Price on its own is the person, unless it is part of a date, a defined term or a heading.
    is_in_phrase = any(reading.is_capitalised(each) or reading.kind(each)[0] == "0" for each in (at - 1, at + 1))
    if not reading.is_listed(at) and token.key in reading.written_in_lower_case:
        return False
    is_ambiguous = token.text.isupper() or reading.key(at - 1) in (".", "¶", "the", "el", "la")
    return not (is_in_phrase or token.key in MONTHS or (is_ambiguous and token.key in reading.written_in_lower_case))


def initials_beside(reading: Reading, at: int) -> Iterator[Token]:
    """The initials that stand before a word of a name. A leading "D." or "M." is Don or Monsieur."""
    while True:
        at -= 2 if reading.key(at - 1) == "." else 1
        if reading.kind(at) != "I" or reading.key(at + 1) == "'" or reading.key(at - 1) == "/":
            return
        is_inside = reading.is_capitalised(at - 1) or reading.kind(at - 2) == "I"
        if (reading.key(at) in "dm" and not is_inside) or (reading.key(at + 1) != "." and reading.key(at) in "aeioy"):
            return
        if reading.key(at) in "al" and reading.key(at - 2) in ("s", "n"):  # S.A., S.L., N.A.
            return
        yield reading.tokens[at]
