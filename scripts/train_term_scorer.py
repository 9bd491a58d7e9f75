"""Rebuild the shipped term scorer.

    python scripts/train_term_scorer.py SHARED

The network learns from the shipped glossary by distant supervision, and the trees from labels/terms. The pages of
SHARED/data/model-labelled/terms_es.jsonl, on which the scorer is evaluated, are removed from every document first.
"""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl

from finatlas.loader.document import Document
from finatlas.loader.languages.folding import LANGUAGES
from finatlas.loader.rows import read_rows
from finatlas.loader.terms.candidates import collect_candidates
from finatlas.loader.terms.features import describe
from finatlas.loader.terms.keys import phrase_key
from finatlas.loader.terms.known import KnownTerms, shipped_glossary
from finatlas.loader.terms.scorer import SHIPPED_MODEL, TERMS, Scorer
from finatlas.loader.terms.tokens import Text
from finatlas.training.terms.data import only_page, read_all, texts_of
from finatlas.training.terms.fast import Examples, examples_of, learn_stages, rows_of

LABELS = Path(__file__).parent.parent / "labels" / "terms"
FOLDERS = ("es-annual", "es-interim", "esg", "fr-annual", "uk-annual-text")
THRESHOLD = 0.4  # about half the F1 reached, which is the best cut for calibrated probabilities


@dataclass(frozen=True)
class Page:
    language: str
    source: Document
    document: Document
    terms: list[str]


def read_corpus(shared: Path) -> dict[str, Document]:
    """By file name, without the pages kept for evaluation."""
    documents = {each.name: each for each in read_all(shared / "data/documents" / folder for folder in FOLDERS)}
    return without_evaluation_pages(documents, shared)


def without_evaluation_pages(documents: dict[str, Document], shared: Path) -> dict[str, Document]:
    for row in read_rows([shared / "data/model-labelled/terms_es.jsonl"]):
        document = documents[Path(row["file"]).name]
        last = pl.col("page") + pl.col("page_breaks").list.len().fill_null(0)
        paragraphs = document.paragraphs.filter((pl.col("page") > row["page"]) | (last < row["page"]))
        documents[document.name] = replace(document, paragraphs=paragraphs)
    return documents


def read_pages(documents: dict[str, Document]) -> list[Page]:
    pages = []
    for language in LANGUAGES:
        for row in read_rows([LABELS / f"pages_{language}.jsonl"]):
            source = documents[Path(row["file"]).name]
            page = only_page(source, row["page"]) if "page" in row else between(source, row["first"], row["last"])
            pages.append(Page(language, source, page, row["terms"]))
    return pages


def between(document: Document, first: str, last: str) -> Document:
    """The paragraphs from the one with the words `first` to the next with `last`."""
    texts = document.paragraphs["text"].str.replace_all(r"\s+", " ")
    start = texts.str.contains(first, literal=True).arg_true()[0]
    length = texts[start:].str.contains(last, literal=True).arg_true()[0] + 1
    return replace(document, paragraphs=document.paragraphs.slice(start, length))


def read_judgements() -> pl.DataFrame:
    """`language`, `text` and `is_term`, for candidates that were judged out of context."""
    return pl.read_csv(LABELS / "candidates.tsv", separator="\t", quote_char=None).cast({"is_term": pl.Boolean})


def text_in(documents: Sequence[Document], language: str) -> Text:
    return next(text for text in texts_of(documents) if text.language == language)


def page_examples(text: Text, known: KnownTerms, pages: Sequence[Page], judged: pl.DataFrame) -> Examples:
    """The candidates of `text` that occur on `pages` or were judged. Their features come from the whole of it."""
    candidates = collect_candidates(text, known)
    on_pages = collect_candidates(text_in([page.document for page in pages], text.language), known)
    labels = np.full(len(candidates) + 1, -1)  # the last takes those that are no candidates
    labels[candidates.table.find(on_pages.hashes)] = 0
    labels[rows_of(candidates, (term for page in pages for term in page.terms))] = 1
    labels[rows_of(candidates, judged["text"])] = judged["is_term"].to_numpy()
    rows = np.flatnonzero(labels[:-1] >= 0)
    return Examples(describe(candidates, known), rows, labels[rows] == 1)


def exact_examples(corpus: Text, known: KnownTerms, pages: Sequence[Page], judged: pl.DataFrame) -> Iterator[Examples]:
    """Each label at four scales, so that the scorer suits any: a page, a dozen pages, a report and a corpus."""
    dozens = len(pages) // 12
    for group in [[page] for page in pages] + [pages[start::dozens] for start in range(dozens)]:
        terms = [term for page in group for term in page.terms]
        yield examples_of(text_in([page.document for page in group], corpus.language), known, terms)
    for name in sorted({page.source.name for page in pages}):
        own = [page for page in pages if page.source.name == name]
        yield page_examples(text_in([own[0].source], corpus.language), known, own, judged.clear())
    yield page_examples(corpus, known, pages, judged)


def broad_examples(corpus: Text, known: KnownTerms, pages: Sequence[Page]) -> Iterator[Examples]:
    yield examples_of(corpus, known)
    for source in list({page.source.name: page.source for page in pages}.values())[::4]:
        yield examples_of(text_in([source], corpus.language), known)
        for start in range(0, min(len(source.paragraphs), 600), 30):
            part = replace(source, paragraphs=source.paragraphs.slice(start, 30))
            yield from (examples_of(text, known) for text in texts_of([part]) if text.language == corpus.language)


def labelled_terms(pages: Sequence[Page], judged: pl.DataFrame) -> pl.DataFrame:
    """Labelled terms join the list, except single words met once, which may be terms only where they stood."""
    counts = Counter((page.language, phrase_key(term, page.language)) for page in pages for term in page.terms)
    rows = {
        (page.language, term)
        for page in pages
        for term in page.terms
        if " " in term or counts[page.language, phrase_key(term, page.language)] > 1
    }
    return pl.DataFrame(sorted(rows | set(judged.filter("is_term").select(*TERMS).iter_rows())), TERMS, orient="row")


def train(documents: dict[str, Document]) -> Scorer:
    pages, judged, broad, exact = read_pages(documents), read_judgements(), [], []
    for corpus in texts_of(list(documents.values())):
        language = corpus.language
        known = KnownTerms(shipped_glossary().filter(language=language)["text"], language)
        own = [page for page in pages if page.language == language]
        broad += broad_examples(corpus, known, own)
        exact += exact_examples(corpus, known, own, judged.filter(language=language))
    first, second = learn_stages(broad, exact, seed=0)
    refused = judged.filter(~pl.col("is_term")).select(*TERMS)
    return Scorer(
        first, second, THRESHOLD, labelled_terms(pages, judged), refused, trusts_terms=True, uses_shipped=True
    )


if __name__ == "__main__":
    train(read_corpus(Path(sys.argv[1]))).save(SHIPPED_MODEL)
