"""The documents of a workspace and the generation built from them. One rename commits both."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from finatlas.workspace.files import write_text


@dataclass(frozen=True)
class Entry:
    id: str  # what decisions about the document refer to
    origin: str  # the path it was read from
    content_hash: str  # names its record
    profile: dict[str, Any]  # what its content says
    complete: bool = True


@dataclass(frozen=True)
class Generation:
    """One build of the graph."""

    name: str
    fingerprint: str  # of all that it was built from
    last_decision: int  # the newest entry of the log that it took in
    server: str | None  # the URI of the user's own server, if it was published there


@dataclass(frozen=True)
class Catalogue:
    entries: list[Entry] = field(default_factory=list)
    generation: Generation | None = None

    @classmethod
    def load(cls, path: Path) -> "Catalogue":
        if not path.exists():
            return cls()
        stored = json.loads(path.read_text(encoding="utf-8"))
        generation = stored["generation"] and Generation(**stored["generation"])
        return cls([Entry(**entry) for entry in stored["entries"]], generation)

    def save(self, path: Path) -> None:
        write_text(path, json.dumps(asdict(self), indent=1))


def name_entries(entries: Iterable[Entry]) -> dict[str, Entry]:
    """Entries by name, in order of name."""
    by_origin = {entry.origin: entry for entry in entries}
    return dict(sorted((name, by_origin[origin]) for origin, name in shortest_names(list(by_origin)).items()))


def shortest_names(origins: Sequence[str]) -> dict[str, str]:
    """For each of these distinct paths, its file's name with as many of its folders as tell it from the others."""
    names, waiting, depth = dict.fromkeys(origins, ""), list(origins), 1
    while waiting:
        names |= {origin: "/".join(origin.split("/")[-depth:]) for origin in waiting}
        uses = Counter(names[origin] for origin in waiting)
        waiting, depth = [origin for origin in waiting if uses[names[origin]] > 1], depth + 1
    return names
