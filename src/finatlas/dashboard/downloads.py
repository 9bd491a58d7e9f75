"""Export buttons. A file is made only when its button is clicked."""

import mimetypes
import re
from collections.abc import Callable, Sequence
from functools import partial

import polars as pl
import streamlit as st

from finatlas.exports.charts import Chart
from finatlas.exports.files import CHART_FORMATS, SCENE_FORMATS, TABLE_FORMATS, Exportable, file_bytes
from finatlas.exports.scene import Scene

_CHOICES = {
    "svg": "SVG figure",
    "png": "PNG figure, 300 dpi",
    "pdf": "PDF figure",
    "html": "HTML, interactive",
    "graphml": "GraphML for Cytoscape",
    "gexf": "GEXF for Gephi",
    "json": "JSON for VOSviewer",
    "cypher": "Cypher script",
    "csv": "CSV table",
    "xlsx": "Excel workbook",
    "docx": "Word brief",
}


def offer_scene(scene: Scene, name: str | None = None, *, key: str | None = None, label: str = "Export figure") -> None:
    """A menu of every format for a network. `name` is the file's, without extension; by default the title."""
    _offer(lambda: scene, SCENE_FORMATS, name or scene.title, key or f"scene-{name}", label)


def offer_chart(chart: Chart, name: str | None = None, *, key: str | None = None, label: str = "Export chart") -> None:
    _offer(lambda: chart, CHART_FORMATS, name or chart.title, key or f"chart-{name or chart.title}", label)


def offer_table(
    frame: pl.DataFrame | Callable[[], pl.DataFrame], name: str, *, key: str | None = None, label: str = "Export table"
) -> None:
    """`frame` may be a function, for a table that is longer than what the page shows or slow to get."""
    _offer(frame if callable(frame) else lambda: frame, TABLE_FORMATS, name, key or f"table-{name}", label)


def _offer(content: Callable[[], Exportable], formats: Sequence[str], name: str, key: str, label: str) -> None:
    stem = re.sub(r"\W+", "-", name.lower())[:80].strip("-") or "finatlas"

    def make(file_format: str) -> bytes:
        return file_bytes(content(), file_format, name)

    with st.popover(label, icon=":material/download:"), st.container(horizontal=True, gap="xsmall", width=410):
        for file_format in formats:
            file_name = f"{stem}.{file_format}"
            st.download_button(
                _CHOICES[file_format],
                partial(make, file_format),
                file_name,
                mimetypes.guess_type(file_name)[0] or "application/octet-stream",
                key=f"download-{key}-{file_format}",
                on_click="ignore",
                width=195,
            )
