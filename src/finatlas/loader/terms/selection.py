"""Which phrases of one language are terms, by the fast scorer or by what a transformer tagged."""

import numpy as np
import polars as pl

from finatlas.loader.languages.grammar import Kind, grammar_of
from finatlas.loader.terms.candidates import collect_candidates
from finatlas.loader.terms.features import describe
from finatlas.loader.terms.hashing import hash_keys, pick
from finatlas.loader.terms.keys import phrase_key
from finatlas.loader.terms.known import is_acronym
from finatlas.loader.terms.scorer import Scorer
from finatlas.loader.terms.tokens import Text
from finatlas.loader.terms.words import zipf

PHRASES = pl.Schema(
    {
        "key": pl.String(),
        "score": pl.Float32(),
        "spelling": pl.String(),  # on the list of known terms; null for a phrase that is not on it
        "sure": pl.Boolean(),  # whether it is a term even if it occurs only inside longer ones
    }
)
_LISTED_SCORE = 0.7  # the least for a term of a trusted list


def scored_phrases(text: Text, scorer: Scorer) -> pl.DataFrame:
    """PHRASES: the candidates that pass, and the trusted terms, whether or not those occur."""
    known = scorer.known(text.language)
    candidates = collect_candidates(text, known)
    scores = scorer.probabilities(describe(candidates, known)) if len(candidates) else np.zeros(0, np.float32)
    passed = np.flatnonzero(scores >= scorer.threshold)
    keys = [phrase_key(phrase, text.language) for phrase in text.words.write(candidates.phrases[passed])]
    sure = np.full(len(keys), text.size < 250_000)
    columns = {
        "key": keys,
        "score": scores[passed],
        "spelling": [known.spellings.get(key) for key in keys],
        "sure": sure,
    }
    phrases = pl.DataFrame(columns, PHRASES)
    if scorer.trusts_terms:
        own = pick(scores, candidates.table.find(hash_keys(known.keys).values), _LISTED_SCORE)
        columns = {"key": known.keys, "score": own, "spelling": list(known.spellings.values())}
        listed = pl.DataFrame(columns | {"sure": [False] * len(own)}, PHRASES)
        kinds = grammar_of(text.language).kinds
        commonplace = [word for word, kind in kinds.items() if kind != Kind.NOUN]
        phrases = pl.concat([phrases, listed.filter(~pl.col("spelling").is_in(commonplace))])
        lifted = _LISTED_SCORE + (1 - _LISTED_SCORE) * pl.col("score")
        phrases = phrases.with_columns(score=pl.when(pl.col("spelling").is_null()).then("score").otherwise(lifted))
    refused = [phrase_key(phrase, text.language) for phrase in scorer.refused.filter(language=text.language)["text"]]
    return phrases.filter(~pl.col("key").is_in(refused)).unique("key", keep="first", maintain_order=True)


def tagged_phrases(tagged: pl.DataFrame, language: str) -> pl.DataFrame:
    """PHRASES, from the spans that a transformer marked."""
    spans = tagged.filter(language=language).group_by("text").agg(pl.mean("score")).sort("text")
    keys = pl.Series("key", [phrase_key(text, language) for text in spans["text"]], pl.String)
    phrases = spans.group_by(keys, maintain_order=True).agg(pl.max("score"))
    return phrases.with_columns(spelling=pl.lit(None, pl.String), sure=True)


def needs_capitals(spelling: str, language: str) -> bool:
    """Whether an acronym would be an ordinary word in lower case: "AIM", "CAP", "IT"."""
    return is_acronym(spelling) and (len(spelling) < 3 or zipf(spelling.lower(), language) >= 3.3)
