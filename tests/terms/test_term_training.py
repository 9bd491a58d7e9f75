import json

import numpy as np
import pytest
from click.testing import CliRunner
from terms.term_texts import MACHINE_TERMS, by_id, document, machine_sentences, vocabulary_of
from tiny_encoder import tiny_encoder

from finatlas.cli.main import finatlas
from finatlas.errors import FinatlasError
from finatlas.loader.terms.known import KnownTerms
from finatlas.training.metrics import Counts, best_threshold
from finatlas.training.terms.data import mark_terms, read_annotated, texts_of
from finatlas.training.terms.evaluation import compare_terms
from finatlas.training.terms.fitting import export_trees

SEEN, UNSEEN = [term for term in MACHINE_TERMS if term not in MACHINE_TERMS[::5]], MACHINE_TERMS[::5]


def run(*arguments):
    result = CliRunner().invoke(finatlas, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


def write_text(path, sentences):
    path.write_text("\n\n".join(" ".join(parts) for parts in sentences), encoding="utf-8")
    return path


def write_annotated(path, sentences):
    tagged = [
        {"tokens": f"{a} {term} {b}".split(), "iob": "O" * len(a.split()) + "BI" + "O" * len(b.split())}
        for a, term, b in sentences
    ]
    path.write_text(json.dumps({"id": "one", "sentences": tagged}), encoding="utf-8")
    return path


def test_metrics():
    counts = Counts.of_sets("abc", "bcde")
    assert (counts.precision, counts.recall, counts.f1) == pytest.approx((2 / 3, 1 / 2, 4 / 7))
    assert counts.f_beta(1.5) == pytest.approx(3.25 * (1 / 3) / (2.25 * 2 / 3 + 1 / 2))
    assert Counts().f1 == 0
    assert best_threshold([0.9, 0.6, 0.4, 0.2, 0.1], [1, 0, 1, 0, 0]) == 0.4


def test_errors_are_split_into_partial_and_whole():
    row = compare_terms(["Deuda", "mesa", "caja"], ["deuda neta", "caja", "bono"], ["bono", "caja"]).row()
    assert [row[f"{kind}_false_{side}"] for kind in ("partial", "whole") for side in ("positives", "negatives")] == [
        1
    ] * 4
    assert row["unseen_recall"] == 0.5


def test_a_list_marks_all_variants_by_the_longest_match():
    (text,) = texts_of([document("es", "Las Áreas de negocios y el área crecen.")])
    (sentence,) = mark_terms(text, KnownTerms(["área de negocio", "área"], "es"))
    assert sentence.tags == "OBIIOOBOO"


def test_exported_trees_agree_with_scikit_learn():
    from sklearn.ensemble import HistGradientBoostingClassifier

    matrix = np.random.default_rng(0).normal(size=(2000, 5)).astype(np.float32)
    model = HistGradientBoostingClassifier(max_iter=20, max_leaf_nodes=16).fit(matrix, matrix.prod(1) > matrix[:, 0])
    assert export_trees(model).logits(matrix) == pytest.approx(model.decision_function(matrix), abs=1e-4)


def test_a_glossary_teaches_the_fast_scorer_terms_that_it_lacks(tmp_path):
    text = write_text(tmp_path / "log.txt", machine_sentences(600))
    (tmp_path / "list.csv").write_text("term\n" + "\n".join(SEEN), encoding="utf-8")
    run("train", "terms", text, "--glossary", tmp_path / "list.csv", "--output", tmp_path / "model")
    rows = run("predict", "terms", text, "--model", tmp_path / "model")
    found = {row["term"] for row in rows}
    assert len(found & set(UNSEEN)) > len(UNSEEN) / 2 and found <= set(MACHINE_TERMS)
    assert [row["score"] for row in rows] == sorted((row["score"] for row in rows), reverse=True)


@pytest.mark.parametrize("options", [[], ["--no-encoder"]])
def test_annotations_teach_the_fast_scorer(tmp_path, options):
    training = write_annotated(tmp_path / "train.jsonl", machine_sentences(300, SEEN))
    test = write_annotated(tmp_path / "test.jsonl", machine_sentences(300, seed=1))
    run("train", "terms", training, "--output", tmp_path / "model", *options)
    (scores,) = run("evaluate", "terms", test, "--model", tmp_path / "model", "--format", "json")
    assert scores["f1"] > 0.8 and scores["unseen_terms"] > 10 and scores["unseen_recall"] > 0.7


def test_a_transformer_learns_and_drives_the_vocabulary(tmp_path):
    sentences = machine_sentences(300, SEEN)
    base = tiny_encoder(tmp_path / "base", " ".join(part for parts in sentences for part in parts).split())
    training = write_annotated(tmp_path / "train.jsonl", sentences)
    options = ["--method", "transformer", "--base-model", base, "--epochs", 4, "--learning-rate", 0.003]
    (report,) = run("train", "terms", training, "--output", tmp_path / "model", *options)
    assert report["f1.5"] > 0.9 and report["training_words"] == pytest.approx(4 * report["development_words"], rel=0.1)
    text = document("en", f"The crew has moved the {UNSEEN[0]} after lunch .")
    assert list(by_id(vocabulary_of(text, model=tmp_path / "model"))) == [f"en:{UNSEEN[0]}"]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"text": "Net debt fell."}, "has no labels"),
        ({"sentences": [{"tokens": ["a", "b"], "iob": "O"}]}, "one B, I or O"),
        ({"sentences": ["a"]}, "malformed"),
        ({"terms": ["debt"], "file": "absent.pdf", "page": 1}, "--documents"),
        ({"terms": [], "text": "Net debt fell."}, "marks no terms"),
    ],
)
def test_bad_annotations_are_explained(tmp_path, row, message):
    (tmp_path / "rows.jsonl").write_text(json.dumps(row), encoding="utf-8")
    with pytest.raises(FinatlasError, match=message):
        read_annotated(tmp_path / "rows.jsonl")


def test_a_list_that_misses_the_text_or_a_folder_without_a_model_is_explained(tmp_path):
    text = write_text(tmp_path / "log.txt", machine_sentences(30))
    (tmp_path / "list.csv").write_text("term\nnet debt\n", encoding="utf-8")
    with pytest.raises(FinatlasError, match="holds 0 of the given terms"):
        run("train", "terms", text, "--glossary", tmp_path / "list.csv", "--output", tmp_path / "model")
    with pytest.raises(FinatlasError, match="finatlas train"):
        run("predict", "terms", text, "--model", tmp_path)
