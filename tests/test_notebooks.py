from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_and_shows_results(path, atlas, tmp_path, monkeypatch):
    monkeypatch.setenv("FINATLAS_WORKSPACE", str(atlas.workspace.folder))
    notebook = NotebookClient(nbformat.read(path, 4), timeout=300).execute(cwd=str(tmp_path))
    shown = [output for cell in notebook.cells for output in cell.get("outputs", []) if "data" in output]
    assert len(shown) >= 4
