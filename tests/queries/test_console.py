import random
from pathlib import Path

import pytest

from finatlas.errors import FinatlasError, NotFound
from finatlas.queries.guard import RefusedQuery, check_text
from finatlas.queries.library import library

REFUSED = [
    "CREATE (:Term {id: 'x'})",
    "MATCH (t:Term) SET t.label = 'x'",
    "PROFILE MATCH (t:Term) DETACH DELETE t",
    "CYPHER runtime=slotted MATCH (t:Term) DETACH DELETE t",
    "MATCH (t:Term) CALL (t) { DELETE t } IN TRANSACTIONS",
    "UNWIND [1] AS x CALL (x) { RETURN 1 AS y } IN TRANSACTIONS RETURN y",
    "CREATE INDEX FOR (t:Term) ON (t.frequency)",
    "DROP INDEX terms",
    "CREATE USER other SET PASSWORD 'long enough'",
    "SHOW USERS",
    "SHOW SETTINGS",
    "SHOW TRANSACTIONS",
    "TERMINATE TRANSACTIONS 'neo4j-transaction-0'",
    "LOAD CSV FROM 'file:///absent.csv' AS row RETURN row",
    "CALL dbms.listConfig()",
    "CALL dbms.listConfig",
    "CALL db.clearQueryCaches()",
    "CALL db.awaitIndexes",
    "CALL gds.graph.project('g', 'Term', 'CO_OCCURS')",
    "CALL gds.graph.drop('g')",
    "CALL gds.degree.mutate('g', {mutateProperty: 'd'})",
    "CALL gds.degree.write('g', {writeProperty: 'd'})",
    "RETURN gds.graph.project('g', 1, 2)",
    "RETURN GDS.alpha.graph.project('g', 1, 2)",
    "RETURN `gds`.`graph` /* c */ . project // c\n ('g', 1, 2)",
    "RETURN `gds.graph.project`('g', 1, 2)",
    "RETURN gds.graph.\\u0070roject('g', 1, 2)",
    "RETURN '\\u0027 + toString(gds.graph.project(\"g\", 1, 2).nodeCount) + \\u0027'",
    "RETURN gds.graph.project\u2007('g', 1, 2)",
]
ALLOWED = {
    "RETURN 'CREATE (n) // LOAD CSV gds.graph.project(' AS x": "CREATE (n) // LOAD CSV gds.graph.project(",
    "/* delete. Later (maybe) */ RETURN 1.5 * (2) AS x;": 3.0,
    "RETURN 'cr\\u00e9dito' AS x": "crédito",
    "RETURN '1.5' =~ '\\\\d\\\\.\\\\d' AS x": True,
    "RETURN date.truncate('year', date('2024-05-06')) AS x": "2024-01-01",
    "CALL db.labels() YIELD label WHERE label = 'Term' RETURN label AS x": "Term",
    "SHOW INDEXES YIELD name WHERE name = 'terms' RETURN name AS x": "terms",
    "RETURN size(gds.version()) > 0 AS x": True,
    "MATCH (año:Term {label: 'deuda neta'}) WHERE año.frequency > (1) RETURN año.language AS x": "es",
}


def test_nothing_with_a_side_effect_runs(atlas):
    size = "MATCH (n) RETURN count(n) AS nodes, COUNT { CALL gds.graph.list() YIELD graphName RETURN 1 } AS projections"
    before = atlas.console.run(size).rows
    for query in REFUSED:
        with pytest.raises(RefusedQuery, match="read-only"):
            atlas.console.run(query)
            pytest.fail(query)
    assert atlas.console.run(size).rows == before


@pytest.mark.parametrize("query", ALLOWED)
def test_harmless_queries_run(atlas, query):
    assert atlas.console.run(query).rows == [{"x": ALLOWED[query]}]


def test_no_spacing_or_quoting_hides_a_projection():
    draw = random.Random(0)
    gaps = ["", " ", "\n", "\t", "/* ' */", '// "\n', "/*/ ` */", "// c\r"]
    for _ in range(300):
        gds, graph, project = (draw.choice([name, name.upper(), f"`{name}`"]) for name in ("gds", "graph", "project"))
        parts = ["RETURN 'a\\'b', ", gds, ".", graph, ".", project, "(", "'g', 1, 2)"]
        with pytest.raises(RefusedQuery):
            check_text("".join(part + draw.choice(gaps) for part in parts))


def test_the_row_cap_and_the_time_limit(atlas, cli):
    outcome = cli("cypher", "UNWIND range(1, 1000000000) AS n RETURN n", "--limit", 3, "--format", "json")
    assert outcome.rows == [{"n": 1}, {"n": 2}, {"n": 3}]
    assert "cut at the cap of 3 rows" in outcome.err
    assert not atlas.console.run("UNWIND [1, 2] AS n RETURN n", limit=2).truncated
    with pytest.raises(FinatlasError, match="time limit"):
        atlas.console.run("MATCH (a), (b), (c), (d) WHERE a.id + b.id = c.id + d.id + 'x' RETURN a", seconds=0.5)


def test_a_syntax_error_and_a_plan_are_shown(atlas):
    with pytest.raises(FinatlasError, match="RETRUN"):
        atlas.console.run("MATCH (t:Term) RETRUN t")
    assert any("NodeByLabelScan" in row["plan"] for row in atlas.console.run("explain MATCH (t:Term) RETURN t").rows)


def test_paths_become_rows_and_a_scene(atlas):
    result = atlas.console.run("MATCH path = (:Term {label: 'deuda neta'})-[:CO_OCCURS]-() RETURN path LIMIT 2")
    assert (result.rows[0]["path"][0]["label"], len(result.table)) == ("deuda neta", 2)
    assert len(atlas.console.scene(result).nodes) == 3


@pytest.mark.parametrize("name", library())
def test_each_named_query_finds_something_in_the_sample_and_is_in_the_cookbook(atlas, name):
    assert atlas.console.run(name).rows
    cookbook = (Path(__file__).parents[2] / "docs/cookbook.md").read_text(encoding="utf-8")
    assert library()[name].cypher in cookbook, "run scripts/write_cookbook.py"


def test_saved_queries_take_parameters_as_text(atlas):
    atlas.console.save("echo", "RETURN $text AS text", {"text": "first"})
    assert atlas.console.run("echo", {"text": "' CREATE (n) //"}).rows == [{"text": "' CREATE (n) //"}]
    atlas.console.delete("echo")
    with pytest.raises(NotFound):
        atlas.console.run("echo")
