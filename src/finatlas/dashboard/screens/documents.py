"""The corpus: upload and remove documents, and correct what was guessed about them."""

from collections.abc import Callable

import polars as pl
import streamlit as st

from finatlas.atlas import Atlas
from finatlas.dashboard.downloads import offer_table
from finatlas.dashboard.session import Session

_EDITABLE = ("company", "year", "sector", "kind", "title")
_TURN = "documents-turn"


def show(session: Session) -> None:
    st.header("Documents", anchor=False)
    is_empty = session.atlas.workspace.catalogue().generation is None
    if is_empty:
        st.write("The workspace is empty. Add reports, filings or contracts in Spanish, English or French.")
    if not session.read_only:
        _upload(session, is_empty)
    if not is_empty:
        _table(session)


def _finish(session: Session, work: Callable[[Atlas], object] | None = None) -> None:
    if work:
        session.update(work)
    st.session_state[_TURN] = st.session_state.get(_TURN, 0) + 1  # new keys empty the widgets
    session.go("documents")  # an empty workspace shows this screen on every page


def _upload(session: Session, is_empty: bool) -> None:
    label = "PDF, HTML, DOCX, Markdown, text, EDGAR filings or ZIP archives"
    files = st.file_uploader(label, accept_multiple_files=True, key=f"upload-{st.session_state.get(_TURN)}")
    row = st.container(horizontal=True, vertical_alignment="center")
    pressed = row.button("Add to the graph", type="primary", disabled=not files)
    if is_empty and row.button("Try the sample"):
        _finish(session, lambda atlas: atlas.add_sample())
    anonymise = session.atlas.workspace.settings().anonymise
    if anonymise:
        row.caption("This workspace replaces personal data before anything is stored.")
    elif is_empty:
        anonymise = row.checkbox("Anonymise this workspace, for good")
    contents = {file.name: file.getvalue() for file in files} if pressed else {}
    if contents and len(contents) < len(files):
        st.error("Two of these files have the same name. Rename one, or put them in folders in a ZIP archive.")
    elif contents:
        _finish(session, lambda atlas: atlas.upload(contents, anonymise=anonymise))


def _table(session: Session) -> None:
    documents = session.atlas.documents(session.within)
    shown = documents.select("name", pl.col("guessed").list.join(", "), *_EDITABLE[:4], "language", "pages", "title")
    columns = {
        "year": st.column_config.NumberColumn(format="%d", min_value=1000, max_value=2999, step=1),
        "guessed": st.column_config.Column(help="These fields were guessed. Correct them, or confirm them."),
        "chosen": st.column_config.CheckboxColumn("", width=40, pinned=True),
    }
    if session.read_only:
        st.dataframe(shown, hide_index=True, column_config=columns, placeholder="")
        offer_table(documents, "documents")
        return
    key = f"documents-{st.session_state.get(_TURN)}-{hash(tuple(shown['name']))}"
    edited = st.data_editor(
        shown.select(pl.lit(False).alias("chosen"), pl.all()),
        key=key,
        height=min(740, 75 + 35 * len(shown)),
        hide_index=True,
        column_config=columns,
        disabled=("name", "guessed", "language", "pages"),
        placeholder="",
    )
    edits = {
        shown["name"][int(row)]: fields
        for row, changed in st.session_state[key]["edited_rows"].items()
        if (fields := {field: value for field, value in changed.items() if field in _EDITABLE})
    }
    _actions(session, edits, edited.filter("chosen").cast({"year": pl.Int32}))
    offer_table(documents, "documents")


def _actions(session: Session, edits: dict[str, dict], chosen: pl.DataFrame) -> None:
    row = st.container(horizontal=True)
    if row.button("Save corrections", disabled=not edits):
        session.atlas.describe_documents(edits)
        _finish(session)
    if row.button("Confirm the chosen", disabled=chosen.is_empty(), help="What was guessed about them is right."):
        session.atlas.describe_documents({each.pop("name"): each for each in chosen["name", *_EDITABLE[:4]].to_dicts()})
        _finish(session)
    with row.popover("Remove the chosen", disabled=chosen.is_empty()):
        st.write(f"This takes {len(chosen)} documents out of the graph. Your own files stay where they are.")
        pressed = st.button("Remove", type="primary")
    if pressed:
        _finish(session, lambda atlas: atlas.remove(chosen["name"]))
