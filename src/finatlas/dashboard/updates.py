"""Rebuilds started from the browser. They run in a thread, so that a click or a closed tab does not cut them short."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

import streamlit as st

from finatlas.atlas import Atlas

Result = TypeVar("Result")

WARNINGS = "update-warnings"  # in the session state, for the next run of the page to show

_worker = ThreadPoolExecutor(1)


class _Warnings(logging.Handler):
    """Collects what the thread that makes it logs."""

    def __init__(self, messages: list[str]) -> None:
        super().__init__(logging.WARNING)
        self.messages, self.thread = messages, threading.get_ident()

    def emit(self, record: logging.LogRecord) -> None:
        if record.thread == self.thread:
            self.messages.append(record.getMessage())


def run_update(shared: Atlas, work: Callable[[Atlas], Result]) -> Result:
    latest, warnings = ("Waiting", 0.0), st.session_state.setdefault(WARNINGS, [])

    def progress(stage: str, done: int = 0, total: int | None = None) -> None:
        nonlocal latest
        latest = (f"{stage}: {done:,} of {total:,}", done / total) if total else (stage, latest[1])

    def run() -> Result:
        logging.getLogger("finatlas").addHandler(handler := _Warnings(warnings))
        try:
            with Atlas(shared.workspace.folder, progress=progress) as atlas:
                return work(atlas)
        finally:
            logging.getLogger("finatlas").removeHandler(handler)

    future, bar = _worker.submit(run), st.progress(0.0)
    while wait([future], timeout=0.3).not_done:
        bar.progress(min(latest[1], 1.0), latest[0])
    bar.empty()
    return future.result()
