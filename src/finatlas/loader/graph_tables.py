"""The graph as tables, which is all that publishing needs to know."""

from dataclasses import dataclass, field

import polars as pl


@dataclass
class GraphTables:
    """Columns other than the keys become properties: text, numbers, booleans, or lists of text or whole numbers."""

    # By label. The column `key` is a whole number, unique in its table: `document`, `paragraph` or `term` for those.
    nodes: dict[str, pl.DataFrame] = field(default_factory=dict)
    # By start label, type and end label. The columns `start` and `end` hold keys.
    relationships: dict[tuple[str, str, str], pl.DataFrame] = field(default_factory=dict)
