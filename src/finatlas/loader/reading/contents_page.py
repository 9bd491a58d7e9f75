"""Find the lines of a table of contents, which repeats every heading and says nothing."""

import polars as pl

_ENTRY = r"^[0-9]{1,3}\s+[A-ZÀ-Þ].*[^.;:]$|[A-Za-zÀ-ÿ)][ .\t]+[0-9]{1,3}$"
_DATE_OR_FIGURES = r"^[0-9]+ (?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]* [0-9]|[0-9] +[(0-9][0-9.,)]*$"


def is_contents(lines: pl.Series) -> pl.Series:
    """Runs of titles whose page numbers, before or after them, rise by uneven steps. A numbered list rises by one."""
    entries = (lines.str.len_bytes() < 200) & lines.str.contains(_ENTRY) & ~lines.str.contains(_DATE_OR_FIGURES)
    titles = lines.filter(entries)
    pages = titles.str.extract("[0-9]{1,3}$", 0).fill_null(titles.str.extract("^[0-9]{1,3}", 0)).cast(pl.Int32)
    steps = pl.repeat(-1, len(lines), dtype=pl.Int32, eager=True).scatter(
        entries.arg_true(), pages.diff().fill_null(-1)
    )
    rising = steps.is_between(0, 30)
    dense = (_nearby(rising) >= 5) & (_nearby(rising & (steps != 1)) >= 2)
    return (entries & (_nearby(dense) > 0)) | (dense & (lines.str.len_bytes() < 60))


def _nearby(marks: pl.Series) -> pl.Series:
    return marks.cast(pl.Int32).rolling_sum(9, center=True, min_samples=1)
