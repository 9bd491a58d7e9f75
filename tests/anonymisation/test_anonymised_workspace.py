import io
import logging

import polars as pl
import pytest
from driving import run_finatlas

from finatlas import Atlas
from finatlas.atlas.building import pseudonymiser_of
from finatlas.errors import FinatlasError
from finatlas.loader.anonymisation import Pseudonymiser
from finatlas.loader.intake import Intake
from finatlas.loader.languages.folding import fold
from finatlas.workspace.catalogue import Catalogue
from finatlas.workspace.folder import Workspace

CONTRACT = """# Contrato de servicios de Fermina Zubillaga

De una parte, doña Fermina Zubillaga Oyarzun, con DNI 45.678.912-S, domicilio en la calle Almirante Churruca 17,
teléfono 612 987 345 y correo fzubillaga@despacho-ficticio.es; y de otra, Banco Quimera, S.A., con CIF A-28123456.

## Obligaciones de Zubillaga

El precio del contrato es de 48.000 euros, que se pagarán en la cuenta ES91 2100 0418 4502 0005 1332. El riesgo de
crédito y la deuda neta se revisan cada año. La señora Zubillaga guardará la confidencialidad del riesgo de crédito.

La duración del contrato es de dos años. El consejo de administración revisa el riesgo de crédito y la deuda neta.
"""
LETTER = "Don Anselmo Iturralde, con NIE X7654321J, informa a ZUBILLAGA OYARZUN, FERMINA del riesgo de crédito."
ORIGINALS = [
    "fermina",
    "zubillaga",
    "oyarzun",
    "45.678.912",
    "45678912",
    "churruca",
    "612 987 345",
    "despacho-ficticio",
]
ORIGINALS += ["0005 1332", "anselmo", "iturralde", "7654321"]
EVERY_PROPERTY = "MATCH (n) RETURN properties(n) AS p UNION ALL MATCH ()-[r]->() RETURN properties(r) AS p"
METADATA = {"Zubillaga contrato_45678912S.md": {"title": "Acuerdo con Oyarzun", "company": "Fermina Zubillaga"}}


def leaks(text):
    folded = text.lower()
    return [original for original in ORIGINALS if original in folded]


def leaks_in_files(folder):
    found = {}
    for path in folder.rglob("*"):
        # The database keeps large empty files ready.
        content = path.read_bytes().strip(b"\0") if path.is_file() and not path.is_symlink() else b""
        text = f"{path.relative_to(folder)} {content.decode('latin-1')}"
        if path.suffix in (".parquet", ".arrow"):
            table = (pl.read_parquet if path.suffix == ".parquet" else pl.read_ipc)(io.BytesIO(path.read_bytes()))
            text += fold(str(table.rows()))
        if leaks(text):
            found[path] = leaks(text)
    return found


@pytest.fixture
def contract(tmp_path):
    path = tmp_path / "files" / "Zubillaga" / next(iter(METADATA))
    path.parent.mkdir(parents=True)
    path.write_text(CONTRACT, encoding="utf-8")
    return path


def take_in(workspace, paths, metadata, pseudonymiser):
    with workspace.writing():
        intake = Intake(workspace, {}, lambda *_: None, pseudonymiser=pseudonymiser)
        changes = intake.add(paths, metadata)
        workspace.commit(Catalogue(list(intake.entries.values()), workspace.catalogue().generation))
    return changes


def test_no_original_is_left_in_files_titles_caches_graph_logs_or_exports(contract, tmp_path, caplog):
    caplog.set_level(logging.INFO, "finatlas")
    with Atlas(tmp_path / "workspace") as atlas:
        try:
            assert not atlas.add(contract, METADATA, anonymise=True).failures
            properties = str(atlas.console.run(EVERY_PROPERTY, limit=None).rows)
            documents = atlas.documents()
            for suffix in ("csv", "graphml", "html"):
                atlas.views.export(atlas.views.community(["riesgo de crédito"]), tmp_path / "workspace" / f"e.{suffix}")
        finally:
            atlas.stop()
    assert "Banco Quimera, S.A., con CIF A-28123456" in properties and "48.000 euros" in properties
    assert not leaks(properties + str(documents.rows()))

    # Later additions obey the setting, and so does the command.
    workspace, letter = atlas.workspace, tmp_path / "files" / "iturralde.txt"
    letter.write_text(LETTER, encoding="utf-8")
    assert take_in(workspace, [letter], {}, pseudonymiser_of(workspace, workspace.settings())).added
    assert not leaks_in_files(workspace.folder)
    assert not leaks(caplog.text)
    assert run_finatlas("anonymise", contract, "--workspace", workspace.folder).out.splitlines()[0][2:] in properties


def test_a_file_whose_name_only_its_text_gives_away_is_still_known_again(contract, tmp_path):
    workspace, pseudonymiser = Workspace(tmp_path / "workspace"), Pseudonymiser(b"secret")
    added = take_in(workspace, [contract], METADATA, pseudonymiser).added
    assert len(added) == 1
    assert take_in(workspace, [contract], METADATA, pseudonymiser).unchanged == added
    assert take_in(workspace, [contract], {}, pseudonymiser).unchanged == added
    moved = contract.parent.rename(tmp_path / "files" / "Oyarzun") / contract.name
    assert take_in(workspace, [moved], {}, pseudonymiser).unchanged == added
    moved.write_text(CONTRACT + "\nSe firma por duplicado.", encoding="utf-8")
    assert take_in(workspace, [moved], {}, pseudonymiser).replaced == added
    assert len(workspace.decisions.entries()) == 1
    assert not leaks_in_files(workspace.folder)


def test_a_workspace_that_is_not_empty_cannot_become_anonymous(contract, tmp_path):
    workspace = Workspace(tmp_path / "workspace")
    take_in(workspace, [contract], {}, None)
    assert leaks_in_files(workspace.folder)  # the search does find what is there
    with Atlas(workspace.folder) as atlas, pytest.raises(FinatlasError, match="is not empty"):
        atlas.add(contract, anonymise=True)
    assert not workspace.settings().anonymise
