import polars as pl
import pypdfium2
import pytest

from finatlas.errors import NotFound, WrongCall
from finatlas.exports.charts import bar_chart, heat_map, line_chart
from finatlas.exports.files import CHART_FORMATS, file_bytes

RATES = pl.DataFrame(
    {
        "company": ["Acme <b>"] * 4 + ["Zenith"],
        "year": [2024, 2020, 2021, 2022, 2020],
        "rate": [8.0, 2.0, 4.0, float("nan"), 0.0],
    }
)


def shapes(chart, tag):
    return {int(mark.get("data-cell")): mark.find(tag) for mark in chart.figure().iterfind(".//g[@data-cell]")}


def test_lines_are_to_scale_and_break_where_data_is_missing():
    chart = line_chart("Trend", RATES, x="year", y="rate", series="company")
    x, y = ({row: float(dot.get(axis)) for row, dot in shapes(chart, "circle").items()} for axis in ("cx", "cy"))
    assert x[0] - x[1] == pytest.approx(4 * (x[2] - x[1]), abs=0.1)
    assert y[4] - y[0] == pytest.approx(4 * (y[4] - y[1]), abs=0.1)
    assert 3 not in x
    assert len(list(chart.figure().iter("polyline"))) == 3


def test_bars_diverge_from_zero():
    table = pl.DataFrame({"term": ["ore", "loan"], "keyness": [-1.0, 3.0]})
    chart = bar_chart("Banks", table, label="term", value="keyness", sides=("the rest", "banks"))
    ore, loan = (shapes(chart, "rect")[row] for row in (0, 1))
    assert float(loan.get("width")) == pytest.approx(3 * float(ore.get("width")), abs=0.1)
    assert float(ore.get("x")) + float(ore.get("width")) == pytest.approx(float(loan.get("x")), abs=0.1)
    assert {key.label: key.colour for key in chart.legend} == {"the rest": ore.get("fill"), "banks": loan.get("fill")}


def test_too_many_bars_keep_both_extremes_and_say_so():
    chart = bar_chart("T", pl.DataFrame({"term": range(100), "value": range(-10, 90)}), label="term", value="value")
    assert set(shapes(chart, "rect")) == {*range(10), *range(70, 100)}
    assert "40 of 100" in chart.caption


def test_heat_is_darker_for_more_and_blank_for_nothing():
    chart = heat_map("Heat", RATES, row="company", column="year", value="rate")
    light = {row: sum(bytes.fromhex(cell.get("fill")[1:])) for row, cell in shapes(chart, "rect").items()}
    assert sorted(light, key=light.get) == [0, 2, 1, 4]
    text = pypdfium2.PdfDocument(file_bytes(chart, "pdf"))[0].get_textpage().get_text_range()
    assert all(part in text for part in ("Heat", "Acme <b>", "2020 2021 2024", "blank"))


@pytest.mark.parametrize("table", [RATES.head(1), RATES.tail(1), RATES.clear(), RATES.with_columns(rate=None)])
def test_little_or_no_data_is_still_a_figure(table):
    charts = [
        line_chart("T", table, x="year", y="rate", series="company"),
        bar_chart("T", table, label="company", value="rate"),
        heat_map("T", table, row="company", column="year", value="rate"),
    ]
    for chart in charts:
        assert ("Nothing to draw" in chart._repr_svg_()) == (table["rate"].count() == 0)


def test_a_chart_takes_every_format_and_its_table_goes_whole():
    chart = heat_map("Heat", RATES, row="company", column="year", value="rate")
    files = {file_format: file_bytes(chart, file_format) for file_format in CHART_FORMATS}
    assert files["png"].startswith(b"\x89PNG")
    assert pl.read_csv(files["csv"]).shape == RATES.shape


def test_tables_that_cannot_be_drawn_are_explained():
    with pytest.raises(NotFound, match="company, year, rate"):
        line_chart("T", RATES, x="year", y="count")
    with pytest.raises(WrongCall, match="same year"):
        line_chart("T", RATES, x="year", y="rate")
    with pytest.raises(WrongCall, match="does not hold numbers"):
        bar_chart("T", RATES, label="year", value="company")
