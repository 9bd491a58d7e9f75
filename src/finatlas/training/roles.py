"""Score the roles found in documents against labelled ones."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from finatlas.errors import FinatlasError, UnreadableFile
from finatlas.loader.entities.lexicon import ROLES
from finatlas.loader.entities.names import name_key
from finatlas.loader.entities.prediction import predict_roles
from finatlas.loader.ingest import read_documents
from finatlas.loader.rows import Row, read_rows
from finatlas.training.metrics import Counts


@dataclass(frozen=True)
class Label:
    names: tuple[str, ...]
    role: str

    def matches(self, entity: str, role: str) -> bool:
        """Whether a prediction is this label. A name may lack its legal form, but not have another."""
        found = f"{name_key(entity)}:"
        keys = (f"{name_key(name)}:" for name in self.names)
        return role == self.role and any(key.startswith(found) or found.startswith(key) for key in keys)


def evaluate_roles(labels: Sequence[Path], documents: Path | None = None, model: Path | None = None) -> pl.DataFrame:
    """Precision, recall and F1 of (entity, role) per document: over all roles, then for each.

    A row of `labels` has `file`, and `roles`: a list with `entity`, `role` and perhaps `aliases`. Those listed under
    `borderline` are neither right nor wrong. `file` is looked for in `documents`, or else near the labels.
    """
    counts = dict.fromkeys(ROLES, Counts())
    for path in labels:
        for row in read_rows([path], {"file": str, "roles": list}):
            expected, borderline = _labels(row, "roles", path), _labels(row, "borderline", path)
            read, failures = read_documents([_locate(row["file"], path, documents)])
            if failures:
                raise failures[0]
            found = {(each["entity"], each["role"]) for each in predict_roles(read, model)}
            counts = {role: counts[role] + count_roles(found, expected, borderline, role) for role in ROLES}
    groups = {"all": sum(counts.values(), Counts())} | {role: each for role, each in counts.items() if each != Counts()}
    return pl.DataFrame([{"role": role, "labels": each.support, **each.scores()} for role, each in groups.items()])


def count_roles(found: Iterable[tuple[str, str]], expected: list[Label], borderline: list[Label], role: str) -> Counts:
    pairs, wanted = [pair for pair in found if pair[1] == role], [label for label in expected if label.role == role]
    hits = sum(any(label.matches(*pair) for pair in pairs) for label in wanted)
    wrong = sum(not any(label.matches(*pair) for label in wanted + borderline) for pair in pairs)
    return Counts(hits, wrong, len(wanted) - hits)


def _labels(row: Row, field: str, path: Path) -> list[Label]:
    labels = []
    for each in row.get(field) or ():
        names = [each.get("entity"), *(each.get("aliases") or ())] if isinstance(each, dict) else [None]
        if not all(isinstance(name, str) for name in names) or str(each.get("role")).lower() not in ROLES:
            fault = f'an item of "{field}" for {row["file"]} lacks an "entity", or a "role" among {", ".join(ROLES)}.'
            raise UnreadableFile(path.name, fault)
        labels.append(Label(tuple(map(str, names)), each["role"].lower()))
    return labels


def _locate(file: str, labels: Path, documents: Path | None) -> Path:
    near = labels.absolute().parent
    folders = [documents] if documents else [near, near / "documents", near.parent / "documents", Path.cwd()]
    for folder in folders:
        if (folder / file).is_file():
            return folder / file
    raise FinatlasError(
        f'{labels.name} names "{file}", which is not in {folders[0]}. Give its folder with --documents.'
    )
