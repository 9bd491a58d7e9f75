"""Which contract has which clause, and each contract's text with its clauses highlighted."""

from html import escape
from itertools import groupby

import polars as pl
import streamlit as st

from finatlas.atlas.contracts import MarkedParagraph
from finatlas.dashboard.downloads import offer_table
from finatlas.dashboard.session import Session
from finatlas.dashboard.text import literal
from finatlas.loader.clauses.tagsets import label_title
from finatlas.workspace.slices import Slice

_LANGUAGES = {"es": "Spanish", "en": "English", "fr": "French"}
_CONTRACTS_ACROSS = 12
_CONTRACTS_IN_SIGHT = 3
_STYLE = """<style>
.contract .row { display: grid; grid-template-columns: 12.5rem minmax(0, 52rem); gap: 1rem; margin-bottom: .55rem; }
.contract p { margin: 0; white-space: pre-line; overflow-wrap: anywhere; }
.contract .heading p { font-weight: 600; margin-top: .4rem; }
.contract aside { text-align: right; font-size: .8rem; color: #5c6670; }
.contract mark, .contract .tag { background: hsl(var(--hue) 70% 89%); color: #1c2329; }
.contract mark.several { border-bottom: 2px solid hsl(var(--under) 55% 45%); }
.contract .tag { display: inline-block; padding: .05rem .45rem; margin-bottom: .15rem; border-radius: .3rem; }
.contract hr { margin: 1rem 0; }
</style>"""


def show(session: Session) -> None:
    st.header("Contracts", anchor=False)
    coverage = session.atlas.contracts.coverage(within=session.within)
    if coverage.is_empty():
        st.info("There is no Spanish or English contract here. Clauses are sought in documents of the kind “contract”.")
        session.link("documents", "Add documents, or correct their kind")
        return
    names = coverage["document"].unique(maintain_order=True).to_list()
    contract = st.selectbox(
        "Contract",
        ["", *names],
        format_func=lambda name: name or "All, side by side",
        width=560,
        **session.bind("contract", options=names, clears=["label"]),
    )
    if contract:
        _show_contract(session, contract, coverage.filter(document=contract))
        return
    st.caption("The number of clauses found; a dash is one that seems to be missing. Click a cell to read the text.")
    for (language,), counts in coverage.group_by("language", maintain_order=True):
        st.subheader(f"In {_LANGUAGES.get(language, 'other languages')}", anchor=False)
        _show_coverage(session, counts, language)
    row = st.container(horizontal=True)
    with row:
        offer_table(coverage, "clause coverage", label="Export these counts")
        offer_table(lambda: session.atlas.contracts.clauses(within=session.within), "clauses", label="Export clauses")


def _show_coverage(session: Session, counts: pl.DataFrame, language: str) -> None:
    """Labels run down and contracts across, since a label's title is what the eye looks for."""
    names, labels = (counts[column].unique(maintain_order=True).to_list() for column in ("document", "label"))
    if len(names) > _CONTRACTS_ACROSS:
        pages = -(-len(names) // _CONTRACTS_ACROSS)
        page = st.number_input(f"Contracts, page of {pages}", 1, pages, key=f"contracts-{language}-{pages}", width=200)
        names = names[(page - 1) * _CONTRACTS_ACROSS : page * _CONTRACTS_ACROSS]
    if len(names) > _CONTRACTS_IN_SIGHT:
        st.caption(f"{len(names)} contracts: scroll sideways for the rest.")
    numbers = {str(at): counts.filter(document=name)["clauses"] for at, name in enumerate(names)}
    table = pl.DataFrame({"Clause": map(label_title, labels), **numbers}).to_pandas()
    lacking = "background-color: #fbeceb; color: #a2453d"
    styled = table.style.map(lambda count: "" if count else lacking).format(lambda count: str(count or "–"))
    columns = {
        str(at): st.column_config.Column(name, help=literal(name), alignment="center") for at, name in enumerate(names)
    }
    key = f"coverage-{language}"
    event = st.dataframe(
        styled,
        key=key,
        on_select="rerun",
        selection_mode="single-cell",
        hide_index=True,
        height="content",
        row_height=27,
        column_config={"Clause": st.column_config.Column(pinned=True, width=270), **columns},
    )
    for row, column in event.selection.cells:
        if column in numbers:
            session.show(contract=names[int(column)], label=labels[row])


def _show_contract(session: Session, contract: str, counts: pl.DataFrame) -> None:
    found = dict(counts.filter(pl.col("clauses") > 0)["label", "clauses"].iter_rows())
    lacking, asked = counts.filter(clauses=0), session.value("label")
    if asked in lacking["label"]:
        st.warning(literal(f"No “{label_title(asked)}” clause was found. The model can miss one: here is the text."))
    label = st.pills(
        "Found: choose one to see it alone",
        list(found),
        format_func=lambda label: literal(f"{label_title(label)} · {found[label]}"),
        **session.bind("label", None, list(found)),
    )
    if len(lacking):
        st.caption(literal(f"Not found: {', '.join(lacking['title'])}."))
    paragraphs = session.atlas.contracts.text(contract)
    hues = {label: at * 137 % 360 for at, label in enumerate(counts["label"])}  # the golden angle parts neighbours
    passages = _around(paragraphs, label) if label else [paragraphs]
    body = "<hr>".join(_passage(passage, {label: hues[label]} if label else hues) for passage in passages)
    st.html(f"{_STYLE}<div class='contract'>{body}</div>")
    clauses = session.atlas.contracts.clauses(label or (), Slice(documents=[contract]))
    if label:
        for column in ("parties", "terms"):
            if named := clauses[column].explode().drop_nulls().unique(maintain_order=True).to_list():
                st.caption(literal(f"{column.title()}: {', '.join(named)}"))
    offer_table(clauses, f"clauses {contract}", key="contract-clauses", label="Export clauses")


def _around(paragraphs: list[MarkedParagraph], label: str) -> list[list[MarkedParagraph]]:
    """The runs of paragraphs with such a clause, each with the paragraph before it, which is often its heading."""
    has = [any(label in labels for _, labels in paragraph.pieces) for paragraph in paragraphs]
    runs = groupby(range(len(paragraphs)), lambda at: any(has[at : at + 2]))
    return [[paragraphs[at] for at in run] for is_shown, run in runs if is_shown]


def _passage(paragraphs: list[MarkedParagraph], hues: dict[str, int]) -> str:
    rows, page = [], None
    for paragraph in paragraphs:
        notes = [f"page {paragraph.page}"] if paragraph.page != page else []
        notes += [
            f"<span class='tag' style='--hue:{hues[label]}'>{escape(label_title(label))} {score:.2f}</span>"
            for label, score in paragraph.opens
            if label in hues
        ]
        text = "".join(
            _piece(text, [label for label in labels if label in hues], hues) for text, labels in paragraph.pieces
        )
        rows.append(f"<div class='row {escape(paragraph.kind)}'><aside>{'<br>'.join(notes)}</aside><p>{text}</p></div>")
        page = paragraph.page
    return "".join(rows)


def _piece(text: str, labels: list[str], hues: dict[str, int]) -> str:
    """The innermost clause gives the colour, and one around it the underline."""
    if not labels:
        return escape(text)
    style, several = f"--hue:{hues[labels[-1]]};--under:{hues[labels[0]]}", "several" if len(labels) > 1 else ""
    titles = escape(", ".join(map(label_title, labels)))
    return f"<mark class='{several}' style='{style}' title='{titles}'>{escape(text)}</mark>"
