"""A read-only Cypher console, with the schema beside it."""

import html
import json
from typing import Any

import streamlit as st

from finatlas.atlas.console import ROW_CAP, SECONDS
from finatlas.dashboard.downloads import offer_scene, offer_table
from finatlas.dashboard.drawing import draw
from finatlas.dashboard.session import Session
from finatlas.dashboard.text import literal
from finatlas.errors import FinatlasError, WrongCall
from finatlas.queries.console import QueryResult

_RESULT = "cypher-result"


def show(session: Session) -> None:
    st.header("Cypher", anchor=False)
    console, schema = st.columns([5, 2], gap="medium")
    with schema:
        _schema(session)
    with console:
        try:
            _console(session)
        except FinatlasError as error:
            st.error("The query did not run.")
            st.code(str(error), language=None, wrap_lines=True)


def _console(session: Session) -> None:
    queries = session.atlas.console.queries()
    chosen = session.bind("named", "neighbours", list(queries), clears=("query", "parameters"))
    named = queries[
        st.selectbox(
            "Start from", list(queries), format_func=lambda name: f"{name}: {queries[name].description}", **chosen
        )
    ]
    query = session.value("query", named.cypher)
    given = session.value("parameters", json.dumps(named.parameters, ensure_ascii=False))
    with st.form("cypher", border=False):
        query = st.text_area("Query", query, height="content")
        given = st.text_input("Parameters, as JSON", given)
        row = st.container(horizontal=True, vertical_alignment="center")
        pressed = row.form_submit_button("Run", type="primary")
        row.caption(f"Read-only; {SECONDS:g} seconds and {ROW_CAP:,} rows at most.")
    if pressed:  # a link fills the console in, but only a person runs it
        session.set(query=query, parameters=given or "{}")
        st.session_state.pop(_RESULT, None)
        st.session_state[_RESULT] = (query, session.atlas.console.run(query, _parsed(given)))
    ran, result = st.session_state.get(_RESULT, ("", None))
    if result and ran == query:
        _result(session, result)
    if not session.read_only:
        _keeping(session, named.name, query, given)


def _parsed(given: str) -> dict[str, Any]:
    try:
        return dict(json.loads(given or "{}"))
    except (ValueError, TypeError) as error:
        raise WrongCall('The parameters are not a JSON object. Write them like {"term": "deuda neta"}.') from error


def _result(session: Session, result: QueryResult) -> None:
    if result.truncated:
        st.warning(f"Only the first {len(result.rows):,} rows are shown. `finatlas cypher --limit` gives more.")
    scene = session.atlas.console.scene(result)
    if scene and st.segmented_control("Show as", ["Graph", "Table"], default="Graph", required=True) == "Graph":
        draw(scene, "result")
        offer_scene(scene)
        return
    st.caption(f"{len(result.rows):,} rows")
    st.dataframe(result.table, hide_index=True)
    offer_table(result.table, "query result")


def _keeping(session: Session, named: str, query: str, given: str) -> None:
    row = st.container(horizontal=True)
    with row.popover("Save this query"), st.form("save", border=False, clear_on_submit=True):
        name = st.text_input("Name")
        pressed = st.form_submit_button("Save")
    if pressed:
        saved = session.atlas.console.save(name, query, _parsed(given))
        session.show(named=saved.targets[0], query=None, parameters=None)
    if named in session.atlas.console.saved() and row.button(literal(f"Delete “{named}”")):
        session.atlas.console.delete(named)
        session.show(named=None)


def _schema(session: Session) -> None:
    st.caption("Schema")
    lines = (
        f"<p style='font-size:.8rem;margin:0 0 .5rem'><code>{html.escape(pattern)}</code> {count:,}<br>"
        f"{html.escape(', '.join(properties))}</p>"
        for pattern, count, properties in session.atlas.console.schema().iter_rows()
    )
    st.container(height=760).html("".join(lines))
