"""The paper's extractor: a fine-tuned encoder that tags each word as Beginning, Inside or Outside a term."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl

from finatlas.errors import FinatlasError
from finatlas.loader.languages.grammar import Kind, grammar_of
from finatlas.loader.terms.keys import join_words, split_words
from finatlas.loader.transformer import Transformer, is_transformer, load_transformer

TAGS = ("O", "B-TERM", "I-TERM")
TAGGED = pl.Schema({"language": pl.String(), "text": pl.String(), "score": pl.Float32()})


def tag_terms(paragraphs: pl.DataFrame, model: Path) -> pl.DataFrame:
    """TAGGED: a row for each span that the model marks in rows with `language` and `text`."""
    transformer = load_transformer(model, per_word=True)
    if tuple(transformer.labels) != TAGS:
        raise FinatlasError(f"The model in {model} does not tag terms. Give a folder that `train terms` wrote.")
    rows = find_tagged(
        transformer, [split_words(text) for text in paragraphs["text"]], paragraphs["language"].to_list()
    )
    return pl.DataFrame(list(rows), TAGGED, orient="row")


def find_tagged(
    transformer: Transformer, texts: Sequence[Sequence[str]], languages: Sequence[str]
) -> Iterator[tuple[str, str, float]]:
    """The language, text and confidence of each span, without function words or punctuation at its ends."""
    for words, language, probabilities in zip(texts, languages, transformer.tag(texts), strict=True):
        kind_of = grammar_of(language).kind_of
        for start, end in tagged_spans(["OBI"[best] for best in probabilities.argmax(1)]):
            opens = [place for place in range(start, end) if kind_of(words[place].lower()) >= Kind.NOUN]
            if opens:
                last = end if kind_of(words[end - 1].lower()) == Kind.NUMBER else opens[-1] + 1  # "IFRS 16"
                yield language, join_words(words[opens[0] : last]), 1 - float(probabilities[start:end, 0].mean())


def tagged_spans(tags: Sequence[str]) -> list[tuple[int, int]]:
    """The start and end of each term in a sequence of "B", "I" and "O". A stray "I" begins one too."""
    spans: list[tuple[int, int]] = []
    for place, tag in enumerate(tags):
        if tag == "I" and spans and spans[-1][1] == place:
            spans[-1] = (spans[-1][0], place + 1)
        elif tag != "O":
            spans.append((place, place + 1))
    return spans


def is_tagger(model: Path | None) -> bool:
    return model is not None and is_transformer(model)
