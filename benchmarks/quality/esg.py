"""ESG sentences. The first run takes five minutes more, unless scripts/build_esg_model.py has cached its vectors."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.quality import Figure
from finatlas.loader.esg.classifier import flags, load_model, score_with
from finatlas.training.esg.evaluation import compare_flags, evaluate_esg
from finatlas.training.esg.examples import targets_of
from scripts.build_esg_model import FOLDS, Material

# The floor, and the published macro F1 on the test split of TF-IDF and of the best model.
_ESGBERT = {"environmental": (0.92, 0.881, 0.958), "social": (0.84, 0.826, 0.896), "governance": (0.78, 0.802, 0.837)}
_FOLDED = "five-fold, teacher and student both rebuilt; the settings and some cues were chosen on these folds"
_SAME_REPORTS = "model-labelled; watched during development; training saw other sentences of these reports"
_OTHER_REPORTS = "model-labelled; from reports that training never saw; watched during development"


def measure(shared: Path) -> Iterable[Figure]:
    material = Material(shared)
    for language in ("es", "en", "fr"):
        scores = evaluate_esg(material.held_out.filter(language=language), load_model()).row(-1, named=True)
        name = f"accuracy of sustainable, {scores['sentences']} report sentences, {language}"
        note = _OTHER_REPORTS if language == "en" else _SAME_REPORTS
        yield Figure(name, scores["accuracy"], 0.88, f"majority {scores['majority']:.2f}", note)
    for scores in cross_validate(material).iter_rows(named=True):
        if scores["label"] in _ESGBERT:
            floor, simple, best = _ESGBERT[scores["label"]]
            published = f"on its test split, TF-IDF {simple} and the best {best}"
            yield Figure(f"ESGBERT macro F1, {scores['label']}", scores["macro_f1"], floor, published, _FOLDED)
        else:
            name = f"ESGBERT accuracy of sustainable, {scores['sentences']} with all pillars labelled"
            yield Figure(name, scores["accuracy"], baseline=f"majority {scores['majority']:.2f}", note=_FOLDED)


def cross_validate(material: Material) -> pl.DataFrame:
    """A sentence's labels are hidden all together, since the three sets share sentences."""
    targets, folds = targets_of(material.labelled), material.labelled["fold"].to_numpy()
    students = material.lessons.teach(*(np.where((folds == fold)[:, None], np.nan, targets) for fold in range(FOLDS)))
    parts = [material.esgbert.filter(fold=fold) for fold in range(FOLDS)]
    predicted = (flags(score_with(student, part["text"])) for student, part in zip(students, parts, strict=True))
    return compare_flags(pl.concat(predicted), pl.concat(parts))
