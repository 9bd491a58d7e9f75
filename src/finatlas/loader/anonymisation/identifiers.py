"""Find identifiers by their shape, or by the words before them. Check digits need not be right: people mistype."""

import re
from collections.abc import Iterator

from finatlas.loader.anonymisation.words import Span

_GAP = r"(?: ?[-./] ?|[ ]{1,2}| *\r?\n *)"  # inside a number
_SPACE = r"(?:-|[ ]{1,2}| *\r?\n *)"
# Late in a number, " - ", "/" or a list's "4." on the next line begin something else.
_TIGHT = r"(?:[-. ]| *\r?\n *(?!\d\d?[.)] [^\W\d]))"
_START = r"(?<![^\W_])(?<!\d\.)"
_END = r"(?![^\W_]|[.,]\d{1,3}\b)"
_ALONE, _NO_MORE = rf"{_START}(?:(?<!\d[-/,])|(?<=\d{{7}}[-/,])|(?<=\d,)(?=\d{{7}}))", rf"{_END}(?![-/]\d{{1,6}}\b)"
# What may stand between a cue and its value: "DNI del trabajador n.º: ".
_FILLER = r"(?:[\s:.,;#*_|)/\"'°=-]{1,60}+|[^\W\d_]{1,16}+\b(?!-?\d)|n[º°o]|\(){0,12}?"
_DNI_LETTERS = "TRWAGMYFPDXBNJZSQVHLCKE"

_EMAIL = re.compile(
    r"(?<![\w.+%'-])\w[\w.+%'-]{0,63}(?:@| @ | ?[\[(](?:at"
    r"|arroba)[\])] ?)[\w-]{1,63}(?:\.[\w-]{1,63}){0,5}\.[a-zA-Z]{2,24}"
)
_IBAN = re.compile(rf"{_START}([A-Za-z]{{2}}){_SPACE}?\d\d(?=((?:{_GAP}?[A-Za-z0-9]){{11,30}}))")
_DNI = re.compile(
    rf"{_START}(?:[XYZKLMxyz][-.]?\d{{1,2}}|[XYZxz]{_GAP}0?\d|\d{{1,2}}"
    rf"|0\d\d){_TIGHT}?\d{{3}}{_TIGHT}?\d{{3}}({_GAP}?)([A-Za-z])(?![^\W_]|[€$']|\.[A-Z]\.)"
    rf"|{_START}ES-?[\dXYZ]\d{{7}}[A-Z]\b|(?:(?<=[Nn][º°o])|(?<=DNI|NI[EF]))[\dXYZ]\d{{7}}-?[A-Z]\b"
)
_COMPANY = re.compile(
    rf"{_START}(?:(?:ES)?[A-HJNP-SUVW][-.]?(?:\d\d\.?\d{{3}}\.?\d\d[-.]?[\dA-J]|-\d\d[-/]\d{{6}})|(?<!\+)"
    rf"(?<!\+ )(?:3[03][-. ]?|34-(?=\d{{8}}-))\d\d\.?\d{{3}}\.?\d{{3}}[-/ ]?\d){_END}"
)
_SHAPES = [
    (kind, re.compile(rf"{_ALONE}(?:{pattern}){_NO_MORE}"))
    for kind, pattern in [
        ("account", rf"\d{{4}}{_GAP}?\d{{4}}{_GAP}?\d\d{_GAP}?\d{{10}}|\d{{8}}[- ]?\d{{14}}"),
        ("account", rf"(?!(?:(?:19|20)\d\d\s+){{2}})(?:\d{{4}}{_SPACE}){{3,4}}\d{{4}}|[3-6]\d{{14,15}}"),
        ("cuil", r"2[0347][-. ]?\d\d\.?\d{3}\.?\d{3}[-./ ]?\d"),
        ("number", r"[12] ?\d\d ?[01]\d ?\d[\dAB] ?\d{3} ?\d{3} ?\d\d"),  # French social security
        ("social", r"[0-6]\d[-/ ]\d{7,8}[-/ ]?\d\d|[0-5]\d{11}"),
        ("number", r"\d{3}-\d\d-\d{4}|[A-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D]"),  # American and British
        (
            "number",
            r"[A-Z]{4}[- ]?\d[- ]?\d{6}[- ]?\d\d[- ]?\d{1,3}|B{8}[A-Z]{2}\d{6}|\d{6}[A-Z]{4}\d{4}|AN ?\d{10}",
        ),  # health cards
        ("number", r"[A-Z]{4}\d{6}(?:[HM][A-Z]{5}\w\d|[A-Z\d]{3})|[A-Z]{3}\d{6}"),  # CURP, RFC, Spanish passport
        (
            "telephone",
            rf"(?:\(?\+ ?|\(?00(?=[1-9]\d\)?[-. ]))[1-9]\d{{0,2}}\)?"
            rf"(?:{_GAP}?\(\d{{1,4}}\))?(?:{_GAP}?\d){{6}}(?:{_TIGHT}?\d){{1,6}}",
        ),
        (
            "telephone",
            rf"(?:1[-. ])?(?:\(\d{{3}}\)(?:{_GAP}| \| )?\d{{3}}{_GAP}?|[2-9]\d\d"
            rf"(?:[-/]\d{{3}}-|\.\d{{3}}\.| \d{{3}}[- ]))\d{{4}}",
        ),
        (
            "telephone",
            rf"\(0\d{{1,4}}\){_GAP}?(?:15[- ]?)?\d{{2,4}}[- ]?\d{{4}}|0[1-9](?:{_GAP}\d\d){{4}}|0[67]\d{{8,9}}",
        ),
        ("telephone", r"0[1-9]\d{1,3}[- ](?:15[- ]?)?(?:\d{3,4}[- ]?\d{3,4})|11[- ]\d{4}-\d{4}"),
        ("telephone", rf"(?:(?:00)?34 ?)?\(?[6-9]\d(?:\d\)?(?:{_GAP}\d\d){{3}}|\)?{_GAP}\d{{3}}(?:{_GAP}\d\d){{2}})"),
        ("telephone", rf"(?:(?:00)?34 ?)?\(?[6-9]\d(?:\d{{7}}|\d\)?{_GAP}\d{{6}}|\)?{_GAP}\d{{7}}|\d-\d{{3}}-\d{{3}})"),
        (
            "telephone",
            rf"\(?[89]\d\)?[- ]\d{{3}}[- ]\d{{4}}|\([6-9]\d\d\) ?\d{{3}}[- .]\d{{3}}"
            rf"|[6-9]\d\d{_SPACE}\d\d{_SPACE}\d{{4}}",
        ),
        ("telephone", r"(?<!\d )(?!\d{3} \d{3} \d{3})[6-9](?: ?\d){8}(?! \d)"),
    ]
]
_LIKE_AN_AMOUNT = re.compile(
    rf"{_ALONE}(?:(?<!\d )|(?<=34 )|(?<=\d{{3}} ))[6-9]\d\d(\.|{_SPACE})\d{{3}}(?:\.|{_SPACE})\d{{3}}{_NO_MORE}"
)
_TELEPHONE_WORDS = (
    r"t[eé]l[eé]?(?:fon|ph|cop)\w*|t[eé]l[fs]?|tl?fn?o?s?|m[oó]vil(?:es)?"
    r"|mobile|cel(?:l|ular)?|phone|(?:tele)?fax|facsimile"
    r"|whatsapp|portable"
)
_TALK_OF_CALLS = re.compile(rf"(?i)\b(?:{_TELEPHONE_WORDS}|ll[aá]m\w+|contact\w+|localiza\w+|avis\w+|n[uú]mero|fijo)\b")
_CODE = r"(?-i:(?:[A-Z]{1,10}-?|[A-Z]{1,2} )?\d(?:(?:[-./ ]?[A-Z]{0,6}|\r?\n)\d){4,23}(?:-?[A-Z]{1,2})?)"
_CUED = [
    (kind, re.compile(rf"(?i)(?<![^\W_])(?:{cue})(?![^\W\d_]){_FILLER}(?<![A-Za-z])({value}){_END}"), re.compile(more))
    for kind, cue, value in [
        (
            "identity",
            r"d\.? ?n\.? ?i|n\.? ?i\.? ?[ef]|l\.[ec]|documento(?: nacional)?(?: de)? identi\w+|c[eé]dula(?! hipot)",
            r"(?:[XYZ][- ]?)?\d{1,2}[. ]?\d{3}[. ]?\d{3}(?:-?[A-Z])?",
        ),
        ("passport", r"pasaportes?|pass?e?port|(?:permiso|carn[eé]t?) de conducir|driv\w+(?:'s)? licen[cs]e", _CODE),
        (
            "number",
            r"seguridad social|afiliaci[oó]n|afiliad[oa]|n\.?a\.?f|n\.?u?\.?s\.?s"
            r"|s\.s|tarjeta|t\.?s\.?i|tis|c\.?i\.?p[a]?|sip"
            r"|nuhsa|historia cl[ií]nica|social security|ssn|national insurance"
            r"|nhs|medicare|(?:health|credit|identity) card"
            r"|s[eé]curit[eé] sociale|carte vitale|nir|curp|d\.?n\.?i"
            r"|documento(?: nacional)? de identidad|c\.?u\.?i\.?l",
            _CODE,
        ),
        (
            "account",
            r"(?<!en )(?<!por )(?<! a )cuenta(?! con| de resultados)|cuenta n|cta|c/c|c\.?c\.?c|cbu|iban"
            r"|caja de ahorros?|(?<!into )(?<!on )acc(?:oun)?t(?! for)|a/c|compte|rib",
            _CODE,
        ),
        ("sort_code", r"sort code", r"\d\d[- ]?\d\d[- ]?\d\d"),
        ("telephone", _TELEPHONE_WORDS, rf"\(?\+?\d(?:(?:\)?{_GAP}?|{_GAP}?\()\d){{5,6}}(?:{_TIGHT}?\d){{0,7}}"),
    ]
    for more in [rf" ?(?:[,;/-]|[yoó]|or|and|ou|et) ?(?:el |al )?({value}){_END}"]
]
_UNIT_AFTER = re.compile(
    r"(?i)\s{0,2}(?:[€$£%]|(?:de |d')?(?:eur\b|euros?\b|pesos|peseta|ptas"
    r"|d[oó]lar|dollar|usd|gbp|libras|pounds|mill[io]|mil\b|acciones|"
    r"actions|shares|t[ií]tulos|participaciones|[kmg]wh?\b|m[23²³]|kg\b|tonel|tonn?e?s\b|unidades|litros))"
)
_UNIT_BEFORE = re.compile(r"(?:[€$£]|\b(?:EUR|USD|GBP|ARS))\s{0,2}\Z")
_DATE_OR_LAW = re.compile(r"\d{1,4}([-/.])\d\d?\1(?:\d\d|\d{4})|\d{1,4}/(?:19|20)\d\d|(?:19|20)\d\d[-/ ](?:19|20)\d\d")
_GROUPED = re.compile(r"\d{1,3}(?:[. ]\d{3})+")
_NUMBER = re.compile(rf"{_START}\d(?:[-. /]?\d){{6,23}}(?!\d)")
_SOME_DIGITS = re.compile(r"\d(?:[^\w\n]{0,3}\n? *\d){4}")


def digits_of(text: str) -> str:
    return re.sub("[^0-9]", "", text)


def dni_letter(digits: str) -> str:
    return _DNI_LETTERS[int(digits) % 23]


def find_identifiers(text: str, language: str | None) -> list[Span]:
    """Kinds: email, iban, identity, cuil, social, account, sort_code, telephone, passport and number."""
    taken, spans = bytearray(len(text)), []

    def take(span: Span) -> None:
        if 1 not in taken[span.start : span.end] and not _is_amount(text, span):
            taken[span.start : span.end] = b"\1" * (span.end - span.start)
            spans.append(span)

    for found in _EMAIL.finditer(text):
        take(Span(*found.span(), "email"))
    for start, end in _around_numbers(text):
        for span in _candidates(text, start, end, language):
            take(span)
    # A number that is announced once is the same number where it stands alone.
    kinds = {digits_of(text[start:end]): kind for start, end, kind in spans if kind not in ("email", "company")}
    for found in _NUMBER.finditer(text) if kinds else ():
        if kind := kinds.get(digits_of(found[0])):
            take(Span(*found.span(), kind))
    return sorted(span for span in spans if span.kind != "company")


def _around_numbers(text: str) -> list[list[int]]:
    """The stretches worth trying every pattern on."""
    stretches: list[list[int]] = []
    for found in _SOME_DIGITS.finditer(text):
        if stretches and found.start() - 100 < stretches[-1][1]:
            stretches[-1][1] = found.end() + 60
        else:
            stretches.append([max(0, found.start() - 100), found.end() + 60])
    return stretches


def _candidates(text: str, start: int, end: int, language: str | None) -> Iterator[Span]:
    """The surest first."""
    yield from filter(None, map(_iban, _IBAN.finditer(text, start, end)))
    cued = list(_cued(text, start, end))
    yield from (span for span in cued if span.kind == "passport")
    yield from (Span(*found.span(), "company") for found in _COMPANY.finditer(text, start, end))
    yield from (Span(*found.span(), "identity") for found in _DNI.finditer(text, start, end) if _is_dni(found))
    shaped = [Span(*found.span(), kind) for kind, shape in _SHAPES for found in shape.finditer(text, start, end)]
    # What follows a cue may run over two telephones, or over one and the next number.
    whole = {span.start for span in shaped if span.kind == "telephone"}
    cued = [span for span in cued if span.kind != "telephone" or span.start not in whole]
    yield from sorted(shaped + cued, key=lambda span: span.start - span.end)
    for found in _LIKE_AN_AMOUNT.finditer(text, start, end):
        before = text[max(0, found.start() - 120) : found.start()]
        if (found[1] != "." and language != "fr") or _TALK_OF_CALLS.search(before):
            yield Span(*found.span(), "telephone")


def _iban(found: re.Match[str]) -> Span | None:
    from stdnum import numdb

    layout = numdb.get("iban").info(found[1].upper())[0][1].get("bban", "")
    length = sum(map(int, re.findall(r"\d+", layout)))
    places = [at for at, character in enumerate(found[2]) if character.isalnum()][:length]
    if not length or len(places) < length:
        return None
    account, end = found[2][: places[-1] + 1], found.end() + places[-1] + 1
    is_whole = not found.string[end : end + 1].isalnum()
    return Span(found.start(), end, "iban") if is_whole and len(digits_of(account)) >= length - 6 else None


def _is_dni(found: re.Match[str]) -> bool:
    gap, letter = found[1], found[2]
    if letter is None or not found[0][0].isdigit():
        return True
    is_amount = bool(_GROUPED.match(found[0])) or len(digits_of(found[0])) < 8
    if "." in gap and gap != ".":  # the end of a sentence
        return False
    if not gap.isspace():
        return not (is_amount and letter in "mk" and not gap)
    # After a space the letter may be a word or a unit: "de 12.000.000 a 15.000.000".
    if letter.upper() in "AEOUYM":
        return letter == dni_letter(digits_of(found[0]))
    return not is_amount or letter.isupper() or letter.upper() == dni_letter(digits_of(found[0]))


def _cued(text: str, start: int, end: int) -> Iterator[Span]:
    for kind, pattern, more in _CUED:
        for first in pattern.finditer(text, start, end):
            found: re.Match[str] | None = first
            while found:
                value = found[1].lstrip(" -")
                is_figure = kind in ("account", "number") and _GROUPED.fullmatch(value)
                is_far = found.start(1) - found.start() > 16
                is_date = kind != "sort_code" and _DATE_OR_LAW.fullmatch(value)
                if not is_date and not (is_figure and (is_far or kind == "account")):
                    yield Span(found.end(1) - len(value), found.end(1), kind)
                found = more.match(text, found.end(), end)


def _is_amount(text: str, span: Span) -> bool:
    if span.kind in ("email", "iban") or text[span.end - 1].isalpha():
        return False
    return bool(_UNIT_AFTER.match(text, span.end) or _UNIT_BEFORE.search(text, max(0, span.start - 6), span.start))
