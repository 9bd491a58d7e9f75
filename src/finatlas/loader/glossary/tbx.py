"""TermBase eXchange (ISO 30042): the 2008 edition (martif), and the 2019 one in both its styles."""

from collections.abc import Iterator

from lxml import etree

from finatlas.loader.glossary.entries import Entry, Wording, add_note, add_text, one_line
from finatlas.loader.glossary.languages import UNSTATED, language_of
from finatlas.loader.glossary.markup import XML_LANG, local_name, plain_name

# How the status of a wording is written on its first term; "rejected", on all its terms.
STATUS_NOTES = {
    "accepted": ("administrativeStatus", "preferredTerm-admn-sts"),
    "rejected": ("administrativeStatus", "deprecatedTerm-admn-sts"),
    "candidate": ("processStatus", "unprocessed"),
}
BROADER = "broaderConceptGeneric"

_ENTRIES = ("{*}termEntry", "{*}conceptEntry")
_LANGUAGE_SECTIONS = ("langSet", "langSec")
_TERM_SECTIONS = ("tig", "ntig", "termSec")


def tbx_entries(root: etree._Element) -> list[Entry]:
    return [_entry(element) for element in root.iter(*_ENTRIES)]


def _entry(element: etree._Element) -> Entry:
    entry = Entry(plain_name(element.get("id", "")) or None)
    for item in _items(element):
        name = _name(item)
        if name in _LANGUAGE_SECTIONS:
            _read_language(entry.wording(language_of(item.get(XML_LANG, "")) or UNSTATED), item)
        elif name in (BROADER, "superordinateConceptGeneric") and item.get("target"):
            entry.broader.append(plain_name(item.attrib["target"]))
        else:
            language = language_of(item.get(XML_LANG, ""))
            _keep(entry.wording(language) if language else entry, item)
    for wording in entry.wordings.values():
        _read_status(wording)
    return entry


def _read_language(wording: Wording, section: etree._Element) -> None:
    tag = section.get(XML_LANG, "")
    for item in _items(section):
        if local_name(item) not in _TERM_SECTIONS:
            _keep(wording, item)
            continue
        term = next(item.iter("{*}term"), None)
        if term is None or not (number := wording.add_term(_text(term))):
            continue
        add_note(wording, f"id #{number}", plain_name(term.get("id", "")))
        if "-" in tag and "-" not in (language_of(tag) or ""):
            add_note(wording, f"locale #{number}", tag)
        for detail in _items(item):
            if detail is not term:
                _keep(wording, detail, f" #{number}")


def _keep(owner: Entry | Wording, item: etree._Element, suffix: str = "") -> None:
    name, target = _name(item), item.get("target")
    if name in ("definition", "source", "context") and hasattr(owner, name):
        add_text(owner, name, _text(item))
    else:
        link = f" <{plain_name(target)}>" if target else ""
        add_note(owner, name + suffix, one_line(_text(item)) + link)


def _read_status(wording: Wording) -> None:
    """Put the preferred term first, or failing that one that is not deprecated, and take the status from it."""

    def rank(number: int) -> int:
        status = wording.notes.get(f"administrativeStatus #{number}", "")
        return 0 if status.startswith("preferred") else 2 if status.startswith(("deprecated", "superseded")) else 1

    if wording.terms:
        wording.prefer(wording.terms[min(range(1, len(wording.terms) + 1), key=rank) - 1])
    for status, (name, value) in STATUS_NOTES.items():
        if wording.status is None and wording.notes.get(f"{name} #1") == value:
            wording.status = status
            for number in range(1, len(wording.terms) + 1 if status == "rejected" else 2):
                if wording.notes.get(f"{name} #{number}") == value:
                    del wording.notes[f"{name} #{number}"]


def _items(parent: etree._Element) -> Iterator[etree._Element]:
    """The children, with those of groups such as descripGrp in the group's place."""
    for child in parent:
        if local_name(child).endswith("Grp"):
            yield from _items(child)
        else:
            yield child


def _name(item: etree._Element) -> str:
    return item.get("type") or local_name(item)


def _text(element: etree._Element) -> str:
    return "".join(map(str, element.itertext()))
