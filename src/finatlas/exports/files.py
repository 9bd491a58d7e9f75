"""Whatever is on screen, as a file: the extension picks the format."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from finatlas.errors import WrongCall
from finatlas.exports import networks, svg
from finatlas.exports.charts import Chart
from finatlas.exports.scene import Scene
from finatlas.exports.tables import format_of, table_bytes, workbook_bytes, write_file
from finatlas.exports.webpage import webpage

Exportable = Scene | Chart | pl.DataFrame

PIXELS_PER_INCH = 300
FIGURE_FORMATS = ("svg", "png", "pdf")
TABLE_FORMATS = ("csv", "xlsx", "docx")
CHART_FORMATS = (*FIGURE_FORMATS, *TABLE_FORMATS)
SCENE_FORMATS = (*FIGURE_FORMATS, "html", "graphml", "gexf", "json", "cypher", *TABLE_FORMATS)

_NETWORK_WRITERS = {
    "graphml": networks.graphml,
    "gexf": networks.gexf,
    "json": networks.vosviewer,
    "cypher": networks.cypher_script,
    "html": lambda scene: webpage(scene).encode(),
}


def export(content: Exportable, path: Path | str) -> Path:
    """Save a scene, a chart or a table, replacing the file only once the new one is whole."""
    path = Path(path).expanduser()
    write_file(path, file_bytes(content, format_of(path, *formats_for(content)), name=path.stem))
    return path


def formats_for(content: Exportable) -> tuple[Sequence[str], str]:
    """The formats that `content` can take, and what to call it."""
    if isinstance(content, Scene):
        return SCENE_FORMATS, "a network"
    if isinstance(content, Chart):
        return CHART_FORMATS, "a chart"
    if isinstance(content, pl.DataFrame):
        return TABLE_FORMATS, "a table"
    raise WrongCall(f"A {type(content).__name__} cannot be exported. Give a Scene, a Chart or a polars DataFrame.")


def file_bytes(content: Exportable, file_format: str, name: str = "Table") -> bytes:
    """The file's content. `name` is the title of a table, which has none of its own."""
    format_of(Path(f"file.{file_format}"), *formats_for(content))
    if isinstance(content, pl.DataFrame):
        return _table_brief(content, name) if file_format == "docx" else table_bytes(content, file_format)
    if file_format in FIGURE_FORMATS:
        return _figure(content, file_format)
    if file_format == "docx":
        return _figure_brief(content)
    if isinstance(content, Chart):
        return table_bytes(content.table, file_format)
    if file_format == "csv":
        return table_bytes(_edge_list(content), "csv")
    return _workbook(content) if file_format == "xlsx" else _NETWORK_WRITERS[file_format](content)


def _figure(content: Scene | Chart, file_format: str) -> bytes:
    root = content.figure()
    if file_format == "svg":
        return f'<?xml version="1.0" encoding="UTF-8"?>\n{svg.svg_text(root)}\n'.encode()
    import vl_convert

    # The converter takes one unit for a point, and brings a font with Arial's measures.
    height = float(root.attrib["viewBox"].split()[-1]) * svg.POINTS_IN_16_CM / svg.WIDTH
    root.attrib.update(width=f"{svg.POINTS_IN_16_CM:.2f}", height=f"{height:.2f}")
    if file_format == "pdf":
        return vl_convert.svg_to_pdf(svg.svg_text(root))
    return vl_convert.svg_to_png(svg.svg_text(root), ppi=PIXELS_PER_INCH)


def _edge_list(scene: Scene) -> pl.DataFrame:
    """One row for each edge, and one without a target for each node that has none."""
    linked = {*scene.edges["source"], *scene.edges["target"]}
    alone = scene.nodes.filter(~pl.col("id").is_in(list(linked))).select(source="label", source_id="id")
    return pl.concat([scene.edge_table(), alone], how="diagonal")


def _workbook(scene: Scene) -> bytes:
    sheets = {"Nodes": scene.nodes, "Edges": scene.edge_table()}
    if scene.passages:
        sheets["Passages"] = scene.passages()
    return workbook_bytes(sheets | {"About": pl.DataFrame({"title": [scene.title], "caption": [scene.caption]})})


def _figure_brief(content: Scene | Chart) -> bytes:
    from finatlas.exports.brief import brief

    if isinstance(content, Chart):
        tables, passages = {"Data": content.table}, None
    else:
        table = content.node_table()
        table = table.drop(
            "id", *(column.name for column in table if not column.count() or _repeats_size(table, column))
        )
        tables, passages = {content.noun.capitalize(): table}, content.passages() if content.passages else None
    picture = _figure(content, "png")
    return brief(content.title, picture=picture, caption=content.caption, tables=tables, passages=passages)


def _repeats_size(table: pl.DataFrame, column: pl.Series) -> bool:
    """Whether this is `size`, and another column gives the same amounts under their real name."""
    others = (other for other in table.drop("size") if other.dtype.is_numeric())
    return column.name == "size" and any(other.cast(pl.Float64).equals(column) for other in others)


def _table_brief(table: pl.DataFrame, title: str) -> bytes:
    from finatlas.exports.brief import brief

    if {"text", "document"} <= set(table.columns) and not {"label", "role"} & set(table.columns):
        return brief(title, passages=table)
    return brief(title, tables={"Data": table})
