"""Text as arrays of word numbers: made once per document, and joined by language for the corpus."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from finatlas.loader.languages.folding import LANGUAGES
from finatlas.loader.languages.grammar import Kind
from finatlas.loader.terms.hashing import Array
from finatlas.loader.terms.keys import TOKEN
from finatlas.loader.terms.words import Words

BREAK = "\n"
MAX_WORD = 60  # characters; longer tokens are addresses or noise


def tokenise(texts: pl.Series) -> tuple[pl.Series, pl.Series]:
    """The distinct words of `texts`, and for each text the list of its words' row numbers, ending on a break."""
    if texts.is_empty():
        return pl.Series("word", [], pl.String), pl.Series("tokens", [], pl.List(pl.UInt32))
    # Most chunks between spaces repeat, so the costly pattern runs once on each distinct one.
    chunks = (texts + " " + BREAK).str.split(" ")
    distinct, chunk_rows = _number(chunks.explode())
    pieces = distinct.str.extract_all(TOKEN)
    sizes = pieces.list.len().to_numpy().astype(np.int64)
    flat = pieces.filter(sizes > 0).explode().cast(pl.String)
    is_noise = (flat.str.len_bytes() > MAX_WORD) | flat.str.contains(r"^\s")
    words, word_rows = _number(flat.set(is_noise, BREAK))
    counts = sizes[chunk_rows]
    ends = np.cumsum(counts)
    tokens = word_rows[np.repeat(np.cumsum(sizes)[chunk_rows] - ends, counts) + np.arange(counts.sum())]
    lengths = np.diff(ends[np.cumsum(chunks.list.len().to_numpy(), dtype=np.int64) - 1], prepend=0)
    offsets = pl.DataFrame({"start": np.cumsum(lengths) - lengths, "length": lengths})
    lists = offsets.select(pl.lit(pl.Series(tokens)).implode().list.slice("start", "length")).to_series()
    return words.alias("word"), lists.cast(pl.List(pl.UInt32)).alias("tokens")


def _number(values: pl.Series) -> tuple[pl.Series, Array]:
    distinct = values.unique(maintain_order=True)
    return distinct, values.cast(pl.Enum(distinct)).to_physical().to_numpy().astype(np.uint32)


@dataclass(frozen=True)
class Stream:
    """Some paragraphs in one language, end to end, with a break before the first and after each."""

    words: Words
    tokens: Array
    ends: Array  # of each paragraph, in `tokens`
    paragraphs: Array

    def hashes(self) -> tuple[Array, Array]:
        """The value and the shift of each token. An article after a link counts for nothing, as in keys."""
        values, shifts = self.words.values.take(self.tokens), self.words.shifts.take(self.tokens)
        articles = np.flatnonzero(self.kinds() == Kind.ARTICLE)
        articles = articles[self.words.is_link[self.tokens[articles - 1]]]
        values[articles], shifts[articles] = 0, 1
        return values, shifts

    def kinds(self) -> Array:
        return self.words.kinds.take(self.tokens)

    def spread(self, by_paragraph: Array) -> Array:
        """A value of each paragraph, for each of its tokens."""
        return np.repeat(by_paragraph, np.diff(self.ends, prepend=0))

    def phrases(self, starts: Array, ends: Array, width: int = 0) -> Array:
        """The tokens of each span, as a row padded with 0."""
        places = starts[:, None] + np.arange(width or (ends - starts).max(initial=1))
        return np.where(places < ends[:, None], self.tokens.take(places, mode="clip"), 0)


@dataclass(frozen=True)
class Text:
    """All that a corpus has in one language. It takes four bytes a token."""

    words: Words
    streams: list[Stream]

    @property
    def language(self) -> str:
        return self.words.language

    @property
    def size(self) -> int:
        return sum(len(stream.tokens) for stream in self.streams)


def join_texts(words: pl.DataFrame, batches: Iterable[pl.DataFrame]) -> Iterator[Text]:
    """Join what `tokenise` gave for each document.

    `words` has `document` and `word`, and each batch `document`, `paragraph`, `language` and `tokens`.
    """
    surfaces, rows = _number(pl.concat([pl.Series([BREAK]), words["word"]]))
    documents = words["document"].to_numpy()
    parts: dict[str, list[tuple[Array, Array, Array]]] = {language: [] for language in LANGUAGES}
    for batch in batches:
        for (language,), part in batch.filter(pl.col("language").is_in(LANGUAGES)).group_by("language"):
            lengths, owners = part["tokens"].list.len().to_numpy(), part["document"].to_numpy()
            offsets = np.repeat(np.searchsorted(documents, owners) + 1, lengths)
            tokens = np.append(np.uint32(0), rows.take(part["tokens"].explode().to_numpy() + offsets))
            parts[language].append((tokens, np.cumsum(lengths, dtype=np.int64) + 1, part["paragraph"].to_numpy()))
    for language, streams in parts.items():
        if streams:
            used = np.zeros(len(surfaces), bool)
            for tokens, *_ in streams:
                used[tokens] = True
            own, renumbered = Words(surfaces.filter(used), language), (np.cumsum(used) - 1).astype(np.int32)
            yield Text(own, [Stream(own, renumbered.take(tokens), *rest) for tokens, *rest in streams])
            streams.clear()


def read_texts(texts: pl.DataFrame) -> Iterator[Text]:
    """Rows with `language` and `text`. Each `paragraph` is a row's number."""
    if texts.is_empty():
        return
    words, tokens = tokenise(texts["text"].fill_null(""))
    zero = pl.lit(0, pl.UInt32)
    batch = texts.select("language", tokens=tokens, document=zero).with_row_index("paragraph")
    yield from join_texts(words.to_frame().with_columns(document=zero), [batch])
