"""Whose document it is: the name that its cover, its headers and its text have in common."""

import math
import re
from collections import Counter

from finatlas.loader.languages.folding import fold
from finatlas.loader.reading.guesses.excerpts import Excerpts, count_phrases, find_all

_LEGAL_FORM = (
    r"(?:[Pp][Ll][Cc]|[Pp]\.[Ll]\.[Cc]\.?|Limited|LIMITED|Ltd\.?|LTD\.?|Inc\.?|INC\.?|Incorporated|Corporation"
    r"|CORPORATION|Corp\.?|CORP\.?|L\.?L\.?C\.?|L\.P\.|(?:& )?(?:Company|COMPANY|Co\.?|CO\.?)|S\.? ?A\.?(?:[US]\.?)?"
    r"|S\.?L\.?(?:U\.?)?|S\.?[Pp]\.?A\.?|S\.?[Rr]\.?[Ll]\.?|N\.?V\.?|N\.A\.|AG|SE|GmbH|ASA|AB|FI)"
)
_WORD = r"(?:[A-ZÀ-Þ0-9]|[a-z]{1,4}[A-Z])[A-Za-zÀ-ÿ0-9&-]*(?:\.com|['’][Ss])?"
_NAME = rf"{_WORD}(?: (?:(?:&|de|del|of|at|de la) )?{_WORD}){{0,5}}"
_PUBLIC_BODY = (
    r"(?i:ayuntamiento|diputaci[oó]n|municipalidad|comunidad|provincia|universidad|cabildo|ministerio|ville|commune)"
    rf" (?i:provincial )?(?i:de|del) {_WORD}(?: {_WORD})?"
)
_ENDING = re.compile(rf"(?:,? {_LEGAL_FORM})+(?:/[A-Z]{{2,3}}/?)?$")
# Capitalised words that start no company's name: those of covers, statements, laws and places.
_NOT_A_NAME = re.compile(
    r"(?:the|el|la|los|las|les?|l|de|del|of|at|in|for|and|by|to|our|we|an?|en|&|this|about|welcome|why|how|[0-9-]{2,}|[0-9]"
    r"|annual|reports?|accounts|statements?|review|overview|contents|company|group|grupo|groupe|parent|board|directors?"
    r"|chairman|chief|executive|officer|committee|governance|strategic|corporate|financial|consolidated|notes?|form"
    r"|informe|anual(?:es)?|cuentas|memoria|resultados|gestion|consejo|sociedad|estados?|nota|anexo|ley|real|decreto"
    r"|rapport|annuel|document|conseil|societe|exhibit|section|article|agreement|contrato|pliego|limited|public|page"
    r"|ebitda|ebit|ifrs|ias|niif|nic|gaap|esg|gri|rse|csr|ghg|ceo|co2|iso|usd|eur|iva|ods|tcfd"
    r"|[qth][1-4]|[1-9][mtqsh][0-9]*|fy[0-9]*|lcsp|trlcsp|pcap|ppt|rgpd|[ivx]+"
    r"|uk|us|usa|eu|ue|europ[ae]|espana|spain|france|london|madrid|paris|england|delaware|mexico|china|italy|canada"
    r"|january|february|march|april|may|june|july|august|september|october|november|december)"
)
_ADVISER = re.compile(
    r"kpmg|deloitte|pricewaterhouse|ernst|grant thornton|\bbdo\b|audit|registrar|nominees|stock exchange"
    r"|capita\b|equiniti"
)
_PARTIES = re.compile(r"\b(?:between|among|entre|de una parte)\b", re.IGNORECASE)


def guess_company(excerpts: Excerpts, kind: str) -> str | None:
    incorporated = _incorporated(f"{excerpts.labels}\n{excerpts.opening}\n{excerpts.sample}")
    if kind == "contract" and (party := _first_party(excerpts)):
        return as_written(party, excerpts)
    candidates = sorted({*incorporated, *_proper_names(excerpts)})
    counts = _count_names(excerpts.sample, candidates)
    cover, opening, labels = (
        _count_names(text, candidates) for text in (excerpts.opening[:500], excerpts.opening, excerpts.labels)
    )
    heads = _count_names(excerpts.sample, [name.split()[0] for name in incorporated])

    def score(name: str) -> float:
        key = name.lower()
        prominence = 1.5 * bool(cover[key]) + bool(opening[key]) + 1.5 * bool(labels[key])
        if name not in incorporated:
            inside = [counts[other.lower()] for other in candidates if other.lower().endswith(" " + key)]
            return math.log1p(max(counts[key] - max(inside, default=0), 0)) + prominence
        # "Quimera Holdings plc" is mostly called "Quimera".
        short = 0.4 * heads[key.split()[0]] if cover[key] or labels[key] or opening[key] else 0
        return math.log1p(max(counts[key], short)) + prominence + 0.5 + 0.8 * math.log1p(incorporated[name])

    best = max(candidates, key=lambda name: (score(name), len(name)), default=None)
    if best is None or score(best) < (5 if kind == "contract" else 2.5):
        return None
    in_full = (name for name, _ in incorporated.most_common(2) if f"{name} ".lower().startswith(f"{best} ".lower()))
    return as_written(next((name for name in in_full if (cover + labels)[name.lower()]), best), excerpts)


def as_written(name: str, excerpts: Excerpts) -> str:
    """Without its legal form and in the text's usual capitals, so that a company's documents agree on it."""
    name = _ENDING.sub("", name).strip(" ,") or name
    spellings = Counter(find_all(f"{excerpts.opening}\n{excerpts.sample}", "(?i)" + _escape(name)))
    usual = [spelling for spelling, _ in spellings.most_common() if not spelling.islower()]
    return next((spelling for spelling in usual if " " in name and not spelling.isupper()), usual[0] if usual else name)


def _escape(text: str) -> str:
    return re.sub(r"([\\.+*?()|\[\]{}^$])", r"\\\1", text)


def _trim(name: str) -> str:
    """What follows the last word that belongs to a heading: "Annual Report 2024 Quimera" is "Quimera"."""
    words = re.sub("['’]s$", "", _ENDING.sub("", name)).split()
    starts = [
        place + 1 for place, word in enumerate(words) if re.fullmatch("(?i)[0-9]{4}|reports?|accounts|statements", word)
    ]
    words = words[starts[-1] if starts and starts[-1] > 1 else 0 :]
    while words and _NOT_A_NAME.fullmatch(fold(words[0])):
        words.pop(0)
    name = " ".join(words)
    return "" if len(name) < 2 or _ADVISER.search(name.lower()) else name


def _with_legal_form(text: str) -> list[str]:
    # "and" joins two companies more often than two halves of one name, but one word after it is seldom a company.
    pattern = rf"{_NAME}(?: (?:and|AND|y|et) {_WORD})?,? {_LEGAL_FORM}(?:[^A-Za-zÀ-ÿ]|$)"
    found = (name.rstrip(" \n,;:)’'\"”") for name in find_all(text, pattern))
    return [name if _ENDING.search(name) else name[:-1] for name in found]


def _incorporated(text: str) -> Counter[str]:
    """Names followed by a legal form, each in one spelling."""
    spellings: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for written, count in Counter(_with_legal_form(text)).most_common(60):
        if name := _trim(written):
            counts[spellings.setdefault(name.lower(), name)] += count
    return counts


def _proper_names(excerpts: Excerpts) -> list[str]:
    """Frequent names in mid-sentence that are not also written as ordinary words."""
    found = Counter(run[2:] for run in find_all(excerpts.sample, rf"[a-zà-ÿ,.] {_NAME}"))
    names = {name for run, count in found.most_common(40) if count > 1 and (name := _trim(run))}
    lower = count_phrases(excerpts.sample, {f" {name.split()[0].lower()} " for name in names})
    return [
        name for name in names if lower[f" {name.split()[0].lower()} "] * 4 <= found[name] or name.startswith("Banc")
    ]


def _count_names(text: str, names: list[str]) -> Counter[str]:
    """Whole and capitalised, by lower-case name."""
    for mark in (", ", ". ", ".\n", ")", ":"):
        text = text.replace(mark, " " + mark)
    forms = {f" {form} " for name in names for form in (name, name.upper(), name.title())}
    counts: Counter[str] = Counter()
    for phrase, count in count_phrases(f" {text} ".replace("\n", " "), forms).items():
        counts[phrase.strip().lower()] += count
    return counts


def _first_party(excerpts: Excerpts) -> str | None:
    """The public body that calls a tender, or else the first party that the contract names."""
    bodies = Counter(fold(body) for body in find_all(f"{excerpts.labels}\n{excerpts.sample}", _PUBLIC_BODY))
    for body, count in bodies.most_common(1):
        if count >= 2:
            return next(b for b in find_all(f"{excerpts.labels}\n{excerpts.sample}", _PUBLIC_BODY) if fold(b) == body)
    introduced = _PARTIES.search(excerpts.opening)
    after = excerpts.opening[introduced.end() :] if introduced else ""
    return next(filter(None, map(_trim, _with_legal_form(after[:400]) + _with_legal_form(excerpts.opening))), None)
