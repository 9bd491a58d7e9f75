"""Two slices side by side, and trends by company and year."""

import polars as pl
import streamlit as st

from finatlas.atlas.comparison import rest_of
from finatlas.dashboard.downloads import offer_chart, offer_scene, offer_table
from finatlas.dashboard.drawing import CellClick, draw
from finatlas.dashboard.filters import slice_filters
from finatlas.dashboard.session import Session
from finatlas.dashboard.text import literal
from finatlas.dashboard.widgets import draw_terms
from finatlas.workspace.slices import Slice

_VIEWS = ["Terms", "Concepts", "A term's community", "Trend"]
_BARS = 15


def show(session: Session) -> None:
    st.header("Compare", anchor=False)
    view = st.segmented_control(
        "View", _VIEWS, required=True, label_visibility="collapsed", **session.bind("view", "Terms", _VIEWS)
    )
    if view == "Trend":
        _trend(session)
        return
    first, second = _slices(session)
    if not first.filters:
        st.info("Choose the first slice: a sector, say. Unless you choose a second, it is compared with the rest.")
    elif view == "A term's community":
        _communities(session, first, second if second.filters else rest_of(first))
    else:
        _distinctive(session, view, first, second if second.filters else rest_of(first))


def _slices(session: Session) -> tuple[Slice, Slice]:
    chosen = []
    for column, prefix, name in zip(st.columns(2), ("first_", "second_"), ("First slice", "Second slice"), strict=True):
        with column.container(border=True, gap="xsmall"):
            st.caption(name)
            with st.container(horizontal=True, gap="xsmall"):
                chosen.append(slice_filters(session, prefix, width=150))
    return chosen[0] if chosen[0].filters else session.within, chosen[1]


def _distinctive(session: Session, view: str, first: Slice, second: Slice) -> None:
    comparison = session.atlas.comparison
    found = (comparison.terms if view == "Terms" else comparison.concepts)(first, second, None)
    if found.is_empty():
        st.info("Nothing differs significantly between these slices.")
        return
    chart = comparison.bar_chart(found.filter(pl.int_range(pl.len()).over("side") < _BARS), first, second)
    if isinstance(event := draw(chart, "distinctive"), CellClick):
        clicked = event.row.get("term")
        session.show(view="A term's community", term=clicked) if clicked else session.show(
            view="Trend", concept=event.row["concept"]
        )
    with st.container(horizontal=True):
        offer_chart(chart)
        offer_table(found, f"distinctive {view}")
    st.dataframe(found.drop("id", strict=False).with_columns(pl.selectors.float().round(2)), hide_index=True)


def _communities(session: Session, first: Slice, second: Slice) -> None:
    term = st.text_input("Term", width=400, **session.bind("term", clears=["with"])).strip()
    if not term:
        return
    comparison = session.atlas.comparison
    for column, name, within in zip(st.columns(2), ("first", "second"), (first, second), strict=True):
        with column:
            scene = session.atlas.views.community(comparison.counterpart(term, within), within, 20)
            draw_terms(session, scene, name, within)
            offer_scene(scene, key=f"export-{name}")
    members = comparison.communities(term, first, second)
    names = {"first": f"Only in {first}", "both": "In both", "second": f"Only in {second}"}
    for column, (side, name) in zip(st.columns(3), names.items(), strict=True):
        column.caption(literal(name))
        column.dataframe(members.filter(side=side).select("term"), hide_index=True, height=320)
    offer_table(members, f"communities of {term}")


def _trend(session: Session) -> None:
    comparison, chosen = session.atlas.comparison, session.values("terms")
    common = session.atlas.terms(session.within, order="frequency", limit=3000)["term"].unique(maintain_order=True)
    options, concepts = list(dict.fromkeys([*chosen, *common])), comparison.concept_names()
    left, right = st.columns(2)
    terms = left.multiselect("Terms", options, accept_new_options=True, **session.bind("terms", []))
    concepts = right.multiselect("Concepts", concepts, **session.bind("concept", [], concepts))
    if not terms and not concepts:
        st.caption("Choose terms or concepts to count by company and year, in the sidebar's slice.")
        return
    trend = comparison.trend(terms, concepts, session.within)
    if trend["year"].drop_nulls().len():
        chart = comparison.line_chart(trend, session.within)
        draw(chart, "trend")
        offer_chart(chart)
    measure = st.segmented_control("Show", ["per 10,000 words", "mentions"], default="per 10,000 words", required=True)
    cells = trend.sort("year", nulls_last=True).select(
        "item",
        "company",
        pl.col("year").cast(pl.String).fill_null("no year"),
        value=pl.col("count") if measure == "mentions" else pl.col("per_10k_words").round(1),
    )
    st.dataframe(
        cells.pivot("year", index=["item", "company"], values="value").sort("item", "company"),
        hide_index=True,
        placeholder="",
    )
    offer_table(trend, "trend")
