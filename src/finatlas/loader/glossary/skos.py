"""SKOS and SKOS-XL thesauri, and the labelled classes of OWL ontologies, as RDF/XML, Turtle or N-Triples."""

import logging
import re
from collections import defaultdict
from typing import Any
from urllib.parse import unquote
from xml.sax import SAXException

from lxml import etree
from rdflib import DC, DCTERMS, OWL, RDF, RDFS, SKOS, BNode, Graph, Literal, Namespace, URIRef
from rdflib.exceptions import ParserError
from rdflib.term import Node

from finatlas.errors import UnreadableFile
from finatlas.loader.glossary.entries import STATUSES, Entry, Wording, add_note, add_text, one_line, tidied
from finatlas.loader.glossary.languages import UNSTATED, language_of, settle_language
from finatlas.loader.glossary.markup import parse_xml, plain_name
from finatlas.loader.reading.decoding import decode

# What SKOS has no name for.
OWN = Namespace("urn:finatlas:")
NOTE, NAMED, UNNAMED = (Namespace(f"{OWN}{part}:") for part in ("note", "entry", "unnamed"))
TEXTS = {"definition": SKOS.definition, "source": DCTERMS.source, "context": SKOS.example}

_XL = Namespace("http://www.w3.org/2008/05/skos-xl#")
_PREFERRED = (SKOS.prefLabel, _XL.prefLabel, RDFS.label)
_SYNONYMS = ("altLabel", "synonym", "abbreviation", "acronym")
_FIELDS = {predicate: name for name, predicate in TEXTS.items()} | {DC.source: "source"}
_KINDS = {SKOS.Concept, OWL.Class, RDFS.Class, OWL.NamedIndividual}
_DERIVED = (RDF.type, SKOS.topConceptOf)  # written afresh on export

Properties = dict[Node, list[Node]]


class _Statements(Graph):
    """Keeps the order of the file, which a Graph does not, and builds no index."""

    def __init__(self) -> None:
        super().__init__()
        self.about: dict[Node, Properties] = defaultdict(lambda: defaultdict(list))

    def add(self, triple: Any) -> "_Statements":
        subject, predicate, value = triple
        self.about[subject][predicate].append(value)
        return self


def read_skos(name: str, content: bytes, language: str | None = None) -> list[Entry]:
    """`language` is that of the labels that state none."""
    about = _parse(name, content)
    concepts = {node: _entry(node, about) for node in list(about) if _is_concept(about[node])}
    for node, entry in concepts.items():
        for child in about[node].get(SKOS.narrower, ()):
            if child in concepts:
                concepts[child].broader.append(_id(node) or str(node))
            else:
                add_note(entry, "narrower", f"<{child}>")
    settle_language(name, list(concepts.values()), language)
    entries = tidied(concepts.values())
    if unlabelled := len(concepts) - len(entries):
        logging.getLogger(__name__).warning("%s: %d concepts have no label, and are left out.", name, unlabelled)
    return entries


def _parse(name: str, content: bytes) -> dict[Node, Properties]:
    statements = _Statements()
    try:
        if re.match(rb"\W{0,200}(?:\?\0?x|!|\w+:RDF|RDF)", content):
            statements.parse(data=etree.tostring(parse_xml(name, content)), format="xml", publicID=NAMED + "/")
        else:
            statements.parse(data=decode(name, content), format="turtle", publicID=NAMED + "/")
    except (ParserError, SAXException, SyntaxError, ValueError, AssertionError, IndexError, RecursionError) as error:
        cause = one_line(str(error))[:200]
        raise UnreadableFile(name, f"it is not valid RDF/XML or Turtle ({cause}). Export it again.") from error
    return statements.about


def _is_concept(properties: Properties) -> bool:
    kinds = properties.get(RDF.type, ())
    has_label = any(predicate in properties for predicate in _PREFERRED)
    return SKOS.Concept in kinds or (
        has_label and bool(_KINDS.intersection(kinds) if kinds else SKOS.prefLabel in properties)
    )


def _entry(node: Node, about: dict[Node, Properties]) -> Entry:
    entry, properties = Entry(_id(node)), about[node]
    synonyms = [
        predicate for predicate in properties if str(predicate).endswith(_SYNONYMS) and OWN not in str(predicate)
    ]
    for predicate in (*_PREFERRED, *synonyms):
        for value in properties.get(predicate, ()):
            for label in _literals(value, about):
                _add_label(entry, label)
    for predicate, values in properties.items():
        if predicate not in (*_PREFERRED, *synonyms, *_DERIVED, SKOS.narrower):
            for value in values:
                if predicate in (SKOS.broader, RDFS.subClassOf) and isinstance(value, URIRef):
                    entry.broader.append(_id(value) or str(value))
                elif (literals := _literals(value, about)) or not isinstance(value, URIRef):
                    for literal in literals:
                        _add_literal(entry, predicate, literal)
                elif value != OWN.glossary:
                    add_note(entry, _note_name(predicate), f"<{value}>")
    return entry


def _literals(value: Node, about: dict[Node, Properties]) -> list[Literal]:
    """The text itself, or that of a label or note which is a resource of its own."""
    if isinstance(value, Literal):
        return [value]
    inner = about.get(value, {})
    return [text for key in (_XL.literalForm, RDF.value) for text in inner.get(key, ()) if isinstance(text, Literal)]


def _add_label(entry: Entry, label: Literal) -> None:
    language = language_of(label.language or "") or UNSTATED
    number = entry.wording(language).add_term(label)
    if number and "-" in (label.language or "") and "-" not in language:
        add_note(entry.wording(language), f"locale #{number}", label.language or "")


def _add_literal(entry: Entry, predicate: Node, text: Literal) -> None:
    language = language_of(text.language or "")
    owner: Entry | Wording = entry.wording(language) if language else entry
    if predicate == OWN.status and isinstance(owner, Wording) and str(text) in STATUSES:
        owner.status = str(text)
    elif isinstance(predicate, URIRef) and hasattr(owner, _FIELDS.get(predicate, "")):
        add_text(owner, _FIELDS[predicate], text)
    else:
        add_note(owner, _note_name(predicate), one_line(text))


def _note_name(predicate: Node) -> str:
    address = str(predicate)
    return plain_name(address.removeprefix(NOTE)) if address.startswith(NOTE) else address.removeprefix(str(SKOS))


def _id(node: Node) -> str | None:
    address = str(node)
    if isinstance(node, BNode) or address.startswith(UNNAMED):
        return None
    return unquote(address.removeprefix(NAMED).removeprefix("/")) if address.startswith(NAMED) else address
