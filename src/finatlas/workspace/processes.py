"""Servers that outlive the command that started them: their ports, and how they are found and ended."""

import json
import socket
import sys
import time
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

import psutil

from finatlas.workspace.files import write_text

LOOPBACK = "127.0.0.1"


@dataclass(frozen=True)
class Service:
    """A note of a running server, kept in the workspace."""

    pid: int
    started: float  # process ids are used again, start times are not
    serves: str  # a path, so that the note means nothing in a copy of the workspace
    address: str

    @classmethod
    def note(cls, file: Path, pid: int, serves: Path, address: str) -> None:
        service = cls(pid, psutil.Process(pid).create_time(), str(serves), address)
        write_text(file, json.dumps(asdict(service)), private=True)

    @classmethod
    def find(cls, file: Path, serves: Path) -> "Service | None":
        """The server that `file` notes, if it is alive and serves that path."""
        with suppress(FileNotFoundError, ValueError, TypeError, psutil.Error):
            service = cls(**json.loads(file.read_text(encoding="utf-8")))
            process = psutil.Process(service.pid)
            if service.serves == str(serves) and abs(process.create_time() - service.started) < 2 and is_alive(process):
                return service
        return None


def is_alive(process: psutil.Process) -> bool:
    try:
        # The first thread of a killed program turns zombie while the others still hold its port and its files.
        return process.is_running() and (process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1)
    except psutil.Error:
        return False


def end(process: psutil.Process, patience: float = 30) -> None:
    """Ask it to stop, and kill it if it has not within `patience` seconds."""
    for signal, seconds in ((process.terminate, patience), (process.kill, 10)):
        with suppress(psutil.NoSuchProcess):
            signal()
        deadline = time.monotonic() + seconds
        while is_alive(process) and time.monotonic() < deadline:
            time.sleep(0.02)
    with suppress(psutil.Error):
        process.wait(0)  # reaps it, if it is our child


def free_port(preferred: int = 0, host: str = LOOPBACK) -> int:
    """`preferred` if it is free, else any free port."""
    with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
        if sys.platform != "win32":  # where the same option would take a port that is in use
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((host, preferred))
        except OSError:
            probe.bind((host, 0))
        return probe.getsockname()[1]


def is_listening(port: int, host: str = LOOPBACK) -> bool:
    try:
        socket.create_connection((host, port), timeout=1).close()
    except OSError:
        return False
    return True
