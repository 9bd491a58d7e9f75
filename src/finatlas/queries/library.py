"""The named queries in `cypher/library`. Each opens with two comments: what it gives, and example parameters."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class NamedQuery:
    name: str
    description: str
    cypher: str
    parameters: dict[str, Any] = field(default_factory=dict)  # they serve as defaults


def library() -> dict[str, NamedQuery]:
    queries = {}
    for file in sorted((Path(__file__).parent / "cypher/library").glob("*.cypher")):
        description, example, cypher = file.read_text(encoding="utf-8").strip().split("\n", 2)
        queries[file.stem] = NamedQuery(file.stem, description[3:], cypher, json.loads(example[3:]))
    return queries
