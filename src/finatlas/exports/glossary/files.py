"""A glossary file of any format."""

from collections.abc import Sequence
from pathlib import Path

from finatlas.exports.glossary.table import glossary_table
from finatlas.exports.glossary.tbx import tbx_bytes
from finatlas.exports.tables import TABLE_FORMATS, format_of, table_bytes, write_file
from finatlas.loader.glossary.entries import Entry

GLOSSARY_FORMATS = (*TABLE_FORMATS, "tbx", "rdf", "ttl", "skos")


def write_glossary(entries: Sequence[Entry], path: Path | str) -> None:
    """The extension picks the format: .csv, .xlsx, .tbx, or SKOS as .rdf or .skos (RDF/XML) or .ttl (Turtle)."""
    path = Path(path)
    write_file(path, glossary_bytes(entries, format_of(path, GLOSSARY_FORMATS, "a glossary")))


def glossary_bytes(entries: Sequence[Entry], file_format: str) -> bytes:
    if file_format in TABLE_FORMATS:
        return table_bytes(glossary_table(entries), file_format)
    if file_format == "tbx":
        return tbx_bytes(entries)
    from finatlas.exports.glossary.skos import skos_bytes  # rdflib is slow to import

    return skos_bytes(entries, file_format)
