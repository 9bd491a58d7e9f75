"""Who says what on ESG: a heat map whose cells open their sentences."""

from typing import Any

import polars as pl
import streamlit as st

from finatlas.atlas.esg import GROUPINGS
from finatlas.dashboard.downloads import offer_chart, offer_table
from finatlas.dashboard.drawing import CellClick, draw
from finatlas.dashboard.session import Session
from finatlas.dashboard.text import literal, show_passages
from finatlas.exports.charts import MOST_COLUMNS
from finatlas.loader.concepts.taxonomy import ESG
from finatlas.queries.passages import spelling_pattern

_PAGE = 10
_CELL = ("concept", "of")
_PILLARS = "Pillars"
_CONCEPTS = "Concepts"


def show(session: Session) -> None:
    esg, within = session.atlas.esg, session.within
    st.header("Who says what", anchor=False)
    choices = {_CONCEPTS: ESG, _PILLARS: ESG} | {f"Taxonomy: {name}": name for name in esg.taxonomies() if name != ESG}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        rows = st.selectbox("Rows", list(choices), width=220, **session.bind("rows", _CONCEPTS, list(choices), _CELL))
        by = st.selectbox(
            "Columns", GROUPINGS, format_func=str.title, width=220, **session.bind("by", "company", GROUPINGS, _CELL)
        )
        rates = (
            esg.pillar_rates(within, by=by) if rows == _PILLARS else esg.rates(within, by=by, taxonomy=choices[rows])
        )
        shown = _page_of_columns(session, rates, by)
        chart = esg.heat_map(shown, within)
        offer_chart(chart)
        offer_table(rates, f"ESG rates by {by}")
    if not rates["sentences"].sum():
        st.info("No sentence in these documents is about any of these concepts. Widen the filters, or add reports.")
        return
    figure, evidence = st.columns([3, 2], gap="medium")
    with figure:
        if isinstance(click := draw(chart, "esg"), CellClick):
            session.show(concept=click.row["concept"], of=click.row[by])
    with evidence:
        cell = rates.filter(pl.col("concept") == session.value("concept"), pl.col(by) == session.value("of"))
        if cell.is_empty():
            st.caption("Click a cell to read its sentences.")
        else:
            _show_sentences(session, cell.row(0, named=True), by, choices[rows])


def _page_of_columns(session: Session, rates: pl.DataFrame, by: str) -> pl.DataFrame:
    """A figure has room for only so many columns. Those with the most words come first."""
    groups = rates[by].unique(maintain_order=True)
    if len(groups) <= MOST_COLUMNS:
        return rates
    starts = range(0, len(groups), MOST_COLUMNS)
    start = st.selectbox(
        f"Of {len(groups):,}, longest first",
        starts,
        format_func=lambda start: f"{start + 1} to {min(start + MOST_COLUMNS, len(groups))}",
        width=170,
        **session.bind("from", 0, starts),
    )
    return rates.filter(pl.col(by).is_in(groups.slice(start, MOST_COLUMNS).implode()))


def _show_sentences(session: Session, cell: dict[str, Any], by: str, taxonomy: str) -> None:
    name, count = f"{cell['concept']}: {cell[by]}", cell["sentences"]

    def fetch(limit: int | None = None, skip: int = 0) -> pl.DataFrame:
        return session.atlas.esg.sentences(f"{taxonomy}:{cell['concept']}", within, limit, cell[by], skip=skip, by=by)

    within, pages = session.within, -(-count // _PAGE)  # the export is made outside the page's run
    st.subheader(literal(name), anchor=False)
    noun = "sentence" if count == 1 else "sentences"
    st.caption(f"{count:,} {noun} in {cell['words']:,} words: {cell['per_10k_words']:g} per 10,000")
    if not count:
        return
    key = f"esg-page-{name}-{pages}"
    found = fetch(_PAGE, _PAGE * (st.session_state.get(key, 1) - 1))
    show_passages(found, _pattern(session, found["terms"].explode().drop_nulls()))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if pages > 1:
            st.number_input(f"Page, of {pages:,}", 1, pages, key=key, width=160)
        offer_table(fetch, f"sentences {name}", key="esg-sentences", label="Export sentences")


def _pattern(session: Session, terms: pl.Series) -> str | None:
    """Matches the forms of the terms that link the sentences to their concept."""
    known = session.atlas.network().terms.filter(pl.col("id").is_in(terms.implode()))
    forms = known["forms"].explode().drop_nulls().to_list()
    return spelling_pattern(forms) if forms else None
