"""Which phrases of one language are terms, by the fast scorer or by what a transformer tagged."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from finatlas.loader.languages.grammar import Kind
from finatlas.loader.terms.candidates import MARKS, Candidates, collect_candidates, least_frequency
from finatlas.loader.terms.hashing import Array, hash_keys, pick
from finatlas.loader.terms.keys import phrase_key, split_words, word_key
from finatlas.loader.terms.known import COMMON, KnownTerms, is_acronym
from finatlas.loader.terms.scorer import Scorer
from finatlas.loader.terms.tokens import Text
from finatlas.loader.terms.words import is_open, zipf

PHRASES = pl.Schema(
    {
        "key": pl.String(),
        "score": pl.Float32(),
        "spelling": pl.String(),  # on the list of known terms; null for a phrase that is not on it
        "sure": pl.Boolean(),  # whether it is a term even if it occurs only inside longer ones
    }
)
_LISTED_SCORE = 0.7  # the least for a term of a trusted list


def scored_phrases(text: Text, scorer: Scorer, companies: Iterable[str] = ()) -> pl.DataFrame:
    """PHRASES: the candidates that pass, and the trusted terms, whether or not those occur."""
    language, known = text.language, scorer.known(text.language)
    candidates = collect_candidates(text, known)
    scores = scorer.probabilities(candidates) if len(candidates) else np.zeros(0, np.float32)
    if scorer.uses_shipped:
        scores = np.where(_is_framed(candidates), np.maximum(scores, np.minimum(3 * scores, 0.5)), scores)
    passed = np.flatnonzero(scores >= scorer.threshold)
    if scorer.trusts_terms:
        passed = passed[~_names(candidates, known, companies)[candidates.phrases[passed]].any(1)]
    keys = [phrase_key(phrase, language) for phrase in text.words.write(candidates.phrases[passed])]
    # In a small corpus a term has had little chance to stand alone. In a large one, what never does is a fragment.
    phrases = _phrases(keys, scores[passed], known, sure=least_frequency(text.size) == 1)
    if scorer.trusts_terms:
        own = pick(scores, candidates.table.find(hash_keys(known.keys).values))
        lifted = _LISTED_SCORE + (1 - _LISTED_SCORE) * pl.col("score")
        phrases = pl.concat([phrases, _phrases(known.keys, own, known, sure=False)]).with_columns(
            score=pl.when(pl.col("spelling").is_null()).then("score").otherwise(lifted)
        )
    refused = [phrase_key(phrase, language) for phrase in scorer.refused.filter(language=language)["text"]]
    return phrases.filter(~pl.col("key").is_in(refused)).unique("key", keep="first", maintain_order=True)


def _phrases(keys: list[str], scores: Array, known: KnownTerms, *, sure: bool) -> pl.DataFrame:
    return pl.DataFrame([keys, scores, list(map(known.spellings.get, keys)), [sure] * len(keys)], PHRASES, orient="col")


def _is_framed(candidates: Candidates) -> Array:
    """Whether each is a whole, long noun phrase under a head like "modelo". The scorer underrates these."""
    words, phrases = candidates.text.words, candidates.phrases
    frames = hash_keys([word_key(word, words.language) for word in words.grammar.frames.split()]).values
    heads = phrases[:, 0] if words.grammar.head_first else phrases[np.arange(len(phrases)), (phrases > 0).sum(1) - 1]
    is_plain = np.isin(words.kinds, (Kind.BREAK, Kind.OF, Kind.NOUN, Kind.ADJECTIVE))[phrases].all(1)
    is_whole = candidates.marks[:, MARKS.index("whole_chunk")] > 0.5
    return np.isin(words.values, frames)[heads] & is_plain & is_whole & (is_open(words.kinds)[phrases].sum(1) > 2)


def _names(candidates: Candidates, known: KnownTerms, companies: Iterable[str]) -> Array:
    """Whether each word is a proper name: in no known term, and always capitalised or part of a filer's name."""
    words = candidates.text.words
    rows = candidates.table.find(words.values)
    lower, inside, capitals = (
        pick(candidates.marks[:, MARKS.index(mark)], rows) for mark in ("all_lower", "capital_inside", "capitals")
    )
    filers = hash_keys([word_key(word, words.language) for name in companies for word in split_words(name)])
    is_filer = np.isin(words.values, filers.values) & (lower < 0.3)
    is_proper = (lower < 0.05) & (capitals < 0.5) & (inside * pick(candidates.counts, rows) >= 3)
    is_known = known.uses("head", words.values) + known.uses("modifier", words.values) > 0
    return (is_filer | is_proper) & ~is_known & is_open(words.kinds)


def tagged_phrases(tagged: pl.DataFrame, language: str) -> pl.DataFrame:
    """PHRASES, from the spans that a transformer marked."""
    spans = tagged.filter(language=language).group_by("text").agg(pl.mean("score")).sort("text")
    keys = pl.Series("key", [phrase_key(text, language) for text in spans["text"]], pl.String)
    phrases = spans.group_by(keys, maintain_order=True).agg(pl.max("score"))
    return phrases.with_columns(spelling=pl.lit(None, pl.String), sure=True)


def needs_capitals(spelling: str, language: str) -> bool:
    """Whether an acronym would be an ordinary word in lower case: "AIM", "CAP", "IT"."""
    return is_acronym(spelling) and (
        len(spelling) < 3 or max(zipf(spelling.lower() + ending, language) for ending in ("", "s")) >= COMMON
    )
