"""Marking the mentions of a language's terms in a text: the longest match wins."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from finatlas.loader.languages.grammar import Kind, grammar_of
from finatlas.loader.terms.hashing import BASE, Array
from finatlas.loader.terms.keys import phrase_key
from finatlas.loader.terms.phrases import PhraseIndex, Spans, longest
from finatlas.loader.terms.tokens import Stream, Text
from finatlas.loader.terms.words import CAPITALS


@dataclass(frozen=True)
class Matches:
    forms: pl.DataFrame  # `form`, `phrase` (a row of the matcher's), `text`, `count`
    mentions: pl.DataFrame  # `paragraph` and `form`, once for each mention


class Matcher:
    """`phrases` has `key`, `score` and four flags.

    A phrase that needs `capitals` matches only with them. One that is `silent` is counted, but takes no words from
    others. One that is `sure` and never stands alone is counted inside the longer terms. One that a person has
    `decided` on matches whatever its part of speech.
    """

    def __init__(self, phrases: pl.DataFrame, language: str) -> None:
        self.phrases = phrases
        idioms = idiom_keys(language)
        keys = [*phrases["key"], *idioms]  # an idiom takes its words like a term, and is then dropped
        self._index = PhraseIndex(keys)
        self._scores = np.append(phrases["score"].to_numpy(), np.full(len(idioms), 0.9))
        self._capitals, self._silent, self._sure, self._decided = (
            np.append(phrases[flag].to_numpy(), np.zeros(len(idioms), bool))
            for flag in ("capitals", "silent", "sure", "decided")
        )

    def match(self, text: Text, *, nested: bool = True) -> Matches:
        parts, spare = [], []
        alone = np.zeros(len(self._scores), bool)
        for stream in text.streams:
            spans = self._plausible(stream, self._index.find(stream))
            winners = longest(spans[~self._silent[spans.rows]], self._scores, len(stream.tokens))
            parts.append(_forms(stream, winners[winners.rows < len(self.phrases)]))
            alone[winners.rows] = True
            spare.append(spans[((self._sure & nested) | self._silent)[spans.rows]])
        for stream, spans in zip(text.streams, spare, strict=True):
            if len(spans):
                parts.append(_forms(stream, spans[~alone[spans.rows]]))
                forms, mentions = _forms(stream, spans[alone[spans.rows]])  # spellings to know, but no mentions
                parts.append((forms.with_columns(count=pl.lit(0, pl.UInt32)), mentions.clear()))
        distinct = pl.concat(forms for forms, _ in parts).group_by("form", maintain_order=True)
        return Matches(distinct.agg(pl.first("phrase", "text"), pl.sum("count")), pl.concat(each for _, each in parts))

    def _plausible(self, stream: Stream, spans: Spans) -> Spans:
        """Without the single words that are something else where they stand: "we report", "el principal", "aim"."""
        kinds, rows = stream.kinds(), spans.rows
        own, capitals = kinds.take(spans.starts), stream.words.cases.take(stream.tokens.take(spans.starts)) == CAPITALS
        is_commonplace = ((own < Kind.NOUN) & (own != Kind.NUMBER)) | (own >= Kind.VAGUE)
        is_other = is_commonplace | (kinds.take(spans.starts - 1) == Kind.BEFORE_VERB)
        is_acronym = self._capitals[rows] & capitals & (own != Kind.NAME)
        is_word = (spans.ends - spans.starts == 1) & is_other & ~is_acronym & ~self._decided[rows]
        return spans[~(is_word | (self._capitals[rows] & ~capitals))]


def idiom_keys(language: str) -> list[str]:
    return sorted({phrase_key(idiom, language) for idiom in grammar_of(language).idioms.split(",")})


def _forms(stream: Stream, spans: Spans) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Tell spans apart by their spelling, case aside."""
    hashes, active, step = spans.rows.astype(np.uint64), np.arange(len(spans)), 0
    while len(active):
        lower: Array = stream.words.lower.take(stream.tokens.take(spans.starts[active] + step))
        hashes[active] = (hashes[active] + np.uint64(1)) * BASE + lower
        step += 1
        active = active[spans.ends[active] - spans.starts[active] > step]
    mentions = pl.DataFrame({"paragraph": stream.spread(stream.paragraphs).take(spans.starts), "form": hashes})
    forms = mentions.with_row_index("span").group_by("form").agg(pl.min("span"), count=pl.len()).sort("span")
    examples = spans[forms["span"].to_numpy()]
    text = stream.words.write(stream.phrases(examples.starts, examples.ends))
    return forms.select("form", phrase=pl.Series(examples.rows, dtype=pl.UInt32), text=text, count="count"), mentions
