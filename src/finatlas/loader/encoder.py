"""The multilingual sentence encoder: texts to unit vectors, whose dot product is their likeness in meaning."""

import hashlib
import json
import logging
import os
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from finatlas.errors import FinatlasError
from finatlas.workspace.cache import download_cache
from finatlas.workspace.files import replacing

log = logging.getLogger(__name__)

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MOST_TOKENS = 128

_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_BATCH_TOKENS = 384  # small enough to stay in the processor's cache
_LONGEST_PIECE = 16
_CONVERSION = 1  # raise it when encoder_graph changes


class EncoderUnavailable(FinatlasError):
    """The encoder is not on this machine and could not be fetched."""


def encode(texts: Sequence[str], model: str = ENCODER) -> np.ndarray:
    """One row for each text: the mean of its first MOST_TOKENS token states, at length 1.

    `model` is a Hugging Face name or a folder. BERT models run on integer weights without torch, and give
    a text the same vector whatever else is in `texts`. Other architectures run through transformers.
    """
    encoder = _load(model)
    vectors = np.zeros((len(texts), encoder.width), np.float32)
    tokens = encoder.tokenise([text[: MOST_TOKENS * _LONGEST_PIECE] for text in texts]) if len(texts) else []
    for rows in _batches(tokens):
        vectors[rows] = encoder.pool(np.array([tokens[row] for row in rows]))
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)


def is_downloaded(model: str = ENCODER) -> bool:
    from huggingface_hub import try_to_load_from_cache

    return Path(model).is_dir() or all(isinstance(try_to_load_from_cache(model, name), str) for name in _FILES)


def _batches(tokens: list[list[int]]) -> Iterator[list[int]]:
    """Rows of equal length, so that nothing is padded."""
    by_length = sorted(range(len(tokens)), key=lambda row: len(tokens[row]))
    for length, group in groupby(by_length, lambda row: len(tokens[row])):
        rows, size = list(group), max(_BATCH_TOKENS // length, 1)
        yield from (rows[start : start + size] for start in range(0, len(rows), size))


@cache
def _load(model: str) -> "_Bert | _AnyEncoder":
    try:
        folder = Path(model) if Path(model).is_dir() else _fetch(model)
        config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        is_plain_bert = (config.get("model_type"), config.get("hidden_act")) == ("bert", "gelu")
        if is_plain_bert and all((folder / name).exists() for name in _FILES) and _Bert.can_read(folder):
            return _Bert(folder, config)
        return _AnyEncoder(model)
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0][:200].rstrip(".")
        raise EncoderUnavailable(
            f'The sentence encoder "{model}" could not be loaded ({cause}). Check its name and your connection, '
            "or point HF_HOME at a Hugging Face cache that holds it."
        ) from error


def _fetch(model: str) -> Path:
    from huggingface_hub import hf_hub_download

    offline = is_downloaded(model)
    if not offline:
        size = " (480 MB)" if model == ENCODER else ""
        log.info("Downloading the sentence encoder %s%s from Hugging Face, once. No text is sent.", model, size)
    try:
        return [Path(hf_hub_download(model, name, local_files_only=offline)) for name in _FILES][-1].parent
    except Exception as error:  # its HTTP client's errors share no base with its own
        raise OSError(f"it is not in the cache, and the download failed: {type(error).__name__}") from error


class _Bert:
    """The layers run in ONNX Runtime; of the embeddings, only the rows in use are read."""

    _WORDS = "embeddings.word_embeddings.weight"

    @classmethod
    def can_read(cls, folder: Path) -> bool:
        from safetensors import safe_open

        weights = safe_open(folder / "model.safetensors", "np")
        return cls._WORDS in set(weights.keys()) and weights.get_slice(cls._WORDS).get_dtype() == "F32"

    def __init__(self, folder: Path, config: dict[str, Any]) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime
        from safetensors import safe_open

        self.width: int = config["hidden_size"]
        self._weights = safe_open(folder / "model.safetensors", "np")
        positions = self._weights.get_tensor("embeddings.position_embeddings.weight")[:MOST_TOKENS]
        self._positions = positions + self._weights.get_tensor("embeddings.token_type_embeddings.weight")[0]
        self._converted = self._convert(folder, config)
        options = onnxruntime.SessionOptions()
        threads = os.environ.get("OMP_NUM_THREADS", "")
        options.intra_op_num_threads = int(threads) if threads.isdecimal() else 0
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        onnxruntime.disable_telemetry_events()
        layers = (self._converted / "layers.onnx").read_bytes()
        self._session = onnxruntime.InferenceSession(layers, options, providers=["CPUExecutionProvider"])

    def tokenise(self, texts: list[str]) -> list[list[int]]:
        from tokenizers import Tokenizer, models

        tokenizer = Tokenizer.from_file(str(self._converted / "tokenizer.json"))
        tokenizer.no_padding()
        tokenizer.enable_truncation(len(self._positions))
        if not isinstance(tokenizer.model, models.Unigram):
            return [encoding.ids for encoding in tokenizer.encode_batch_fast(texts)]
        # Loading all 250,000 pieces takes a second. Those that occur in the texts give the same tokens.
        normal = tokenizer.normalizer.normalize_str(" ".join({word for text in texts for word in text.split()}))
        words = {word for word, _ in tokenizer.pre_tokenizer.pre_tokenize_str(normal)}
        spans = {
            w[i : i + n] for w in words for i in range(len(w)) for n in range(1, min(_LONGEST_PIECE, len(w) - i) + 1)
        }
        pieces = pl.read_parquet(self._converted / "pieces.parquet", glob=False).with_row_index("id")
        pieces = pieces.filter(pl.col("reserved") | pl.col("piece").is_in(list(spans)))
        tokenizer.model = models.Unigram(pieces["piece", "score"].rows(), int(pieces["reserved"].sum()) - 1)
        ids = pieces["id"].to_list()
        return [[ids[number] for number in encoding.ids] for encoding in tokenizer.encode_batch_fast(texts)]

    def pool(self, tokens: np.ndarray) -> np.ndarray:
        used, places = np.unique(tokens, return_inverse=True)
        table = self._weights.get_slice(self._WORDS)
        embedded = np.vstack([table[token : token + 1] for token in used.tolist()])[places.reshape(tokens.shape)]
        return self._session.run(None, {"embedded": embedded + self._positions[: tokens.shape[1]]})[0].mean(axis=1)

    def _convert(self, folder: Path, config: dict[str, Any]) -> Path:
        """The folder, in the user's cache, of the model's quick-loading form."""
        source = (folder / "model.safetensors").resolve()
        identity = repr((str(source), source.stat().st_mtime_ns, _CONVERSION)).encode()
        converted = download_cache() / "encoders" / hashlib.sha256(identity).hexdigest()[:16]
        if (converted / "layers.onnx").exists():
            return converted
        from finatlas.loader.encoder_graph import encoder_graph

        converted.mkdir(parents=True, exist_ok=True)
        tokenizer = json.loads((folder / "tokenizer.json").read_text(encoding="utf-8"))
        if (unigram := tokenizer["model"]).get("type") == "Unigram":
            reserved = unigram["unk_id"] + 1  # the markers of start, end and the like come first
            pieces = pl.DataFrame(unigram["vocab"], {"piece": pl.String, "score": pl.Float64}, orient="row")
            with replacing(converted / "pieces.parquet") as draft:
                pieces.with_columns(reserved=pl.int_range(pl.len()) < reserved).write_parquet(draft)
            unigram["vocab"], tokenizer["added_tokens"] = unigram["vocab"][:reserved], []
        with replacing(converted / "tokenizer.json") as draft:
            draft.write_text(json.dumps(tokenizer), encoding="utf-8")
        weights = {name: self._weights.get_tensor(name) for name in set(self._weights.keys()) - {self._WORDS}}
        with replacing(converted / "layers.onnx") as draft:
            draft.write_bytes(encoder_graph(config, weights))
        return converted


class _AnyEncoder:
    def __init__(self, model: str) -> None:
        from transformers import AutoModel, AutoTokenizer

        self._tokenizer = AutoTokenizer.from_pretrained(model)
        self._model = AutoModel.from_pretrained(model).float().eval()
        self.width: int = self._model.config.hidden_size

    def tokenise(self, texts: list[str]) -> list[list[int]]:
        most = min(MOST_TOKENS, self._model.config.max_position_embeddings - 2)
        return self._tokenizer(texts, truncation=True, max_length=most)["input_ids"]

    def pool(self, tokens: np.ndarray) -> np.ndarray:
        import torch

        with torch.inference_mode():
            return self._model(torch.from_numpy(tokens)).last_hidden_state.mean(dim=1).numpy()
