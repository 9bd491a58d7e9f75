"""A glossary as a table: a row for each entry, and for each language the columns that it needs."""

import re
from collections.abc import Sequence

import polars as pl

from finatlas.loader.glossary.columns import field_header, note_header
from finatlas.loader.glossary.entries import Entry
from finatlas.loader.languages.folding import LANGUAGES

_FIELDS = ("term", "synonyms", "definition", "source", "context", "status")


def glossary_table(entries: Sequence[Entry]) -> pl.DataFrame:
    present = {language for entry in entries for language in entry.wordings}
    languages = [each for each in LANGUAGES if each in present] + sorted(present.difference(LANGUAGES))
    rows = [_row(entry) for entry in entries]
    used = dict.fromkeys(header for row in rows for header, cell in row.items() if cell)
    fields = [field_header(field, language) for field in _FIELDS for language in languages]
    headers = [header for header in dict.fromkeys([*fields, "definition", "source", "id", *used]) if header in used]
    return pl.DataFrame(
        {
            header: pl.Series([row.get(header) or None for row in rows], dtype=pl.String)
            for header in headers or ["term"]
        }
    )


def _row(entry: Entry) -> dict[str, str | None]:
    row = {"id": entry.id, "definition": entry.definition, "source": entry.source, "broader": _joined(entry.broader)}
    for language, wording in entry.wordings.items():
        synonyms = _joined(wording.terms[1:])
        if len(wording.terms) == 2 and re.search("[,;|]", synonyms):
            synonyms += " |"  # a bar shows that nothing else separates
        cells = (_joined(wording.terms[:1]), synonyms, wording.definition, wording.source, wording.context)
        row |= dict(zip((field_header(field, language) for field in _FIELDS), (*cells, wording.status), strict=True))
        row |= {note_header(name, language): value for name, value in wording.notes.items()}
    return row | {note_header(name, None): value for name, value in entry.notes.items()}


def _joined(values: list[str]) -> str:
    return " | ".join(value.replace("|", "\\|") for value in values)
