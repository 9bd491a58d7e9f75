"""Replace personal data with realistic fakes."""

from finatlas.loader.anonymisation.pseudonymiser import Pseudonymiser

__all__ = ["Pseudonymiser"]
