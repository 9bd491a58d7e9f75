import random
from dataclasses import replace

import numpy as np
import pytest
from tiny_encoder import tiny_encoder

from finatlas.errors import FinatlasError
from finatlas.loader.transformer import is_transformer, load_transformer
from finatlas.training.transformer import Settings, train_classifier, train_tagger

WORDS = ["the", "net", "debt", "rose", "fell", "water", "board"]
TAGS = {"net": "B-TERM", "debt": "I-TERM"}
LABELS = ["O", "B-TERM", "I-TERM"]


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    base = tiny_encoder(tmp_path_factory.mktemp("base"), WORDS, 32)
    return Settings(base, epochs=6, learning_rate=1e-2, head_learning_rate=1e-2, freeze_embeddings=False, bf16=False)


def sentences(count, length=6):
    generator = random.Random(0)
    return [generator.choices(WORDS, k=length) for _ in range(count)]


def tagged(count):
    return [(words, [TAGS.get(word, "O") for word in words]) for words in sentences(count, 12)]


@pytest.fixture(scope="module")
def tagger(settings, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tagger")
    train_tagger(tagged(96), LABELS, folder, settings)
    return folder


def test_a_tagger_labels_inputs_far_longer_than_its_window(tagger):
    words = sentences(1, 300)[0]
    long, empty, invisible = load_transformer(tagger, per_word=True).tag([words, [], ["\u200b"]])
    assert [LABELS[best] for best in long.argmax(1)] == [TAGS.get(word, "O") for word in words]
    assert empty.shape == (0, 3)
    assert invisible.tolist() == [[1, 0, 0]]


def test_windows_answer_for_each_word_once(tagger):
    model, generator = load_transformer(tagger, per_word=True), random.Random(1)
    for _ in range(50):
        words = ["x" * generator.choice([1, 1, 3, 9, 70]) for _ in range(generator.randrange(1, 60))]
        windows = model.windows([words])
        assert [word for window in windows for word in window.words] == list(range(len(words)))
        assert all(len(window.token_ids) <= 32 for window in windows)
        assert len({window.token_ids[token] for window in windows for token in window.tokens}) == 1  # "x", not "##x"


def test_named_spans_have_character_offsets(tagger):
    text = "the  net debt net debt rose"
    (spans,) = load_transformer(tagger, per_word=True).named_spans([text])
    assert [(span.label, span.start, span.end) for span in spans] == [("TERM", 5, 13), ("TERM", 14, 22)]


def test_the_folder_holds_no_pickles(tagger):
    assert is_transformer(tagger)
    assert {file.suffix for file in tagger.iterdir()} == {".json", ".safetensors"}


def test_unknown_labels_are_not_taken_for_false(settings, tmp_path):
    examples = [("water", {"E": True, "G": False}), ("board", {"E": False, "G": True})] * 8
    examples += [("water", {"E": None, "G": False}), ("board", {"E": False})] * 24
    train_classifier(examples, ["E", "G"], tmp_path, replace(settings, epochs=12))
    probabilities = load_transformer(tmp_path, per_word=False).classify(["water", "board"])
    assert (probabilities > 0.5).tolist() == [[True, False], [False, True]]


def test_early_stopping_keeps_the_best_model(settings, tmp_path):
    scores, seen = iter([0.2, 0.9, 0.5, 0.4, 1.0]), []

    def metric(model):
        seen.append(model.tag([WORDS])[0])
        return next(scores)

    outcome = train_tagger(tagged(16), LABELS, tmp_path, replace(settings, patience=2), metric)
    assert (outcome.score, outcome.epochs) == (0.9, 4)
    np.testing.assert_allclose(load_transformer(tmp_path, per_word=True).tag([WORDS])[0], seen[1], atol=1e-5)


def test_running_out_of_time_still_leaves_a_model(settings, tmp_path):
    outcome = train_tagger(tagged(32), LABELS, tmp_path, replace(settings, minutes=1e-9), lambda model: 0.5)
    assert (outcome.steps, outcome.score) == (1, 0.5)
    assert load_transformer(tmp_path, per_word=True).labels == LABELS


def test_the_seed_decides_the_weights(settings, tmp_path):
    for name, seed in [("a", 1), ("b", 1), ("c", 2)]:
        train_tagger(tagged(16), LABELS, tmp_path / name, replace(settings, epochs=1, seed=seed, frozen_layers=1))
    a, b, c = ((tmp_path / name / "model.safetensors").read_bytes() for name in "abc")
    assert a == b != c


def test_models_that_cannot_serve_are_explained(settings, tmp_path):
    with pytest.raises(FinatlasError, match="could not be loaded"):
        load_transformer(tmp_path, per_word=True)
    with pytest.raises(FinatlasError, match="could not be loaded"):
        load_transformer(tmp_path / "no" / "such", per_word=True)
    with pytest.raises(FinatlasError, match="does not label words"):
        load_transformer(settings.base_model, per_word=True)
    with pytest.raises(FinatlasError, match="no examples"):
        train_tagger([], LABELS, tmp_path, settings)
