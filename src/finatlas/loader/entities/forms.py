"""The forms in which a language gives an organisation a role, as patterns made of the pieces in `words/`.

They read text in which "§" stands for each organisation, so a name's own commas and words cannot mislead them.
Every repetition is bounded.
"""

import re
from dataclasses import dataclass
from functools import cache

from finatlas.loader.entities.lexicon import rules


@dataclass(frozen=True)
class Forms:
    words: re.Pattern[str]  # a group for each role
    verbs: re.Pattern[str]  # the same for "guaranteed by"
    trigger: str  # for Rust's engine: matches any line that `words` or `verbs` would
    left: dict[str, re.Pattern[str]]  # end at a role word; each has the groups `holders` and `phrase`
    right: dict[str, re.Pattern[str]]  # start after a role word; each has the group `holders`
    representative: re.Pattern[str]  # as `left`: "§ is acting as representative of the" underwriters
    lead: re.Pattern[str]  # the `phrase` before a role word, and whether it opens a `line`
    ends: re.Pattern[str]  # after a role word that heads its phrase: not in "trustee fees"
    denied: re.Pattern[str]
    former: re.Pattern[str]
    supposed: re.Pattern[str]
    inverted: re.Pattern[str]
    indefinite: re.Pattern[str]
    towards: re.Pattern[str]
    listed: re.Pattern[str]
    cover_ends: re.Pattern[str]
    capacities_line: re.Pattern[str]


class _Pieces:
    """The parts of the patterns. The examples are English."""

    def __init__(self, language: str) -> None:
        self.own = own = rules(language)["grammar"]
        self.role = f"(?:{'|'.join(rules(language)['roles'].values())})"
        self.article = article = rf"(?:(?:{own['article']})(?:\b|(?<=['’])) ?)"
        self.qualifier = own.get("qualifier", "").replace("{function}", own["function"])
        joined = rf"(?:,? (?:{own['and']}) |, |/| & )"
        inside = r"[^()\n]"
        for _ in range(2):  # "(as successor to § (formerly §))"
            inside = rf"(?:[^()\n]|\({inside}{{0,120}}+\))"
        bracket = rf"(?:,? ?\({inside}{{0,240}}+\))"
        modifiers = rf"(?:(?!(?:{own['function']})\b)[\w%/.-]{{1,30}}[ -]){{0,{own['modifiers']}}}?"
        # "master servicer", "depositor"
        self.capacity = capacity = rf"{modifiers}(?:{self.role}|{own['capacity']})s?{self.qualifier}"
        # What precedes the role word in 'as sponsor (the "Sponsor") and as master servicer'.
        chained = rf"(?>{capacity}{bracket}?{joined})(?:{own['acting']} ?)?{article}?"
        self.phrase = rf"(?P<phrase>{article}?(?:{chained}){{0,5}}{modifiers})"
        # What follows it in "Trustee and Paying Agent".
        self.tail = rf"{self.qualifier}(?:{joined}{article}?{capacity}){{0,3}}"
        # ", a Delaware corporation with offices at 1 Main Street, Dover", "(formerly §)"
        words = rf"(?:(?! {own['acting']} |(?-i:(?<=[a-z]{{3}})\. [A-Z]))[^,;()§\n])"
        address = rf"(?:, (?-i:[A-Z0-9]){words}{{0,50}}+){{0,5}}"
        clause = rf"(?:,? (?:{own['describes']})\b{words}{{0,160}}+(?:(?<= to | as | of | de )§)?+{address})"
        self.aside = rf"(?:\.(?=,| (?-i:[a-z(])))?(?:{bracket}|,? {own['branch']}|{clause}){{0,7}}"
        self.listed = rf"(?P<holders>(?:the )?§(?:{bracket}?(?:, |,? (?:{own['and']}) |; )(?:the )?§){{0,24}})"


def _left(piece: _Pieces) -> dict[str, str]:
    own, holders, phrase = piece.own, piece.listed + piece.aside, piece.phrase
    opening = rf"""\((?:[^()\n]{{0,140}}?["“«‘'] ?|(?:[^()§\n]{{0,40}} )?(?={piece.article}))"""
    return {
        "as": rf"{holders} ?,?\s{own['acting']} ?{phrase}$",
        "is": rf"{holders},? {own['is']} ?{phrase}$",
        "defined": rf"{holders}(?:,? {own['acting']} [^()§\n]{{1,80}})?,? ?{opening}{phrase}$",
        "apposition": rf"{holders}(?:, | ?[-–—] | \()(?={piece.article}|{own['bare_apposition']}|$){phrase}$",
        "cover": rf"(?P<holders>§){piece.aside},?\s{phrase}$",
    }


def _right(piece: _Pieces) -> dict[str, str]:
    own, listed, tail = piece.own, piece.listed, piece.tail
    topic = rf"(?: (?:{own['for']}) (?:[^§.;:,\n]{{0,80}}?|§[^§.;:,\n]{{0,50}}?))"
    opening = r"(?:(?:initially|collectively),? |each of |\(\w\) ){0,3}"
    return {
        "means": rf"""{piece.qualifier}["”»’']?,? (?:{own["means"]}),? {opening}{listed}""",
        "label": rf"""(?:\(s\))?{tail}["”»’']?(?: ?:| ?\.{{2,}}+| \|| [-–—]+|\.(?= §))[ .]*+\s?{opening}{listed}""",
        "heading": rf"{tail}\n(?P<holders>§(?:(?:\n| \| | )§){{0,24}})(?=\n|$| \d| \||,)",
        "names": rf"{tail}{topic}?,? (?:{own['names']}):? {listed}",
        "examples": rf"(?:{piece.qualifier}| that [^§.;,\n]{{1,40}}),? \(?(?:{own['such_as']}) {listed}",
        "introduces": rf"(?:{piece.qualifier}[,:]?|{topic},) \(?{listed}",
    }


@cache
def forms_of(language: str) -> Forms:
    piece, roles, verbs = _Pieces(language), rules(language)["roles"], rules(language)["verbs"]
    own = piece.own

    def compiled(pattern: str) -> re.Pattern[str]:
        return re.compile(pattern, re.IGNORECASE)

    return Forms(
        words=compiled(rf"\b(?:{'|'.join(f'(?P<{role}>{words})' for role, words in roles.items())})\b"),
        verbs=compiled("|".join(f"(?P<{role}>{verb}) " for role, verb in verbs.items())),
        trigger="(?i)" + "|".join([*roles.values(), *verbs.values()]),
        left={form: compiled(pattern) for form, pattern in _left(piece).items()},
        right={form: compiled(pattern) for form, pattern in _right(piece).items()},
        representative=compiled(
            rf"{piece.listed}{piece.aside},? (?:{own['is']}|{own['acting']}) {piece.article}?{own['representative']} $"
        ),
        lead=compiled(rf"""(?:(?P<line>^|\n|\| |[.;:] |["“«‘] ?)|\b(?={piece.article})){piece.phrase}$"""),
        ends=compiled(own["ends"].replace("{function}", own["function"])),
        denied=compiled(rf"\b(?:{own['denies']})[ -]$"),
        former=compiled(rf"\b(?:{own['former']})\b"),
        supposed=compiled(rf"\b(?:{own['supposes']})(?: the)? $"),
        inverted=compiled(rf"{own['inverted']} (?:\w+ ){{0,2}}$"),
        indefinite=compiled(rf"(?:{own['indefinite']})\b"),
        towards=compiled(rf"{piece.qualifier} (?:{own['for']}) ?(?:the )?(§)"),
        listed=compiled(piece.listed),
        cover_ends=compiled(rf"{piece.tail}[,.;)]?(?:\n|$| (?:(?:{own['and']}) )?§| dated\b)"),
        capacities_line=compiled(rf"{piece.article}?{piece.capacity}{piece.tail}[,:]?"),
    )
