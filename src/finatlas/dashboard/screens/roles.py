"""Who holds which role for whom: a network, its table, and the evidence behind each arrow."""

import re

import polars as pl
import streamlit as st

from finatlas.dashboard.downloads import offer_scene, offer_table
from finatlas.dashboard.drawing import EdgeClick, NodeClick, draw
from finatlas.dashboard.session import Session
from finatlas.dashboard.text import literal, show_passages
from finatlas.dashboard.widgets import pick_row, share

_SIZES = [15, 25, 40, 60, 100]
_CHOSEN = ("holder", "filer", "as")  # the relationship whose evidence is open
_PASSAGES = 10
_COLUMNS = {"score": share("score"), "validated": "confirmed"}


def show(session: Session) -> None:
    st.header("Role network", anchor=False)
    entities, within = session.atlas.entities, session.within
    present = entities.roles(within)["role"].unique().sort().to_list()
    if not present:
        st.info(literal(f"No organisation is given a role in {within}. Prospectuses and agreements give the most."))
        return
    filters, size = _filters(session, present)
    rows = entities.roles(within, **filters)
    if rows.is_empty():
        st.info("No relationship passes these filters.")
        return
    figure, side = st.columns([3, 2], gap="medium")
    with figure:
        scene = entities.role_scene(within, at_most=size, **filters)
        match draw(scene, "roles"):
            case NodeClick(id=entity):
                session.go("entities", entity=entity)
            case EdgeClick(source=holder, target=filer, row=row):
                session.show(**dict(zip(_CHOSEN, (holder, filer, row["kind"]), strict=True)))
        with st.container(horizontal=True, vertical_alignment="center"):
            offer_scene(scene)
            st.caption("Click an organisation to open it, or an arrow to read the evidence.")
    with side:
        if not _chosen_evidence(session, rows):
            _shared(rows)
    st.subheader(f"{len(rows):,} relationships", anchor=False)
    order = ["entity", "role", "filer", "score", "validated", "years", "passages", "document", "page"]
    if picked := pick_row(rows, "relationships", column_order=order, column_config=_COLUMNS, placeholder=""):
        session.show(**dict(zip(_CHOSEN, (picked["entity_id"], picked["filer_id"], picked["role"]), strict=True)))
    offer_table(rows, "roles")


def _filters(session: Session, present: list[str]) -> tuple[dict, int]:
    box = st.container(horizontal=True, vertical_alignment="bottom")
    roles = box.multiselect("Roles", present, placeholder="All roles", **session.bind("role", [], present, _CHOSEN))
    size = box.selectbox("Organisations drawn", _SIZES, width=160, **session.bind("size", 25, _SIZES))
    shared = box.toggle("Held for more than one company", **session.bind("shared", False, clears=_CHOSEN))
    doubtful = box.toggle(
        "Include unconfirmed",
        help="Roles that the filer holds itself, or that are held for someone else.",
        **session.bind("unconfirmed", False, clears=_CHOSEN),
    )
    return {"role": roles, "shared": shared, "validated": not doubtful}, size


def _shared(rows: pl.DataFrame) -> None:
    st.subheader("Serving more than one company", anchor=False)
    shared = rows.filter("validated", pl.col("companies") > 1).sort("filer")
    holders = shared.group_by("entity", "role").agg("filer", companies=pl.len())
    holders = holders.sort("companies", "entity", "role", descending=[True, False, False])
    if holders.is_empty():
        st.caption("Nobody here holds the same role for two companies.")
    for entity, role, filers, _ in holders.head(_PASSAGES).iter_rows():
        named = "; ".join(filers[:6]) + f" and {len(filers) - 6} more" * (len(filers) > 6)
        st.markdown(f"**{literal(entity)}** is {role} for {literal(named)}")
    if len(holders) > _PASSAGES:
        st.caption(f"And {len(holders) - _PASSAGES:,} more: switch on “Held for more than one company” to list them.")


def _chosen_evidence(session: Session, rows: pl.DataFrame) -> bool:
    holder, filer, role = map(session.value, _CHOSEN)
    chosen = rows.filter(entity_id=holder, filer_id=filer, role=role)
    if chosen.is_empty():
        return False
    st.subheader(literal(f"{chosen['entity'][0]} as {role} for {chosen['filer'][0]}"), anchor=False)
    show_evidence(
        session, session.atlas.entities.evidence(session.within, role=role, entity=holder, filer=filer), "roles"
    )
    st.button("Close", on_click=lambda: session.set(**dict.fromkeys(_CHOSEN)))
    return True


def show_evidence(session: Session, evidence: pl.DataFrame, key: str) -> None:
    """The best passages, each with its triple and its two judgements, and the role's holder marked."""
    best = evidence.head(_PASSAGES)
    holders = session.atlas.entities.table().filter(pl.col("id").is_in(best["entity_id"].to_list()))
    names = sorted({name for name, aliases in holders["name", "aliases"].iter_rows() for name in (name, *aliases)})
    judged = pl.format(
        "{} as {} for {} · relevance {} · {}",
        *("entity", "role", "filer", pl.col("relevance").round(2)),
        pl.when("validated").then(pl.lit("confirmed")).otherwise(pl.lit("not confirmed")),
    )
    pattern = "|".join(rf"(?<!\w){re.escape(name)}(?!\w)" for name in sorted(names, key=len, reverse=True))
    show_passages(best.with_columns(heading=judged), pattern)
    with st.container(horizontal=True, vertical_alignment="center"):
        offer_table(evidence, "role evidence", key=f"evidence-{key}", label="Export evidence")
        st.caption(f"{len(best):,} of {len(evidence):,} passages, best first")
