"""Each module has `measure(shared: Path) -> Iterable[Figure]`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    floor: float | None = None  # the least that is acceptable, or the most where lower is better
    baseline: str = ""  # what it is compared with, and that figure
    note: str = ""  # any overlap with training or tuning data
