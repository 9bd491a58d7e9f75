"""Find the organisations of one document.

Names are collected first, from the distinct runs of capitalised words. Then every mention is marked in one pass, so a
name that shows its nature once ("Acme Ltd") is also found where it does not ("ACME", "the Bank").
"""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import polars as pl
from ahocorasick_rs import AhoCorasick, MatchKind

from finatlas.loader.entities.lexicon import HEADS, STOP, bare, rules, word_kind
from finatlas.loader.entities.names import complete_keys, name_key, split_name
from finatlas.loader.entities.phrases import RUN
from finatlas.loader.entities.recognition import cued_names, names_in
from finatlas.loader.entities.short_names import defined_names, shortenings

_COVER = 10_000  # characters
_SAMPLE = 1_000_000  # characters in which to look for a word in lower case
_WORD_BEFORE = re.compile(r"([\w.&]+) $")
_CAPITAL_AFTER = re.compile(r" (?:of )?([A-ZÀ-Þ][\w-]*)")


class Mention(NamedTuple):
    start: int
    end: int
    key: str  # see `names`
    kind: str  # "name", "short" (Acme), "capacity" (the Bank) or "role" (the Trustee)


@dataclass(frozen=True)
class Survey:
    mentions: list[Mention]  # in reading order, never overlapping
    spellings: dict[str, Counter[str]]  # by key: the names and short names seen
    names: dict[str, str]  # by key: the best spelling
    given: list[str]  # the keys of the names given to `survey`


class Organisation(NamedTuple):
    """One mention, as `find_organisations` gives it."""

    start: int
    end: int
    name: str  # in full
    key: str  # the same for every spelling
    kind: str  # as in `Mention`


def find_organisations(
    texts: Sequence[str], language: str = "en", known: Sequence[str] = ()
) -> list[list[Organisation]]:
    """The organisations in each of `texts`, which are the paragraphs or sentences of one document.

    `known` names are found even where nothing shows them to be organisations.
    """
    starts = list(accumulate((len(text) + 1 for text in texts), initial=0))
    found = survey("\n".join(texts), language, known)
    organisations: list[list[Organisation]] = [[] for _ in texts]
    for start, end, key, kind in found.mentions:
        row = bisect_right(starts, start) - 1
        organisations[row].append(
            Organisation(start - starts[row], min(end - starts[row], len(texts[row])), found.names[key], key, kind)
        )
    return organisations


def survey(text: str, language: str, given: Sequence[str] = ()) -> Survey:
    """The organisations in `text`. The first of `given` is the filer, which wins a name that several could claim."""
    given = [" ".join(name.split()) for name in given if name_key(name)]
    counts = _collect_names(text, language)
    counts.update(given)
    for name in given:  # FORD MOTOR COMPANY looks like a heading until one knows of Ford Motor
        counts.update(re.findall(rf"{re.escape(name)} (?:company|corporation)\b", text[:_COVER], re.IGNORECASE)[:1])
    keys = _keys(counts, given[0] if given else None)
    given_keys = [_fullest(name, keys) for name in given]
    flat = text.replace("\n", " ")  # a name may run over the end of a line
    meanings = {spelling: _Meaning("name", [0], [key]) for name, key in keys.items() for spelling in _cased(name)}
    defined = _definitions(text, list(_mark(text, flat, meanings)))
    shorts = _short_forms(text, language, counts, keys, given_keys[:1])
    # A name outranks a short form, except that "Apple" in a filing of Apple Computer, Inc. is the filer.
    for spelling, short in shorts.items():
        is_bare = spelling in meanings and " " not in spelling and ":" not in meanings[spelling].keys[0]
        if spelling not in meanings or (is_bare and short.keys == given_keys[:1]):
            meanings[spelling] = short
    mentions = list(_mark(text, flat, _with_definitions(meanings, defined, given_keys)))
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for name, key in zip(given, given_keys, strict=True):
        spellings[key][name] += 0
    for start, end, key, kind in mentions:
        if kind in ("name", "short"):
            spellings[key][flat[start:end]] += 1
    mentions = [mention for mention in mentions if mention.key in spellings]
    return Survey(mentions, spellings, {key: best_name(key, seen) for key, seen in spellings.items()}, given_keys)


def _keys(counts: Counter[str], filer: str | None) -> dict[str, str]:
    """The key of each name, with the legal form that the document gives it elsewhere."""
    keys = {name: name_key(name) for name in counts}
    weights = Counter[str]()
    for name, count in counts.items():
        weights[keys[name]] += count
    if filer:
        weights[_fullest(filer, keys)] += counts.total()
    # Whether a bank's bare name is its holding company's waits for the roles, unless the filer is so named.
    complete = complete_keys(weights, parties=weights.keys() - {name_key(filer or "")})
    return {name: complete.get(key, key) for name, key in keys.items()}


def _fullest(name: str, keys: dict[str, str]) -> str:
    """The key of a filer given without its legal form: that of the first such name, which is on the cover."""
    own = name_key(name)
    return next((key for key in keys.values() if key.startswith(f"{own}:") or key == f"{own}andco"), keys[name])


def best_name(key: str, spellings: Counter[str]) -> str:
    """The fullest spelling, in mixed case if there is one, and then the commonest."""

    def rank(name: str) -> tuple[bool, bool, bool, int, str]:
        spells_key = "".join(split_name(name)[0]) == key.partition(":")[0]
        return name_key(name) != key, not spells_key, name.isupper(), -spellings[name], name

    return min(spellings, key=rank)


@dataclass
class _Meaning:
    """What a spelling stands for. A filing with exhibits defines "the Company" anew in each."""

    kind: str
    starts: list[int]
    keys: list[str]
    # Whether a capitalised word there makes it part of something else: "Mary Smith", "Company Secretary".
    free_before: bool = False
    free_after: bool = False


def _collect_names(text: str, language: str) -> Counter[str]:
    column = pl.Series("text", [text])
    counts = Counter[str]()
    for run, count in Counter(column.str.extract_all(RUN)[0].to_list()).items():
        for name in names_in(run, language):
            counts[name] += count
    for cue, words in rules(language)["cues"].items():
        pattern = f"({RUN}){words}" if cue.endswith("after") else f"{words} ({RUN})"
        for run in column.str.extract_all(pattern)[0].str.extract(pattern).drop_nulls().unique(maintain_order=True):
            counts.update(cued_names(run, language, cue))
    return Counter({name: count for name, count in counts.items() if not _has_stray_words(name, counts, language)})


def _has_stray_words(name: str, counts: Counter[str], language: str) -> bool:
    """Whether a name is a commoner one with ordinary words stuck to it, as headings and tables leave them."""
    words, count = name.split(), counts[name]
    for cut in range(1, len(words)):
        head, tail = " ".join(words[:cut]), " ".join(words[cut:])
        if counts[tail] < count and counts[head] <= count:
            continue
        is_plain = [word_kind(word, language) in ("common", "acronym") for word in words]
        if " " in tail and head.lower() != "the" and (split_name(tail)[1] or counts[tail] > 2):
            is_rare = counts[tail] >= 5 * count or (counts[tail] >= count < 3 and not is_plain[cut])
            if is_rare and (words[cut - 1].isdigit() or (all(is_plain[:cut]) and not words[0].isupper())):
                return True
        is_ending = split_name(name)[1] or bare(words[-1]) in HEADS or not words[-1].istitle()
        if counts[head] > count and cut > 2 and all(is_plain[cut:]) and not is_ending:
            return True
    return False


def _cased(name: str) -> set[str]:
    bare_name = re.sub(r"^(?:The|THE) ", "", name)
    spellings = {name, bare_name, name.upper(), bare_name.upper()}
    if name.isupper() and (" " in name or len(name) > 5):
        spellings |= {name.title(), bare_name.title()}
    if "’" in name:
        spellings |= {spelling.replace("’", "'") for spelling in spellings}
    return spellings | {spelling.removesuffix(".") for spelling in spellings}


def _with_definitions(
    meanings: dict[str, _Meaning], defined: dict[str, _Meaning], given: Sequence[str]
) -> dict[str, _Meaning]:
    """Let defined names outrank the rest. One that looked like a name of its own hands all its meanings over."""
    defined = {short: meaning for short, meaning in defined.items() if not (short in meanings and split_name(short)[1])}
    handed = {}
    for short, meaning in defined.items():
        if short in meanings and (own := meanings[short].keys[0]) == name_key(short) and own not in given:
            handed[own] = next((key for key in meaning.keys if key != own), own)
    meanings = meanings | defined
    for meaning in meanings.values():
        meaning.keys = [handed.get(key, key) for key in meaning.keys]
    return meanings


def _definitions(text: str, mentions: list[Mention]) -> dict[str, _Meaning]:
    meanings: dict[str, _Meaning] = {}
    for mention, following in zip(mentions, [*mentions[1:], None], strict=False):
        for short, kind in defined_names(text, mention.start, mention.end, following.start if following else len(text)):
            for spelling in _cased(short) if kind == "short" else (short,):
                meaning = meanings.setdefault(spelling, _Meaning(kind, [], [], kind != "short", kind != "short"))
                if meaning.keys[-1:] != [mention.key]:
                    meaning.starts.append(mention.start)
                    meaning.keys.append(mention.key)
    return meanings


def _short_forms(
    text: str, language: str, counts: Counter[str], keys: dict[str, str], filer: Sequence[str]
) -> dict[str, _Meaning]:
    """Openings that only one name has, or the filer's. A whole name without its legal form comes first."""
    claims: dict[tuple[str, str], set[str]] = defaultdict(set)
    for name, key in keys.items():
        for short, kind in shortenings(name, language):
            is_established = key in filer or (":" in key and counts[name] > 1)
            if is_established or (kind != "common" and (":" in key or not name[0].islower())):
                claims[short, kind].add(key)
    meanings = {}
    for (short, kind), claimants in sorted(claims.items()):
        whole = {key for key in claimants if key.partition(":")[0] == name_key(short)} or claimants
        chosen = whole.intersection(filer) or whole
        if len(chosen) == 1 and not (kind == "common" and text.find(f" {short.lower()}", 0, _SAMPLE) >= 0):
            for spelling in _cased(short) | ({short.title()} if kind != "acronym" else set()):
                meanings[spelling] = _Meaning("short", [0], [*chosen], " " not in short, kind != "coined")
    return meanings


def _mark(text: str, flat: str, meanings: dict[str, _Meaning]) -> Iterator[Mention]:
    spellings = [spelling for spelling in meanings if spelling]
    if not spellings:
        return
    for number, start, end in AhoCorasick(spellings, MatchKind.LeftmostLongest).find_matches_as_indexes(flat):
        if text[start - 1 : start].isalnum() or text[end : end + 1].isalnum():
            continue
        meaning = meanings[spellings[number]]
        if (not meaning.free_before or _is_free_before(text, start)) and (
            not meaning.free_after or _is_free_after(text, end)
        ):
            yield Mention(start, end, meaning.keys[max(0, bisect_right(meaning.starts, start) - 1)], meaning.kind)


def _is_free_after(text: str, end: int) -> bool:
    after = _CAPITAL_AFTER.match(text, end)
    return not after or (after[1].isupper() and bare(after[1]) in STOP)


def _is_free_before(text: str, start: int) -> bool:
    if text[max(0, start - 4) : start] == "the ":
        return True
    before = _WORD_BEFORE.search(text[max(0, start - 20) : start])
    if not before or not before[1][0].isupper():
        return True
    return bare(before[1]) not in ("mr", "mrs", "ms", "dr", "sir") and (
        bare(before[1]) in STOP or before[1].endswith(".")
    )
