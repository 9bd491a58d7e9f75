"""Text whose terms are known: annotated files, or documents marked by a term list (distant supervision)."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import polars as pl

from finatlas.errors import FinatlasError, UnreadableFile
from finatlas.loader.document import Document
from finatlas.loader.ingest import read_documents
from finatlas.loader.reading.read import read_record
from finatlas.loader.rows import Row, read_rows
from finatlas.loader.terms.keys import join_words
from finatlas.loader.terms.known import KnownTerms
from finatlas.loader.terms.phrases import longest
from finatlas.loader.terms.tagger import tagged_spans
from finatlas.loader.terms.tokens import Text, read_texts

log = logging.getLogger(__name__)

_SHAPES = 'Each row needs "sentences" (with "tokens" and "iob"), or "terms" with "text", or with "file" and "page".'


@dataclass(frozen=True)
class Sentence:
    language: str
    words: Sequence[str]
    tags: str  # "B", "I" or "O" for each word

    def terms(self) -> list[str]:
        return [join_words(self.words[start:end]) for start, end in tagged_spans(self.tags)]


@dataclass(frozen=True)
class Annotated:
    """One labelled file, which is taken as one corpus."""

    name: str
    documents: list[Document]
    terms: list[set[str]]  # lower-case surface forms, for each document
    sentences: list[Sentence] = field(default_factory=list)  # if the file tags words
    term_list: set[str] | None = None  # ACTER's own, which also has nested terms

    @property
    def all_terms(self) -> set[str]:
        return self.term_list or set().union(*self.terms)


def is_annotated_file(path: Path) -> bool:
    return path.suffix.lower() in (".jsonl", ".json", ".ndjson")


def read_annotated(path: Path, documents_folder: Path | None = None) -> Annotated:
    """Rows shaped like ACTER's, or with `terms` and either `text` or `file` (within `documents_folder`) and `page`."""
    documents, terms, sentences = [], [], []
    files: dict[str, Document] = {}
    for number, row in enumerate(read_rows([path]), 1):
        place = f"row {number}"
        tagged = _tagged(path, place, row)
        listed = row.get("terms", [] if tagged is not None else None)
        if not isinstance(listed, list) or not all(isinstance(term, str) for term in listed):
            raise UnreadableFile(path.name, f"{place} has no labels. {_SHAPES}")
        document = _document(path, place, row, tagged, files, documents_folder)
        own = [Sentence(document.profile.language or "en", words, tags) for words, tags in tagged or []]
        documents.append(replace(document, name=f"{number:06}"))
        terms.append({term.lower() for term in (*listed, *(term for each in own for term in each.terms()))})
        sentences += own
    if not any(terms):
        raise UnreadableFile(path.name, f"it marks no terms. {_SHAPES}")
    return Annotated(path.name, documents, terms, sentences, _term_list(path))


def _tagged(path: Path, place: str, row: Row) -> list[tuple[list[str], str]] | None:
    if "sentences" not in row:
        return None
    try:
        tagged = [([str(word) for word in each["tokens"]], _letters(each["iob"])) for each in row["sentences"]]
    except (TypeError, KeyError, IndexError) as error:
        raise UnreadableFile(path.name, f"{place} has malformed sentences. {_SHAPES}") from error
    if any(len(words) != len(tags) or set(tags) - set("BIO") for words, tags in tagged):
        raise UnreadableFile(path.name, f'{place} has a sentence whose "iob" is not one B, I or O for each token.')
    return tagged


def _letters(tags: str | list[str]) -> str:
    return "".join(tag[0] for tag in tags if tag != " ").upper()


def _document(
    path: Path,
    place: str,
    row: Row,
    tagged: list[tuple[list[str], str]] | None,
    files: dict[str, Document],
    folder: Path | None,
) -> Document:
    text = row.get("text") or "\n".join(join_words(words) for words, _ in tagged or [])
    if isinstance(text, str) and text.strip():
        record = read_record(f"{path.name}, {place}.txt", text.replace("\n", "\n\n").encode())
        return Document(place, record.profile, record.paragraphs)
    if not isinstance(row.get("file"), str):
        raise UnreadableFile(path.name, f"{place} has no text. {_SHAPES}")
    if row["file"] not in files:
        folders = [folder] if folder else [path.parent, path.resolve().parent.parent / "documents"]
        found = next((each / row["file"] for each in folders if (each / row["file"]).is_file()), None)
        if found is None:
            cause = f'{place} names "{row["file"]}", which is not in {folders[0]}. Give its folder with --documents.'
            raise UnreadableFile(path.name, cause)
        files[row["file"]] = read_all([found])[0]
    return only_page(files[row["file"]], row["page"]) if isinstance(row.get("page"), int) else files[row["file"]]


def _term_list(path: Path) -> set[str] | None:
    beside = path.with_name(path.name.removesuffix("_docs.jsonl") + "_terms.tsv")
    if not beside.is_file():
        return None
    lines = beside.read_text(encoding="utf-8-sig", errors="replace").splitlines()
    return {line.split("\t")[0].lower() for line in lines if line.strip()}


def read_all(paths: Iterable[Path]) -> list[Document]:
    """Training on part of the data would go unnoticed, so any unreadable file is an error."""
    documents, failures = read_documents(paths)
    if failures:
        raise failures[0]
    if not documents:
        raise FinatlasError("There are no documents in what was given. Name files, or folders that hold some.")
    return documents


def only_page(document: Document, page: int) -> Document:
    """The text on one physical page; paragraphs that run over its edges are cut there."""
    rows: list[Row] = []
    for row in document.paragraphs.filter(pl.col("page") <= page).iter_rows(named=True):
        edges, step = [0, *(row["page_breaks"] or []), len(row["text"])], page - row["page"]
        if step + 1 < len(edges) and (text := row["text"][edges[step] : edges[step + 1]].strip()):
            rows.append(row | {"position": len(rows), "page": page, "page_breaks": [], "text": text})
    return replace(document, paragraphs=pl.DataFrame(rows, document.paragraphs.schema))


def texts_of(documents: Sequence[Document]) -> list[Text]:
    """`documents` as one corpus, by language."""
    paragraphs = pl.concat(document.paragraphs for document in documents)
    return list(read_texts(paragraphs.filter(pl.col("kind") != "contents")))


def mark_terms(text: Text, known: KnownTerms) -> Iterator[Sentence]:
    """Each paragraph, with every variant of a listed term tagged; of two that overlap, the longer."""
    for stream in text.streams:
        spans = longest(known.index.find(stream), np.zeros(len(known.keys)), len(stream.tokens))
        letters = np.full(len(stream.tokens), b"O")
        letters[spans.tokens()[0]] = b"I"
        letters[spans.starts] = b"B"
        tags, words = letters.tobytes().decode(), text.words.surfaces.gather(stream.tokens).to_list()
        for start, end in zip([1, *stream.ends[:-1]], stream.ends - 1, strict=True):
            if end > start:
                yield Sentence(text.language, [word.strip() or "|" for word in words[start:end]], tags[start:end])
