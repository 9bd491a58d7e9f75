"""Write docs/cookbook.md from the library of named queries."""

import json
from pathlib import Path

from finatlas.queries.library import library

OPENING = """# Cypher cookbook

Each query runs by name in the console, from Python, or from the shell. The parameters shown are its defaults.

```sh
finatlas cypher neighbours -p term="deuda neta"
```

[The graph](graph.md) has the schema, and [Cypher](cypher.md) the console's limits.
"""

if __name__ == "__main__":
    sections = [
        f"## {query.name}\n\n{query.description} `{json.dumps(query.parameters, ensure_ascii=False)}`\n\n"
        f"```cypher\n{query.cypher}\n```\n"
        for query in library().values()
    ]
    (Path(__file__).parents[1] / "docs/cookbook.md").write_text("\n".join([OPENING, *sections]), encoding="utf-8")
