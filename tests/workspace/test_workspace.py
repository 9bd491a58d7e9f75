import json
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from finatlas.errors import FinatlasError, NotFound
from finatlas.workspace.catalogue import shortest_names
from finatlas.workspace.decisions import DecisionLog
from finatlas.workspace.files import replacing
from finatlas.workspace.folder import FORMAT, Workspace


@pytest.fixture
def log(tmp_path):
    return DecisionLog(tmp_path / "decisions.jsonl")


def test_undo_appends_and_takes_one_decision_back(log):
    first, second = log.record("term.reject", ["es:año"]), log.record("community.rename", ["es:deuda"], "Deuda")
    log.undo(first.id)
    assert log.active() == [second]
    assert log.active("term") == []
    assert len(log.path.read_text(encoding="utf-8").splitlines()) == 3
    with pytest.raises(NotFound):
        log.undo(first.id)


def test_a_log_cut_anywhere_keeps_its_whole_lines_and_takes_more(log):
    for number in range(3):
        log.record("term.rename", [f"es:término {number}"], {"label": "línea\nnueva\u2028"})
    whole = log.path.read_bytes()
    for cut in random.Random(0).sample(range(len(whole)), 40):
        log.path.write_bytes(whole[:cut])
        kept = whole[: cut + 1].count(b"\n")
        assert len(DecisionLog(log.path).entries()) == kept
        assert DecisionLog(log.path).record("term.accept", ["en:loan"]).id == kept + 1
        assert len(DecisionLog(log.path).entries()) == kept + 1


def test_decisions_made_at_once_get_their_own_numbers(log):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda number: DecisionLog(log.path).record("term.accept", [str(number)]), range(24)))
    assert [decision.id for decision in log.entries()] == list(range(1, 25))


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "catalogue.json"
    path.write_text("old")
    with pytest.raises(OSError, match="No space"), replacing(path) as draft:
        draft.write_text("ne")
        raise OSError(28, "No space left on device")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("catalogue.json", "old")]


def test_names_grow_only_where_they_collide():
    origins = ["/a/2023/report.pdf", "/a/2024/report.pdf", "/b/2024/report.pdf", "/a/2023/notes.txt", "uploads/x.md"]
    assert list(shortest_names(origins).values()) == [
        "2023/report.pdf",
        "a/2024/report.pdf",
        "b/2024/report.pdf",
        "notes.txt",
        "x.md",
    ]


def test_a_newer_format_is_refused(tmp_path):
    (tmp_path / "workspace.json").write_text(json.dumps({"format": FORMAT + 1, "novelty": True}))
    with pytest.raises(FinatlasError, match="Upgrade finatlas"):
        Workspace(tmp_path)


def test_a_folder_with_other_peoples_files_is_not_taken_over(tmp_path):
    (tmp_path / "models").mkdir()
    (tmp_path / "models/mine.bin").write_text("precious")
    with pytest.raises(FinatlasError, match="not a workspace"):
        Workspace(tmp_path).create()
    assert [path.name for path in tmp_path.iterdir()] == ["models"]
