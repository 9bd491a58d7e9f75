"""A glossary as SKOS. It is written here, in order, because rdflib's writers reorder entries and synonyms."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from urllib.parse import quote

from lxml import etree
from rdflib import DCTERMS, RDF, SKOS, Literal, URIRef

from finatlas.loader.glossary.entries import Entry, Wording
from finatlas.loader.glossary.markup import XML_LANG, xml_name
from finatlas.loader.glossary.skos import NAMED, NOTE, OWN, TEXTS, UNNAMED

_PREFIXES = {"rdf": str(RDF), "skos": str(SKOS), "dcterms": str(DCTERMS), "note": str(NOTE), "finatlas": str(OWN)}
_ADDRESS = r"(?:https?://|urn:|mailto:)[^\s<>\"{}|\\^`]+"
_PROPERTY = re.compile(rf"(?={_ADDRESS}$)([!-~]+[/#])([A-Za-z][A-Za-z0-9_-]*)")
_SKOS_NOTES = (
    "broadMatch changeNote closeMatch editorialNote exactMatch hiddenLabel historyNote inScheme narrower narrowMatch "
    "notation note related relatedMatch scopeNote"
)

Statement = tuple[URIRef, URIRef | Literal]
Resource = tuple[URIRef, str, list[Statement]]  # its address, its SKOS class, and what is said of it


def skos_bytes(entries: Sequence[Entry], syntax: str = "rdf") -> bytes:
    """`syntax` is "rdf" for RDF/XML or "ttl" for Turtle."""
    resources = [(OWN.glossary, "ConceptScheme", []), *_concepts(entries)]
    return _turtle(resources) if syntax == "ttl" else _rdf_xml(resources)


def _concepts(entries: Sequence[Entry]) -> Iterator[Resource]:
    addresses = [_address(entry.id) if entry.id else UNNAMED[str(number)] for number, entry in enumerate(entries, 1)]
    narrower = defaultdict(list)
    for address, entry in zip(addresses, entries, strict=True):
        for broader in entry.broader:
            narrower[broader].append(address)
    for address, entry in zip(addresses, entries, strict=True):
        statements: list[Statement] = []
        for language, wording in entry.wordings.items():
            statements += [(SKOS.prefLabel, Literal(term, language)) for term in wording.terms[:1]]
            statements += [(SKOS.altLabel, Literal(term, language)) for term in wording.terms[1:]]
            statements += [(OWN.status, Literal(wording.status, language))] if wording.status else []
            statements += _details(wording, language)
        statements += _details(entry, None)
        statements += [(SKOS.broader, _address(broader)) for broader in entry.broader]
        statements += [(SKOS.narrower, child) for child in narrower.get(entry.id or "", ())]
        yield address, "Concept", [*statements, (SKOS.inScheme, OWN.glossary)]


def _details(owner: Entry | Wording, language: str | None) -> Iterator[Statement]:
    for name, predicate in TEXTS.items():
        if text := getattr(owner, name, None):
            yield predicate, Literal(text, language)
    for name, value in owner.notes.items():
        for line in value.split("\n"):
            is_link = language is None and re.fullmatch(f"<{_ADDRESS}>", line)
            yield _predicate(name, language is None), URIRef(line[1:-1]) if is_link else Literal(line, language)


@cache
def _predicate(name: str, is_on_entry: bool) -> URIRef:
    if name in _SKOS_NOTES.split() or (name == "example" and is_on_entry):
        return SKOS[name]
    return URIRef(name) if _PROPERTY.fullmatch(name) else NOTE[xml_name(name)]


def _address(identifier: str) -> URIRef:
    return URIRef(identifier) if re.fullmatch(_ADDRESS, identifier) else NAMED[quote(identifier, safe=":")]


@cache
def _split(predicate: URIRef) -> tuple[str, str]:
    """A property's namespace and its name there."""
    address = str(predicate)
    if match := _PROPERTY.fullmatch(address):
        return match[1], match[2]
    namespace = str(NOTE if address.startswith(NOTE) else OWN)
    return namespace, address.removeprefix(namespace)


def _rdf_xml(resources: list[Resource]) -> bytes:
    root = etree.Element(f"{{{RDF}}}RDF", nsmap=_PREFIXES)
    for address, kind, statements in resources:
        element = etree.SubElement(root, f"{{{SKOS}}}{kind}", {f"{{{RDF}}}about": str(address)})
        for predicate, value in statements:
            child = etree.SubElement(element, etree.QName(*_split(predicate)))
            if isinstance(value, URIRef):
                child.set(f"{{{RDF}}}resource", str(value))
            else:
                child.text = str(value)
                if value.language:
                    child.set(XML_LANG, value.language)
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def _turtle(resources: list[Resource]) -> bytes:
    blocks = [f"@prefix skos: <{SKOS}> ."]
    for address, kind, statements in resources:
        lines = [f"{_short(predicate)} {value.n3()}" for predicate, value in statements]
        blocks.append(" ;\n    ".join([f"{address.n3()} a skos:{kind}", *lines]) + " .")
    return "\n\n".join(blocks).encode() + b"\n"


def _short(predicate: URIRef) -> str:
    namespace, name = _split(predicate)
    return f"skos:{name}" if namespace == str(SKOS) else predicate.n3()
