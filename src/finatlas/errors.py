"""Errors that a user can act on. Each message states the value, the cause and the next step."""

from collections.abc import Sequence


class FinatlasError(Exception):
    """Some input or query failed. The command line prints the message and exits with 1."""


class WrongCall(FinatlasError):
    """The arguments make no sense, whatever the data. The command line exits with 2."""


class UnreadableFile(FinatlasError):
    """One file could not be read; the others still can."""

    def __init__(self, name: str, cause: str) -> None:
        super().__init__(name, cause)
        self.name, self.cause = name, cause

    def __str__(self) -> str:
        return f"{self.name}: {self.cause}"


class NotFound(FinatlasError):
    """A term, document, entity or other named thing is not in the workspace."""

    def __init__(self, what: str, name: str, suggestions: Sequence[str] = (), advice: str = "") -> None:
        super().__init__(what, name, suggestions, advice)
        self.what, self.name, self.suggestions, self.advice = what, name, list(suggestions), advice

    def __str__(self) -> str:
        near = f" Did you mean: {', '.join(self.suggestions)}?" if self.suggestions else ""
        return f'There is no {self.what} "{self.name}".{near} {self.advice}'.strip()


class EmptyWorkspace(FinatlasError):
    """The workspace holds no documents yet."""


class DatabaseError(FinatlasError):
    """The database could not be fetched, started or reached."""
