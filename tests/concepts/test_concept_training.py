import json

import pytest
from driving import run_finatlas

from finatlas.errors import FinatlasError
from finatlas.loader.concepts.placement import Placer
from finatlas.loader.concepts.prediction import predict_concepts
from finatlas.training.concepts import Labelled, evaluate_concepts, rank_measures, read_labelled, train_concepts

FRUIT_AND_METAL = [Labelled(term, ["Fruit"]) for term in ("apple", "pear", "peach")]
FRUIT_AND_METAL += [Labelled(term, ["Metal"]) for term in ("iron", "copper", "zinc")]


def test_the_papers_measures():
    predicted = [["a", "b", "c"]] * 4
    assert rank_measures(predicted, [["a"], ["c"], ["d"], ["d", "b"]]) == (0.25, (1 + 3 + 4 + 2) / 4)


def test_the_shapes_of_labelled_rows(tmp_path):
    rows = [
        {"term": "a", "concept": "human rights"},
        {"term": "b", "concept": "Recruiting and retaining employees (incl. work-life balance)"},
        {"term": "c", "concepts": ["Emisiones", "Other"]},
        {"term": "d", "concepts": []},
        {"term": "e", "label": None},
    ]
    (tmp_path / "rows.json").write_text(json.dumps(rows))
    assert dict(read_labelled([tmp_path / "rows.json"])) == {
        "a": ["Human Rights"],
        "b": ["Recruiting and retaining employees"],
        "c": ["Emissions", "Other"],
        "e": [],
    }


def test_a_row_without_a_label_is_named(tmp_path):
    (tmp_path / "rows.jsonl").write_text('{"term": "a", "concept": "b"}\n{"term": "c"}')
    with pytest.raises(FinatlasError, match="row 2 needs"):
        read_labelled([tmp_path / "rows.jsonl"])


def test_a_model_of_other_concepts_is_trained_scored_and_used(tmp_path):
    train_concepts(FRUIT_AND_METAL, tmp_path / "model")
    assert predict_concepts(["cereza", "cuivre"], tmp_path / "model")["predicted"].to_list() == [
        ["Fruit", "Metal"],
        ["Metal", "Fruit"],
    ]
    scores = evaluate_concepts([Labelled("plum", ["Fruit"]), Labelled("nickel", ["Metal"])], tmp_path / "model")
    assert scores["accuracy"].to_list() == [1, 1, 1]
    assert "Fruit" in Placer([], tmp_path, tmp_path / "model").schemes["esg"].by_name


def test_data_and_models_that_cannot_work_are_refused(tmp_path):
    with pytest.raises(FinatlasError, match="one concept"):
        train_concepts(FRUIT_AND_METAL[:3], tmp_path)
    with pytest.raises(FinatlasError, match="knows none"):
        evaluate_concepts(FRUIT_AND_METAL)
    with pytest.raises(FinatlasError, match="is missing"):
        predict_concepts(["water"], tmp_path)


def test_predict_keeps_rows_and_their_order(tmp_path):
    (tmp_path / "rows.jsonl").write_text('{"term": "residuos peligrosos", "score": 7}\n{"term": "net debt"}')
    first, second = run_finatlas("predict", "concepts", str(tmp_path / "rows.jsonl")).rows
    assert (first["score"], first["predicted"][0], first["placement"]) == (7, "Waste management", "Waste management")
    assert (second["term"], second["placement"]) == ("net debt", None)
