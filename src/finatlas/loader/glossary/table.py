"""Glossaries in CSV and Excel files: a column for each language, or a row for each term, or a bare list."""

import logging
import re
from dataclasses import replace
from pathlib import Path

from finatlas.errors import UnreadableFile
from finatlas.loader.glossary.columns import HEADERS, Column, column_of
from finatlas.loader.glossary.entries import Entry, Wording, add_note, add_text, one_line
from finatlas.loader.glossary.languages import UNSTATED, language_of
from finatlas.loader.languages.folding import fold
from finatlas.loader.reading.tabular import read_table

_STATUS_WORDS = {
    "accepted": "accepted accept approved yes y aceptado aceptada aceptar aprobado si accepte accepter valide oui",
    "rejected": "rejected reject no n rechazado rechazada rechazar rejete rejeter non",
    "candidate": "candidate pending candidato candidata pendiente candidat",
}
_STATUSES = {word: status for status, words in _STATUS_WORDS.items() for word in words.split()}
_BARE_BAR = re.compile(r"(?<!\\)\|")
_CONJUNCTION = re.compile(r" (?:and|or|y|e|o|et|ou|&) ")

Cells = list[tuple[Column, str]]


def status_of(word: str) -> str | None:
    return _STATUSES.get(fold(word).rstrip(".!"))


def table_entries(path: Path) -> list[Entry]:
    table = read_table(path, dict.fromkeys(HEADERS, ()))
    columns = _with_languages(path.name, _columns(table.columns))
    if not any(column.field == "term" for column in columns):
        if table.width > 1:
            found = ", ".join(table.columns)[:200]
            advice = 'Head it "term", or with its language: "es", "en" or "fr".'
            raise UnreadableFile(path.name, f"no column is headed as that of the terms (found: {found}). {advice}")
        lines = [table.columns[0], *table.to_series()]  # a bare list has no header
        return [Entry(wordings={UNSTATED: Wording(split_cell(line))}) for line in lines if line]
    entries: dict[str | int, Entry] = {}  # rows with one id are one entry
    for number, row in enumerate(table.iter_rows()):
        cells = [(column, cell) for column, cell in zip(columns, row, strict=True) if cell]
        identifier = next((one_line(cell) for column, cell in cells if column.field == "id"), None)
        _read_row(entries.setdefault(identifier or number, Entry(identifier)), cells, path.name)
    if lacking := sum(not any(each.terms for each in entry.wordings.values()) for entry in entries.values()):
        logging.getLogger(__name__).warning("%s: %d rows have no term, and are left out.", path.name, lacking)
    return list(entries.values())


def split_cell(cell: str, loosely: bool = False) -> list[str]:
    """Values between bars. `loosely`, a cell with no bar may use semicolons, lines or commas."""
    if _BARE_BAR.search(cell) or not loosely:
        parts = [part.replace("\\|", "|") for part in _BARE_BAR.split(cell)]
    else:
        # The comma of "property, plant and equipment" separates nothing.
        parts = re.split(r"[;\n]" if re.search(r"[;\n]", cell) or _CONJUNCTION.search(cell) else r",(?!\d)", cell)
    return [part for part in map(one_line, parts) if part]


def _columns(headers: list[str]) -> list[Column]:
    columns, taken = [column_of(header) for header in headers], set()
    for place in sorted(range(len(columns)), key=lambda place: columns[place].rank):
        column = columns[place]
        if column.field not in ("note", "synonyms") and (column.field, column.language) in taken:
            columns[place] = replace(column, field="note")
        taken.add((column.field, column.language))
    return columns


def _with_languages(file: str, columns: list[Column]) -> list[Column]:
    """Where each column of terms has its language, synonyms of none belong to the nearest one on their left."""
    languages = [column.language for column in columns if column.field == "term"]
    if len(languages) < 2 or None in languages:
        return columns
    settled, language = [], languages[0]
    for column in columns:
        language = column.language if column.field == "term" else language
        if column.field == "synonyms" and column.language is None:
            column = replace(column, language=language)
            message = '%s: "%s" is read as being in "%s". A header such as "synonyms_fr" says otherwise.'
            logging.getLogger(__name__).warning(message, file, column.name, language)
        settled.append(column)
    return settled


def _read_row(entry: Entry, cells: Cells, file: str) -> None:
    stated = next((cell for column, cell in cells if column.field == "language"), None)
    default = language_of(stated) if stated else UNSTATED
    if default is None:
        raise UnreadableFile(file, f'"{stated}" is not a language. Use a code such as es, en or fr.')
    terms = [(column, cell) for column, cell in cells if column.field == "term"]
    # Synonyms and contexts of no stated language go with the term of none, or else with the first.
    languages = [column.language or default for column, _ in terms]
    main = default if default in languages or not languages else languages[0]
    for column, cell in terms + [(column, cell) for column, cell in cells if column.field == "synonyms"]:
        for term in split_cell(cell, loosely=column.field == "synonyms"):
            entry.wording(column.language or main).add_term(term)
    for column, cell in cells:
        wording = entry.wording(column.language or main)
        owner = wording if column.language or stated else entry
        if column.field in ("definition", "source", "context"):
            add_text(wording if column.field == "context" else owner, column.field, cell)
        elif column.field == "broader":
            entry.broader += split_cell(cell)
        elif column.field == "status" and status_of(cell):
            for each in [column.language] if column.language else languages:
                entry.wording(each).status = status_of(cell)
        elif column.field in ("note", "status"):
            add_note(owner, one_line(column.name), cell)
