"""The placement of terms, on terms that are neither seeds nor in any list that the classifier learnt from."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from benchmarks.quality import Figure
from finatlas.loader.concepts.prediction import predict_concepts
from finatlas.loader.concepts.spelling import spelling_keys
from finatlas.loader.concepts.taxonomy import ESG, SHIPPED, read_term_lists, shipped_scheme
from finatlas.loader.languages.folding import LANGUAGES
from finatlas.loader.rows import read_rows
from finatlas.loader.terms.known import shipped_glossary
from finatlas.training.concepts import Labelled, evaluate_concepts, read_labelled, train_concepts

LABELS = Path(__file__).parents[2] / "labels" / "concepts"
HELD_OUT = LABELS / "held_out.txt"
NONE = "No concept"
UNTUNED = "model-labelled, and not tuned on"


def measure(shared: Path) -> Iterator[Figure]:
    data, learnt = shared / "data" / "labelled", _learnt_keys()

    def unseen(rows: list[Labelled]) -> list[Labelled]:
        return [row for row, key in zip(rows, spelling_keys([r.term for r in rows]), strict=True) if key not in learnt]

    esg_terms = []
    for name, words in (("esg_esrs", 8), ("esg_eu_taxonomy", 99)):
        rows = [row for row in read_labelled([data / name / "terms.jsonl"]) if len(row.term.split()) <= words]
        esg_terms += unseen(rows)
        model, first, second = evaluate_concepts(unseen(rows)).iter_rows(named=True)
        note = (
            f"{model['terms']} of {len(rows)} terms are unlike any that it learnt from; thresholds were checked on them"
        )
        for measure, floor in (("accuracy", 0.8), ("mean_rank", None)):
            baseline = f"nearest name {first[measure]:.2f}, logistic regression {second[measure]:.2f}"
            yield Figure(f"{name}: {measure.replace('_', ' ')}", model[measure], floor, baseline, note)
    yield Figure("those ESG terms left unplaced", 1 - _placed([row.term for row in esg_terms]), 0.15)
    files = (data / "finsim_fibo" / "finsim2_train.jsonl", data / "es_bbva_glossary" / "terms.jsonl")
    finance = unseen([Labelled(term, []) for term in sorted({row["term"] for row in read_rows(files)})])
    note = f"{len(finance)} terms, a few of which are ESG"
    yield Figure("FIBO and BBVA glossary terms placed in ESG", _placed([row.term for row in finance]), 0.05, note=note)
    yield from _parallel(learnt)
    yield from _names_alone()
    yield _own_taxonomy(data / "finsim_fibo")


def _learnt_keys() -> set[str]:
    files = [file for file in (*SHIPPED.rglob("*.txt"), *LABELS.glob("*.txt")) if file != HELD_OUT]
    texts = [seed.text for seeds in read_term_lists(files).values() for seed in seeds]
    names = [name for concept in shipped_scheme(ESG).concepts for name in concept.names]
    return set(spelling_keys([*texts, *names, *shipped_glossary()["text"]]))


def _placed(terms: list[str]) -> float:
    return predict_concepts(terms)["placement"].is_not_null().to_numpy().mean()


def _parallel(learnt: set[str]) -> Iterator[Figure]:
    """A line of the list counts only if all three of its terms are unseen."""
    rows = [(name, *seed) for name, seeds in read_term_lists([HELD_OUT]).items() for seed in seeds]
    terms = pl.DataFrame(rows, ["concept", "term", "language"], orient="row")
    seen = spelling_keys(terms["term"].to_list()).is_in(list(learnt))
    terms = terms.filter(~seen.to_numpy().reshape(-1, len(LANGUAGES)).any(axis=1).repeat(len(LANGUAGES)))
    positive, accuracy = terms.filter(pl.col("concept") != NONE), {}
    for language in ("en", "es", "fr"):
        labelled = [Labelled(term, [concept]) for concept, term, _ in positive.filter(language=language).iter_rows()]
        accuracy[language] = evaluate_concepts(labelled, baselines=False)["accuracy"][0]
        yield Figure(
            f"parallel list, {language}: accuracy", accuracy[language], note=f"{len(labelled)} terms; {UNTUNED}"
        )
    yield Figure("parallel list: English less the worst language", accuracy["en"] - min(accuracy.values()), 0.05)
    yield Figure("parallel list: ESG terms left unplaced", 1 - _placed(positive["term"].to_list()), 0.15, note=UNTUNED)
    others = terms.filter(concept=NONE)["term"].to_list()
    yield Figure("parallel list: finance terms placed in ESG", _placed(others), 0.05, note=f"{len(others)} terms")
    found = predict_concepts(terms["term"].to_list()).hstack(terms).drop_nulls("placement")
    bins = found.group_by((pl.col("score") * 5).floor().clip(0, 4)).agg(
        gap=((pl.col("placement") == pl.col("concept")).mean() - pl.col("score").mean()).abs(), size=pl.len()
    )
    yield Figure("parallel list: calibration error of scores", float(np.average(bins["gap"], weights=bins["size"])))


def _own_taxonomy(folder: Path) -> Figure:
    with TemporaryDirectory() as output:
        train_concepts(read_labelled([folder / "finsim1_train.jsonl"]), output)
        model, first, second = evaluate_concepts(read_labelled([folder / "finsim1_test.jsonl"]), output)["accuracy"]
    baseline = f"nearest name {first:.2f}, logistic regression {second:.2f}, ProsperAMnet 0.78"
    return Figure(
        "FinSim 2020, trained on its 100 terms: accuracy",
        model,
        baseline=baseline,
        note="12 terms are in both of its splits",
    )


def _names_alone() -> Iterator[Figure]:
    """The ESG concepts as an import with one English name each, on the parallel list's ESG terms."""
    lists = {name: seeds for name, seeds in read_term_lists([HELD_OUT]).items() if name != NONE}
    labelled = [Labelled(seed.text, [name]) for name, seeds in lists.items() for seed in seeds]
    with TemporaryDirectory() as output:
        train_concepts([Labelled(name, [name]) for name in lists], output, with_seeds=False)
        model = evaluate_concepts(labelled, output, baselines=False)
    yield Figure("parallel list, from concept names alone: accuracy", model["accuracy"][0])
    yield Figure("parallel list, from concept names alone: left unplaced", model["unplaced"][0])
