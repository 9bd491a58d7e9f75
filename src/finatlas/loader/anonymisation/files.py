"""Pseudonymise one file."""

from pathlib import Path, PurePosixPath

from finatlas.errors import UnreadableFile, WrongCall
from finatlas.loader.anonymisation.pseudonymiser import Pseudonymiser
from finatlas.loader.reading.decoding import decode
from finatlas.loader.reading.read import read_record
from finatlas.loader.reading.sources import find_sources

_PLAIN = (".txt", ".text", ".md", ".markdown", "")
_NOT_PLAIN = (b"%PDF-", b"PK\x03\x04", b"<")


def anonymise_file(path: Path | str, pseudonymiser: Pseudonymiser) -> str:
    """Plain text and Markdown keep their layout. Other formats give their paragraphs, with blank lines between."""
    source, *others = find_sources([path])
    if others:
        raise WrongCall(f"{path} holds {len(others) + 1} documents. Give one at a time, or use `add --anonymise`.")
    if isinstance(source, UnreadableFile):
        raise source
    content = source.read()
    record = read_record(source.name, content)  # which also refuses what is not text
    if PurePosixPath(source.name).suffix.lower() in _PLAIN and not content.lstrip().startswith(_NOT_PLAIN):
        return pseudonymiser.text(decode(source.name, content))
    return "\n\n".join(pseudonymiser.record(record).paragraphs["text"]) + "\n"
