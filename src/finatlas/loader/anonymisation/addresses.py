"""Find postal addresses: a street's name, by its kind of way or by the tagger, with its number, floor and postcode."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_S = r"(?:[ ]{1,2}| *\r?\n *)"
_WORD = r"[A-ZÁÉÍÓÚÀÈÑÇ][^\W\d_]{0,25}(?:['-][^\W\d_]{1,25}){0,2}"
_LINK = rf"(?:(?i:de|del|dels|la|las|los|el|les|du|des|da|do|y|i){_S}|[dlDL]')"
_PART = (
    rf"(?!(?i:n[º°o]|n[uú]m|n[uú]mero|nro|km|cp|s/n)\b|N\.|C\.P)(?:(?:Gral|Dr|Sta|Sto|St|Pte|Ntra|Sra|[A-Z])\.|{_WORD})"
)
_NAME = rf"{_LINK}{{0,2}}(?:\d\d?{_S}(?i:de){_S}[^\W\d_]+|{_PART}(?:{_S}{_LINK}{{0,2}}{_PART}){{0,4}})"
_SURE_WAYS = (
    r"(?:calle|avenida|avinguda|carrer|rúa|passeig|plaça|paseo|glorieta|travesía|callejón|bulevar|rambla|pasaje|pasadizo)\b"
    r"|c/\.?|(?:avda|avd|av|pza|plza|pso|ctra|cno|urb|bv|bvd|bvar|blvd|pje|trav|rda)\b\.?|p\.?º"
)
_OTHER_WAYS = (
    r"(?:plaza|camino|carretera|ronda|v[ií]a|vial|alameda|cañada|cuesta|urbanización|pol[ií]gono"
    r"(?: industrial)?|barrio|ruta|boulevard)\b|(?:c|cl|pl)\."
)
_FRENCH_WAYS = r"rue|avenue|av\.|boulevard|bd\.?|place|impasse|allée|chemin|quai|cours|route|square|passage"
_ENGLISH_WAYS = (
    "street|avenue|road|lane|drive|boulevard|way|court|place|plaza|square|parkway|freeway|highway|terrace|circle|close"
    "|crescent|gardens|row|trail|st|ave|rd|blvd|pkwy|hwy|ln|dr"
)
_ENGLISH_WAYS = f"{_ENGLISH_WAYS.title()}|{_ENGLISH_WAYS.upper()}"
_NUMBER = (
    rf" ?,?{_S}?(?i:(?:n\.?[º°o]s?|n[uú]m(?:ero)?|nro|km|n|#)\.? ?)?"
    rf"(?:\d{{1,5}}(?![\d%]|[.,/]\d{{3}}| de [a-z]+ de)|(?i:s/n))"
)
_AFTER = re.compile(_NUMBER)
_BEFORE = re.compile(r"(?<![\w.,$€£])\d{1,5}[A-Za-z]?,? \Z")
_PATTERNS = [
    re.compile(rf"\b\d{{1,4}}(?: ?(?:bis|ter))?,?{_S}(?i:{_FRENCH_WAYS}){_S}(?P<name>{_NAME})"),
    re.compile(rf"(?<![\w/])(?i:{_SURE_WAYS}){_S}?(?P<name>{_NAME})(?:{_NUMBER})?"),
    re.compile(rf"(?<![\w/.])(?i:{_OTHER_WAYS}){_S}(?P<name>{_NAME}){_NUMBER}(?!\.\d)"),
    re.compile(
        r"(?<![\w/])(?i:calle|avenida|avda\.|c/) ?(?P<name>"
        r"(?:[^\W\d_]{1,20} ){0,3}[^\W\d_]{3,20})(?:,| n[º°]) ?\d{1,4}\b"
    ),
    re.compile(
        rf"(?<![\w.,$€£-])(?:\d{{1,5}}[A-Za-z]?|One|Two),?{_S}(?P<name>(?:(?:[NSEW]\."
        rf"|St\.|{_WORD}|\d{{1,3}}(?:st|nd|rd|th)){_S}){{1,4}}?)"
        rf"(?:{_ENGLISH_WAYS})\b"
    ),
    re.compile(rf"\b\d{{1,5}}{_S}(?:Avenue{_S}of{_S}the{_S}|(?=Broadway))(?P<name>{_WORD})"),
    re.compile(
        r"(?i)\b(?:p\.? ?o\.? box|post office box|apartado(?: de correos"
        r"| postal)|apdo\.?)(?P<name> )(?:n[º°] ?)?\d{1,6}\b"
    ),
]
_ANNOUNCED = re.compile(
    r"(?i)\b(?:domicil|direcci[oó]n|sit[aou]|ubicad|resid|vive|vecin|sede"
    r"|oficina|local\b|notifica|address|at\b|demeur|habit|sis)"
)
_POSTCODE_FOLLOWS = re.compile(r"[^\n;]{0,30}\b\d{5}\b")
_RESIDENCE = re.compile(
    rf"(?i:\b(?:domicili\w+(?: \w+)?|sit[ao]|resid\w+) en|\b(?:domicilio|direcci[oó]n):){_S}"
    rf"(?P<street>(?P<name>{_NAME}){_NUMBER})"
)
_FLOOR = re.compile(
    r"(?:[,. -]{0,3}(?:\d{1,2}\.?[ºª°]|(?i:piso|planta|puerta|portal|esc\."
    r"|local|nave|dpto\.?|depto\.?|oficina|suite|ste\.|apt\.?"
    r"|apartment|unit|flat|room) ?#?\d{1,4}|\d{1,3}(?:st|nd|rd|th) Floor|-\d{1,4}\b)"
    r"(?: ?(?:[A-H]\b|(?i:izq\w*|dcha|derecha)\b))?){1,4}"
)
_POSTCODE = re.compile(
    r"[^\d;]{0,45}?(?<![\w$€£])(?P<code>\d{5}(?:-\d{4})?|\d\d\.\d{3}(?= [A-Z])"
    r"|[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}|(?<=C\.P\. )\d{4}|(?<=\()\d{4}(?=\) [A-Z]))"
    r"(?!\w|[.,/]\d| ?(?:€|euros))"
)


class Address(NamedTuple):
    start: int
    end: int  # of the street, number and floor
    name: tuple[int, int]
    postcode: tuple[int, int] | None


def find_addresses(text: str, tagged: Iterable[tuple[int, int]]) -> list[Address]:
    """`tagged` are the names of streets according to a model. They need a number, and a cue or a postcode."""
    taken, addresses = bytearray(len(text)), []
    for start, end, name in _streets(text, tagged):
        if 1 not in taken[start:end]:
            floor = _FLOOR.match(text, end)
            end = floor.end() if floor else end
            postcode = _POSTCODE.match(text, end)
            taken[start:end] = b"\1" * (end - start)
            addresses.append(Address(start, end, name, postcode.span("code") if postcode else None))
    return addresses


def _streets(text: str, tagged: Iterable[tuple[int, int]]) -> Iterator[tuple[int, int, tuple[int, int]]]:
    for pattern in _PATTERNS:
        for found in pattern.finditer(text):
            yield found.start(), found.end(), found.span("name")
    yield from ((*found.span("street"), found.span("name")) for found in _RESIDENCE.finditer(text))
    for start, end in tagged:
        is_announced = _ANNOUNCED.search(text, max(0, start - 50), start)
        if end - start < 4 or not (is_announced or _POSTCODE_FOLLOWS.match(text, end)):
            continue
        if after := _AFTER.match(text, end):
            yield start, after.end(), (start, end)
        elif before := _BEFORE.search(text, max(0, start - 9), start):
            yield before.start(), end, (start, end)
