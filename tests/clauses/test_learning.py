import json
import random
from dataclasses import replace

import numpy as np
import pytest
from driving import run_finatlas
from tiny_encoder import tiny_encoder

from finatlas.errors import FinatlasError
from finatlas.loader.clauses.annotate import annotate
from finatlas.loader.clauses.finder import load_finder
from finatlas.loader.clauses.span_tagger import chunks
from finatlas.loader.document import Document
from finatlas.loader.record import Profile
from finatlas.loader.transformer import load_tokenizer
from finatlas.training.clauses.evaluation import by_half, by_overlap, evaluate_clauses
from finatlas.training.clauses.fast import train_fast
from finatlas.training.clauses.labelled import LabelledContract, Span, deal, read_labelled
from finatlas.training.clauses.transformer import paper_settings, tagged_chunks, train_transformer
from finatlas.training.metrics import Counts

SENTENCES = {
    "Parking is free for the tenant and for all of the visitors.": ["parking"],
    "Dogs and cats may live in the flat with the tenant.": ["pets"],
    "Dogs must wait at the parking gate of the house.": ["parking", "pets"],
    "The owner will paint the walls of the flat in spring.": [],
    "Letters go to the address that is written above.": [],
}


def prodigy_rows(count):
    generator = random.Random(0)
    for number in range(count):
        chosen = generator.sample(list(SENTENCES), len(SENTENCES))
        text = "\n\n".join(f"Article {at}\n\n{sentence}" for at, sentence in enumerate(chosen, 1))
        spans = [
            {"start": text.index(sentence), "end": text.index(sentence) + len(sentence), "label": label}
            for sentence in chosen
            for label in SENTENCES[sentence]
        ]
        yield {"text": text, "spans": spans, "answer": "accept", "meta": {"source": f"lease {number}"}}


def write(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def leases(tmp_path_factory):
    return write(tmp_path_factory.mktemp("data") / "leases.jsonl", prodigy_rows(16))


def test_offsets_survive_reading_and_titles_name_labels(tmp_path):
    text = "CONTRATO\r\n\r\nLas  partes acuerdan que el precio del\r\ncontrato es de 100 €. Nada más."
    span = {"start": text.index("el precio"), "end": text.index(" €"), "label": "PRECIO_DEL_CONTRATO"}
    rows = [{"text": text, "spans": [span]}, {"text": text, "spans": [span], "answer": "reject"}]
    (labelled,) = read_labelled([write(tmp_path / "data.jsonl", rows)])
    (found,) = labelled.spans
    assert found.label == "contract_price"
    assert labelled.contract.text[found.start : found.end] == "el precio del contrato es de 100"


def test_pointers_find_their_page_and_a_lost_one_counts_as_missed(tmp_path, caplog):
    page = "El contrato dura dos años desde la firma."
    (tmp_path / "a.txt").write_text(f"{page}\n\fOtra cosa. {page}", encoding="utf-8")
    clauses = [
        {"label": "contract_duration", "first": "El contrato dura", "last": "la firma.", "page": 2},
        {"label": "canon", "first": "No existe", "last": "nada", "page": 1},
    ]
    (labelled,) = read_labelled([write(tmp_path / "data.jsonl", [{"file": "a.txt", "clauses": clauses}])])
    assert labelled.spans[0].start == labelled.contract.text.rindex(page)
    assert by_overlap(labelled, [], "canon") == Counts(0, 0, 1)
    assert "1 labelled clauses were not found" in caplog.text


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"text": "Some text."}, "no labelled clause"),
        ({"text": "Some text.", "spans": [{"start": 0, "end": 99, "label": "a"}]}, "from 0 to 99"),
        ({"text": "Some text.", "spans": [{"start": "0", "end": 4, "label": "a"}]}, "row 1 is not"),
        ({"text": "Some text.", "spans": [[0, 4, "a"]]}, "row 1 is not"),
        ({"term": "debt"}, "row 1 is not"),
        ({"file": "gone.pdf", "clauses": []}, "--documents"),
    ],
)
def test_bad_labelled_data_is_explained(tmp_path, row, message):
    with pytest.raises(FinatlasError, match=message):
        read_labelled([write(tmp_path / "data.jsonl", [row])])


def test_clauses_pair_one_to_one_and_borderline_ones_do_not_count():
    labelled = LabelledContract("a", None, [Span("x", 0, 100), Span("x", 200, 300)], [Span("x", 400, 500)])
    found = [Span("x", 0, 30), Span("x", 60, 100), Span("x", 450, 460), Span("x", 600, 610)]
    assert by_overlap(labelled, found, "x") == Counts(1, 2, 1)
    assert by_half(labelled, found, "x") == Counts(0, 3, 2)


def test_parts_of_one_contract_stay_together():
    parts = [LabelledContract(name, None, [], []) for name in "abcdabcd"]
    folds = deal(parts, 4, seed=1).tolist()
    assert folds[:4] == folds[4:]
    assert sorted(folds[:4]) == [0, 1, 2, 3]
    with pytest.raises(FinatlasError, match="two contracts"):
        deal(parts[:1], 4, seed=1)


def test_the_fast_model_learns_labels_of_ones_own_and_add_uses_it_for_its_language(leases, tmp_path):
    contracts = read_labelled([leases])
    train_fast(contracts[:12], tmp_path)
    assert evaluate_clauses(load_finder(tmp_path), contracts[12:], "half")["f1"].to_list() == [1, 1, 1, 1]
    for language, labels in [("en", {"parking", "pets"}), ("fr", set())]:
        document = Document("a", Profile(kind="contract", language=language), contracts[-1].contract.paragraphs)
        assert set(annotate(document, tmp_path)["spans"]["label"]) == labels


def test_chunks_keep_clauses_whole_unless_they_cannot_fit():
    joined = np.array([0, 0, 1, 0, 1, 1, 1], bool)
    assert list(chunks([4] * 7, 10, joined)) == [range(0, 1), range(1, 3), range(3, 5), range(5, 7)]
    assert list(chunks([30, 2], 10, joined)) == [range(0, 1), range(1, 2)]


def test_the_transformer_learns_overlapping_spans(leases, tmp_path):
    base = tiny_encoder(tmp_path / "base", " ".join(["article", *SENTENCES]).replace(".", "").split(), 40)
    contracts = read_labelled([leases])
    examples = list(tagged_chunks(contracts[0], load_tokenizer(base), 38))
    tags = [
        each for words, labels in examples for word, each in zip(words, labels, strict=True) if word in ("Dogs", "gate")
    ]
    assert sorted(map(sorted, tags)) == [["B-parking", "B-pets"], ["B-pets"], ["I-parking", "I-pets"]]

    settings = replace(
        paper_settings(base, epochs=25, learning_rate=1e-2), freeze_embeddings=False, bf16=False, patience=25
    )
    assert train_transformer(contracts, tmp_path / "model", settings).score > 0.9
    assert evaluate_clauses(load_finder(tmp_path / "model"), contracts, "sentence")["f1"][-1] > 0.9


def test_train_predict_and_evaluate_commands(leases, tmp_path):
    assert run_finatlas("train", "clauses", leases, "--output", tmp_path / "model").code == 0
    (tmp_path / "lease.txt").write_text(next(prodigy_rows(1))["text"], encoding="utf-8")
    rows = run_finatlas("predict", "clauses", tmp_path / "lease.txt", "--model", tmp_path / "model").rows
    assert sorted(row["label"] for row in rows) == ["parking", "parking", "pets", "pets"]
    assert rows[0].keys() >= {"file", "label", "text", "page", "score"}
    scored = run_finatlas("evaluate", "clauses", leases, "--model", tmp_path / "model", "--format", "json")
    assert [row["label"] for row in scored.rows] == ["parking", "pets", "micro", "macro"]
    assert "its score is too high" in scored.err
    assert run_finatlas("train", "clauses", leases, "--output", tmp_path / "other", "--epochs", 2).code == 2
