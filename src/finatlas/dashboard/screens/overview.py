"""The map of all communities, down to one community's terms and documents."""

import polars as pl
import streamlit as st

from finatlas.dashboard.downloads import offer_scene, offer_table
from finatlas.dashboard.drawing import NodeClick, draw
from finatlas.dashboard.session import Session
from finatlas.dashboard.widgets import draw_terms, pick_row

_SIZES = [15, 25, 40, 60]
_COLOURS = ["theme", "concept"]


def show(session: Session) -> None:
    if community := session.value("community"):
        _one(session, community)
    else:
        _all(session)


def _all(session: Session) -> None:
    st.header("Communities", anchor=False)
    table = session.atlas.communities.table(session.within)
    if table.is_empty():
        st.info("No terms share enough paragraphs yet. Add more documents, or widen the slice.")
        return
    size = st.selectbox("Communities drawn", _SIZES, width=160, **session.bind("size", 25, _SIZES))
    figure, listing = st.columns([5, 2], gap="medium")
    with figure:
        scene = session.atlas.views.overview(session.within, size)
        if isinstance(event := draw(scene, "overview"), NodeClick):
            session.show(community=event.id)
        offer_scene(scene)
    with listing:
        if row := pick_row(table, "communities", column_order=("size", "label"), height=560):
            session.show(community=row["id"])
        offer_table(table, "communities")
    if st.toggle("Statistics of the network", **session.bind("statistics", False)):
        _statistics(session)


def _statistics(session: Session) -> None:
    figures = session.atlas.statistics(session.within)
    about = "about " * figures.sampled
    row = st.container(horizontal=True)
    row.metric("Terms with links", f"{figures.nodes:,}")
    row.metric("Links", f"{figures.edges:,}")
    row.metric("Clustering coefficient", f"{about}{figures.clustering_coefficient:.2f}")
    row.metric("Mean path length", f"{about}{figures.mean_path_length:.2f}")
    degrees = pl.DataFrame(list(figures.degree_distribution.items()), ["degree", "terms"], orient="row")
    axes = {
        axis: {"field": field, "type": "quantitative", "scale": {"type": "log"}}
        for axis, field in (("x", "degree"), ("y", "terms"))
    }
    st.vega_lite_chart(degrees, {"mark": "point", "encoding": axes, "title": "Degree distribution"}, height=300)
    offer_table(degrees, "degree distribution")


def _one(session: Session, community: str) -> None:
    communities, within = session.atlas.communities, session.within
    box = st.container(horizontal=True, vertical_alignment="bottom")
    with box:
        session.link("overview", "All communities")
    colour = box.selectbox("Colour by", _COLOURS, width=150, **session.bind("colour", "theme", _COLOURS))
    if not session.read_only:
        with box.popover("Rename"), st.form("rename", border=False, clear_on_submit=True):
            name = st.text_input("New name")
            if st.form_submit_button("Save"):
                communities.rename(community, name)
    terms = communities.terms(community, within)
    if terms.is_empty():
        st.info("None of this community's terms occurs in the slice.")
        return
    figure, listing = st.columns([5, 2], gap="medium")
    with figure:
        scene = session.atlas.views.group(community, within, colour_by=colour)
        draw_terms(session, scene, "community")
        offer_scene(scene)
    with listing:
        if row := pick_row(terms, "terms", column_order=("term", "frequency"), height=320):
            session.go("explore", term=row["id"])
        offer_table(terms, "terms of the community")
        st.subheader("Top documents", anchor=False)
        documents = communities.documents(community, within)
        st.dataframe(documents["document", "mentions"], hide_index=True, height=min(280, 38 + 35 * len(documents)))
        offer_table(documents, "documents of the community")
