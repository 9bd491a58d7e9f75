import json
import random

import pytest
from click.testing import CliRunner

from finatlas.cli.main import finatlas
from finatlas.errors import FinatlasError
from finatlas.loader.sentences.tagger import load_tagger
from finatlas.loader.sentences.words import Boundaries, WordList
from finatlas.training.sentences import count_seen, evaluate, read_examples, score, train


def finsbd(seed, sentences=60):
    """Sentences end in a semicolon and a heading is no sentence: conventions that only training can teach."""
    chance, words, begins, ends = random.Random(seed), [], [], []
    for _ in range(sentences):
        words += ["RISK", "REPORT"] * (chance.random() < 0.3)
        begins.append(len(words))
        words += [chance.choice(["we", "they"]), *chance.choices(["lend", "hedge", "funds", "Inc.", "Paris"], k=5), ";"]
        ends.append(len(words) - 1)
    return {"text": " ".join(words), "begin_sentence": begins, "end_sentence": ends}


def write(path, content, **options):
    path.write_text(json.dumps(content, **options), encoding="utf-8")
    return path


def run(*arguments):
    result = CliRunner().invoke(finatlas, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_train_evaluate_and_predict(tmp_path):
    model, letter = tmp_path / "model", tmp_path / "letter.txt"
    run("train", "sentences", write(tmp_path / "train.json", finsbd(0), indent=1), "--output", model)
    test = write(tmp_path / "test.json", finsbd(1))
    tagger, rules = run("evaluate", "sentences", test, "--model", model, "--format", "json")
    assert tagger["mean_f1"] > 0.98 > 0.5 > rules["mean_f1"]
    assert [count_seen(read_examples([tmp_path / name]), model) for name in ("train.json", "test.json")] == [1, 0]
    letter.write_text("we lend funds Inc. Paris hedge ; they hedge Paris funds lend lend ;", encoding="utf-8")
    assert [row["text"][:4] for row in run("predict", "sentences", letter, "--model", model)] == ["we l", "they"]


def test_predict_gives_file_page_and_text(tmp_path):
    (tmp_path / "a.txt").write_text("Quimera, S.A. ganó 8.924 millones. La deuda bajó.", encoding="utf-8")
    rows = run("predict", "sentences", tmp_path / "a.txt")
    assert [(row["file"], row["page"], row["text"]) for row in rows] == [
        ("a.txt", None, "Quimera, S.A. ganó 8.924 millones."),
        ("a.txt", None, "La deuda bajó."),
    ]


@pytest.mark.parametrize(
    "sentences",
    [
        ["The court heard Mr. Gulliver under 15 U.S.C. § 78.", "It found for the bank."],
        ["Artículo 12.", "El deudor pagará según el art. 5 de la ley.", "La deuda se extingue."],
        ["Article 12", "Le débiteur doit payer sa dette.", "Il en informe le juge."],
    ],
)
def test_the_shipped_tagger_needs_no_line_ends(sentences):
    texts = [WordList.of(""), WordList.of(" ".join(sentences))]
    nothing, found = (text.spans(tags) for text, tags in zip(texts, load_tagger().tag(texts), strict=True))
    assert nothing == []
    assert [texts[1].text[start:end] for start, end in found] == sentences


def test_scores_by_hand(tmp_path):
    examples = read_examples([write(tmp_path / "a.json", {"text": "a b. c d.", "sentences": [[0, 4], [5, 9]]})])
    found = examples[0].text.flag([0], [1, 3])
    scores = score([Boundaries(found.begins, found.ends)], examples)
    assert (scores.begin.f1, scores.end.f1, scores.mean_f1) == pytest.approx((2 / 3, 1, 5 / 6))


def test_finsbd_indexes_count_empty_words(tmp_path):
    row = {"text": "Title \n  We lend .", "begin_sentence": [3], "end_sentence": [5]}
    (example,) = read_examples([write(tmp_path / "a.json", row)])
    assert example.boundaries.begins.tolist() == [False, True, False, False]
    assert example.boundaries.ends.tolist() == [False, False, False, True]


def test_one_short_example_is_enough_to_train(tmp_path):
    examples = read_examples([write(tmp_path / "a.json", {"text": "We lend.", "sentences": [[0, 8]]})])
    train(examples, tmp_path / "model")
    assert evaluate(load_tagger(tmp_path / "model"), examples).mean_f1 == 1


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"text": "a b"}, "no sentence boundaries"),
        ({"text": "a b", "sentences": [[0, 9]]}, "not a span"),
        ({"text": "a b", "sentences": ["a b"]}, "not a span"),
        ({"text": "a b", "sentences": []}, "no sentences"),
        ({"text": "a b", "begin_sentence": [0], "end_sentence": [2]}, "outside 0 to 1"),
        ({"words": []}, "text"),
    ],
)
def test_bad_data_is_explained(tmp_path, row, message):
    with pytest.raises(FinatlasError, match=message):
        read_examples([write(tmp_path / "a.json", row)])


def test_a_folder_without_a_model_is_explained(tmp_path):
    with pytest.raises(FinatlasError, match="is missing"):
        load_tagger(tmp_path)
