"""A person's placements, which win over the classifier's."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from finatlas.loader.concepts.taxonomy import Scheme
from finatlas.workspace.decisions import Decision

PLACE = "placement.set"  # value: {"taxonomy": name, "concept": name or null, "labels": [one for each target]}


class Correction(NamedTuple):
    label: str  # kept, so that it goes on teaching when the term's documents are gone
    concept: str | None


def corrections_in(decisions: Iterable[Decision], scheme: Scheme) -> Mapping[str, Correction]:
    """By term id. One that names a concept which the taxonomy no longer has is passed over."""
    corrections: dict[str, Correction] = {}
    for decision in decisions:
        if decision.action == PLACE and decision.value["taxonomy"] == scheme.name:
            concept = decision.value["concept"]
            if concept is None or concept in scheme.by_name:
                labels = zip(decision.targets, decision.value["labels"], strict=True)
                corrections |= {term: Correction(label, concept) for term, label in labels}
    return corrections
