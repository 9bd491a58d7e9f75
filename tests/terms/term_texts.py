"""Small corpora for the term tests."""

import random

import polars as pl

from finatlas.loader.corpus import temporary_corpus
from finatlas.loader.document import Document
from finatlas.loader.record import PARAGRAPHS, Profile
from finatlas.loader.terms.vocabulary import build_vocabulary
from finatlas.workspace.decisions import Decision


def document(language, *texts, name=None, company=None):
    rows = [(number, None, [], "prose", None, language, text) for number, text in enumerate(texts)]
    profile = Profile(language=language, company=company)
    return Document(name or f"{language}.txt", profile, pl.DataFrame(rows, PARAGRAPHS, orient="row"))


def vocabulary_of(*documents, decisions=(), model=None):
    made = [Decision(number, "", *decision) for number, decision in enumerate(decisions, 1)]
    with temporary_corpus(documents, ["terms"], {"terms": model} if model else {}, made) as corpus:
        return build_vocabulary(corpus)


def by_id(vocabulary):
    return {row["id"]: row for row in vocabulary.terms.iter_rows(named=True)}


def edges(vocabulary, table):
    ids = vocabulary.terms["id"]
    return {(ids[start], ids[end]) for start, end in table.iter_rows()}


MODIFIERS = [
    "rotor",
    "stator",
    "turbine",
    "nacelle",
    "gearbox",
    "tower",
    "cable",
    "anchor",
    "keel",
    "mast",
    "boiler",
    "piston",
    "valve",
    "nozzle",
]
HEADS = ["bearing", "shaft", "blade", "flange", "bolt", "casing", "seal", "gasket"]
MACHINE_TERMS = [f"{modifier} {head}" for modifier in MODIFIERS for head in HEADS]


def machine_sentences(count, terms=MACHINE_TERMS, seed=0):
    """Sentences with one term each, as (words before, term, words after)."""
    chance = random.Random(seed)
    people = ["crew", "staff", "owner", "visitor", "team", "family", "driver", "guard", "nurse", "cook"]
    verbs = ["checked", "cleaned", "moved", "painted", "replaced", "watched"]
    endings = ["on a cold morning", "after lunch", "with great care", "before the long winter", "in the old yard"]
    return [
        (
            f"The {chance.choice(people)} has {chance.choice(verbs)} the",
            chance.choice(terms),
            f"{chance.choice(endings)} .",
        )
        for _ in range(count)
    ]
