"""Themes: the groups among the few nodes of one figure, which give it its colours."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from finatlas.network.association import symmetric
from finatlas.network.spin_glass import spin_glass_groups

MOST_THEMES = 6
_CONTRAST = 3  # in a community nearly all is linked, so only the strongest links tell its parts apart


def find_themes(nodes: pl.DataFrame, links: pl.DataFrame, hidden: Sequence[str], names: int = 2) -> pl.Series:
    """Each node's theme, called after its first `names` nodes that are not `hidden`. A node without links has none."""
    rows = nodes.select("id").with_row_index("row")
    for end in ("source", "target"):
        links = links.join(rows.rename({"id": end, "row": f"{end}_row"}), end, maintain_order="left")
    if links.is_empty():
        return pl.Series([None] * len(nodes), dtype=pl.String)
    start, stop, weight = (links[column].to_numpy() for column in ("source_row", "target_row", "weight"))
    adjacency = symmetric(start, stop, (weight / weight.max()) ** _CONTRAST, len(nodes))
    linked = np.flatnonzero(np.diff(adjacency.indptr))
    themes = np.full(len(nodes), -1)
    themes[linked] = spin_glass_groups(adjacency[linked][:, linked], MOST_THEMES)
    is_seen = ~pl.col("id").is_in(hidden)
    name = pl.col("label").filter(is_seen | ~is_seen.any()).head(names).str.join(", ").over("theme")
    return nodes.with_columns(theme=pl.Series(themes)).select(pl.when(pl.col("theme") >= 0).then(name)).to_series()
