"""Trends, comparisons and heat maps, drawn from plain tables on the same page as the networks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any
from xml.etree.ElementTree import Element

import polars as pl

from finatlas.errors import NotFound, WrongCall
from finatlas.exports import svg
from finatlas.exports.figure import describe, readable
from finatlas.exports.svg import INNER_WIDTH, SMALLEST_TYPE, Key

MOST_LINES, MOST_BARS, MOST_ROWS, MOST_COLUMNS = 14, 40, 40, 26
_PLOT_HEIGHT, _ROW_HEIGHT, _WIDEST_NAME = 190.0, 13.0, 160.0
_HEAT = "#08306b"  # one hue from light to dark reads the same in grey, and to every eye

Row = dict[str, Any]


@dataclass(frozen=True, eq=False, repr=False)
class Chart:
    """Make one with `line_chart`, `bar_chart` or `heat_map`."""

    title: str
    caption: str
    table: pl.DataFrame  # all of it, also what there was no room to draw
    body: Element
    height: float
    legend: Sequence[Key] = ()

    def figure(self) -> Element:
        return svg.page(self.title, self.body, self.height, self.legend, self.caption)

    def _repr_svg_(self) -> str:
        return svg.svg_text(self.figure())


def line_chart(
    title: str, table: pl.DataFrame, *, x: str, y: str, series: str | None = None, unit: str = "", caption: str = ""
) -> Chart:
    """One line for each value of `series`. A missing `y` breaks the line; `unit` names the vertical axis."""
    rows = [row for row in _rows(table, y, keys=[series, x]) if row[x] is not None]
    names, note = _first([row.get(series or "") for row in rows], MOST_LINES, "lines")
    rows = [row for row in rows if row.get(series or "") in names]
    if not any(row[y] is not None for row in rows):
        return _empty(title, table, caption)
    body, top, bottom = Element("g"), 18.0, 18 + _PLOT_HEIGHT
    ticks = _ticks([row[y] for row in rows if row[y] is not None])
    left = max(svg.text_width(_tick_text(tick), SMALLEST_TYPE) for tick in ticks) + 5
    per_unit = _PLOT_HEIGHT / (ticks[-1] - ticks[0])
    _write(body, unit or y.replace("_", " "), 0, 5, INNER_WIDTH, fill=svg.MUTED)
    for tick in ticks:
        level = bottom - (tick - ticks[0]) * per_unit
        _rule(body, (left, level), (INNER_WIDTH, level), svg.FAINT if tick else svg.GREY)
        _write(body, _tick_text(tick), left - 4, level, left, text_anchor="end", fill=svg.MUTED)
    across = _horizontal_axis(body, _ordered([row[x] for row in rows]), left, bottom + 9)
    keys = svg.assign_keys([readable(name) for name in names], ("line", "dashes"))
    for name in reversed(names):
        own = sorted((row for row in rows if row.get(series or "") == name), key=lambda row: across[row[x]])
        points = [(across[row[x]], None if row[y] is None else top + (ticks[-1] - row[y]) * per_unit) for row in own]
        _draw_line(body, points, own, keys[readable(name)])
    return Chart(title, f"{caption} {note}".strip(), table, body, bottom + 15, list(keys.values()) if series else ())


def bar_chart(
    title: str,
    table: pl.DataFrame,
    *,
    label: str,
    value: str,
    sides: tuple[str, str] | None = None,
    unit: str = "",
    caption: str = "",
) -> Chart:
    """Horizontal bars, the largest first. `sides` names what negative and what positive values stand for."""
    every = sorted((row for row in _rows(table, value) if row[value] is not None), key=lambda row: -row[value])
    _require(table, label)
    if not every:
        return _empty(title, table, caption)
    negatives = sum(row[value] < 0 for row in every)
    lowest = min(negatives, max(MOST_BARS // 2, MOST_BARS - len(every) + negatives))
    rows = every[: min(MOST_BARS - lowest, len(every) - negatives)] + every[len(every) - lowest :]
    body, height = Element("g"), len(rows) * _ROW_HEIGHT
    ticks = _ticks([row[value] for row in rows])
    left = _name_width([row[label] for row in rows]) + 8
    per_unit = (INNER_WIDTH - 16 - left) / (ticks[-1] - ticks[0])
    zero = left - ticks[0] * per_unit
    for tick in ticks:
        _rule(body, (zero + tick * per_unit, 0), (zero + tick * per_unit, height + 2), svg.FAINT if tick else svg.GREY)
        text = _tick_text(abs(tick) if sides else tick)
        _write(body, text, zero + tick * per_unit, height + 9, 60, text_anchor="middle", fill=svg.MUTED)
    middle = (left + INNER_WIDTH - 16) / 2
    _write(body, unit or value.replace("_", " "), middle, height + 21, 280, text_anchor="middle", fill=svg.MUTED)
    colours = (svg.PALETTE[1], svg.PALETTE[0])
    for number, row in enumerate(rows):
        bar, top, length = _mark(body, row), number * _ROW_HEIGHT, row[value] * per_unit
        _write(bar, row[label], left - 8, top + _ROW_HEIGHT / 2, left - 8, text_anchor="end")
        svg.add(bar, "rect", x=zero + min(length, 0), y=top + 2, width=abs(length), height=9, fill=colours[length >= 0])
    note = f"Shown: {len(rows)} of {len(every):,} bars." if len(rows) < len(every) else ""
    legend = [Key(side, colour, "square") for side, colour in zip(sides or (), colours, strict=False)]
    return Chart(title, f"{caption} {note}".strip(), table, body, height + 26, legend)


def heat_map(
    title: str, table: pl.DataFrame, *, row: str, column: str, value: str, unit: str = "", caption: str = ""
) -> Chart:
    """A cell for each line of `table`, darker for a higher `value`. Names keep their order, and numbers are sorted."""
    cells = [cell for cell in _rows(table, value, keys=[row, column]) if cell[value] is not None]
    rows, rows_note = _first(_ordered([cell[row] for cell in cells]), MOST_ROWS, "rows")
    columns, columns_note = _first(_ordered([cell[column] for cell in cells]), MOST_COLUMNS, "columns")
    cells = [cell for cell in cells if cell[row] in rows and cell[column] in columns]
    if not cells:
        return _empty(title, table, caption)
    body, left = Element("g"), _name_width(rows) + 5
    width, height = min((INNER_WIDTH - left) / len(columns), 90), _ROW_HEIGHT + (4 if len(rows) < 25 else 0)
    top = _column_heads(body, columns, left, width)
    low, high = min(0, *(cell[value] for cell in cells)), max(cell[value] for cell in cells)
    for number, name in enumerate(rows):
        _write(body, name, left - 5, top + (number + 0.5) * height, left - 5, text_anchor="end")
    figures = {cell["_row"]: _short(cell[value]) for cell in cells}
    has_room = max(svg.text_width(text, SMALLEST_TYPE) for text in figures.values()) <= width - 2
    for cell in cells:
        x, y = left + columns.index(cell[column]) * width, top + rows.index(cell[row]) * height
        mark, share = _mark(body, cell), (cell[value] - low) / (high - low or 1)
        svg.add(mark, "rect", x=x, y=y, width=width - 0.8, height=height - 0.8, fill=_heat(share))
        if has_room:
            style = {"text_anchor": "middle", "fill": "#ffffff" if share > 0.56 else None}
            _write(mark, figures[cell["_row"]], x + width / 2 - 0.4, y + height / 2 - 0.4, width, **style)
    bottom = top + len(rows) * height + 7
    _draw_scale(body, bottom, low, high, unit or value.replace("_", " "))
    blank = "A blank cell has no data." if len(cells) < len(rows) * len(columns) else ""
    return Chart(title, " ".join(filter(None, [caption, blank, rows_note, columns_note])), table, body, bottom + 9)


def _require(table: pl.DataFrame, *columns: str) -> None:
    for column in columns:
        if column not in table.columns:
            raise NotFound("column", column, advice=f"The table has: {', '.join(table.columns)}.")


def _rows(table: pl.DataFrame, amount: str, keys: Sequence[str | None] = ()) -> list[Row]:
    """The table's rows with their numbers. An `amount` that is not finite counts as missing."""
    named = [key for key in keys if key]
    _require(table, amount, *named)
    if table[amount].count() and not table[amount].dtype.is_numeric():
        raise WrongCall(f'The column "{amount}" does not hold numbers, so it cannot be drawn. Choose another.')
    if named and table.select(named).is_duplicated().any():
        raise WrongCall(f"Several rows have the same {' and '.join(named)}. Sum or average them before drawing.")
    rows = table.with_row_index("_row").to_dicts()
    return [row if row[amount] is not None and math.isfinite(row[amount]) else row | {amount: None} for row in rows]


def _empty(title: str, table: pl.DataFrame, caption: str) -> Chart:
    body = Element("g")
    _write(body, "Nothing to draw.", INNER_WIDTH / 2, 30, INNER_WIDTH, text_anchor="middle", fill=svg.MUTED)
    return Chart(title, caption, table, body, 60)


def _first(values: Sequence[Any], most: int, noun: str) -> tuple[list[Any], str]:
    distinct = list(dict.fromkeys(values))
    return distinct[:most], f"Shown: the first {most} of {len(distinct):,} {noun}." if len(distinct) > most else ""


def _ordered(values: Sequence[Any]) -> list[Any]:
    distinct = list(dict.fromkeys(values))
    is_text = any(isinstance(value, str) for value in distinct)
    return distinct if is_text else sorted(distinct, key=lambda value: (value is None, value))


def _ticks(values: Sequence[float]) -> list[float]:
    """Round numbers that span the values and zero."""
    low, high = min(0, *values), max(0, *values)
    rough = (high - low or 1) / 8
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    return [step * count for count in range(math.floor(low / step), max(math.ceil(high / step), low == 0) + 1)]


def _tick_text(tick: float) -> str:
    return f"{tick:,.10g}"


def _short(amount: float) -> str:
    return f"{amount:,.0f}" if abs(amount) >= 10 else f"{round(amount, 1 if abs(amount) >= 1 else 2):g}"


def _name_width(names: Sequence[Any]) -> float:
    return min(max(svg.text_width(readable(name)[:200], SMALLEST_TYPE) for name in names) + 1, _WIDEST_NAME)


def _write(parent: Element, text: Any, x: float, middle: float, width: float, **style: object) -> None:
    line = svg.wrap(readable(text), width, SMALLEST_TYPE, 1)
    svg.add_lines(parent, line, x, middle - 4.3, SMALLEST_TYPE, **style)


def _rule(parent: Element, start: tuple[float, float], end: tuple[float, float], colour: str) -> None:
    svg.add(parent, "line", x1=start[0], y1=start[1], x2=end[0], y2=end[1], stroke=colour, stroke_width=0.6)


def _mark(parent: Element, row: Row) -> Element:
    """A group for the shapes of one row, which can be clicked and shows the row on hover."""
    group = svg.add(parent, "g", data_cell=row["_row"])
    svg.add(group, "title", describe("", row, left_out=["_row"]).strip())
    return group


def _horizontal_axis(body: Element, values: list[Any], left: float, middle: float) -> dict[Any, float]:
    """Label as many of the values as have room, and say where each lies."""
    is_numeric = all(isinstance(value, int | float) for value in values)
    steps = values if is_numeric else range(len(values))
    widest = min(_name_width(values), 70)
    start, span = left + widest / 2 + 2, INNER_WIDTH - left - widest - 4
    shares = [(step - steps[0]) / (steps[-1] - steps[0]) if len(steps) > 1 else 0.5 for step in steps]
    across, last = {value: start + share * span for value, share in zip(values, shares, strict=True)}, -math.inf
    for value, x in across.items():
        if x - last >= widest + 4:
            _write(body, value, x, middle, widest, text_anchor="middle")
            last = x
    return across


def _draw_line(body: Element, points: Sequence[tuple[float, float | None]], rows: Sequence[Row], key: Key) -> None:
    for is_gap, run in groupby(points, key=lambda point: point[1] is None):
        if not is_gap:
            style = {"stroke": key.colour, "stroke_width": 1.6, "stroke_dasharray": svg.dashes(key), "fill": "none"}
            svg.add(body, "polyline", points=" ".join(f"{x:.1f},{y:.1f}" for x, y in run), **style)
    for (x, y), row in zip(points, rows, strict=True):
        if y is not None:
            svg.add_mark(_mark(body, row), Key("", key.colour), x, y, 2.6, stroke="#ffffff", stroke_width=0.6)


def _column_heads(body: Element, columns: Sequence[Any], left: float, width: float) -> float:
    """Write the heads level if they fit, or else upright, and return their height."""
    wrapped = [svg.wrap(readable(name), width - 2, SMALLEST_TYPE, 3) for name in columns]
    fit = all(" ".join(lines) == readable(name) for lines, name in zip(wrapped, columns, strict=True))
    line = SMALLEST_TYPE * svg.LINE_HEIGHT
    height = max(map(len, wrapped)) * line if fit else min(_name_width(columns), 130)
    for number, (name, lines) in enumerate(zip(columns, wrapped, strict=True)):
        x = left + (number + 0.5) * width
        if fit:
            svg.add_lines(body, lines, x, height - len(lines) * line, SMALLEST_TYPE, text_anchor="middle")
        else:
            _write(svg.add(body, "g", transform=f"translate({x:.1f} {height:.1f}) rotate(-90)"), name, 0, 0, height)
    return height + 3


def _heat(share: float) -> str:
    light, dark = svg.tint(svg.PALETTE[0], 0.06 + 0.94 * min(share / 0.75, 1)), _HEAT
    return svg.mix(light, dark, max(share - 0.75, 0) * 4)


def _draw_scale(body: Element, top: float, low: float, high: float, unit: str) -> None:
    left = svg.text_width(_short(low), SMALLEST_TYPE) + 4
    _write(body, _short(low), 0, top + 4, left, fill=svg.MUTED)
    for step in range(10):
        svg.add(body, "rect", x=left + 9 * step, y=top, width=9.2, height=8, fill=_heat(step / 9))
    _write(body, f"{_short(high)} {unit}", left + 94, top + 4, INNER_WIDTH - left - 94, fill=svg.MUTED)
