import numpy as np
import pytest
from tiny_encoder import tiny_encoder

from finatlas.loader import encoder
from finatlas.loader.concepts.vectors import Vectors, plain_subject

TEXTS = ["net debt", "water", "", "energía eólica marina", "CO₂ ☃ 水", "risque  de crédit", "word " * 500]


def test_integer_layers_agree_with_transformers(tmp_path, monkeypatch):
    monkeypatch.setenv("FINATLAS_CACHE", str(tmp_path / "cache"))
    folder = tiny_encoder(tmp_path / "bert", ["net", "debt", "water"])
    original = encoder._AnyEncoder(folder)
    expected = np.vstack([original.pool(np.array([tokens])) for tokens in original.tokenise(TEXTS[:-1])])
    cosines = (encoder.encode(TEXTS[:-1], folder) * expected).sum(axis=1) / np.linalg.norm(expected, axis=1)
    assert isinstance(encoder._load(folder), encoder._Bert)
    assert cosines.min() > 0.999


def test_tokens_are_those_of_the_whole_vocabulary():
    from tokenizers import Tokenizer

    whole = Tokenizer.from_file(str(encoder._fetch(encoder.ENCODER) / "tokenizer.json"))
    random = np.random.default_rng(0)
    texts = TEXTS + ["".join(random.choice(list("aeinorst éñ’-2ﬁ\u0301\t"), 30)) for _ in range(100)]
    assert encoder._load(encoder.ENCODER).tokenise(texts) == [whole.encode(text).ids for text in texts]


def test_a_vector_does_not_depend_on_the_other_texts():
    together = encoder.encode(TEXTS * 3)
    assert all((encoder.encode([text])[0] == together[row]).all() for row, text in enumerate(TEXTS))


def test_translations_are_close():
    wind, viento, debt = encoder.encode(["wind power", "energía eólica", "net debt"])
    assert wind @ viento > wind @ debt + 0.4


def test_a_folder_without_a_model_is_explained(tmp_path):
    with pytest.raises(encoder.EncoderUnavailable, match="could not be loaded"):
        encoder.encode(["water"], str(tmp_path))


def test_an_optional_encoder_warns_once_and_gives_no_vectors(tmp_path, caplog):
    vectors = Vectors(optional=True)
    assert not vectors.of(["water"], str(tmp_path))[0].any()
    assert not vectors.of(["debt"], str(tmp_path))[0].any()
    assert caplog.text.count("spelling alone") == 1


def test_cached_vectors_need_no_encoder_and_a_damaged_cache_is_made_again(tmp_path, monkeypatch):
    fresh = Vectors(tmp_path).of(["heron colony", "zloty swap"])[1]
    with monkeypatch.context() as patch:
        patch.delattr("finatlas.loader.concepts.vectors.encode")
        assert (Vectors(tmp_path).of(["Zloty Swap", "heron colony"])[1] == fresh[::-1]).all()
    next(tmp_path.iterdir()).write_bytes(b"cut short")
    assert (Vectors(tmp_path).of(["heron colony"])[1] == fresh[:1]).all()


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("Waste  Management", "waste management"),
        ("GHG Emissions", "GHG emissions"),
        ("DERECHOS HUMANOS", "derechos humanos"),
        (" ", ""),
        ("Disclosure of number of Fatalities", "fatalities"),
        ("Nombre d’accidents", "accidents"),
    ],
)
def test_what_is_encoded(text, plain):
    assert plain_subject(text) == plain
