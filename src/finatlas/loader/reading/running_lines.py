"""Find the running headers, footers and page numbers of text that may no longer show where its pages end."""

import polars as pl

_PAGE_NUMBER = (
    r"^(?:-? ?(?:[A-Z]{1,3}-)?[0-9]{1,3} ?-?|-? ?[ivx]{1,5} ?-?"
    r"|(?i:page|p[aá]gina|p[aá]g\.) [0-9]+(?: ?(?:of|de|sur|/) ?[0-9]+)?)$"
)
_REPORT_NAME = (
    r"(?:[Aa]nnual [Rr]eport|ANNUAL REPORT|[Rr]eport (?:and|&) [Aa]ccounts|Informe [Aa]nual|Rapport [Aa]nnuel)"
    r"(?i: (?:and|&) (?:accounts|financial statements))?"
)
_HEADER_OPENING = rf"^.{{0,60}}?{_REPORT_NAME},? *(?:20[0-9]{{2}}(?:/[0-9]{{2,4}})?)?"
_REPEATS = 5

text = pl.col("text")


def drop_running_lines(lines: pl.DataFrame, only_at_edges: bool = False) -> pl.DataFrame:
    """`lines` has `text`, `page` and `gap`. The first copy of a header stays, since it often names the company."""
    columns = lines.columns
    lines = _cut_glued_headers(lines)
    page, key = pl.col("page"), pl.col("key")
    first_or_last = (page != page.shift(2)) | (page != page.shift(-2))
    alone = (pl.col("gap") > 0) & (pl.col("gap").shift(-1, fill_value=1) > 0)
    lines = lines.with_row_index("place").with_columns(
        number=text.str.contains(_PAGE_NUMBER),
        edge=first_or_last.fill_null(page.is_not_null()),
        key=pl.when(text.str.len_bytes().is_between(6, 120), ~text.str.contains(r"^\p{Ll}+ |[.,:;]$")).then(
            text.str.strip_chars("0123456789 \t|")
        ),
    )
    running = key.is_in(_running_keys(lines).implode()).fill_null(False)
    if only_at_edges:
        running &= pl.col("edge")
    lines = lines.with_columns(running=running | pl.col("glued"))
    beside = pl.col("running").shift(1, fill_value=False) | pl.col("running").shift(-1, fill_value=False)
    page_number = pl.col("number") & (alone | beside | pl.col("edge") | pl.col("running"))
    repeated = running & ~key.is_first_distinct()
    return lines.filter(~page_number & ~repeated & (text != "")).select(columns)


def _cut_glued_headers(lines: pl.DataFrame) -> pl.DataFrame:
    """Where pages were joined with a space, a page's footer opens the first line of the next."""
    opening = pl.when(text.str.contains(_REPORT_NAME)).then(text).str.extract(_HEADER_OPENING, 0)
    lines = lines.with_columns(opening=opening).with_columns(key=pl.col("opening").str.strip_chars("0123456789 "))
    counts = lines["key"].drop_nulls().value_counts()
    # "...in this Annual Report" recurs as well, but not word for word from the start of the line.
    headers = counts.filter(pl.col("count") >= _REPEATS)["key"]
    glued = pl.col("key").is_in(headers.implode()).fill_null(False) & ~pl.col("key").is_first_distinct()
    rest = text.str.strip_prefix(pl.col("opening")).str.strip_chars()
    return lines.with_columns(glued=glued, text=pl.when(glued).then(rest).otherwise(text))


def _running_keys(lines: pl.DataFrame) -> pl.Series:
    """Lines that recur at the edges of pages, or beside page numbers, or evenly through the document."""
    number, place = pl.col("number"), pl.col("place").cast(pl.Int64)
    by_number = number.shift(1) | number.shift(-1) | (pl.col("key").str.len_bytes() < text.str.len_bytes())
    candidates = (
        lines.with_columns(by_number=by_number)
        .filter(pl.col("key").str.len_bytes() >= 6)
        .filter(pl.len().over("key") >= 3)
        .group_by("key")
        .agg(
            pl.len(),
            pl.mean("edge", "by_number"),
            variants=text.n_unique(),
            step=place.diff().median(),
            spread=(place.max() - place.min()) / len(lines),
        )
    )
    count, step = pl.col("len"), pl.col("step")
    pages = lines["page"].n_unique()
    at_edges = (pl.col("edge") > 0.8) & (count >= min(_REPEATS, pages / 2))
    spread = (pl.col("spread") > 0.5) & (step >= 15)
    numbered = (count >= _REPEATS) & (pl.col("by_number") > 0.7) & spread & (step < 200)
    everywhere = (count >= 4 * _REPEATS) & spread
    return candidates.filter(at_edges | numbered | everywhere, pl.col("key").str.contains(r"\p{L}{3}"))["key"]
