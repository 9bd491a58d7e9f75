"""From a document's paragraphs to its table of sentences."""

from bisect import bisect_right
from collections.abc import Callable

import polars as pl

from finatlas.loader.record import RUNNING_TEXT
from finatlas.loader.sentences.rules import Span, sentence_spans

SENTENCES = pl.Schema(
    {
        "position": pl.UInt32(),  # of the paragraph
        "start": pl.UInt32(),  # characters in the paragraph's text
        "end": pl.UInt32(),
        "page": pl.Int32(),  # where the sentence starts
        "language": pl.String(),
        "text": pl.String(),
    }
)


def split_sentences(paragraphs: pl.DataFrame, find_spans: Callable[[str], list[Span]] = sentence_spans) -> pl.DataFrame:
    """The sentences of prose, list items and footnotes, in reading order."""
    running = paragraphs.filter(pl.col("kind").is_in(RUNNING_TEXT))
    columns = (running[name].to_list() for name in ("position", "page", "page_breaks", "language", "text"))
    rows = [
        (
            position,
            start,
            end,
            page + bisect_right(breaks, start) if breaks and page else page,
            language,
            text[start:end],
        )
        for position, page, breaks, language, text in zip(*columns, strict=True)
        for start, end in find_spans(text)
    ]
    return pl.DataFrame(rows, schema=SENTENCES, orient="row")
