"""Personal data in the names of files and folders, which have no sentences, spaces or reliable capitals."""

import re
from collections.abc import Collection, Iterator
from itertools import pairwise

from finatlas.loader.anonymisation.edits import Edit
from finatlas.loader.anonymisation.fakes import Fakes, in_case_of
from finatlas.loader.anonymisation.identifiers import find_identifiers
from finatlas.loader.anonymisation.words import (
    MONTHS,
    PARTICLES,
    TITLES,
    common_words,
    in_dictionary,
    is_given_name,
    is_surname,
    key_of,
    listed,
    plain,
)

_WORD = re.compile(r"[A-ZÀ-Þ]?[a-zß-ÿĀ-ſ]+|[A-ZÀ-Þ]+(?![a-zß-ÿ])")  # JuanPerez is two
_GLUED = re.compile(r"(?<=[A-Za-z]{2})(?:[XYZxyz]\d{7}|\d{8})[A-Za-z](?![a-z])|(?<!\d)\d{8}[A-Z](?=[A-Z][a-z])")


def edits_in_name(stem: str, known: Collection[str], fakes: Fakes) -> list[Edit]:
    """`known` are folded words that name a person in the file's text."""
    stem = plain(stem)
    spaced = stem.replace("_", " ")
    spans = [*find_identifiers(spaced, None), *((*found.span(), "identity") for found in _GLUED.finditer(stem))]
    # A hyphen may join a number to a date, or be part of it.
    spans += find_identifiers(re.sub("[-.]", "|", spaced), None)
    edits = [
        Edit(start, end, fakes.email(stem[start:end]) if kind == "email" else fakes.identifier(kind, stem[start:end]))
        for start, end, kind in spans
    ]
    for word in _names(list(_WORD.finditer(stem)), known):
        edits.append(Edit(*word.span(), in_case_of(word[0], key_of(fakes.name(word[0])).capitalize())))
    kept: list[Edit] = []
    for edit in sorted(edits, key=lambda edit: (edit.start, -edit.end)):
        if not kept or edit.start >= kept[-1].end:
            kept.append(edit)
    return kept


def _names(words: list[re.Match[str]], known: Collection[str]) -> Iterator[re.Match[str]]:
    words = [word for word in words if len(word[0]) > 1 and key_of(word[0]) not in PARTICLES]
    keys = [key_of(word[0]) for word in words]
    chosen = {at for at, key in enumerate(keys) if key not in MONTHS and _spells(key, known)}
    for at, (first, second) in enumerate(pairwise(keys)):
        if _is_full_name(first, second) and keys[at - 1 : at] not in (["san"], ["santa"], ["saint"]):
            chosen |= {at, at + 1}
        elif first in TITLES and _could_be_name(second):
            chosen.add(at + 1)
    for at in range(1, len(keys)):
        if at - 1 in chosen and _could_be_name(keys[at]) and (is_surname(keys[at]) or len(keys[at]) > 4):
            chosen.add(at)
    for at in reversed(range(len(keys) - 1)):
        if at + 1 in chosen and _is_listed(keys[at]):
            chosen.add(at)
    return (words[at] for at in sorted(chosen))


def _spells(key: str, known: Collection[str]) -> bool:
    """Whether it is a known word, or one with an initial or another joined to it: jperez, juanperez."""
    if key in known:
        return True
    if key in common_words() or len(key) < 5 or in_dictionary(key):
        return False
    cuts = range(3, len(key) - 2)
    is_joined = any(key[:cut] in known and key[cut:] in known for cut in cuts)
    return key[1:] in known or is_joined or any(_is_usual(key[:cut], key[cut:]) for cut in cuts[1:-2])


def _is_usual(given: str, surname: str) -> bool:
    return is_given_name(given) and is_surname(surname) and _is_listed(given) and _is_listed(surname)


def _is_full_name(first: str, second: str) -> bool:
    if is_given_name(first) and _is_listed(first):
        return is_surname(second) or (_could_be_name(second) and len(second) > 3)
    if is_given_name(first) and first not in MONTHS:
        return _is_listed(second) and is_surname(second)
    return _is_listed(first) and _is_listed(second) and (is_given_name(second) or {first, second} <= listed("names_es"))


def _is_listed(key: str) -> bool:
    return (is_given_name(key) or is_surname(key)) and key not in common_words() and key not in listed("places")


def _could_be_name(key: str) -> bool:
    return key not in MONTHS and (
        is_surname(key) or _is_listed(key) or not (key in common_words() or in_dictionary(key))
    )
