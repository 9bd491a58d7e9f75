"""Labelled or unlabelled rows for `predict`, `train` and `evaluate`: JSON lines, or one JSON array."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from finatlas.errors import UnreadableFile

Row = dict[str, Any]


def read_rows(paths: Iterable[Path], required: Mapping[str, type | tuple[type, ...]] | None = None) -> list[Row]:
    """The rows of all files, in order. `required` gives the fields that each must have, with their types."""
    rows = []
    for path in paths:
        for place, row in _parse(path):
            if not isinstance(row, dict):
                raise UnreadableFile(path.name, f"{place} is not a JSON object.")
            for name, kind in (required or {}).items():
                if not isinstance(row.get(name), kind):
                    fault = f"has the wrong type in ({row[name]!r:.40})" if name in row else "lacks"
                    raise UnreadableFile(path.name, f'{place} {fault} the field "{name}".')
            rows.append(row)
    return rows


def _parse(path: Path) -> list[tuple[str, Any]]:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise UnreadableFile(path.name, "it is not UTF-8 text. Save it as UTF-8 JSON lines.") from error
    except OSError as error:
        raise UnreadableFile(path.name, f"{error.strerror}.") from error
    if text.lstrip().startswith("["):
        return [(f"item {number}", row) for number, row in enumerate(_load(path, text, 0), 1)]
    lines = enumerate(text.split("\n"))
    return [(f"line {before + 1}", _load(path, line, before)) for before, line in lines if line.strip()]


def _load(path: Path, text: str, lines_before: int) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise UnreadableFile(path.name, f"line {lines_before + error.lineno} is not JSON ({error.msg}).") from error
