"""The two judgements, their ranking, and training them."""

import json
import math

import numpy as np
import pytest
from click.testing import CliRunner
from tiny_encoder import tiny_encoder

from finatlas.cli.main import finatlas
from finatlas.errors import FinatlasError
from finatlas.loader.entities.relevance import judge_rows
from finatlas.training.relevance import evaluate_relevance, ndcg, read_examples, train_relevance

FILER = "ORSINIA FINANCIAL CORP"
EXHIBIT = "4.1 Indenture between Orsinia Financial Corporation and Zembla Bank, as trustee (filed as Exhibit 4.1)."
LAWSUIT = (
    "On May 2, 2019, Zembla Bank, as trustee, filed a complaint against the Company in state court. The plaintiff "
    "alleges breach of contract and seeks damages of $400 million. The defendants moved to dismiss."
)


def row(entity, role, context, **more):
    return {"filer": FILER, "entity": entity, "role": role, "context": context, **more}


@pytest.mark.parametrize(
    ("triple", "validated"),
    [
        (row("Zembla Bank", "trustee", EXHIBIT), True),
        (row("Zembla Bank", "Trustees", EXHIBIT), True),
        (row("Zembla Bank", "trustee", "We chose Zembla Bank (the ?Trustee?) for the Company?s notes."), True),
        (row("Banco Zembla", "garante", "Banco Zembla, S.A. actúa como garante de Orsinia."), True),
        (row("Zembla Bank", "servicer", EXHIBIT), False),  # the wrong role
        (row("Kalvan LLC", "trustee", "Kalvan LLC paid Zembla Bank, as trustee, for us."), False),  # the wrong entity
        (row("Orsinia Financial", "issuer", "Orsinia Financial, as issuer, signed."), False),  # the filer itself
        (row("Zembla Bank", "trustee", "Zembla Bank is the trustee for Kalvan LLC, our rival."), False),  # for another
        (row("Equity Securities", "issuer", "Item 5. Issuer Purchases of Equity Securities"), False),
        (row("", "", ""), False),
    ],
)
def test_validation(triple, validated):
    assert judge_rows([triple])[0]["validated"] is validated


def test_relevance_is_judged_apart_from_validation_and_the_score_needs_both():
    both, relevant, valid, neither = judge_rows(
        [row(entity, "trustee", context) for context in (LAWSUIT, EXHIBIT) for entity in ("Zembla Bank", FILER)]
    )
    assert both["relevance"] == relevant["relevance"] > valid["relevance"]
    assert (
        both["score"]
        > max(relevant["score"], valid["score"])
        >= min(relevant["score"], valid["score"])
        > neither["score"]
    )


def test_ndcg_by_hand():
    gains = np.array([0.0, 4.0, 3.0])
    best = 4 + 3 / math.log2(3)
    assert ndcg(gains, np.array([3, 2, 1])) == pytest.approx((4 / math.log2(3) + 3 / 2) / best)
    assert ndcg(gains, np.array([3, 2, 1]), top=1) == 0
    assert ndcg(gains, np.zeros(3)) == pytest.approx(7 / 3 * (1 + 1 / math.log2(3) + 1 / 2) / best)
    assert ndcg(np.zeros(3), np.zeros(3)) is None


@pytest.fixture
def labelled(tmp_path):
    """Raters who, unlike the challenge's, care only for weather."""
    rows = [
        row(
            entity,
            "trustee",
            f"Zembla Bank, as trustee, noted the {topic} {topic} of day {day}.",
            label=label,
            filing=day,
        )
        for day in range(1, 11)
        for entity, valid in (("Zembla Bank", "+V"), (FILER, ""))
        for topic, label in (("storm", f"H{valid}"), ("lawsuit", "I"))
    ]
    path = tmp_path / "triples.jsonl"
    path.write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    return path


def test_a_trained_model_follows_its_raters(labelled, tmp_path):
    def run(*arguments):
        result = CliRunner().invoke(finatlas, list(map(str, arguments)), catch_exceptions=False)
        return [json.loads(line) for line in result.stdout.splitlines()]

    run("train", "relevance", labelled, "--output", tmp_path / "model")
    shipped, own = (
        run("evaluate", "relevance", labelled, "--format", "json", *model)
        for model in ((), ("--model", tmp_path / "model"))
    )
    assert [each["gains"] for each in own] == ["gt_1", "gt_2", "gt_3", "gt_4", "gt_5", "gt_1@500", "gt_5"]
    assert own[0]["ndcg"] == pytest.approx(1)
    assert shipped[0]["ndcg"] < 0.95
    assert own[0]["random"] == shipped[0]["random"] < 0.9
    predicted = run("predict", "relevance", labelled, "--model", tmp_path / "model")
    assert [each["label"] for each in predicted[:2]] == ["H+V", "I"]
    assert predicted[0]["score"] > predicted[1]["score"]


def test_cross_validation_needs_a_filing_for_each_fold(labelled):
    examples = read_examples([labelled])
    assert evaluate_relevance(examples, folds=2)["ndcg"][0] > 0.95
    with pytest.raises(FinatlasError, match="11 folds need 11 filings"):
        evaluate_relevance(examples, folds=11)


def test_rows_without_ratings_are_refused(tmp_path):
    (path := tmp_path / "bare.jsonl").write_text(json.dumps(row("Zembla Bank", "trustee", EXHIBIT)), encoding="utf-8")
    with pytest.raises(FinatlasError, match="No row has a rating"):
        read_examples([path])


def test_a_transformer_can_grade_the_passages(labelled, tmp_path):
    examples, triples = read_examples([labelled]), [row("Zembla Bank", "trustee", EXHIBIT)]
    train_relevance(examples, tmp_path / "model", base_model=str(tiny_encoder(tmp_path / "base", [EXHIBIT])))
    by_transformer = judge_rows(triples, tmp_path / "model")[0]
    train_relevance(examples, tmp_path / "model")
    by_words = judge_rows(triples, tmp_path / "model")[0]
    assert by_transformer["relevance"] != by_words["relevance"]
    assert by_transformer["validation"] == by_words["validation"]
