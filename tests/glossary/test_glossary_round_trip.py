"""Whatever is written comes back the same, in every format."""

import random

import pytest
import rdflib
from lxml import etree

from finatlas.errors import WrongCall
from finatlas.exports.glossary.files import glossary_bytes, write_glossary
from finatlas.loader.glossary.entries import STATUSES, Entry, add_note, add_text, tidied
from finatlas.loader.glossary.files import read_glossary

FORMATS = ("csv", "xlsx", "tbx", "rdf", "ttl")
PIECES = (
    *("deuda", "crédit", "año", "I+D", "007", "1,5", "компетенции", "😀", "_x0041_", "=SUM(A1)", "@x", "-"),
    *(";", ",", "|", '"', "'", "\\", "&amp;", "<b>", "<https://example.org/a>", "]]>", "#2", "[es]", '"""'),
)
NOTE_NAMES = ("note", "scopeNote", "Área", "name", "en", "term_es", "2024", "a b", "http://example.org/terms/owner")


def phrase(chance):
    return " ".join(chance.choices(PIECES, k=chance.randint(1, 3)))


def random_entry(chance, number):
    entry = Entry(chance.choice([None, f"{number}", f"https://example.org/c#{number}", f"es:año {number}"]))
    owners = [entry]
    for language in chance.sample(["es", "en", "fr", "is", "pt-br", "id"], chance.randint(1, 3)):
        wording = entry.wording(language)
        owners.append(wording)
        for _ in range(chance.randint(1, 3)):
            add_note(wording, f"termType #{wording.add_term(phrase(chance))}", chance.choice(["", "acronym"]))
        wording.status = chance.choice([None, *STATUSES])
        add_text(wording, "context", chance.choice(["", phrase(chance)]))
    for owner in owners:
        add_text(owner, chance.choice(["definition", "source"]), f"{phrase(chance)}\n\n{phrase(chance)}")
        for name in chance.sample(NOTE_NAMES, chance.randint(0, 2)):
            add_note(owner, name, f"{phrase(chance)}\n{phrase(chance)}")
    return entry


@pytest.mark.parametrize("file_format", FORMATS)
@pytest.mark.parametrize("seed", range(3))
def test_awkward_entries_come_back_unchanged(tmp_path, file_format, seed):
    chance = random.Random(seed)
    entries = tidied(random_entry(chance, number) for number in range(60))
    named = [entry.id for entry in entries if entry.id]
    for entry in entries[::3]:
        entry.broader = [chance.choice(named)]
    write_glossary(entries, tmp_path / f"out.{file_format}")
    back = read_glossary(tmp_path / f"out.{file_format}")
    for entry, read in zip(entries, back, strict=True):
        assert read == entry


def net_debt():
    entry = Entry("es:deuda neta")
    entry.wording("es").terms = ["deuda neta", "DFN"]
    entry.wording("es").definition = "Deuda menos caja."
    entry.wording("en").terms = ["net debt"]
    return entry


@pytest.mark.parametrize(("file_format", "syntax"), [("rdf", "xml"), ("ttl", "turtle")])
def test_skos_is_what_other_tools_expect(file_format, syntax):
    graph = rdflib.Graph().parse(data=glossary_bytes([net_debt()], file_format), format=syntax)
    (concept,) = graph.subjects(rdflib.RDF.type, rdflib.SKOS.Concept)
    labels = {(label.language, str(label)) for label in graph.objects(concept, rdflib.SKOS.prefLabel)}
    assert labels == {("es", "deuda neta"), ("en", "net debt")}
    assert graph.value(concept, rdflib.SKOS.altLabel) == rdflib.Literal("DFN", "es")
    assert graph.value(concept, rdflib.SKOS.definition) == rdflib.Literal("Deuda menos caja.", "es")


def test_tbx_is_what_other_tools_expect():
    root = etree.fromstring(glossary_bytes([net_debt()], "tbx"))
    spanish = "/martif/text/body/termEntry/langSet[@xml:lang='es']"
    assert root.xpath(f"{spanish}/tig/term/text()") == ["deuda neta", "DFN"]
    assert root.xpath(f"{spanish}/descrip[@type='definition']/text()") == ["Deuda menos caja."]


def test_an_unknown_extension_lists_the_right_ones(tmp_path):
    with pytest.raises(WrongCall, match=r"\.tbx"):
        write_glossary([net_debt()], tmp_path / "out.pdf")
