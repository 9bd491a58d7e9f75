"""Find the documents among files, folders and ZIP archives."""

import logging
import lzma
import os
import unicodedata
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from finatlas.errors import UnreadableFile
from finatlas.loader.reading import limits

log = logging.getLogger(__name__)

EXTENSIONS = (".pdf", ".html", ".htm", ".xhtml", ".docx", ".md", ".markdown", ".txt", ".text", ".nc", ".sgml")
ARCHIVES = (".zip", ".xbri")  # .xbri is an ESEF report package
ARCHIVE_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, NotImplementedError, KeyError, ValueError)
SUPPORTED = "The formats are PDF, HTML, XHTML, DOCX, Markdown, plain text and EDGAR filings, also in ZIP archives."
_SYSTEM_NAMES = frozenset({"__macosx", "thumbs.db", "desktop.ini", "$recycle.bin", "meta-inf", "icon\r"})


@dataclass(frozen=True)
class Source:
    """A file, or a member of a ZIP archive."""

    path: Path
    member: str | None = None

    @property
    def origin(self) -> str:
        inside = "" if self.member is None else "/" + self.member.replace("\\", "/")
        # A name may not be UTF-8, and macOS decomposes accents that people type composed.
        return unicodedata.normalize(
            "NFC", os.fsencode(self.path.as_posix()).decode(errors="backslashreplace") + inside
        )

    @property
    def name(self) -> str:
        return PurePosixPath(self.origin).name

    def read(self) -> bytes:
        try:
            if self.member is None:
                limits.check_size(self.name, self.path.stat().st_size)
                return self.path.read_bytes()
            with zipfile.ZipFile(self.path) as archive:
                return archive.read(self.member)
        except OSError as error:
            raise UnreadableFile(self.name, f"{error.strerror or error}.") from error
        except ARCHIVE_ERRORS as error:
            cause = f"it cannot be unpacked from {self.path.name} ({error}). Unpack it yourself, or get a new copy."
            raise UnreadableFile(self.name, cause) from error


Found = Source | UnreadableFile


def find_sources(paths: Iterable[str | os.PathLike[str]]) -> Iterator[Found]:
    """Every document under these paths, once and in a fixed order, and an error for each that cannot be read."""
    seen = set()
    for path in paths:
        for found in _named(Path(path).expanduser()):
            key = found.origin if isinstance(found, Source) else str(found)
            if key not in seen:
                seen.add(key)
                yield found


def _named(given: Path) -> list[Found]:
    try:
        path = given.resolve()
        if path.is_dir():
            found = list(_in_folder(path))
        elif not path.is_file():
            cause = "it is not a regular file." if path.exists() else "there is no such file or folder."
            return [UnreadableFile(str(given), cause)]
        elif given.suffix.lower() in (*EXTENSIONS, *ARCHIVES, ""):
            found = list(_in_file(given.parent.resolve() / given.name))
        else:
            return [UnreadableFile(given.name, f"{given.suffix} files are not read. {SUPPORTED}")]
    except OSError as error:
        return [UnreadableFile(str(given), f"{error.strerror}.")]
    return found or [UnreadableFile(str(given), f"it holds no documents. {SUPPORTED}")]


def _in_folder(root: Path) -> Iterator[Found]:
    skipped: list[str] = []
    errors: list[OSError] = []
    for folder, folders, names in os.walk(root, onerror=errors.append):
        folders[:] = sorted(name for name in folders if not _is_hidden(name))
        for path in (Path(folder, name) for name in sorted(names) if not _is_hidden(name)):
            if path.suffix.lower() in (*EXTENSIONS, *ARCHIVES) and path.is_file():
                yield from _in_file(path)
            else:
                skipped.append(path.name)
    yield from (UnreadableFile(str(error.filename), f"{error.strerror}.") for error in errors)
    _report_skipped(root.name, skipped)


def _in_file(path: Path) -> Iterator[Found]:
    if path.suffix.lower() not in ARCHIVES:
        yield Source(path)
        return
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
    except (OSError, *ARCHIVE_ERRORS) as error:
        yield UnreadableFile(path.name, f"it is not a whole ZIP archive ({error}). Get a new copy.")
        return
    size = sum(member.file_size for member in members)
    if len(members) > limits.MAX_ARCHIVE_MEMBERS or size > limits.MAX_ARCHIVE_BYTES:
        held = f"{len(members):,} files and {size // limits.MEGABYTE:,} MB"
        most = f"{limits.MAX_ARCHIVE_MEMBERS:,} files and {limits.MAX_ARCHIVE_BYTES // limits.MEGABYTE:,} MB"
        yield UnreadableFile(path.name, f"it holds {held}, and the limits are {most}. Unpack it and add the folder.")
    else:
        yield from _in_archive(path, members)


def _in_archive(path: Path, members: list[zipfile.ZipInfo]) -> Iterator[Found]:
    skipped = []
    for member in sorted(members, key=lambda member: member.filename):
        source = Source(path, member.filename)
        inner = PurePosixPath(member.filename.replace("\\", "/"))
        if member.is_dir() or any(map(_is_hidden, inner.parts)):
            continue
        name = f"{path.name}/{inner}"
        if inner.suffix.lower() in ARCHIVES:
            yield UnreadableFile(name, f"it is an archive inside an archive. Unpack {path.name} and add the folder.")
        elif inner.suffix.lower() not in EXTENSIONS:
            skipped.append(source.name)
        elif member.flag_bits & 1:
            yield UnreadableFile(name, "it is encrypted. Unpack it with its password and add the folder.")
        else:
            try:
                limits.check_size(name, member.file_size, member.compress_size)
                yield source
            except UnreadableFile as error:
                yield error
    _report_skipped(path.name, skipped)


def _is_hidden(name: str) -> bool:
    # Word keeps a lock file, named ~$..., beside each open document.
    return (name.startswith((".", "~$")) and name != "..") or name.lower() in _SYSTEM_NAMES


def _report_skipped(container: str, names: list[str]) -> None:
    if len(names) > 5:
        kinds = Counter(Path(name).suffix.lower() or "other" for name in names)
        names = [f"{count} {kind}" for kind, count in kinds.most_common()]
    if names:
        log.warning("%s: skipped files in formats that are not read: %s.", container, ", ".join(names))
