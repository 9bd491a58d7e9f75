"""A user's table, as people save it: CSV with any usual separator, or a workbook; title rows and empty rows allowed."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from finatlas.errors import UnreadableFile
from finatlas.loader.languages.folding import fold
from finatlas.loader.reading.decoding import decode
from finatlas.loader.reading.sources import Source

_SEPARATORS = (",", ";", "\t", "|")
_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1f\u200b\ufeff]")
_HEADER_WITHIN = 30  # rows
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

Rows = list[tuple[int, list[str]]]  # the rows that are not empty, each with its number in the file
Columns = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class _Header:
    index: int
    cells: list[str]
    found: dict[int, str]  # cell -> the key it stands for

    def rank(self, required: Sequence[str]) -> tuple[bool, int, int]:
        return set(required) <= set(self.found.values()), len(self.found), sum(map(bool, self.cells))


def read_table(path: Path | str, columns: Columns, required: Sequence[str] = ()) -> pl.DataFrame:
    """The table as text, trimmed, with null for empty cells.

    `columns` gives the synonyms of each wanted column, best first. Case, accents and punctuation do not count.
    A column that is found is renamed to its key; the others keep their own headers.
    """
    path = Path(path)
    content = Source(path).read()
    if content.startswith(_WORKBOOK_SIGNATURES):
        sheets = [rows for rows in _sheets(path.name, content) if rows]
        rows = max(sheets, key=lambda rows: _header(rows, columns, required).rank(required), default=[])
    else:
        text = decode(path.name, content)
        rows = _split(path.name, text, _separator(text, columns, required))
    if not rows:
        raise UnreadableFile(path.name, "it is empty.")
    header = _header(rows, columns, required)
    for key in required:
        if key not in header.found.values():
            names = ", ".join(dict.fromkeys([key, *columns.get(key, ())]))
            seen = ", ".join(filter(None, header.cells))[:200]
            raise UnreadableFile(path.name, f'it has no "{key}" column (found: {seen}). Name one of them: {names}.')
    return _frame(path.name, header, rows[header.index + 1 :])


def _sheets(name: str, content: bytes) -> Iterator[Rows]:
    import fastexcel

    try:
        workbook = fastexcel.read_excel(content)
        for sheet_name in workbook.sheet_names:
            sheet = workbook.load_sheet(sheet_name, header_row=None, skip_rows=0, dtypes="string")
            cells = ([_clean(cell or "") for cell in row] for row in sheet.to_polars().iter_rows())
            yield [(number, row) for number, row in enumerate(cells, 1) if any(row)]
    except fastexcel.FastExcelError as error:
        cause = "it is a damaged or encrypted workbook, or no workbook at all. Save it again as .xlsx or CSV."
        raise UnreadableFile(name, cause) from error


def _separator(text: str, columns: Columns, required: Sequence[str]) -> str:
    """The separator under which the first rows hold the best header."""

    def rank(separator: str) -> tuple[bool, int, int]:
        rows = _split("", text[:100_000], separator, strict=False)
        return _header(rows, columns, required).rank(required) if rows else (False, 0, 0)

    best = max(_SEPARATORS, key=rank)
    # In a list with one column, commas belong to the values.
    return best if rank(best)[2] > 1 else "\t"


def _split(name: str, text: str, separator: str, strict: bool = True) -> Rows:
    # Tab-separated files are often written with no quoting at all, so a stray quote is no error there.
    strict = strict and separator != "\t"
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict)
    rows: Rows = []
    line = 1
    try:
        for cells in reader:
            if any(row := [_clean(cell) for cell in cells]):
                rows.append((line, row))
            line = reader.line_num + 1
    except csv.Error as error:
        raise UnreadableFile(name, f"line {line} is not valid CSV ({error}). Check its quotation marks.") from error
    return rows


def _clean(cell: str) -> str:
    cell = _INVISIBLE.sub("", cell.replace("\r\n", "\n").replace("\xa0", " ")).strip()
    # An apostrophe keeps a spreadsheet from taking such text for a formula.
    return cell[1:] if cell.startswith(("'=", "'+", "'-", "'@")) else cell


def _plain(header: str) -> str:
    return re.sub(r"[\W_]+", "", fold(header))


def _header(rows: Rows, columns: Columns, required: Sequence[str]) -> _Header:
    candidates = []
    for index, (_, cells) in enumerate(rows[:_HEADER_WITHIN]):
        plain = [_plain(cell) for cell in cells]
        found: dict[int, str] = {}
        for key, synonyms in columns.items():
            places = (plain.index(word) for word in map(_plain, (key, *synonyms)) if word and word in plain)
            if (place := next((place for place in places if place not in found), None)) is not None:
                found[place] = key
        candidates.append(_Header(index, cells, found))
    return max(candidates, key=lambda header: header.rank(required))


def _frame(name: str, header: _Header, rows: Rows) -> pl.DataFrame:
    width = len(header.cells)
    for line, cells in rows:
        if any(cells[width:]):
            cause = f"line {line} has more cells than the header's {width}. Put quotes around values with separators."
            raise UnreadableFile(name, cause)
    body = [cells for _, cells in rows if cells != header.cells]  # joined tables repeat their header
    table: dict[str, list[str | None]] = {}
    for place, title in enumerate(header.cells):
        values = [cells[place] or None if place < len(cells) else None for cells in body]
        if place in header.found:
            table[header.found[place]] = values
        elif title or any(values):
            taken = not title or title in table or title in header.found.values()
            table[f"{title or 'column'} {place + 1}" if taken else title] = values
    return pl.DataFrame(table, schema=dict.fromkeys(table, pl.String))
