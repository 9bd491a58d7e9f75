"""A document's kind and sector, from its title and its vocabulary."""

import re
from collections import Counter

from finatlas.loader.reading.guesses.excerpts import Excerpts, count_phrases

_FORMS = {
    "annual_report": r"10-?K|[24]0-F|ARS",
    "interim_report": r"10-?Q",
    "prospectus": r"424|[SF]F?-[0-9]|FWP",
    "filing": r".",
}
_TITLES = {
    "annual_report": r"annual (?:financial )?report|report (?:and|&) (?:accounts|financial statements)"
    r"|integrated report|informe (?:financiero )?anual|informe integrado|cuentas anuales"
    r"|memoria (?:anual|de labores|consolidada)"
    r"|rapport (?:financier )?annuel|document de r[ée]f[ée]rence|document d.enregistrement universel|pill?ar (?:3|III)",
    "interim_report": r"interim (?:financial |management )?(?:report|results|statement)|half[- ]year|quarterly report"
    r"|(?:first|second|third) quarter|(?:three|six|nine) months ended|trimestr(?:e|al|iel)|semestr(?:e|al|iel)"
    r"|(?:tres|seis|nueve) (?:primeros )?meses|(?<![a-z0-9])(?:9M|[1-3][TQ]|[QT][1-3]|1S|H1) ?(?:20)?[0-9]{2}\b"
    r"|enero ?[-–a] ?(?:marzo|junio|septiembre)|(?:estados financieros|informe de gesti[oó]n) intermedio",
    "esg_report": r"(?:sustainability|ESG|CSR|climate(?: change)?|responsibility|TCFD|impact|governance) report"
    r"|non[- ]financial (?:statement|report|information|disclosure|declaration)|informaci[oó]n no financiera"
    r"|(?:informe|memoria|reporte) de (?:sostenibilidad|sustentabilidad|responsabilidad)"
    r"|performance extra-?financi[eè]re"
    r"|rapport (?:RSE|de durabilit[ée]|de d[ée]veloppement durable|climat)|responsabilit[ée] soci(?:[ée]t)?ale",
    "prospectus": r"prospectus|offering (?:memorandum|circular)|folleto|note d.op[ée]ration|final terms",
    "contract": r"\bagreement\b|\bcontract\b|\bindenture\b|\bcontrato\b|\bcontrat\b|\bpliego|licitaci[oó]n"
    r"|prescripciones t[ée]cnicas|cahier des (?:charges|clauses)|appel d.offres",
}
_VOCABULARY = {
    "contract": "this agreement, this contract, this amendment, this addendum, this lease, this indenture, hereunder, "
    "hereto, hereof, hereby, shall not, shall be, shall have, agrees to, either party, other party, the parties, "
    "contratista, adjudicatari, licitador, licitación, oferente, pliego, órgano de contratación, del contrato, "
    "presente contrato, las partes, deberá, arrendatari, prestatari, cláusula, lcsp, présent contrat, le titulaire, "
    "le prestataire, les parties, pouvoir adjudicateur, présente convention, s'engage à, s’engage à",
    "prospectus": "this prospectus, prospectus supplement, accompanying prospectus, this offering, offering price, "
    "the underwriters, presente folleto, este folleto, présent prospectus",
    "esg_report": "sustainab, emissions, climate, human rights, diversity, stakeholder, environmental, waste, "
    "health and safety, sostenib, emisiones, climático, derechos humanos, diversidad, grupos de interés, ambiental, "
    "residuos, igualdad, responsable, émissions, climatique, droits humains, diversité, parties prenantes, "
    "environnement, déchets, durable, collaborateurs",
    "annual_report": "financial statements, balance sheet, cash flow, profit, dividend, fair value, shareholders, "
    "net income, cuentas anuales, estados financieros, balance , beneficio, valor razonable, ejercicio, accionistas, "
    "patrimonio, ebitda, comptes consolidés, états financiers, résultat, juste valeur, exercice, actionnaires",
    "interim_report": "quarter, half year, six months, nine months, trimestr, semestr, nueve meses, seis meses, "
    "primeros meses, 30 de septiembre, 30 de junio, 9m, neuf mois",
    "bank": "customer deposits, deposits from, total deposits, net interest income, net interest margin, tier 1, "
    "loans and advances, risk-weighted, risk weighted, basel, loan losses, bank holding, retail banking, "
    "non-performing, nonperforming, depósitos de, margen de intereses, margen de interés, ponderados por riesgo, "
    "tasa de mora, morosidad, basilea, cet1, cartera de préstamos, cartera crediticia, el banco , banca , "
    "inclusión financiera, educación financiera, financial inclusion, financial education, produit net bancaire, "
    "bank subsidiar, subsidiary bank, fdic, banking business, loan book, cost of risk, "
    "coût du risque, encours de crédit, dépôts de la clientèle, bâle, banque de détail",
}
_PHRASES = {topic: phrases.split(", ") for topic, phrases in _VOCABULARY.items()}
_TITLE_PATTERNS = {kind: re.compile(pattern, re.IGNORECASE) for kind, pattern in _TITLES.items()}
_BANK_NAME = re.compile(r"\b(?:bank|banc[oa]|banque|bancorp|bancshares|caja rural|building society)", re.IGNORECASE)
_COVER_FORM = re.compile(r"\bFORM\s+((?:10-[KQ]|8-K|6-K|[24]0-F|S-[134])(?:/A)?)\b", re.IGNORECASE)

Rates = dict[str, float]


def vocabulary_rates(excerpts: Excerpts) -> Rates:
    """How often each topic's phrases occur in a thousand words."""
    counts = count_phrases(excerpts.sample.lower(), {phrase for phrases in _PHRASES.values() for phrase in phrases})
    return {topic: sum(counts[p] for p in phrases) / excerpts.thousands_of_words for topic, phrases in _PHRASES.items()}


def form_on_cover(excerpts: Excerpts) -> str | None:
    cover = excerpts.opening[:1000]
    found = _COVER_FORM.search(cover) if "exchange commission" in cover.lower() else None
    return found[1].upper() if found else None


def guess_kind(excerpts: Excerpts, rates: Rates, form: str | None) -> str:
    if form:
        return next(kind for kind, pattern in _FORMS.items() if re.match(pattern, form))
    named = _named_kinds(excerpts)
    if rates["prospectus"] > (0.3 if named["prospectus"] else 1.5):
        return "prospectus"
    # Reports mention agreements too, so a contract needs the wording of one, and more of it without the title.
    is_titled = named["contract"] > 0 and named["contract"] == max(named.values())
    if rates["contract"] > (1.5 if is_titled else 6) and rates["contract"] > rates["annual_report"] / (
        3 if is_titled else 1
    ):
        return "contract"
    total = rates["esg_report"] + rates["annual_report"] + 2
    evidence = {
        "annual_report": rates["annual_report"] / total,
        "esg_report": rates["esg_report"] / total,
        "interim_report": min(rates["interim_report"] / 3, 1.2),
        "prospectus": -0.3,
    }
    scores = {kind: share + named[kind] / 100 for kind, share in evidence.items()}
    best = max(scores, key=lambda kind: scores[kind])
    return best if scores[best] >= 0.55 else "other"


def _named_kinds(excerpts: Excerpts) -> Counter[str]:
    """Up to 100 points for each kind that the cover names, the more the earlier."""
    named: Counter[str] = Counter()
    for kind, pattern in _TITLE_PATTERNS.items():
        if found := pattern.search(excerpts.opening, 0, 2500):
            named[kind] = round(100 / (1 + found.start() / 300))
        if pattern.search(excerpts.labels):
            named[kind] = max(named[kind], 70)
    return named


def guess_sector(excerpts: Excerpts, rates: Rates, company: str | None, kind: str) -> str:
    if _BANK_NAME.search(company or ""):
        return "bank"
    # A loan agreement is full of banking words whoever the borrower is.
    enough = max(1.15, 5 / excerpts.thousands_of_words)
    return "bank" if kind != "contract" and rates["bank"] > enough else "other"
