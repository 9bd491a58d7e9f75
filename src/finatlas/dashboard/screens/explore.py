"""A term's local community, and the passages behind any node or edge of it."""

from functools import partial

import polars as pl
import streamlit as st

from finatlas.dashboard.downloads import offer_scene, offer_table
from finatlas.dashboard.drawing import EdgeClick, NodeClick, draw
from finatlas.dashboard.session import Session
from finatlas.dashboard.text import literal, show_passages
from finatlas.dashboard.widgets import passage_list, pick_row, share, show_edge
from finatlas.errors import NotFound

_SIZES = [15, 25, 40, 60, 100]
_COLOURS = ["theme", "community", "concept"]
_PASSING = ("q", "with", "to")  # what belongs to one term, and goes when another is chosen


def show(session: Session) -> None:
    box = st.container(horizontal=True, vertical_alignment="bottom")
    search = session.bind("q", clears=("term", "with", "to"))
    query = box.text_input("Search for a term", placeholder="riesgo de crédito, board of directors…", **search).strip()
    wanted = session.value("term") or query
    if not wanted:
        _welcome(session)
        return
    try:
        term = session.atlas.term(wanted, session.within)
    except NotFound as error:
        _not_a_term(session, wanted, error)
        return
    size = box.selectbox("Terms drawn", _SIZES, width=120, **session.bind("size", 40, _SIZES))
    colour = box.selectbox("Colour by", _COLOURS, width=150, **session.bind("colour", "theme", _COLOURS))
    if query:
        _choices(session, session.atlas.search(query, session.within, 5).filter(pl.col("id") != term["id"]), "Also")
    figure, facts = st.columns([5, 2], gap="medium")
    with figure:
        _figure(session, term["id"], size, colour)
        _passages(session, term)
    with facts:
        _facts(session, term)
    _path(session, term["id"])


def _move(session: Session, term: str) -> None:
    session.set(term=term, **dict.fromkeys(_PASSING))


def _choices(session: Session, terms: pl.DataFrame, caption: str) -> None:
    if len(terms):
        row = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
        row.caption(caption, width="content")
        for key, label, language in terms["id", "term", "language"].iter_rows():
            tag = f" ({language})" if (terms["term"] == label).sum() > 1 else ""
            row.button(literal(label + tag), key=f"{caption}-{key}", on_click=_move, args=(session, key))


def _welcome(session: Session) -> None:
    size = session.atlas.size()
    st.header("What do these documents talk about?", anchor=False)
    st.write(
        "{documents:,} documents, {words:,} words, {terms:,} terms and {edges:,} links. ".format(**size)
        + "Search for a term to see its community and read the passages behind it, or start from one of these."
    )
    terms = session.atlas.terms(session.within, order="frequency").filter(pl.col("term").str.contains(" "))
    for language, name in {"es": "Spanish", "en": "English", "fr": "French"}.items():
        _choices(session, terms.filter(language=language).head(12), name)
    session.link("overview", "See the map of all communities")


def _not_a_term(session: Session, text: str, error: NotFound) -> None:
    containing = session.atlas.search(text, session.within, 30)
    st.info(literal(f'There is no term "{text}" in {session.within}.'))
    if len(containing):
        _choices(session, containing, "Terms that contain it")
    elif error.suggestions:
        near = pl.concat(session.atlas.search(each, session.within, 1) for each in error.suggestions)
        _choices(session, near.unique("id", maintain_order=True), "Did you mean")
    session.link("passages", "Search the passages for it", q=text)


def _figure(session: Session, term: str, size: int, colour: str) -> None:
    scene = session.atlas.views.community(term, session.within, size, colour)
    match draw(scene, "community"):
        case NodeClick(id=other):
            _move(session, other)
            st.rerun()
        case EdgeClick(source=source, target=target):
            show_edge(session, source, target)
    row = st.container(horizontal=True, vertical_alignment="center")
    with row:
        offer_scene(scene)
        session.link("figures", "Edit as a figure", term=term)
        st.caption("Click a term to move to it, or a line to read the passages behind it.")


def _facts(session: Session, term: dict) -> None:
    atlas, found = session.atlas, session.atlas.community(term["id"], session.within)
    st.subheader(literal(term["term"]), anchor=False)
    st.caption(literal(f"{term['frequency']:,} mentions, as {', '.join(term['forms'][:6])}"))
    if term["definition"]:
        st.write(literal(term["definition"]))
    placements = atlas.taxonomy.placements([term["id"]]).filter(rank=1)
    for taxonomy, concept, score in placements["taxonomy", "concept", "score"].iter_rows():
        name = "ESG" if taxonomy == "esg" else taxonomy.title()
        session.link(
            "taxonomy", literal(f"{name} concept: {concept} ({score:.2f})"), taxonomy=taxonomy, concept=concept
        )
    if "esg" not in placements["taxonomy"].to_list():
        st.caption("It has no place in the ESG taxonomy.")
    network = atlas.network(session.within).terms
    translations = network.filter("shown", pl.col("id").is_in(term["translations"])).rename(
        {"term": "row", "label": "term"}
    )
    _choices(session, translations, "In other languages")
    st.caption(
        f"Its community has {len(found.terms):,} of the {found.neighbourhood_terms:,} terms around it. "
        f"Cohesion {found.cohesion:.1f}, adhesion {found.adhesion:.1f}."
    )
    columns = {
        "column_order": ("term", "centrality"),
        "column_config": {"centrality": share(), "term": st.column_config.Column(width=190)},
    }
    if row := pick_row(
        found.terms["term", "centrality", "id"], "members", height=min(560, 38 + 35 * len(found.terms)), **columns
    ):
        _move(session, row["id"])
        st.rerun()
    offer_table(found.terms, f"community of {term['term']}", key="export-members")


def _passages(session: Session, term: dict) -> None:
    terms = [session.atlas.term(each, session.within) for each in session.values("with")] or [term]
    ids, names = [each["id"] for each in terms], " and ".join(f"“{each['term']}”" for each in terms)
    st.subheader(literal(f"Passages with {names}"), anchor=False)
    for link in session.atlas.links(ids, session.within).iter_rows(named=True):
        st.caption(
            f"They share {link['count']:,} distinct paragraphs. PMI {link['pmi']:.2f} bits, NPMI {link['npmi']:.2f}."
        )
    passage_list(partial(session.atlas.passages, ids, session.within), names)


def _path(session: Session, term: str) -> None:
    st.subheader("Strongest path", anchor=False)
    other = st.text_input("To another term", width=400, **session.bind("to")).strip()
    if other:
        scene = session.atlas.views.path(term, other, session.within)
        if isinstance(event := draw(scene, "path"), NodeClick):
            _move(session, event.id)
            st.rerun()
        offer_scene(scene, key="export-path")
        steps = session.atlas.path(term, other, session.within)
        heading = pl.format("{} and {}", "term", "next")
        show_passages(steps.select("document", "page", heading=heading, text="evidence"))
