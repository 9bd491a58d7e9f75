"""Bytes to text."""

from charset_normalizer import from_bytes

from finatlas.errors import UnreadableFile


def decode(name: str, content: bytes) -> str:
    # Spanish, English and French come in these encodings; a wider choice mistakes Windows-1252 for its neighbours.
    match = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=10).best()
    if match is None:
        raise UnreadableFile(name, "it is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    return str(match).removeprefix("\ufeff")
