"""One update of a workspace: change its documents or settings, build a generation, and publish it."""

import hashlib
import re
import secrets
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from finatlas import __version__
from finatlas.errors import FinatlasError, WrongCall
from finatlas.graph.generations import discard_old_generations
from finatlas.graph.publishing import Publisher
from finatlas.loader.corpus import Corpus, StoredDocument
from finatlas.loader.extractors import folder_version
from finatlas.loader.intake import Intake
from finatlas.progress import Progress
from finatlas.workspace.catalogue import Catalogue, Generation
from finatlas.workspace.decisions import Decision, in_force
from finatlas.workspace.files import write_text
from finatlas.workspace.folder import Settings, Workspace

if TYPE_CHECKING:
    from finatlas.loader.anonymisation import Pseudonymiser

MODEL_TASKS = ("terms", "concepts", "esg", "entities", "clauses", "names")
_OURS = re.compile(r"[0-9a-f]{32}((-partial)?\.parquet)?|[a-z]+-[0-9a-f]{16}|\.draft-.*")
_ALIASES = {"relevance": "entities", "roles": "entities"}


class Update:
    """Change `intake`, then `publish`."""

    def __init__(self, workspace: Workspace, settings: Settings, progress: Progress, scheduler: str | None) -> None:
        self.workspace, self.settings, self.progress = workspace, settings, progress
        self.models = {task: workspace.models / folder for task, folder in settings.models.items()}
        self.publisher = Publisher(workspace, progress)
        self.publisher.check()
        self.intake = Intake(workspace, self.models, progress, scheduler, pseudonymiser_of(workspace, settings))

    def publish(self, *, force: bool = False) -> bool:
        """Whether the graph had to be rebuilt."""
        decisions, current = self.workspace.decisions.entries(), self.workspace.catalogue().generation
        documents, entries = self.intake.stored_documents(decisions), list(self.intake.entries.values())
        server = self.publisher.own.uri if self.publisher.own else None
        fingerprint = self._fingerprint(documents, decisions, server)
        last_decision = max((decision.id for decision in decisions), default=0)
        if current and not force and current.fingerprint == fingerprint and self.publisher.is_published(current.name):
            self.workspace.commit(Catalogue(entries, current))
            return False
        if documents:
            corpus = Corpus(documents, self.workspace.cache, decisions, self.models, self.settings.minimum_count)
            catalogue = Catalogue(entries, Generation(secrets.token_hex(6), fingerprint, last_decision, server))
            self.publisher.publish(catalogue, corpus)
        elif current:
            self.publisher.publish_nothing()
        self.workspace.save_settings(self.settings)
        self._discard_unused(documents)
        return bool(documents or current)

    def _fingerprint(
        self, documents: Sequence[StoredDocument], decisions: Sequence[Decision], server: str | None
    ) -> str:
        inputs = (
            [(document.name, document.profile, document.annotations.name) for document in documents],
            [decision.id for decision in in_force(decisions) if decision.recount],
            (self.settings, server, __version__),
        )
        return hashlib.sha256(repr(inputs).encode(errors="replace")).hexdigest()

    def _discard_unused(self, documents: Sequence[StoredDocument]) -> None:
        used = {*self.models.values(), *(path for each in documents for path in (each.record, each.annotations))}
        for folder in (self.workspace.records, self.workspace.models, self.workspace.cache / "annotations"):
            for path in set(folder.glob("*")) - used:
                if _OURS.fullmatch(path.name):  # a person may keep models of their own beside ours
                    shutil.rmtree(path) if path.is_dir() else path.unlink()


@contextmanager
def updating(
    workspace: Workspace,
    progress: Progress,
    *,
    scheduler: str | None = None,
    anonymise: bool = False,
    minimum_count: int | None = None,
    models: Mapping[str, Path | str | None] | None = None,
) -> Iterator[Update]:
    """Hold the writer's lock. Settings are kept for later builds only if this one succeeds."""
    if minimum_count is not None and minimum_count < 0:
        raise WrongCall(
            f"The minimum count is {minimum_count}. Give 1 or more, or 0 to let it follow the corpus's size."
        )
    with workspace.writing():
        if anonymise:
            _make_anonymous(workspace)
        settings = workspace.settings()
        settings = replace(
            settings,
            minimum_count=settings.minimum_count if minimum_count is None else minimum_count or None,
            models=_copy_models(workspace, settings.models, models or {}),
        )
        update = Update(workspace, settings, progress, scheduler)
        try:
            yield update
        finally:
            discard_old_generations(workspace)


def pseudonymiser_of(workspace: Workspace, settings: Settings) -> "Pseudonymiser | None":
    if not settings.anonymise:
        return None
    from finatlas.loader.anonymisation import Pseudonymiser

    if not workspace.secret.exists():
        raise FinatlasError(f"{workspace.secret} is missing, so names would get other pseudonyms. Restore it.")
    tagger = settings.models.get("names")
    return Pseudonymiser(workspace.secret.read_bytes(), workspace.models / tagger if tagger else None)


def _make_anonymous(workspace: Workspace) -> None:
    settings = workspace.settings()
    if settings.anonymise:
        return
    if workspace.catalogue().entries or workspace.decisions.entries():
        raise FinatlasError(
            f"The workspace {workspace.folder} is not empty, and what it holds was not anonymised. "
            "Give --anonymise a new workspace."
        )
    for folder in (workspace.records, workspace.cache):  # an interrupted `add` may have left text there
        shutil.rmtree(folder)
        folder.mkdir(0o700)
    write_text(workspace.secret, secrets.token_hex(32), private=True)
    workspace.save_settings(replace(settings, anonymise=True))


def _copy_models(
    workspace: Workspace, kept: Mapping[str, str], given: Mapping[str, Path | str | None]
) -> dict[str, str]:
    """Models are copied in, so that the workspace can move. None goes back to the shipped model."""
    models = dict(kept)
    for task, folder in ((_ALIASES.get(task, task), folder) for task, folder in given.items()):
        if task not in MODEL_TASKS:
            raise WrongCall(f'There is no model for "{task}". Choose among {", ".join(MODEL_TASKS)}.')
        if folder is None:
            models.pop(task, None)
        elif not Path(folder).is_dir():
            raise FinatlasError(f"There is no folder {folder}. Give the one that `finatlas train` wrote.")
        else:
            models[task] = f"{task}-{folder_version.__wrapped__(Path(folder))[:16]}"
            shutil.copytree(folder, workspace.models / models[task], dirs_exist_ok=True)
    return models
