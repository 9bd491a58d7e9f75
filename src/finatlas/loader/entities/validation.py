"""The clues to whether a passage validates a triple: right entity, right role, and a relation with the filer."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from finatlas.loader.entities.forms import forms_of
from finatlas.loader.entities.lexicon import BANKS, GENERIC, LINKS, ROLES
from finatlas.loader.entities.names import name_key, split_name
from finatlas.loader.entities.organisations import Mention, survey
from finatlas.loader.entities.roles import Holding, find_holdings
from finatlas.loader.languages.folding import LANGUAGES, fold

_SPEAKER = re.compile(
    r"\b(?:[Ww]e|[Oo]urs?|us|[Rr]egistrant|[Tt]he (?:Company|Corporation|Firm|Bancorp|Bank|Group)"
    r"|nuestr[oa]s?|nous|notre)\b"
)


@dataclass(frozen=True)
class Triple:
    filer: str
    entity: str
    role: str
    context: str


class Clues(NamedTuple):
    stated: bool = False  # one of the forms gives this entity this role
    stated_of_whole: bool = False  # or gives it to a longer name, of which the entity is a piece
    stated_of_another: bool = False
    other_role: bool = False
    organisation: bool = False
    is_filer: bool = False
    filer_family: bool = False  # named like the filer: Ally Bank, for Ally Financial
    family_affiliate: bool = False
    for_third_party: bool = False  # "as trustee for" someone outside the filer's family
    former: bool = False
    filer_present: bool = False
    just_before: bool = False  # the role word
    just_after: bool = False
    nearness: float = 0.0


def read_clues(triple: Triple) -> Clues:
    """The clues for a triple that someone else proposes."""
    text, role = _with_quotes(" ".join(triple.context.split())), triple.role
    language = next((each for each in ("en", *LANGUAGES) if _role_words(text, role, each)), "en")
    found = survey(text, language, [triple.filer])
    own, containing = _mentions_of(triple.entity, text, found.mentions)
    strays = [mention for mention in own if mention not in found.mentions]
    holdings = find_holdings(text, sorted(found.mentions + strays), language)
    of_role = [holding for holding in holdings if holding.role == role]
    stated = next((holding for holding in of_role if holding.mention in own), None)
    gaps = [
        start - mention.end if mention.start < start else end - mention.start
        for start, end in _role_words(text, role, language)
        for mention in own
    ]
    return _about_parties(triple, stated, text, found.names)._replace(
        stated_of_whole=not stated and any(holding.mention in containing for holding in of_role),
        stated_of_another=not stated and bool(of_role),
        other_role=not stated and any(holding.mention in own for holding in holdings),
        organisation=len(own) > len(strays),
        just_before=any(0 <= gap < 35 for gap in gaps),
        just_after=any(-35 < gap < 0 for gap in gaps),
        nearness=_nearness(min(map(abs, gaps), default=1000)),
    )


def holding_clues(triple: Triple, holding: Holding, names: dict[str, str]) -> Clues:
    """The clues for a triple that `find_holdings` gave. It comes from the filer's own document."""
    gap = holding.word - holding.mention.end
    clues = _about_parties(triple, holding, triple.context, names)
    return clues._replace(
        for_third_party=clues.for_third_party or (holding.in_general and not clues.filer_family),
        organisation=True,
        filer_present=True,
        just_before=gap >= 0,
        just_after=gap < 0,
        nearness=_nearness(10),
    )


def _about_parties(triple: Triple, stated: Holding | None, text: str, names: dict[str, str]) -> Clues:
    is_filer = is_same(triple.entity, triple.filer)
    family = not is_filer and _same_family(triple.entity, triple.filer)
    plain = re.sub(r"\W+", " ", fold(text).replace("&", " and ").replace(".", ""))
    towards = stated.towards if stated and stated.towards and stated.towards.kind != "capacity" else None
    return Clues(
        stated=stated is not None,
        is_filer=is_filer,
        filer_family=family,
        family_affiliate=family and triple.role == "affiliate",
        for_third_party=bool(towards and not family and not _same_family(names.get(towards.key, ""), triple.filer)),
        former=bool(stated and stated.former),
        filer_present=bool(_SPEAKER.search(text)) or _family_name(triple.filer) in plain,
    )


def is_same(entity: str, filer: str) -> bool:
    """Whether `entity` is the filer's name, or its opening words alone: "Fifth Third" for Fifth Third Bancorp."""
    (words, forms), (filer_words, filer_forms) = split_name(entity), split_name(filer)
    if forms and filer_forms:
        return name_key(entity) == name_key(filer)
    if words[-1:] == ("bank",) and filer_forms[-1:] == ("corp",):
        return False
    core, openings = "".join(words), {"".join(filer_words[:count]) for count in range(1, len(filer_words) + 1)}
    return name_key(entity) == name_key(filer) or (core in openings and (not forms or words == filer_words))


def _family_name(name: str) -> str:
    words = split_name(name)[0]
    telling = (at for at, word in enumerate(words) if len(word) > 2 and word not in GENERIC | BANKS | LINKS | {"and"})
    is_initials = bool(words) and len(words[0]) < 3
    return " ".join(words[: 3 if is_initials and words[1:2] == ("and",) else next(telling, len(words)) + 1])


def _same_family(name: str, filer: str) -> bool:
    family = _family_name(filer).replace(" ", "")
    return bool(family) and "".join(split_name(name)[0]).startswith(family)


def _mentions_of(entity: str, text: str, mentions: Sequence[Mention]) -> tuple[list[Mention], list[Mention]]:
    """The mentions of `entity`, made up where the finder saw no name, and the longer names that hold its words."""
    entity = re.sub(r"(?: and| et al)$", "", " ".join(entity.split())).rstrip(".,)")
    keys, strays, containing = {name_key(entity)}, [], []
    for place in re.finditer(rf"(?<!\w){re.escape(entity)}(?!\w)", text) if entity else ():
        around = [mention for mention in mentions if mention.start < place.end() and place.start() < mention.end]
        if not around:
            strays.append(Mention(*place.span(), name_key(entity), "name"))
        for mention in around:
            if len(split_name(entity)[0]) >= len(split_name(text[mention.start : mention.end])[0]):
                keys.add(mention.key)
            else:
                containing.append(mention)
    return [mention for mention in mentions if mention.key in keys] + strays, containing


def _role_words(text: str, role: str, language: str) -> list[tuple[int, int]]:
    return [word.span() for word in forms_of(language).words.finditer(text) if word.lastgroup == role]


def _with_quotes(text: str) -> str:
    """Filings converted to ASCII have "?" for every curly quote."""
    return re.sub(r"(?<!\w)\?(\w[^?]{0,80})\?", r'"\1"', re.sub(r"(?<=[\w.])\?(?=s\b)", "'", text))


def _nearness(gap: int) -> float:
    return max(0.0, 1 - math.log1p(gap) / math.log(1000))


def role_named(text: str) -> str | None:
    """The role that a word such as "Trustees" or "garante" stands for."""
    if text.strip().lower() in ROLES:
        return text.strip().lower()
    matches = (forms_of(language).words.search(text) for language in ("en", *LANGUAGES))
    return next((match.lastgroup for match in matches if match), None)
