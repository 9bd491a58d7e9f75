"""What reading a file gives: its paragraphs, and what the content says about the document."""

import io
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

import polars as pl

from finatlas.workspace.files import replacing

PARAGRAPH_KINDS = ("prose", "list_item", "footnote", "heading", "table", "contents")
RUNNING_TEXT = ("prose", "list_item", "footnote")
DOCUMENT_KINDS = ("annual_report", "interim_report", "esg_report", "filing", "prospectus", "contract", "other")

PARAGRAPHS = pl.Schema(
    {
        "position": pl.UInt32(),  # row number: reading order, from 0
        "page": pl.Int32(),  # physical page where it starts, from 1; null in formats without pages
        "page_breaks": pl.List(pl.UInt32()),  # character offsets in `text` at which a next page begins
        "kind": pl.String(),  # one of PARAGRAPH_KINDS
        "heading": pl.String(),  # the nearest heading above, or null
        "language": pl.String(),  # es, en or fr; null for any other
        "text": pl.String(),  # one line with single spaces; a table has " | " between cells and "\n" between rows
    }
)


@dataclass(frozen=True)
class Profile:
    """What is known of a document. None is unknown."""

    title: str | None = None
    company: str | None = None  # the filer
    year: int | None = None
    sector: str | None = None
    kind: str | None = None  # guesses are among DOCUMENT_KINDS; a person may give any
    language: str | None = None
    cik: str | None = None  # ten digits, from a filing's header
    form: str | None = None  # such as "10-K"
    pages: int | None = None


@dataclass(frozen=True)
class Record:
    paragraphs: pl.DataFrame  # PARAGRAPHS
    profile: Profile
    warnings: list[str] = field(default_factory=list)  # without the file's name
    complete: bool = True  # False if installing OCR would read more, so that the next `add` tries again

    def save(self, path: Path) -> None:
        about = {"profile": asdict(self.profile), "warnings": self.warnings, "complete": self.complete}
        content = io.BytesIO()  # polars would report a full disk as a fault in the data
        self.paragraphs.write_parquet(content, compression_level=1, metadata={"finatlas": json.dumps(about)})
        with replacing(path) as draft:
            draft.write_bytes(content.getbuffer())

    @classmethod
    def load(cls, path: Path) -> "Record":
        with path.open("rb") as file:  # a path would be taken for a glob pattern
            about = json.loads(pl.read_parquet_metadata(file)["finatlas"])
        paragraphs = pl.read_parquet(path, glob=False)
        return cls(paragraphs, Profile(**about["profile"]), about["warnings"], about["complete"])
