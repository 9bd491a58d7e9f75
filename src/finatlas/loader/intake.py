"""Bring files into a workspace: an unchanged one is not read again, and an edited one is replaced."""

import hashlib
import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field, replace
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any

from finatlas.errors import FinatlasError, UnreadableFile
from finatlas.loader.corpus import StoredDocument
from finatlas.loader.extractors import EXTRACTORS, Models, annotation_key, is_annotated, save_annotations
from finatlas.loader.ingest import Job, Processed, contents, list_sources, process_all, settle_profile
from finatlas.loader.languages.folding import fold
from finatlas.loader.reading.sources import Source
from finatlas.loader.record import Profile, Record
from finatlas.progress import Progress
from finatlas.workspace.catalogue import Entry, name_entries
from finatlas.workspace.decisions import Decision, in_force
from finatlas.workspace.folder import Workspace

if TYPE_CHECKING:
    from finatlas.loader.anonymisation import Pseudonymiser

log = logging.getLogger(__name__)

Metadata = Mapping[str, Mapping[str, Any]]  # fields of a profile, by file name or path

_SAMPLE = "sample"  # stands for the folder of the shipped documents
_PARTIAL = "-partial"
_PERSONAL = ("title", "company")  # the metadata that may name a person


@dataclass
class Changes:
    """What an update did, by document name."""

    added: list[str] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    failures: list[UnreadableFile] = field(default_factory=list)

    @property
    def summary(self) -> str:
        """Such as "2 added, 1 unchanged"."""
        kinds = ("added", "replaced", "unchanged", "removed")
        return ", ".join(f"{len(getattr(self, kind)):,} {kind}" for kind in kinds if getattr(self, kind))


def corrections_by_document(decisions: Iterable[Decision]) -> dict[str, dict[str, Any]]:
    """The metadata that people have given, by the document's id."""
    corrections: dict[str, dict[str, Any]] = {}
    for decision in in_force(decisions, "document"):
        for target in decision.targets:
            corrections.setdefault(target, {}).update(decision.value[target])
    return corrections


def profile_of(entry: Entry, corrections: Mapping[str, Mapping[str, Any]]) -> Profile:
    return settle_profile(Profile(**entry.profile), PurePosixPath(entry.origin).name, corrections.get(entry.id, {}))


class _Known:
    """Finds the document that a file already is: the one from the same path, or a copy under the same name."""

    def __init__(self, entries: Iterable[Entry], identity: Callable[[str], str]) -> None:
        self.identity = identity  # of an origin
        self._entries: dict[str | tuple[str, str], Entry] = {}
        for entry in entries:
            self.add(entry)

    def add(self, entry: Entry) -> Entry:
        origin = self.identity(entry.origin)
        if earlier := self._entries.get(origin):  # its old content, if it turns up elsewhere, is another document
            self._entries.pop(self._copy(origin, earlier.content_hash), None)
        self._entries[origin] = self._entries[self._copy(origin, entry.content_hash)] = entry
        return entry

    def has(self, origin: str) -> bool:
        return self.identity(origin) in self._entries

    def find(self, origin: str, content_hash: str) -> Entry | None:
        origin = self.identity(origin)
        return self._entries.get(origin) or self._entries.get(self._copy(origin, content_hash))

    @staticmethod
    def _copy(origin: str, content_hash: str) -> tuple[str, str]:
        return PurePosixPath(origin).name, content_hash.removesuffix(_PARTIAL)


class Intake:
    """One writer's changes to the list of documents. Nothing counts until the catalogue is committed."""

    def __init__(
        self,
        workspace: Workspace,
        models: Models,
        progress: Progress,
        scheduler: str | None = None,
        pseudonymiser: "Pseudonymiser | None" = None,
    ) -> None:
        self.workspace, self.models, self.progress = workspace, models, progress
        self.scheduler, self.pseudonymiser = scheduler, pseudonymiser
        self.entries = {entry.id: entry for entry in workspace.catalogue().entries}

    def add(self, paths: Iterable[Path], metadata: Metadata, aliases: Mapping[str, str] | None = None) -> Changes:
        """`aliases` gives lasting names to temporary folders."""
        sources, failures = list_sources(paths)
        given = _match_metadata(metadata, [source.origin for source in sources])
        corrections = corrections_by_document(self.workspace.decisions.entries())
        known = _Known(self.entries.values(), self.pseudonymiser.identity if self.pseudonymiser else str)
        before, offered, described = dict(self.entries), {}, {}

        def personal(source: Source) -> tuple[dict[str, str], dict[str, str]]:
            """Its origin, title and company: as they are, and as they may be stored."""
            origin, fields = source.origin, given.get(source.origin, {})
            for folder, alias in (aliases or {}).items():
                origin = origin.replace(folder, alias, 1)
            real = {"origin": origin} | {name: fields[name] for name in _PERSONAL if fields.get(name)}
            return real, self.pseudonymiser.details(real) if self.pseudonymiser else real

        def jobs() -> Iterator[Job]:
            # Known paths first, so that a file is taken for a copy only of what a document still holds.
            is_known = {source: known.has(personal(source)[1]["origin"]) for source in sources}
            turns = (
                contents((each for each in sources if is_known[each] is first), failures) for first in (True, False)
            )
            for done, (source, content) in enumerate(chain.from_iterable(turns)):
                self.progress("Reading documents", done, len(sources))
                fields, (to_hide, hidden) = given.get(source.origin, {}), personal(source)
                entry = self._identify(hidden["origin"], content, known)
                if entry.id in offered:
                    continue  # a second copy of the same file
                offered[entry.id] = known.add(entry)
                described[entry.id] = {name: hidden.get(name, value) for name, value in fields.items()}
                earlier = corrections.get(entry.id, {})
                is_new = any(hidden[name] != earlier.get(name) for name in _PERSONAL if name in hidden)
                if entry.complete and not (self.pseudonymiser and is_new):
                    self.entries[entry.id] = entry
                else:
                    yield replace(self._job(entry, content, earlier | described[entry.id]), to_hide=to_hide)

        unread = set()
        for job, result in process_all(jobs(), self.scheduler):
            if isinstance(result, UnreadableFile):
                failures.append(result)
                unread.add(job.key)
            else:
                described[job.key] |= {name: result.hidden[name] for name in _PERSONAL if name in result.hidden}
                self._keep(offered[job.key], result)
        taken = offered.keys() - unread
        self._record_metadata({key: described[key] for key in sorted(taken)}, corrections)
        changes = self._changes(before, taken, failures)
        sample = [entry for key, entry in before.items() if _is_sample(entry) and key not in taken]
        if sample and changes.added and self.workspace.is_default:
            log.info("The sample's fictional documents give way to yours.")
            changes.removed = self.remove(sample).removed
        elif sample and changes.added:
            log.warning("This workspace also holds the sample's fictional documents. A new --workspace would not.")
        return changes

    def add_sample(self, folder: Path, metadata: Metadata) -> Changes:
        if self.entries and not any(map(_is_sample, self.entries.values())):
            raise FinatlasError(
                f"The workspace {self.workspace.folder} holds your documents, which the fictional sample must not "
                "mix with. Give the demo a folder of its own with --workspace."
            )
        return self.add([folder], metadata, {folder.resolve().as_posix(): _SAMPLE})

    def remove(self, entries: Iterable[Entry]) -> Changes:
        ids = {entry.id for entry in entries}
        removed = [name for name, entry in name_entries(self.entries.values()).items() if entry.id in ids]
        self.entries = {key: entry for key, entry in self.entries.items() if key not in ids}
        return Changes(removed=removed)

    def stored_documents(self, decisions: Iterable[Decision]) -> list[StoredDocument]:
        """Every document, annotated again from its record wherever the cache is out of date."""
        corrections = corrections_by_document(decisions)
        stored = {}
        for name, entry in name_entries(self.entries.values()).items():
            profile = profile_of(entry, corrections)
            record = self.workspace.record_path(entry.content_hash)
            if not record.exists():
                raise FinatlasError(f"The workspace has lost the text of {name}. Add the file again, or remove it.")
            stored[entry.id] = StoredDocument(name, profile, record, self._annotations(entry, profile))
        stale = [key for key, document in stored.items() if not is_annotated(document.annotations)]
        jobs = (
            self._job(self.entries[key], Record.load(stored[key].record), corrections.get(key, {})) for key in stale
        )
        for done, (job, result) in enumerate(process_all(jobs, self.scheduler), 1):
            self.progress("Annotating documents", done, len(stale))
            if isinstance(result, UnreadableFile):
                raise FinatlasError(f"{result} To go on without it, remove it.")
            save_annotations(result.annotations, stored[job.key].annotations)
        return list(stored.values())

    def _identify(self, origin: str, content: bytes, known: "_Known") -> Entry:
        """The entry for this file, marked incomplete if it has to be read."""
        # Salted where names are hidden, so that holding a copy of a file does not prove that it is here.
        digest = hashlib.sha256(self.pseudonymiser.secret if self.pseudonymiser else b"")
        digest.update(content)
        digest.update(PurePosixPath(origin).suffix.lower().encode(errors="replace"))  # .md and .txt read differently
        content_hash = digest.hexdigest()[:32]
        entry = known.find(origin, content_hash)
        if entry is None:
            key = hashlib.sha256(f"{origin}\n{content_hash}".encode(errors="replace")).hexdigest()[:16]
            while key in self.entries:
                key += "+"
            return Entry(key, origin, content_hash, {}, complete=False)
        is_read = entry.content_hash == content_hash and self.workspace.record_path(content_hash).exists()
        if self.pseudonymiser:  # a path that is new can be hidden only with the names in the text
            is_read = is_read and known.identity(origin) == known.identity(entry.origin)
            origin = entry.origin
        elif Path(entry.origin).exists():  # otherwise it has moved, and edits will come from the new place
            origin = entry.origin
        return replace(entry, origin=origin, content_hash=content_hash, complete=entry.complete and is_read)

    def _job(self, entry: Entry, content: bytes | Record, corrections: Mapping[str, Any]) -> Job:
        name = PurePosixPath(entry.origin).name
        return Job(entry.id, name, content, corrections, tuple(EXTRACTORS), self.models, self.pseudonymiser)

    def _keep(self, entry: Entry, result: Processed) -> None:
        record, entry = result.record, replace(entry, origin=result.hidden.get("origin", entry.origin))
        if not record.complete:  # OCR will give other text from the same bytes
            entry = replace(entry, content_hash=entry.content_hash + _PARTIAL)
        record.save(self.workspace.record_path(entry.content_hash))
        self.entries[entry.id] = replace(entry, profile=asdict(record.profile), complete=record.complete)
        save_annotations(result.annotations, self._annotations(entry, result.profile))

    def _annotations(self, entry: Entry, profile: Profile) -> Path:
        return self.workspace.cache / "annotations" / annotation_key(entry.content_hash, profile, self.models)

    def _record_metadata(self, described: Metadata, corrections: Metadata) -> None:
        news = {
            key: fields for key, fields in described.items() if not fields.items() <= corrections.get(key, {}).items()
        }
        if news:
            self.workspace.decisions.record("document.describe", news, news, recount=True)

    def _changes(self, before: Mapping[str, Entry], taken: set[str], failures: list[UnreadableFile]) -> Changes:
        changes = Changes(failures=failures)
        for name, entry in name_entries(self.entries.values()).items():
            if entry.id in taken and entry.id not in before:
                changes.added.append(name)
                if "/" in name:
                    log.warning(
                        "%s shares its file name with another document, so its folder is part of its name.", name
                    )
            elif entry.id in taken:
                is_same = before[entry.id].content_hash == entry.content_hash
                (changes.unchanged if is_same else changes.replaced).append(name)
        return changes


def _is_sample(entry: Entry) -> bool:
    return entry.origin.startswith(f"{_SAMPLE}/")


def _match_metadata(metadata: Metadata, origins: list[str]) -> dict[str, dict[str, Any]]:
    """Each origin's row: the one that gives the longest end of its path, with or without the extension."""
    rows = {fold(file.replace("\\", "/")).removeprefix("./"): dict(fields) for file, fields in metadata.items()}
    by_name: dict[str, list[str]] = {}
    for file in rows:
        by_name.setdefault(file.rpartition("/")[2], []).append(file)
    matched, namesakes = {}, Counter(PurePosixPath(fold(origin)).name for origin in origins)
    for origin in origins if rows else ():
        path = PurePosixPath(fold(origin))
        files = by_name.get(path.name) or by_name.get(path.stem, [])
        fitting = [
            file for file in files if any(f"/{each}".endswith(f"/{file}") for each in (path, path.with_suffix("")))
        ]
        if fitting or (len(files) == 1 and namesakes[path.name] == 1):  # the folder may have been renamed
            matched[origin] = rows[max(fitting or files, key=len)]
        else:
            log.warning(
                "%s: no row of the metadata table names it, so its details are guessed.", PurePosixPath(origin).name
            )
    return matched
