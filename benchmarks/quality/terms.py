"""Term extraction: the shipped scorer on labelled pages and whole corpora, and the fast method on ACTER."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from benchmarks.quality import Figure
from finatlas.loader.terms.keys import term_id
from finatlas.loader.terms.vocabulary import extract_terms
from finatlas.training.terms.data import read_all, read_annotated
from finatlas.training.terms.evaluation import evaluate_terms
from finatlas.training.terms.train import train_scorer

JUDGEMENTS = Path(__file__).parents[2] / "labels" / "terms" / "top_terms.tsv"
CORPORA = {"en": "uk-annual-text", "es": "es-*", "fr": "fr-annual"}


def measure(shared: Path) -> Iterator[Figure]:
    pages = read_annotated(shared / "data/model-labelled/terms_es.jsonl", shared / "data/documents")
    note = "model-labelled; these pages were held out, but other pages of the same reports were trained on"
    scores = evaluate_terms(pages)
    yield Figure(
        "terms: F1 on 12 Spanish pages", scores.counts.f1, 0.58, "the paper's BERT, on its own data, 0.665", note
    )
    yield Figure("terms: recall of those in no list", scores.unseen.recall, note=note)
    yield from top_terms(shared / "data/documents")
    yield from acter(shared / "data/labelled/acter")


def top_terms(documents: Path) -> Iterator[Figure]:
    judged = pl.read_csv(JUDGEMENTS, separator="\t", quote_char=None)
    verdicts = {term_id(text, language): is_term for language, text, is_term in judged.iter_rows()}
    for language, pattern in CORPORA.items():
        terms = extract_terms(read_all(sorted(documents.glob(pattern)))).filter(language=language)
        for order, floor in (("score", 0.92), ("frequency", None)):
            top = terms.sort(order, descending=True, maintain_order=True).head(200)["term"]
            found = [verdicts.get(term_id(term, language)) for term in top]
            note = f"model-labelled; the scorer was trained on this corpus; {found.count(None)} unjudged count as wrong"
            yield Figure(f"terms: real in the top 200 by {order}, {pattern}", found.count(1) / 200, floor, note=note)


def acter(folder: Path) -> Iterator[Figure]:
    for language, floor, baseline in (("en", 0.54, "XLM-R 0.583"), ("fr", 0.60, "XLM-R 0.611")):
        with TemporaryDirectory() as model:
            train_scorer([folder / f"{domain}_{language}_docs.jsonl" for domain in ("equi", "wind")], Path(model))
            scores = evaluate_terms(read_annotated(folder / f"htfl_{language}_docs.jsonl"), Path(model))
        note = "trained on equi and wind; features and threshold were chosen while looking at heart failure"
        yield Figure(f"terms: ACTER heart failure F1, {language}", scores.counts.f1, floor, baseline, note)
