"""Near-duplicate paragraphs, such as audit boilerplate, which must count once for co-occurrence.

Two paragraphs are near-duplicates when they share about 70% of their word pairs, figures and case aside.
The share is estimated by MinHash (Broder, 1997), and candidates are found by banding.
"""

from pathlib import Path

import numpy as np
import polars as pl

from finatlas.loader.document import Document

_HASHES = 32  # of 16 bits each, so that a band of four is one 64-bit number
_AGREEING = 22
_MULTIPLIERS = np.array([pow(0x9E3779B1, power, 2**32) for power in range(1, _HASHES + 1)], np.uint32)


def annotate(document: Document, model: Path | None = None) -> dict[str, pl.DataFrame]:
    words = pl.col("text").str.to_lowercase().str.replace_all(r"[^\p{L} ]+ ?", " ").str.split(" ")
    hashed = (
        document.paragraphs.select("position", word=words)
        .explode("word")
        .filter(pl.col("word") != "")
        .select("position", pl.col("word").hash())
    )
    position, word = hashed["position"].to_numpy(), hashed["word"].to_numpy()
    signatures = np.zeros((len(document.paragraphs), _HASHES), np.uint16)
    if len(word):
        continues = position[1:] == position[:-1]
        pairs = ((word * np.uint64(31) + np.append(word[1:] * continues, np.uint64(0))) >> np.uint64(32)).astype(
            np.uint32
        )
        starts = np.flatnonzero(np.append(True, ~continues))
        for column, multiplier in enumerate(_MULTIPLIERS):
            signatures[position[starts], column] = np.minimum.reduceat(pairs * multiplier, starts)  # the low bits
    return {"signatures": document.paragraphs.select("position", signature=pl.Series(signatures))}


def duplicate_groups(signatures: pl.DataFrame) -> pl.Series:
    """For each row, the first row of its group. Only a `signature` of the same `pool` can join it."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    size = len(signatures)
    hashes = np.ascontiguousarray(signatures["signature"].to_numpy()).reshape(size, _HASHES)
    rows, first = np.arange(size), pl.col("row").min()
    links = []
    for band in hashes.view(np.uint64).T:
        buckets = pl.DataFrame({"row": rows, "band": band, "pool": signatures["pool"]})
        leader = buckets.select(first.over("pool", "band")).to_series().to_numpy()
        followers = np.flatnonzero(leader != rows)
        alike = followers[(hashes[followers] == hashes[leader[followers]]).sum(axis=1) >= _AGREEING]
        links.append((alike, leader[alike]))
    start, end = map(np.concatenate, zip(*links, strict=True))
    groups = connected_components(coo_array((np.ones(len(start)), (start, end)), shape=(size, size)), directed=False)[1]
    return pl.DataFrame({"row": rows, "group": groups}).select(first.over("group").cast(pl.UInt32)).to_series()
