"""Which phrases of a run are names of organisations, judged from their words alone."""

from functools import lru_cache

from finatlas.loader.entities import lexicon
from finatlas.loader.entities.lexicon import (
    ARTICLES,
    BANKS,
    FIRMS,
    GENERIC,
    HEADS,
    INSTITUTIONS,
    LINKS,
    PLACES,
    TRADES,
    bare,
    word_kind,
)
from finatlas.loader.entities.phrases import (
    EVERYDAY_FORMS,
    FORM_STARTS,
    KNOWN,
    POSSESSIVE,
    SERIES,
    STRICT_FORMS,
    Phrase,
    phrases_of,
    tells,
)

_NOT_NAMES_BEFORE = frozenset({"act", "acts", "rule", "rules", "index", "law", "partner", "partners", "partnership"})
_TAKE_OF = frozenset({"exchange", "department", "commission", "authority", "agency", "institute", "association"})
_KNOWN_POSSESSIVES = {bare(name[:-2]) for names in lexicon.WELL_KNOWN for name in names if name.endswith("'s")}
_CUES = (FORM_STARTS - {"de", "s"}) | HEADS | KNOWN.keys()


@lru_cache(100_000)
def names_in(run: str, language: str) -> tuple[str, ...]:
    """The names in a match of `RUN`, as they are written."""
    if _CUES.isdisjoint(map(bare, run.replace(",", " ").replace("’", " ").replace("'", " ").split())):
        return ()
    names = (_name_within(phrase, language) for phrase in phrases_of(run))
    return tuple(_text(run, name) for name in names if name)


def cued_names(run: str, language: str, cue: str) -> list[str]:
    """The phrases of a run that can be the names that a cue beside it announces. See `[cues]` in `words/en.toml`."""
    phrases = list(phrases_of(run))
    if cue.endswith("after"):
        phrases = [phrase for phrase in phrases[-1:] if phrase.spans[-1][1] == len(run)]
    elif cue not in ("list_before", "several_before"):
        phrases = [phrase for phrase in phrases[:1] if phrase.spans[0][0] == 0]
    return [_text(run, phrase) for phrase in phrases if _can_be_name(phrase, language, cue)]


def _can_be_name(phrase: Phrase, language: str, cue: str) -> bool:
    telling = [written for written, word in zip(phrase.written, phrase.words, strict=True) if tells(word)]
    if not telling or telling[0][0].islower() or len(phrase.words) > 7 or phrase.form is not None:
        return False
    if inner := _name_within(phrase, language):  # "su filial Garanti BBVA" is not BBVA
        return cue.startswith(("sure", "list")) and len(inner.words) < len(phrase.words) <= len(inner.words) + 2
    kinds = [word_kind(word, language) for word in telling]
    if kinds[0] == "proper" and telling[0] == phrase.written[0] and len(phrase.words) in (2, 3):
        return False  # a person
    if "coined" in kinds or cue in ("before", "after", "several_before"):
        return "coined" in kinds
    if len(phrase.words) == 1:
        return kinds != ["common"]
    return cue != "sure_after" or phrase.words[-1] in HEADS or not BANKS.isdisjoint(phrase.words)


def _text(run: str, phrase: Phrase) -> str:
    text = POSSESSIVE.sub("", run[phrase.spans[0][0] : phrase.spans[-1][1]])
    return f"{text}’s" if bare(text) in _KNOWN_POSSESSIVES else text


def _name_within(phrase: Phrase, language: str) -> Phrase | None:
    if phrase.followed_by in _NOT_NAMES_BEFORE and phrase.words[-1] not in ("inc", "llc", "plc"):
        return None
    if phrase.form is not None:
        return phrase if _has_formal_name(phrase, language) else None
    start, end = _known_span(phrase)
    heads = [at for at, word in enumerate(phrase.words) if word in HEADS]
    if heads and (heads[-1] >= end or start > heads[0] or end == len(phrase.words)):
        name = phrase.cut(0 if not end or start > heads[0] else start, _head_end(phrase, heads))
        if (end and end <= len(name.words) + start and start <= heads[0]) or _has_head_name(name, language):
            return phrase.cut(0, len(name.words) + 1) if start == 1 and phrase.words[0] == "the" else name
    is_index = end < len(phrase.words) and phrase.words[start] in ("s&p", "dow", "msci", "nasdaq", "bloomberg", "isda")
    if end and phrase.words[end:] and end + 1 == len(phrase.words) and phrase.words[end] in PLACES:
        end += 1  # Santander UK is a company of its own
    return phrase.cut(start, end) if end and not is_index else None


def _known_span(phrase: Phrase) -> tuple[int, int]:
    for start, word in enumerate(phrase.words):
        for name in KNOWN.get(word, ()):
            is_miscased = len(name) == 1 and len(word) < 4 and word != "eni" and not phrase.written[start][-1].isupper()
            if tuple(phrase.words[start : start + len(name)]) == name and not is_miscased:
                return start, start + len(name)
    return 0, 0


def _head_end(phrase: Phrase, heads: list[int]) -> int:
    """A name ends at its last head word, unless that opens it (Banco Popular) or more belongs to it (Bank of X)."""
    end, rest = heads[-1] + 1, phrase.words[heads[-1] + 1 :]
    if heads[0] == (phrase.words[0] == "the") and phrase.words[heads[0]] not in TRADES | {
        "group",
        "holdings",
        "holding",
    }:
        return len(phrase.words)
    if rest and (rest[0] in LINKS or rest[0][0] == "("):
        return len(phrase.words)
    return end + bool(rest and SERIES.fullmatch(phrase.written[end]))


def _has_formal_name(phrase: Phrase, language: str) -> bool:
    assert phrase.form is not None
    pairs = [pair for pair in zip(phrase.written[: phrase.form], phrase.words, strict=False) if pair[1] != "the"]
    words, form = [word for _, word in pairs], phrase.words[phrase.form :]
    telling = [written for written, word in pairs if tells(word)]
    kinds = {word_kind(word, language) for word in telling}
    shouted = phrase.written[-1].isupper() and pairs[0][0].isupper()
    if form[-1] in EVERYDAY_FORMS and not phrase.written[-1].endswith(".") and "&" not in words:
        if shouted and not HEADS.intersection(words):
            return bool(kinds - {"common"})
        if len(words) > 2 and words[-1] in ("insurance", "assurance", "trust"):
            return True
        is_enough = len(words) > 1 if form[-1] == "company" else form[-1] == "corporation"
        return bool(kinds - {"common"}) or (bool(telling) and is_enough)
    if len(form) == 1 and (form[0] in ("limited", "incorporated", "sme", "spa") or form[0] in STRICT_FORMS):
        if form[0] == "sme" or (shouted and form[0] in ("se", "na", "incorporated") and kinds <= {"common"}):
            return False
        return bool(telling) or len(words) > 1 or "." in phrase.written[-1]
    return bool(telling) or len(words) > 1 or words[0] not in HEADS | GENERIC | PLACES


def _has_head_name(phrase: Phrase, language: str) -> bool:
    words = [word for word in phrase.words if word != "the"]
    telling = [written for written, word in zip(phrase.written, phrase.words, strict=True) if tells(word)]
    kinds = {word_kind(word, language) for word in telling}
    has_place = not PLACES.isdisjoint(words)
    if len(words) < 2 or phrase.written[0][0].islower():
        return False
    if phrase.written[-1].isupper() and phrase.written[0].isupper() and kinds <= {"common"} and not has_place:
        # Most are headings, or clauses in capitals. SILICON VALLEY BANK has no verb in it.
        has_verb = any(word.endswith(("S", "ED", "ING", "LY")) for word in telling)
        return words[-1] == "bank" and len(telling) == len(words) - 1 in (2, 3) and not has_verb
    if not BANKS.isdisjoint(words):
        if words[0] in ("bank", "banks", "banca", "caja") and words[1] not in LINKS:  # Bank Holiday, but Bank Hapoalim
            return "coined" in kinds
        return bool(telling) or (has_place and not LINKS.isdisjoint(words))
    if not INSTITUTIONS.isdisjoint(words):
        content = [word for word in words if word not in LINKS and word not in ARTICLES]
        if words[0] in _TAKE_OF and words[1] not in LINKS:
            return False
        if words[-1] == "exchange" and kinds <= {"common"} and not has_place and "stock" not in words:
            return False
        if words[-1] == "department" or (words[0] == "comision" and not has_place and "nacional" not in words):
            return False
        return has_place or bool(kinds - {"common"}) or (bool(telling) and (len(content) > 2 or words[1] in LINKS))
    is_numbered = SERIES.fullmatch(phrase.written[-1]) and "trust" in words and (telling or len(words) > 3)
    return bool(is_numbered) or "coined" in kinds or ("proper" in kinds and not FIRMS.isdisjoint(words))
