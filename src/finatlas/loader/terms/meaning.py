"""How close in meaning each word is to the subject of its corpus, for a model that has no term list of that domain."""

import numpy as np

from finatlas.loader.encoder import encode
from finatlas.loader.languages.grammar import Kind
from finatlas.loader.terms.candidates import Candidates
from finatlas.loader.terms.hashing import Array
from finatlas.loader.terms.words import zipf

MOST_WORDS = 12_000  # the encoder takes a second for each one or two thousand
_ANCHORS = (Kind.VAGUE, Kind.GENERAL, Kind.VERB, Kind.NAME)
_MEASURES = 8 + len(_ANCHORS)


def topicality(candidates: Candidates, rows: Array) -> Array:
    """Some standardised measures for the one-word candidates in `rows`; the other candidates have zeros."""
    measures, text = np.zeros((len(candidates), _MEASURES), np.float32), candidates.text
    rows = rows[np.argsort(-candidates.counts[rows], kind="stable")[:MOST_WORDS]]
    if len(rows) < 50:
        return measures
    words, counts = text.words.write(candidates.phrases[rows]).to_list(), candidates.counts[rows]
    general = np.array([zipf(word.lower(), text.language) for word in words])
    # Key words are frequent here, and ten times more so than in general language.
    keyness = np.maximum(np.log10(counts * 1e9 / text.size) - np.maximum(general, 2) - 1, 0) * np.log(counts) + 1e-6
    vectors = encode(words)
    centred = _unit(vectors - vectors.mean(0))
    to_key_words = -np.sort(-(centred @ centred[np.argsort(-keyness, kind="stable")[:200]].T))
    near = np.vstack([_nearest(centred[start : start + 1000], centred) for start in range(0, len(rows), 1000)])
    anchors = [encode(text.words.grammar.words[kind].split()).mean(0) - vectors.mean(0) for kind in _ANCHORS]
    columns = np.column_stack(
        [
            centred @ (keyness @ centred),
            to_key_words[:, 1:6].mean(1),
            to_key_words[:, 1:30].mean(1),
            vectors @ vectors.mean(0),
            vectors @ (keyness @ vectors),
            *(values[near].mean(1) for values in (general, keyness, keyness > 0.01)),
            *(centred @ anchor for anchor in anchors),
        ]
    )
    measures[rows] = (columns - columns.mean(0)) / (columns.std(0) + 1e-9)
    return measures


def _nearest(some: Array, vectors: Array) -> Array:
    return np.argpartition(-(some @ vectors.T), 20, axis=1)[:, :20].copy()


def _unit(vectors: Array) -> Array:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
