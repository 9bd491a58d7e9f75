"""Rebuilds started from the browser. They run in a thread, so that a click or a closed tab does not cut them short."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

import streamlit as st

from finatlas.atlas import Atlas
from finatlas.dashboard.text import literal
from finatlas.errors import FinatlasError

_RUNNING = "updates"  # in the session state, until their outcome has been shown

_worker = ThreadPoolExecutor(1)


class Update(logging.Handler):
    """One rebuild, with its progress and the warnings that its thread logs."""

    def __init__(self, shared: Atlas, work: Callable[[Atlas], Any]) -> None:
        super().__init__(logging.WARNING)
        self.stage, self.share = "Waiting", 0.0
        self.warnings: list[str] = []
        self._thread: int | None = None
        self.future = _worker.submit(self._run, shared, work)
        st.session_state.setdefault(_RUNNING, []).append(self)

    def follow(self) -> Any:
        """Show a progress bar until it ends, and return its result. A click abandons this, but not the rebuild."""
        bar = st.progress(0.0)
        while wait([self.future], timeout=0.3).not_done:
            bar.progress(self.share, self.stage)
        bar.empty()
        if self.future.exception():  # the page shows it now
            st.session_state[_RUNNING].remove(self)
        return self.future.result()

    def emit(self, record: logging.LogRecord) -> None:
        if record.thread == self._thread:
            self.warnings.append(record.getMessage())

    def _report(self, stage: str, done: int = 0, total: int | None = None) -> None:
        self.stage = f"{stage}: {done:,} of {total:,}" if total else stage
        self.share = min(done / total, 1.0) if total else self.share

    def _run(self, shared: Atlas, work: Callable[[Atlas], Any]) -> Any:
        self._thread = threading.get_ident()
        logging.getLogger("finatlas").addHandler(self)
        try:
            with Atlas(shared.workspace.folder, progress=self._report) as atlas:
                return work(atlas)
        finally:
            logging.getLogger("finatlas").removeHandler(self)


def show_updates() -> None:
    """On whatever page the visitor is now: the outcome of their updates, or the progress of those still running."""
    for update in list(st.session_state.get(_RUNNING, [])):
        if update.future.done():
            st.session_state[_RUNNING].remove(update)
            _show_outcome(update)
        else:
            _watch(update)


@st.fragment(run_every=1)
def _watch(update: Update) -> None:
    if update.future.done():
        st.rerun()
    st.progress(update.share, update.stage)


def _show_outcome(update: Update) -> None:
    from finatlas.loader.intake import Changes

    for warning in update.warnings:
        st.warning(literal(warning))
    try:
        changes = update.future.result()
    except (FinatlasError, OSError) as error:
        st.error(literal(error))
        return
    if isinstance(changes, Changes):
        if changes.summary:
            st.success(f"Documents: {changes.summary}.")
        for failure in changes.failures:
            st.error(literal(failure))
