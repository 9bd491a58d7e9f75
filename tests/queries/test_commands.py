import csv
import io
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from driving import run_finatlas

from finatlas.cli.main import COMMANDS


def test_lists_come_as_json_lines_csv_or_a_table(cli):
    rows = cli("community", "RIESGO de credito", "--sector", "bank", "--format", "json").rows
    assert (rows[0]["centrality"], "riesgo de crédito" in [row["term"] for row in rows]) == (1, True)
    table = list(csv.DictReader(io.StringIO(cli("terms", "--language", "fr", "--format", "csv").out)))
    assert {row["language"] for row in table} == {"fr"}
    assert "canal de denuncias" in cli("topics", "corrupción").out


@pytest.mark.parametrize(
    ("arguments", "column"),
    [
        (["documents", "--year", "2023"], "guessed"),
        (["search", "credito"], "term"),
        (["search", "riesgo de credito", "--counts"], "passages"),
        (["communities"], "label"),
        (["statistics"], "mean_path_length"),
        (["path", "deuda neta", "bono verde"], "evidence"),
        (["compare", "--year", "2023", "--against", "year=2024"], "keyness"),
        (["trend", "deuda neta", "--by-year"], "per_10k_words"),
        (["cypher", "neighbours", "-p", "term=deuda neta"], "pmi"),
        (["cypher", "--schema"], "pattern"),
        (["decisions"], "action"),
        (["status"], "uri"),
    ],
)
def test_each_listing_has_rows(cli, arguments, column):
    assert column in cli(*arguments, "--format", "json").rows[0]


def test_failures_exit_with_1_and_wrong_calls_with_2(cli):
    unknown = cli("community", "deuda netta")
    assert (unknown.code, unknown.out, "Did you mean: deuda neta" in unknown.err) == (1, "", True)
    assert cli("remove", "nothing.pdf").code == 1
    assert cli("compare").code == cli("terms", "--format", "xml").code == 2


def test_an_empty_workspace_gives_the_next_step_and_is_not_created(tmp_path):
    outcome = run_finatlas("community", "deuda", "--workspace", tmp_path / "new")
    assert (outcome.code, "finatlas add" in outcome.err) == (1, True)
    assert run_finatlas("stop", "--workspace", tmp_path / "new").code == 0
    assert not (tmp_path / "new").exists()


def test_a_taken_port_gives_the_next_step(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        outcome = cli("serve", "--port", taken.getsockname()[1])
    assert (outcome.code, "is taken. Choose another with --port" in outcome.err) == (1, True)


def test_every_command_has_help_without_slow_imports_and_is_in_the_manual():
    script = """
import sys
from finatlas.cli.main import COMMANDS, TASKS, finatlas
for words in [*([name] for name in COMMANDS), *(["predict", task] for task in TASKS)]:
    finatlas([*words, "--help"], standalone_mode=False)
sys.exit(sorted({"polars", "numpy", "torch", "neo4j", "streamlit"} & set(sys.modules)) or None)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr) == (0, "")
    manual = (Path(__file__).parents[2] / "docs/commands.md").read_text(encoding="utf-8")
    assert [name for name in COMMANDS if f"`{name}" not in manual] == []
