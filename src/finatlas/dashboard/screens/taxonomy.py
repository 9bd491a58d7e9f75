"""Browse a taxonomy: each concept's terms, the suggestions to accept, and the sentences that speak of it."""

from functools import partial

import polars as pl
import streamlit as st

from finatlas.dashboard.downloads import offer_table
from finatlas.dashboard.screens.glossary import saved_upload
from finatlas.dashboard.session import Session
from finatlas.dashboard.text import literal, show_passages
from finatlas.dashboard.widgets import pick_row, share
from finatlas.errors import FinatlasError
from finatlas.loader.concepts.taxonomy import ESG, FINANCE, Concept, Scheme

_FORMATS = {"xlsx": "Excel", "csv": "CSV", "rdf": "SKOS as RDF/XML", "ttl": "SKOS as Turtle"}
_TITLES = {ESG: "ESG", FINANCE: "Finance"}
_SOURCES = {"model": "suggested, like ", "seed": "seed", "person": "confirmed"}
_SENTENCES = 10
_INDENT = "\u2003\u2002"  # a table drops ordinary spaces


def show(session: Session) -> None:
    taxonomies = session.atlas.taxonomy
    st.title("Taxonomy", anchor=False)
    names = taxonomies.names()
    bar = st.container(horizontal=True, vertical_alignment="bottom")
    bound = session.bind("taxonomy", ESG, names, clears=("concept",))
    name = bar.selectbox(
        "Taxonomy",
        names,
        format_func=lambda name: _TITLES.get(name, name),
        width=260,
        label_visibility="collapsed",
        **bound,
    )
    scheme, concepts = taxonomies.scheme(name), taxonomies.concepts(name, session.within)
    with bar:
        _export(session, name)
        if not session.read_only:
            _import(session, name)
    busiest = concepts.filter(pl.col("concept").is_in([each.name for each in scheme.places])).sort(
        "mentions", descending=True, maintain_order=True
    )
    concept = scheme.by_name.get(session.value("concept")) or scheme.by_name[busiest["concept"][0]]
    tree, detail = st.columns([2, 3], gap="medium")
    with tree:
        _tree(session, concepts, concept)
    with detail:
        _describe(concept)
        _terms(session, scheme, concept)
        if name != FINANCE:  # the graph keeps only ESG sentences
            _evidence(session, scheme, concept)
        _around(session, scheme, concept)


def _tree(session: Session, concepts: pl.DataFrame, chosen: Concept) -> None:
    depths: dict[str | None, int] = {None: -1}
    for name, broader in concepts["concept", "broader"].iter_rows():
        depths[name] = depths[broader] + 1
    lines = [_INDENT * depths[name] + ("▸ " if name == chosen.name else "") + name for name in concepts["concept"]]
    table = concepts.select("concept", "terms", "mentions", line=pl.Series(lines))
    columns = {"line": st.column_config.TextColumn("concept", width=290)}
    options = {"column_order": ("line", "terms", "mentions"), "column_config": columns, "row_height": 27}
    if row := pick_row(table, "concepts", height=min(len(table), 36) * 27 + 38, **options):
        session.show(concept=row["concept"])


def _describe(concept: Concept) -> None:
    st.subheader(literal(concept.name), anchor=False)
    facts = [*concept.names[1:], concept.broader and f"under {concept.broader}"]
    facts.append(concept.esrs and f"ESRS {concept.esrs.removeprefix('ESRS ')}")
    st.caption(literal(" · ".join(filter(None, facts))))
    if concept.definition:
        st.write(literal(concept.definition))


def _terms(session: Session, scheme: Scheme, concept: Concept) -> None:
    terms = session.atlas.taxonomy.terms(concept.name, session.within, scheme.name)
    suggestions = terms.filter(source="model")
    row = st.container(horizontal=True, vertical_alignment="center")
    only = row.toggle(f"Only the {len(suggestions):,} suggestions", **session.bind("suggestions", False))
    with row:
        offer_table(terms, f"terms of {concept.name}", key="concept-terms")
    shown = suggestions if only else terms
    if shown.is_empty():
        st.info("There is no suggestion to review." if len(terms) else "No term of these documents is placed here.")
    else:
        selected = _select(shown, is_group=len(scheme.under(concept.name)) > 1)
        _actions(session, scheme, selected)
    if not session.read_only and concept in scheme.places:
        _add_term(session, scheme, concept)


def _select(terms: pl.DataFrame, is_group: bool) -> pl.DataFrame:
    reason = pl.col("source").replace(_SOURCES) + pl.when(source="model").then(
        pl.col("nearest").list.join("; ")
    ).otherwise(pl.lit(""))
    table = terms.with_columns(why=reason.str.strip_suffix(", like "))
    order = ["term", *["concept"] * is_group, "frequency", "score", "why"]
    # The key follows the content, so that a selection never passes to other terms.
    key = f"placed-{hash(tuple(terms['id', 'concept', 'source'].iter_rows()))}"
    event = st.dataframe(
        table.select(order),
        key=key,
        on_select="rerun",
        selection_mode="multi-row",
        hide_index=True,
        height=min(len(table), 9) * 35 + 38,
        column_config={"term": st.column_config.TextColumn(width=210), "score": share(), "frequency": "mentions"},
    )
    return terms[event.selection.rows]


def _actions(session: Session, scheme: Scheme, selected: pl.DataFrame) -> None:
    place, row = session.atlas.taxonomy.place, st.container(horizontal=True, vertical_alignment="center")
    if not session.read_only:
        nothing = selected.is_empty()
        if row.button("Accept", type="primary", disabled=nothing, help="Tick terms in the table first."):
            for (concept,), terms in selected.group_by("concept", maintain_order=True):
                place(terms["id"], concept, scheme.name)
            st.rerun()
        if row.button("No concept", disabled=nothing):
            place(selected["id"], None, scheme.name)
            st.rerun()
        names = [concept.name for concept in scheme.places]
        key = f"move-{len(session.atlas.decisions())}"  # a new key empties the box
        target = row.selectbox(
            "Move to",
            names,
            None,
            key=key,
            placeholder="Move to…",
            label_visibility="collapsed",
            disabled=nothing,
            width=230,
        )
        if target and not nothing:
            place(selected["id"], target, scheme.name)
            st.rerun()
    if len(selected) == 1:
        with row:
            session.link("explore", literal(f"Explore “{selected['term'][0]}”"), term=selected["id"][0])


def _add_term(session: Session, scheme: Scheme, concept: Concept) -> None:
    with st.form("add-term", clear_on_submit=True, border=False):
        row = st.container(horizontal=True, vertical_alignment="bottom")
        text = row.text_input(
            "A term that belongs here", placeholder="Another term that belongs here", label_visibility="collapsed"
        )
        if row.form_submit_button("Place it") and text.strip():
            try:
                session.atlas.taxonomy.place(text, concept.name, scheme.name)
            except FinatlasError as error:
                st.error(literal(error))
            else:
                st.rerun()


def _evidence(session: Session, scheme: Scheme, concept: Concept) -> None:
    st.subheader("Evidence", anchor=False)
    fetch = partial(session.atlas.esg.sentences, concept=scheme.id_of(concept.name), within=session.within)
    sentences = fetch(limit=_SENTENCES)
    if sentences.is_empty():
        st.caption("No ESG sentence of these documents is about this concept.")
        return
    show_passages(sentences)
    offer_table(lambda: fetch(limit=None), f"sentences on {concept.name}", key="evidence", label="Export all sentences")


def _around(session: Session, scheme: Scheme, concept: Concept) -> None:
    associated = session.atlas.taxonomy.associated(concept.name, scheme.name)
    if len(associated):
        with st.expander("Terms that occur with it, in all documents"):
            if row := pick_row(associated, "associated", column_order=("term", "language", "count", "pmi")):
                session.go("explore", term=row["id"])
    if concept.seeds:
        with st.expander(f"Its {len(concept.seeds):,} seeds"):
            st.write(literal("; ".join(seed.text for seed in concept.seeds[:1000])))


def _export(session: Session, name: str) -> None:
    with st.popover("Export taxonomy", icon=":material/download:"):
        for extension, label in _FORMATS.items():
            content = partial(session.atlas.taxonomy.export_bytes, extension, name, session.within)
            st.download_button(label, content, f"{name}.{extension}", on_click="ignore", width=200)


def _import(session: Session, name: str) -> None:
    with st.popover("Import your own", icon=":material/upload:"):
        st.caption("A `concept` column is enough; `broader`, `term` and `definition` columns help. SKOS works too.")
        file = st.file_uploader("CSV, Excel, SKOS or JSON", key=f"taxonomy-file-{name}")
        is_asked = st.button("Import", type="primary", disabled=not file)
    if name not in _TITLES and st.button("Remove", icon=":material/delete:"):
        session.atlas.taxonomy.remove(name)
        session.show(taxonomy=None, concept=None)
    if is_asked and file:
        try:
            with saved_upload(file) as path:
                decision = session.update(lambda atlas: atlas.taxonomy.import_file(path))
        except FinatlasError as error:
            st.error(literal(error))
        else:
            session.show(taxonomy=decision.targets[0], concept=None)
