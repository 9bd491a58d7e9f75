"""How long work tells its caller where it is. The library never prints; warnings go to `logging`."""

from typing import Protocol


class Progress(Protocol):
    def __call__(self, stage: str, done: int = 0, total: int | None = None) -> None:
        """Report that `done` of `total` steps of `stage` are finished; no total means it is unknown."""


def silent(stage: str, done: int = 0, total: int | None = None) -> None:
    """Report nothing."""


def counted(number: int, noun: str) -> str:
    """Such as 1 term, or 1,200 terms."""
    return f"{number:,} {noun}{'s' * (number != 1)}"
