"""The workspace's own Neo4j server: started on demand, on loopback, on the current generation's store."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from finatlas.errors import DatabaseError
from finatlas.graph import java
from finatlas.graph.connection import Address
from finatlas.graph.jars import fetch_jars
from finatlas.graph.starting import local_address, starting
from finatlas.progress import Progress, silent
from finatlas.workspace.files import write_text
from finatlas.workspace.folder import Workspace
from finatlas.workspace.processes import Service, end, free_port

_HOME = "neo4j"


class ManagedServer:
    def __init__(self, workspace: Workspace, progress: Progress = silent) -> None:
        self.workspace, self.progress = workspace, progress
        self._note = workspace.run / "database.json"
        self._port_file = workspace.run / "port"

    def home(self, generation: str) -> Path:
        return self.workspace.generations / generation / _HOME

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
        if not self.workspace.exists():
            return False
        with self._lock():
            return self._stop_servers()

    def address(self) -> Address:
        return local_address(*self._read_access())

    @property
    def password_file(self) -> Path:
        return self.workspace.run / "password"

    def _read_access(self) -> tuple[int, str]:
        with self._lock("access"):
            if not self.password_file.exists():
                write_text(self.password_file, secrets.token_hex(16), private=True)
            if not self._port_file.exists():
                write_text(self._port_file, str(free_port()))
        return int(self._port_file.read_text(encoding="ascii")), self.password_file.read_text(encoding="ascii")

    def _lock(self, name: str = "database") -> FileLock:
        self.workspace.run.mkdir(0o700, exist_ok=True)
        return FileLock(self.workspace.run / f"{name}.lock")

    def _stop_servers(self) -> bool:
        self._note.unlink(missing_ok=True)
        homes = self.workspace.generations.glob(f"*/{_HOME}")
        servers = [server for home in homes for server in java.programs_in(home, [java.SERVER])]
        for server in servers:
            end(server)
        return bool(servers)

    @contextmanager
    def _starting(self, home: Path) -> Iterator[Address]:
        jars = fetch_jars(self.progress)
        self._stop_servers()
        port, password = self._read_access()
        port = free_port(port)
        write_text(self._port_file, str(port))
        with starting(home, jars, port, password) as server:
            yield (address := server.wait())
            Service.note(self._note, server.process.pid, home, address.uri)
            server.leave_running()
