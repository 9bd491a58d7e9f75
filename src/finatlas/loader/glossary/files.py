"""A glossary file of any format."""

from pathlib import Path

from finatlas.errors import UnreadableFile
from finatlas.loader.glossary.entries import Entry, tidied
from finatlas.loader.glossary.languages import settle_language
from finatlas.loader.glossary.markup import local_name, parse_xml
from finatlas.loader.glossary.table import table_entries
from finatlas.loader.glossary.tbx import tbx_entries
from finatlas.loader.reading.limits import MEGABYTE
from finatlas.loader.reading.sources import Source

MAX_BYTES = 200 * MEGABYTE

_TABLES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods")
_XML = (".tbx", ".xml")
_RDF = (".rdf", ".skos", ".owl", ".ttl", ".nt")


def read_glossary(path: Path | str, language: str | None = None) -> list[Entry]:
    """The entries of a CSV, Excel, TBX or SKOS file. `language` is that of the terms for which the file states none."""
    path = Path(path)
    suffix = path.suffix.lower()
    if suffix not in _TABLES + _XML + _RDF:
        known = ", ".join(_TABLES + _XML + _RDF)
        raise UnreadableFile(path.name, f"it is not a glossary format. These are: {known}.")
    if path.is_file() and path.stat().st_size > MAX_BYTES:
        raise UnreadableFile(path.name, f"it is larger than the limit of {MAX_BYTES // MEGABYTE} MB. Split it.")
    entries = table_entries(path) if suffix in _TABLES else _markup_entries(path, language)
    settle_language(path.name, entries, language)
    if not (entries := tidied(entries)):
        raise UnreadableFile(path.name, "it holds no terms.")
    return entries


def _markup_entries(path: Path, language: str | None) -> list[Entry]:
    content = Source(path).read()
    if path.suffix.lower() in _XML:
        root = parse_xml(path.name, content)
        if local_name(root) in ("martif", "tbx"):
            return tbx_entries(root)
        if local_name(root) != "RDF":
            raise UnreadableFile(path.name, f"its root is <{local_name(root)}>, so it is neither TBX nor SKOS.")
    from finatlas.loader.glossary.skos import read_skos  # rdflib is slow to import

    return read_skos(path.name, content, language)
