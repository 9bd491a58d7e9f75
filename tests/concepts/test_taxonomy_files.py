import random

import polars as pl
import pytest

from finatlas.errors import UnreadableFile
from finatlas.exports.taxonomy import FORMATS, taxonomy_bytes
from finatlas.loader.concepts import files
from finatlas.loader.concepts.files import read_taxonomy
from finatlas.loader.concepts.taxonomy import FINANCE, Scheme, shipped_scheme

SKOS = "@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix : <urn:test:> .\n"


@pytest.fixture
def read(tmp_path):
    def outline(text, name="own.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return {
            each.name: (each.broader, [seed.text for seed in each.seeds]) for each in read_taxonomy(tmp_path / name)
        }

    return outline


@pytest.mark.parametrize("header", ["Concepto\n", "Mis temas\n\nname\n", "term\n"])
def test_a_list_of_names(read, header):
    assert list(read(header + "Agua\nPesca, caza\n")) == ["Agua", "Pesca, caza"]


def test_a_list_of_names_without_a_header(read):
    assert list(read("Agua\nPesca\n")) == ["Agua", "Pesca"]


def test_seeds_in_rows_or_in_one_cell(read):
    found = read("Pilar;Concepto;Términos\nE;Agua;río|lago\ne;agua;pozo\nS;Empleo;\n")
    assert found == {"E": (None, []), "Agua": ("E", ["río", "lago", "pozo"]), "S": (None, []), "Empleo": ("S", [])}


def test_commas_part_seeds_only_in_a_single_list(read):
    found = read("concept;seeds\nWater;river, lake\nAssets;land, plant\nAssets;cash\n")
    assert found == {"Water": (None, ["river", "lake"]), "Assets": (None, ["land, plant", "cash"])}


def test_finsim_rows(read):
    assert read('[{"term": "Green bond", "label": "Bonds"}]', "own.json") == {"Bonds": (None, ["Green bond"])}


def test_namesakes_under_two_parents_stay_apart(read):
    assert list(read("concept,parent\nOther,E\nOther,S\n")) == ["E", "Other (E)", "S", "Other (S)"]


@pytest.mark.parametrize(
    ("text", "name", "cause"),
    [
        ("concept,parent\nA,B\nB,A\n", "own.csv", "below itself"),
        ("colour,size\nred,1\n", "own.csv", 'no "concept" column'),
        ("concept\n", "own.csv", "no concepts"),
        ("Agua", "own.pdf", "not a taxonomy format"),
        ("\n".join(f"name {n}" for n in range(600)), "own.csv", "the limits are 500"),
    ],
)
def test_faults_are_explained(read, text, name, cause):
    with pytest.raises(UnreadableFile, match=cause):
        read(text, name)


def test_a_large_thesaurus_keeps_its_top(read, monkeypatch):
    text = (
        SKOS + ':a skos:prefLabel "water"@en; skos:altLabel "aqua"@en. :b skos:prefLabel "river"@en; skos:broader :a.'
    )
    assert read(text, "own.ttl") == {"water": (None, ["aqua"]), "river": ("water", [])}
    monkeypatch.setattr(files, "MOST_CONCEPTS", 1)
    assert read(text, "own.ttl") == {"water": (None, ["aqua", "river"])}


@pytest.mark.parametrize("seed", range(20))
def test_any_tangle_of_broader_links_becomes_a_tree(tmp_path, seed):
    chance = random.Random(seed)
    lines = [f':c{n} skos:prefLabel "name {n % 6}"@en; skos:broader :c{chance.randrange(10)}.' for n in range(8)]
    (tmp_path / "own.ttl").write_text(SKOS + "\n".join(lines))
    scheme = Scheme("own", read_taxonomy(tmp_path / "own.ttl"))
    reached = [name for top in scheme.concepts if not top.broader for name in scheme.under(top.name)]
    assert len(set(reached)) == len(reached) == 8


@pytest.mark.parametrize("file_format", FORMATS)
def test_an_export_comes_back_with_confirmed_terms_as_seeds(tmp_path, file_format):
    scheme = shipped_scheme(FINANCE)
    rows = [("Taxes", "=diezmo", "es", "person", 1.0, 3), ("Taxes", "alcabala", "es", "model", 0.6, 2)]
    placed = pl.DataFrame(rows, ["concept", "term", "language", "source", "score", "frequency"], orient="row")
    (path := tmp_path / f"out.{file_format}").write_bytes(taxonomy_bytes(scheme, placed, file_format))
    back = Scheme("back", read_taxonomy(path))
    for concept in scheme.concepts:
        again = back.by_name[concept.name]
        assert (again.broader, again.labels, again.definition) == (concept.broader, concept.labels, concept.definition)
        assert set(again.seeds) ^ set(concept.seeds) == ({("=diezmo", "es")} if concept.name == "Taxes" else set())
