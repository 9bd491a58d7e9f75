"""Import glossaries, see how they match the corpus, and export the terms."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from finatlas.atlas.glossary import OUTCOMES
from finatlas.dashboard.downloads import offer_table
from finatlas.dashboard.session import Session
from finatlas.dashboard.text import literal
from finatlas.errors import FinatlasError
from finatlas.exports.glossary.files import glossary_bytes
from finatlas.loader.glossary.entries import STATUSES
from finatlas.loader.languages.folding import LANGUAGES

_FORMATS = {"xlsx": "Excel", "csv": "CSV", "tbx": "TBX", "rdf": "SKOS as RDF/XML", "ttl": "SKOS as Turtle"}
_MEANINGS = {
    "matched": "In the glossary and in the corpus.",
    "absent": "In the glossary, and not in the corpus.",
    "waiting": "In the glossary, and looked for at the next Apply.",
    "new": "In the corpus, and not in the glossary.",
}
_TURN = "glossary-turn"


def show(session: Session) -> None:
    st.header("Glossaries", anchor=False)
    importing, exporting = st.columns(2, gap="medium")
    with exporting:
        _export(session)
    if not session.read_only:
        with importing:
            _import(session)
    _report(session)


@contextmanager
def saved_upload(file: UploadedFile) -> Iterator[Path]:
    """An upload as a file of the same name, for the length of the block."""
    with TemporaryDirectory(prefix="finatlas-") as folder:
        path = Path(folder) / PurePosixPath(file.name.replace("\\", "/")).name
        path.write_bytes(file.getvalue())
        yield path


def _import(session: Session) -> None:
    st.subheader("Import", anchor=False)
    file = st.file_uploader("CSV, Excel, TBX or SKOS", key=f"glossary-{st.session_state.get(_TURN)}")
    row = st.container(horizontal=True, vertical_alignment="bottom")
    language = row.selectbox("Language, if the file names none", LANGUAGES, None, placeholder="Detect", width=230)
    if row.button("Import", type="primary", disabled=not file) and file:
        try:
            with saved_upload(file) as path:
                origin = f"uploads/{path.name}"
                session.update(lambda atlas: atlas.glossary.import_file(path, language, apply=False, origin=origin))
        except FinatlasError as error:
            st.error(literal(error))
            return
        st.session_state[_TURN] = st.session_state.get(_TURN, 0) + 1  # a new key empties the uploader
        session.show(glossary=None, outcome=None)


def _export(session: Session) -> None:
    st.subheader("Export", anchor=False)
    communities = dict(session.atlas.communities.table()["id", "label"].iter_rows())
    left, right = st.columns(2)
    entries = partial(
        session.atlas.glossary.entries,
        statuses=left.multiselect("Status", STATUSES, placeholder="All but rejected"),
        languages=right.multiselect("Language", LANGUAGES, placeholder="All"),
        community=st.selectbox("Community", communities, None, communities.__getitem__, placeholder="All"),
        imported=st.checkbox("Only imported entries"),
    )

    def content(file_format: str) -> bytes:
        return glossary_bytes(entries(), file_format)

    with st.container(horizontal=True, gap="xsmall"):
        for file_format, label in _FORMATS.items():
            st.download_button(label, partial(content, file_format), f"glossary.{file_format}", on_click="ignore")


def _report(session: Session) -> None:
    imports = {row["decision"]: row for row in session.atlas.glossary.imports().reverse().iter_rows(named=True)}
    if not imports:
        return
    st.subheader("Against the corpus", anchor=False)
    row = st.container(horizontal=True, vertical_alignment="bottom")
    chosen = row.selectbox(
        "Glossary",
        imports,
        format_func=lambda number: f"{imports[number]['glossary']} ({imports[number]['entries']:,} entries)",
        width=420,
        **session.bind("glossary", next(iter(imports)), list(imports)),
    )
    decision = next(each for each in session.atlas.decisions("glossary") if each.id == chosen)
    if not session.read_only and row.button("Undo this import"):
        session.atlas.undo(decision)
        session.show(glossary=None, outcome=None)
    report = session.atlas.glossary.report(decision)
    counts = {outcome: count for outcome in OUTCOMES if (count := (report["outcome"] == outcome).sum())}
    if not counts:
        st.info("It has no term in Spanish, English or French. Its entries are kept for export.")
        return
    if decision in session.atlas.pending():
        st.info("Press Apply in the sidebar to match it in the corpus, fold its synonyms and link its translations.")
    outcome = st.segmented_control(
        "Outcome",
        counts,
        format_func=lambda outcome: f"{counts[outcome]:,} {outcome}",
        required=True,
        label_visibility="collapsed",
        **session.bind("outcome", next(iter(counts)), list(counts)),
    )
    st.caption(_MEANINGS[outcome])
    st.dataframe(report.filter(outcome=outcome).drop("outcome", "id"), hide_index=True, placeholder="")
    offer_table(report, "glossary report", label="Export the report")
