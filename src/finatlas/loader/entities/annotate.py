"""The per-document stage: which organisations each paragraph mentions, and the roles that it gives them."""

from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

import polars as pl

from finatlas.loader.document import Document
from finatlas.loader.entities.organisations import Mention, Survey, survey
from finatlas.loader.entities.relevance import load_judge
from finatlas.loader.entities.roles import Holding, find_holdings
from finatlas.loader.entities.validation import Triple, holding_clues
from finatlas.loader.sentences.rules import sentence_spans

NAMES = pl.Schema({"key": pl.String(), "name": pl.String(), "count": pl.UInt32(), "filer": pl.Boolean()})
# `name` is the spelling in the text, by which a person can split an entity; null for "the Bank".
MENTIONS = pl.Schema({"position": pl.UInt32(), "key": pl.String(), "name": pl.String(), "count": pl.UInt32()})
_TRIPLES = pl.Schema(
    {
        "position": pl.UInt32(),
        "key": pl.String(),
        "name": pl.String(),
        "filer": pl.String(),
        "entity": pl.String(),
        "role": pl.String(),
        "evidence": pl.String(),
        "page": pl.Int32(),
        "form": pl.String(),
    }
)
_CONTEXT = 700  # characters at most on either side of the statement


def annotate(document: Document, model: Path | None) -> dict[str, pl.DataFrame]:
    """`names` (each spelling of each organisation), `mentions` and `roles` (one row for each piece of evidence)."""
    paragraphs = document.paragraphs.filter(pl.col("kind") != "contents")
    pages = _Pages.of(paragraphs)
    language = document.profile.language if document.profile.language in ("es", "fr") else "en"
    found = survey(pages.text, language, [document.profile.company] if document.profile.company else [])
    holdings = [
        holding
        for each in _languages(paragraphs, language)
        for holding in find_holdings(pages.text, found.mentions, each)
        if (pages.languages[pages.row(holding.word)] or language) == each or each == language
    ]
    filer = found.given[0] if found.given else _likely_filer(found, pages.text)
    mentions = Counter(map(pages.place, found.mentions))
    names = [
        (key, name, count, key == filer and name == found.names[key])
        for key, seen in sorted(found.spellings.items())
        for name, count in seen.items()
    ]
    filer_name = found.names.get(filer, "")
    return {
        "names": pl.DataFrame(names, NAMES, orient="row"),
        "mentions": pl.DataFrame([(*place, count) for place, count in mentions.items()], MENTIONS, orient="row"),
        "roles": _judged(holdings, found, filer, filer_name, pages, model),
    }


@dataclass(frozen=True)
class _Pages:
    """The paragraphs as one text, since a cover gives a name and its role a line each."""

    text: str
    starts: list[int]
    positions: list[int]
    languages: list[str | None]
    paragraphs: pl.DataFrame

    @classmethod
    def of(cls, paragraphs: pl.DataFrame) -> "_Pages":
        texts = paragraphs["text"].to_list()
        starts = list(accumulate((len(text) + 1 for text in texts), initial=0))
        return cls(
            "\n".join(texts), starts, paragraphs["position"].to_list(), paragraphs["language"].to_list(), paragraphs
        )

    def row(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

    def place(self, mention: Mention) -> tuple[int, str, str | None]:
        """The first three columns of `MENTIONS`."""
        name = self.text[mention.start : mention.end].replace("\n", " ") if mention.kind in ("name", "short") else None
        return self.positions[self.row(mention.start)], mention.key, name

    def page(self, offset: int) -> int | None:
        row = self.row(offset)
        page, breaks = self.paragraphs["page"][row], self.paragraphs["page_breaks"][row]
        return page and page + bisect_right([] if breaks is None else breaks.to_list(), offset - self.starts[row])

    def context(self, start: int, end: int) -> str:
        """The sentences from `start` to `end`, and one on either side. A line of a table counts as a sentence."""
        low, high = max(0, start - 2 * _CONTEXT), end + 2 * _CONTEXT
        spans, place = [], low
        for line in self.text[low:high].split("\n"):
            spans += [(place + first, place + last) for first, last in sentence_spans(line) or [(0, len(line))]]
            place += len(line) + 1
        starts = [first for first, _ in spans]
        first = spans[max(0, bisect_right(starts, start) - 2)][0]
        last = spans[min(len(spans) - 1, bisect_right(starts, end - 1))][1]
        before, after = self.text[min(first, start) : start], self.text[end:last]
        if len(before) > _CONTEXT:
            before = "… " + before[-_CONTEXT:].partition(" ")[2]
        if len(after) > _CONTEXT:
            after = after[:_CONTEXT].rpartition(" ")[0] + " …"
        return " ".join((before + self.text[start:end] + after).split())


def _languages(paragraphs: pl.DataFrame, main: str) -> list[str]:
    return sorted({main, *paragraphs["language"].drop_nulls().unique()})


def _likely_filer(found: Survey, text: str) -> str:
    """For a document of no known company: whoever it calls the Company or the Borrower, else the most mentioned."""
    counts = Counter(mention.key for mention in found.mentions if mention.kind != "role")
    subjects = ("company", "borrower", "issuer", "registrant", "sociedad", "compañía", "société")
    defined = (
        each.key for each in found.mentions if each.kind != "name" and text[each.start : each.end].lower() in subjects
    )
    return next(defined, None) or min(counts, key=lambda key: (-counts[key], key), default="")


def _says_nothing(holding: Holding, filer: str, held: set[tuple[str, str]], text: str) -> bool:
    """The filer's talk of its own trade ("the Company, as servicer"), or a brand whose firm has the role in full."""
    key = holding.mention.key
    if key == filer:
        return holding.role == "affiliate" or (holding.mention.kind == "capacity" and text[holding.word].islower())
    return ":" not in key and any(
        role == holding.role and other != key and other.startswith(key) for role, other in held
    )


def _judged(
    holdings: list[Holding], found: Survey, filer: str, filer_name: str, pages: _Pages, model: Path | None
) -> pl.DataFrame:
    rows, triples, clues, seen = [], [], [], set()
    held = {(holding.role, holding.mention.key) for holding in holdings}
    for holding in holdings:
        mention, role = holding.mention, holding.role
        position = pages.positions[pages.row(mention.start)]
        if (position, mention.key, role) in seen or _says_nothing(holding, filer, held, pages.text):
            continue
        seen.add((position, mention.key, role))
        evidence = pages.context(min(mention.start, holding.word), max(mention.end, holding.word + 1))
        triple = Triple(filer_name, found.names[mention.key], role, evidence)
        triples.append(triple)
        clues.append(holding_clues(triple, holding, found.names)._replace(is_filer=mention.key == filer))
        rows.append(
            (*pages.place(mention), filer_name, triple.entity, role, evidence, pages.page(mention.start), holding.form)
        )
    return pl.DataFrame(rows, _TRIPLES, orient="row").hstack(load_judge(model).judge(triples, clues))
