"""Widgets that choose a slice, and keep it in the URL."""

from typing import Literal

import streamlit as st

from finatlas.dashboard.session import Session
from finatlas.workspace.slices import FIELDS, Slice


def slice_filters(session: Session, prefix: str = "", width: int | Literal["stretch"] = "stretch") -> Slice:
    """`prefix` goes before the names in the URL, for a page that needs a second slice."""
    documents = session.atlas.network().snapshot.documents.rename({"document": "number", "name": "document"})
    for field, plural in FIELDS.items():
        # What the URL asks for stays on offer even if no document has it, so that it can be taken off.
        options = sorted({*map(str, documents[field].drop_nulls()), *session.values(prefix + field)})
        st.multiselect(
            plural.title(), options, placeholder="All", width=width, **session.bind(prefix + field, [], options)
        )
    return Slice.of((field, value) for field in FIELDS for value in session.values(prefix + field))
