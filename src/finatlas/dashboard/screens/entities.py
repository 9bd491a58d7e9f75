"""The organisations, and for each its roles, their evidence, and the terms that it occurs with."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import polars as pl
import streamlit as st

from finatlas.dashboard.downloads import offer_table
from finatlas.dashboard.screens.roles import show_evidence
from finatlas.dashboard.session import Session
from finatlas.dashboard.text import literal, show_passages
from finatlas.dashboard.widgets import pick_row, share
from finatlas.errors import FinatlasError, NotFound

_ORDERS = ["pmi", "weight", "count"]
_LISTED = 2_000
_NUMBERS = ("lei", "cik", "rssd")


def show(session: Session) -> None:
    if wanted := session.value("entity"):
        try:
            entity = session.atlas.entities.describe(wanted)
        except NotFound:
            st.info(literal(f'There is no organisation "{wanted}". It may have been merged into another.'))
        else:
            _one(session, entity)
            return
    _all(session)


def _all(session: Session) -> None:
    st.header("Organisations", anchor=False)
    search = session.bind("q", clears=("entity",))
    query = st.text_input("Search for an organisation", placeholder="A name, LEI or CIK", **search).strip()
    table = session.atlas.entities.table(session.within, query)
    st.caption(f"{len(table):,} organisations, most mentioned first. Click one to open it.")
    order = ["name", "mentions", "documents", *(name for name in _NUMBERS if table[name].count()), "aliases"]
    if picked := pick_row(table.head(_LISTED), "organisations", column_order=order, placeholder=""):
        session.show(entity=picked["id"])
    offer_table(table, "organisations")
    if not session.read_only:
        _suggestions(session)
        _identifiers(session)


def _one(session: Session, entity: dict[str, Any]) -> None:
    entities, within = session.atlas.entities, session.within
    st.button(
        "All organisations", icon=":material/arrow_back:", type="tertiary", on_click=lambda: session.set(entity=None)
    )
    st.header(literal(entity["name"]), anchor=False)
    facts = [f"{entity['mentions']:,} mentions in {entity['documents']:,} documents"]
    facts += [f"{name.upper()} {entity[name]}" for name in _NUMBERS if entity[name]]
    facts += [f"also {'; '.join(entity['aliases'][:8])}"] * bool(entity["aliases"])
    st.caption(literal(" · ".join(facts)))
    left, right = st.columns([3, 2], gap="medium")
    with left:
        _roles(session, "Roles it holds", entities.roles(within, entity=entity["id"]), "filer")
        _roles(session, "Roles it gives", entities.roles(within, filer=entity["id"]), "entity")
        evidence = pl.concat(entities.evidence(within, **{side: entity["id"]}) for side in ("entity", "filer"))
        if len(evidence):
            st.subheader("Evidence", anchor=False)
            ranked = evidence.unique(maintain_order=True).sort("score", descending=True, maintain_order=True)
            show_evidence(session, ranked, "entity")
        else:
            st.subheader("Passages that mention it", anchor=False)
            names = sorted((entity["name"], *entity["aliases"]), key=len, reverse=True)
            show_passages(entities.passages(entity["id"], within, 10), "|".join(map(re.escape, names)))
    with right:
        _terms(session, entity["id"])
        if not session.read_only:
            _identity(session, entity)


def _roles(session: Session, title: str, rows: pl.DataFrame, other: str) -> None:
    st.subheader(title, anchor=False)
    if rows.is_empty():
        st.caption(literal(f"None in {session.within}."))
        return
    config = {other: "for" if other == "filer" else "to", "score": share("score"), "validated": "confirmed"}
    order = ["role", other, "score", "validated", "years", "passages"]
    if picked := pick_row(rows, title, column_order=order, column_config=config):
        session.show(entity=picked[f"{other}_id"])


def _terms(session: Session, entity: str) -> None:
    st.subheader("Terms it occurs with", anchor=False)
    order = st.selectbox("Order by", _ORDERS, width=140, **session.bind("order", "pmi", _ORDERS))
    terms = session.atlas.entities.terms(entity, order)
    if terms.is_empty():
        st.caption("It is mentioned too seldom to tell.")
        return
    config = {"pmi": share("PMI", terms.select(pl.max("pmi")).item()), "count": "paragraphs"}
    if picked := pick_row(terms, "entity-terms", column_order=["term", "pmi", "count"], column_config=config):
        session.go("explore", term=picked["id"])
    st.caption("In the whole corpus. PMI is in bits above chance; weight tempers it by the count.")
    offer_table(terms, "terms of an organisation")


def _decide(session: Session, action: str, *arguments: Any) -> None:
    try:
        getattr(session.atlas.entities, action)(*arguments)
    except FinatlasError as error:
        st.error(literal(error))
    else:
        st.rerun()


def _identity(session: Session, entity: dict[str, Any]) -> None:
    entities = session.atlas.entities
    if any(
        entity["id"] in (*each.targets, each.value.get("into"))
        for each in session.atlas.pending()
        if each.subject == "entity"
    ):
        st.info("A merge or split of this organisation is waiting. Apply it from the sidebar.")
    with st.expander("Merge or split"):
        names = dict(entities.table().filter(pl.col("id") != entity["id"])["id", "name"].iter_rows())
        others = st.multiselect(
            "The same organisation as", list(names), format_func=names.__getitem__, key=f"same-{entity['id']}"
        )
        if st.button("Merge into this one", disabled=not others):
            _decide(session, "merge", others, entity["id"])
        aliases = st.multiselect(
            "Names that are another's", entities.separable(entity["id"]), key=f"not-{entity['id']}"
        )
        if st.button("Split off", disabled=not aliases):
            _decide(session, "split", entity["id"], aliases)


def _suggestions(session: Session) -> None:
    pairs = session.atlas.entities.suggestions()
    if pairs.is_empty():
        return
    with st.expander(f"Possibly the same ({len(pairs):,})"):
        for name, other, reason, key, other_key, _ in pairs.head(15).iter_rows():
            row = st.container(horizontal=True, vertical_alignment="center")
            row.markdown(f"**{literal(name)}** and **{literal(other)}** ({reason})", width="stretch")
            if row.button("Merge", key=f"merge-{key}-{other_key}"):
                _decide(session, "merge", other_key, key)
            if row.button("Not the same", key=f"apart-{key}-{other_key}"):
                _decide(session, "keep_apart", key, other_key)


def _identifiers(session: Session) -> None:
    with st.expander("Add LEI, CIK and RSSD numbers"):
        upload = st.file_uploader(
            "GLEIF's CSV, the SEC's tickers JSON, or a table of your own", ["csv", "tsv", "xlsx", "json"]
        )
        if upload and st.button("Import"):
            with TemporaryDirectory(prefix="finatlas-") as folder:
                (path := Path(folder, Path(upload.name).name)).write_bytes(upload.getvalue())
                _decide(session, "identify", path)
