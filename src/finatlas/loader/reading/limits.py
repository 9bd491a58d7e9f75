"""The most that is read. A 1,000-page report is about 50 MB as a PDF and holds 5 million characters."""

from finatlas.errors import UnreadableFile

MEGABYTE = 1_000_000
MAX_FILE_BYTES = 500 * MEGABYTE
MAX_CHARACTERS = 100_000_000
MAX_ARCHIVE_BYTES = 20_000 * MEGABYTE
MAX_ARCHIVE_MEMBERS = 50_000
MAX_EXPANSION = 200  # text and XML shrink by 5 to 40 times
MAX_PARAGRAPH_CHARACTERS = 2_000  # the pairs of terms in a paragraph grow with the square of its length


def check_size(name: str, size: int, packed_size: int | None = None) -> None:
    """Refuse a file, or something packed inside one, before reading it."""
    if size > MAX_FILE_BYTES:
        cause = f"it holds {size // MEGABYTE:,} MB, and the limit is {MAX_FILE_BYTES // MEGABYTE} MB. Split it."
        raise UnreadableFile(name, cause)
    if packed_size is not None and size > 10 * MEGABYTE and size > MAX_EXPANSION * packed_size:
        cause = f"it unpacks to more than {MAX_EXPANSION} times its size, which is the limit."
        raise UnreadableFile(name, f"{cause} If you trust it, unpack it yourself.")


def check_length(name: str, characters: int) -> None:
    if characters > MAX_CHARACTERS:
        cause = f"it holds {characters:,} characters, and the limit is {MAX_CHARACTERS:,}. Split it."
        raise UnreadableFile(name, cause)
