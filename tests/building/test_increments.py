"""Whatever steps lead to a set of documents, and wherever they are read, the graph's tables are the same."""

import os
import random
import shutil
import signal
import sys
from contextlib import contextmanager

import pytest
from polars.testing import assert_frame_equal

from finatlas.atlas.core import SAMPLE
from finatlas.errors import FinatlasError
from finatlas.loader.assembly import assemble_graph
from finatlas.loader.corpus import Corpus
from finatlas.loader.intake import Intake
from finatlas.progress import silent
from finatlas.workspace.catalogue import Catalogue, name_entries
from finatlas.workspace.folder import Workspace

DOCUMENTS = sorted((SAMPLE / "documents").iterdir())


@contextmanager
def changing(folder, progress=silent, scheduler=None):
    workspace = Workspace(folder)
    with workspace.writing():
        yield (intake := Intake(workspace, {}, progress, scheduler))
        workspace.commit(Catalogue(list(intake.entries.values())))


def add(folder, paths, metadata=None, **options):
    with changing(folder, **options) as intake:
        return intake.add(paths, metadata or {})


def tables(folder):
    with changing(folder) as intake:
        decisions = intake.workspace.decisions.entries()
        built = assemble_graph(Corpus(intake.stored_documents(decisions), intake.workspace.cache, decisions), silent)
    return built.nodes | built.relationships


def assert_same_tables(first, second):
    first, second = tables(first), tables(second)
    assert first.keys() == second.keys()
    assert len(first["Term", "CO_OCCURS", "Term"])
    for name in first:
        assert_frame_equal(first[name], second[name])


@pytest.mark.parametrize("seed", range(2))
def test_adding_in_steps_and_removing_equal_adding_at_once(tmp_path, seed):
    draw = random.Random(seed)
    *kept, extra, other = draw.sample(DOCUMENTS, 7)
    add(tmp_path / "once", kept)
    draw.shuffle(kept)
    add(tmp_path / "steps", [*kept[:2], extra])
    tables(tmp_path / "steps")  # fills the caches with what is later removed
    add(tmp_path / "steps", [other, *kept[1:]])
    with changing(tmp_path / "steps") as intake:
        named = name_entries(intake.entries.values())
        assert intake.remove([named[extra.name], named[other.name]]).removed == sorted([extra.name, other.name])
    assert_same_tables(tmp_path / "once", tmp_path / "steps")


def test_a_file_is_unchanged_replaced_moved_or_another_of_the_same_name(tmp_path):
    workspace, file = tmp_path / "workspace", tmp_path / "2023/report.md"
    file.parent.mkdir()
    shutil.copy(SAMPLE / "documents/lilliput-annual-report-2023.md", file)
    assert add(workspace, [file], {"REPORT": {"company": "Given"}}).added == ["report.md"]
    (record,) = (workspace / "records").iterdir()
    written = record.stat().st_mtime_ns
    moved = file.parent.rename(tmp_path / "moved") / file.name
    assert add(workspace, [moved]).unchanged == ["report.md"]
    assert record.stat().st_mtime_ns == written

    moved.write_text("The board approved a new dividend policy for the year.", encoding="utf-8")
    assert add(workspace, [moved]).replaced == ["report.md"]
    built = tables(workspace)
    assert (built["Document"]["company"].to_list(), len(built["Paragraph"])) == (["Given"], 1)

    moved.write_bytes(b"")
    (namesake := tmp_path / "report.md").write_text("Net debt fell during the year.", encoding="utf-8")
    changes = add(workspace, [moved, namesake])
    assert (changes.added, changes.failures[0].cause) == ([f"{tmp_path.name}/report.md"], "it is empty.")
    assert "moved/report.md" in tables(workspace)["Document"]["name"]  # its last good version stays


@pytest.mark.skipif(os.name == "nt", reason="kills a worker by signal")
def test_a_cluster_gives_the_same_tables_even_when_a_worker_is_killed(tmp_path):
    from distributed import Client, LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": str(tmp_path / "dask")}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster, Client(cluster) as client:
        victims = list(client.run(os.getpid).values())[:1]

        def kill_one_midway(stage, done=0, total=None):
            if done == 4 and victims:
                os.kill(victims.pop(), signal.SIGKILL)

        changes = add(
            tmp_path / "cluster", DOCUMENTS[:8], progress=kill_one_midway, scheduler=cluster.scheduler_address
        )
    assert (len(changes.added), changes.failures, victims) == (8, [], [])
    add(tmp_path / "local", DOCUMENTS[:8])
    assert_same_tables(tmp_path / "cluster", tmp_path / "local")


def test_a_scheduler_address_that_makes_no_sense_is_explained(tmp_path):
    with pytest.raises(FinatlasError, match="No Dask scheduler answers"):
        add(tmp_path, DOCUMENTS[:1], scheduler="nonsense://127.0.0.1:1")


def test_last_years_file_moved_aside_for_this_years_gives_two_documents(tmp_path):
    workspace, folder = tmp_path / "workspace", tmp_path / "reports"
    (folder / "2023").mkdir(parents=True)
    (folder / "report.txt").write_text("Net debt fell during the year, and the dividend rose again.", encoding="utf-8")
    add(workspace, [folder])
    (folder / "report.txt").rename(folder / "2023/report.txt")
    (folder / "report.txt").write_text("Net debt rose during the year.", encoding="utf-8")
    changes = add(workspace, [folder], {"2023/report.txt": {"company": "Given"}})
    assert (changes.added, changes.replaced) == (["2023/report.txt"], ["reports/report.txt"])
    assert tables(workspace)["Document"]["company"].to_list() == ["Given", None]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse or recompose such names")
def test_names_that_are_not_utf8_or_are_decomposed_load(tmp_path):
    for name in (b"cr\xe9dito.txt", "an\u0303o.txt".encode()):
        (tmp_path / os.fsdecode(name)).write_text("La deuda neta bajó durante el ejercicio.", encoding="utf-8")
    add(tmp_path / ".workspace", [tmp_path])
    assert tables(tmp_path / ".workspace")["Document"]["name"].to_list() == ["año.txt", "cr\\xe9dito.txt"]


def test_the_sample_gives_way_only_in_the_default_workspace(tmp_path, monkeypatch):
    monkeypatch.setenv("FINATLAS_WORKSPACE", str(tmp_path / "default"))
    (sample := tmp_path / "sample").mkdir()
    shutil.copy(DOCUMENTS[0], sample)
    for folder, removed in (("default", [DOCUMENTS[0].name]), ("named", [])):
        with changing(tmp_path / folder) as intake:
            intake.add_sample(sample, {})
            assert intake.add([DOCUMENTS[1]], {}).removed == removed
    with pytest.raises(FinatlasError, match="must not mix"), changing(tmp_path / "default") as intake:
        intake.add_sample(sample, {})
