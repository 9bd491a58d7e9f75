"""When two names are the same organisation's.

A name's key is its words without case, accents, spaces or punctuation, then its legal forms: "JP MORGAN CHASE BANK,
NATIONAL ASSOCIATION" and "JPMorgan Chase Bank, N.A." are both "jpmorganchasebank:na". Different forms stay apart, which
is what separates Bank of America Corporation from Bank of America, N.A.
"""

import re
from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from functools import cache, lru_cache

from finatlas.loader.entities.lexicon import CONJUNCTIONS, LEGAL_FORMS, WELL_KNOWN
from finatlas.loader.languages.folding import fold

# EDGAR adds a state or a note to some names: WELLS FARGO & COMPANY/MN, "Aon plc /New/".
_REGISTRY_NOTE = re.compile(r"\s*[/\\]\s*(?!nv\b|sa\b)(?:[a-z]{2}|new|old|adr|can)\s*[/\\]?\s*$|\s*\(the\)$")
_LONGEST_FORM = 5  # words


def form_at(words: Sequence[str], start: int) -> tuple[str, int]:
    """The longest legal form that begins at `start` of these bare words, and where it ends; or ("", start)."""
    for end in range(min(len(words), start + _LONGEST_FORM), start, -1):
        if form := LEGAL_FORMS.get("".join(words[start:end])):
            return form, end
    return "", start


@lru_cache(100_000)
def split_name(name: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The bare words of a name, and the legal forms that end it."""
    text = re.sub(r"[.']", "", _REGISTRY_NOTE.sub("", fold(name)).replace(".com", " com")).replace("&", " and ")
    words = [
        "and" if word in CONJUNCTIONS and 0 < place < len(found) - 1 else word
        for found in [re.findall(r"[^\W_]+(?:/(?:s|nv|sa)\b)?", text)]
        for place, word in enumerate(found)
    ]
    if len(words) > 1 and words[0] == "the":
        del words[0]
    forms: list[str] = []
    while start := next((at for at in range(1, len(words))[-_LONGEST_FORM:] if form_at(words, at)[1] == len(words)), 0):
        form = form_at(words, start)[0]
        if words[start - 1] == "and":  # Morgan Stanley & Co. is not Morgan Stanley
            words[start:] = [form]
            break
        forms.insert(0, form)
        del words[start:]
    return tuple(words), tuple(forms)


def name_key(name: str) -> str:
    """`name_key("The Bank of New York Mellon Trust Company, N.A.") == "bankofnewyorkmellontrust:co:na"`."""
    words, forms = split_name(name)
    core = "".join(words)
    return ":".join((_known_cores().get(core, core), *forms)) if forms else _known_keys().get(core, core)


@cache
def _known_keys() -> dict[str, str]:
    """From the other names of well-known organisations to the key of the first."""
    keys: dict[str, str] = {}
    for name, *others in WELL_KNOWN:
        words, forms = split_name(name)
        keys |= {"".join(split_name(other)[0]): ":".join(("".join(words), *forms)) for other in others}
    return keys


@cache
def _known_cores() -> dict[str, str]:
    """As `_known_keys`, without acronyms: BBVA, S.A. is the bank, but FSA Inc. is no regulator."""
    acronyms = {"".join(split_name(name)[0]) for names in WELL_KNOWN for name in names if len(name) < 4}
    return {core: key for core, key in _known_keys().items() if core not in acronyms and ":" not in key}


def complete_keys(weights: Mapping[str, float], parties: Container[str] = ()) -> dict[str, str]:
    """For each key that only lacks a legal form, the key that has it: the weightiest, if several do.

    `parties` act under the name as it stands. If that names a bank, it is not the holding company: the trustee
    "The Bank of New York Mellon" is not The Bank of New York Mellon Corporation.
    """
    longer: dict[str, list[str]] = defaultdict(list)
    for key in weights:
        parts = key.split(":")
        for length in range(1, len(parts)):
            if length == 1 or parts[-1] in ("na", "inc", "sa"):  # Ford Motor Company Limited is a subsidiary
                longer[":".join(parts[:length])].append(key)
        if parts[0].endswith("andco") and len(parts) == 1:
            longer[parts[0].removesuffix("andco")].append(key)
    completed: dict[str, str] = {}
    for key in sorted(weights, key=len, reverse=True):
        is_bank = key.endswith("bank") or ("bank" in key and key in parties)
        options = [other for other in longer.get(key, ()) if not (is_bank and other.endswith(":corp"))]
        # "Wells Fargo" is Wells Fargo & Company, but "Morgan Stanley" is the parent of Morgan Stanley & Co. LLC.
        options = [other for other in options if other.startswith(f"{key}:") or other not in completed]
        if options:
            best = min(options, key=lambda other: (-weights[other], other))
            completed[key] = completed.get(best, best)
    for key in weights:  # Grupo Aena and Amlin Group are Aena and Amlin
        stem = re.sub(r"^(?:grupo|groupe)|group$", "", key)
        if stem != key and key not in completed and (stem in weights or stem in longer):
            completed[key] = completed.get(stem) or min(
                longer.get(stem) or [stem], key=lambda other: (-weights[other], other)
            )
    return completed
