"""Review terms in bulk, with a concordance beside the table."""

import re
from collections.abc import Callable
from functools import partial

import polars as pl
import streamlit as st

from finatlas.atlas.review import ORDERS, describe_decision
from finatlas.dashboard.downloads import offer_table
from finatlas.dashboard.screens.glossary import saved_upload
from finatlas.dashboard.session import Session
from finatlas.dashboard.text import literal, show_passages
from finatlas.errors import FinatlasError
from finatlas.loader.glossary.entries import STATUSES
from finatlas.loader.languages.folding import LANGUAGES
from finatlas.loader.rows import Row
from finatlas.workspace.decisions import Decision

_ROWS = 1000
_HEIGHT = 600
_TURN, _FOCUS, _TICKED, _CELLS = "review-turn", "review-focus", "review-ticked", "review-cells"


def show(session: Session) -> None:
    st.header("Review", anchor=False)
    terms = _filtered(session)
    listed, beside = st.columns([3, 2], gap="medium")
    with listed:
        actions = st.container(horizontal=True, gap="xsmall", vertical_alignment="center")
        ticked = _table(terms.head(_ROWS))
        more = f"; the first {_ROWS:,} are shown" * (len(terms) > _ROWS)
        st.caption(f"{len(terms):,} terms{more}. {len(ticked):,} ticked. Click a term to read its passages.")
    if not session.read_only:
        with actions:
            _bulk_actions(session, ticked)
    focus = session.atlas.review.current().row(st.session_state.get(_FOCUS, ""))
    if focus or len(terms):
        with beside:
            _details(session, focus or terms.row(0, named=True))
    with listed, st.container(horizontal=True, gap="xsmall"):
        offer_table(partial(session.atlas.review.sheet, terms), "terms to review", label="Export as a sheet")
        if not session.read_only:
            _import_sheet(session)
            _add_term(session)


def _filtered(session: Session) -> pl.DataFrame:
    communities = dict(session.atlas.communities.table()["id", "label"].iter_rows())
    statuses, languages = [*STATUSES, "all"], ["all", *LANGUAGES]
    with st.container(horizontal=True, gap="xsmall"):
        containing = st.text_input("Containing", **session.bind("q"))
        status = st.selectbox("Status", statuses, width=135, **session.bind("status", "candidate", statuses))
        language = st.selectbox("Language", languages, width=100, **session.bind("in", "all", languages))
        community = st.selectbox(
            "Community",
            ["all", *communities],
            format_func=lambda key: communities.get(key, key),
            **session.bind("community", "all", ["all", *communities]),
        )
        least = st.number_input("Frequency from", 0, width=125, **session.bind("least", 0))
        order = st.selectbox("Order", ORDERS, width=135, **session.bind("order", "termhood", ORDERS))
    terms = session.atlas.review.terms(
        session.within,
        status=None if status == "all" else status,
        containing=containing,
        community=None if community == "all" else community,
        minimum_frequency=least,
        order=order,
    )
    return terms if language == "all" else terms.filter(language=language)


def _table(terms: pl.DataFrame) -> pl.DataFrame:
    """Give the ticked rows. The term last clicked or ticked gets the focus."""
    state = st.session_state
    event = st.dataframe(
        terms.select("term", "status", "language", "frequency", "termhood", pl.col("forms").list.join("; ")),
        # Ticks are row numbers, so they must not outlive these rows.
        key=f"review-{state.get(_TURN)}-{hash(tuple(terms['id']))}",
        on_select="rerun",
        selection_mode=["multi-row", "single-cell"],
        hide_index=True,
        height=_HEIGHT,
        placeholder="",
        column_config={
            "term": st.column_config.Column(width=230),
            "language": st.column_config.Column("in", width=36),
            "termhood": st.column_config.NumberColumn(format="%.2f"),
        },
    )
    ticked, clicked = list(event.selection.rows), [row for row, _ in event.selection.cells]
    news = [
        row for rows, name in ((ticked, _TICKED), (clicked, _CELLS)) for row in rows if row not in state.get(name, ())
    ]
    if len(set(news)) == 1:
        state[_FOCUS] = terms["id"][news[0]]
    state[_TICKED], state[_CELLS] = set(ticked), set(clicked)
    return terms[ticked]


def _bulk_actions(session: Session, ticked: pl.DataFrame) -> None:
    review, ids = session.atlas.review, ticked["id"].to_list()
    for label, act in (("Accept", review.accept), ("Reject", review.reject), ("Reopen", review.reopen)):
        if st.button(label, type="primary" if label == "Accept" else "secondary", disabled=not ids):
            _decide(partial(act, ids), is_done=True)
    with st.popover("Merge", disabled=len(ids) < 2, key=f"merge-{st.session_state.get(_TURN)}"):
        labels = dict(ticked.sort("frequency", descending=True, nulls_last=True)["id", "term"].iter_rows())
        into = st.selectbox("The term that stays", labels, format_func=labels.__getitem__, width=300)
        if st.button("Merge the ticked terms", type="primary", disabled=len(ids) < 2):
            _decide(partial(review.merge, ids, into), focus=into)
    if decisions := session.atlas.decisions("term"):
        label = literal(f"Undo: {describe_decision(decisions[-1])}")
        if st.button(label, icon=":material/undo:", type="tertiary"):
            _decide(partial(session.atlas.undo, decisions[-1]))


def _details(session: Session, term: Row) -> None:
    st.subheader(literal(term["term"]), anchor=False)
    counted = "counted at the next Apply" if term["frequency"] is None else f"frequency {term['frequency']:,}"
    st.caption(literal(" · ".join([term["status"], counted, "; ".join(term["forms"][:8])]).rstrip(" ·")))
    if term["definition"]:
        st.text(term["definition"] + (f" ({term['source']})" if term["source"] else ""))
    if not session.read_only:
        with st.container(horizontal=True, gap="xsmall"):
            _edit(session, term)
            _split(session, term)
    lines = session.atlas.review.concordance(term["id"], session.within)
    with st.container(height=_HEIGHT - 100, border=False):
        if lines.is_empty():
            st.caption("No passage in this slice has it.")
        pattern = "|".join(map(re.escape, sorted(set(lines["match"]), key=len, reverse=True)))
        text = pl.concat_str("before", "match", "after")
        show_passages(lines.with_columns(text=text), rf"(?<!\w)(?:{pattern})(?!\w)")


def _edit(session: Session, term: Row) -> None:
    key = f"{st.session_state.get(_TURN)}-{term['id']}"
    with st.popover("Rename or define", key=f"edit-{key}"), st.form(f"form-{key}", border=False, width=420):
        label = st.text_input("Label", term["term"])
        definition = st.text_area("Definition", term["definition"] or "")
        source = st.text_input("Source", term["source"] or "")
        if st.form_submit_button("Save", type="primary"):
            edit = partial(session.atlas.review.edit, term["id"], label=label, definition=definition, source=source)
            _decide(edit, focus=term["id"])


def _split(session: Session, term: Row) -> None:
    key = f"{st.session_state.get(_TURN)}-{term['id']}"
    with st.popover("Split", disabled=len(term["forms"]) < 2, key=f"split-{key}"):
        st.caption("Forms that are another term")
        forms = [form for form in term["forms"] if st.checkbox(literal(form), key=f"form-{key}-{form}")]
        if st.button("Split them off", type="primary", disabled=not forms):
            _decide(partial(session.atlas.review.split, term["id"], forms), focus=term["id"])


def _import_sheet(session: Session) -> None:
    turn = st.session_state.get(_TURN)
    with st.popover("Import a sheet", icon=":material/upload:", key=f"import-{turn}"):
        file = st.file_uploader("A sheet with its decisions filled in", key=f"sheet-{turn}", width=420)
        if file and st.button("Import the decisions", type="primary"):
            with saved_upload(file) as path:
                _decide(partial(session.atlas.review.import_sheet, path), is_done=True)


def _add_term(session: Session) -> None:
    turn = st.session_state.get(_TURN)
    with (
        st.popover("Add a term", icon=":material/add:", key=f"add-{turn}"),
        st.form(f"new-{turn}", border=False, width=320),
    ):
        text = st.text_input("Phrase")
        spoken = session.atlas.review.current().table["language"].mode().sort().first()
        language = st.radio("In", LANGUAGES, LANGUAGES.index(str(spoken or "es")), horizontal=True)
        if st.form_submit_button("Add", type="primary"):
            _decide(partial(session.atlas.review.add, text, language))


def _decide(make: Callable[[], Decision | None], *, focus: str | None = None, is_done: bool = False) -> None:
    """Make a decision and draw the page again. One that is refused leaves the page, and what was typed, as it is."""
    try:
        decision = make()
    except FinatlasError as error:
        st.error(literal(error))
        return
    if decision is None:
        st.info("That changes nothing.")
        return
    st.session_state[_FOCUS] = "" if is_done else focus or decision.targets[0]
    st.session_state[_TURN] = st.session_state.get(_TURN, 0) + 1  # new keys empty the widgets and close the menus
    st.rerun()
