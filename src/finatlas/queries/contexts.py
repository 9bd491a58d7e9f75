"""Terms in the sentences that use them."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
import polars as pl

from finatlas.graph.snapshot import Snapshot
from finatlas.loader.record import RUNNING_TEXT
from finatlas.loader.sentences.splitting import sentence_spans
from finatlas.queries.graph import Graph
from finatlas.queries.passages import Passages

_CONCORDANCE = pl.Schema(
    {"before": pl.String(), "match": pl.String(), "after": pl.String(), "document": pl.String(), "page": pl.Int64()}
)
_SIDE = 90  # characters on each side of a match
_TYPICAL_WORDS = 60


def concordance(passages: Passages) -> pl.DataFrame:
    """A line for each passage, centred on its first match: `before`, `match`, `after`, `document` and `page`."""
    pattern, lines = re.compile(passages.pattern, re.IGNORECASE), []
    for text, document, page in passages.rows["text", "document", "page"].iter_rows():
        if match := pattern.search(text):
            before, after = text[: match.start()], text[match.end() :]
            before = before if len(before) <= _SIDE else "…" + before[-_SIDE:].partition(" ")[2]
            after = after if len(after) <= _SIDE else after[:_SIDE].rpartition(" ")[0] + "…"
            lines.append((before, match[0], after, document, page))
    return pl.DataFrame(lines, _CONCORDANCE, orient="row")


def context_sentences(graph: Graph, snapshot: Snapshot, ids: Iterable[str]) -> dict[str, str]:
    """One sentence for each of these terms that is mentioned, from prose where there is any."""
    paragraphs, mentions = snapshot.paragraphs, snapshot.mentions
    oddness = (pl.col("words").cast(pl.Int64) - _TYPICAL_WORDS).abs() + 10_000 * ~pl.col("kind").is_in(RUNNING_TEXT)
    penalties = paragraphs.select(oddness).to_series().to_numpy()
    chosen = {}
    for number, term, forms in snapshot.terms.filter(pl.col("id").is_in(list(ids)))["term", "id", "forms"].iter_rows():
        if len(holding := mentions.indices[mentions.indptr[number] : mentions.indptr[number + 1]]):
            chosen[term] = (int(holding[np.argmin(penalties[holding])]), forms)
    if not chosen:
        return {}
    places = paragraphs[[paragraph for paragraph, _ in chosen.values()]]
    names = snapshot.documents["name"].gather(places["document"]) + "#" + places["position"].cast(pl.String)
    texts = graph.read("passages/by_id", ids=names.unique().to_list())["id", "text"]
    sentences = {name: [text[start:end] for start, end in sentence_spans(text)] for name, text in texts.iter_rows()}
    found = {
        term: _sentence_with(forms, sentences.get(name, ()))
        for (term, (_, forms)), name in zip(chosen.items(), names, strict=True)
    }
    return {term: sentence for term, sentence in found.items() if sentence}


def _sentence_with(forms: Sequence[str], sentences: Iterable[str]) -> str | None:
    wanted = [_spaced(form) for form in forms]
    return next((each for each in sentences if any(map(_spaced(each).__contains__, wanted))), None)


def _spaced(text: str) -> str:
    return re.sub(r"\W+", " ", f" {text.lower()} ")
