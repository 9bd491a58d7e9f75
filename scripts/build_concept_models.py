"""Rebuild the shipped classifiers of the ESG and finance taxonomies, and the vectors of the sample's terms.

    python scripts/build_concept_models.py SHARED [--cache DIR] [--only-vectors]

The careful part learns from the seeds and from labels/concepts. It then scores phrases from reports and common
words, and the quick part learns to copy it on all of those. It takes about three minutes on one core.
"""

import argparse
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
from scipy import sparse
from scipy.special import softmax
from wordfreq import top_n_list

from finatlas.atlas.core import SAMPLE
from finatlas.loader.concepts.classifier import Classifier
from finatlas.loader.concepts.learning import Example, examples_of, learn_classifier, settled_by
from finatlas.loader.concepts.spelling import Spelled, Spelling, spelling_keys
from finatlas.loader.concepts.taxonomy import ESG, FINANCE, SHIPPED, read_term_lists, shipped_scheme
from finatlas.loader.concepts.vectors import SHIPPED_VECTORS, Vectors, plain_subject, vector_table
from finatlas.loader.document import Document
from finatlas.loader.ingest import read_documents
from finatlas.loader.languages.folding import LANGUAGES
from finatlas.loader.languages.grammar import LINKS, Kind, grammar_of
from finatlas.loader.terms.known import shipped_glossary
from finatlas.loader.terms.vocabulary import extract_terms

LABELS = Path(__file__).parents[1] / "labels" / "concepts"
NONE, UNCLEAR = "No concept", "Unclear"
SURE = (0.8, 0.98)
PHRASES = {"en": 30_000, "es": 15_000, "fr": 13_000}
COMMON_WORDS = 7_000


def reports(shared: Path) -> list[Document]:
    folder = shared / "data" / "documents"
    files = [file for name in ("esg", "es-annual", "es-interim", "fr-annual") for file in (folder / name).iterdir()]
    files = [file for file in files if not file.name.startswith(("puig", "banco-azteca"))]  # these need OCR
    return read_documents([*sorted(files), *sorted((folder / "uk-annual-text").iterdir())[::3]])[0]


def phrases(documents: list[Document], language: str) -> list[str]:
    """Runs of up to four words that could be terms, the most widespread first."""
    texts = pl.concat(d.paragraphs.filter(language=language).select("text", file=pl.lit(d.name)) for d in documents)
    words = texts.select("file", word=pl.col("text").str.to_lowercase().str.extract_all(r"\b[dl]['’]|[\w-]+|[^\w ]|$"))
    words, grammar = words.explode("word").drop_nulls(), grammar_of(language)
    kinds = {word: int(grammar.kind_of(word)) if word else 0 for word in words["word"].unique()}
    words = words.with_columns(kind=pl.col("word").replace_strict(kinds))
    is_open = pl.col("kind").is_between(Kind.NOUN, Kind.GERUND)
    is_inner = is_open | pl.col("kind").is_in([*LINKS, Kind.ARTICLE] if grammar.head_first else [Kind.OF])
    runs = []
    for length in range(1, 5):
        fits = pl.all_horizontal(is_open, is_open.shift(1 - length), *(is_inner.shift(-n) for n in range(length)))
        run = pl.concat_str([pl.col("word").shift(-n) for n in range(length)], separator=" ")
        runs.append(words.select("file", text=run.str.replace_all("['’] ", "'"), fits=fits).filter("fits"))
    counts = pl.concat(runs).group_by("file", "text").len().group_by("text").agg(pl.col("len").log1p().sum().round(6))
    return counts.sort("len", "text", descending=[True, False])["text"].head(PHRASES[language]).to_list()


def unlabelled_terms(documents: list[Document]) -> list[str]:
    texts = {text for language in LANGUAGES for text in phrases(documents, language)}
    texts |= {word for language in LANGUAGES for word in top_n_list(language, COMMON_WORDS) if word.isalpha()}
    return sorted(texts | set(shipped_glossary()["text"]) | set(extract_terms(documents)["term"]))


def other_terms() -> list[str]:
    return [seed.text for seed in read_term_lists([SHIPPED / "other_terms.txt"])[NONE]]


def esg_examples() -> list[Example]:
    """The first word on a spelling holds: seeds, then labels; what is left of the glossary has no concept."""
    finance = shipped_scheme(FINANCE)
    overlapping = ("Sustainable finance", "Board and committees", "Management", "Auditors and supervisors")
    apart = [seed.text for concept in finance.places if concept.name not in overlapping for seed in concept.seeds]
    lists = read_term_lists(LABELS / f"{name}.txt" for name in ("more_terms", "report_terms", "glossary"))
    examples = examples_of(shipped_scheme(ESG)) + [Example(text, None) for text in other_terms() + apart]
    examples += [Example(seed.text, name, is_seed=False) for name, seeds in lists.items() for seed in seeds]
    verdicts = dict(
        zip(spelling_keys([e.text for e in examples])[::-1], (e.concept for e in examples[::-1]), strict=True)
    )
    glossary = shipped_glossary()
    glossary = glossary.with_columns(key=spelling_keys(glossary["text"].to_list()))
    for (entry,), rows in glossary.group_by("entry", maintain_order=True):
        votes = Counter(verdicts.get(key) for key in rows.unique("language", keep="first", maintain_order=True)["key"])
        examples += [Example(text, votes.most_common(1)[0][0], str(entry), False) for text in rows["text"]]
    return distinct([replace(e, concept=None) if e.concept == NONE else e for e in examples])


def doubtful_terms() -> list[Example]:
    """Common terms of reports that lie close to ESG ones. They are settled but not learnt from."""
    return [Example(seed.text, None) for seed in read_term_lists([LABELS / "exceptions.txt"])[NONE]]


def finance_examples() -> list[Example]:
    esg = shipped_scheme(ESG)
    apart = [c for c in esg.places if c.broader != "Governance" and c.name != "Climate risk"]
    examples = examples_of(shipped_scheme(FINANCE))
    examples += [Example(text, None) for text in other_terms() + [seed.text for c in apart for seed in c.seeds]]
    return distinct(examples)


def distinct(examples: list[Example]) -> list[Example]:
    firsts = spelling_keys([example.text for example in examples]).is_first_distinct()
    return [example for example, first in zip(examples, firsts, strict=True) if first and example.concept != UNCLEAR]


def build(examples: list[Example], unlabelled: list[str], vectors: Vectors) -> Classifier:
    texts = Spelled([*(example.text for example in examples), *unlabelled])
    in_concepts = texts.presence[[row for row, example in enumerate(examples) if example.concept]].sum(axis=0)
    spelling = Spelling.learn(texts, (texts.presence.sum(axis=0) >= 3) | (in_concepts > 0))
    teacher = learn_classifier(examples, vectors, spelling=spelling)
    features, meant = spelling.transform(texts), vectors.of(texts.texts)[1]
    batches = [slice(start, start + 8192) for start in range(0, len(texts), 8192)]
    targets = softmax(np.vstack([teacher.meaning.logits(features[batch], meant[batch]) for batch in batches]), axis=1)
    # The quick part must above all tell which terms it may dismiss, so a firm no becomes a certain one.
    targets[targets[:, -1] > 0.9] = np.eye(targets.shape[1])[-1]
    columns = [[*teacher.concepts, None].index(example.concept) for example in examples]
    targets[: len(examples)] = 2 * np.eye(targets.shape[1])[columns]
    weights, bias = fit_softmax(features, targets)
    return replace(teacher, weights=weights, bias=bias, sure=SURE)


def fit_softmax(
    features: sparse.csr_array, targets: np.ndarray, penalty: float = 0.02
) -> tuple[np.ndarray, np.ndarray]:
    """Multinomial logistic regression on soft targets, by Adam over the whole set.

    The bias stays at the targets' mean, so that a term whose spelling is unknown stays in doubt.
    """
    bias = np.log(targets.mean(axis=0)).astype(np.float32)
    weights, speed, size = np.zeros((3, features.shape[1], targets.shape[1]), np.float32)
    mass, transposed = targets.sum(axis=1, keepdims=True), features.T.tocsr()
    for step in range(1, 81):
        slope = transposed @ (mass * softmax(features @ weights + bias, axis=1) - targets) + penalty * weights
        speed += 0.2 * (slope - speed)
        size += 0.05 * (slope**2 - size)
        weights -= min(0.6, (81 - step) / 50) * speed / (np.sqrt(size / (1 - 0.95**step)) + 0.01)
    return weights, bias


def save_sample_vectors() -> None:
    """With these, the sample is built, and corrected, without the encoder."""
    terms = extract_terms(read_documents([SAMPLE / "documents"])[0])["term"]
    vector_table(sorted({plain_subject(term) for term in terms})).write_parquet(SHIPPED_VECTORS)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds data/")
    parser.add_argument("--cache", type=Path, help="a folder that keeps vectors between runs")
    parser.add_argument(
        "--only-vectors", action="store_true", help="after a change to the sample or to term extraction"
    )
    arguments = parser.parse_args()
    if not arguments.only_vectors:
        cached, pool = Vectors(arguments.cache), unlabelled_terms(reports(arguments.shared))
        esg = build(esg_examples(), pool, cached)
        settled = settled_by(distinct(esg_examples() + doubtful_terms()), esg.concepts)
        replace(esg, settled=settled).save(SHIPPED / f"{ESG}.npz")
        replace(build(finance_examples(), pool, cached), meaning=None).save(SHIPPED / f"{FINANCE}.npz")
    save_sample_vectors()
