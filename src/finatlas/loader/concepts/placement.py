"""Place terms in every taxonomy in force."""

import hashlib
import json
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import polars as pl

from finatlas.loader.concepts.classifier import MODEL_FILE, Classifier, shipped_classifier
from finatlas.loader.concepts.corrections import corrections_in
from finatlas.loader.concepts.learning import examples_of, learn_classifier
from finatlas.loader.concepts.scoring import score_terms
from finatlas.loader.concepts.spelling import Spelled
from finatlas.loader.concepts.taxonomy import ESG, FINANCE, Concept, Scheme, schemes_in_force
from finatlas.loader.concepts.vectors import Vectors
from finatlas.workspace.decisions import Decision

SUBJECTS = ("taxonomy", "placement")
# The most terms in doubt that one build encodes, commonest first. Only the shipped model's quick part is well taught.
MOST_ENCODED, MOST_ENCODED_FOR_OWN = 6_000, 30_000

PLACEMENTS = pl.Schema(
    {
        "id": pl.String(),
        "taxonomy": pl.String(),
        "concept": pl.String(),
        "rank": pl.Int32(),
        "score": pl.Float64(),
        "source": pl.String(),  # model, seed or person
        "nearest": pl.List(pl.String()),
    }
)
_LEARNING = 1  # raise it when `learning` changes, so that cached classifiers are fitted again


class Placer:
    """`model` is a folder from `train concepts`, which takes the place of the shipped ESG classifier."""

    def __init__(self, decisions: Sequence[Decision], cache: Path, model: Path | None = None) -> None:
        self._decisions, self._model = decisions, model
        self._cache = cache / "concepts"
        self._vectors = Vectors(self._cache, optional=True)

    @cached_property
    def schemes(self) -> dict[str, Scheme]:
        schemes = schemes_in_force(self._decisions)
        if self._model:
            added = [Concept(name) for name in self._own_classifier.concepts if name not in schemes[ESG].by_name]
            schemes[ESG] = Scheme(ESG, [*schemes[ESG].concepts, *added])
        return schemes

    def place(self, terms: pl.DataFrame, taxonomies: Sequence[str] | None = None) -> pl.DataFrame:
        """PLACEMENTS of `terms`, which has `id` and `label`, the terms that matter most first."""
        spelled = Spelled(terms["label"].to_list())
        return pl.concat(self._place(terms["id"], spelled, self.schemes[name]) for name in taxonomies or self.schemes)

    def _place(self, ids: pl.Series, terms: Spelled, scheme: Scheme) -> pl.DataFrame:
        corrections = corrections_in(self._decisions, scheme)
        decided: list[tuple] = [
            (term, scheme.name, corrections[term].concept, 1, 1.0, "person", [])
            for term in ids.filter(ids.is_in(list(corrections)))
            if corrections[term].concept
        ]
        tables = [pl.DataFrame(decided, PLACEMENTS, orient="row")]
        if len(ids.filter(~ids.is_in(list(corrections)))):
            is_shipped = scheme.name == FINANCE or (scheme.name == ESG and not self._model)
            most = MOST_ENCODED if is_shipped else MOST_ENCODED_FOR_OWN
            scores = score_terms(terms, self._classifier(scheme), self._vectors, dict(corrections.values()), most)
            found = scores.table().with_columns(id=pl.lit(ids).gather(pl.col("row")), taxonomy=pl.lit(scheme.name))
            tables.append(found.filter(~pl.col("id").is_in(list(corrections))).select(*PLACEMENTS))
        return pl.concat(tables)

    @cached_property
    def _own_classifier(self) -> Classifier:
        return Classifier.load(Path(self._model or "") / MODEL_FILE)

    def _classifier(self, scheme: Scheme) -> Classifier:
        if scheme.name in (ESG, FINANCE):
            return self._own_classifier if scheme.name == ESG and self._model else shipped_classifier(scheme.name)
        content = json.dumps([_LEARNING, scheme.to_json()]).encode()
        file = self._cache / f"classifier-{hashlib.sha256(content).hexdigest()[:16]}.npz"
        if not file.exists():
            classifier = learn_classifier(examples_of(scheme), self._vectors)
            if classifier.meaning is None:  # to be fitted again once the encoder is there
                return classifier
            classifier.save(file)
        return Classifier.load(file)
