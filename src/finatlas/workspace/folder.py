"""A workspace's folder: where each thing is kept, its format version, and the writer's lock."""

import json
import logging
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_data_path

from finatlas.errors import FinatlasError
from finatlas.workspace.catalogue import Catalogue
from finatlas.workspace.decisions import DecisionLog
from finatlas.workspace.files import write_text

log = logging.getLogger(__name__)

FORMAT = 1


@dataclass(frozen=True)
class Settings:
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    anonymise: bool = False
    minimum_count: int | None = None  # None lets it grow with the corpus
    models: dict[str, str] = field(default_factory=dict)  # folders under `models`, by task


def _default_folder() -> Path:
    return Path(os.environ.get("FINATLAS_WORKSPACE") or user_data_path("finatlas") / "workspace").expanduser().resolve()


class Workspace:
    """Nothing is created until something is written."""

    def __init__(self, folder: Path | str | None = None) -> None:
        self.folder = Path(folder).expanduser().resolve() if folder else _default_folder()
        self.is_default = self.folder == _default_folder()
        self.records = self.folder / "records"
        self.models = self.folder / "models"
        self.cache = self.folder / "cache"
        self.generations = self.folder / "generations"
        self.run = self.folder / "run"  # locks, passwords and process ids
        self.secret = self.folder / "secret"  # what an anonymised workspace draws its pseudonyms from
        self.decisions = DecisionLog(self.folder / "decisions.jsonl")
        self._settings = self.folder / "workspace.json"
        self._catalogue = self.folder / "catalogue.json"
        self._loaded: tuple[object, Catalogue] = (None, Catalogue())
        self.settings()  # refuses a newer format before anything else is read

    def exists(self) -> bool:
        return self._settings.exists()

    def settings(self) -> Settings:
        if not self.exists():
            return Settings()
        try:
            stored = json.loads(self._settings.read_text(encoding="utf-8"))
            if (version := stored.pop("format")) > FORMAT:
                raise FinatlasError(
                    f"The workspace {self.folder} has format version {version}, and this finatlas reads up to "
                    f"version {FORMAT}. Upgrade finatlas to open it."
                )
            return Settings(**stored)
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise FinatlasError(f"{self._settings} is damaged. Restore it, or choose another workspace.") from error

    def save_settings(self, settings: Settings) -> None:
        write_text(self._settings, json.dumps({"format": FORMAT, **asdict(settings)}, indent=1))

    def catalogue(self) -> Catalogue:
        """As last committed, by any process."""
        try:
            status = self._catalogue.stat()
            if (version := (status.st_ino, status.st_mtime_ns, status.st_size)) != self._loaded[0]:
                self._loaded = (version, Catalogue.load(self._catalogue))
        except FileNotFoundError:
            return Catalogue()
        except (ValueError, TypeError, KeyError) as error:
            raise FinatlasError(f"{self._catalogue} is damaged. Restore it from a backup.") from error
        return self._loaded[1]

    def commit(self, catalogue: Catalogue) -> None:
        catalogue.save(self._catalogue)

    def record_path(self, content_hash: str) -> Path:
        return self.records / f"{content_hash}.parquet"

    def create(self) -> None:
        parts = (self.records, self.models, self.cache, self.generations)
        if not self.exists() and any(self.secret.exists() or any(part.glob("*")) for part in parts):
            # Builds delete from these folders whatever they do not need.
            raise FinatlasError(f"{self.folder} holds files that are not a workspace's. Choose a new or empty folder.")
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        self.run.mkdir(0o700, exist_ok=True)
        with FileLock(self.run / "create.lock"):
            if not self.exists():
                self.save_settings(Settings())
        for part in parts:
            part.mkdir(0o700, exist_ok=True)

    def writer_lock(self) -> FileLock:
        return FileLock(self.run / "writer.lock")

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Admit one writer; a second one waits."""
        self.create()
        lock = self.writer_lock()
        try:
            lock.acquire(timeout=0)
        except Timeout:
            log.info("Waiting for another update of %s to finish.", self.folder)
            lock.acquire()
        try:
            yield
        finally:
            lock.release()
