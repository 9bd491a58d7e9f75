"""The other ways in which a document refers to an organisation that it has named in full."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from finatlas.loader.entities.lexicon import (
    CAPACITIES,
    CONJUNCTIONS,
    GENERIC,
    HEADS,
    LINKS,
    PLACES,
    STOP,
    bare,
    rules,
    word_kind,
)
from finatlas.loader.entities.names import split_name
from finatlas.loader.languages.folding import LANGUAGES

# X, a Delaware corporation ("Acme" or the "Company")
_BRACKET = re.compile(
    r"(?: ?,? (?:an?|una?|une|as|sociedad|société|con|with|in its) [^()\n;]{1,160}?)?,? ?\(([^()\n]{2,200})\)"
)
_QUOTED = re.compile(r"""["“«‘'] ?(?:[Tt]he |el |la |le )?([A-ZÀ-Þ0-9][^"“”«»‘’',]{0,40}?)[,.]? ?["”»’']""")
_UNQUOTED = re.compile(
    r"(?:^|, | or | o | ou )(?:(?:en adelante|en lo sucesivo|ci-après|hereinafter|hereafter|indistintamente),? )*"
    r"(?:the |el |la |le )?([A-ZÀ-Þ][\w&.-]+(?: [A-ZÀ-Þ][\w&.-]*){0,3})(?=$|,| or | o | ou )"
)
_DEFINED_BEFORE = re.compile(r"""(?:^|\n|["“])([A-Z][\w&]+(?: [A-Z][\w&]+){0,2})["”]?(?::| means| shall mean) $""")
_FOR_SEVERAL = re.compile(r"\b(?:each|collectively|together with (?!its)|formerly|f/k/a|antes|anciennement)")


def defined_names(text: str, start: int, end: int, limit: int) -> Iterator[tuple[str, str]]:
    """What the text defines as standing for the name at `start`, before `limit`, and the kind of each."""
    name, found = text[start:end], []
    if (bracket := _BRACKET.match(text, end)) and bracket.start(1) <= limit:
        several = _FOR_SEVERAL.search(bracket[1])
        own = bracket[1][: several.start()] if several else bracket[1]
        found = _QUOTED.findall(own) or _UNQUOTED.findall(own)
    if text[max(0, start - 2) : start] in (": ", "s ", "n ") and (
        before := _DEFINED_BEFORE.search(text[max(0, start - 60) : start])
    ):
        found.append(before[1])
    for short in found:
        if _role_words().search(short):
            yield short, "role"
        elif bare(short) in CAPACITIES:
            yield short, "capacity"
        elif _abbreviates(short, name):
            yield short, "short"


@cache
def _role_words() -> re.Pattern[str]:
    words = "|".join(word for language in LANGUAGES for word in rules(language)["roles"].values())
    return re.compile(rf"\b(?:{words})(?<!s)$", re.IGNORECASE)


def _abbreviates(short: str, name: str) -> bool:
    """Whether the letters of `short` come in order in `name`, as with "BNY Mellon" and "CarMax Funding"."""
    words = bare(short).split()
    if all(word in PLACES or word in GENERIC or word in STOP for word in words):
        return False
    letters = [letter for letter in "".join(words) if letter.isalnum()]
    spelled = bare(name).removeprefix("the ")
    remaining = iter(spelled)
    is_anchored = spelled.startswith(letters[0]) or words[0] in spelled.split()
    return len(letters) > 1 and is_anchored and all(letter in remaining for letter in letters)


@lru_cache(50_000)
def shortenings(name: str, language: str) -> tuple[tuple[str, str], ...]:
    """The openings of a name that can stand for it, each with the `word_kind` that says how safely.

    "Piper Sandler & Co." gives "Piper Sandler"; "Akamai Technologies, Inc." gives "Akamai Technologies" and "Akamai".
    """
    written = re.sub(r"^(?:The|THE) ", "", name).split()
    count, found = len(split_name(name)[0]), []
    while len(written) > 1:
        dropped = written.pop()
        text = " ".join(written).rstrip(",")
        if len(split_name(text)[0]) < count and word_kind(dropped.strip("(),"), language) in ("coined", "proper"):
            break
        last = bare(written[-1].rstrip(","))
        if (
            split_name(text)[1]
            or last in LINKS
            or last in CONJUNCTIONS
            or last == "&"
            or text.count("(") > text.count(")")
        ):
            continue
        words = [word for word in text.replace(",", "").split() if bare(word) not in PLACES]
        kinds = {word_kind(word, language) for word in words if bare(word) not in GENERIC and bare(word) not in HEADS}
        is_whole = len(split_name(text)[0]) == count
        loses_little = is_whole or bare(dropped) in HEADS or dropped == "&"
        if "coined" in kinds or (kinds and loses_little and len(written) > 1 and (is_whole or kinds != {"common"})):
            found.append((text, "coined"))
        elif len(written) == 1 and kinds and len(text) > 2 and (loses_little or kinds == {"common"}):
            found.append((text, kinds.pop()))
    return tuple(found)
