"""The workspace's own Neo4j server: started on demand, on loopback, on the current generation's store."""

import hashlib
import json
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from string import Template

import psutil
from filelock import FileLock

from finatlas.errors import DatabaseError
from finatlas.graph import java
from finatlas.graph.connection import Address
from finatlas.graph.jars import fetch_jars
from finatlas.progress import Progress, silent
from finatlas.workspace.files import write_text
from finatlas.workspace.folder import Workspace
from finatlas.workspace.processes import LOOPBACK, Service, end, free_port, is_listening

_START_SECONDS = 300


class ManagedServer:
    def __init__(self, workspace: Workspace, progress: Progress = silent) -> None:
        self.workspace, self.progress = workspace, progress
        self._note = workspace.run / "database.json"
        self._access = workspace.run / "access.json"

    def home(self, generation: str) -> Path:
        return self.workspace.generations / generation / "neo4j"

    def running(self) -> Address | None:
        """Its address, if it is up on the current generation."""
        generation = self.workspace.catalogue().generation
        return self.address() if generation and Service.find(self._note, self.home(generation.name)) else None

    def ensure_running(self) -> Address:
        """Start it if need be. While a new generation is going live, wait for that."""
        if address := self.running():
            return address
        with self._lock():
            if address := self.running():
                return address
            generation = self.workspace.catalogue().generation
            if generation is None or not (self.home(generation.name) / "data").is_dir():
                raise DatabaseError("The workspace has no database. Run `finatlas apply --force` to build it.")
            self.progress("Starting the database")
            with self._starting(self.home(generation.name)) as address:
                return address

    @contextmanager
    def switching_to(self, generation: str) -> Iterator[Address]:
        """Serve a new store at the same address. Readers wait until the block, which must commit it, has ended."""
        with self._lock(), self._starting(self.home(generation)) as address:
            yield address

    def stop(self) -> bool:
        """Whether there was anything to stop."""
        if not self.workspace.generations.is_dir():
            return False
        with self._lock():
            return self._stop_servers()

    def address(self) -> Address:
        access = self._read_access()
        return Address(f"bolt://{LOOPBACK}:{access['port']}", "neo4j", str(access["password"]), "neo4j")

    @property
    def password_file(self) -> Path:
        return self.workspace.run / "password"

    def _read_access(self) -> dict[str, int | str]:
        with self._lock("access"):
            if not self.password_file.exists():
                write_text(self.password_file, secrets.token_hex(16), private=True)
            if not self._access.exists():
                write_text(self._access, json.dumps({"port": free_port()}))
        port = json.loads(self._access.read_text(encoding="ascii"))["port"]
        return {"port": port, "password": self.password_file.read_text(encoding="ascii")}

    def _lock(self, name: str = "database") -> FileLock:
        self.workspace.run.mkdir(0o700, exist_ok=True)
        return FileLock(self.workspace.run / f"{name}.lock")

    def _stop_servers(self) -> bool:
        self._note.unlink(missing_ok=True)
        servers = [each for each in java.programs_in(self.workspace.folder) if _is_server(each)]
        for server in servers:
            end(server)
        return bool(servers)

    @contextmanager
    def _starting(self, home: Path) -> Iterator[Address]:
        jars = fetch_jars(self.progress)
        self._stop_servers()
        port = free_port(int(self._read_access()["port"]))
        write_text(self._access, json.dumps({"port": port}))
        heap = _configure(home, jars, port)
        _set_password(home, self.address().password)
        process = java.launch(
            java.SERVER, [f"--home-dir={home}", f"--config-dir={home / 'conf'}", "--console-mode"], jars, home, heap
        )
        try:
            deadline = time.monotonic() + _START_SECONDS
            while not (b"Started." in java.output(home).read_bytes() and is_listening(port)):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise DatabaseError(
                        f"Neo4j did not start ({java.last_words(home)}). `finatlas apply --force` builds it anew."
                    )
                time.sleep(0.03)
            yield self.address()
            Service.note(self._note, process.pid, home, self.address().uri)
            process.returncode = 0  # it is meant to outlive us, which Popen would warn of
        except BaseException:
            process.kill()
            process.wait()
            raise


def _is_server(process: psutil.Process) -> bool:
    try:
        return java.SERVER in process.cmdline()
    except psutil.Error:
        return False


def _set_password(home: Path, password: str) -> None:
    """Write what `neo4j-admin dbms set-initial-password` would, which spares a start of Java."""
    digest = salt = hashlib.sha256(b"salt" + password.encode()).digest()  # the password itself is random
    digest += password.encode()
    for _ in range(1024):
        digest = hashlib.sha256(digest).digest()
    line, file = f"neo4j:SHA-256,{digest.hex()},{salt.hex()},1024:\n", home / "data/dbms/auth.ini"
    if not file.exists() or file.read_text(encoding="utf-8") != line:
        for folder in ("databases", "transactions"):  # only a new system database reads the file
            shutil.rmtree(home / "data" / folder / "system", ignore_errors=True)
        file.parent.mkdir(exist_ok=True)
        write_text(file, line, private=True)


def _configure(home: Path, jars: Path, port: int) -> int:
    """Write the settings, with memory to suit the store. Returns the heap in megabytes."""
    store = sum(file.stat().st_size for file in (home / "data/databases").rglob("*")) // 2**20
    heap = min(max(1536, store), 4096)
    settings = Template(Path(__file__).with_name("neo4j.conf").read_text(encoding="ascii")).substitute(
        port=port,
        plugins=_escaped((jars / "plugins").as_posix()),
        page_cache=min(max(128, store), 1536),
        transaction=heap // 2,
    )
    (home / "conf/neo4j.conf").write_text(settings, encoding="ascii")
    return heap


def _escaped(value: str) -> str:
    """As in a Java properties file, so that a home folder such as C:/Users/José works."""
    units = memoryview(value.encode("utf-16"))[2:].cast("H")
    return "".join(chr(unit) if unit < 128 else f"\\u{unit:04x}" for unit in units)
