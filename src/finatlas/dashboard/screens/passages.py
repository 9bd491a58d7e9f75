"""Full-text search, for any phrase."""

from functools import partial

import streamlit as st

from finatlas.dashboard.session import Session
from finatlas.dashboard.text import literal
from finatlas.dashboard.widgets import passage_list
from finatlas.errors import NotFound
from finatlas.loader.languages.folding import LANGUAGES


def show(session: Session) -> None:
    st.header("Passages", anchor=False)
    phrase = st.text_input("Search the text for a word or phrase", **session.bind("q")).strip()
    if not phrase:
        st.caption("Case and accents do not matter, and the phrase need not be a term.")
        return
    try:
        term = session.atlas.term(phrase)
        session.link("explore", literal(f"See the community of “{term['term']}”"), term=term["id"])
    except NotFound:
        if not session.read_only:
            _offer_to_add(session, phrase)
    passage_list(partial(session.atlas.search_passages, phrase, session.within), phrase)


def _offer_to_add(session: Session, phrase: str) -> None:
    first = session.atlas.search_passages(phrase, session.within, 1).rows
    if first.is_empty():
        return
    row = st.container(horizontal=True, vertical_alignment="center")
    likely = LANGUAGES.index(first["language"][0] or "en")
    language = row.selectbox("Language", LANGUAGES, likely, width=80, label_visibility="collapsed")
    if row.button("Add as term"):
        session.atlas.review.add(phrase, language)
        st.toast("Added. Apply counts it into the graph.")
        st.rerun()
