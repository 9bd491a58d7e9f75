"""Turn financial documents in Spanish, English and French into a Neo4j knowledge graph."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from finatlas.atlas import Atlas
    from finatlas.errors import FinatlasError
    from finatlas.workspace.slices import Slice

__version__ = "0.1.0"
__all__ = ["Atlas", "FinatlasError", "Slice"]

_HOMES = {"Atlas": "atlas", "FinatlasError": "errors", "Slice": "workspace.slices"}


def __getattr__(name: str) -> Any:
    # Late, so that `finatlas --help` and the workers do not pay for the API's imports.
    if name not in _HOMES:
        raise AttributeError(f"module 'finatlas' has no attribute {name!r}")
    return getattr(import_module(f"finatlas.{_HOMES[name]}"), name)
