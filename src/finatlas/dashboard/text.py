"""Show text from documents and people as text: never as Markdown or HTML."""

import html
import re
from typing import Any

import polars as pl
import streamlit as st

STYLE = """<style>
.passage { border-left: 3px solid #d5dbe1; padding: .1rem 0 .1rem .8rem; margin: 0 0 .9rem; }
.passage p { margin: 0; white-space: pre-line; }
.passage cite { display: block; color: #5c6670; font-size: .82rem; font-style: normal; }
.passage mark { background: #fbe9a8; padding: 0 .1em; }
[data-testid=stMainBlockContainer] { padding: 2.5rem 2.2rem 4rem; }
[data-testid=stSidebarUserContent] [data-testid=stVerticalBlock] { gap: .35rem; }
</style>"""


def literal(text: object) -> str:
    """For any Streamlit label, heading or message, all of which read Markdown."""
    # Streamlit finds links, emoji and arrows after it has undone the escapes, so a word joiner breaks those up.
    joined = re.sub(r"(:(?=\S)|@|(?<=www)(?=\.)|[-<>=~](?=[->=]))", "\\1\u2060", " ".join(str(text).split()))
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", joined)


def show_passages(rows: pl.DataFrame, pattern: str | None = None) -> None:
    """Each row's `text`, with what `pattern` matches marked, above its `document` and any `page` and `heading`."""
    marked = re.compile(f"({pattern})", re.IGNORECASE) if pattern else None
    quotes = (
        f"<div class='passage'><p>{_highlight(row['text'], marked)}</p><cite>{html.escape(citation(row))}</cite></div>"
        for row in rows.iter_rows(named=True)
    )
    if len(rows):
        st.html("".join(quotes))


def citation(row: dict[str, Any]) -> str:
    page = row.get("page") and f"page {row['page']}"
    return " · ".join(part for part in (row["document"], page, row.get("heading")) if part)


def _highlight(text: str, marked: re.Pattern[str] | None) -> str:
    parts = map(html.escape, marked.split(text) if marked else [text])
    return "".join(f"<mark>{part}</mark>" if number % 2 else part for number, part in enumerate(parts))
