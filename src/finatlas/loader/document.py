"""A document as the extractors see it."""

from dataclasses import dataclass
from functools import cached_property

import polars as pl

from finatlas.loader.record import Profile


@dataclass(frozen=True)
class Document:
    name: str
    profile: Profile  # with a person's corrections
    paragraphs: pl.DataFrame  # record.PARAGRAPHS

    @cached_property
    def sentences(self) -> pl.DataFrame:
        """The sentences of the running text, in reading order, split once for all extractors.

        Columns: `position` (of the paragraph), `start` and `end` (characters in its text), `page`, `language`, `text`.
        """
        from finatlas.loader.sentences import split_sentences

        return split_sentences(self.paragraphs)
