"""Configure a Neo4j home, and start a server in it."""

import hashlib
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from string import Template
from subprocess import Popen

from finatlas.errors import DatabaseError
from finatlas.graph import java
from finatlas.graph.connection import Address
from finatlas.workspace.files import write_text
from finatlas.workspace.processes import LOOPBACK, is_listening

_START_SECONDS = 300
_LARGE_STORE = 600  # megabytes


@dataclass
class Starting:
    home: Path
    port: int
    password: str
    process: Popen[bytes]

    def wait(self) -> Address:
        """Until it answers."""
        deadline = time.monotonic() + _START_SECONDS
        while not (b"Started." in java.output(self.home).read_bytes() and is_listening(self.port)):
            if self.process.poll() is not None or time.monotonic() > deadline:
                cause = java.last_words(self.home)
                raise DatabaseError(f"Neo4j did not start ({cause}). `finatlas apply --force` builds it anew.")
            time.sleep(0.03)
        return local_address(self.port, self.password)

    def leave_running(self) -> None:
        self.process.returncode = 0  # which makes Popen neither kill it nor warn of it


def local_address(port: int, password: str) -> Address:
    return Address(f"bolt://{LOOPBACK}:{port}", "neo4j", password, "neo4j")


@contextmanager
def starting(home: Path, jars: Path, port: int, password: str) -> Iterator[Starting]:
    """The server is killed at the end of the block, unless it has been left running."""
    (home / "conf").mkdir(parents=True, exist_ok=True)
    heap = _configure(home, jars, port)
    _set_password(home, password)
    arguments = [f"--home-dir={home}", f"--config-dir={home / 'conf'}", "--console-mode"]
    process = java.launch(java.SERVER, arguments, jars, home, heap, is_large=_megabytes(home) > _LARGE_STORE)
    try:
        yield Starting(home, port, password, process)
    finally:
        process.kill()
        process.wait()


def _megabytes(home: Path) -> int:
    return sum(file.stat().st_size for file in (home / "data/databases").rglob("*")) // 2**20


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
        file.parent.mkdir(parents=True, exist_ok=True)
        write_text(file, line, private=True)


def _configure(home: Path, jars: Path, port: int) -> int:
    """Write the settings, with memory to suit the store. Returns the heap in megabytes."""
    store = _megabytes(home)
    heap = min(max(2048, store), 4096)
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
