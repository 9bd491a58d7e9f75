"""Tables as CSV and Excel files in which text stays text and numbers stay numbers."""

from __future__ import annotations

import csv
import io
import json
import logging
import math
import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from finatlas.errors import FinatlasError, WrongCall
from finatlas.workspace.files import replacing

if TYPE_CHECKING:
    import polars as pl
    from xlsxwriter.worksheet import Worksheet

TABLE_FORMATS = ("csv", "xlsx")
LIST_SEPARATOR = "; "
EXCEL_ROWS, EXCEL_CHARACTERS = 1_048_576, 32_767

_FORMULA = re.compile(r"\s*[=+\-@]")
_NUMBER = re.compile(r"-\d+(?:[.,]\d+)*")


def write_table(frame: pl.DataFrame, path: Path | str) -> None:
    """Save a table as CSV or XLSX, according to the extension."""
    path = Path(path)
    write_file(path, table_bytes(frame, format_of(path, TABLE_FORMATS, "a table")))


def table_bytes(frame: pl.DataFrame, file_format: str) -> bytes:
    # Without the byte order mark Excel reads UTF-8 as the system's code page.
    return csv_text(frame, "\r\n").encode("utf-8-sig") if file_format == "csv" else workbook_bytes({"Table": frame})


def csv_text(frame: pl.DataFrame, line_end: str = "\n") -> str:
    """CSV in which text that a spreadsheet would run as a formula has an apostrophe in front."""
    # A writer quotes only the line breaks that it ends its own lines with, so it ends them with both.
    lines: list[str] = []
    csv.writer(SimpleNamespace(write=lines.append)).writerows(map(_disarmed, row) for row in _rows(frame))
    return "".join(line.removesuffix("\r\n") + line_end for line in lines)


def workbook_bytes(sheets: Mapping[str, pl.DataFrame]) -> bytes:
    """An Excel workbook with one sheet for each table."""
    from xlsxwriter import Workbook

    content = io.BytesIO()
    with Workbook(content, {"in_memory": True}) as workbook:
        bold = workbook.add_format({"bold": True})
        for name, frame in sheets.items():
            if frame.height >= EXCEL_ROWS:
                raise FinatlasError(f"{frame.height:,} rows do not fit in an Excel sheet. Export them as CSV.")
            sheet = workbook.add_worksheet(name)
            sheet.set_row(0, None, bold)
            _fill(sheet, frame)
    return content.getvalue()


def format_of(path: Path, formats: Collection[str], what: str) -> str:
    """The path's extension, which must be one of `formats`."""
    file_format = path.suffix.lower().lstrip(".")
    if file_format not in formats:
        right = ", ".join(f".{each}" for each in formats)
        raise WrongCall(f'"{path.name}" does not name a format for {what}. End it in one of: {right}.')
    return file_format


def write_file(path: Path, content: bytes) -> None:
    """Replace `path` in one step, making its folder if need be."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            draft.write_bytes(content)
    except OSError as error:
        raise FinatlasError(
            f"{path} cannot be written: {error.strerror}. Close it, or choose another place."
        ) from error


def plain_value(value: Any) -> str | float | None:
    """A cell as text, a finite number, a boolean or nothing."""
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, list | tuple):
        return LIST_SEPARATOR.join(str(item) for item in map(plain_value, value) if item is not None)
    return json.dumps(value, ensure_ascii=False, default=str) if isinstance(value, dict) else str(value)


def _rows(frame: pl.DataFrame) -> Iterator[list[Any]]:
    if frame.width:
        yield frame.columns
    for row in frame.iter_rows():
        yield [plain_value(value) for value in row]


def _disarmed(value: Any) -> Any:
    is_formula = isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value)
    return f"'{value}" if is_formula else value


def _fill(sheet: Worksheet, frame: pl.DataFrame) -> None:
    widths, cut = [8] * frame.width, 0
    for row, values in enumerate(_rows(frame)):
        for column, value in enumerate(values):
            if isinstance(value, str):
                sheet.write_string(row, column, value[:EXCEL_CHARACTERS])
                widths[column] = max(widths[column], len(value))
                cut += len(value) > EXCEL_CHARACTERS
            elif value is not None:
                sheet.write(row, column, value)
    for column, width in enumerate(widths):
        sheet.set_column(column, column, min(width + 3, 70))
    if frame.width:
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, frame.height, frame.width - 1)
    if cut:
        message = "%d cells were cut to Excel's limit of %d characters. CSV keeps them whole."
        logging.getLogger(__name__).warning(message, cut, EXCEL_CHARACTERS)
