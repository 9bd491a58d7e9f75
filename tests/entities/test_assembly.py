"""From documents to the graph's tables, without a database."""

import json
from types import SimpleNamespace

import polars as pl
import pytest

from finatlas.loader.corpus import temporary_corpus
from finatlas.loader.document import Document
from finatlas.loader.entities.assemble import assemble
from finatlas.loader.entities.prediction import predict_roles
from finatlas.loader.graph_tables import GraphTables
from finatlas.loader.record import PARAGRAPHS, Profile
from finatlas.training.roles import evaluate_roles
from finatlas.workspace.decisions import Decision

NO_TERMS = SimpleNamespace(terms=[None], mentions=pl.DataFrame({"paragraph": [0], "term": [0]}))


def document(name, *texts, breaks=(), **profile):
    rows = [(at, at + 1, list(breaks), "prose", None, "en", text) for at, text in enumerate(texts)]
    return Document(name, Profile(language="en", **profile), pl.DataFrame(rows, PARAGRAPHS, orient="row"))


DOCUMENTS = [
    document("a", "Orsinia Inc. chose Zembla Bank, N.A., as trustee.", company="Orsinia", year=2020, cik="0000000007"),
    document(
        "b",
        "ZEMBLA BANK, NATIONAL ASSOCIATION is our trustee.",
        company="New Orsinia Corp",
        year=2022,
        cik="0000000007",
    ),
    document("c", 'Kalvan LLC ("Kalvan"), as servicer, pays Zembla Bank, as agent. Kalvan grew.', company="Kalvan LLC"),
    document("d", "Nothing here names anyone."),
]


def graph(*decisions, documents=DOCUMENTS):
    tables, log = GraphTables(), [Decision(at, "", *decision) for at, decision in enumerate(decisions)]
    with temporary_corpus(documents, ["entities"], decisions=log) as corpus:
        assemble(corpus, NO_TERMS, tables)
    names = tables.nodes["Entity"]["name"]
    roles = tables.relationships["Entity", "HAS_ROLE", "Entity"].rows(named=True)
    return tables, {(names[row["start"]], row["role"], names[row["end"]]): row for row in roles}


def test_one_relationship_holds_the_evidence_and_years_of_all_filings():
    tables, roles = graph()
    trustee = roles["Zembla Bank, N.A.", "trustee", "New Orsinia Corp"]
    assert (trustee["years"], trustee["evidence"], trustee["validated"]) == ([2020, 2022], 2, True)
    assert not roles["Kalvan LLC", "servicer", "Kalvan LLC"]["validated"]
    assert len(roles) == 3
    renamed = tables.nodes["Entity"].filter(cik="0000000007").row(0, named=True)
    assert "Orsinia Inc." in renamed["aliases"]
    assert len(tables.relationships["Document", "FILED_BY", "Entity"]) == 3


def test_merges_and_splits_outlast_a_build_and_the_later_one_wins():
    merge = ("entity.merge", ["kalvan:llc"], {"into": "neworsinia:corp"})
    assert ("Zembla Bank, N.A.", "agent", "New Orsinia Corp") in graph(merge)[1]
    assert ("Zembla Bank, N.A.", "agent", "Kalvan LLC") in graph(merge, ("entity.split", [], {"keys": ["kalvan:llc"]}))[
        1
    ]
    tables, roles = graph(("entity.split", [], {"keys": ["zemblabank", "kalvan", "orsinia:inc"]}))
    assert ("Zembla Bank", "agent", "Kalvan LLC") in roles
    assert ("Zembla Bank, N.A.", "trustee", "Orsinia Inc.") in roles
    assert tables.nodes["Entity"].filter(name="Kalvan")["mentions"].item() == 2


def test_a_corpus_without_organisations():
    tables, roles = graph(documents=DOCUMENTS[3:])
    assert not roles
    assert tables.nodes["Entity"].is_empty()


def test_evidence_is_three_sentences_with_the_page_of_the_name():
    text = "One is far. Two is near. Here Zembla Bank acts as trustee. Four is near. Five is far."
    (found,) = predict_roles([document("a", "Orsinia Inc. (the “Company”)", text, breaks=[29])])
    assert found["evidence"] == "Two is near. Here Zembla Bank acts as trustee. Four is near."
    assert (found["filer"], found["entity"], found["page"]) == ("Orsinia Inc.", "Zembla Bank", 3)


def test_evaluation_ignores_borderline_labels(tmp_path):
    text = "The notes of the company are held by Zembla Bank, N.A., as trustee, and Kalvan LLC, as servicer and seller."
    (tmp_path / "a.txt").write_text(text, encoding="utf-8")
    roles = [{"entity": "ZEMBLA BANK", "role": "trustee"}, {"entity": "Orsinia Inc.", "role": "agent"}]
    labels = {"file": "a.txt", "roles": roles, "borderline": [{"entity": "Kalvan LLC", "role": "seller"}]}
    (tmp_path / "labels.jsonl").write_text(json.dumps(labels), encoding="utf-8")
    overall = evaluate_roles([tmp_path / "labels.jsonl"]).row(0, named=True)
    assert (overall["precision"], overall["recall"]) == pytest.approx((0.5, 0.5))
