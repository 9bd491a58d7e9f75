"""What a page gets: the atlas, the slice, and the view's state, which lives in the URL."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn, TypeVar

import streamlit as st

from finatlas.atlas import Atlas
from finatlas.workspace.slices import FIELDS, Slice

Result = TypeVar("Result")
Value = str | int | Sequence[str] | None

_CARRIED = ("token", *FIELDS)  # from page to page; so no page may use these names for its own state


@dataclass(frozen=True)
class Session:
    atlas: Atlas  # shared by all visitors
    read_only: bool  # a shared dashboard offers nothing that changes the workspace
    pages: Mapping[str, Any]

    @property
    def within(self) -> Slice:
        """The slice chosen in the sidebar."""
        return Slice.of((field, value) for field in FIELDS for value in self.values(field))

    def value(self, name: str, default: str = "") -> str:
        return st.query_params.get(name) or default

    def values(self, name: str) -> list[str]:
        return [value for value in st.query_params.get_all(name) if value]

    def set(self, **changes: Value) -> None:
        """Change the URL in one step of the browser's history; None removes a name. It does not rerun the page."""
        current = {name: self.values(name) for name in st.query_params}
        st.query_params.from_dict(_present(current | changes))

    def show(self, **changes: Value) -> NoReturn:
        """`set`, and draw the page again."""
        self.set(**changes)
        st.rerun()

    def go(self, page: str, **state: Value) -> NoReturn:
        """Open another page, named by its module, in the same slice: `go("explore", term=id)`."""
        st.switch_page(self.pages[page], query_params=self._carrying(state))

    def link(self, page: str, label: str | None = None, *, icon: str | None = None, **state: Value) -> None:
        """A link that does what `go` does. `label` is Markdown: pass a user's text through `text.literal`."""
        st.page_link(self.pages[page], label=label, icon=icon, query_params=self._carrying(state))

    def bind(
        self, name: str, default: Any = "", options: Sequence[Any] | None = None, clears: Sequence[str] = ()
    ) -> dict[str, Any]:
        """Arguments that keep a widget's value in the URL: `st.text_input("Term", **session.bind("term"))`.

        The type of `default` (text, whole number, truth value or list) is the widget's. Values outside `options` give
        way to it. A change removes the names in `clears`.
        """
        key, given = f"url-{name}", self.values(name)
        if options is not None:
            known = {str(option): option for option in options}
            chosen = [known[value] for value in given if value in known]
        elif isinstance(default, int):
            chosen = [
                value == "True" if isinstance(default, bool) else int(value)
                for value in given
                if isinstance(default, bool) or value.isdecimal()
            ]
        else:
            chosen = given
        st.session_state[key] = (chosen if isinstance(default, list) else chosen[-1]) if chosen else default

        def keep() -> None:
            value = st.session_state[key]
            self.set(**dict.fromkeys(clears), **{name: None if value == default else value})

        return {"key": key, "on_change": keep}

    def update(self, work: Callable[[Atlas], Result]) -> Result:
        """Do something that rebuilds the graph, with a progress bar: `session.update(lambda atlas: atlas.apply())`."""
        from finatlas.dashboard.updates import Update

        return Update(self.atlas, work).follow()

    def _carrying(self, state: Mapping[str, Value]) -> dict[str, Any]:
        return _present({**{name: self.values(name) for name in _CARRIED}, **state})


def _present(state: Mapping[str, Value]) -> dict[str, Any]:
    lists = {name: [value] if isinstance(value, str | int) else value or [] for name, value in state.items()}
    return {name: [str(value) for value in values] for name, values in lists.items() if values not in ([], [""])}
