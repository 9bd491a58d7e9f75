"""All documents of a build, as the corpus stage sees them. Text stays on disk and is read in batches."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from finatlas.loader.document import Document
from finatlas.loader.duplicates import duplicate_groups
from finatlas.loader.extractors import Models, annotate, save_annotations
from finatlas.loader.record import Profile, Record
from finatlas.workspace.decisions import Decision, in_force

BATCH_WORDS = 2_000_000

_DOCUMENTS = pl.Schema(
    {field: pl.Int32() if field in ("year", "pages") else pl.String() for field in ("name", *asdict(Profile()))}
)
_IN_GRAPH = pl.col("kind") != "contents"


@dataclass(frozen=True)
class StoredDocument:
    name: str
    profile: Profile
    record: Path
    annotations: Path


class Corpus:
    """`document` and `paragraph` are row numbers of the tables below, and hold for one build only."""

    def __init__(
        self,
        documents: Iterable[StoredDocument],
        cache: Path,
        decisions: Sequence[Decision] = (),
        models: Models | None = None,
        minimum_count: int | None = None,
    ) -> None:
        self.stored = sorted(documents, key=lambda document: document.name)
        self.cache = cache  # disposable, and kept between builds
        self.models = models or {}
        self.minimum_count = minimum_count  # of a co-occurrence edge; None lets it grow with the corpus
        self._decisions = decisions

    def decisions(self, *subjects: str) -> list[Decision]:
        """The decisions in force about `subjects`, oldest first."""
        return in_force(self._decisions, *subjects)

    @cached_property
    def documents(self) -> pl.DataFrame:
        """`document`, `name`, the fields of `Profile`, and `words`."""
        rows = [{"name": document.name, **asdict(document.profile)} for document in self.stored]
        words = self._outline.group_by("document").agg(pl.sum("words"))
        documents = pl.DataFrame(rows, _DOCUMENTS).with_row_index("document")
        return documents.join(words, "document", "left", maintain_order="left").with_columns(
            pl.col("words").fill_null(0)
        )

    @cached_property
    def paragraphs(self) -> pl.DataFrame:
        """`paragraph`, `document`, `position`, `page`, `kind`, `language`, `words`, `duplicate_group`.

        Contents pages are left out. A group is named by its first `paragraph`. Tables are in no group, and so do not
        count for co-occurrence: every line of a balance sheet would be tied to every other.
        """
        is_counted = pl.col("kind") != "table"
        pools = self._outline.select(pool=pl.when(is_counted).then(pl.col("language").fill_null("other")))
        groups = duplicate_groups(self.annotations("duplicates.signatures").hstack(pools))
        return self._outline.with_columns(duplicate_group=pl.when(is_counted).then(groups))

    def texts(self) -> Iterator[pl.DataFrame]:
        """Batches of whole documents: the columns of `paragraphs`, with `heading` and `text`."""
        start = 0
        for batch in self._batches:
            text = pl.concat(self._read(number, "heading", "text") for number in batch)
            yield self.paragraphs.slice(start, len(text)).hstack(text)
            start += len(text)

    def annotations(self, table: str) -> pl.DataFrame:
        """The rows of "extractor.table" for all documents, with `document`.

        A table that has `position` also gets `paragraph`, and loses its rows on contents pages.
        """
        return pl.concat(self.annotation_batches(table), rechunk=True)

    def annotation_batches(self, table: str) -> Iterator[pl.DataFrame]:
        """`annotations`, in the batches of `texts`."""
        for batch in self._batches:
            rows = pl.concat(
                pl.read_ipc((self.stored[number].annotations / f"{table}.arrow").read_bytes()).with_columns(
                    document=pl.lit(number, pl.UInt32)
                )
                for number in batch
            )
            if "position" in rows.columns:
                numbers = self._outline.filter(pl.col("document").is_between(batch[0], batch[-1]))
                rows = rows.join(
                    numbers["document", "position", "paragraph"], ["document", "position"], maintain_order="left"
                )
            yield rows

    @cached_property
    def _outline(self) -> pl.DataFrame:
        words = (pl.col("text").str.count_matches(" ", literal=True) + 1).alias("words")
        return pl.concat(
            (
                self._read(number, pl.lit(number, pl.UInt32).alias("document"), *_OUTLINE, words)
                for number in range(len(self.stored))
            ),
            rechunk=True,
        ).with_row_index("paragraph")

    @cached_property
    def _batches(self) -> list[list[int]]:
        batch = (pl.col("words").cast(pl.UInt64).cum_sum() // BATCH_WORDS).alias("batch")
        return self.documents.group_by(batch, maintain_order=True).agg("document")["document"].to_list()

    def _read(self, number: int, *columns: str | pl.Expr) -> pl.DataFrame:
        return pl.scan_parquet(self.stored[number].record, glob=False).filter(_IN_GRAPH).select(columns).collect()


_OUTLINE = ("position", "page", "kind", "language")


@contextmanager
def temporary_corpus(
    documents: Iterable[Document],
    extractors: Sequence[str] = (),
    models: Models | None = None,
    decisions: Sequence[Decision] = (),
) -> Iterator[Corpus]:
    """A corpus outside any workspace, for `predict`, `train` and `evaluate`. It needs one document at least."""
    with TemporaryDirectory(prefix="finatlas-") as name:
        folder, stored = Path(name), []
        for number, document in enumerate(documents):
            entry = StoredDocument(document.name, document.profile, folder / f"{number}.parquet", folder / str(number))
            Record(document.paragraphs, document.profile).save(entry.record)
            save_annotations(annotate(document, ("duplicates", *extractors), models or {}), entry.annotations)
            stored.append(entry)
        yield Corpus(stored, folder, decisions, models)
