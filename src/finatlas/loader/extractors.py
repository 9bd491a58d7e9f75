"""The per-document stage: run the extractors on one document and keep their tables in a cache."""

import hashlib
from collections.abc import Mapping, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path

import polars as pl

from finatlas.loader.document import Document
from finatlas.loader.record import Profile
from finatlas.workspace.files import replacing

# Each is a module with `annotate(document: Document, model: Path | None) -> dict[str, pl.DataFrame]`.
EXTRACTORS = {
    "duplicates": "finatlas.loader.duplicates",
    "terms": "finatlas.loader.terms.annotate",
    "entities": "finatlas.loader.entities.annotate",
    "esg": "finatlas.loader.esg.annotate",
    "clauses": "finatlas.loader.clauses.annotate",
}

Models = Mapping[str, Path]  # the user's own model folders, by extractor


def annotate(document: Document, extractors: Sequence[str], models: Models) -> dict[str, pl.DataFrame]:
    """The tables of each extractor, named "extractor.table"."""
    return {
        f"{extractor}.{name}": table
        for extractor in extractors
        for name, table in import_module(EXTRACTORS[extractor]).annotate(document, models.get(extractor)).items()
    }


def save_annotations(tables: Mapping[str, pl.DataFrame], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, table in tables.items():
        table.write_ipc(folder / f"{name}.arrow", compression="lz4")
    with replacing(folder / "whole") as draft:
        draft.touch()


def is_annotated(folder: Path) -> bool:
    return (folder / "whole").exists()


def annotation_key(content_hash: str, profile: Profile, models: Models) -> str:
    """Changes with the content, the code, the models and the metadata that extractors read."""
    versions = [
        folder_version(Path(__file__).parent),
        *(f"{name}={folder_version(models[name])}" for name in sorted(models)),
    ]
    inputs = (content_hash, profile.company, profile.kind, profile.language, versions, pl.__version__)
    return hashlib.sha256(repr(inputs).encode()).hexdigest()[:32]


@cache
def folder_version(folder: Path) -> str:
    digest = hashlib.sha256()
    for file in sorted(folder.rglob("*")):
        if file.is_file() and "__pycache__" not in file.parts:
            digest.update(file.read_bytes())
    return digest.hexdigest()
