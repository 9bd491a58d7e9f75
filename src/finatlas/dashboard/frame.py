"""What surrounds every page: the token check, the navigation, the slice and the Apply button."""

import hmac
import os
import threading
from contextlib import suppress
from functools import cache, partial
from importlib import import_module

import streamlit as st

from finatlas.atlas import Atlas
from finatlas.dashboard.filters import slice_filters
from finatlas.dashboard.server import TOKEN_VARIABLE, WORKSPACE_VARIABLE
from finatlas.dashboard.session import Session
from finatlas.dashboard.text import STYLE, literal
from finatlas.dashboard.updates import show_updates
from finatlas.errors import FinatlasError

# By section, each page's module under `screens`, its title, and its icon. The first is the home page.
PAGES = {
    "Explore": {
        "explore": ("Terms", "hub"),
        "overview": ("Communities", "bubble_chart"),
        "topics": ("Topics", "category"),
        "passages": ("Passages", "search"),
        "compare": ("Compare", "compare_arrows"),
    },
    "ESG, roles and contracts": {
        "taxonomy": ("Taxonomy", "account_tree"),
        "esg": ("Who says what", "grid_on"),
        "entities": ("Organisations", "domain"),
        "roles": ("Role network", "handshake"),
        "contracts": ("Contracts", "gavel"),
    },
    "Work": {
        "documents": ("Documents", "folder_open"),
        "review": ("Review", "fact_check"),
        "glossary": ("Glossaries", "menu_book"),
        "cypher": ("Cypher", "terminal"),
        "figures": ("Figures", "image"),
    },
}


def show_page() -> None:
    st.set_page_config(page_title="finatlas", layout="wide", initial_sidebar_state=250)
    token = os.environ.get(TOKEN_VARIABLE, "")
    pages: dict[str, st.Page] = {}
    session = Session(_shared_atlas(), bool(token), pages)
    for name, (title, _) in (item for section in PAGES.values() for item in section.items()):
        screen = partial(_show_screen, name, session)
        # No icon here: the browser would fetch it from the internet, for its tab.
        pages[name] = st.Page(screen, title=title, url_path=name, default=not pages)
    page = st.navigation(list(pages.values()), position="hidden")
    if token and not hmac.compare_digest(session.value("token").encode(), token.encode()):
        st.error("This dashboard needs its token. Ask the person who shared it for the whole link.")
        return
    st.html(STYLE)
    st.set_page_config(page_title=f"{page.title} · finatlas")
    try:
        with st.sidebar:
            _sidebar(session)
        with st.container():  # always there, so that the page below keeps its place
            show_updates()
        page.run()
    except (FinatlasError, OSError) as error:
        st.error(literal(error))


def _show_screen(name: str, session: Session) -> None:
    if name != "documents" and session.atlas.workspace.catalogue().generation is None:
        name = "documents"  # an empty workspace has nothing else to show
    import_module(f"finatlas.dashboard.screens.{name}").show(session)


def _sidebar(session: Session) -> None:
    st.subheader("finatlas", anchor=False)
    if session.atlas.workspace.catalogue().generation:
        with st.expander(literal(f"Slice: {session.within}"), icon=":material/filter_alt:"):
            slice_filters(session)
    waiting = [] if session.read_only else session.atlas.pending()
    if waiting and st.button(
        f"Apply {len(waiting)} waiting", type="primary", help="Recount the graph with your decisions."
    ):
        session.update(lambda atlas: atlas.apply())
        st.rerun()
    for section, names in PAGES.items():
        st.caption(section)
        for name, (_, icon) in names.items():
            session.link(name, icon=f":material/{icon}:")
    if session.read_only:
        st.caption("Shared read-only.")


@cache
def _shared_atlas() -> Atlas:
    atlas = Atlas(os.environ[WORKSPACE_VARIABLE])

    def warm_up() -> None:
        with suppress(FinatlasError):  # the page that needs the database will say what is wrong
            atlas.passages(atlas.terms(limit=1)["id"].to_list())

    threading.Thread(target=warm_up, daemon=True).start()
    return atlas
