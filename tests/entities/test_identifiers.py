"""Lists of identifiers, and matching names to them."""

import json

import polars as pl
import pytest
from stdnum import lei
from stdnum.iso7064 import mod_97_10

from finatlas.errors import UnreadableFile
from finatlas.loader.entities import identifiers
from finatlas.loader.entities.identifiers import identify, match_names, read_identifiers
from finatlas.loader.entities.likeness import likely_pairs

LEI = "ZEMB00000000000001" + mod_97_10.calc_check_digits("ZEMB00000000000001")
REGISTER = [
    "Zembla Bank Corp",
    "Orsin A O Corp",
    "KALVAN GROUP INC /DE/",
    "Kalvan Municipal Income Fund",
    "Tarnhelm Products & Chemicals, Inc.",
    "Twin Inc",
    "Twin Ltd",
]


def saved(tmp_path, name, content):
    (tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
    return tmp_path / name


@pytest.fixture
def tickers(tmp_path):
    rows = {str(at): {"cik_str": at + 1, "ticker": f"T{at}", "title": name} for at, name in enumerate(REGISTER)}
    return read_identifiers(saved(tmp_path, "tickers.json", rows))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("gleif.csv", f'"LEI","Entity.LegalName","Entity.LegalAddress.City"\n"{LEI}","Zembla, S.A.","Onhava"\n'),
        ("mine.csv", f"Our counterparties\n\nRazón social;Código LEI\nZembla, S.A.;{LEI.lower()}\n;\n"),
        ("api.json", {"data": {"attributes": {"lei": LEI, "entity": {"legalName": {"name": "Zembla, S.A."}}}}}),
    ],
)
def test_lists_of_leis(tmp_path, name, content):
    assert lei.is_valid(LEI)
    assert read_identifiers(saved(tmp_path, name, content))["name", "lei"].rows() == [("Zembla, S.A.", LEI)]


def test_wrong_check_digits_are_left_out_with_a_warning(tmp_path, caplog):
    wrong = LEI.replace("ZEMB", "ZEMC")
    listed = read_identifiers(saved(tmp_path, "a.csv", f"name,LEI,ID_RSSD\nZembla,{LEI},\nKalvan,{wrong},0042 001\n"))
    assert listed["name", "lei", "rssd"].rows() == [("Zembla", LEI, None), ("Kalvan", None, "42001")]
    assert wrong in caplog.text


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "name,city\nZembla,Onhava\n", "no column of identifiers"),
        ("a.csv", "name,LEI\nZembla,123\n", "no row has both"),
        ("a.json", "{", "not JSON"),
        ("a.json", "[1, 2]", "neither"),
        ("a.json", "null", "neither"),
    ],
)
def test_bad_lists_are_explained(tmp_path, name, content, cause):
    with pytest.raises(UnreadableFile, match=cause):
        read_identifiers(saved(tmp_path, name, content))


def test_first_matches(tickers):
    queries = ["A. O. Orsin", "Kalvan", "Tarnhelm Products", "Tarnhelm Prodcts", "T0"]
    assert match_names(queries, tickers, 1)["name"].to_list() == [REGISTER[at] for at in (1, 2, 4, 4, 0)]


@pytest.mark.parametrize("large_list", [1, 100_000])
def test_a_number_is_given_only_when_the_match_is_safe(tickers, tmp_path, monkeypatch, large_list):
    monkeypatch.setattr(identifiers, "_LARGE_LIST", large_list)
    tickers.write_parquet(stored := tmp_path / "list.parquet")
    expected = {
        "The Zembla Bank Corporation": "0000000001",
        "Zembla Bank, N.A.": None,  # the subsidiary
        "Zembla Bank": None,
        "Kalvan": "0000000003",
        "Tarnhelm": None,  # only the likeliest
        "Twin": None,  # either of two
        "Twin Limited": "0000000099",  # its filing knows better
    }
    entities = pl.DataFrame(
        {"name": list(expected), "aliases": [[]] * 7, "filing_cik": [None] * 6 + ["0000000099"]},
        {"name": pl.String, "aliases": pl.List(pl.String), "filing_cik": pl.String},
    )
    assert dict(identify(entities, [stored])["name", "cik"].rows()) == expected


def test_suggested_merges():
    names = [
        "Tarnhelm Offshore LLC",
        "Tamhelm Offshore LLC",
        "Kalvan Trust II",
        "Kalvan Trust III",
        "Orsin",
        "Orsin Holdings plc",
    ]
    entities = pl.DataFrame({"name": names, "id": names, "mentions": [9, 1, 1, 1, 3, 2]})
    assert likely_pairs(entities)["name", "other"].rows() == [(names[0], names[1]), (names[4], names[5])]
    assert len(likely_pairs(entities, {frozenset(names[:2])})) == 1
