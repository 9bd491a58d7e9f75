"""One file's bytes to its record. The content decides the format, not the name."""

import re
from dataclasses import replace
from pathlib import PurePosixPath

from finatlas.errors import UnreadableFile
from finatlas.loader.languages.detection import Languages, detect_languages
from finatlas.loader.reading import limits
from finatlas.loader.reading.blocks import Content
from finatlas.loader.reading.decoding import decode
from finatlas.loader.reading.paragraphs import to_paragraphs
from finatlas.loader.reading.plain_text import read_plain_text
from finatlas.loader.reading.profile import guess_profile
from finatlas.loader.reading.sources import SUPPORTED
from finatlas.loader.record import Profile, Record

_NOT_READ = {
    b"\xd0\xcf\x11\xe0": "an encrypted Office file, or one in the old .doc format. Save it as .docx with no password",
    b"{\\rtf": "an RTF file. Save it as .docx",
    b"\x89PNG": "a PNG image. Save it as a PDF, so that OCR can read it",
    b"\xff\xd8\xff": "a JPEG image. Save it as a PDF, so that OCR can read it",
    b"\x1f\x8b": "a gzip archive. Unpack it",
    b"Rar!\x1a": "a RAR archive. Unpack it",
    b"7z\xbc\xaf": "a 7-Zip archive. Unpack it",
    b"version https://git-lfs": "a Git LFS pointer, not the document. Run `git lfs pull`",
}
_HTML = re.compile(r"<(?:!doctype html|html|head|body|div|p|h[1-6]|table|meta|section|article)[\s>]", re.IGNORECASE)
_SUBMISSION = re.compile(r"(?:^|[\r\n])<(?:(?:SEC|IMS)-(?:DOCUMENT|HEADER)>|SUBMISSION>|DOCUMENT>\s*<TYPE>)")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")
_SNIFFED = 8192


def read_record(name: str, content: bytes) -> Record:
    """Raises UnreadableFile. The profile comes from the content alone; see `profile.complete_from_name`."""
    limits.check_size(name, len(content))
    found = _read_content(name, content)
    limits.check_length(name, sum(len(block.text) for block in found.blocks))
    paragraphs = to_paragraphs(found.blocks)
    if paragraphs.is_empty():
        raise UnreadableFile(name, " ".join(["it holds no text.", *found.warnings]))
    languages = detect_languages(paragraphs["text"])
    paragraphs = paragraphs.with_columns(languages.paragraphs)
    profile = guess_profile(paragraphs, replace(found.stated, language=languages.document), found.furniture)
    return Record(paragraphs, profile, found.warnings + _language_warnings(languages), found.complete)


def _read_content(name: str, content: bytes) -> Content:
    # Each reader is imported when its format turns up, so that a worker loads only the libraries it needs.
    suffix = PurePosixPath(name).suffix.lower()
    if not content or content.isspace():
        raise UnreadableFile(name, "it is empty.")
    if content.lstrip()[:5] == b"%PDF-" or (suffix == ".pdf" and b"%PDF-" in content[:1024]):
        from finatlas.loader.reading.pdf import read_pdf

        pdf = read_pdf(name, content)
        return Content(pdf.blocks, Profile(title=pdf.title, pages=pdf.pages), pdf.warnings, pdf.complete, pdf.furniture)
    if content.startswith(b"PK\x03\x04"):
        from finatlas.loader.reading.docx import read_docx

        return read_docx(name, content)
    for signature, what in _NOT_READ.items():
        if content.startswith(signature):
            raise UnreadableFile(name, f"it is {what}.")
    if suffix in (".pdf", ".docx"):
        # Most often this is the error page of a failed download, which must not pass for the report.
        real = "a web page" if _HTML.search(content[:_SNIFFED].decode("latin-1")) else "something else"
        cause = f"it is named {suffix} but holds {real}. Download it again, or give it its right extension."
        raise UnreadableFile(name, cause)
    return _read_text(name, decode(name, content), suffix)


def _read_text(name: str, text: str, suffix: str) -> Content:
    opening = text[:_SNIFFED].lstrip()
    if len(_CONTROL.findall(opening)) > 0.05 * len(opening) + 1:
        raise UnreadableFile(name, f"it holds binary data, not text. {SUPPORTED}")
    if _SUBMISSION.search(opening):
        from finatlas.loader.reading.edgar import read_submission

        return read_submission(text)
    if suffix in (".md", ".markdown"):
        from finatlas.loader.reading.markdown import read_markdown

        limits.check_length(name, len(text))
        return read_markdown(text)
    is_markup = opening.startswith("<") or suffix in (".html", ".htm", ".xhtml")
    if is_markup and _HTML.search(text):
        from finatlas.loader.reading.html import read_html

        return read_html(text)
    limits.check_length(name, len(text))
    return Content(read_plain_text(text), Profile(pages=text.rstrip().count("\f") + 1 if "\f" in text else None))


def _language_warnings(languages: Languages) -> list[str]:
    if not languages.others:
        return []
    names, count = " and ".join(languages.others), sum(languages.others.values())
    if languages.document is None:
        return [f"It is written in {names}. Terms are found only in Spanish, English and French."]
    return [f"{count} of its {len(languages.paragraphs)} paragraphs are in {names}, and give no terms."]
