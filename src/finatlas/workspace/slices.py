"""A slice: the part of the corpus that a view is about."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Slice:
    """Documents that have one of the values of every filter that is given. Case and accents are ignored.

    `Slice(sectors=["bank"], years=[2023, 2024])` is the banks' documents of either year,
    and with `rest=True` it is all the others. `Slice()` is the whole corpus.
    """

    companies: Sequence[str] = ()
    sectors: Sequence[str] = ()
    years: Sequence[int] = ()
    languages: Sequence[str] = ()
    kinds: Sequence[str] = ()
    documents: Sequence[str] = ()
    rest: bool = False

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
        described = "; ".join(f"{field} {', '.join(values)}" for field, values in self.filters.items())
        return f"all but {described}" if self.rest else described or "all documents"


EVERYTHING = Slice()
