"""Train and evaluate the ranking of role triples, on rows shaped like those of FEIII 2017."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl
from scipy import sparse

from finatlas.errors import FinatlasError
from finatlas.loader.entities.relevance import GRADES, TRIPLE_FIELDS, Judge, load_judge, passage_features, triple_of
from finatlas.loader.entities.validation import Clues, Triple, read_clues
from finatlas.loader.reading.tabular import read_table
from finatlas.loader.rows import Row, read_rows
from finatlas.progress import Progress, silent
from finatlas.training.bag_of_words import fit_logistic, learn_bag

log = logging.getLogger(__name__)

LABELS = ("H+V", "H", "R+V", "R", "N", "I")
# Table 5 of Raschid et al. (2017): the gain of each of LABELS.
GAIN_TABLES = {
    "gt_1": (4, 3, 0, 0, 0, 0),
    "gt_2": (4, 3, 2, 2, 1, 0),
    "gt_3": (4, 0, 0, 0, 0, 0),
    "gt_4": (4, 3, 3.5, 0, 0, 0),
    "gt_5": (4, 0, 3.5, 0, 0, 0),
}
_RATINGS = "HRNI"
_VALIDATED = {"yes": 1.0, "true": 1.0, "1": 1.0, "b": 1.0, "partly": 0.35, "e": 0.0, "r": 0.0, "u": 0.0}
_VALIDATED |= {"no": 0.0, "false": 0.0, "0": 0.0}
_FEWEST_TO_LEARN = 20


@dataclass(frozen=True)
class Example:
    triple: Triple
    clues: Clues
    ratings: list[tuple[str, str]]  # who, and H, R, N or I
    validated: float | None
    filing: str


def read_examples(paths: Sequence[Path], validation: Path | None = None) -> list[Example]:
    """The rated rows. `validation` is a table with `id` and `validated` (yes, partly or no), for rows that lack it."""
    given = {}
    if validation:
        table = read_table(validation, {"id": ["id"], "validated": ["validated", "validation"]}, ("id", "validated"))
        given = dict(table["id", "validated"].iter_rows())
    examples = []
    for row in read_rows(paths, TRIPLE_FIELDS):
        if ratings := _ratings(row):
            triple, filing = triple_of(row), str(row.get("filing") or (row["filer"], row.get("period")))
            examples.append(Example(triple, read_clues(triple), ratings, _validated(row, given), filing))
    if not examples:
        raise FinatlasError(
            'No row has a rating. Give each a "label" (H+V, H, R+V, R, N or I) or a "rating" (H, R, N or I).'
        )
    return examples


def _label(row: Row) -> str:
    return str(row.get("label") or "").replace(" ", "").upper()


def _ratings(row: Row) -> list[tuple[str, str]]:
    if _label(row) in LABELS:
        return [("", _label(row)[0])]
    each = row["ratings"] if isinstance(row.get("ratings"), list) else []
    ratings = [(str(one.get("expert")), one.get("rating")) for one in each if isinstance(one, dict)]
    ratings = ratings or [("", row.get("rating"))]
    return [
        (who, str(rating).strip().upper()) for who, rating in ratings if str(rating).strip().upper() in tuple(_RATINGS)
    ]


def _validated(row: Row, given: dict[str, str]) -> float | None:
    if _label(row) in LABELS[:4]:
        return float(_label(row).endswith("+V"))
    answers = (row.get("validated"), row.get("validation"), given.get(str(row.get("id"))))
    return next((_VALIDATED[word] for answer in answers if (word := str(answer).strip().lower()) in _VALIDATED), None)


def fit_judge(examples: Sequence[Example], seed: int = 0) -> Judge:
    """Learn both judgements. Without enough validation labels, that judgement stays as shipped."""
    triples = [example.triple for example in examples]
    bag = learn_bag(sorted({triple.context for triple in triples}), letters=7, max_pairs=5000)
    return Judge(bag, _fit_grades(examples, passage_features(bag, triples), seed), _fit_clues(examples))


def _fit_grades(examples: Sequence[Example], features: sparse.csr_array, seed: int) -> np.ndarray:
    """One row for each rating. Raters differ widely in how freely they give H, so each gets an offset, then dropped."""
    rated = pl.DataFrame(
        [(row, example.triple.context, *rating) for row, example in enumerate(examples) for rating in example.ratings],
        ["row", "context", "who", "rating"],
        orient="row",
    )
    raters = rated["who"].to_dummies().to_numpy().astype(float)
    grades = np.array([[_RATINGS.index(rating) <= grade for grade in range(len(GRADES))] for rating in rated["rating"]])
    # A passage with ten triples is still one passage.
    row_weights = rated.select(pl.len().over("context", "who") ** -0.5).to_series().to_numpy()
    with_raters = sparse.hstack([features[rated["row"].to_numpy()], sparse.csr_array(raters)], format="csr")
    with_raters.indices, with_raters.indptr = with_raters.indices.astype(np.int32), with_raters.indptr.astype(np.int32)
    weights, bias = fit_logistic(with_raters, grades, c=1.5, row_weights=row_weights, seed=seed)
    count = features.shape[1]
    return np.vstack([weights[:count], bias + raters.mean(axis=0) @ weights[count:]])


def _fit_clues(examples: Sequence[Example]) -> np.ndarray:
    labelled = [example for example in examples if example.validated is not None]
    targets = np.array([[example.validated] for example in labelled], float)
    if len(labelled) < _FEWEST_TO_LEARN or targets.min() == targets.max():
        log.warning("Too few rows say whether they are validated, so only relevance is learned.")
        return load_judge().clue_weights
    weights, bias = fit_logistic(np.array([example.clues for example in labelled], float), targets, c=1)
    return np.append(weights[:, 0], bias)


def train_relevance(
    examples: Sequence[Example], output: Path, seed: int = 0, base_model: str | None = None, progress: Progress = silent
) -> None:
    """Write a model for `--model`. With `base_model`, a fine-tuned transformer grades the passages."""
    judge = fit_judge(examples, seed)
    if base_model:
        from finatlas.training.transformer import Settings, train_classifier

        shares = [np.cumsum(_shares(example)) for example in examples]
        texts = [
            (each.triple.context, dict(zip(GRADES, share, strict=False)))
            for each, share in zip(examples, shares, strict=True)
        ]
        train_classifier(texts, GRADES, output, Settings(base_model, seed, epochs=3, max_tokens=256), progress=progress)
    replace(judge, uses_transformer=bool(base_model)).save(output)


def _shares(example: Example) -> list[float]:
    return [sum(rating == each for _, rating in example.ratings) / len(example.ratings) for each in _RATINGS]


def judge_examples(examples: Sequence[Example], judge: Judge) -> pl.DataFrame:
    return judge.judge([example.triple for example in examples], [example.clues for example in examples])


def cross_validate(examples: Sequence[Example], folds: int = 5, seed: int = 0) -> pl.DataFrame:
    """The judgement of each example by a model that saw nothing of its filing."""
    filings = sorted({example.filing for example in examples})
    if len(filings) < folds:
        raise FinatlasError(
            f"{folds} folds need {folds} filings, and the data has {len(filings)}. Ask for fewer folds."
        )
    fold_of = dict(zip(filings, np.random.default_rng(seed).permutation(len(filings)) % folds, strict=True))
    parts = []
    for fold in range(folds):
        held = [row for row, example in enumerate(examples) if fold_of[example.filing] == fold]
        judge = fit_judge([example for example in examples if fold_of[example.filing] != fold], seed)
        parts.append(judge_examples([examples[row] for row in held], judge).with_columns(row=pl.Series(held)))
    return pl.concat(parts).sort("row").drop("row")


def ndcg(gains: np.ndarray, scores: np.ndarray, top: int | None = None) -> float | None:
    """Σ gain / log2(rank + 1), over the same sum for the best order; None if nothing has a gain.

    Tied scores share their gains, so equal scores for all give what a random order is expected to reach.
    """
    discounts = 1 / np.log2(np.arange(len(gains))[:top] + 2)
    best = np.sort(gains)[::-1][:top] @ discounts
    _, ties, sizes = np.unique(-scores, return_inverse=True, return_counts=True)
    shared = np.repeat(np.bincount(ties, gains) / sizes, sizes)
    return float(shared[:top] @ discounts / best) if best else None


def gains(examples: Sequence[Example], table: str) -> np.ndarray:
    """The gain of each example under one of GAIN_TABLES; the mean, where raters differ."""
    high_valid, high, relevant_valid, relevant, *rest = GAIN_TABLES[table]
    valid, invalid = (high_valid, relevant_valid, *rest), (high, relevant, *rest)
    return np.array([np.dot(_shares(each), valid if (each.validated or 0) >= 0.5 else invalid) for each in examples])


def ranking_scores(examples: Sequence[Example], scores: np.ndarray) -> pl.DataFrame:
    """NDCG under each gain table, gt_1 at 500, and gt_5 for each role, each beside a random order's."""
    if all(example.validated is None for example in examples):
        log.warning("No row says whether it is validated, so none counts as such, and gt_3 and gt_5 have no value.")
    roles = np.array([example.triple.role for example in examples])
    everything = np.ones(len(roles), bool)
    cuts: list[tuple[str, str, np.ndarray, int | None]] = [(table, "all", everything, None) for table in GAIN_TABLES]
    cuts += [("gt_1", "all", everything, 500), *(("gt_5", role, roles == role, None) for role in sorted(set(roles)))]
    worth = {table: gains(examples, table) for table in GAIN_TABLES}
    rows = [
        (
            f"{table}@{top}" if top else table,
            str(role),
            int(kept.sum()),
            ndcg(worth[table][kept], scores[kept], top),
            ndcg(worth[table][kept], np.zeros(kept.sum()), top),
        )
        for table, role, kept, top in cuts
    ]
    schema = {"gains": pl.String, "role": pl.String, "triples": pl.Int64, "ndcg": pl.Float64, "random": pl.Float64}
    return pl.DataFrame(rows, schema, orient="row")


def evaluate_relevance(
    examples: Sequence[Example], model: Path | None = None, folds: int | None = None
) -> pl.DataFrame:
    """`ranking_scores` of a model, or of `cross_validate` if `folds` is given."""
    judged = cross_validate(examples, folds) if folds else judge_examples(examples, load_judge(model))
    return ranking_scores(examples, judged["score"].to_numpy())
