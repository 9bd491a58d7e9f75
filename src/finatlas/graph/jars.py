"""Fetch the jars of Neo4j Community and OpenGDS, and verify them against the lock."""

import hashlib
import logging
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

from finatlas.errors import DatabaseError
from finatlas.progress import Progress, silent
from finatlas.workspace.cache import download_cache

log = logging.getLogger(__name__)

LOCK = Path(__file__).with_name("jars.lock")
# The server loads every class of a plugin at each start, so only the jars that hold our procedures are plugins.
_PROCEDURES = (
    "catalog",
    "centrality",
    "common",
    "community",
    "embeddings",
    "misc",
    "path-finding",
    "similarity",
    "sysinfo",
)
_PLUGINS = {f"proc-{name}" for name in _PROCEDURES}


@dataclass(frozen=True)
class Jar:
    group: str
    artifact: str
    version: str
    classifier: str
    sha256: str

    @property
    def place(self) -> Path:
        """Its path in the cache. Artifact names repeat between groups."""
        name = "-".join(filter(None, (self.group, self.artifact, self.version, self.classifier)))
        return Path("plugins" if self.artifact in _PLUGINS else "lib", f"{name}.jar")

    def matches(self, file: Path) -> bool:
        return file.is_file() and _checksum(file, file.stat().st_ctime_ns, file.stat().st_size) == self.sha256


@cache
def _checksum(file: Path, *_version: int) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


def locked_jars() -> list[Jar]:
    return [Jar(*line.split(":")) for line in LOCK.read_text(encoding="ascii").split()]


def jar_folder() -> Path:
    contents = "".join(f"{jar.place.as_posix()} {jar.sha256}" for jar in locked_jars())
    return download_cache() / f"neo4j-{hashlib.sha256(contents.encode()).hexdigest()[:12]}"


def fetch_jars(progress: Progress = silent) -> Path:
    """The folder with `lib` and `plugins`, verified. Jars that are missing or damaged are downloaded."""
    folder = jar_folder()
    if _missing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "download.lock"):
            if missing := _missing(folder):  # unless another process has fetched them meanwhile
                notice = (
                    "Downloading Neo4j Community and Graph Data Science (GPL-3.0; %d jars, 140 MB at most) into %s."
                )
                log.info(notice, len(missing), folder)
                _download_all(missing, folder, progress)
    return folder


def _missing(folder: Path) -> list[Jar]:
    return [jar for jar in locked_jars() if not jar.matches(folder / jar.place)]


def _download_all(jars: list[Jar], folder: Path, progress: Progress) -> None:
    logging.getLogger("jgo").setLevel(logging.ERROR)  # its SHA-1 warnings would repeat our own check
    with TemporaryDirectory(dir=folder) as drafts, ThreadPoolExecutor(8) as pool:
        for done, _ in enumerate(pool.map(lambda jar: _download(jar, Path(drafts), folder), jars), 1):
            progress("Downloading Neo4j", done, len(jars))


def _download(jar: Jar, drafts: Path, folder: Path) -> None:
    from jgo.maven import MavenContext

    mirror = os.environ.get("FINATLAS_MAVEN_MIRROR")
    maven = MavenContext(repo_cache=drafts, remote_repos={"mirror": mirror.rstrip("/")} if mirror else None, timeout=60)
    advice = "then run the command again. FINATLAS_MAVEN_MIRROR names another Maven repository."
    try:
        draft = maven.project(jar.group, jar.artifact).at_version(jar.version).artifact(jar.classifier).resolve()
    except (OSError, RuntimeError) as error:
        cause = "the repository does not have it" if isinstance(error, RuntimeError) else type(error).__name__
        raise DatabaseError(f"Could not download {jar.place.name} ({cause}). Check the connection, {advice}") from error
    if not jar.matches(draft):
        raise DatabaseError(
            f"The download of {jar.place.name} is corrupt (its SHA-256 checksum is wrong) and was discarded. "
            f"Check any proxy or mirror, {advice}"
        )
    (folder / jar.place).parent.mkdir(exist_ok=True)
    shutil.move(draft, folder / jar.place)
