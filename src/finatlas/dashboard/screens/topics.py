"""The topics around a text."""

import polars as pl
import streamlit as st

from finatlas.dashboard.downloads import offer_scene, offer_table
from finatlas.dashboard.session import Session
from finatlas.dashboard.widgets import draw_terms, pick_row

_GROUPS = list(range(2, 21))
_NARROW = st.column_config.Column(width=60, pinned=True)


def show(session: Session) -> None:
    st.header("Topics", anchor=False)
    box = st.container(horizontal=True, vertical_alignment="bottom")
    text = box.text_input(
        "Around all terms that contain", placeholder="corrupción", **session.bind("q", clears=["with"])
    ).strip()
    at_most = box.selectbox("Topics at most", _GROUPS, width=130, **session.bind("k", 10, _GROUPS))
    if not text:
        st.caption("The neighbours of those terms are split into the groups that hold together best.")
        return
    found = session.atlas.topics(text, session.within, at_most)
    summary = found.terms.group_by("topic", maintain_order=True).agg(
        pl.col("term").head(6).str.join(", ").alias("most central terms"), pl.first("id"), size=pl.len()
    )
    columns = {"topic": _NARROW, "size": _NARROW, "id": None}
    if row := pick_row(summary, "topics", column_config=columns, height="content"):
        session.go("explore", term=row["id"])
    beyond = f" {found.left_out:,} weaker neighbours are left out." * bool(found.left_out)
    st.caption(f"{len(found.terms):,} terms and {found.edges:,} links; spin-glass energy {found.energy:.3f}.{beyond}")
    scene = session.atlas.views.topics(text, session.within, at_most=at_most)
    with st.container(horizontal=True):
        offer_scene(scene)
        offer_table(found.terms, f"topics around {text}")
    draw_terms(session, scene, "topics-figure")
