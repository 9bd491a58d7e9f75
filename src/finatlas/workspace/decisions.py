"""The append-only log of all that a person decides: one JSON object a line, by stable id."""

import json
import os
import reprlib
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

from filelock import FileLock

from finatlas.errors import FinatlasError, NotFound

UNDO = "undo"


@dataclass(frozen=True)
class Decision:
    """One act of a person, which one undo takes back whole."""

    id: int
    time: str
    action: str  # "subject.verb", such as "term.reject"
    targets: list[str]  # stable ids
    value: Any = None  # JSON
    recount: bool = False  # whether counts are wrong until the graph is rebuilt

    @property
    def subject(self) -> str:
        return self.action.partition(".")[0]

    @property
    def summary(self) -> str:
        """Its targets and value in one short line."""
        targets = ", ".join(self.targets[:3]) + f" and {len(self.targets) - 3} more" * (len(self.targets) > 3)
        value = "" if self.value is None else reprlib.repr(self.value)
        return " ".join(filter(None, (targets, value)))[:160]


class DecisionLog:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._parsed = lru_cache(1)(lambda _version: self._parse())

    def version(self) -> tuple[int, int] | None:
        """Changes whenever the log does."""
        status = self.path.stat() if self.path.exists() else None
        return status and (status.st_mtime_ns, status.st_size)

    def entries(self) -> list[Decision]:
        """Every line, undone decisions and their undos included, oldest first."""
        return list(self._parsed(self.version()))

    def _parse(self) -> list[Decision]:
        decisions = []
        for number, line in enumerate(self._whole_lines().splitlines(), 1):
            try:
                decisions += [Decision(**json.loads(line))] if line.strip() else []
            except (ValueError, TypeError) as error:
                raise FinatlasError(f"Line {number} of {self.path} is not a decision. Mend or delete it.") from error
        return decisions

    def active(self, *subjects: str) -> list[Decision]:
        """The decisions in force, oldest first; only those about `subjects` if any are named."""
        return in_force(self.entries(), *subjects)

    def record(self, action: str, targets: Iterable[str], value: Any = None, *, recount: bool = False) -> Decision:
        with FileLock(self.path.with_suffix(".lock")):
            last = max((entry.id for entry in self.entries()), default=0)
            now = datetime.now(UTC).isoformat(timespec="seconds")
            decision = Decision(last + 1, now, action, list(targets), value, recount)
            with self.path.open("ab") as log:
                kept = self._whole_lines()
                log.truncate(len(kept))
                log.write(b"\n" if kept[-1:] not in (b"", b"\n") else b"")  # an editor may drop the last line end
                log.write(json.dumps(asdict(decision), ensure_ascii=False).encode() + b"\n")
                log.flush()
                os.fsync(log.fileno())
        return decision

    def undo(self, decision_id: int) -> Decision:
        """Take a decision back, and return it."""
        decision = next((each for each in self.active() if each.id == decision_id), None)
        if decision is None:
            raise NotFound("decision in force with the number", str(decision_id))
        self.record(UNDO, [], decision.id, recount=decision.recount)
        return decision

    def _whole_lines(self) -> bytes:
        content = self.path.read_bytes() if self.path.exists() else b""
        last = content.rpartition(b"\n")[2]
        try:
            json.loads(last)
        except ValueError:  # cut short by a crash or a full disk, so it was never confirmed
            return content[: len(content) - len(last)]
        return content


def in_force(entries: Iterable[Decision], *subjects: str) -> list[Decision]:
    """`entries` without undos and what they took back; only those about `subjects` if any are named."""
    entries = list(entries)
    undone = {entry.value for entry in entries if entry.action == UNDO}
    return [
        entry
        for entry in entries
        if entry.action != UNDO and entry.id not in undone and (not subjects or entry.subject in subjects)
    ]
