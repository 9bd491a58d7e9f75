"""A taxonomy: concepts in a tree, each with names, definitions and seed terms."""

import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

import polars as pl

from finatlas.errors import NotFound
from finatlas.loader.languages.folding import LANGUAGES, fold
from finatlas.workspace.decisions import Decision

SHIPPED = Path(__file__).with_name("shipped")
ESG, FINANCE = "esg", "finance"
IMPORT, REMOVE = "taxonomy.import", "taxonomy.remove"

_PROPERTIES = ("id", "name", "taxonomy", "broader", "pillar", "definition", "esrs", *(f"name_{x}" for x in LANGUAGES))


class Seed(NamedTuple):
    text: str
    language: str | None = None


@dataclass(frozen=True)
class Concept:
    name: str  # unique in its taxonomy
    broader: str | None = None
    labels: dict[str, str] = field(default_factory=dict)  # by language
    definitions: dict[str, str] = field(default_factory=dict)  # by language, or under "" where it is unknown
    seeds: list[Seed] = field(default_factory=list)
    esrs: str | None = None  # the European Sustainability Reporting Standards that cover it
    counts_as: str | None = None  # the FinSim4-ESG concept that stands in for an added one
    uri: str | None = None

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys([self.name, *self.labels.values()]))

    @property
    def definition(self) -> str | None:
        return self.definitions.get("en") or next(iter(self.definitions.values()), None)


@dataclass(frozen=True)
class Scheme:
    """One taxonomy."""

    name: str
    concepts: list[Concept]

    @cached_property
    def by_name(self) -> dict[str, Concept]:
        return {concept.name: concept for concept in self.concepts}

    @cached_property
    def places(self) -> list[Concept]:
        """The concepts that terms are placed in: all but those that only group others."""
        groups = {concept.broader for concept in self.concepts}
        return [concept for concept in self.concepts if concept.seeds or concept.name not in groups]

    def id_of(self, concept: str) -> str:
        return f"{self.name}:{concept}"

    def top_of(self, concept: str) -> str:
        """The broadest concept above `concept`: its pillar, in the ESG taxonomy."""
        while broader := self.by_name[concept].broader:
            concept = broader
        return concept

    def under(self, concept: str) -> list[str]:
        """`concept` and all below it, each before its own narrower ones."""
        found, waiting = [], [concept]
        while waiting:
            found.append(waiting.pop())
            waiting += reversed(self._narrower.get(found[-1], []))
        return found

    @cached_property
    def _narrower(self) -> dict[str | None, list[str]]:
        narrower: dict[str | None, list[str]] = {}
        for concept in self.concepts:
            narrower.setdefault(concept.broader, []).append(concept.name)
        return narrower

    def to_json(self) -> list[dict[str, Any]]:
        return [{key: value for key, value in asdict(concept).items() if value} for concept in self.concepts]

    @classmethod
    def from_json(cls, name: str, concepts: Iterable[Mapping[str, Any]]) -> Self:
        return cls(name, [Concept(**{**c, "seeds": [Seed(*seed) for seed in c.get("seeds", ())]}) for c in concepts])


@cache
def shipped_scheme(name: str) -> Scheme:
    """The ESG or the finance taxonomy."""
    concepts = tomllib.loads((SHIPPED / f"{name}.toml").read_text(encoding="utf-8"))
    seeds = read_term_lists(sorted((SHIPPED / f"{name}_seeds").glob("*.txt")))
    for concept, about in concepts.items():
        about.update(name=concept, labels={"en": concept} | about["labels"], seeds=seeds.get(concept, []))
    return Scheme.from_json(name, concepts.values())


def read_term_lists(paths: Iterable[Path]) -> dict[str, list[Seed]]:
    """Terms by heading. Under "# Heading", each line is "English | Spanish | French"; a cell may be empty."""
    lists: dict[str, list[Seed]] = {}
    for path in paths:
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith("# "):
                terms = lists.setdefault(line[2:], [])
            elif line:
                cells = zip(map(str.strip, line.split("|")), ("en", "es", "fr"), strict=True)
                terms.extend(Seed(text, language) for text, language in cells if text)
    return lists


def schemes_in_force(decisions: Iterable[Decision]) -> dict[str, Scheme]:
    """The shipped taxonomies and those that the decisions import, by name."""
    schemes = {name: shipped_scheme(name) for name in (ESG, FINANCE)}
    for decision in decisions:
        if decision.action == IMPORT:
            schemes[decision.targets[0]] = Scheme.from_json(decision.targets[0], decision.value)
        elif decision.action == REMOVE:
            schemes.pop(decision.targets[0], None)
    return schemes


def find_concept(schemes: Iterable[Scheme], text: str) -> tuple[Scheme, Concept]:
    """The first concept with that id or that name in any language, whatever its case and accents."""
    from difflib import get_close_matches

    known: dict[str, tuple[Scheme, Concept]] = {}
    for scheme in schemes:
        known |= {scheme.id_of(concept.name): (scheme, concept) for concept in scheme.concepts}
        for concept in scheme.concepts:
            for name in (scheme.id_of(concept.name), *concept.names):
                known.setdefault(fold(name), (scheme, concept))
    if found := known.get(text) or known.get(fold(text)):
        return found
    near = dict.fromkeys(known[name][1].name for name in get_close_matches(fold(text), known))
    raise NotFound("concept", text, list(near), "`finatlas taxonomy concepts` lists them.")


def concept_table(schemes: Iterable[Scheme]) -> pl.DataFrame:
    """The properties of Concept nodes. `pillar` is the broadest concept above, or the concept itself."""
    rows = [
        (
            *(scheme.id_of(concept.name), concept.name, scheme.name, concept.broader, scheme.top_of(concept.name)),
            *(concept.definition, concept.esrs, *map(concept.labels.get, LANGUAGES)),
        )
        for scheme in schemes
        for concept in scheme.concepts
    ]
    return pl.DataFrame(rows, dict.fromkeys(_PROPERTIES, pl.String), orient="row")
