"""The writer's page: combine terms, arrange the figure, keep it and export it."""

import re
from dataclasses import replace
from typing import Any

import streamlit as st

from finatlas.atlas.views import COLOURINGS, SIZE, View
from finatlas.dashboard.downloads import offer_scene
from finatlas.dashboard.drawing import NodeClick, NodeDrag, draw
from finatlas.dashboard.session import Session
from finatlas.dashboard.text import literal
from finatlas.errors import NotFound
from finatlas.exports.scene import MOST_NODES, Scene
from finatlas.workspace.slices import FIELDS

_OFFERED = 1_500  # the commonest terms; any other can be typed
_PLACE = re.compile(r"(-?\d{1,5}),(-?\d{1,5}),(.+)")  # x,y,id: how the URL keeps a moved node


def show(session: Session) -> None:
    st.header("Figures", anchor=False)
    settings, canvas = st.columns([2, 5], gap="medium")
    with settings:
        saved = _choose_saved(session)
        view = _settings(session, saved)
    if not view.terms:
        canvas.info("Choose one term or several, and their communities become a figure that you can arrange.")
        return
    whole = session.atlas.views.scene(view)
    with settings:
        view = replace(view, hidden=_hidden(session, whole))
    scene = session.atlas.views.scene(view) if view.hidden else whole
    with canvas:
        _arrange(session, scene)
    with settings:
        with st.container(horizontal=True):
            offer_scene(scene)
            st.button("Reset layout", disabled=not view.positions, on_click=lambda: session.set(at=None, layout="new"))
        if not session.read_only:
            _keep(session, view, saved is not None)


def _choose_saved(session: Session) -> View | None:
    views = session.atlas.views.saved()
    if views:
        binding = session.bind("view", None, list(views))

        def open_view() -> None:
            name = st.session_state[binding["key"]]
            _open(session, name, views[name])

        st.selectbox("Saved views", list(views), key=binding["key"], on_change=open_view, placeholder="Open one")
    return views.get(session.value("view"))


def _open(session: Session, name: str, view: View) -> None:
    state = {field: None if view.within.rest else getattr(view.within, plural) for field, plural in FIELDS.items()}
    state |= {"term": view.terms, "size": view.size, "colour": view.colour_by, "title": view.title}
    session.set(view=name, hide=view.hidden, at=None, layout=None, **state)


def _settings(session: Session, saved: View | None) -> View:
    # The sidebar cannot say "all but", so such a slice, saved from Python, stays with its view.
    within = saved.within if saved and saved.within.rest else session.within
    common = session.atlas.terms(within, order="frequency", limit=_OFFERED)
    names = {key: f"{label} ({language})" for key, label, language in common["id", "term", "language"].iter_rows()}
    terms, problems = [], []
    for text in session.values("term"):
        try:
            term = session.atlas.term(text, within)
            terms.append(term["id"])
            names[text] = f"{term['term']} ({term['language']})"
        except NotFound as error:
            names[text] = text
            problems.append(error)
    options: dict[str, Any] = {
        "accept_new_options": True,
        "placeholder": "Choose or type",
        "select_all": False,
        "wrap": True,
    }
    st.multiselect(
        "Terms", list(names), format_func=lambda key: names.get(key, key), **options, **session.bind("term", [])
    )
    for problem in problems:
        st.warning(literal(problem))
    title = st.text_input("Title", placeholder="Named after the terms", **session.bind("title"))
    size = st.number_input(
        "Number of terms", 1, MOST_NODES, step=5, **session.bind("size", SIZE, range(1, MOST_NODES + 1))
    )
    colour = st.selectbox("Colour by", list(COLOURINGS), **session.bind("colour", "theme", list(COLOURINGS)))
    return View(terms, within, size, colour, positions=_positions(session, saved), title=title.strip() or None)


def _positions(session: Session, saved: View | None) -> dict[str, tuple[float, ...]]:
    """The saved view's places and then those moved since, the last moved last."""
    places = {key: tuple(at) for key, at in saved.positions.items()} if saved and not session.value("layout") else {}
    for found in filter(None, map(_PLACE.fullmatch, session.values("at"))):
        places.pop(found[3], None)
        places[found[3]] = (float(found[1]), float(found[2]))
    return places


def _hidden(session: Session, scene: Scene) -> list[str]:
    labels = dict(scene.nodes.sort("label")["id", "label"].iter_rows())
    binding = session.bind("hide", [], list(labels))
    return st.multiselect(
        "Hidden",
        list(labels),
        format_func=labels.__getitem__,
        placeholder="None",
        wrap=True,
        select_all=False,
        **binding,
    )


def _arrange(session: Session, scene: Scene) -> None:
    match draw(scene, "figure", movable=True):
        case NodeClick(id=node):
            session.show(hide=[*session.values("hide"), node])
        case NodeDrag(id=node, position=(x, y)):
            others = [place for place in session.values("at") if place.split(",", 2)[-1] != node]
            session.show(at=[*others, f"{x:.0f},{y:.0f},{node}"])
    st.caption("Drag a term to move it, and click it to hide it. The browser's Back button undoes either.")


def _keep(session: Session, view: View, is_saved: bool) -> None:
    views = session.atlas.views
    with st.form("save-view", border=False):
        name = " ".join(st.text_input("Name of the view", session.value("view") if is_saved else "").split())
        with st.container(horizontal=True):
            is_saving = st.form_submit_button("Save view", type="primary")
            is_deleting = is_saved and st.form_submit_button("Delete view")
    if is_saving:
        views.save(name, view)
        session.show(view=name, at=None, layout=None)
    if is_deleting:
        views.delete(session.value("view"))
        session.show(view=None)
