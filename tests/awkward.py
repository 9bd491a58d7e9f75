"""Text that must come out of every export as it went in, and a small scene made of it."""

import polars as pl

from finatlas.exports.scene import make_scene

AWKWARD = [
    "deuda neta",
    "=SUM(A1:A9)",
    "</script><script>window.ran=1</script>",
    '<img src=x onerror="window.ran=1"> href',
    'l\'impôt "différé" & œuvre',
    "**$5** [a](b) `c` {{7*7}}",
    "back\\slash \\u0022; @x",
]
TITLE = "Débt </title><script>window.ran=1</script> \\u000a"
PASSAGES = pl.DataFrame({"text": ["=1+1 is <b>net</b> debt."], "document": ["acme-2024.pdf"], "page": [12]})


def awkward_scene(**options):
    nodes = pl.DataFrame(
        {
            "id": [f"es:{label}" for label in AWKWARD],
            "label": AWKWARD,
            "size": [7, 6, 5, 4, 3, 2, 1],
            "group": ["<i>a</i>"] * 4 + ["b", "b", None],
            "forms": [["x", "y"]] * 7,
        }
    )
    pairs = [(0, 1, 4.0), (0, 2, 3.0), (1, 2, 2.0), (0, 3, 1.5), (4, 5, 1.0)]
    edges = pl.DataFrame(
        [(nodes["id"][a], nodes["id"][b], weight, -0.5) for a, b, weight in pairs],
        schema=["source", "target", "weight", "pmi"],
        orient="row",
    )
    return make_scene(TITLE, nodes, edges, noun="terms", caption="Banks.", passages=lambda: PASSAGES, **options)


def role_scene():
    nodes = pl.DataFrame({"id": ["Acme", "Bank of Nowhere", "Count & Co"], "group": ["filer", "other", "other"]})
    edges = pl.DataFrame(
        {
            "source": ["Bank of Nowhere", "Bank of Nowhere", "Count & Co"],
            "target": ["Acme"] * 3,
            "kind": ["trustee", "servicer", "auditor"],
        }
    )
    return make_scene("Roles", nodes, edges.with_columns(label="kind"), noun="organisations", directed=True)
