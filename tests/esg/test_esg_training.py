import json

import pytest
from click.testing import CliRunner

from finatlas.cli.tasks import esg
from finatlas.errors import FinatlasError
from finatlas.loader.esg.classifier import LABELS, SHIPPED, flags, load_model, score_sentences
from finatlas.training.esg.evaluation import compare_flags
from finatlas.training.esg.examples import by_sentence, read_examples

GREEN, PLAIN = "We cut our carbon emissions and recycle our waste.", "Net debt fell to 40 million."
OWN = [
    (f"The {thing} zorblax was {verb}.", True) for thing in ("old", "new", "big") for verb in ("paid", "sold", "due")
]
OWN += [(text.replace("zorblax", "invoice"), False) for text, _ in OWN]


def lines(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def run(command, *arguments):
    return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False).stdout


def rows_of(output):
    return [json.loads(line) for line in output.splitlines()]


@pytest.fixture
def finsim(tmp_path):
    rows = [{"sentence": text, "label": "Sustainable" if holds else "unsustainable"} for text, holds in OWN]
    (tmp_path / "finsim.json").write_text(json.dumps(rows), encoding="utf-8")
    return tmp_path / "finsim.json"


def test_predict_keeps_rows_and_their_order(tmp_path):
    given = [{"text": GREEN, "id": 7}, {"sentence": PLAIN}, {"text": ""}]
    rows = rows_of(run(esg.predict, lines(tmp_path / "rows.jsonl", given)))
    assert [{key: row[key] for key in row.keys() - {"predicted", "scores"}} for row in rows] == given
    assert rows[0]["predicted"] == {"environmental": True, "social": False, "governance": False, "sustainable": True}
    assert rows[1]["predicted"] == rows[2]["predicted"] == dict.fromkeys(LABELS, False)
    assert run(esg.predict, lines(tmp_path / "none.jsonl", [])) == ""


def test_the_shapes_of_labelled_data_agree(tmp_path):
    (tmp_path / "sheet.csv").write_text(
        f"Frase;Social\n{GREEN};Sí\n\n{PLAIN};FALSO\nNot labelled;\n", encoding="cp1252"
    )
    binary = [{"text": GREEN, "label": 1}, {"text": PLAIN, "label": 0}]
    shapes = [
        read_examples([tmp_path / "sheet.csv"]),
        read_examples([lines(tmp_path / "social.jsonl", binary)]),
        read_examples([lines(tmp_path / "any.jsonl", binary)], "social"),
        read_examples(
            [lines(tmp_path / "fields.jsonl", [{"text": r["text"], "social": bool(r["label"])} for r in binary])]
        ),
    ]
    for examples in shapes:
        assert examples.rows() == [(GREEN, None, True, None, None, None), (PLAIN, None, False, None, None, None)]


def test_sustainable_follows_only_from_all_three_pillars(tmp_path):
    files = [lines(tmp_path / f"{label}.jsonl", [{"text": PLAIN, "label": 0}]) for label in LABELS[:3]]
    assert by_sentence(read_examples(files[:2]))["sustainable"].to_list() == [None]
    assert by_sentence(read_examples(files))["sustainable"].to_list() == [0]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([{"text": GREEN, "label": "maybe"}], "row 1 has 'maybe'"),
        ([{"text": 3, "label": 1}], 'no field "text" or "sentence"'),
        ([{"text": GREEN}], "no sentence has a label"),
        ([{"text": GREEN, "label": 1}], "both true and false"),
        ([{"text": GREEN, "label": 1, "split": "test"}], "leaves out"),
    ],
)
def test_data_that_teaches_nothing_is_explained(tmp_path, rows, message):
    with pytest.raises(FinatlasError, match=message):
        run(esg.train, lines(tmp_path / "rows.jsonl", rows), "--output", tmp_path / "model")
    assert not (tmp_path / "model").exists()


def test_the_fast_method_learns_new_words_and_keeps_what_it_knew(tmp_path, finsim):
    texts = ["Another zorblax was paid.", "Another invoice was paid.", "Reducimos las emisiones de carbono."]
    assert flags(score_sentences(texts))["sustainable"].to_list() == [False, False, True]
    run(esg.train, finsim, "--output", tmp_path / "model")
    found = flags(score_sentences(texts, tmp_path / "model"))
    assert found["sustainable"].to_list() == [True, False, True]
    assert found["environmental"].to_list() == [False, False, True]
    [scores] = rows_of(run(esg.evaluate, finsim, "--model", tmp_path / "model", "--format", "json"))
    assert (scores["label"], scores["sentences"], scores["accuracy"]) == ("sustainable", 18, 1)


def test_from_scratch_knows_the_examples_only(tmp_path, finsim):
    run(esg.train, finsim, "--output", tmp_path, "--from-scratch")
    assert "carbon" not in load_model(tmp_path).bag.words and "carbon" in load_model(SHIPPED).bag.words
    assert flags(score_sentences(["zorblax", "invoice"], tmp_path))["sustainable"].to_list() == [True, False]


def test_a_transformer_trains_and_predicts(tmp_path, finsim):
    from tiny_encoder import tiny_encoder

    base = tiny_encoder(tmp_path / "base", [word.strip(".") for text, _ in OWN for word in text.split()])
    run(
        esg.train, finsim, "--output", tmp_path / "model", "--base-model", base, "--epochs", 40, "--learning-rate", 3e-3
    )
    rows = rows_of(run(esg.predict, finsim, "--model", tmp_path / "model"))
    assert [row["predicted"]["sustainable"] for row in rows] == [holds for _, holds in OWN]


def test_macro_f1_averages_yes_and_no(tmp_path):
    wanted = read_examples([lines(tmp_path / "social.jsonl", [{"text": "a", "label": n} for n in (1, 1, 0, 0, 0)])])
    found = read_examples([lines(tmp_path / "social.jsonl", [{"text": "a", "label": n} for n in (1, 0, 0, 0, 0)])])
    [scores] = compare_flags(found, wanted).to_dicts()
    assert scores["macro_f1"] == pytest.approx((2 / 3 + 6 / 7) / 2)
    assert (scores["accuracy"], scores["majority"]) == (0.8, 0.6)


def test_a_folder_without_a_model_is_explained(tmp_path):
    with pytest.raises(FinatlasError, match="is missing"):
        score_sentences([GREEN], tmp_path)
