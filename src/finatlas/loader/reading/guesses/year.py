"""The year that a report covers, or in which a contract or prospectus is dated."""

import re
from collections import Counter

from finatlas.loader.reading.guesses.excerpts import Excerpts, find_all

YEAR = r"(?:19[89]|20[0-4])[0-9]"
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|ene|abr|ago|dic|fév|avr|mai|juin|juil|août|déc)[a-zé]{0,7}"
_DATE = rf"(?:{_MONTH}\.?(?: [0-9]{{1,2}}(?:st|nd|rd|th)?)?,?(?: del?)? |[0-9]{{1,2}}[-/][0-9]{{1,2}}[-/])({YEAR})\b"
_DATED = re.compile(
    rf"(?:dated|as of|made|entered into|effective|fecha(?=:)|, a(?= [0-9])|, le(?= [0-9])|fait)\b"
    rf"[^.\n]{{0,40}}?{_DATE}",
    re.IGNORECASE,
)
_REPORT = r"(?:report|accounts|statements?|informe|anual(?:es)?|sostenibilidad|resultados|rapport|annuel|référence)"
_COVERS = re.compile(
    rf"(?:{_REPORT}\W{{1,3}}|(?:year|weeks|period|months) ended [^.\n]{{5,16}}|ejercicio |exercice )"
    rf"({YEAR})(?:/([0-9]{{2,4}}))?\b"
    rf"|\b({YEAR}) (?:annual|sustainability|ESG) report",
    re.IGNORECASE,
)


def guess_year(excerpts: Excerpts, kind: str) -> int | None:
    if kind in ("contract", "prospectus", "filing") and (dated := _DATED.search(excerpts.opening)):
        return int(dated[1])
    # "Ley 9/2017", "Directiva 2014/24/UE" and "the Act of 1934" say nothing about this document's date.
    mentions = find_all(excerpts.sample, rf"(?:[0-9]/|Act (?:of )?|[0-9]/[0-9]+/)?(?-u:\b){YEAR}(?-u:\b)(?:/[0-9]+/)?")
    counts = Counter(int(found[-4:]) for found in mentions if re.fullmatch(rf"(?:[0-9]/[0-9]+/)?{YEAR}", found))
    scores = {year: count / max(counts.values()) for year, count in counts.items()}
    for text, weight in ((excerpts.opening[:600], 1.0), (excerpts.labels, 0.8), (excerpts.opening, 0.3)):
        if (year := _covered(text)) is not None:
            scores[year] = scores.get(year, 0) + weight
    # A report names the year before as often as its own, in every comparison.
    return max(
        scores, key=lambda year: (scores[year] + 0.3 * min(scores.get(year - 1, 0), scores[year]), year), default=None
    )


def _covered(text: str) -> int | None:
    if found := _COVERS.search(text):
        return int(found[1] or found[3]) + bool(found[2])  # 2023/24 ends in 2024
    found = re.search(rf"(?<![0-9/]){YEAR}(?![0-9]|/[0-9]+/)", text[:300])
    return int(found[0]) if found else None
