"""A glossary as TBX in the 2008 edition, which translation tools read most widely."""

from collections.abc import Sequence

from lxml import etree

from finatlas.loader.glossary.entries import LINK, TERM_NOTE, Entry, Notes, Wording
from finatlas.loader.glossary.markup import XML_LANG, xml_name
from finatlas.loader.glossary.tbx import BROADER, STATUS_NOTES

_ELEMENTS = {
    "termNote": "abbreviatedFormFor administrativeStatus frequency geographicalUsage grammaticalGender "
    "grammaticalNumber normativeAuthorization partOfSpeech processStatus register shortFormFor termLocation "
    "termType usageNote",
    "admin": "customerSubset projectSubset source sourceIdentifier",
    "ref": "crossReference see",
    "xref": "externalCrossReference xGraphic",
}
_ELEMENT_OF = {name: element for element, names in _ELEMENTS.items() for name in names.split()}


def tbx_bytes(entries: Sequence[Entry]) -> bytes:
    root = etree.Element("martif", {"type": "TBX", XML_LANG: "en"})
    description = etree.SubElement(etree.SubElement(etree.SubElement(root, "martifHeader"), "fileDesc"), "sourceDesc")
    etree.SubElement(description, "p").text = "Exported from finatlas."
    body = etree.SubElement(etree.SubElement(root, "text"), "body")
    for entry in entries:
        _add_entry(body, entry)
    doctype = '<!DOCTYPE martif SYSTEM "TBXcoreStructV02.dtd">'
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True, doctype=doctype)


def _add_entry(body: etree._Element, entry: Entry) -> None:
    element = etree.SubElement(body, "termEntry", {"id": xml_name(entry.id)} if entry.id else {})
    _add_texts(element, entry, "definition", "source")
    _add_notes(element, entry.notes)
    for broader in entry.broader:
        etree.SubElement(element, "descrip", type=BROADER, target=xml_name(broader)).text = broader
    for language, wording in entry.wordings.items():
        if not wording.terms:  # a langSet must have a term
            first = len(element)
            _add_texts(element, wording, "definition", "source", "context")
            _add_notes(element, wording.notes)
            for child in element[first:]:
                child.set(XML_LANG, language)
    for language, wording in entry.wordings.items():
        if wording.terms:
            _add_language(etree.SubElement(element, "langSet", {XML_LANG: language}), wording)


def _add_language(section: etree._Element, wording: Wording) -> None:
    notes: list[Notes] = [{} for _ in range(len(wording.terms) + 1)]  # the wording's own, then those of each term
    for name, value in wording.notes.items():
        match = TERM_NOTE.fullmatch(name)
        number, name = (int(match[2]), match[1]) if match and int(match[2]) < len(notes) else (0, name)
        notes[number][name] = value
    if wording.status:
        name, value = STATUS_NOTES[wording.status]
        for each in notes[1:] if wording.status == "rejected" else notes[1:2]:
            each[name] = value
    _add_texts(section, wording, "definition", "source")
    _add_notes(section, notes[0])
    for number, term in enumerate(wording.terms, 1):
        group, identifier = etree.SubElement(section, "tig"), notes[number].pop("id", None)
        etree.SubElement(group, "term", {"id": xml_name(identifier)} if identifier else {}).text = term
        # The schema wants termNote before anything else.
        _add_notes(group, dict(sorted(notes[number].items(), key=lambda note: _ELEMENT_OF.get(note[0]) != "termNote")))
        if number == 1:
            _add_texts(group, wording, "context")


def _add_texts(parent: etree._Element, owner: Entry | Wording, *names: str) -> None:
    for name in names:
        if text := getattr(owner, name):
            _add_item(parent, name).text = text


def _add_notes(parent: etree._Element, notes: Notes) -> None:
    for name, value in notes.items():
        for line in value.split("\n"):
            item, link = _add_item(parent, name), LINK.fullmatch(line)
            item.text = link[1] if link else line
            if link:
                item.set("target", link[2] if item.tag == "xref" else xml_name(link[2]))


def _add_item(parent: etree._Element, name: str) -> etree._Element:
    if name == "note":
        return etree.SubElement(parent, "note")
    element = _ELEMENT_OF.get(name, "descrip")
    return etree.SubElement(parent, "descrip" if element == "termNote" and parent.tag != "tig" else element, type=name)
