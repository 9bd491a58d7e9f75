"""One small workspace through faults, moves and a server of the user's own. The tests run in order."""

import os
import shutil
import socket
import stat
import subprocess
import time
from collections import Counter

import psutil
import pytest
from driving import COMMAND, run_finatlas

from finatlas import Atlas
from finatlas.atlas.core import SAMPLE
from finatlas.graph import java
from finatlas.workspace.processes import end, free_port, is_alive

FIRST = [SAMPLE / "documents" / name for name in ("quimera-informe-anual-2023.md", "quimera-informe-anual-2024.md")]
LATER = SAMPLE / "documents/lilliput-auto-notes-prospectus-2024.txt"
AWKWARD = 'El "riesgo de crédito", con \\ y `; MATCH (n) DELETE n //, se vigila junto a la tasa de morosidad.'


def dump(driver):
    """Every node and relationship, without the database's own ids."""

    def described(node):
        return repr((sorted(node.labels), sorted(node.items())))

    nodes = driver.execute_query("MATCH (n) WHERE NOT n:Workspace RETURN n").records
    edges = driver.execute_query("MATCH (a)-[r]->(b) RETURN a, r, b").records
    return Counter(described(node) for (node,) in nodes) + Counter(
        (r.type, repr(sorted(r.items())), described(a), described(b)) for a, r, b in edges
    )


def graph_of(atlas):
    with atlas.graph.address().driver() as driver:
        return dump(driver)


def servers(atlas):
    return [process for process in java.programs_in(atlas.workspace.folder) if is_alive(process)]


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small")
    (folder / "empty.txt").touch()
    (folder / "añejo #1.txt").write_text(AWKWARD, encoding="utf-8")
    (folder / "metadata.csv").write_text("Archivo;Empresa;Año\nquimera-informe-anual-2023.md;Dada;1999\n", "utf-8")
    files = [*FIRST, folder / "empty.txt", folder / "añejo #1.txt", folder / "absent.pdf"]
    with Atlas(folder / "a [work]space é") as atlas:
        atlas.outcome = run_finatlas(
            "add", *files, "--metadata", folder / "metadata.csv", workspace=atlas.workspace.folder
        )
        atlas.communities.rename(atlas.term("riesgo de crédito")["community"], "Crédito")
        yield atlas
        atlas.stop()


def test_unreadable_files_are_named_while_the_others_load(small):
    assert small.outcome.code == 1
    assert "empty.txt: it is empty" in small.outcome.err
    assert "absent.pdf: there is no such file" in small.outcome.err
    documents = small.documents().rows_by_key("name", named=True, unique=True)
    assert list(documents) == ["añejo #1.txt", *(file.name for file in FIRST)]
    given, guessed = (documents[file.name] for file in FIRST)
    assert (given["company"], given["year"], given["guessed"]) == ("Dada", 1999, ["sector", "kind"])
    assert (guessed["year"], "year" in guessed["guessed"]) == (2024, True)
    assert small.search_passages("MATCH (n) DELETE n").rows["text"].to_list() == [AWKWARD]


def test_two_workspaces_run_side_by_side_on_loopback_with_private_passwords(small, atlas):
    assert small.graph.address().uri != atlas.graph.address().uri
    assert small.graph.address().password != atlas.graph.address().password
    (server,) = servers(small)
    listening = [each.laddr.ip for each in server.net_connections() if each.status == psutil.CONN_LISTEN]
    assert [address.removeprefix("::ffff:") for address in listening] == ["127.0.0.1"]
    assert os.name == "nt" or stat.S_IMODE(small.graph.server.password_file.stat().st_mode) == 0o600


def test_adding_the_same_files_builds_nothing(small):
    before = small.workspace.catalogue().generation
    assert small.add(FIRST).unchanged == [file.name for file in FIRST]
    assert small.workspace.catalogue().generation == before


@pytest.mark.parametrize("stage", ["Reading documents", "Choosing terms", "Importing the graph", "Indexing"])
def test_a_killed_add_leaves_the_last_graph_and_its_decisions(small, stage):
    before = graph_of(small)
    command = [*COMMAND, "add", str(LATER), "--workspace", str(small.workspace.folder)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as adding:
        assert any(stage in line for line in adding.stderr)
        time.sleep(0.05 if stage == "Indexing" else 0.3)
        workers = [child for child in psutil.Process(adding.pid).children() if "python" in child.name()]
        adding.kill()
    assert LATER.name not in Atlas(small.workspace.folder).documents()["name"]
    assert len(list(small.workspace.generations.iterdir())) == 1
    assert graph_of(small) == before
    assert len(servers(small)) == 1
    deadline = time.monotonic() + 30
    while any(map(is_alive, workers)) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert not any(map(is_alive, workers))


def test_a_dead_database_is_restarted_on_another_port_if_its_own_is_taken(small):
    port = int(small.graph.address().uri.rpartition(":")[2])
    end(*servers(small), patience=0)
    with socket.create_server(("127.0.0.1", port)):
        assert small.passages("riesgo de crédito").total
        assert not small.graph.address().uri.endswith(f":{port}")


@pytest.mark.skipif(os.name == "nt", reason="limits the size of files")
def test_a_full_disk_loses_nothing(small):
    import resource

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))

    before = graph_of(small)
    command = [*COMMAND, "add", str(LATER), "--workspace", str(small.workspace.folder)]
    adding = subprocess.run(command, capture_output=True, encoding="utf-8", preexec_fn=fill_the_disk)
    assert (adding.returncode, "Traceback" in adding.stderr, "too large" in adding.stderr) == (1, False, True)
    assert graph_of(small) == before


def test_a_second_writer_waits_and_readers_are_served_throughout(small):
    address = small.graph.address()
    command = [*COMMAND, "add", str(LATER), "--workspace", str(small.workspace.folder)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as adding:
        assert "Reading" in adding.stderr.readline()
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8") as second:
            while adding.poll() is None:
                assert len(small.passages("riesgo de crédito", limit=3).rows) == 3
                time.sleep(0.2)
            out, err = second.communicate()
    assert (adding.returncode, second.returncode, "Waiting" in err, "1 unchanged" in out) == (0, 0, True, True)
    assert LATER.name in small.documents()["name"]
    assert small.graph.address() == address
    assert len(list(small.workspace.generations.iterdir())) == len(servers(small)) == 1
    assert small.console.run("MATCH (c:Community {label: 'Crédito'}) RETURN c").rows


def test_review_decisions_are_recounted_by_apply_and_a_built_rename_can_be_undone(small):
    kept, merged = (small.term(term) for term in ("riesgo de crédito", "riesgo de mercado"))
    small.review.merge([merged["id"]], into=kept["id"])
    renamed = small.review.rename("tasa de morosidad", "mora")
    small.review.reject(["mora"])
    assert len(small.pending()) == 2
    small.apply()
    assert small.pending() == []
    assert small.term("riesgo de mercado")["frequency"] == kept["frequency"] + merged["frequency"]
    query = "MATCH (t:Term {label: 'mora'}) RETURN t.status AS status, COUNT { (t)--() } AS links"
    assert small.console.run(query).rows == [{"status": "rejected", "links": 0}]
    small.undo(renamed)
    assert small.terms(status="rejected")["term"].to_list() == ["tasa de morosidad"]


def test_a_moved_copy_opens_and_a_server_of_ones_own_gets_the_same_graph(small, tmp_path, monkeypatch):
    expected = graph_of(small)
    small.stop()
    shutil.copytree(small.workspace.folder, tmp_path / "copy", ignore=shutil.ignore_patterns("run", "cache"))
    host = Atlas((tmp_path / "copy").rename(tmp_path / "moved"))
    try:
        assert graph_of(host) == expected
        own = host.graph.address()
        with own.driver() as driver:
            driver.execute_query("MATCH (n) DETACH DELETE n")
            driver.execute_query("CREATE (:Customer {name: 'not ours'})")
            monkeypatch.setenv("NEO4J_URI", own.uri)
            monkeypatch.setenv("NEO4J_PASSWORD", own.password)
            refused = run_finatlas("apply", workspace=small.workspace.folder)
            assert (refused.code, "is not empty" in refused.err) == (1, True)
            assert len(driver.execute_query("MATCH (n:Customer) DELETE n RETURN 1").records) == 1

            small.apply()
            assert dump(driver) == expected
            assert small.passages("riesgo de crédito").total
            assert not servers(small)

            small.remove(LATER.name)
            names = driver.execute_query("MATCH (d:Document) RETURN d.name ORDER BY d.name").records
            assert [name for (name,) in names] == small.documents()["name"].to_list()
            small.remove(small.documents()["name"])
            assert dump(driver) == Counter()
            assert not list(small.workspace.records.iterdir())
    finally:
        host.stop()


def test_an_unreachable_server_gives_one_message(tmp_path):
    uri = f"bolt://127.0.0.1:{free_port()}"
    outcome = run_finatlas("add", LATER, workspace=tmp_path, env={"NEO4J_URI": uri})
    assert outcome.code == 1
    assert outcome.err.splitlines() == [
        f"Error: Cannot reach Neo4j at {uri}. Start that server, or unset NEO4J_URI to let finatlas run its own."
    ]
