"""The per-document stage as one function from bytes to tables, which a local pool or a cluster runs."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any

import polars as pl

from finatlas.errors import FinatlasError, UnreadableFile
from finatlas.loader.document import Document
from finatlas.loader.extractors import Models, annotate
from finatlas.loader.pool import Lost, run_jobs
from finatlas.loader.reading.profile import complete_from_name
from finatlas.loader.reading.sources import Source, find_sources
from finatlas.loader.record import Profile, Record
from finatlas.workspace.catalogue import shortest_names

if TYPE_CHECKING:
    from finatlas.loader.anonymisation import Pseudonymiser

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Job:
    key: str  # the caller's handle on it
    name: str  # of the file
    content: bytes | Record  # a record has been read before
    corrections: Mapping[str, Any] = field(default_factory=dict)
    extractors: Sequence[str] = ()
    models: Models = field(default_factory=dict)
    pseudonymiser: "Pseudonymiser | None" = None
    # The real origin, title and company. They may hold names that only the text shows to be names.
    to_hide: Mapping[str, str] = field(default_factory=dict, repr=False)


@dataclass(frozen=True)
class Processed:
    record: Record
    profile: Profile  # with guesses from the name, and corrections
    annotations: dict[str, pl.DataFrame]
    hidden: Mapping[str, str] = field(default_factory=dict)  # the job's `to_hide`, pseudonymised


def settle_profile(from_content: Profile, name: str, corrections: Mapping[str, Any]) -> Profile:
    """A person's word outranks the content, and the content outranks the file's name."""
    return replace(complete_from_name(from_content, name), **corrections)


def process(job: Job) -> Processed | UnreadableFile:
    from finatlas.loader.reading.read import read_record

    try:
        record, hidden = job.content, {}
        if isinstance(record, bytes):
            record = read_record(job.name, record)
            if (record.paragraphs["kind"] == "contents").all():
                raise UnreadableFile(job.name, "it holds nothing but a table of contents.")
            if job.pseudonymiser:
                record, names = job.pseudonymiser.record_and_names(record)
                hidden = job.pseudonymiser.details(job.to_hide, names)
        name = PurePosixPath(hidden.get("origin", job.name)).name
        corrections = {key: hidden.get(key, value) for key, value in job.corrections.items()}
        profile = settle_profile(record.profile, name, corrections)
        document = Document(name, profile, record.paragraphs)
        return Processed(record, profile, annotate(document, job.extractors, job.models), hidden)
    except UnreadableFile as error:
        return error
    except FinatlasError:  # not this file's fault: a model that cannot be loaded, say
        raise
    except (Exception, pl.exceptions.PanicException) as error:
        return UnreadableFile(job.name, f"reading it failed ({type(error).__name__}: {error}). Try another copy of it.")


def process_all(jobs: Iterable[Job], scheduler: str | None = None) -> Iterator[tuple[Job, Processed | UnreadableFile]]:
    for job, result in run_jobs(process, jobs, scheduler):
        if isinstance(result, Lost):
            cause = f"it crashed the reader, or took more than {result.seconds:g} s (FINATLAS_TIME_LIMIT)."
            result = UnreadableFile(job.name, f"{cause} Try another copy of it, or split it.")
        if isinstance(result, Processed) and isinstance(job.content, bytes):
            for warning in result.record.warnings:
                log.warning("%s: %s", PurePosixPath(result.hidden.get("origin", job.name)).name, warning)
        yield job, result


def list_sources(paths: Iterable[Path | str]) -> tuple[list[Source], list[UnreadableFile]]:
    found = list(find_sources(paths))
    sources = [each for each in found if isinstance(each, Source)]
    return sources, [each for each in found if isinstance(each, UnreadableFile)]


def contents(sources: Iterable[Source], failures: list[UnreadableFile]) -> Iterator[tuple[Source, bytes]]:
    """Each source with its bytes, the largest first so that no worker is left with a long one at the end."""
    for source in sorted(sources, key=lambda source: -source.path.stat().st_size if source.path.exists() else 0):
        try:
            yield source, source.read()
        except UnreadableFile as error:
            failures.append(error)


def read_documents(paths: Iterable[Path | str]) -> tuple[list[Document], list[UnreadableFile]]:
    """Read files, folders and archives as `add` does, without a workspace. Documents keep the order of `paths`."""
    sources, failures = list_sources(paths)
    jobs = (Job(source.origin, source.name, content) for source, content in contents(sources, failures))
    read = {}
    for job, result in process_all(jobs):
        if isinstance(result, UnreadableFile):
            failures.append(result)
        else:
            read[job.key] = result
    names = shortest_names([source.origin for source in sources if source.origin in read])
    return [
        Document(name, read[origin].profile, read[origin].record.paragraphs) for origin, name in names.items()
    ], failures
