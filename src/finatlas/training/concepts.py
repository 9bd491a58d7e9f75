"""Train and evaluate the placement of terms, with the measures and baselines of FinSim4-ESG (Kang et al., 2022)."""

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from finatlas.errors import FinatlasError, UnreadableFile
from finatlas.loader.concepts.classifier import MODEL_FILE, Classifier, shipped_classifier
from finatlas.loader.concepts.files import TABLES, read_taxonomy
from finatlas.loader.concepts.learning import Example, examples_of, learn_classifier
from finatlas.loader.concepts.prediction import best_concepts, esg_classifier, predict_concepts
from finatlas.loader.concepts.scoring import RANKS
from finatlas.loader.concepts.spelling import Spelled, spelling_keys
from finatlas.loader.concepts.taxonomy import ESG, shipped_scheme
from finatlas.loader.concepts.vectors import Vectors, centred
from finatlas.loader.encoder import ENCODER
from finatlas.loader.rows import Row, read_rows
from finatlas.loader.terms.known import shipped_glossary
from finatlas.progress import Progress, silent

log = logging.getLogger(__name__)

_FIELDS = ("concepts", "concept", "label")
_BACKGROUND = 4000


class Labelled(NamedTuple):
    term: str
    concepts: list[str]  # any of them is right; empty for a term that has none


def read_labelled(paths: Iterable[Path]) -> list[Labelled]:
    """JSON rows with `term` and `concept`, `label` or a list of `concepts`; or a table as `taxonomy import` reads.

    A null `concept` says that the term has none. Rows with an empty list of `concepts` say nothing, and are left out.
    ESG concepts are recognised in any case and language.
    """
    labelled = []
    for path in paths:
        if path.suffix.lower() in TABLES:
            labelled += [Labelled(seed.text, [each.name]) for each in read_taxonomy(path) for seed in each.seeds]
        else:
            rows = enumerate(read_rows([path], {"term": str}), 1)
            labelled += [_labelled(path, number, row) for number, row in rows if row.get("concepts") != []]
    given = sorted({concept for row in labelled for concept in row.concepts})
    if not given:
        raise FinatlasError("The data has no term with a concept. Each row needs a `term` and a `concept`.")
    names = {name: concept.name for concept in shipped_scheme(ESG).places for name in concept.names}
    known = dict(zip(spelling_keys(list(names)), names.values(), strict=True))
    # The shared task's own files add to one name: "Recruiting and retaining employees (incl. work-life balance)".
    keys = spelling_keys([name.partition("(")[0] for name in given])
    renamed = {name: known.get(key, name) for name, key in zip(given, keys, strict=True)}
    return [Labelled(term, [renamed[concept] for concept in concepts]) for term, concepts in labelled]


def _labelled(path: Path, number: int, row: Row) -> Labelled:
    value: Any = next((row[field] for field in _FIELDS if field in row), 0)
    concepts = value if isinstance(value, list) else [] if value in (None, "") else [value]
    if not all(isinstance(concept, str) and concept.strip() for concept in concepts):
        raise UnreadableFile(path.name, f'row {number} needs "concept", "label" or "concepts", as text.')
    return Labelled(row["term"], [concept.strip() for concept in concepts])


def train_concepts(
    labelled: Sequence[Labelled],
    output: Path | str,
    *,
    base_model: str | None = None,
    seed: int = 0,
    with_seeds: bool = True,
    progress: Progress = silent,
) -> Classifier:
    """Fit a classifier and save it in the folder `output`.

    If most of the concepts are ESG ones, then `with_seeds` adds the shipped seeds and terms that have no concept.
    """
    examples = [Example(term, concept) for term, concepts in labelled for concept in concepts or [None]]  # type: ignore[list-item]
    concepts = list(dict.fromkeys(example.concept for example in examples if example.concept))
    if with_seeds and 2 * sum(concept in shipped_scheme(ESG).by_name for concept in concepts) > len(concepts):
        shipped = _shipped_examples(seed)
        taken = set(spelling_keys([term for term, _ in labelled]))
        keys = spelling_keys([example.text for example in shipped])
        examples += [example for example, key in zip(shipped, keys, strict=True) if key not in taken]
    elif len(concepts) < 2:
        raise FinatlasError(f'All the terms are in one concept, "{concepts[0]}". Give terms of two at least.')
    examples = list(dict.fromkeys(examples + [Example(concept, concept) for concept in concepts]))
    encoder = str(Path(base_model).resolve()) if base_model and Path(base_model).is_dir() else base_model or ENCODER
    progress(f"Learning from {len(examples):,} terms")
    learn_classifier(examples, Vectors(), encoder, seed).save(Path(output) / MODEL_FILE)
    return esg_classifier(output)


def _shipped_examples(seed: int) -> list[Example]:
    """The seeds, and some of the glossary's terms that the shipped model is sure have no concept."""
    model, terms = shipped_classifier(ESG), shipped_glossary()["text"]
    outside = terms.filter(model.quick(model.spelling.transform(Spelled(terms.to_list())))[:, -1] > 0.8)
    chosen = np.random.default_rng(seed).permutation(len(outside))[:_BACKGROUND]
    return examples_of(shipped_scheme(ESG)) + [Example(text, None) for text in outside.gather(chosen)]


def rank_measures(predicted: Iterable[Sequence[str]], right: Iterable[Sequence[str]]) -> tuple[float, float]:
    """Accuracy, and the mean rank of the first right concept, which is 4 if none of the three is right."""
    ranks = [
        next((rank for rank, concept in enumerate(best[:RANKS], 1) if concept in acceptable), RANKS + 1)
        for best, acceptable in zip(predicted, right, strict=True)
    ]
    return ranks.count(1) / len(ranks), sum(ranks) / len(ranks)


def evaluate_concepts(
    labelled: Sequence[Labelled], model: Path | str | None = None, *, baselines: bool = True
) -> pl.DataFrame:
    """A row for the model and one for each baseline: `system`, `terms`, `accuracy`, `mean_rank`.

    For the model, `unplaced` is the share of those terms that get no concept, and `misplaced` is the share of
    the terms without a concept that get one.
    """
    classifier, known = esg_classifier(model), shipped_scheme(ESG).by_name
    _check_overlap(labelled, classifier)
    found = predict_concepts([term for term, _ in labelled], model)
    has_concept = pl.Series([bool(concepts) for _, concepts in labelled])
    terms = [term for term, concepts in labelled if concepts]
    right = [
        [(known[c].counts_as if c in known else None) or c for c in row.concepts] for row in labelled if row.concepts
    ]
    unplaced = found["placement"].is_null()
    errors = unplaced.filter(has_concept).mean(), (~unplaced).filter(~has_concept).mean()
    rows = [("model", len(terms), *rank_measures(found["predicted"].filter(has_concept).to_list(), right), *errors)]
    for name, predicted in _baselines(terms, classifier).items() if baselines else ():
        rows.append((name, len(terms), *rank_measures(predicted.to_list(), right), None, None))
    measures = dict.fromkeys(("accuracy", "mean_rank", "unplaced", "misplaced"), pl.Float64)
    return pl.DataFrame(rows, {"system": pl.String, "terms": pl.Int64, **measures}, orient="row")


def _check_overlap(labelled: Sequence[Labelled], classifier: Classifier) -> None:
    given = {concept for row in labelled for concept in row.concepts}
    unknown = sorted(given - set(classifier.concepts))
    if len(unknown) == len(given):
        raise FinatlasError(
            f"The model knows none of the data's concepts ({', '.join(unknown[:5])}). "
            "Train one with `finatlas train concepts`, and give it with --model."
        )
    if unknown:
        log.warning("The model does not know these concepts, so their terms count as wrong: %s.", ", ".join(unknown))
    if seen := spelling_keys([term for term, _ in labelled]).is_in(classifier.spelled_seeds.keys.to_list()).sum():
        log.warning("%d of the %d terms are among the model's seeds, which flatters it.", seen, len(labelled))


def _baselines(terms: list[str], classifier: Classifier) -> dict[str, pl.Series]:
    """The paper's two, with the sentence encoder in the place of its Word2Vec, which is not published."""
    from sklearn.linear_model import LogisticRegression

    vectors, encoder = Vectors(), classifier.meaning.encoder if classifier.meaning else ENCODER
    tested, names, seeds = (
        centred(vectors.of(texts, encoder)[1], np.zeros(1)) for texts in (terms, classifier.concepts, classifier.seeds)
    )
    regression = LogisticRegression(C=10, max_iter=300).fit(seeds, classifier.seed_concepts)
    return {
        "baseline 1: nearest concept name": best_concepts(tested @ names.T, classifier.concepts, pooled=False),
        "baseline 2: logistic regression": best_concepts(regression.predict_proba(tested), classifier.concepts),
    }
