"""The two sets of clause labels, with the wording that hints at each. Both are data: shipped/*/tagset.toml."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from finatlas.errors import WrongCall
from finatlas.loader.languages.folding import fold

SHIPPED = Path(__file__).parent / "shipped"
TAGSET_OF_LANGUAGE = {"es": "3cel", "en": "cuad"}

_CONTRACT = re.compile(
    r"(?<![a-z])(?:contracts?|contratos?|contrats?|agreements?|pliegos?|tenders?|licitacion(?:es)?|pcap|ppt)(?![a-z])"
)
_GAP = "[ -~]{0,70}"


@dataclass(frozen=True)
class Label:
    """The patterns are regular expressions on folded text. They are evidence for a model, and decide nothing."""

    id: str
    title: str = ""
    says: str = ""  # wording that states such a clause
    topic: str = ""  # wording that merely touches on it
    heading: str = ""
    unless: str = ""  # wording of passages that only look like one


@dataclass(frozen=True)
class Tagset:
    name: str
    labels: dict[str, Label]
    signs: dict[str, str]  # patterns that bear on every label, such as an amount
    threshold: float  # the lowest that a label gets; this and the next three go into `finder.Card`
    extent: float
    gap: int
    within: str = "section"


@cache
def load_tagset(name: str) -> Tagset:
    if name not in TAGSET_OF_LANGUAGE.values():
        raise WrongCall(f'There is no tag set "{name}". Choose {" or ".join(TAGSET_OF_LANGUAGE.values())}.')
    data = tomllib.loads((SHIPPED / name / "tagset.toml").read_text(encoding="utf-8"))

    def pattern(alternatives: list[str]) -> str:
        either = re.sub(r"<(\w+)>", lambda part: f"(?:{data['parts'][part[1]]})", "|".join(alternatives))
        return rf"\b(?:{either.replace('…', _GAP)})"

    labels = {
        label: Label(label, entry.pop("title", label), **{use: pattern(texts) for use, texts in entry.items()})
        for label, entry in data["labels"].items()
    }
    return Tagset(name, labels, {sign: pattern(texts) for sign, texts in data["signs"].items()}, **data["spans"])


def is_contract(kind: str | None) -> bool:
    """Whether a document's kind, in anybody's spelling, says that it is a contract."""
    return bool(_CONTRACT.search(fold(kind or "")))


def labels_meant(spelling: str, labels: Iterable[str]) -> list[str]:
    """Those of `labels` with that id or title, whatever the case, accents and punctuation."""

    def bare(text: str) -> str:
        return re.sub(r"[\W_]", "", fold(text))

    return [label for label in labels if bare(spelling) in (bare(label), bare(label_title(label)))]


def label_title(label: str) -> str:
    """A label as people read it. A user's own label is its own title."""
    known = (load_tagset(name).labels.get(label) for name in TAGSET_OF_LANGUAGE.values())
    return next((entry.title for entry in known if entry), label)
