"""Sentence boundaries: the rules that `add` uses, and a trainable tagger for unsegmented word lists."""

from finatlas.loader.sentences.rules import sentence_spans
from finatlas.loader.sentences.splitting import split_sentences

__all__ = ["sentence_spans", "split_sentences"]
