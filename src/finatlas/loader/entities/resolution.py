"""One id for each organisation across documents: by name, by CIK, and by what a person decided."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from finatlas.loader.entities.names import complete_keys
from finatlas.workspace.decisions import Decision

MERGE, SPLIT, DISTINCT, IDENTIFY = "entity.merge", "entity.split", "entity.distinct", "entity.identify"


@dataclass
class Rulings:
    """The merges and splits in force. They name keys, which outlast any one corpus."""

    merged: list[tuple[str, str]] = field(default_factory=list)  # a key, and the key that it joins
    apart: set[str] = field(default_factory=set)  # keys that are organisations of their own

    @classmethod
    def of(cls, decisions: Iterable[Decision]) -> Self:
        rulings = cls()
        for decision in decisions:
            if decision.action == MERGE:
                rulings.merged += [(key, decision.value["into"]) for key in decision.targets]
            elif decision.action == SPLIT:
                keys = set(decision.value["keys"])
                rulings.merged = [pair for pair in rulings.merged if pair[0] not in keys]
                rulings.apart |= keys
        return rulings


def identifier_lists(workspace: Path, decisions: Iterable[Decision]) -> list[Path]:
    """The stored lists that are in force, oldest first."""
    return [workspace / "imports" / decision.value["file"] for decision in decisions if decision.action == IDENTIFY]


def resolve(
    weights: Mapping[str, float], parties: Collection[str], ciks: Iterable[tuple[str, str]], rulings: Rulings
) -> dict[str, str]:
    """The entity's id for each key of `weights`. `ciks` pairs each filing's CIK with its filer's key, newest first."""
    named = dict.fromkeys((key for pair in rulings.merged for key in pair), 0.0) | dict(weights)
    parent = complete_keys({key: weight for key, weight in named.items() if key not in rulings.apart}, parties)

    def root(key: str) -> str:
        while key in parent:
            key = parent[key]
        return key

    def join(key: str, into: str) -> None:
        if root(key) != root(into):
            parent[root(key)] = root(into)

    latest: dict[str, str] = {}
    for cik, key in ciks:  # a company keeps its CIK when it changes its name
        if key not in rulings.apart:
            join(key, latest.setdefault(cik, key))
    for key, into in rulings.merged:
        join(key, into)
    return {key: root(key) for key in weights}
