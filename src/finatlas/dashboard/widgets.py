"""Pieces that several pages show."""

from collections.abc import Callable
from functools import partial
from typing import Any

import polars as pl
import streamlit as st

from finatlas.dashboard.downloads import offer_table
from finatlas.dashboard.drawing import EdgeClick, NodeClick, draw
from finatlas.dashboard.session import Session
from finatlas.dashboard.text import literal, show_passages
from finatlas.exports.scene import Scene
from finatlas.queries.passages import Passages
from finatlas.workspace.slices import Slice

_PAGE = 10


def pick_row(table: pl.DataFrame, key: str, **options: Any) -> dict[str, Any] | None:
    """Show a table, and return the row whose cell was clicked, on the one run that follows."""
    turn = st.session_state.setdefault(f"{key}-turn", 0)
    event = st.dataframe(
        table, key=f"{key}-{turn}", on_select="rerun", selection_mode="single-cell", hide_index=True, **options
    )
    rows = [row for row, _ in event.selection.cells if row < len(table)]
    if not rows:
        return None
    st.session_state[f"{key}-turn"] += 1  # a new key clears the selection
    return table.row(rows[0], named=True)


def share(label: str | None = None, most: float = 1.0) -> Any:
    """A column of a table, drawn as bars."""
    return st.column_config.ProgressColumn(label, width=100, format="%.2f", min_value=0.0, max_value=float(most or 1.0))


def show_edge(session: Session, source: str, target: str) -> None:
    """Note the clicked line in the URL, where the rest of this run of the page finds it."""
    session.set(**{"with": [source, target]})
    st.toast("The passages behind that line are below the figure.")


def draw_terms(session: Session, scene: Scene, key: str, within: Slice | None = None) -> None:
    """A figure whose terms open their community, and whose lines open their passages below it."""
    match draw(scene, key):
        case NodeClick(id=term):
            session.go("explore", term=term)
        case EdgeClick(source=source, target=target):
            show_edge(session, source, target)
    pair = scene.nodes.filter(pl.col("id").is_in(session.values("with")))
    if len(pair) == 2:
        names = " and ".join(f"“{label}”" for label in pair["label"])
        st.subheader(literal(f"Passages with {names}"), anchor=False)
        passage_list(partial(session.atlas.passages, pair["id"].to_list(), within or session.within), names, key)


def passage_list(fetch: Callable[[int | None, int], Passages], name: str, place: str = "") -> None:
    """Passages ten at a time, beside their counts by document. `fetch` takes a limit and how many to skip."""
    key = f"passages-{place}-{name}"
    found = fetch(_PAGE, _PAGE * (st.session_state.get(key, 1) - 1))
    pages = max(1, -(-found.total // _PAGE))
    if st.session_state.get(key, 1) > pages:  # the slice has shrunk
        st.session_state[key], found = 1, fetch(_PAGE, 0)
    st.caption(found.summary)
    if not found.total:
        return
    text, counts = st.columns([3, 2], gap="medium")
    with text:
        show_passages(found.rows, found.pattern)
        if pages > 1:
            st.number_input(f"Page, of {pages:,}", 1, pages, key=key, width=160)
    with counts:
        st.dataframe(found.by_document["passages", "document"], hide_index=True)
        offer_table(
            lambda: fetch(None, 0).rows, f"passages {name}", key=f"export-passages-{place}", label="Export passages"
        )
