"""A slice: the part of the corpus that a view is about."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from finatlas.errors import WrongCall

FIELDS = {
    "company": "companies",
    "sector": "sectors",
    "year": "years",
    "language": "languages",
    "kind": "kinds",
    "document": "documents",
}


@dataclass(frozen=True)
class Slice:
    """Documents that have one of the values of every filter that is given. Case and accents are ignored.

    `Slice(sectors=["bank"], years=[2023, 2024])` is the banks' documents of either year,
    and with `rest=True` it is all the others. `Slice()` is the whole corpus.
    `languages` picks the paragraphs of mixed documents one by one, and `rest` leaves it as it is.
    """

    companies: Sequence[str] = ()
    sectors: Sequence[str] = ()
    years: Sequence[int] = ()
    languages: Sequence[str] = ()
    kinds: Sequence[str] = ()
    documents: Sequence[str] = ()
    rest: bool = False

    @classmethod
    def of(cls, pairs: Iterable[tuple[str, str]]) -> "Slice":
        """From pairs such as ("sector", "bank"), as a command line or a URL gives them."""
        filters: dict[str, Any] = {}
        for field, value in pairs:
            if field not in FIELDS or not value:
                raise WrongCall(
                    f'"{field}={value}" is not a filter. Write FIELD=VALUE with one of {", ".join(FIELDS)}.'
                )
            filters.setdefault(FIELDS[field], []).append(value)
        return cls(**filters)

    @property
    def filters(self) -> dict[str, list[str]]:
        """The filters that are given, by the document property that each tests."""
        every = {
            "company": self.companies,
            "sector": self.sectors,
            "year": self.years,
            "language": self.languages,
            "kind": self.kinds,
            "name": self.documents,
        }
        return {
            field: [str(value) for value in ([values] if isinstance(values, str | int) else values)]
            for field, values in every.items()
            if values
        }

    def __str__(self) -> str:
        filters = self.filters
        languages = f" in {', '.join(filters.pop('language'))}" if self.languages else ""
        described = "; ".join(f"{field} {', '.join(values)}" for field, values in filters.items())
        return (f"all but {described}" if self.rest else described or "all documents") + languages


EVERYTHING = Slice()
